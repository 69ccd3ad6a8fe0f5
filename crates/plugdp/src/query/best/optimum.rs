//! The optimal weight, and the solutions that are ranked first.

use std::ops::ControlFlow;

use ethnum::I256;
use num_bigint::BigUint;
use plugdp_core::backward::{too_many_solutions_hint, with_backward_table};
use plugdp_core::constraint::check_single_vertices;
use plugdp_core::error::Result;
use plugdp_core::graph::Vertex;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::runtime::settings::{Settings, Sweep};
use plugdp_core::sweep::SweepRequest;
use plugdp_core::value::{DegreeFilter, MaxPlus, MaxPlusCount, ScoreFloor, TruncatedPolynomial};
use plugdp_core::{solutions, sweep};

use crate::board::Cell;
use crate::family::descriptor::SingleVertex;
use crate::problem::attribute_checks::check_weight_column;
use crate::problem::{Model, Problem};
use crate::query::context::QueryContext;
use crate::query::decode::SolutionDecoder;
use crate::solution::{Best, Goal, Solution};
use crate::solver::{BestRequest, PackedSolutions, Ranking, try_solvers};
use crate::weight::Weight;

/// Takes a solution, the number of ties, and the memory budget for the solutions that it retains.
type VisitBest<'a> = &'a mut dyn FnMut(Solution, &BigUint, &MemoryBudget) -> Result<ControlFlow<()>>;

