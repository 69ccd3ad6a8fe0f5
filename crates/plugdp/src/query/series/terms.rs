//! The counts for consecutive values of `n` in a board size.

use std::ops::ControlFlow;

use num_bigint::BigUint;
use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Cause, Error, ErrorKind, Parameter, Result};
use plugdp_core::modulus::Modulus;
use plugdp_core::sweep;
use plugdp_core::value::{BigCount, Residue, WeightedResidue};

use crate::board::Wrap;
use crate::long_run::combination::Combined;
use crate::long_run::sums::reduce_factors;
use crate::problem::strip::StripProblem;
use crate::problem::{Model, Problem};
use crate::statistic::{CountTable, Statistic};

impl Problem {
    /// The exact counts for `n` from 1 to `terms`, on a board such as `6xn` or `nxn`.
    ///
    /// A strip takes one sweep for all its terms, unless the size is bounded or a custom rule does not repeat. The count is
    /// 0 if `n` is too small to contain a cell of the options, or makes two terminals coincide.
    ///
    /// ```
    /// let counts = plugdp::cycle("4xn".parse()?).cover().series(6)?;
    /// assert_eq!(counts, [0_u8, 1, 2, 6, 14, 37].map(Into::into));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], and if the board's size has no `n`.
    pub fn series(&self, terms: usize) -> Result<Vec<BigUint>> {
        let mut counts = Vec::new();
        self.series_each(terms, None, |_, count| {
            counts.push(count);
            ControlFlow::Continue(())
        })?;
        Ok(counts)
    }

