//! The linear recurrence of a strip's counts, and the count of one long board from it.

use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Cause, Error, ErrorKind, Parameter, Result};
use plugdp_core::recurrence::Recurrence;
use plugdp_core::recurrence::transfer::TransferMatrix;
use plugdp_core::{message, recurrence};

use crate::long_run::sums::check_modulus;
use crate::problem::Problem;
use crate::problem::strip::StripProblem;

impl Problem {
    /// The maximum number of digits in an exact count that is computed from a recurrence.
    pub const MAX_DIGITS: usize = 10_000_000;

    /// The shortest recurrence of the counts on a strip such as `6xn`. It is proven, not fitted. The time is
    /// proportional to the square of its order times the number of states per line.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle("6xn".parse()?).cover().recurrence()?.coefficients.len(), 14);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::series`]; if the board grows along two axes, the size is bounded, a factor has a fraction or a
    /// custom rule does not repeat;
    /// and if a line has more than 500,000 states.
    pub fn recurrence(&self) -> Result<Recurrence> {
        self.for_count(&[]).find_recurrence()
    }

    fn find_recurrence(&self) -> Result<Recurrence> {
        let Some(axis) = self.validate_series()? else {
            return Err(Error::input(
                "a board that grows in two directions has no linear recurrence; fix its width, as in 6xn",
            ));
        };
        if let Some(bound) = self.options.find_bound() {
            let cause = Cause::InapplicableOption(bound.parameter);
            let message = message![
                "there is no recurrence for a bound on the size or weight, which is not periodic along the board; remove ",
                bound
            ];
            return Err(Error::input(message).with_cause(cause));
        }
        let fugacities = self.options.parse_fugacities()?;
        if let Some(&(option, factor)) =
            fugacities.iter().find(|&&(_, factor)| Decimal::from(factor).scale() > 0)
        {
            let message = message![
                "a recurrence has integer coefficients, but ",
                option.with_number(factor),
                " has a fraction; use an integer"
            ];
            return Err(Error::input(message).with_cause(Cause::InvalidValue(option)));
        }
        let strip = StripProblem::new(self, axis)?;
        if let Some(factor) =
            strip.factors.iter().flat_map(|factors| &factors.labels).find(|factor| factor.scale() > 0)
        {
            return Err(Error::input(format!(
                "a recurrence has integer coefficients, but the weight {factor} of a move has a fraction; use integers"
            )));
        }
        let layout = strip.layout();
        let recurrence = strip.with_dependence_search(0..layout.period_lines, usize::MAX, |search| {
            let initial_terms = (1..layout.min_line_count())
                .map(|n| Ok(self.for_subquery().sum_term(n)?.significand().clone()));
            search.find_recurrence(&initial_terms.collect::<Result<Vec<_>>>()?)
        })?;
        recurrence.ok_or_else(too_many_states_error)
    }

    /// The count of a long board from its recurrence, or `None` if it is a table or a direct sweep is faster.
    pub(crate) fn count_by_recurrence(&self, modulus: Option<u64>) -> Result<Option<Decimal>> {
        if !self.statistics.is_empty() {
            return Ok(None);
        }
        let Some((strip, length)) = self.to_long_strip()? else { return Ok(None) };
        check_modulus(strip.factors.as_ref(), modulus)?;
        let layout = strip.layout();
        let period_count = (length - layout.min_line_count()) / layout.period_lines;
        let tail = (length - layout.min_line_count()) % layout.period_lines;
        let can_sweep = self.can_sweep_directly();
        let max_order = self.max_recurrence_order(period_count, modulus);
        let count = strip.with_dependence_search(tail..tail + 1, max_order, |search| {
            if modulus.is_none() && (!can_sweep || self.has_factors()) {
                check_digit_count(search.transfer.body_scale as f64 * period_count as f64)?;
                let Some(bit_count) =
                    recurrence::estimate_count_bits(search.transfer, period_count, search.runtime)?
                else {
                    return Ok(Some(Decimal::default()));
                };
                check_digit_count(bit_count * std::f64::consts::LOG10_2)?;
            }
            search.compute_count(period_count, modulus)
        });
        match count {
            Ok(None) if !can_sweep => Err(too_many_states_error()),
            Err(error) if can_sweep && error.kind() == ErrorKind::TooLarge => Ok(None),
            Ok(Some(count)) => {
                self.settings.warn_no_checkpoint("follows a recurrence");
                self.settings.warn_cpu_fallback("follows a recurrence");
                Ok(Some(count))
            }
            count => count,
        }
    }
}

fn too_many_states_error() -> Error {
    Error::too_large(format!(
        "too large: a line of this board has over {} states, the limit for finding its recurrence; \
         use a narrower board, or smaller bounds on components",
        TransferMatrix::MAX_STATES
    ))
}

fn check_digit_count(digit_count: f64) -> Result<()> {
    let limit = Problem::MAX_DIGITS;
    if digit_count <= limit as f64 {
        return Ok(());
    }
    Err(Error::too_large(message![
        format!(
            "too large: the exact count has about {digit_count:.1e} digits, which exceeds the limit of {limit}; add "
        ),
        Parameter::Modulus,
        ", such as ",
        Parameter::Modulus.with_number(1_000_000_007),
        ", for its remainder",
    ]))
}
