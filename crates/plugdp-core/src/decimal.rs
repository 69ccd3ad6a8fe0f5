//! Exact decimal numbers of any size.

use std::fmt;
use std::iter::Product;

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;

use crate::modulus::Modulus;

/// An exact signed decimal of any size, such as a weighted count. It displays with all its digits.
///
/// ```
/// # use plugdp::*;
/// let sum = cells(Board::new(1, 3)).fugacity("-1.5".parse::<Weight>()?).count_weighted()?;
/// assert_eq!(sum.to_string(), "-0.125");
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// Not a multiple of 10, unless `scale` is 0.
    significand: BigInt,
    scale: u32,
}

pub fn power_of_ten(exponent: u32) -> BigUint {
    BigUint::from(10_u8).pow(exponent)
}

impl Decimal {
    /// `significand / 10^scale`.
    ///
    /// ```
    /// assert_eq!(plugdp::Decimal::new((-250).into(), 2).to_string(), "-2.5");
    /// ```
    pub fn new(mut significand: BigInt, mut scale: u32) -> Self {
        let Some(zero_bit_count) = significand.trailing_zeros() else { return Self::default() };
        // Millions of zeros may end it, so they are removed in runs of halving length.
        let mut digit_count = zero_bit_count.min(scale.into()) as u32;
        while digit_count > 0 {
            let (quotient, remainder) = significand.div_rem(&power_of_ten(digit_count).into());
            if remainder == BigInt::ZERO {
                significand = quotient;
                scale -= digit_count;
                digit_count = digit_count.min(scale);
            } else {
                digit_count /= 2;
            }
        }
        Self { significand, scale }
    }

    /// The number without its decimal point.
    ///
    /// ```
    /// assert_eq!(*plugdp::Decimal::new(250.into(), 2).significand(), 25.into());
    /// ```
    pub fn significand(&self) -> &BigInt {
        &self.significand
    }

    /// The number of digits after the decimal point. It is 0 for an integer.
    ///
    /// ```
    /// assert_eq!(plugdp::Decimal::new(250.into(), 2).scale(), 1);
    /// ```
    pub fn scale(&self) -> u32 {
        self.scale
    }

    /// The nearest float, which is infinite beyond about 1.8e308.
    ///
    /// ```
    /// assert_eq!(plugdp::Decimal::new(25.into(), 1).to_f64(), 2.5);
    /// ```
    pub fn to_f64(&self) -> f64 {
        format!("{}e-{}", self.significand, self.scale).parse().expect("it has the syntax of an f64")
    }

    #[doc(hidden)]
    pub fn is_zero(&self) -> bool {
        self.significand == BigInt::ZERO
    }

    #[doc(hidden)]
    pub fn is_one(&self) -> bool {
        self.scale == 0 && self.significand == BigInt::ONE
    }

    /// The residue, or `None` if the number has a fraction and 10 has no inverse.
    #[doc(hidden)]
    pub fn reduce(&self, modulus: Modulus) -> Option<u64> {
        let unit = if self.scale == 0 { 1 } else { modulus.power(modulus.invert(10)?, self.scale.into()) };
        Some(modulus.multiply(modulus.reduce(&self.significand), unit))
    }

    /// A significand from 1 to 2 and a power of two, whose product exceeds the magnitude by at most 2^-50 of it.
    /// The number must not be 0.
    #[doc(hidden)]
    pub fn round_up_to_binary(&self) -> (f64, i64) {
        let numerator = self.significand.magnitude();
        let denominator = power_of_ten(self.scale);
        // The quotient has 52 or 53 bits, so it is exact as a float.
        let exponent = numerator.bits().cast_signed() - denominator.bits().cast_signed() - 52;
        let quotient = (numerator << (-exponent).max(0)).div_ceil(&(denominator << exponent.max(0)));
        let quotient = u64::try_from(quotient).expect("it is at most 2^53");
        (quotient as f64 / (1_u64 << quotient.ilog2()) as f64, exponent + i64::from(quotient.ilog2()))
    }
}

impl From<BigInt> for Decimal {
    fn from(integer: BigInt) -> Self {
        Self { significand: integer, scale: 0 }
    }
}

impl From<BigUint> for Decimal {
    fn from(count: BigUint) -> Self {
        BigInt::from(count).into()
    }
}

impl<'a> Product<&'a Self> for Decimal {
    fn product<I: Iterator<Item = &'a Self>>(factors: I) -> Self {
        let mut significand = BigInt::ONE;
        let mut scale = 0;
        for factor in factors {
            significand *= &factor.significand;
            scale += factor.scale;
        }
        Self::new(significand, scale)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = self.scale as usize;
        let mut digits = self.significand.magnitude().to_string();
        if scale > 0 {
            digits.insert_str(0, &"0".repeat((scale + 1).saturating_sub(digits.len())));
            digits.insert(digits.len() - scale, '.');
        }
        f.pad_integral(self.significand.sign() != Sign::Minus, "", &digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_removes_every_trailing_zero_of_the_fraction() {
        for significand in [1, -3, 8, 1024, 125] {
            for zero_count in 0..40 {
                for scale in 0..40 {
                    let decimal = Decimal::new(BigInt::from(power_of_ten(zero_count)) * significand, scale);
                    let expected = BigInt::from(power_of_ten(zero_count.saturating_sub(scale))) * significand;
                    assert_eq!(decimal.significand, expected);
                    assert_eq!(decimal.scale, scale.saturating_sub(zero_count));
                }
            }
        }
    }

    #[test]
    fn round_up_to_binary_is_exact_for_powers_of_two_and_otherwise_just_above() {
        assert_eq!(Decimal::new(125.into(), 3).round_up_to_binary(), (1.0, -3));
        assert_eq!(Decimal::new((-6).into(), 0).round_up_to_binary(), (1.5, 2));
        let (significand, exponent) = Decimal::new(7.into(), 1).round_up_to_binary();
        assert!(exponent == -1 && significand > 1.4 && significand < 1.4 + 1e-15, "{significand}");
    }
}
