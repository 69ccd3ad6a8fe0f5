//! The order in which a sweep runs its windows: in sequence, or along a strip with a branch into each tail.

use std::iter::once;
use std::ops::Range;

use crate::plan::Plan;

/// A window to run, and the next, for which the resulting layer is partitioned. `next` is empty after the last.
pub struct WindowPair {
    pub window: Range<usize>,
    pub next: Range<usize>,
}

pub enum ScheduleOp {
    RunWindow(WindowPair),
    /// Stores a copy of the layer.
    SaveLayer,
    /// Emits the final states, and restores the copy.
    EmitAndRestore,
}

/// Each of `windows` with its successor.
pub fn window_pairs(windows: &[Range<usize>]) -> impl Iterator<Item = WindowPair> {
    let successors = windows.iter().skip(1).cloned().chain(once(0..0));
    windows.iter().cloned().zip(successors).map(|(window, next)| WindowPair { window, next })
}

/// The parts of `windows` at or after `position`.
pub fn remaining_windows(windows: Vec<Range<usize>>, position: usize) -> Vec<Range<usize>> {
    let remaining = windows.into_iter().filter(|window| window.end > position);
    remaining.map(|window| window.start.max(position)..window.end).collect()
}

/// The schedule for `windows`, which cover the sequence of `plan`. The schedule of a strip is infinite.
pub fn build_schedule<'a>(
    plan: &Plan,
    windows: &'a [Range<usize>],
) -> Box<dyn Iterator<Item = ScheduleOp> + 'a> {
    let Some(strip) = plan.strip else {
        return Box::new(
            window_pairs(windows).map(ScheduleOp::RunWindow).chain([ScheduleOp::EmitAndRestore]),
        );
    };
    let select_windows = |steps: Range<usize>| {
        let find_index = |position| windows.partition_point(|window| window.start < position);
        &windows[find_index(steps.start)..find_index(steps.end)]
    };
    let run_all_but_last = |windows: &'a [Range<usize>]| {
        window_pairs(windows).take(windows.len() - 1).map(ScheduleOp::RunWindow)
    };

    // A layer is partitioned for one next window, so the last window of a line runs twice: for the tail, and for the body.
    let head = select_windows(strip.head());
    let mut last_window = &head[head.len() - 1];
    let lines = (0..strip.slot_period_lines).cycle().flat_map(move |line| {
        let tail = select_windows(strip.tail(line));
        let body = select_windows(strip.body_line(line));
        let branch_window = std::mem::replace(&mut last_window, &body[body.len() - 1]);
        let branch_to = |next: &[Range<usize>]| {
            ScheduleOp::RunWindow(WindowPair { window: branch_window.clone(), next: next[0].clone() })
        };
        [ScheduleOp::SaveLayer, branch_to(tail)]
            .into_iter()
            .chain(window_pairs(tail).map(ScheduleOp::RunWindow))
            .chain([ScheduleOp::EmitAndRestore, branch_to(body)])
            .chain(run_all_but_last(body))
    });
    Box::new(run_all_but_last(head).chain(lines))
}
