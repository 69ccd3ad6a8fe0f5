//! Sampling and enumeration of solutions.

use std::ops::ControlFlow;

use plugdp_core::error::Result;
use plugdp_core::solutions;
use plugdp_core::solutions::VisitSolution;

use super::context::QueryContext;
use super::decode::SolutionDecoder;
use crate::family::rule_spec::VertexTracking;
use crate::problem::Problem;
use crate::solution::Solution;
use crate::solver::try_solvers;

/// Which solutions a query visits.
#[derive(Clone, Copy)]
enum Source {
    Samples { count: usize, seed: u64 },
    All,
}

impl Problem {
    /// `count` solutions, each drawn independently and exactly uniformly, or exactly in proportion to the product of
    /// its [factors](Self::weighted). There are none if no solution has a positive product.
    ///
    /// The solutions depend on `seed`, not on the threads or memory, and a larger `count` only appends to
    /// them. It costs a few counts, plus a small amount per solution.
    ///
    /// ```
    /// # use plugdp::*;
    /// let cycles = cycle(Board::new(3, 3));
    /// assert_eq!(cycles.sample(2, 7)?, cycles.sample(5, 7)?[..2]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], and if a factor is negative.
    pub fn sample(&self, count: usize, seed: u64) -> Result<Vec<Solution>> {
        self.collect_solutions(usize::MAX, Source::Samples { count, seed })
    }

    /// As [`Self::sample`], but passes each solution to `visit` as it is drawn, until `visit` breaks.
    ///
    /// ```
    /// # use plugdp::*;
    /// use std::ops::ControlFlow;
    /// let cycles = cycle(Board::new(3, 3));
    /// let mut samples = Vec::new();
    /// cycles.sample_each(3, 7, |solution| {
    ///     samples.push(solution);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(samples, cycles.sample(3, 7)?);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], and if a factor is negative.
    pub fn sample_each(
        &self,
        count: usize,
        seed: u64,
        mut visit: impl FnMut(Solution) -> ControlFlow<()>,
    ) -> Result<()> {
        self.stream_solutions(
            &mut |solution| visit(solution).map_continue(|()| 0),
            Source::Samples { count, seed },
        )
    }

    /// The first `limit` solutions, in an order that depends only on the problem.
    ///
    /// ```
    /// let solutions = plugdp::cycle(plugdp::Board::new(2, 3)).list(10)?;
    /// assert_eq!(solutions.len(), 3);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::best`].
    pub fn list(&self, limit: usize) -> Result<Vec<Solution>> {
        self.collect_solutions(limit, Source::All)
    }

    /// Passes every solution to `visit` as it is found, until `visit` breaks. The first costs a few counts.
    ///
    /// ```
    /// # use plugdp::*;
    /// use std::ops::ControlFlow;
    /// let mut edge_count = 0;
    /// cycle(Board::new(3, 3)).list_each(|cycle| {
    ///     edge_count += cycle.edges.len();
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(edge_count, 80);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::best`].
    pub fn list_each(&self, mut visit: impl FnMut(Solution) -> ControlFlow<()>) -> Result<()> {
        self.stream_solutions(&mut |solution| visit(solution).map_continue(|()| 0), Source::All)
    }

    /// The first `limit` solutions of `source`. They count against the memory limit.
    fn collect_solutions(&self, limit: usize, source: Source) -> Result<Vec<Solution>> {
        let mut solutions = Vec::new();
        let visit = &mut |solution: Solution| {
            let bytes = solution.estimate_bytes();
            solutions.push(solution);
            if solutions.len() < limit { ControlFlow::Continue(bytes) } else { ControlFlow::Break(()) }
        };
        self.stream_solutions(visit, source)?;
        solutions.truncate(limit);
        Ok(solutions)
    }

    /// Passes each solution of `source` to `visit`, which returns the number of bytes that it retains.
    fn stream_solutions(
        &self,
        visit: &mut dyn FnMut(Solution) -> ControlFlow<(), usize>,
        source: Source,
    ) -> Result<()> {
        if matches!(source, Source::All) {
            self.reject_factors("a list")?;
        }
        let model = self.build_distribution_model()?;
        let Some(decoder) = SolutionDecoder::new_if_feasible(&model)? else { return Ok(()) };
        let visit: VisitSolution = &mut |selection| visit(decoder.decode(selection));
        let answer = try_solvers(&model, |solver| match source {
            Source::Samples { count, seed } => solver.sample(&model, count, seed, visit),
            Source::All => solver.list(&model, visit),
        })?;
        if answer.is_some() {
            return Ok(());
        }
        self.with_sweep_context(&model, &decoder, VertexTracking::Approximate, |context| {
            let Source::Samples { count, seed } = source else { return list_solutions(context, visit) };
            context.precheck()?;
            context.with_rounded_counts(|table, weighted| {
                solutions::sample_solutions(table, weighted, count, seed, visit)
            })
        })
    }
}

/// Searches depth first while that is cheaper, and takes the remaining solutions from a sweep.
fn list_solutions(context: QueryContext, visit: VisitSolution) -> Result<()> {
    let mut skipped_count = 0;
    if context.request.plan.tree.is_none() && context.model.settings.sweep.is_none() {
        match solutions::search_depth_first(
            context.request,
            context.degrees,
            &|spent_work| context.extend_search_budget(spent_work),
            visit,
        )? {
            ControlFlow::Break(()) => return Ok(()),
            ControlFlow::Continue(visited_count) => skipped_count = visited_count,
        }
    }
    context.precheck()?;
    let mut indices = 0..;
    context.with_rounded_counts(|table, _| {
        solutions::enumerate_solutions(table, &mut |selection| {
            if indices.next() < Some(skipped_count) { ControlFlow::Continue(0) } else { visit(selection) }
        })
    })
}
