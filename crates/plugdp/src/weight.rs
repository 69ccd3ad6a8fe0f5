//! Weights: exact decimal numbers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use ethnum::I256;
use num_bigint::BigInt;
use plugdp_core::decimal::{Decimal, power_of_ten};
use plugdp_core::decimal_text::DecimalText;
use plugdp_core::error::{Error, Result};

/// A text with at most this many written significant digits is never treated as the expansion of an `f64`.
const MAX_LITERAL_DIGITS: usize = 18;

/// Any number of this many digits fits an `I256`.
const MAX_DIGITS: usize = 76;

/// The largest absolute decimal exponent that is parsed. The range includes every `f64`.
const MAX_EXPONENT: u64 = 1000;

/// An exact decimal number of up to 76 significant digits.
///
/// ```
/// use plugdp::Weight;
/// assert_eq!("-2.50".parse::<Weight>()?.to_string(), "-2.5");
/// assert_eq!("1.2e2".parse(), Ok(Weight::from(120)));
/// assert_eq!("1.000000000000000056e-01".parse::<Weight>()?.to_string(), "0.1");
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Weight {
    /// Not a multiple of 10, unless both fields are 0.
    significand: I256,
    exponent: i32,
}

impl Weight {
    /// `significand * 10^exponent`.
    pub(crate) fn new(mut significand: I256, mut exponent: i32) -> Self {
        if significand == 0 {
            return Self::default();
        }
        while significand % 10 == 0 {
            significand /= 10;
            exponent += 1;
        }
        Self { significand, exponent }
    }

    /// Parses a decimal with every digit as written, where [`str::parse`] would shorten the expansion of an
    /// `f64`. This is the inverse of `to_string`.
    ///
    /// ```
    /// let text = "0.1000000000000000056";
    /// assert_eq!(plugdp::Weight::from_str_exact(text)?.to_string(), text);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `text` is not a number, has more than 76 significant digits, or has an exponent beyond ±1000.
    pub fn from_str_exact(text: &str) -> Result<Self> {
        Self::from_decimal(&parse_decimal(text)?, text)
    }

    /// `text` is the source of `decimal`, for error messages.
    fn from_decimal(decimal: &DecimalText, text: &str) -> Result<Self> {
        let digits = decimal.digits.trim_end_matches('0');
        if digits.is_empty() {
            return Ok(Self::default());
        }
        if decimal.scientific_exponent().unsigned_abs() > MAX_EXPONENT {
            return Err(Error::too_large(format!(
                "too large: the exponent of `{text}` is outside -{MAX_EXPONENT} to {MAX_EXPONENT}; rescale it"
            )));
        }
        if digits.len() > MAX_DIGITS {
            return Err(Error::too_large(format!(
                "too large: `{text}` has more than {MAX_DIGITS} significant digits; round it"
            )));
        }
        let magnitude = digits.bytes().fold(I256::ZERO, |high, digit| high * 10 + I256::from(digit - b'0'));
        Ok(Self {
            significand: if decimal.is_negative { -magnitude } else { magnitude },
            exponent: (decimal.scientific_exponent() + 1 - digits.len() as i64) as i32,
        })
    }

    /// The exponent of the least significant non-zero digit, or `None` for 0.
    pub(crate) fn exponent(self) -> Option<i32> {
        (self.significand != 0).then_some(self.exponent)
    }

    /// The exponent of the most significant digit, or `None` for 0.
    pub(crate) fn find_top_exponent(self) -> Option<i32> {
        Some(self.exponent()? + self.significand.unsigned_abs().to_string().len() as i32 - 1)
    }

    /// The weight without its digits below `10^exponent`.
    pub(crate) fn truncate(self, exponent: i32) -> Self {
        let Ok(shift @ 1..) = u32::try_from(exponent - self.exponent) else { return self };
        I256::new(10).checked_pow(shift).map_or_default(|unit| Self::new(self.significand / unit, exponent))
    }

    /// The weight in units of `10^exponent`, or `None` if that overflows or is not an integer.
    pub(crate) fn to_units(self, exponent: i32) -> Option<I256> {
        if self.significand == 0 || exponent == self.exponent {
            return Some(self.significand);
        }
        let shift = u32::try_from(self.exponent - exponent).ok()?;
        self.significand.checked_mul(I256::new(10).checked_pow(shift)?)
    }

    /// The nearest float.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!("2.5".parse::<Weight>()?.to_f64(), 2.5);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn to_f64(self) -> f64 {
        format!("{}e{}", self.significand, self.exponent)
            .parse()
            .expect("`SIGNIFICANDeEXPONENT` is a valid f64")
    }
}

impl From<i64> for Weight {
    fn from(integer: i64) -> Self {
        Self::new(integer.into(), 0)
    }
}

impl From<Weight> for Decimal {
    fn from(Weight { significand, exponent }: Weight) -> Self {
        let significand = BigInt::from_signed_bytes_le(&significand.to_le_bytes());
        Self::new(
            significand * BigInt::from(power_of_ten(exponent.max(0).unsigned_abs())),
            exponent.min(0).unsigned_abs(),
        )
    }
}

impl Ord for Weight {
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        // At most one operand overflows, and that one has the larger magnitude.
        let to_saturated_units =
            |weight: &Self| weight.to_units(exponent).unwrap_or(I256::MAX * weight.significand.signum());
        to_saturated_units(self).cmp(&to_saturated_units(other))
    }
}

impl PartialOrd for Weight {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.significand < 0 { "-" } else { "" };
        let digits = self.significand.unsigned_abs().to_string();
        let shift = self.exponent.unsigned_abs() as usize;
        if self.exponent >= 0 {
            return f.pad(&format!("{sign}{digits}{}", "0".repeat(shift)));
        }
        let padded = format!("{digits:0>0$}", shift + 1);
        let (integer, fraction) = padded.split_at(padded.len() - shift);
        f.pad(&format!("{sign}{integer}.{fraction}"))
    }
}

/// Parses a decimal such as `-12`, `0.25` or `1.5e3` exactly, with one exception. A text with a decimal point
/// or an exponent and more than 18 written significant digits, all of which are those of an `f64`, is parsed as
/// the shortest decimal that identifies that `f64`. NumPy's `savetxt` writes such texts.
impl FromStr for Weight {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let decimal = parse_decimal(text)?;
        if decimal.digits.len() > MAX_LITERAL_DIGITS
            && text.contains(['.', 'e', 'E'])
            && let Some(float) = find_expanded_float(&decimal)
        {
            return Self::from_str_exact(&format!("{float:e}"));
        }
        Self::from_decimal(&decimal, text)
    }
}

fn parse_decimal(text: &str) -> Result<DecimalText> {
    DecimalText::parse(text).ok_or_else(|| Error::input(format!("`{}` is not a number", text.escape_debug())))
}

/// The `f64` that prints as `decimal` at the same precision, if there is one. `decimal` must not be 0.
fn find_expanded_float(decimal: &DecimalText) -> Option<f64> {
    let precision = usize::from(u16::try_from(decimal.digits.len()).ok()?) - 1;
    let float = decimal.to_f64();
    let expansion = DecimalText::parse(&format!("{float:.precision$e}"))?;
    (expansion == *decimal).then_some(float)
}
