//! A board with one long side, as one periodic plan for every length.

use std::ops::Range;
use std::sync::Arc;

use plugdp_core::error::{Error, Result};
use plugdp_core::plan::{Plan, StripGenerator, StripLayout};
use plugdp_core::recurrence::DependenceSearch;
use plugdp_core::recurrence::transfer::TransferMatrix;
use plugdp_core::rule::Rule;
use plugdp_core::sweep::SweepRequest;
use plugdp_core::value::Factors;
use plugdp_core::{recurrence, sweep};

use super::custom_rule::LabelPeriod;
use super::definition::Problem;
use super::model::Model;
use crate::board::{Board, Wrap};
use crate::constraint::{Scope, parse_each};
use crate::family::rule_spec::VertexTracking;

/// A shorter board is always swept directly.
const MIN_LENGTH_FOR_RECURRENCE: usize = 200;

/// The minimum length of the board that represents a long board in an estimate.
const MIN_SHORTENED_LENGTH: usize = 32;

/// No frontier can hold a line with more cells.
const MAX_CELLS_PER_LINE: usize = 255;

/// A cell that an option refers to must be fewer than this many lines from the nearer end.
const MAX_MARGIN_LINES: usize = 1000;

/// The cost of finding a recurrence, per unit of its order, in periods of a direct sweep.
const MODULAR_COST_PER_TERM: usize = 6;
const EXACT_COST_PER_TERM: usize = 5;

/// The ratio of the state count to the recurrence's order rarely exceeds this.
const MAX_STATES_PER_TERM: usize = 128;

/// The plan and the rule of a problem for every length from the layout's minimum.
pub struct StripProblem<'a> {
    problem: &'a Problem,
    plan: Plan,
    rule: Arc<dyn Rule>,
    pub factors: Option<Factors>,
    /// The problem at a short length that still contains every distinct step.
    shortened: Problem,
}

impl<'a> StripProblem<'a> {
    /// The length varies along `axis`. If the board has a fixed length, each cell that an option refers to keeps
    /// its distance from the nearer end.
    pub fn new(problem: &'a Problem, axis: usize) -> Result<Self> {
        let Problem { board, options, .. } = problem;
        let length = board.variable_axes().next().is_none().then(|| board.sides()[axis]);
        let reject = |feature: &str| {
            let reason = format!("no recurrence is computed for {feature}; remove that");
            Err(Error::too_large(match length {
                None => format!("too large: {reason}"),
                Some(_) => format!(
                    "too large: a board of more than {} cells is counted by its recurrence, and {reason}, \
                     or shorten the board",
                    Board::MAX_CELLS
                ),
            }))
        };
        let Some(lattice_period) = board.period(axis) else {
            return Err(Error::input("a triangle needs equal sides; use the size nxn"));
        };
        if board.has_blocked_cells() {
            return reject("blocked cells");
        }
        if options.is_bounded() {
            return reject("a bound on the size or weight");
        }

        if !options.tile_count.is_empty() {
            return reject("a count of tiles, which spans the length");
        }

        if options.weighted && problem.get_plug_source().is_none() {
            return reject("weights that multiply, which need not be periodic");
        }

        if options.component_weight.is_some() {
            return reject("the weights of components, which need not be periodic");
        }

        let label_period =
            problem.custom_rule.as_ref().map(|rule| rule.find_period(board, axis, lattice_period));
        let LabelPeriod { period_lines: period, irregular_line_count } = match label_period {
            Some(Ok(label_period)) => label_period,
            Some(Err(feature)) => return reject(feature),
            None => LabelPeriod { period_lines: lattice_period, irregular_line_count: 0 },
        };

        // Induced paths imply a constraint on each face.
        let implied_span = Scope::Face.get_span(axis).filter(|_| options.separates_components());
        let mut constraint_span = implied_span.unwrap_or(0) * board.max_edge_span();
        for text in &options.each {
            let (scope, _) = parse_each(text)?;
            let Some(span) = scope.get_span(axis).filter(|&span| span < MAX_MARGIN_LINES) else {
                return reject(&format!("a constraint on each {scope}, which spans the length"));
            };
            constraint_span = constraint_span.max(span * board.max_edge_span());
        }

        let get_far_end_distance =
            |line: usize| length.filter(|length| line >= length / 2).map(|length| length - 1 - line);
        // Each margin has at least one line, for the corners.
        let mut near_margin = irregular_line_count.max(1);
        let mut far_margin = 1;
        for &mut line in options.clone().cells_mut().filter_map(|cell| cell.coordinate_mut(axis)) {
            match get_far_end_distance(line) {
                Some(distance) => far_margin = far_margin.max(distance + 1),
                None => near_margin = near_margin.max(line.saturating_add(1)),
            }
        }
        if near_margin.max(far_margin) > MAX_MARGIN_LINES {
            return reject(&format!("a named cell {MAX_MARGIN_LINES} lines or more from an end"));
        }
        let resize = |line_count: usize| {
            let mut resized = Problem { board: board.with_length([axis], line_count), ..problem.clone() };
            resized.custom_rule = problem.custom_rule.as_ref().map(|rule| rule.for_strip(axis));
            for line in resized.options.cells_mut().filter_map(|cell| cell.coordinate_mut(axis)) {
                *line = get_far_end_distance(*line).map_or(*line, |distance| line_count - 1 - distance);
            }
            resized
        };

        let tile_span = options.tiles.as_ref().map_or(0, |tiles| tiles.max_span());
        let generator = StripGenerator {
            build_sample: &|line_count| {
                let resized = resize(line_count);
                let model = Model::with_all_items(&resized)?;
                let orders = model.vertex_index.line_orders_along(axis).into_iter();
                let orders = orders.map(|order| order.postpone_stops(&model.graph)).collect();
                Ok((model.graph, orders))
            },
            period_lines: period,
            max_line_span: board.max_edge_span().max(tile_span).max(constraint_span),
            irregular_line_count: near_margin + far_margin,
            // A lattice with a period of 2 can wrap only at an even length.
            length_residue: length.filter(|_| board.wrap_mode() != Wrap::None).map(|length| length % period),
        };
        if problem.can_sweep_directly()
            && length.is_some_and(|length| length < generator.estimate_planned_lines())
        {
            return reject("a board that is shorter than its periodic plan");
        }
        let representative = resize((2 * generator.irregular_line_count + 2).next_multiple_of(period));
        let model = Model::with_all_items(&representative)?;
        let rule = model.build_rule(VertexTracking::Approximate);
        let plan = Plan::from_strip(&generator, sweep::max_live_vertices(&*rule), rule.shape().cost_model())?;
        let plan = sweep::validate_plan(&*rule, plan, None)?;
        let min_length = plan.strip.map_or(0, |layout| layout.min_line_count()).max(MIN_SHORTENED_LENGTH);
        let shortened = resize(min_length.next_multiple_of(2) + length.unwrap_or(0) % 2);
        Ok(Self { problem, plan, rule, factors: model.factors, shortened })
    }

