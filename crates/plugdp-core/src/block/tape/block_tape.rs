//! The block sweep as a [`Tape`]. A layer has one buffer for each group.

use std::ops::Range;

use plugdp_kernel::{KernelContext, ScaledFloat, Scratch};
use smallvec::SmallVec;

use super::recording::{RecordedPartition, RecordedTransition, Recording};
use super::replay::{ForwardResults, PartitionTask, ReverseProgramCache, WindowReplay};
use crate::backend::{LayerBuffers, MarginalAccumulator, MarginalSink, State, SweepContext, Tape};
use crate::block::compile::{ReverseProgram, TableKey, split_into_windows};
use crate::block::parameters::{BlockParameters, ExecutorParameters};
use crate::error::Result;
use crate::rule::Choice;
use crate::runtime::Reservation;
use crate::runtime::memory::try_allocate_words;
use crate::state::pattern_update::move_endpoints;
use crate::value::Accumulator;

/// The forward and the backward values, before and after a window.
const WORKING_LAYER_COUNT: usize = 4;

pub struct BlockTape<'a> {
    context: SweepContext<'a>,
    accumulator: &'a dyn Accumulator,
    parameters: ExecutorParameters,
    words_per_value: usize,
    windows: Vec<Range<usize>>,
    recording: Recording,
    backward_programs: ReverseProgramCache,
    forward_backward_programs: ReverseProgramCache,
    /// The forward values before the first window whose marginals have not been computed.
    forward_values: LayerBuffers,
    scratches: Vec<Scratch>,
    /// Covers `recording` and `scratches`.
    reservation: Reservation<'a>,
}

impl<'a> BlockTape<'a> {
    /// The values of `accumulator` must have a fixed size.
    pub fn new(
        context: SweepContext<'a>,
        accumulator: &'a dyn Accumulator,
        parameters: BlockParameters,
    ) -> Result<Self> {
        let windows = split_into_windows(context, &parameters.window);
        let recording = Recording::new(context, &windows, parameters)?;
        Ok(Self {
            context,
            accumulator,
            parameters: parameters.executor,
            words_per_value: accumulator.get_words_per_value(0),
            windows,
            reservation: context.runtime.reserve(recording.size_bytes)?,
            recording,
            backward_programs: ReverseProgramCache::default(),
            forward_backward_programs: ReverseProgramCache::default(),
            forward_values: vec![accumulator.one().into()],
            scratches: Vec::new(),
        })
    }

    fn count_layer_words(&self, boundary: usize) -> usize {
        let boundary = &self.recording.boundaries[boundary];
        (0..boundary.groups.len())
            .map(|group| boundary.get_layout(group).value_count() * self.words_per_value)
            .sum()
    }

    /// Calls `run_task` in parallel on each partition of `window`, with that partition's element of `outputs`.
    fn replay_window<T: Send>(
        &mut self,
        window: usize,
        select_programs: fn(&Self) -> &ReverseProgramCache,
        backward_values: &LayerBuffers,
        outputs: impl Iterator<Item = T> + Send,
        run_task: impl Fn(&WindowReplay, &RecordedPartition, T, &mut Scratch) -> Result<()> + Sync,
    ) -> Result<()> {
        let runtime = self.context.runtime;
        let thread_count =
            runtime.select_thread_count(self.count_layer_words(window) / self.parameters.min_task_words);
        let mut scratches = std::mem::take(&mut self.scratches);
        scratches.resize_with(scratches.len().max(thread_count), Scratch::default);
        let recorded = &self.recording.windows[window];
        let get_weight = |transition: &RecordedTransition| {
            let position = self.windows[window].start + transition.step_offset;
            self.accumulator.get_transition_weight(
                position,
                self.context.plan.step(position),
                &transition.choice,
            )
        };
        let replay = WindowReplay {
            old_boundary: &self.recording.boundaries[window],
            new_boundary: &self.recording.boundaries[window + 1],
            programs: select_programs(self),
            kernel: KernelContext {
                arithmetic: self.accumulator.arithmetic(),
                words_per_value: self.words_per_value,
                weights: recorded.transitions.iter().map(get_weight).collect(),
                maps: &self.recording.tables.maps,
            },
            backward_values,
            scratch_limits: self.parameters.tape_limits,
        };
        let tasks = recorded.partitions.iter().zip(outputs);
        runtime.for_each_parallel(
            &mut scratches[..thread_count],
            tasks,
            |scratch, (partition, output)| run_task(&replay, partition, output, scratch),
        )?;
        let scratch_bytes: usize = scratches.iter().map(Scratch::size_bytes).sum();
        self.reservation.resize_unchecked(self.recording.size_bytes + scratch_bytes);
        self.scratches = scratches;
        Ok(())
    }
}