impl Problem {
    /// The `top` solutions of minimum or maximum weight, and how many attain the optimum, or `None` if the
    /// problem has no solution. It costs a few counts, and keeps as many layers in memory as fit.
    ///
    /// ```
    /// use plugdp::{Board, Goal};
    /// let board = Board::parse("1 -5 2 1\n1 1 1 1\n")?;
    /// let best = plugdp::path(board).start((0, 0)).end((0, 3)).best(Goal::Max, 1)?.unwrap();
    /// assert_eq!((best.solutions[0].weight, best.ties), (7.into(), 1_u8.into()));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], and if a sum of the weights could exceed 75 digits. The solutions count
    /// against the memory limit; [`Self::best_each`] needs much less for a large `top`.
    pub fn best(&self, goal: Goal, top: usize) -> Result<Option<Best>> {
        let mut solutions = Vec::new();
        let mut solution_bytes = 0;
        let best = self.visit_best(goal, top, &mut |solution, _, budget| {
            solution_bytes += solution.estimate_bytes();
            budget.check_memory(solution_bytes, too_many_solutions_hint)?;
            solutions.push(solution);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(best.map(|best| Best { solutions, ..best }))
    }

    /// As [`Self::best`], but passes each solution to `visit`, best first, until it breaks. `visit` also receives
    /// the number of solutions that reach the optimum. The result holds only the first solution.
    ///
    /// ```
    /// # use plugdp::*;
    /// let mut lengths = Vec::new();
    /// cycle(Board::new(2, 3)).best_each(Goal::Min, 10, |solution, _ties| {
    ///     lengths.push(solution.edges.len());
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(lengths, [4, 4, 6]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::best`].
    pub fn best_each(
        &self,
        goal: Goal,
        top: usize,
        mut visit: impl FnMut(Solution, &BigUint) -> ControlFlow<()>,
    ) -> Result<Option<Best>> {
        self.visit_best(goal, top, &mut |solution, ties, _| Ok(visit(solution, ties)))
    }

    fn build_optimum_model(&self) -> Result<Model<'_>> {
        self.reject_factors("an optimum")?;
        check_weight_column(&self.board, self.family)?;
        Model::new(self)
    }

    fn visit_best(&self, goal: Goal, top: usize, visit: VisitBest) -> Result<Option<Best>> {
        let model = self.build_optimum_model()?;
        let Some(decoder) = SolutionDecoder::new_if_feasible(&model)? else { return Ok(None) };
        model.check_weights_are_read()?;
        let request = BestRequest {
            weights: &decoder.weights.signed_for_goal(goal),
            top: top.max(1),
            counts_ties: true,
        };
        let Ranking { solutions: packed, ties } = match try_solvers(&model, |solver| {
            solver.find_best(&model, request)
        })? {
            Some(ranking) => ranking,
            None => self.sweep_within_detours(
                &model,
                &decoder,
                request,
                |context| rank_by_sweep(context, request),
                |ranking| Some(request.weights.sum_units(&ranking.solutions.iter().nth(request.top - 1)?)),
            )?,
        };
        let mut solutions = packed.iter().map(|selection| decoder.decode(&selection)).peekable();
        let Some(first) = solutions.peek().cloned() else { return Ok(None) };
        let budget = MemoryBudget::new(self.settings.memory, model.bytes + packed.bytes());
        for solution in solutions {
            self.settings.check_cancelled()?;
            if visit(solution, &ties, &budget)?.is_break() {
                break;
            }
        }
        let better_alone = find_better_single_vertex(&model, &decoder, goal, first.weight);
        Ok(Some(Best { solutions: vec![first], ties, better_alone }))
    }

    /// The minimum or maximum weight of a solution, or `None` if there is none. It costs about one count.
    ///
    /// ```
    /// let longest = plugdp::cycle(plugdp::Board::new(5, 5)).optimum(plugdp::Goal::Max)?;
    /// assert_eq!(longest, Some(24.into()));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::best`].
    pub fn optimum(&self, goal: Goal) -> Result<Option<Weight>> {
        let model = self.build_optimum_model()?;
        let Some(decoder) = SolutionDecoder::new_if_feasible(&model)? else { return Ok(None) };
        model.check_weights_are_read()?;
        let weights = decoder.weights.signed_for_goal(goal);
        let request = BestRequest { weights: &weights, top: 1, counts_ties: false };
        if let Some(ranking) = try_solvers(&model, |solver| solver.find_best(&model, request))? {
            return Ok(ranking.solutions.iter().next().map(|selection| decoder.decode(&selection).weight));
        }
        let find_max_score = |context: QueryContext| {
            if let Some(bounds) = context.find_score_bounds(&weights, 0.0)? {
                return Ok(Some(bounds.optimum.into()));
            }
            context.precheck()?;
            let score = weights.as_score(context.request.plan);
            match context.degrees {
                None => sweep::sum_accepted(context.request, &score),
                Some(_) => Ok(count_ties(context.request, score, context.degrees)?.0),
            }
        };
        let max_score =
            self.sweep_within_detours(&model, &decoder, request, find_max_score, |&score| score)?;
        Ok(max_score.map(|score| weights.score_to_weight(score, goal)))
    }
}

/// For several solutions: how far below the optimum each attempt at bounds reaches, in mean weights.
const TOP_SLACKS: [f64; 2] = [0.7, 3.0];

fn rank_by_sweep(context: QueryContext, best_request: BestRequest) -> Result<Ranking> {
    let BestRequest { weights, top, .. } = best_request;
    let settings = Settings { sweep: Some(Sweep::Hashed), ..context.model.settings.clone() };
    let slacks = if top == 1 { &[0.0][..] } else { &TOP_SLACKS };
    for &slack in slacks {
        let Some(bounds) = context.find_score_bounds(weights, slack)? else { break };
        let request = SweepRequest { settings: &settings, cache: None, ..context.request };
        let ranking = rank_above_scores(&context, request, best_request, &bounds.min_scores)?;
        // Solutions below the floor may be missing.
        let last_selection = ranking.solutions.iter().nth(top - 1);
        if last_selection.is_some_and(|selection| weights.sum_units(&selection) >= I256::from(bounds.floor)) {
            return Ok(ranking);
        }
    }
    context.precheck()?;
    rank_above_scores(&context, context.request, best_request, &[])
}

/// `min_scores` are those of a [`ScoreFloor`].
fn rank_above_scores(
    context: &QueryContext,
    request: SweepRequest,
    best_request: BestRequest,
    min_scores: &[i64],
) -> Result<Ranking> {
    let score = best_request.weights.as_score(request.plan);
    let mut packed = PackedSolutions::new(&context.model.graph);
    let enumerated_ties =
        with_backward_table(request, &ScoreFloor { inner: score, min_scores }, context.degrees, |table| {
            solutions::find_top_k(table, &score, best_request.top, &mut |selection| {
                ControlFlow::Continue(packed.push(selection))
            })
        })?;
    let request = SweepRequest { caller_bytes: request.caller_bytes + packed.bytes(), ..request };
    let ties = match enumerated_ties {
        Some(count) => count,
        None if min_scores.is_empty() => count_ties(request, score, context.degrees)?.1,
        None => sweep::sum_accepted(request, &ScoreFloor { inner: MaxPlusCount(score), min_scores })?.1,
    };
    Ok(Ranking { solutions: packed, ties })
}

/// The maximum score, and the number of solutions that attain it.
fn count_ties(
    request: SweepRequest,
    score: MaxPlus,
    degrees: Option<&DegreeFilter>,
) -> Result<(Option<I256>, BigUint)> {
    let Some(degrees) = degrees else {
        return sweep::sum_accepted(request, &MaxPlusCount(score));
    };
    let by_degree = sweep::sum_accepted(
        request,
        &TruncatedPolynomial {
            inner: &MaxPlusCount(score),
            grading: degrees.grading.bind(request.plan),
            max_degree: degrees.max_degree(),
        },
    )?;
    let by_degree = Vec::from_iter(
        by_degree
            .into_iter()
            .zip(&degrees.is_allowed)
            .filter_map(|(sum, is_allowed)| is_allowed.then_some(sum)),
    );
    let optimum = by_degree.iter().filter_map(|(score, _)| *score).max();
    Ok((optimum, by_degree.iter().filter(|(score, _)| *score == optimum).map(|(_, ties)| ties).sum()))
}

/// The best cell that a `min_size` of 0 would allow as a solution, if it is strictly better than `optimum`.
fn find_better_single_vertex(
    model: &Model,
    decoder: &SolutionDecoder,
    goal: Goal,
    optimum: Weight,
) -> Option<Cell> {
    if model.family.descriptor().single_vertex != SingleVertex::OnRequest || model.options.min_size.is_some()
    {
        return None;
    }
    let required = Vec::from_iter(model.graph.required_vertices().take(2));
    let meets_constraints = check_single_vertices(&model.graph.constraints, decoder.cells.len());
    let candidates = (0..decoder.cells.len() as Vertex)
        .filter(|&vertex| meets_constraints[vertex as usize])
        .filter(|&vertex| required.iter().all(|&other| other == vertex))
        .filter(|&vertex| model.route.can_start_at(vertex) && model.route.can_end_at(vertex))
        .map(|vertex| (decoder.weights.sum(&[vertex], &[]), vertex))
        .filter(|&(weight, _)| model.weight_scale.as_ref().is_none_or(|scale| scale.allows(weight)));
    let (_, vertex) = match goal {
        Goal::Min => candidates.min().filter(|&(weight, _)| weight < optimum)?,
        Goal::Max => candidates.max().filter(|&(weight, _)| weight > optimum)?,
    };
    Some(decoder.cells[vertex as usize])
}
