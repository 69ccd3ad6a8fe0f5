//! Splits a plan into windows.

use std::iter::successors;
use std::mem::replace;
use std::ops::Range;

use crate::backend::SweepContext;
use crate::block::parameters::WindowParameters;
use crate::plan::BitField;
use crate::rule::Shape;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::transitions::Positions;

/// With two windows per frontier width, every slot is accessed by one of them. The layer would be a single partition,
/// whose old and new values are in memory together.
const MIN_WIDE_WINDOW_COUNT: usize = 3;

/// Splits each line of the plan into as few windows as the limits allow, of about equal length.
///
/// The longer windows of a line come last, because the memory needed between two windows decreases with the number
/// of slots that neither accesses.
pub fn split_into_windows(context: SweepContext, parameters: &WindowParameters) -> Vec<Range<usize>> {
    let plan = context.plan;
    let limits = WindowLimits::new(context, parameters);
    let line_starts = plan.line_starts.iter().map(|&start| start as usize);
    let line_ends = line_starts.clone().skip(1).chain([plan.sequence.len()]);
    let is_wide = plan.frontier_width >= parameters.wide_frontier_width && context.packing.shape.linked;
    let mut windows = Vec::new();
    for line in line_starts.zip(line_ends).map(|(start, end)| start..end) {
        let greedy_count = limits.count_windows(line.clone(), limits.max_local_states);
        let width_count = line.len() / plan.frontier_width.max(parameters.min_frontier_width);
        let min_count =
            if is_wide && greedy_count >= 2 { MIN_WIDE_WINDOW_COUNT * width_count } else { width_count / 2 };
        let first_index = windows.len();
        limits.append_windows(
            line.clone(),
            greedy_count.max(min_count),
            limits.max_local_states,
            &mut windows,
        );
        if !context.packing.shape.linked && windows.len() - first_index > MIN_WIDE_WINDOW_COUNT.max(min_count)
        {
            let max_local_states = limits.max_local_states * parameters.long_line_factor;
            let count = limits
                .count_windows(line.clone(), max_local_states)
                .max(MIN_WIDE_WINDOW_COUNT)
                .max(min_count);
            windows.truncate(first_index);
            limits.append_windows(line, count, max_local_states, &mut windows);
        }
    }
    windows
}

struct WindowLimits<'a> {
    context: SweepContext<'a>,
    parameters: &'a WindowParameters,
    max_local_states: f64,
    /// The estimated number of choices at each distinct step, or 1 if the sweep is not reversible.
    branching_factors: Vec<f64>,
}

impl<'a> WindowLimits<'a> {
    fn new(context: SweepContext<'a>, parameters: &'a WindowParameters) -> Self {
        let plan = context.plan;
        let Shape { linked, enumerates_edge_subsets: subsets, .. } = context.packing.shape;
        let has_long_steps =
            !subsets && plan.steps.iter().any(|step| step.sites.len() > parameters.max_short_step_sites);
        let max_local_states = if !linked {
            parameters.max_unlinked_local_states
        } else if has_long_steps && plan.frontier_width > parameters.wide_frontier_width {
            parameters.max_linked_local_states * parameters.wide_frontier_factor
        } else if has_long_steps && plan.frontier_width > parameters.min_frontier_width && plan.is_planar() {
            parameters.max_linked_local_states * parameters.planar_frontier_factor
        } else {
            parameters.max_linked_local_states
        };
        let estimate_branching = |step| {
            if !context.is_reversible {
                return 1.0;
            }
            let mut transitions =
                context.new_transition_cache::<{ Packing::MAX_MARK_WORDS }>(step, Positions::Sites);
            transitions.lookup(Bits::ZERO).len().max(2) as f64
        };
        let branching_factors = plan.steps.iter().map(estimate_branching).collect();
        Self { context, parameters, max_local_states, branching_factors }
    }

    /// Splits `line` into `count` windows of about equal length, or into more if those exceed the limits.
    fn append_windows(
        &self,
        line: Range<usize>,
        mut count: usize,
        max_local_states: f64,
        windows: &mut Vec<Range<usize>>,
    ) {
        let mut start = line.start;
        while start < line.end {
            let target_len = ((line.end - start) / count.max(1)).max(1);
            let end = self.find_window_end(start..start + target_len, max_local_states);
            windows.push(start..end);
            start = end;
            count = count.saturating_sub(1);
        }
    }

    /// The number of windows in `line` if each is as long as possible.
    fn count_windows(&self, line: Range<usize>, max_local_states: f64) -> usize {
        let find_next_start = |&start: &usize| {
            Some(self.find_window_end(start..line.end, max_local_states)).filter(|&next| next < line.end)
        };
        successors(Some(line.start), find_next_start).count()
    }

    /// The end of the longest window that is a prefix of `positions`.
    fn find_window_end(&self, positions: Range<usize>, max_local_states: f64) -> usize {
        let plan = self.context.plan;
        let shape = self.context.packing.shape;
        let state_count = match plan.costs.get(positions.start) {
            Some(&cost) if !shape.linked => cost.powf(shape.cost_exponent()),
            _ => 0.0,
        };
        let max_paths =
            self.parameters.max_paths_per_window.max(state_count / self.parameters.states_per_path);
        let mut mark_counts = [1.0_f32; 256];
        let mut constraint_factors = [1.0_f32; BitField::MAX_END];
        let mut local_states = 1.0;
        let mut path_count = 1.0;
        for position in positions.clone() {
            for (_, site) in plan.step(position).output_sites() {
                let mark_count = (f64::from(site.touches) + shape.first_touch_marks).min(shape.growth) as f32;
                local_states *= f64::from(mark_count / mark_counts[usize::from(site.slot)]);
                mark_counts[usize::from(site.slot)] = mark_count;
            }
            for check in plan.step(position).checks.iter().filter(|check| check.output.len > 0) {
                let factor =
                    (check.layer.next_state_count as f32).powf(shape.cost_model().constraint_exponent as f32);
                local_states *=
                    f64::from(factor / replace(&mut constraint_factors[check.output.start], factor));
            }
            path_count *= self.branching_factors[plan.sequence[position] as usize];
            if (local_states > max_local_states || path_count > max_paths) && position > positions.start {
                return position;
            }
        }
        positions.end
    }
}
