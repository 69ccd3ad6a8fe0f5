//! Two integers in each word, modulo a number from 1 to 2^32.
//!
//! The halves are independent. The block sweep keeps a different group in each, and elsewhere the high half is 0.
//! A single lane is not a vector, so a second half would double its instructions. It computes only the low half.

use super::interface::{Lanes, Number, ReadLanes};
use super::residue::Residue;
use super::weighted::Multiply;

#[derive(Clone, Copy)]
pub struct ResiduePair {
    pub modulus: u64,
}

const LOW_HALF: u64 = u32::MAX as u64;

impl Number for ResiduePair {
    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        let mut words = a[0].get();
        let b = b[0].read();
        if L == 1 {
            let low_sum = (words[0] & LOW_HALF) + (b[0] & LOW_HALF);
            return sum[0].set([Residue { modulus: self.modulus }.reduce_once(low_sum); L]);
        }
        // A modulus of 2^32 becomes 0, for which both branches give the wrapped sum.
        let modulus = self.modulus as u32;
        let b_halves: &[u32] = bytemuck::cast_slice(&b);
        for (a, &b) in bytemuck::cast_slice_mut::<_, u32>(&mut words).iter_mut().zip(b_halves) {
            // `a + b` may overflow, but `a - (modulus - b)` borrows exactly if that sum needs no reduction.
            let complement = modulus.wrapping_sub(b);
            *a = a.wrapping_sub(complement).wrapping_add(if *a < complement { modulus } else { 0 });
        }
        sum[0].set(words);
    }
}

impl Multiply for ResiduePair {
    #[inline(always)]
    fn multiply<const L: usize>(self, mut words: [u64; L], [factor, ratio]: [u64; 2]) -> [u64; L] {
        // Vector units multiply only 32-bit operands. A modulus of 2^32 becomes 0, which the final mask makes up for.
        let multiply = |a: u64, b: u64| u64::from(a as u32) * u64::from(b as u32);
        let multiply_half = |half: u64| {
            let quotient = multiply(half, ratio >> 32) >> 32;
            let remainder = multiply(half, factor) - multiply(quotient, self.modulus);
            Residue { modulus: self.modulus }.reduce_once(remainder) & LOW_HALF
        };
        for word in &mut words {
            *word = multiply_half(*word) | if L == 1 { 0 } else { multiply_half(*word >> 32) << 32 };
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::{TransitionWeight, Weighted, encode_residue_factor};

    #[test]
    fn add_weighted_matches_division_in_both_halves_at_the_extremes_of_each_modulus() {
        for modulus in [3, 1_000_000_007, 1 << 31, (1 << 32) - 5, (1 << 32) - 1, 1 << 32] {
            let residues = [0, 1, 2, modulus / 3, modulus / 2, modulus - 2, modulus - 1];
            let pair = |low: u64| low | (modulus - 1 - low) << 32;
            for (factor, initial) in residues.iter().flat_map(|&factor| residues.map(|sum| (factor, sum))) {
                let weight =
                    TransitionWeight { factor: encode_residue_factor(factor, modulus), ..Default::default() };
                let sum = [Lanes::new([pair(initial); 7])];
                Weighted(ResiduePair { modulus }).add_weighted(&sum, &[residues.map(pair)], &weight);
                let expected = residues.map(|operand| {
                    let get_half = |word: u64, shift: u32| u64::from((word >> shift) as u32);
                    let add =
                        |shift| get_half(pair(initial), shift) + factor * get_half(pair(operand), shift);
                    (add(0) % modulus) | (add(32) % modulus) << 32
                });
                assert_eq!(sum[0].get(), expected, "modulus = {modulus}, factor = {factor}");
            }
        }
    }
}