    /// As [`Self::series`], modulo `modulus` if that is given. It passes each `n` and its count to `visit` as
    /// they are computed, until `visit` breaks.
    ///
    /// ```
    /// # use plugdp::*;
    /// use std::ops::ControlFlow;
    /// let mut last_term = None;
    /// tiling("2xn".parse()?).series_each(20, Some(1000), |n, count| {
    ///     last_term = Some((n, count));
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(last_term, Some((20, 946_u32.into())));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::series`].
    pub fn series_each(
        &self,
        terms: usize,
        modulus: Option<u64>,
        mut visit: impl FnMut(usize, BigUint) -> ControlFlow<()>,
    ) -> Result<()> {
        self.for_count(&[]).visit_terms(terms, modulus, &mut visit)
    }

    /// As [`Self::series_each`], with the table of [`Self::count_by`] for each `n`. Each takes its own count.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut row_counts = Vec::new();
    /// cycle("2xn".parse()?).series_by(&[Statistic::Size], 4, None, |_n, table| {
    ///     row_counts.push(table.len());
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(row_counts, [0, 1, 2, 3]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::series`] and [`Self::count_by`].
    pub fn series_by(
        &self,
        statistics: &[Statistic],
        terms: usize,
        modulus: Option<u64>,
        mut visit: impl FnMut(usize, CountTable) -> ControlFlow<()>,
    ) -> Result<()> {
        modulus.map(Residue::new).transpose()?;
        self.visit_tables(
            statistics,
            terms,
            &|problem| problem.compute_table(statistics, modulus),
            &mut visit,
        )
    }

    /// As [`Self::series_by`], with the table of [`Self::count_weighted_by`]. Without `statistics`, it has one row
    /// with an empty key, or none if the weighted count is 0.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut sums = Vec::new();
    /// cells("1xn".parse()?).fugacity(-3).series_weighted(&[], 3, |_n, table| {
    ///     sums.extend(table.values().map(Decimal::to_f64));
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(sums, [-2.0, 4.0, -8.0]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::series_by`].
    pub fn series_weighted(
        &self,
        statistics: &[Statistic],
        terms: usize,
        mut visit: impl FnMut(usize, CountTable<Decimal>) -> ControlFlow<()>,
    ) -> Result<()> {
        self.visit_tables(statistics, terms, &|problem| problem.count_weighted_by(statistics), &mut visit)
    }

    /// The series that suits the arguments: by `statistics` if there are any, and weighted if the problem has factors.
    #[doc(hidden)]
    pub fn run_series(
        &self,
        statistics: &[Statistic],
        terms: usize,
        modulus: Option<u64>,
        visit: &mut dyn FnMut(usize, Combined<Decimal>) -> ControlFlow<()>,
    ) -> Result<()> {
        let to_combined = |mut counts: CountTable<Decimal>| match statistics {
            [] => Combined::Count(counts.pop_first().map_or_default(|(_, count)| count)),
            _ => Combined::By { statistics: statistics.to_vec(), counts },
        };
        if self.has_factors() && modulus.is_none() {
            self.series_weighted(statistics, terms, |n, table| visit(n, to_combined(table)))
        } else if statistics.is_empty() {
            self.series_each(terms, modulus, |n, count| visit(n, Combined::Count(count.into())))
        } else {
            self.series_by(statistics, terms, modulus, |n, table| {
                visit(
                    n,
                    to_combined(table.into_iter().map(|(values, count)| (values, count.into())).collect()),
                )
            })
        }
    }

    fn visit_tables<T>(
        &self,
        statistics: &[Statistic],
        term_count: usize,
        compute_table: &dyn Fn(Self) -> Result<CountTable<T>>,
        visit: &mut dyn FnMut(usize, CountTable<T>) -> ControlFlow<()>,
    ) -> Result<()> {
        let problem = self.for_subquery().with_statistics(statistics);
        problem.validate_series()?;
        for n in 1..=term_count {
            if visit(n, recover_from_short_board(compute_table(problem.with_length(n)))?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// This is not generic, so that callers do not instantiate the sweeps again.
    fn visit_terms(
        &self,
        term_count: usize,
        modulus: Option<u64>,
        visit: &mut dyn FnMut(usize, BigUint) -> ControlFlow<()>,
    ) -> Result<()> {
        let axis = self.validate_series()?;
        let residue = modulus.map(Residue::new).transpose()?;
        let problem = self.for_subquery();
        // One sweep has only one residue of each weighted count.
        let axis = axis.filter(|_| modulus.is_some() || !self.has_factors());
        let strip = axis.and_then(|axis| StripProblem::new(&problem, axis).ok());
        // Each length that the strip's plan does not cover is counted separately.
        let mut n = 1;
        while n <= term_count && strip.as_ref().is_none_or(|strip| n < strip.layout().min_line_count()) {
            if visit(n, problem.count_term(n, modulus)?).is_break() {
                return Ok(());
            }
            n += 1;
        }
        let Some(strip) = strip.filter(|_| n <= term_count) else { return Ok(()) };
        let mut emit_term = |count: BigUint| {
            visit(n, count)?;
            n += 1;
            if n <= term_count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let request = strip.to_sweep_request();
        match (residue, modulus.zip(strip.factors.as_ref())) {
            (_, Some((modulus, factors))) => {
                let factors = reduce_factors(factors, modulus, request.plan)?;
                let residue = WeightedResidue { modulus: Modulus(modulus), factors: &[&factors] };
                sweep::sum_accepted_per_length(request, &residue, &mut |count| emit_term(count.into()))
            }
            (Some(residue), None) => {
                sweep::sum_accepted_per_length(request, &residue, &mut |count| emit_term(count.into()))
            }
            (None, None) => sweep::sum_accepted_per_length(request, &BigCount, &mut emit_term),
        }
    }

    /// Validates the problem at an `n` that contains every cell of its options. Returns the axis that grows, or
    /// `None` if several do.
    pub(super) fn validate_series(&self) -> Result<Option<usize>> {
        let axes = Vec::from_iter(self.board.variable_axes());
        if axes.is_empty() {
            return Err(Error::input(
                "a series needs a plain board that grows, and a map or a full size is fixed; \
                 write n for the side that grows, as in 6xn, nx6 or nxn",
            ));
        }
        if self.board.period(axes[0]).is_none() && axes != [0, 1] {
            return Err(Error::input("a triangle needs equal sides; use the size nxn"));
        }
        if self.board.wrap_mode() != Wrap::None && axes.contains(&1) && self.board.period(1) == Some(2) {
            return Err(Error::input(
                "this lattice cannot wrap an odd number of columns, so its series would have gaps; \
                 let the rows grow, as in nx6, or count each even length",
            ));
        }
        let mut max_line = 0;
        for cell in self.options.clone().cells_mut() {
            for &axis in &axes {
                max_line = max_line.max(cell.coordinate_mut(axis).map_or(0, |line| *line));
            }
        }
        Model::new(&self.with_length(max_line.saturating_add(2)))?;
        Ok((axes.len() == 1).then_some(axes[0]))
    }

    fn with_length(&self, n: usize) -> Self {
        Self { board: self.board.with_length(self.board.variable_axes(), n), ..self.clone() }
    }

    pub(super) fn sum_term(&self, n: usize) -> Result<Decimal> {
        recover_from_short_board(self.with_length(n).count_weighted())
    }

    fn count_term(&self, n: usize, modulus: Option<u64>) -> Result<BigUint> {
        recover_from_short_board(self.with_length(n).count_modulo(modulus))
    }
}

/// After `validate_series`, invalid input means that cells of the options coincide or are outside the board. Then there
/// is no solution. The exceptions are a sum or a modulus that does not suit the factors, and an invalid move.
fn recover_from_short_board<T: Default>(result: Result<T>) -> Result<T> {
    let fatal_causes = [
        Cause::InapplicableOption(Parameter::Weighted),
        Cause::InvalidValue(Parameter::Modulus),
        Cause::InvalidValue(Parameter::Function),
    ];
    match result {
        Err(error) if error.kind() == ErrorKind::Input && !fatal_causes.contains(&error.cause()) => {
            Ok(T::default())
        }
        result => result,
    }
}
