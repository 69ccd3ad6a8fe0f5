//! The hashed sweep as a [`Tape`]. Each window is one step.
//!
//! A backward step needs the states before it, which only the forward sweep produces, so forward layers are cached too.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use plugdp_kernel::ScaledFloat;

use super::parameters::HashedParameters;
use super::prune::Pruner;
use super::shard::Shard;
use super::worker::{Worker, with_weights};
use crate::backend::{
    LayerBuffers, LayerCacheParameters, MarginalAccumulator, MarginalSink, RecomputingLayerCache, State,
    SweepContext, Tape,
};
use crate::error::Result;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::transitions::Positions;
use crate::value::{Accumulator, StateArc, ValueArray};

/// The peak memory of a forward step, in layers: two layers, a hash table and the arcs, all with spare capacity.
const WORKING_LAYER_COUNT: usize = 12;

/// A hashed tape for `value`, whose width must be constant.
pub fn new_tape<'a>(
    context: SweepContext<'a>,
    value: &'a dyn Accumulator,
    parameters: HashedParameters,
) -> Box<dyn Tape + 'a> {
    match context.packing.state_words() {
        ..=3 => Box::new(HashedTape::<3>::new(context, value, parameters)),
        4..=5 => Box::new(HashedTape::<5>::new(context, value, parameters)),
        _ => Box::new(HashedTape::<{ Packing::MAX_STATE_WORDS }>::new(context, value, parameters)),
    }
}

/// The format of a backward layer: an open-addressed hash table in one buffer. Each record is a state followed by its
/// value. A value of zero marks an empty record, so states with no accepted suffix are absent.
#[derive(Clone, Copy)]
struct TableLayout<const W: usize> {
    value_width: usize,
}

impl<const W: usize> TableLayout<W> {
    /// The words of the record of `state`, or else of the empty record where it would be inserted.
    fn probe(self, words: &[u64], state: Bits<W>) -> Range<usize> {
        let record_len = W + self.value_width;
        let hash = FixedState::with_seed(3).hash_one(state);
        let mut start = ((u128::from(hash) * (words.len() / record_len) as u128) >> 64) as usize * record_len;
        while words[start..start + W] != *state.words() && !is_zero(&words[start + W..start + record_len]) {
            start = if start + record_len == words.len() { 0 } else { start + record_len };
        }
        start..start + record_len
    }

    fn get_value(self, layer: &LayerBuffers, state: Bits<W>) -> &[u64] {
        &layer[0][self.probe(&layer[0], state)][W..]
    }

    fn build_layer(self, states: &[Bits<W>], values: &[u64]) -> LayerBuffers {
        let entries = states.iter().zip(values.chunks(self.value_width)).filter(|(_, value)| !is_zero(value));
        let mut words = vec![0; (entries.clone().count() * 3 / 2 + 1) * (W + self.value_width)];
        for (&state, value) in entries {
            let record = self.probe(&words, state);
            let (state_words, value_words) = words[record].split_at_mut(W);
            state_words.copy_from_slice(state.words());
            value_words.copy_from_slice(value);
        }
        vec![words.into()]
    }
}

fn is_zero(value: &[u64]) -> bool {
    value.iter().all(|&word| word == 0)
}

struct ForwardLayer<'a, const W: usize> {
    shard: Shard<W>,
    pruner: Option<Pruner<'a>>,
}

struct HashedTape<'a, const W: usize> {
    context: SweepContext<'a>,
    value: &'a dyn Accumulator,
    parameters: HashedParameters,
    layout: TableLayout<W>,
    windows: Vec<Range<usize>>,
    forward_layers: RecomputingLayerCache<'a, ForwardLayer<'a, W>>,
}

impl<'a, const W: usize> HashedTape<'a, W> {
    fn new(context: SweepContext<'a>, value: &'a dyn Accumulator, parameters: HashedParameters) -> Self {
        let first_layer =
            ForwardLayer { shard: Shard::initial(value.one()), pruner: Pruner::new(context.plan, value, 0) };
        // The backward layers need most of the memory.
        let cache_parameters = LayerCacheParameters {
            working_layer_count: WORKING_LAYER_COUNT,
            memory_divisor: 4,
            ..LayerCacheParameters::default()
        };
        Self {
            context,
            value,
            parameters,
            layout: TableLayout { value_width: value.get_words_per_value(0) },
            windows: (0..context.plan.sequence.len()).map(|position| position..position + 1).collect(),
            forward_layers: RecomputingLayerCache::new(first_layer, context.runtime, cache_parameters),
        }
    }

