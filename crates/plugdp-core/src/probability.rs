//! Probabilities with full relative precision near both 0 and 1.

use std::str::FromStr;

use num_bigint::BigUint;
use plugdp_kernel::ScaledFloat;

use crate::decimal_text::DecimalText;
use crate::error::{Error, Result};
use crate::wide_float::WideFloat;

/// The longest text that is parsed as a probability, in bytes.
const MAX_TEXT_LEN: usize = 1000;

/// The probability that an edge or a vertex survives. Its complement is computed exactly from the decimal text, so it keeps
/// its precision even for a probability close to 1.
///
/// ```
/// let five_nines: plugdp::Probability = "0.99999".parse()?;
/// assert_eq!(five_nines.of_failure(), 1e-5);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability {
    success: f64,
    failure: f64,
    #[doc(hidden)]
    pub success_wide: WideFloat,
    #[doc(hidden)]
    pub failure_wide: WideFloat,
}

impl Probability {
    #[doc(hidden)]
    pub const ONE: Self =
        Self { success: 1.0, failure: 0.0, success_wide: WideFloat::ONE, failure_wide: WideFloat::ZERO };

    /// The probability itself.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!("0.25".parse::<Probability>()?.of_success(), 0.25);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn of_success(self) -> f64 {
        self.success
    }

    /// One minus the probability.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!("0.9".parse::<Probability>()?.of_failure(), 0.1);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn of_failure(self) -> f64 {
        self.failure
    }

    /// `None` unless `success` is from 0 to 1.
    fn from_decimal(success: &DecimalText) -> Option<Self> {
        let success_f64 = success.to_f64().abs();
        if success_f64 > 1.0 || (success.is_negative && !success.digits.is_empty()) {
            return None;
        }
        let success_wide = WideFloat::from_decimal(success);
        if success_f64 < 0.5 {
            let failure = 1.0 - success_f64;
            return Some(Self {
                success: success_f64,
                failure,
                success_wide,
                failure_wide: WideFloat(ScaledFloat::new(failure, 0)),
            });
        }
        let denominator = BigUint::from(10_u8).pow(u32::try_from(-success.exponent).ok()?);
        let numerator = success.digits.parse::<BigUint>().ok().filter(|digits| *digits <= denominator)?;
        let failure = DecimalText::parse(&format!("{}e{}", denominator - numerator, success.exponent))?;
        Some(Self {
            success: success_f64,
            failure: failure.to_f64(),
            success_wide,
            failure_wide: WideFloat::from_decimal(&failure),
        })
    }
}

impl FromStr for Probability {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let decimal = if text.trim().len() <= MAX_TEXT_LEN { DecimalText::parse(text) } else { None };
        decimal.as_ref().and_then(Self::from_decimal).ok_or_else(|| {
            Error::input(format!(
                "`{}` is not a probability; write a number from 0 to 1, such as 0.99",
                text.escape_debug()
            ))
        })
    }
}

/// The two outcomes of `Problem::reliability`. Each is summed separately, so
/// both have about 12 significant digits. The `f64` fields underflow below about 1e-308, and
/// the wide fields do not.
///
/// ```
/// # use plugdp::*;
/// let wire = connected(Board::new(1, 2)).reliability(Some("0.999".parse()?))?;
/// assert_eq!(wire.cut, 0.001);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reliability {
    /// The probability that the required vertices stay connected.
    pub connected: f64,
    /// The probability that the required vertices are disconnected.
    pub cut: f64,
    /// `connected` with an extended exponent range.
    pub connected_wide: WideFloat,
    /// `cut` with an extended exponent range.
    pub cut_wide: WideFloat,
}

impl Reliability {
    #[doc(hidden)]
    pub fn new(connected_wide: WideFloat, cut_wide: WideFloat) -> Self {
        Self { connected: connected_wide.to_f64(), cut: cut_wide.to_f64(), connected_wide, cut_wide }
    }
}
