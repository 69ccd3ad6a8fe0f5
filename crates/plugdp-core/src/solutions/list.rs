//! Enumerates all solutions in batches, in the order of the table's extensions.

use std::ops::ControlFlow;

use ethnum::I256;

use super::visit::VisitSolution;
use crate::backward::{BackwardTable, PartialSolution, Reconstructor, WindowExpander};
use crate::error::Result;
use crate::value::RoundUpFloat;

/// The first batch is small, so that the first solution has a low latency.
const INITIAL_BATCH_SIZE: usize = 4;
const BATCH_GROWTH_FACTOR: usize = 16;

/// How a partial solution compares with the *cursor*, which is the last solution of the previous batch.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    PrefixOfCursor,
    AfterCursor,
}

/// Visits every solution, until `visit` breaks.
pub fn enumerate_solutions(table: &mut BackwardTable, visit: VisitSolution) -> Result<()> {
    let mut reconstructor = Reconstructor::new(table);
    let mut batch_size = INITIAL_BATCH_SIZE;
    let mut cursor: Option<Vec<u32>> = None;
    while reconstructor.compute_total()?[0] != 0 {
        let mut next_cursor = None;
        let flow = reconstructor.reconstruct(
            vec![if cursor.is_some() { Relation::PrefixOfCursor } else { Relation::AfterCursor }],
            &|_, _| I256::ZERO,
            |expander, partials| Ok(advance_window(expander, partials, cursor.as_deref(), batch_size)),
            |solution| {
                if solution.data == Relation::PrefixOfCursor {
                    return ControlFlow::Continue(0);
                }
                next_cursor = Some(solution.decisions);
                visit(&solution.selection)
            },
        )?;
        if flow.is_break() || next_cursor.is_none() {
            break;
        }
        cursor = next_cursor;
        batch_size = reconstructor.select_batch_size::<Relation>(0).min(BATCH_GROWTH_FACTOR * batch_size);
    }
    Ok(())
}

/// The prefix of `cursor`, followed by the next extensions in order until those are known to have `batch_size` solutions.
fn advance_window(
    expander: &mut WindowExpander,
    partials: &[PartialSolution<Relation>],
    cursor: Option<&[u32]>,
    batch_size: usize,
) -> Vec<PartialSolution<Relation>> {
    let cursor_decisions = cursor.map(|cursor| &cursor[expander.decisions.clone()]);
    let mut extended = Vec::new();
    let mut solution_count = 0;
    for (index, partial) in partials.iter().enumerate() {
        let mut is_after_cursor = partial.data == Relation::AfterCursor;
        let flow = expander.for_each_extension(&partial.node, &mut |extension| {
            if is_after_cursor {
                extended.push(PartialSolution::new(extension, index, Relation::AfterCursor));
                solution_count += RoundUpFloat::to_saturated_u64(extension.backward_value[0]);
            } else if Some(extension.decisions) == cursor_decisions {
                extended.push(PartialSolution::new(extension, index, Relation::PrefixOfCursor));
                is_after_cursor = true;
            }
            if solution_count < batch_size as u64 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        if flow.is_break() {
            break;
        }
    }
    extended
}