impl Tape for BlockTape<'_> {
    fn windows(&self) -> &[Range<usize>] {
        &self.windows
    }

    fn working_layer_count(&self) -> usize {
        WORKING_LAYER_COUNT
    }

    fn terminal_layer(&mut self, accepted_value: &[u64]) -> Result<LayerBuffers> {
        let boundary = &self.recording.boundaries[self.windows.len()];
        let mut layer = LayerBuffers::new();
        for (group_index, group) in boundary.groups.iter().enumerate() {
            let layout = boundary.get_layout(group_index);
            let mut words = Vec::new();
            for (block, &marks) in layout.class.trace.outputs.iter().enumerate() {
                if self.context.rule.accepts(self.context.packing.counters(group.key | marks)) {
                    words.extend(accepted_value);
                }
                words.resize(layout.block_layout().get_value_range(block).end * self.words_per_value, 0);
            }
            layer.push(words.into());
        }
        Ok(layer)
    }

    fn step_backward(&mut self, window: usize, next_layer: &LayerBuffers) -> Result<LayerBuffers> {
        self.context.runtime.check_memory(self.count_layer_words(window) * size_of::<u64>())?;
        self.backward_programs.compile_missing(&self.recording, window, &ReverseProgram::compile_backward);
        let mut layer: LayerBuffers = vec![Box::default(); self.recording.boundaries[window].groups.len()];
        let mut remaining_groups = &mut layer[..];
        let partition_groups: Vec<_> = (self.recording.windows[window].partitions.iter())
            .map_while(|partition| remaining_groups.split_off_mut(..partition.old_groups.len()))
            .collect();
        self.replay_window(
            window,
            |tape| &tape.backward_programs,
            next_layer,
            partition_groups.into_iter(),
            |replay, partition, old_groups, scratch| {
                // Each thread allocates its own groups, so that page faults happen in parallel.
                for (group, index) in old_groups.iter_mut().zip(partition.old_groups.clone()) {
                    let word_count =
                        replay.old_boundary.get_layout(index).value_count() * replay.kernel.words_per_value;
                    let mut words = try_allocate_words(word_count)?;
                    words.resize(word_count, 0);
                    *group = words.into();
                }
                replay.run_partition(partition, PartitionTask::Backward { old_groups }, scratch)
            },
        )?;
        Ok(layer)
    }

    fn lookup<'b>(&self, boundary: usize, layer: &'b LayerBuffers, mut state: State) -> Option<&'b [u64]> {
        let packing = self.context.packing;
        let boundary = &self.recording.boundaries[boundary];
        let marks = packing.marks_of(state);
        let group = *boundary.group_indices.get(&(marks & !boundary.access_mask))? as usize;
        let layout = boundary.get_layout(group);
        let block = layout.class.trace.find_output(marks & boundary.access_mask)?;

        let slots = boundary.slots.iter().map(|&slot| usize::from(slot));
        let endpoint_slots: SmallVec<usize, 32> =
            slots.filter(|&slot| packing.shape.linked && packing.is_odd(marks, slot)).collect();
        let pattern = &mut [0; 64][..endpoint_slots.len()];
        move_endpoints(
            &state.bytes_mut()[packing.mark_bytes()..],
            endpoint_slots.iter().copied().zip(0..),
            pattern,
        );
        let table_key = TableKey::new(packing, marks, pattern.len() as u32);
        let pattern_index = self.recording.tables.find_pattern(table_key, pattern)?;
        let value_index = layout.block_layout().get_value_range(block).start + pattern_index as usize;
        Some(&layer[group][value_index * self.words_per_value..][..self.words_per_value])
    }

    fn accumulate_marginals(
        &mut self,
        window: usize,
        next_layer: &LayerBuffers,
        accumulator: &MarginalAccumulator,
        sink: MarginalSink,
    ) -> Result<()> {
        let word_count = self.count_layer_words(window) + self.count_layer_words(window + 1);
        self.context.runtime.check_memory(word_count * size_of::<u64>())?;
        let recorded = &self.recording.windows[window];
        // The empty choice contributes to no marginal, but it may have a probability.
        let is_selected = |id: u32| {
            let RecordedTransition { step_offset, choice, .. } = &recorded.transitions[id as usize];
            let step = self.context.plan.step(self.windows[window].start + step_offset);
            *choice != Choice::default() || self.accumulator.is_weighted(step, choice)
        };
        self.forward_backward_programs.compile_missing(&self.recording, window, &|graph| {
            ReverseProgram::compile_forward_backward(graph, is_selected)
        });

        // Each partition has its own marginals, so that the order of summation does not depend on the threads.
        let empty_results = ForwardResults {
            marginals: vec![ScaledFloat::ZERO; recorded.transitions.len()],
            ..Default::default()
        };
        let mut results = vec![empty_results; recorded.partitions.len()];
        let old_values = std::mem::replace(&mut self.forward_values, vec![Box::default(); next_layer.len()]);
        let exponent = accumulator.exponent;
        self.replay_window(
            window,
            |tape| &tape.forward_backward_programs,
            next_layer,
            results.iter_mut(),
            |replay, partition, results, scratch| {
                let old_groups = &old_values[partition.old_groups.clone()];
                replay.run_partition(
                    partition,
                    PartitionTask::ForwardBackward { old_groups, exponent, results },
                    scratch,
                )
            },
        )?;

        for (id, transition) in self.recording.windows[window].transitions.iter().enumerate() {
            let mut marginal = ScaledFloat::ZERO;
            results.iter().for_each(|results| marginal += results.marginals[id]);
            sink(self.windows[window].start + transition.step_offset, &transition.choice, marginal);
        }
        for ForwardResults { group_indices, groups, .. } in results {
            for (index, words) in group_indices.into_iter().zip(groups) {
                self.forward_values[index as usize] = words;
            }
        }
        Ok(())
    }
}
