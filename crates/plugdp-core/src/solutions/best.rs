//! The solutions with the highest scores.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use ethnum::I256;
use num_bigint::BigUint;

use super::ties::TieCounter;
use super::visit::VisitSolution;
use crate::backward::{BackwardTable, PartialSolution, Reconstructor, WindowExpander};
use crate::error::Result;
use crate::value::{Accumulator, MaxPlus};

/// Up to this many ties are counted by enumeration, which saves a sweep.
const MAX_ENUMERATED_TIES: usize = 32;

/// On a shorter plan, tie counts have few limbs, so that sweep is cheap.
const MIN_STEPS_TO_COUNT_TIES: usize = 500;

/// Visits the `top` best solutions, best first, and returns the number of ties unless that takes another sweep.
///
/// The backward values are exact, so the best total of a partial solution is the score of a real solution. The
/// `top` partial solutions with the best totals at each boundary therefore include the prefixes of the `top` best.
pub fn find_top_k(
    table: &mut BackwardTable,
    score: &MaxPlus,
    top: usize,
    visit: VisitSolution,
) -> Result<Option<BigUint>> {
    let max_len = top.max(MAX_ENUMERATED_TIES + 1);
    let plan = table.context.plan;
    let mut reconstructor = Reconstructor::new(table);
    reconstructor.expect_solutions::<Scores>(max_len);
    let Some(optimum) = MaxPlus::decode_score(reconstructor.compute_total()?) else {
        return Ok(Some(BigUint::ZERO));
    };
    let beam = Beam { top, max_len, optimum };
    let is_long = plan.tree.is_none() && plan.sequence.len() >= MIN_STEPS_TO_COUNT_TIES;
    let mut tie_counter = is_long.then(|| TieCounter::new(optimum));
    let mut solution_count = 0;
    let mut tie_count = 0;
    let get_score = &|position: usize, choice: &_| {
        score.get_transition_weight(position, score.plan.step(position), choice).score
    };
    let _ = reconstructor.reconstruct(
        vec![Scores { offset: I256::ZERO, best_total: optimum }],
        get_score,
        |expander, partials| {
            tie_counter = tie_counter.take().and_then(|counter| counter.advance_window(expander));
            beam.advance_window(expander, partials)
        },
        |solution| {
            solution_count += 1;
            tie_count += usize::from(solution.data.best_total == optimum);
            if solution_count > top {
                return ControlFlow::Continue(0);
            }
            visit(&solution.selection)
        },
    )?;
    Ok(if tie_count < max_len {
        Some(tie_count.into())
    } else {
        tie_counter.map(|counter| counter.sum_counts())
    })
}

#[derive(Clone, Copy)]
struct Scores {
    /// The score of the choices made so far, and the best score of each branch that is not started.
    offset: I256,
    /// The score of the best solution with this prefix.
    best_total: I256,
}

/// Keeps the `top` partial solutions with the best totals, and any others that reach `optimum`, up to `max_len`
/// in all.
struct Beam {
    top: usize,
    max_len: usize,
    optimum: I256,
}

impl Beam {
    /// `partials` and the result are in descending order of `best_total`.
    fn advance_window(
        &self,
        expander: &mut WindowExpander,
        partials: &[PartialSolution<Scores>],
    ) -> Result<Vec<PartialSolution<Scores>>> {
        let mut candidates = Vec::new();
        let mut threshold = I256::MIN;
        for (index, partial) in partials.iter().enumerate() {
            let parent = partial.data;
            if parent.best_total <= threshold {
                break;
            }
            let _ = expander.for_each_extension(&partial.node, &mut |extension| {
                let decode = |words| MaxPlus::decode_score(words).expect("an extension has a completion");
                let remaining_score =
                    decode(extension.backward_value) + extension.sibling_value.map_or(I256::ZERO, decode);
                let best_total = parent.offset + extension.score + remaining_score;
                if best_total > threshold {
                    let scores = Scores { offset: best_total - decode(extension.node_value), best_total };
                    candidates.push(PartialSolution::new(extension, index, scores));
                }
                ControlFlow::Continue(())
            });
            if candidates.len() / 3 * 2 >= self.max_len {
                threshold = self.prune_candidates(&mut candidates);
            }
            expander.check_memory(&candidates)?;
        }
        self.prune_candidates(&mut candidates);
        Ok(candidates)
    }

    /// Sorts and truncates `candidates`. If any was removed, the result is the total that a new one must exceed.
    fn prune_candidates(&self, candidates: &mut Vec<PartialSolution<Scores>>) -> I256 {
        candidates.sort_by_key(|partial| Reverse(partial.data.best_total));
        let tie_count = candidates.partition_point(|partial| partial.data.best_total == self.optimum);
        candidates.truncate(self.top.max(tie_count.min(self.max_len)));
        let worst = candidates.last().map_or(I256::MIN, |partial| partial.data.best_total);
        if worst == self.optimum && tie_count < self.max_len { worst - 1 } else { worst }
    }
}
