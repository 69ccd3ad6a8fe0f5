//! The factors that multiply a [`RoundUpFloat`](super::RoundUpFloat).

/// An upper bound on a factor of any magnitude: `significand * 2^exponent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundUpFactor {
    /// 0, or at least 1 and below 2.
    pub significand: f64,
    pub exponent: i64,
}

impl RoundUpFactor {
    /// Its words are the factor of [`TransitionWeight::UNIT`](super::TransitionWeight::UNIT).
    pub const ONE: Self = Self { significand: 1.0, exponent: 0 };

    #[inline(always)]
    pub fn from_words([significand, exponent]: [u64; 2]) -> Self {
        Self { significand: f64::from_bits(significand), exponent: exponent.cast_signed() }
    }

    pub fn to_words(self) -> [u64; 2] {
        [self.significand.to_bits(), self.exponent.cast_unsigned()]
    }

    /// The product, rounded up.
    pub fn multiply(self, other: Self) -> Self {
        let product = self.significand * other.significand;
        let is_exact = self.significand.min(other.significand) <= 1.0;
        let significand = if is_exact { product } else { product.next_up() };
        let exponent = self.exponent + other.exponent;
        if significand < 2.0 {
            Self { significand, exponent }
        } else {
            Self { significand: significand / 2.0, exponent: exponent + 1 }
        }
    }
}
