//! The hashed sweep as a [`Backend`].

use std::mem::take;
use std::ops::Range;
use std::sync::Mutex;

use super::checkpoint::{read_layer, write_layer};
use super::parameters::HashedParameters;
use super::prune::Pruner;
use super::shard::{Shard, ShardKey};
use super::worker::Worker;
use crate::backend::checkpoint::{RecordSink, SavedSweep};
use crate::backend::schedule::{WindowPair, remaining_windows};
use crate::backend::{Backend, FinalStates, SweepContext};
use crate::error::Result;
use crate::runtime::Reservation;
use crate::runtime::statistics::WindowStatistics;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::value::Accumulator;

/// The measured peak memory for each word of a layer, with spare capacity and the overlap of two layers.
const PEAK_BYTES_PER_WORD: f64 = 20.0;

/// Starts or resumes a hashed sweep, with the narrowest state type that fits.
pub fn new_backend<'a>(
    context: SweepContext<'a>,
    value: &'a dyn Accumulator,
    saved: Option<SavedSweep>,
    parameters: HashedParameters,
) -> Result<Box<dyn Backend + 'a>> {
    let start = match context.packing.state_words() {
        ..=1 => HashedSweep::<1>::start,
        2 => HashedSweep::<2>::start,
        3 => HashedSweep::<3>::start,
        4 => HashedSweep::<4>::start,
        5..=6 => HashedSweep::<6>::start,
        _ => HashedSweep::<{ Packing::MAX_STATE_WORDS }>::start,
    };
    start(context, value, saved, parameters)
}

struct HashedSweep<'a, const W: usize> {
    context: SweepContext<'a>,
    value: &'a dyn Accumulator,
    parameters: HashedParameters,
    windows: Vec<Range<usize>>,
    layer: Vec<Shard<W>>,
    saved_layer: Vec<Shard<W>>,
    /// Covers the shards of both layers, and those of the next layer while a window runs.
    reservation: Reservation<'a>,
    pruner: Option<Pruner<'a>>,
    workers: Vec<Worker<'a, W>>,
    last_window_seconds: f64,
}

impl<'a, const W: usize> HashedSweep<'a, W> {
    fn start(
        context: SweepContext<'a>,
        value: &'a dyn Accumulator,
        saved: Option<SavedSweep>,
        parameters: HashedParameters,
    ) -> Result<Box<dyn Backend + 'a>> {
        let start_position = saved.as_ref().map_or(0, |saved| saved.position);
        let layer = match saved {
            Some(saved) => read_layer(context, saved.records)?,
            None => vec![Shard::initial(value.one())],
        };
        Ok(Box::new(Self {
            context,
            value,
            parameters,
            windows: split_into_windows(context, start_position, parameters.max_window_steps),
            reservation: context.runtime.reserve(count_bytes(&layer))?,
            layer,
            saved_layer: Vec::new(),
            pruner: Pruner::new(context.plan, value, start_position),
            workers: Vec::new(),
            last_window_seconds: 0.0,
        }))
    }

    fn max_value_width(&self) -> usize {
        self.layer.iter().map(|shard| shard.values.words_per_value).max().unwrap_or(1)
    }
}

