//! Counts of any size in one word, rounded up.

use num_bigint::BigUint;

use super::interface::{Lanes, Number, ReadLanes};
use super::round_up_factor::RoundUpFactor;
use super::weighted::Multiply;

const MANTISSA_BITS: u32 = 40;
const MANTISSA_MASK: u64 = (1 << MANTISSA_BITS) - 1;
const MANTISSA_TOP_BIT: u64 = 1 << (MANTISSA_BITS - 1);

/// The bits by which the significand of an `f64` is longer than a mantissa.
const F64_EXTRA_BITS: u32 = f64::MANTISSA_DIGITS - MANTISSA_BITS;

/// Operations on words that encode `mantissa * 2^exponent`, with the exponent in the high 24 bits. Either the
/// exponent is 0 or the mantissa has its top bit set, so words are ordered like the numbers that they encode.
///
/// Rounding up keeps sampling exact: the value of a state is at least the sum of its successors' values, and a
/// sample that falls into the difference is rejected.
#[derive(Clone, Copy)]
pub struct RoundUpFloat;

impl RoundUpFloat {
    /// The smallest number with this exponent and a full mantissa.
    pub fn from_exponent(exponent: u64) -> u64 {
        exponent << MANTISSA_BITS | MANTISSA_TOP_BIT
    }

    #[inline(always)]
    pub fn get_exponent(word: u64) -> u64 {
        word >> MANTISSA_BITS
    }

    /// The bit length of the number.
    #[inline]
    pub fn get_bit_length(word: u64) -> u64 {
        Self::get_exponent(word) + u64::from((word & MANTISSA_MASK).bit_width())
    }

    /// The number divided by `2^exponent`. `exponent` must not exceed that of `word`.
    pub fn to_scaled_integer(word: u64, exponent: u64) -> BigUint {
        BigUint::from(word & MANTISSA_MASK) << (Self::get_exponent(word) - exponent)
    }

    /// The number, or about `2^63` if it is larger.
    #[inline]
    pub fn to_saturated_u64(word: u64) -> u64 {
        (word & MANTISSA_MASK) << Self::get_exponent(word).min(u64::from(63 - MANTISSA_BITS))
    }

    /// `a + b`, rounded up.
    #[inline(always)]
    pub fn add_words(a: u64, b: u64) -> u64 {
        let larger = a.max(b);
        let smaller = a.min(b);
        let shift = (Self::get_exponent(larger) - Self::get_exponent(smaller)).min(63);
        let mantissa = (larger & MANTISSA_MASK) + (((smaller & MANTISSA_MASK) + (1 << shift) - 1) >> shift);
        let carry = mantissa >> MANTISSA_BITS;
        (larger & !MANTISSA_MASK) + (carry << MANTISSA_BITS) + ((mantissa + carry) >> carry)
    }

    /// `a * b / 2^scale_bits`, rounded up.
    #[inline]
    pub fn multiply_words(a: u64, b: u64, scale_bits: u64) -> u64 {
        let product = u128::from(a & MANTISSA_MASK) * u128::from(b & MANTISSA_MASK);
        if product == 0 {
            return 0;
        }
        // An operand with an exponent has a full mantissa, so the product never needs a shift to the left.
        let exponent_sum = Self::get_exponent(a) + Self::get_exponent(b);
        let excess_bits = u64::from(product.bit_width().saturating_sub(MANTISSA_BITS));
        let shift = excess_bits.max(scale_bits.saturating_sub(exponent_sum));
        let mantissa = (product - 1).unbounded_shr(shift as u32) as u64 + 1;
        let carry = mantissa >> MANTISSA_BITS;
        (exponent_sum + shift + carry - scale_bits) << MANTISSA_BITS | mantissa >> carry
    }

    /// `a * b / 2^exponent`. A result outside the range of an `f64` must be negligible or zero.
    #[inline(always)]
    pub fn multiply_scaled(a: u64, b: u64, exponent: i64) -> f64 {
        // AVX2 cannot convert a `u64`, so the mantissa is inserted into the bits of 2^52.
        let to_f64 = |word: u64| f64::from_bits(0x4330 << 48 | word & MANTISSA_MASK) - (1_u64 << 52) as f64;
        let shift = ((Self::get_exponent(a) + Self::get_exponent(b)) as i64 - exponent).clamp(-1000, 900);
        to_f64(a) * to_f64(b) * f64::from_bits(((shift + 1023) as u64) << 52)
    }
}

impl Number for RoundUpFloat {
    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        let mut words = a[0].get();
        let b = b[0].read();
        for lane in 0..L {
            words[lane] = Self::add_words(words[lane], b[lane]);
        }
        sum[0].set(words);
    }
}

/// The mantissas of the operands and of the results must be full, or 0.
impl Multiply for RoundUpFloat {
    #[inline(always)]
    fn multiply<const L: usize>(self, mut words: [u64; L], factor: [u64; 2]) -> [u64; L] {
        let RoundUpFactor { significand, exponent } = RoundUpFactor::from_words(factor);
        let one = 1.0_f64.to_bits();
        for word in &mut words {
            let operand = f64::from_bits(one | (*word & (MANTISSA_TOP_BIT - 1)) << F64_EXTRA_BITS);
            // The increment exceeds both the rounding error and the dropped bits. It may carry into the exponent.
            let product = ((operand * significand).to_bits().wrapping_sub(one) >> F64_EXTRA_BITS) + 1;
            let carry = product >> (MANTISSA_BITS - 1);
            let exponent = (Self::get_exponent(*word) + carry).wrapping_add_signed(exponent);
            let result = exponent << MANTISSA_BITS | MANTISSA_TOP_BIT | product & (MANTISSA_TOP_BIT - 1);
            *word = if *word == 0 || significand == 0.0 { 0 } else { result };
        }
        words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiply_rounds_up_by_at_most_two_units() {
        let mantissas = [MANTISSA_TOP_BIT, MANTISSA_TOP_BIT + 1, MANTISSA_MASK / 3 * 2, MANTISSA_MASK];
        let words = mantissas.map(|mantissa| 100 << MANTISSA_BITS | mantissa);
        for significand in [1.0, 1.0_f64.next_up(), 1.1, 1.5, 2.0_f64.next_down()] {
            let factor = RoundUpFactor { significand, exponent: -8 }.to_words();
            for (word, product) in words.into_iter().zip(RoundUpFloat.multiply(words, factor)) {
                let exact: BigUint = (RoundUpFloat::to_scaled_integer(word, 0)
                    * (significand * 2.0_f64.powi(52)) as u64)
                    >> 60;
                let excess = RoundUpFloat::to_scaled_integer(product, 0) - exact;
                assert!(
                    excess.bits() <= RoundUpFloat::get_exponent(product) + 1,
                    "significand = {significand}"
                );
            }
            assert_eq!(RoundUpFloat.multiply([0], factor), [0]);
        }
        assert_eq!(RoundUpFloat.multiply(words, [0, 0]), [0; 4]);
    }
}