    pub fn to_sweep_request(&self) -> SweepRequest<'_> {
        SweepRequest::new(&self.plan, &self.rule, &self.problem.settings, 0)
    }

    pub fn layout(&self) -> StripLayout {
        self.plan.strip.expect("`Plan::strip` sets `plan.strip`")
    }

    /// Calls `query` with a search for a linear dependence of at most `max_order` terms, for the lengths whose
    /// remainder is in `tails`. Returns `None` if the transfer matrix has too many states for that.
    pub fn with_dependence_search<T>(
        &self,
        tails: Range<usize>,
        max_order: usize,
        query: impl FnOnce(&DependenceSearch) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let max_states = max_order.saturating_mul(MAX_STATES_PER_TERM).clamp(1, TransferMatrix::MAX_STATES);
        recurrence::transfer::with_transfer_matrix(
            self.to_sweep_request(),
            self.factors.as_ref(),
            tails,
            max_states,
            |transfer, runtime| {
                let report = &|fraction: f64| {
                    runtime.report_progress(&(0..self.plan.sequence.len()), fraction.min(1.0))
                };
                query(&DependenceSearch { transfer, runtime, max_length: max_order, on_progress: report })
            },
        )
    }
}

impl Problem {
    /// The strip and the length of a board that is long enough to count by a recurrence.
    pub(crate) fn to_long_strip(&self) -> Result<Option<(StripProblem<'_>, usize)>> {
        let (length, axis) = self.board.sides().into_iter().zip(0..).max().unwrap_or_default();
        // A board that is long along two axes is rejected later, by the sweep.
        if length < MIN_LENGTH_FOR_RECURRENCE
            || self.board.graph().is_some()
            || self.board.variable_axes().next().is_some()
            || self.board.with_length([axis], 1).cell_count() > MAX_CELLS_PER_LINE
        {
            return Ok(None);
        }
        // The message omits `length`, which has saturated if the side does not fit in a `usize`.
        if length > Board::MAX_LENGTH {
            return Err(Error::too_large(
                "too large: the limit for a side is 10^18 cells; shorten the board",
            ));
        }
        self.board.validate()?;
        for &mut cell in self.options.clone().cells_mut() {
            self.board.to_checked_coordinates(self.board.resolve_place(cell, "the cell")?, "the cell")?;
        }
        match StripProblem::new(self, axis) {
            Ok(strip) if strip.layout().min_line_count() <= length => Ok(Some((strip, length))),
            Err(error) if !self.can_sweep_directly() => {
                // If a plug function also fails on a short board, that error is the one with its traceback.
                if let Some(source) = self.get_plug_source() {
                    source.tabulate(
                        &self.board.with_length([axis], MIN_SHORTENED_LENGTH),
                        None,
                        &self.settings,
                    )?;
                }
                Err(error)
            }
            _ => Ok(None),
        }
    }

    /// The same problem on a short board, and the original length, if [`Self::to_long_strip`] applies.
    pub(crate) fn to_shortened(&self) -> Result<Option<(Self, usize)>> {
        Ok(self.to_long_strip()?.map(|(strip, length)| (strip.shortened, length)))
    }

    /// The maximum order at which finding a recurrence is faster than sweeping `period_count` periods.
    pub(crate) fn max_recurrence_order(&self, period_count: usize, modulus: Option<u64>) -> usize {
        let cost_per_term = if modulus.is_some() { MODULAR_COST_PER_TERM } else { EXACT_COST_PER_TERM };
        if self.can_sweep_directly() { period_count / cost_per_term } else { usize::MAX }
    }

    pub(crate) fn can_sweep_directly(&self) -> bool {
        self.board.cell_count() <= Board::MAX_CELLS
    }
}