    /// The states and forward values before the step at `position`.
    fn load_forward_layer(&mut self, position: usize) -> Result<&Shard<W>> {
        let mut worker = Worker::new(self.context, self.value, self.parameters);
        let layer = self.forward_layers.load(position, 0, |position, layer| {
            let mut pruner = layer.pruner.clone();
            if let Some(pruner) = &mut pruner {
                pruner.advance_to_window(position..position + 1);
            }
            worker.load_shard(&layer.shard);
            worker.run_step(position, pruner.as_ref())?;
            let shard = worker.unload_shard();
            let bytes = shard.bytes();
            Ok((ForwardLayer { shard, pruner }, bytes))
        })?;
        Ok(&layer.shard)
    }
}

impl<const W: usize> Tape for HashedTape<'_, W> {
    fn windows(&self) -> &[Range<usize>] {
        &self.windows
    }

    fn working_layer_count(&self) -> usize {
        2 * WORKING_LAYER_COUNT
    }

    fn terminal_layer(&mut self, accepted_value: &[u64]) -> Result<LayerBuffers> {
        let context = self.context;
        let mut states = self.load_forward_layer(context.plan.sequence.len())?.states.clone();
        states.retain(|&state| context.rule.accepts(context.packing.counters(state)));
        Ok(self.layout.build_layer(&states, &accepted_value.repeat(states.len())))
    }

    fn step_backward(&mut self, position: usize, next_layer: &LayerBuffers) -> Result<LayerBuffers> {
        let Self { context, value, layout, .. } = *self;
        let task_size = self.parameters.states_per_backward_task;
        let width = layout.value_width;
        let states = &self.load_forward_layer(position)?.states;
        // The new table has 1.5 records for each state, and the unhashed values are smaller than one more.
        context.runtime.check_memory(states.len() * (W + width) * 5 / 2 * size_of::<u64>())?;

        let mut values = vec![0; states.len() * width];
        let mut caches = Vec::new();
        caches.resize_with(context.runtime.select_thread_count(states.len() / task_size), || {
            context.new_transition_cache(context.plan.step(position), Positions::Slots)
        });
        let tasks = states.chunks(task_size).zip(values.chunks_mut(task_size * width));
        context.runtime.for_each_parallel(&mut caches, tasks, |transitions, (states, sums)| {
            let mut terms = ValueArray { words_per_value: width, words: Vec::new() };
            let mut arcs = Vec::new();
            for (to, &state) in (0..).zip(states) {
                transitions.for_each_successor(state, |transition, _, successor| {
                    terms.words.extend(layout.get_value(next_layer, successor));
                    arcs.push(StateArc { from: arcs.len() as u32, to, transition });
                });
            }
            with_weights(value, position, transitions, arcs.len(), &mut |get_weight| {
                terms.accumulate_arcs(value, &arcs, get_weight, sums);
            });
            Ok(())
        })?;
        Ok(layout.build_layer(states, &values))
    }

    fn lookup<'b>(&self, _: usize, layer: &'b LayerBuffers, state: State) -> Option<&'b [u64]> {
        Some(self.layout.get_value(layer, state.resized()))
    }

    fn accumulate_marginals(
        &mut self,
        position: usize,
        next_layer: &LayerBuffers,
        accumulator: &MarginalAccumulator,
        sink: MarginalSink,
    ) -> Result<()> {
        let Self { context, value, layout, .. } = *self;
        let step = context.plan.step(position);
        let shard = self.load_forward_layer(position)?;
        let mut transitions = context.new_transition_cache(step, Positions::Slots);
        // The weight and the sum of each transition that occurs.
        let mut sums = Vec::new();
        for (state_index, &state) in shard.states.iter().enumerate() {
            let forward_value = shard.values.get(state_index);
            transitions.for_each_successor(state, |index, transition, successor| {
                let backward_value = layout.get_value(next_layer, successor);
                sums.resize(sums.len().max(index as usize + 1), None);
                let (weight, sum) = sums[index as usize].get_or_insert_with(|| {
                    (value.get_transition_weight(position, step, &transition.choice), ScaledFloat::ZERO)
                });
                accumulator.accumulate_values(sum, forward_value, backward_value, weight);
            });
        }
        for (transition, entry) in transitions.transitions.iter().zip(sums) {
            sink(position, &transition.choice, entry.map_or(ScaledFloat::ZERO, |(_, sum)| sum));
        }
        Ok(())
    }
}
