//! Non-negative floats, with the exponent range of an `f64` or an extended one.

use std::ops::AddAssign;

use super::interface::{Lanes, Number, ReadLanes, TransitionWeight};

const SCALE_FACTOR: f64 = 1e-100;
const INVERSE_SCALE_FACTOR: f64 = 1e100;

/// The number `significand * 10^(-SCALE_DIGITS * scale)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScaledFloat {
    /// 0, or from `10^-SCALE_DIGITS` to about 1.
    pub significand: f64,
    pub scale: u64,
}

impl ScaledFloat {
    pub const SCALE_DIGITS: u64 = 100;
    pub const ZERO: Self = Self { significand: 0.0, scale: 0 };
    pub const ONE: Self = Self { significand: 1.0, scale: 0 };

    /// Normalizes `significand`, which must be finite and not negative.
    #[inline]
    pub fn new(mut significand: f64, mut scale: u64) -> Self {
        if significand == 0.0 {
            return Self::ZERO;
        }
        while significand < SCALE_FACTOR {
            significand *= INVERSE_SCALE_FACTOR;
            scale += 1;
        }
        while significand > 1.0 && scale > 0 {
            significand *= SCALE_FACTOR;
            scale -= 1;
        }
        Self { significand, scale }
    }

    /// The value of an `f64` in one word, or of a scaled float in two.
    pub fn decode(words: &[u64]) -> Self {
        Self::new(f64::from_bits(words[0]), words.get(1).copied().unwrap_or(0))
    }

    pub(crate) fn from_words([significand, scale]: [u64; 2]) -> Self {
        Self { significand: f64::from_bits(significand), scale }
    }

    /// The representation in a layer. Both words are 0 for the number 0.
    pub fn to_words(self) -> [u64; 2] {
        [self.significand.to_bits(), self.scale]
    }

    /// The value to within a few rounding errors, unless it underflows.
    pub fn to_f64(self) -> f64 {
        (0..self.scale.min(4)).fold(self.significand, |value, _| value * SCALE_FACTOR)
    }

    fn add(self, other: Self) -> Self {
        let is_larger = other.significand == 0.0 || (self.significand != 0.0 && self.scale <= other.scale);
        let (larger, smaller) = if is_larger { (self, other) } else { (other, self) };
        match smaller.scale.checked_sub(larger.scale) {
            Some(0) => Self::new(larger.significand + smaller.significand, larger.scale),
            Some(1) => Self::new(larger.significand + smaller.significand * SCALE_FACTOR, larger.scale),
            _ => larger,
        }
    }

    #[inline]
    pub fn multiply(self, other: Self) -> Self {
        Self::new(self.significand * other.significand, self.scale + other.scale)
    }
}

impl AddAssign for ScaledFloat {
    fn add_assign(&mut self, other: Self) {
        *self = self.add(other);
    }
}

/// An `f64`.
#[derive(Clone, Copy)]
pub struct Float;

/// Sets `sum` to `a + factor * b`.
#[inline(always)]
fn multiply_add<const L: usize>(sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>], factor: f64) {
    let mut words = a[0].get();
    let b = b[0].read();
    for lane in 0..L {
        words[lane] = (f64::from_bits(words[lane]) + factor * f64::from_bits(b[lane])).to_bits();
    }
    sum[0].set(words);
}

impl Number for Float {
    const CAN_BE_COEFFICIENT: bool = false;

    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        multiply_add(sum, a, b, 1.0);
    }

    #[inline(always)]
    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        weight: &TransitionWeight,
    ) {
        multiply_add(sum, sum, operand, f64::from_bits(weight.factor[0]));
    }
}

/// A [`ScaledFloat`].
#[derive(Clone, Copy)]
pub struct WideFloat;

/// Sets `sum` to `a + factor * b`.
#[inline(never)]
fn multiply_add_wide<const L: usize>(
    sum: &[Lanes<L>],
    a: &[Lanes<L>],
    b: &[impl ReadLanes<L>],
    factor: ScaledFloat,
) {
    let mut significands = a[0].get();
    let mut scales = a[1].get();
    let b = [b[0].read(), b[1].read()];
    for lane in 0..L {
        let product = factor.multiply(ScaledFloat::from_words([b[0][lane], b[1][lane]]));
        let addend = ScaledFloat::from_words([significands[lane], scales[lane]]);
        [significands[lane], scales[lane]] = addend.add(product).to_words();
    }
    sum[0].set(significands);
    sum[1].set(scales);
}

impl Number for WideFloat {
    const IS_VECTORIZED: bool = false;
    const CAN_BE_COEFFICIENT: bool = false;

    fn word_count(self) -> usize {
        2
    }

    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        multiply_add_wide(sum, a, b, ScaledFloat::ONE);
    }

    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        weight: &TransitionWeight,
    ) {
        multiply_add_wide(sum, sum, operand, ScaledFloat::from_words(weight.factor));
    }
}