impl<const W: usize> Backend for HashedSweep<'_, W> {
    fn windows(&self) -> &[Range<usize>] {
        &self.windows
    }

    fn state_count(&self) -> usize {
        self.layer.iter().map(|shard| shard.states.len()).sum()
    }

    fn run_window(&mut self, WindowPair { window, next }: WindowPair) -> Result<()> {
        let Self { context, value, parameters, .. } = *self;
        let runtime = context.runtime;
        // A number takes at least one word, so no representation is smaller than a one-word number.
        let words_per_number = self.max_value_width() / value.coefficient_count();
        runtime.set_value_bits(if words_per_number > 1 { 64 * words_per_number } else { 0 });

        let shard_key = ShardKey::new(context, next);
        let mut next_shards = Vec::new();
        next_shards.resize_with((self.state_count() / parameters.states_per_shard).max(1), Mutex::default);
        if let Some(pruner) = &mut self.pruner {
            pruner.advance_to_window(window.clone());
        }

        let start_seconds = runtime.read_clock();
        let shard_count = self.layer.len();
        let thread_count = runtime.select_thread_count(shard_count);
        while self.workers.len() < thread_count {
            self.workers.push(Worker::new(context, value, parameters));
        }
        let tasks = take(&mut self.layer).into_iter().enumerate().map(|(index, shard)| {
            runtime.report_progress(&window, index as f64 / shard_count as f64);
            shard
        });
        runtime.for_each_parallel(&mut self.workers[..thread_count], tasks, |worker, shard| {
            worker.load_shard(&shard);
            self.reservation.shrink(shard.bytes());
            drop(shard);
            for position in window.clone() {
                worker.run_step(position, self.pruner.as_ref())?;
            }
            worker.repartition(&next_shards, shard_key, &self.reservation)
        })?;
        let next_shards = next_shards.into_iter().flat_map(Mutex::into_inner);
        self.layer = next_shards.filter(|shard| !shard.states.is_empty()).collect();
        self.last_window_seconds = runtime.read_clock() - start_seconds;
        Ok(())
    }

    fn collect_statistics(&self, window: Range<usize>) -> Option<WindowStatistics> {
        let states = self.state_count() as f64;
        let word_bytes = states * PEAK_BYTES_PER_WORD;
        Some(WindowStatistics {
            position: window.end,
            step_count: window.len(),
            state_count: states,
            word_bytes,
            other_bytes: word_bytes * W as f64,
            value_width: self.max_value_width(),
            max_bit_length: self
                .layer
                .iter()
                .map(|shard| shard.values.find_max_bit_length(self.value))
                .max()
                .unwrap_or(0),
            bit_growth: 0,
            group_count: 0,
            compiled_bytes: 0,
            seconds: self.last_window_seconds,
        })
    }

    fn save_layer(&mut self) -> Result<()> {
        self.context.runtime.check_memory(count_bytes(&self.layer))?;
        self.saved_layer = self.layer.clone();
        self.reservation.grow(count_bytes(&self.saved_layer))
    }

    fn take_final_states(&mut self) -> Result<FinalStates> {
        let mut final_states = FinalStates::new();
        for shard in &self.layer {
            for (index, &state) in shard.states.iter().enumerate() {
                final_states.push((self.context.packing.counters(state), shard.values.get(index).to_vec()));
            }
        }
        self.reservation.shrink(count_bytes(&self.layer));
        self.layer = take(&mut self.saved_layer);
        Ok(final_states)
    }

    fn write_checkpoint(&mut self, sink: RecordSink) -> Result<()> {
        write_layer(self.context, &self.layer, sink);
        Ok(())
    }
}

fn count_bytes<const W: usize>(layer: &[Shard<W>]) -> usize {
    layer.iter().map(Shard::bytes).sum()
}

/// Splits the steps from `start_position` into windows that each access at most half of the frontier. No window spans
/// two lines of a strip, since a tail may branch off between them.
fn split_into_windows(context: SweepContext, start_position: usize, max_steps: usize) -> Vec<Range<usize>> {
    type SlotSet = Bits<4>;
    let plan = context.plan;
    let mut windows = Vec::new();
    let mut window_start = 0;
    let mut window_slots = SlotSet::ZERO;
    for position in 0..plan.sequence.len() {
        let step_slots =
            plan.step(position).slots().fold(SlotSet::ZERO, |set, slot| set.with(slot as u32, 1));
        let is_full = position - window_start == max_steps
            || (window_slots | step_slots).count_ones() as usize > plan.frontier_width / 2;
        if position > window_start
            && (is_full || plan.strip.is_some_and(|strip| position % strip.steps_per_line == 0))
        {
            windows.push(window_start..position);
            window_start = position;
            window_slots = SlotSet::ZERO;
        }
        window_slots = window_slots | step_slots;
    }
    windows.push(window_start..plan.sequence.len());
    let mut windows = remaining_windows(windows, start_position);
    if start_position > 0 {
        // An empty window repartitions the restored layer for the first real one.
        windows.insert(0, start_position..start_position);
    }
    windows
}
