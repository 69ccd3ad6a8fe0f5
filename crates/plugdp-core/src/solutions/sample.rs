//! Samples in exact proportion to their factors, by rejection.
//!
//! At each boundary, an attempt takes an extension with probability `factor * backward(extension) / backward(prefix)`,
//! where `factor` is exact. Backward values are rounded up, so these sum to at most 1, and with the remaining
//! probability the attempt is rejected. The backward values telescope, so the probability of a solution is the product
//! of its factors, times a constant. At a join, the backward value of an extension is the product of both branches.

use std::ops::ControlFlow;

use ethnum::I256;
use num_bigint::{BigRng010, BigUint};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::visit::VisitSolution;
use crate::backward::{BackwardTable, PartialSolution, Reconstructor, WindowExpander};
use crate::decimal::{Decimal, power_of_ten};
use crate::error::Result;
use crate::value::{RoundUpFloat, WeightedBound};

#[derive(Clone, Copy)]
struct Attempt {
    /// The index of its random number generator within the batch.
    rng_index: usize,
    /// The backward value of its current state.
    backward_value: u64,
}

/// Visits `count` independent samples, until `visit` breaks. Each attempt has its own random stream, so the samples
/// for a smaller `count` are a prefix of those for a larger one.
///
/// `weighted` is the value of `table`, or `None` if that is [`RoundUpFloat`].
pub fn sample_solutions(
    table: &mut BackwardTable,
    weighted: Option<&WeightedBound>,
    count: usize,
    seed: u64,
    visit: VisitSolution,
) -> Result<()> {
    let sampler = Sampler { weighted, scale_bits: table.find_scale_bits() };
    let mut reconstructor = Reconstructor::new(table);
    let total = reconstructor.compute_total()?[0];
    let mut remaining_count = count;
    let mut attempt_count = 0;
    while remaining_count > 0 && total != 0 {
        let batch_size =
            remaining_count.min(reconstructor.select_batch_size::<Attempt>(size_of::<ChaCha8Rng>()));
        let mut rngs = Vec::from_iter((0..batch_size as u64).map(|index| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(attempt_count + index);
            rng
        }));
        let flow = reconstructor.reconstruct(
            (0..batch_size).map(|rng_index| Attempt { rng_index, backward_value: total }).collect(),
            &|_, _| I256::ZERO,
            |expander, partials| {
                let indices = 0..partials.len();
                Ok(indices
                    .filter_map(|index| {
                        sampler.sample_extension(expander, &partials[index], index, &mut rngs)
                    })
                    .collect())
            },
            |solution| {
                remaining_count -= 1;
                visit(&solution.selection)
            },
        )?;
        if flow.is_break() {
            break;
        }
        attempt_count += batch_size as u64;
    }
    Ok(())
}

struct Sampler<'a> {
    weighted: Option<&'a WeightedBound<'a>>,
    scale_bits: u64,
}

impl Sampler<'_> {
    /// A random extension of `partial`, which is at `index`, or `None` if the attempt is rejected.
    fn sample_extension(
        &self,
        expander: &mut WindowExpander,
        partial: &PartialSolution<Attempt>,
        index: usize,
        rngs: &mut [ChaCha8Rng],
    ) -> Option<PartialSolution<Attempt>> {
        let Attempt { rng_index, backward_value } = partial.data;
        let mut variate = Variate::new(&mut rngs[rng_index], backward_value);
        let decisions = expander.decisions.clone();
        let mut selected = None;
        let _ = expander.for_each_extension(&partial.node, &mut |extension| {
            let (mut mantissa, mut exponent) = split_float(extension.backward_value[0]);
            if let Some(sibling_value) = extension.sibling_value {
                let (sibling_mantissa, sibling_exponent) = split_float(sibling_value[0]);
                mantissa *= sibling_mantissa;
                exponent += sibling_exponent - self.scale_bits.cast_signed();
            }
            let choices = decisions.clone().filter_map(extension.find_choice);
            let factor = self.weighted.map(|weighted| weighted.multiply_exactly(choices));
            if variate.try_subtract(mantissa, exponent, factor.as_ref()) {
                return ControlFlow::Continue(());
            }
            let attempt = Attempt { rng_index, backward_value: extension.node_value[0] };
            selected = Some(PartialSolution::new(extension, index, attempt));
            ControlFlow::Break(())
        });
        selected
    }
}

/// The mantissa and the exponent of a [`RoundUpFloat`].
fn split_float(word: u64) -> (BigUint, i64) {
    let exponent = RoundUpFloat::get_exponent(word);
    (RoundUpFloat::to_scaled_integer(word, exponent), exponent.cast_signed())
}

/// A uniform real number, whose lower digits are generated on demand.
struct Variate<'a> {
    rng: &'a mut ChaCha8Rng,
    /// The number rounded down, in units of `2^exponent / 10^scale`.
    units: BigUint,
    exponent: i64,
    scale: u32,
}

impl<'a> Variate<'a> {
    /// A number below the [`RoundUpFloat`] `limit`.
    fn new(rng: &'a mut ChaCha8Rng, limit: u64) -> Self {
        let (mantissa, exponent) = split_float(limit);
        let units = rng.random_biguint_below(&mantissa);
        Self { rng, units, exponent, scale: 0 }
    }

    /// Subtracts `mantissa * 2^exponent * factor`, or returns false if that exceeds the number.
    fn try_subtract(&mut self, mantissa: BigUint, exponent: i64, factor: Option<&Decimal>) -> bool {
        if exponent < self.exponent {
            let extra_bits = self.exponent.abs_diff(exponent);
            self.units = (&self.units << extra_bits) + self.rng.random_biguint(extra_bits);
            self.exponent = exponent;
        }
        let mut subtrahend = mantissa << (exponent - self.exponent);
        if let Some(factor) = factor {
            if factor.scale() > self.scale {
                let radix = power_of_ten(factor.scale() - self.scale);
                self.units = &self.units * &radix + self.rng.random_biguint_below(&radix);
                self.scale = factor.scale();
            }
            subtrahend *= factor.significand().magnitude() * power_of_ten(self.scale - factor.scale());
        }
        if self.units < subtrahend {
            return false;
        }
        self.units -= subtrahend;
        true
    }
}
