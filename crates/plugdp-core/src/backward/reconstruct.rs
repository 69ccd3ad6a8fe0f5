//! Extends a set of partial solutions window by window. The caller selects the extensions.

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;

use super::selection::Selection;
use super::table::BackwardTable;
use crate::backend::{Extension, Node, ScoreFunction, VisitExtension};
use crate::error::{Message, Parameter, Result};
use crate::message;
use crate::runtime::Reservation;

/// Up to this many decisions of a window need no allocation.
const INLINE_DECISION_COUNT: usize = 10;

/// The hint of the error for solutions that exceed the memory limit.
pub fn too_many_solutions_hint() -> Message {
    message![
        "the solutions are stored together, so request fewer (for `best`, lower ",
        Parameter::Top,
        "), or raise ",
        Parameter::Memory
    ]
}

/// A prefix of a solution that ends at a boundary.
pub struct PartialSolution<T> {
    pub node: Node,
    /// The index of its own prefix at the previous boundary.
    parent_index: u32,
    /// The outcome of each decision since that boundary.
    decisions: SmallVec<u32, INLINE_DECISION_COUNT>,
    pub data: T,
}

/// The bytes of one [`PartialSolution`] after a window of `decision_count` decisions.
fn get_partial_size<T>(decision_count: usize) -> usize {
    let heap_bytes =
        if decision_count > INLINE_DECISION_COUNT { decision_count * size_of::<u32>() + 16 } else { 0 };
    size_of::<PartialSolution<T>>() + heap_bytes
}

impl<T> PartialSolution<T> {
    /// `parent_index` is that of the partial solution that was extended.
    pub fn new(extension: &Extension, parent_index: usize, data: T) -> Self {
        Self {
            node: extension.node,
            parent_index: parent_index as u32,
            decisions: extension.decisions.into(),
            data,
        }
    }
}

/// A complete solution.
pub struct RawSolution<T> {
    pub selection: Selection,
    /// The outcome of each decision.
    pub decisions: Vec<u32>,
    pub data: T,
}

/// Builds solutions from a backward table.
pub struct Reconstructor<'t, 'a> {
    table: &'t mut BackwardTable<'a>,
    /// The current partial solutions and their history.
    partials_reservation: Reservation<'a>,
    /// The complete solutions that the caller has retained.
    results_reservation: Reservation<'a>,
    /// The estimated peak of both.
    peak_bytes: usize,
}

impl<'t, 'a> Reconstructor<'t, 'a> {
    pub fn new(table: &'t mut BackwardTable<'a>) -> Self {
        Self {
            partials_reservation: Reservation::new(table.context.runtime),
            results_reservation: Reservation::new(table.context.runtime),
            peak_bytes: 0,
            table,
        }
    }

    /// See [`BackwardTable::compute_total`].
    pub fn compute_total(&mut self) -> Result<&[u64]> {
        self.update_headroom();
        self.table.compute_total()
    }

    /// Starts an empty partial solution with each of `initial_data`, and calls `extend` to replace them at each window.
    /// The final ones are passed to `visit` until it breaks. `visit` returns the number of bytes that it retains, which
    /// count against the memory limit.
    pub fn reconstruct<T>(
        &mut self,
        initial_data: Vec<T>,
        get_score: ScoreFunction,
        mut extend: impl FnMut(&mut WindowExpander, &[PartialSolution<T>]) -> Result<Vec<PartialSolution<T>>>,
        mut visit: impl FnMut(RawSolution<T>) -> ControlFlow<(), usize>,
    ) -> Result<ControlFlow<()>> {
        let mut partials = Vec::from_iter(initial_data.into_iter().map(|data| PartialSolution {
            node: Node::default(),
            parent_index: 0,
            decisions: SmallVec::new(),
            data,
        }));
        // For each window and each partial solution after it: the parent index, and then the decisions.
        let mut history = Vec::new();
        let mut history_bytes = 0;
        self.partials_reservation.resize_unchecked(size_of_val(&partials[..]));
        for window in 0..self.table.traversal.windows().len() {
            self.update_headroom();
            let BackwardTable { traversal, headroom_bytes, .. } = self.table;
            traversal.load_window(
                window,
                &mut partials.iter().map(|partial| &partial.node),
                *headroom_bytes,
            )?;
            let decisions = traversal.windows()[window].clone();
            let decision_count = decisions.len();
            let mut expander = WindowExpander { reconstructor: self, window, decisions, get_score };
            partials = extend(&mut expander, &partials)?;
            partials.shrink_to_fit();

            let record_words = partials.len() * (decision_count + 1);
            history_bytes += record_words * size_of::<u32>() + 32;
            let partial_bytes = partials.len() * get_partial_size::<T>(decision_count);
            self.partials_reservation.resize_unchecked(history_bytes + partial_bytes);
            self.check_memory(0)?;
            let mut records = Vec::with_capacity(record_words);
            for partial in &partials {
                records.push(partial.parent_index);
                records.extend_from_slice(&partial.decisions);
            }
            history.push(records);
        }

        for (index, partial) in partials.into_iter().enumerate() {
            self.table.context.runtime.check_cancelled()?;
            let RawSolution { selection, decisions, .. } = self.decode_solution(&history, index);
            match visit(RawSolution { selection, decisions, data: partial.data }) {
                ControlFlow::Break(()) => return Ok(ControlFlow::Break(())),
                ControlFlow::Continue(0) => {}
                ControlFlow::Continue(retained_bytes) => {
                    self.results_reservation
                        .resize_unchecked(self.results_reservation.bytes() + retained_bytes);
                    self.check_memory(0)?;
                }
            }
        }
        self.partials_reservation.resize_unchecked(0);
        Ok(ControlFlow::Continue(()))
    }

