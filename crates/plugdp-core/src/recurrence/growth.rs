//! The growth of a strip's counts, from its transfer matrix in arithmetic that rounds up.

use super::transfer::{Magnitudes, TransferMatrix};
use crate::error::Result;
use crate::runtime::run::Runtime;
use crate::value::RoundUpFloat;

const MIN_PROBE_PERIODS: usize = 32;
const MAX_PROBE_PERIODS: usize = 1 << 12;

/// A polynomial of high degree looks exponential at first, so a probe runs at least this many bytes of programs.
const MIN_PROBE_BYTES: usize = 1 << 29;

/// When the length doubles, exponential growth doubles its gain in bits and polynomial growth keeps it.
const MIN_EXPONENTIAL_GAIN_RATIO: f64 = 1.75;

/// The gains in bits that count as evidence of exponential growth, during a probe and at its end.
const MIN_EARLY_GAIN_BITS: f64 = 16.0;
const MIN_FINAL_GAIN_BITS: f64 = 4.0;

/// The layers after 0, 1, 2, ... periods.
fn iter_layers(transfer: &TransferMatrix) -> impl Iterator<Item = Vec<u64>> {
    let mut first_layer = vec![1];
    let mut registers = Vec::new();
    transfer.head.apply(&mut first_layer, &mut registers, &Magnitudes(&transfer.factors));
    std::iter::successors(Some(first_layer), move |layer| {
        let mut next_layer = layer.clone();
        transfer.body.apply(&mut next_layer, &mut registers, &Magnitudes(&transfer.factors));
        Some(next_layer)
    })
}

fn max_bit_length(values: impl IntoIterator<Item = u64>) -> u64 {
    RoundUpFloat::get_bit_length(values.into_iter().max().unwrap_or(0))
}

/// A proven upper bound on the bit length of every layer value and every count in the first `period_count` periods.
pub fn bound_value_bits(transfer: &TransferMatrix, period_count: usize, runtime: &Runtime) -> Result<u64> {
    let mut layer_bits = 0;
    for layer in iter_layers(transfer).take(period_count) {
        runtime.check_cancelled()?;
        layer_bits = layer_bits.max(max_bit_length(layer));
    }
    let tail_rows = transfer.tails.iter().map(|tail| tail.first_row(&Magnitudes(&transfer.factors)));
    Ok(layer_bits + max_bit_length(tail_rows.map(|row| row.into_iter().fold(0, RoundUpFloat::add_words))))
}

/// The approximate bit length of the first tail's count after `period_count` periods, or `None` if it is provably 0.
pub fn estimate_count_bits(
    transfer: &TransferMatrix,
    period_count: usize,
    runtime: &Runtime,
) -> Result<Option<f64>> {
    let tail_row = transfer.tails[0].first_row(&Magnitudes(&transfer.factors));
    let min_periods =
        (MIN_PROBE_BYTES / transfer.body.bytes().max(1)).clamp(MIN_PROBE_PERIODS, MAX_PROBE_PERIODS);
    let mut bit_lengths = Vec::new();
    let gain_bits = |bit_lengths: &[f64], period: usize| bit_lengths[period] - bit_lengths[period / 2];
    let is_gain_doubling = |bit_lengths: &[f64], period: usize| {
        gain_bits(bit_lengths, period) >= MIN_EXPONENTIAL_GAIN_RATIO * gain_bits(bit_lengths, period / 2)
    };
    // A layer's support determines the next one's, so the supports are periodic from their first repetition.
    let mut supports: Vec<Vec<bool>> = Vec::new();
    let mut is_proven_nonzero = false;
    for (period, layer) in iter_layers(transfer).enumerate().take(MAX_PROBE_PERIODS + 1) {
        runtime.check_cancelled()?;
        if !is_proven_nonzero {
            let support: Vec<bool> = layer.iter().map(|&value| value != 0).collect();
            if let Some(start) = supports.iter().rposition(|earlier| *earlier == support)
                && start <= period_count
            {
                let final_support = &supports[start + (period_count - start) % (period - start)];
                if final_support
                    .iter()
                    .zip(&tail_row)
                    .all(|(&is_reached, &weight)| !is_reached || weight == 0)
                {
                    return Ok(None);
                }
                is_proven_nonzero = true;
            }
            supports.push(support);
        }
        bit_lengths.push(max_bit_length(layer) as f64);
        let gain = gain_bits(&bit_lengths, period);
        if is_proven_nonzero
            && period >= min_periods
            && gain >= MIN_EARLY_GAIN_BITS
            && is_gain_doubling(&bit_lengths, period)
        {
            return Ok(Some(2.0 * gain / period as f64 * period_count as f64));
        }
    }
    let gain = gain_bits(&bit_lengths, MAX_PROBE_PERIODS);
    let length_ratio = period_count as f64 / MAX_PROBE_PERIODS as f64;
    let is_exponential = gain > MIN_FINAL_GAIN_BITS && is_gain_doubling(&bit_lengths, MAX_PROBE_PERIODS);
    let gain_count = if is_exponential { 2.0 * length_ratio } else { length_ratio.max(1.0).log2() };
    Ok(Some(bit_lengths[MAX_PROBE_PERIODS] + gain * gain_count))
}
