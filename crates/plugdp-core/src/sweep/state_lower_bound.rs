//! A fast lower bound on the size of the largest layer, to reject a sweep before it fills the memory.
//!
//! Up to a target step, a slot is *finalized* once it has been accessed for the last time. States that differ in a
//! finalized mark cannot merge before the target, and the rule does not read that mark again. So it suffices to track the
//! other marks, each with its number of finalized assignments. Dropping entries only lowers the bound.

use foldhash::HashMap;

use crate::backend::SweepContext;
use crate::plan::find_max_cost;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::transitions::Positions;

type MarkBits = Bits<{ Packing::MAX_MARK_WORDS }>;

/// The number of entries that are retained from one step to the next.
const BEAM_WIDTH: usize = 256;

/// The same before the last `LATE_LINE_COUNT` lines, where the entries only provide starting points.
const EARLY_BEAM_WIDTH: usize = 16;
const LATE_LINE_COUNT: usize = 4;

/// The beam is narrowed so that a step has about this many transitions at most, which matters only on a dense graph.
const MAX_STEP_TRANSITIONS: usize = 1 << 13;

/// Enough steps for a frontier of any allowed width to form.
const MAX_STEP_COUNT: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Entry {
    /// The marks that are not finalized.
    marks: MarkBits,
    has_finalized_endpoint: bool,
}

/// A lower bound on the number of distinct marks in some layer.
pub fn min_distinct_marks(context: SweepContext) -> f64 {
    let costs = &context.plan.costs[..context.plan.linear_step_count().min(MAX_STEP_COUNT)];
    let max_cost = find_max_cost(costs);
    // The frontier first nears its full width at the end of a line, and may have more marks one line later.
    let first_wide_position = costs.iter().position(|&cost| cost >= max_cost / 100.0).unwrap_or(0);
    let line_ends = context.plan.line_starts.iter().map(|&start| start as usize).chain([costs.len()]);
    // Along diagonals, it then still widens with every line.
    let is_widening = |&end: &usize| {
        let next_line = context.plan.line_starts.iter().find(|&&start| start as usize > end);
        next_line
            .and_then(|&next_end| costs.get(next_end as usize - 1))
            .is_some_and(|&cost| cost > 2.0 * costs[end - 1])
    };
    line_ends
        .filter(|&end| end > first_wide_position)
        .skip_while(is_widening)
        .take(2)
        .map(|end| min_distinct_marks_up_to(context, end.min(costs.len())))
        .fold(1.0, f64::max)
}

/// The bound for the layers of the first `step_count` steps.
fn min_distinct_marks_up_to(context: SweepContext, step_count: usize) -> f64 {
    let SweepContext { plan, packing, .. } = context;
    // The bits that the steps from each position on access.
    let mut live_masks = vec![MarkBits::ZERO; step_count + 1];
    for position in (0..step_count).rev() {
        live_masks[position] = live_masks[position + 1] | packing.access_mask(plan.step(position));
    }
    let endpoint_mask: MarkBits = packing.endpoint_mask(0..packing.slot_count);

    let mut beam = vec![(Entry::default(), 1.0)];
    let mut bound = 1.0_f64;
    let line_starts = plan.line_starts.iter().map(|&start| start as usize);
    let late_start =
        line_starts.rev().filter(|&start| start < step_count).nth(LATE_LINE_COUNT - 1).unwrap_or(0);
    // Without links, marks are finalized one step late. They then still tell apart the predecessors whose counts could not
    // be added.
    for (position, &live_mask) in
        live_masks[usize::from(packing.shape.linked)..][..step_count].iter().enumerate()
    {
        let mut transitions = context.new_transition_cache(plan.step(position), Positions::Sites);
        let mut successors: HashMap<Entry, f64> = HashMap::default();
        let mut transition_count = 0;
        for &(entry, count) in &beam {
            if transition_count > MAX_STEP_TRANSITIONS {
                break;
            }
            for index in transitions.lookup(entry.marks) {
                transition_count += 1;
                let transition = &transitions.transitions[index];
                let marks = entry.marks & !transitions.access_mask | transition.marks;
                let has_endpoint = entry.has_finalized_endpoint || marks & endpoint_mask != MarkBits::ZERO;
                if transition.pattern_update.is_none_or(|update| update.is_possible(has_endpoint)) {
                    // Two predecessors may have the same finalized assignments, so their counts cannot be added.
                    let max_count = successors.entry(Entry { marks, ..entry }).or_default();
                    *max_count = max_count.max(count);
                }
            }
        }
        let mut merged: HashMap<Entry, f64> = HashMap::default();
        for (mut entry, count) in successors {
            entry.has_finalized_endpoint |= entry.marks & endpoint_mask & !live_mask != MarkBits::ZERO;
            entry.marks = entry.marks & live_mask;
            *merged.entry(entry).or_default() += count;
        }
        beam = merged.into_iter().collect();
        beam.sort_unstable_by(|(a, a_count), (b, b_count)| b_count.total_cmp(a_count).then(a.cmp(b)));
        bound = bound.max(beam.iter().map(|(_, count)| count).sum());
        beam.truncate(if position < late_start { EARLY_BEAM_WIDTH } else { BEAM_WIDTH });
    }
    bound
}
