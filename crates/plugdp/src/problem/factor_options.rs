//! The builder methods of [`Problem`] for multiplicative weights, and the parsing of those options.

use plugdp_core::error::{Argument, Cause, Error, Parameter, Result};
use plugdp_core::message;

use super::definition::Problem;
use super::weight_bounds::parse_decimal_option;
use crate::family::spec::ResolvedSpec;
use crate::weight::Weight;

impl Problem {
    /// A solution counts as the product of the weights of its cells and edges. One with no weight has the factor 1.
    /// Factors apply to counts, [`Self::series`], [`Self::sample`] and [`Self::heat`].
    ///
    /// ```
    /// # use plugdp::*;
    /// let board = Board::new(2, 3).weight((0, 0), 2).weight((0, 2), 5);
    /// assert_eq!(cycle(board).weighted().count()?, (2_u32 + 5 + 10).into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn weighted(self) -> Self {
        self.update_options(|options| options.weighted = true)
    }

    /// A solution has `factor` for each unit of its size.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(2, 3)).fugacity(10).count()?, 1_020_000_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn fugacity(self, factor: impl Into<Weight>) -> Self {
        self.update_options(|options| options.fugacity = Some(factor.into().to_string()))
    }

    /// A solution has `factor` for each of its [components](Self::components).
    ///
    /// ```
    /// # use plugdp::*;
    /// let three_colorings = edges(Board::new(3, 3)).fugacity(-1).component_fugacity(3);
    /// assert_eq!(three_colorings.count()?, 246_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn component_fugacity(self, factor: impl Into<Weight>) -> Self {
        self.update_options(|options| options.component_fugacity = Some(factor.into().to_string()))
    }

    /// Whether [`Self::weighted`] or a fugacity is set.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert!(cycle(Board::new(3, 3)).fugacity(2).has_factors());
    /// ```
    pub fn has_factors(&self) -> bool {
        self.options.find_factor_option().is_some()
    }

    /// Fails if the problem has factors. `query` names what has no use for them.
    pub(crate) fn reject_factors(&self, query: &str) -> Result<()> {
        let Some(option) = self.options.find_factor_option() else { return Ok(()) };
        let cause = Cause::InapplicableOption(option.parameter);
        Err(Error::input(message![
            format!("multiplicative weights have no meaning for {query}; remove "),
            option,
            ", or use `count`, `series`, `sample` or `heat`"
        ])
        .with_cause(cause))
    }
}

impl ResolvedSpec {
    /// The first option that gives the solutions factors.
    pub(crate) fn find_factor_option(&self) -> Option<Argument> {
        let mut fugacities = self.list_fugacity_texts().map(|(option, text)| option.with_number(text));
        self.weighted.then(|| Parameter::Weighted.with_flag(true)).or_else(|| fugacities.next())
    }

    /// Each fugacity that is set, with its option.
    pub(crate) fn parse_fugacities(&self) -> Result<Vec<(Parameter, Weight)>> {
        let parse =
            |(option, text): (Parameter, &str)| Ok((option, parse_decimal_option(option, text, "0.5")?));
        self.list_fugacity_texts().map(parse).collect()
    }

    fn list_fugacity_texts(&self) -> impl Iterator<Item = (Parameter, &str)> {
        let options =
            [(Parameter::Fugacity, &self.fugacity), (Parameter::ComponentFugacity, &self.component_fugacity)];
        options.into_iter().filter_map(|(option, text)| Some((option, text.as_deref()?)))
    }
}
