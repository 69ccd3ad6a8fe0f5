//! The builder methods of [`Problem`] that bound the weight, and the parsing of those bounds.

use plugdp_core::error::{Cause, Error, ErrorKind, Parameter, Result};
use plugdp_core::message;

use super::definition::Problem;
use crate::family::spec::ResolvedSpec;
use crate::weight::Weight;

impl Problem {
    /// Keeps the solutions whose weight, as for [`Self::best`], is at least `weight`.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::parse("1 2 3 9\n4 5 6 9\n")?;
    /// assert_eq!(cycle(board).min_weight(16).count()?, 5_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn min_weight(self, weight: impl Into<Weight>) -> Self {
        self.update_options(|options| options.min_weight = Some(weight.into().to_string()))
    }

    /// Keeps the solutions whose weight is at most `weight`. A query then costs about one count for each value up to
    /// the bound, in units of the greatest common divisor of the weights.
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::parse("1 2 3 9\n4 5 6 9\n")?;
    /// assert_eq!(cycle(board).max_weight("12.5".parse::<Weight>()?).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn max_weight(self, weight: impl Into<Weight>) -> Self {
        self.update_options(|options| options.max_weight = Some(weight.into().to_string()))
    }
}

/// The exact value of `option`. A message gives `example` as a valid `text`.
pub(super) fn parse_decimal_option(option: Parameter, text: &str, example: &str) -> Result<Weight> {
    Weight::from_str_exact(text).map_err(|error| match error.kind() {
        ErrorKind::TooLarge => error.in_option(option),
        _ => Error::input(message![option, format!(" needs a decimal, such as {example}: {error}")])
            .with_cause(Cause::InvalidValue(option)),
    })
}

/// The minimum and the maximum weight that `options` allow.
pub fn parse_weight_bounds(options: &ResolvedSpec) -> Result<[Option<Weight>; 2]> {
    let parse_bound = |option: Parameter, text: &Option<String>| {
        text.as_deref().map(|text| parse_decimal_option(option, text, "12.5")).transpose()
    };
    match [
        parse_bound(Parameter::MinWeight, &options.min_weight)?,
        parse_bound(Parameter::MaxWeight, &options.max_weight)?,
    ] {
        [Some(min_weight), Some(max_weight)] if min_weight > max_weight => {
            let message = message![
                Parameter::MinWeight.with_number(min_weight),
                " is above ",
                Parameter::MaxWeight.with_number(max_weight),
                "; swap them, or remove one",
            ];
            Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::MinWeight)))
        }
        bounds => Ok(bounds),
    }
}