    /// Follows the parent indices in `history` back from the final partial solution at `index`.
    fn decode_solution(&self, history: &[Vec<u32>], mut index: usize) -> RawSolution<()> {
        let plan = self.table.context.plan;
        let traversal = &self.table.traversal;
        let mut decisions = vec![0; self.count_decisions()];
        for (window, records) in traversal.windows().iter().zip(history).rev() {
            let record = &records[index * (window.len() + 1)..][..=window.len()];
            decisions[window.clone()].copy_from_slice(&record[1..]);
            index = record[0] as usize;
        }
        let mut selection = Selection::with_capacity(plan);
        traversal.for_each_choice(&decisions, &mut |position, choice| {
            selection.add_choice(plan, position, choice)
        });
        RawSolution { selection, decisions, data: () }
    }

    fn count_decisions(&self) -> usize {
        self.table.traversal.windows().last().map_or(0, |window| window.end)
    }

    /// The number of solutions to reconstruct at a time, so that their history stays small and fits the memory limit.
    /// `extra_bytes` is what the caller allocates for each.
    pub fn select_batch_size<T>(&self, extra_bytes: usize) -> usize {
        let context = self.table.context;
        let solution_bytes = self.estimate_solution_bytes::<T>() + extra_bytes;
        let mut batch_size = ((1 << 20) / (context.plan.sequence.len() + 128)).max(1);
        while batch_size > 1 && !context.runtime.fits(2 * batch_size * solution_bytes) {
            batch_size /= 2;
        }
        batch_size
    }

    /// Keeps cached layers out of the memory that `solution_count` solutions need. There may be far fewer solutions
    /// than that, so the amount is reduced until layers fit beside it.
    pub fn expect_solutions<T>(&mut self, solution_count: usize) {
        let mut bytes =
            solution_count.min(u32::MAX as usize).saturating_mul(self.estimate_solution_bytes::<T>());
        while bytes > 0 && !self.table.context.runtime.fits(bytes.saturating_add(bytes / 8)) {
            bytes = bytes / 4 * 3;
        }
        self.peak_bytes = bytes;
    }

    /// The peak memory for each solution: its history, its [`PartialSolution`], and the candidates to replace that.
    fn estimate_solution_bytes<T>(&self) -> usize {
        let history_words = self.count_decisions() + self.table.traversal.windows().len();
        history_words * size_of::<u32>() + 4 * size_of::<PartialSolution<T>>()
    }

    fn reserved_bytes(&self) -> usize {
        self.partials_reservation.bytes() + self.results_reservation.bytes()
    }

    fn update_headroom(&mut self) {
        self.table.headroom_bytes = self.peak_bytes.saturating_sub(self.reserved_bytes());
    }

    /// Fails if the run was cancelled, or if `extra_bytes` more for solutions exceed the memory limit. The hint refers
    /// to the solutions only if their part of the memory is significant.
    fn check_memory(&self, extra_bytes: usize) -> Result<()> {
        let runtime = self.table.context.runtime;
        let table_bytes = runtime.reserved_bytes() - self.reserved_bytes();
        if self.reserved_bytes() + extra_bytes < table_bytes / 8 {
            return runtime.check_memory(extra_bytes);
        }
        runtime.check_memory_with_hint(extra_bytes, &too_many_solutions_hint)
    }
}

/// Enumerates the extensions of partial solutions through one window.
pub struct WindowExpander<'r, 't, 'a> {
    reconstructor: &'r mut Reconstructor<'t, 'a>,
    window: usize,
    /// The indices of the window's decisions.
    pub decisions: Range<usize>,
    get_score: ScoreFunction<'r>,
}

impl WindowExpander<'_, '_, '_> {
    /// Visits the extensions of `node`, always in the same order, until `visit` breaks.
    pub fn for_each_extension(&mut self, node: &Node, visit: VisitExtension) -> ControlFlow<()> {
        self.reconstructor.table.traversal.for_each_extension(self.window, node, self.get_score, visit)
    }

    /// Fails if the run was cancelled, or if `candidates` and a buffer to sort them exceed the memory limit.
    pub fn check_memory<T>(&self, candidates: &[PartialSolution<T>]) -> Result<()> {
        self.reconstructor.check_memory(2 * candidates.len() * get_partial_size::<T>(self.decisions.len()))
    }
}
