//! Integers modulo a number from 1 to 2^63.

use super::interface::{Lanes, Number, ReadLanes, TransitionWeight};
use super::weighted::Multiply;

#[derive(Clone, Copy)]
pub struct Residue {
    pub modulus: u64,
}

impl Residue {
    /// `word` must be below twice the modulus.
    #[inline(always)]
    pub(super) fn reduce_once(self, word: u64) -> u64 {
        // The modulus is at most 2^63, so `reduced` fits an `i64`. AVX2 selects on its sign bit directly.
        let reduced = word.wrapping_sub(self.modulus);
        if reduced.cast_signed() < 0 { word } else { reduced }
    }
}

impl Number for Residue {
    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        let mut words = a[0].get();
        let b = b[0].read();
        for lane in 0..L {
            words[lane] = self.reduce_once(words[lane] + b[lane]);
        }
        sum[0].set(words);
    }
}

/// The [`TransitionWeight::factor`] of a reduced `residue`: itself, and the ratio `residue / modulus` in units of
/// 2^-64.
pub fn encode_residue_factor(residue: u64, modulus: u64) -> [u64; 2] {
    let ratio = ((u128::from(residue) << 64) / u128::from(modulus)) as u64;
    if residue == 1 { TransitionWeight::UNIT.factor } else { [residue, ratio] }
}

/// Shoup's method: the quotient is exact or one too small, so the remainder is below twice the modulus.
impl Multiply for Residue {
    #[inline(always)]
    fn multiply<const L: usize>(self, mut words: [u64; L], [factor, ratio]: [u64; 2]) -> [u64; L] {
        for word in &mut words {
            let quotient = word.carrying_mul(ratio, 0).1;
            let remainder = word.wrapping_mul(factor).wrapping_sub(quotient.wrapping_mul(self.modulus));
            *word = self.reduce_once(remainder);
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiply_matches_division_at_the_extremes_of_each_modulus() {
        for modulus in [3, 1_000_000_007, (1 << 32) - 1, 1 << 32, (1 << 63) - 25, 1 << 63] {
            let words = [0, 1, 2, modulus / 3, modulus / 2, modulus - 2, modulus - 1];
            for factor in words.into_iter().filter(|&factor| factor != 1) {
                let actual = Residue { modulus }.multiply(words, encode_residue_factor(factor, modulus));
                let expected = words.map(|word| u128::from(word) * u128::from(factor) % u128::from(modulus));
                assert_eq!(actual.map(u128::from), expected, "modulus = {modulus}, factor = {factor}");
            }
        }
    }
}
