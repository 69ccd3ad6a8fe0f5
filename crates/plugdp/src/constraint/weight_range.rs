//! Sets of allowed weights.

use std::fmt;
use std::str::FromStr;

use plugdp_core::constraint::CountRange;
use plugdp_core::error::{Error, Result};

use crate::weight::Weight;

/// A [`CountRange`] whose bounds may be decimals, such as `..2.5`.
///
/// ```
/// # use plugdp::*;
/// assert_eq!("1..3".parse(), Ok(WeightRange::from(1..=3)));
/// assert!("0.5..2.25".parse::<WeightRange>().is_ok() && "2.5..0.5".parse::<WeightRange>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WeightRange(String);

impl WeightRange {
    /// The exponent of the least significant digit among the bounds, or 0 if they are whole.
    pub(crate) fn find_exponent(&self) -> i32 {
        let bounds = self.0.split(',').flat_map(|part| part.split(".."));
        bounds.filter_map(|bound| bound.trim().parse::<Weight>().ok()?.exponent()).fold(0, i32::min)
    }

    /// The range in units of `10^exponent`, which must not exceed [`Self::find_exponent`]. Its bounds saturate.
    pub(crate) fn to_units(&self, exponent: i32) -> Result<CountRange> {
        CountRange::parse_with(&self.0, |bound| {
            let weight = bound.parse::<Weight>().ok().filter(|&weight| weight >= Weight::default())?;
            let units = weight.to_units(exponent).and_then(|units| usize::try_from(units).ok());
            Some(units.unwrap_or(usize::MAX).min(usize::MAX / 2))
        })
    }
}

impl<T: Into<CountRange>> From<T> for WeightRange {
    fn from(range: T) -> Self {
        Self(range.into().to_string())
    }
}

impl FromStr for WeightRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = Self(text.into());
        range.to_units(range.find_exponent())?;
        Ok(range)
    }
}

impl fmt::Display for WeightRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
