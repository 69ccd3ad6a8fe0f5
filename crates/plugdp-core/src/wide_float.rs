//! Floats with an extended exponent range, for probabilities that underflow an `f64`.

use std::fmt;
use std::str::FromStr;

use plugdp_kernel::ScaledFloat;

use crate::decimal_text::DecimalText;

/// A probability with the precision of an `f64` and no underflow. It displays as a decimal that is also a valid
/// JSON number.
///
/// ```
/// # use plugdp::*;
/// let reliability = connected(Board::new(1, 1000)).reliability(Some("0.4".parse()?))?;
/// assert_eq!(reliability.connected_wide.to_string(), "2.87032673819e-398");
/// assert_eq!(reliability.connected_wide.to_f64(), 0.0);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WideFloat(pub(crate) ScaledFloat);

impl WideFloat {
    #[doc(hidden)]
    pub const ZERO: Self = Self(ScaledFloat::ZERO);
    #[doc(hidden)]
    pub const ONE: Self = Self(ScaledFloat::ONE);

    /// The absolute value of `decimal`, which must not exceed 1 by more than a rounding error.
    pub(crate) fn from_decimal(decimal: &DecimalText) -> Self {
        if decimal.digits.is_empty() {
            return Self::ZERO;
        }
        let leading_zeros = (-1 - decimal.scientific_exponent()).max(0).unsigned_abs();
        let scale = leading_zeros / ScaledFloat::SCALE_DIGITS;
        let exponent = decimal.exponent + (scale * ScaledFloat::SCALE_DIGITS).cast_signed();
        let scaled = DecimalText { is_negative: false, digits: decimal.digits.clone(), exponent };
        Self(ScaledFloat { significand: scaled.to_f64(), scale })
    }

    /// The value rounded to `digit_count` significant decimal digits, and to at most 1.
    #[doc(hidden)]
    pub fn round_to_digits(self, digit_count: usize) -> Self {
        let rounded = f64::from_str(&format!("{:.1$e}", self.0.significand, digit_count - 1));
        Self(ScaledFloat { significand: rounded.unwrap_or(self.0.significand).min(1.0), scale: self.0.scale })
    }

    /// `self - other`, or 0 if that is negative. If both operands have `relative_error`, the result keeps only the digits
    /// that are significant, up to `max_digit_count`, and it is 0 if none is.
    #[doc(hidden)]
    pub fn subtract(self, other: Self, relative_error: f64, max_digit_count: usize) -> Self {
        let base_scale = if other.is_zero() { self.0.scale } else { self.0.scale.min(other.0.scale) };
        let [minuend, subtrahend] = [self.0, other.0]
            .map(|number| ScaledFloat { scale: number.scale.saturating_sub(base_scale), ..number }.to_f64());
        let difference = minuend - subtrahend;
        // The conversion turns a negative or undefined logarithm into 0.
        match (difference / (minuend * relative_error)).log10() as usize {
            0 => Self::ZERO,
            digit_count => Self(ScaledFloat::new(difference, base_scale))
                .round_to_digits(digit_count.min(max_digit_count)),
        }
    }

    /// Whether the value is exactly 0.
    ///
    /// ```
    /// # use plugdp::*;
    /// let reliability = connected(Board::new(1, 2)).reliability(Some("1e-400".parse()?))?;
    /// assert!(!reliability.connected_wide.is_zero());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn is_zero(self) -> bool {
        self.0.significand == 0.0
    }

    /// The nearest `f64`, which is 0 for values below about 2.5e-324.
    ///
    /// ```
    /// # use plugdp::*;
    /// let reliability = connected(Board::new(1, 2)).reliability(Some("1e-200".parse()?))?;
    /// assert_eq!(reliability.connected_wide.to_f64(), 1e-200);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn to_f64(self) -> f64 {
        self.to_string().parse().expect("a WideFloat displays in the syntax of an f64")
    }
}

impl fmt::Display for WideFloat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.scale == 0 {
            return f.pad(format!("{:?}", self.0.significand).trim_end_matches(".0"));
        }
        let scientific = format!("{:e}", self.0.significand);
        let (digits, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
        let exponent = i128::from_str(exponent).map_err(|_| fmt::Error)?;
        f.pad(&format!(
            "{digits}e{}",
            exponent - i128::from(self.0.scale) * i128::from(ScaledFloat::SCALE_DIGITS)
        ))
    }
}
