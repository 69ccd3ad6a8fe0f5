//! One thread of the hashed sweep: it takes a shard through the steps of a window, and repartitions the result.

use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::parameters::HashedParameters;
use super::prune::Pruner;
use super::shard::{Shard, ShardKey};
use crate::backend::SweepContext;
use crate::error::Result;
use crate::runtime::Reservation;
use crate::state::bits::Bits;
use crate::state::transitions::{Positions, TransitionCache};
use crate::value::{Accumulator, StateArc, TransitionWeight};

/// The number of states that are expanded before their successors are hashed. Pattern updates store single bytes and
/// hashing loads whole words, so hashing at once would stall on store forwarding.
const EXPAND_BATCH_SIZE: usize = 128;

pub struct Worker<'a, const W: usize> {
    context: SweepContext<'a>,
    value: &'a dyn Accumulator,
    parameters: HashedParameters,
    current: Shard<W>,
    next: Shard<W>,
    /// Indices into `next.states`.
    next_indices: HashTable<u32>,
    /// The arcs from `current` to `next`.
    arcs: Vec<StateArc>,
    /// The successors of one batch, before they are hashed.
    successors: Vec<Bits<W>>,
    /// For each current state, its next shard in the high half and its index in the low half.
    sort_keys: Vec<u64>,
    /// By index into the plan's distinct steps.
    transition_caches: HashMap<u32, TransitionCache<W>>,
    transition_cache_bytes: usize,
    /// Covers all of the above.
    reservation: Reservation<'a>,
}

impl<'a, const W: usize> Worker<'a, W> {
    pub fn new(context: SweepContext<'a>, value: &'a dyn Accumulator, parameters: HashedParameters) -> Self {
        Self {
            context,
            value,
            parameters,
            current: Shard::default(),
            next: Shard::default(),
            next_indices: HashTable::new(),
            arcs: Vec::new(),
            successors: Vec::new(),
            sort_keys: Vec::new(),
            transition_caches: HashMap::default(),
            transition_cache_bytes: 0,
            reservation: Reservation::new(context.runtime),
        }
    }

    /// Copies `shard` into the worker's buffers.
    pub fn load_shard(&mut self, shard: &Shard<W>) {
        let HashedParameters { transition_cache_bytes, transition_cache_divisor, .. } = self.parameters;
        let max_bytes =
            transition_cache_bytes + self.context.runtime.reserved_bytes() / transition_cache_divisor;
        if self.transition_cache_bytes > max_bytes {
            self.transition_caches = HashMap::default();
            self.transition_cache_bytes = 0;
        }
        self.current.states.clone_from(&shard.states);
        self.current.values.words.clone_from(&shard.values.words);
        self.current.values.words_per_value = shard.values.words_per_value;
    }

    pub fn get_shard(&mut self) -> &mut Shard<W> {
        &mut self.current
    }

    /// Copies out the current shard. The worker's buffers are then unreserved until its next step.
    pub fn unload_shard(&mut self) -> Shard<W> {
        self.reservation.resize_unchecked(0);
        self.current.clone()
    }

    /// Replaces the current shard by its successors under the step at `position`.
    pub fn run_step(&mut self, position: usize, pruner: Option<&Pruner>) -> Result<()> {
        let state_count = self.current.states.len();
        if state_count == 0 {
            return Ok(());
        }
        self.next.states.clear();
        self.arcs.clear();
        // A table that has grown for a large shard would be slow to clear for every small one.
        if self.next_indices.capacity() > 16 * state_count.max(self.parameters.states_per_shard) {
            self.next_indices = HashTable::new();
        }
        self.next_indices.clear();

        let mut expanded_count = 0;
        while expanded_count < state_count {
            expanded_count = self.expand_states(position, expanded_count);
            self.update_reservation()?;
        }
        let transitions = self.transition_caches.get_mut(&self.context.plan.sequence[position]);
        let transitions = transitions.expect("expand_states inserts the cache of the step");
        with_weights(self.value, position, transitions, self.arcs.len(), &mut |get_weight| {
            let sum_count = self.next.states.len();
            self.current.values.sum_along_arcs(
                self.value,
                &self.arcs,
                get_weight,
                sum_count,
                &mut self.next.values,
            );
        });
        transitions.evict_if_low_hit_rate(state_count);
        std::mem::swap(&mut self.current, &mut self.next);
        if let Some(pruner) = pruner {
            pruner.prune(self.context, position, self.value, &mut self.current);
        }
        Ok(())
    }

    /// Adds the successors of the current states from the index `start` to `next`, and their arcs to `arcs`. Returns
    /// the index at which it stops, once a check of the memory is due.
    fn expand_states(&mut self, position: usize, start: usize) -> usize {
        let plan = self.context.plan;
        let transitions = self.transition_caches.entry(plan.sequence[position]);
        let transitions = transitions
            .or_insert_with(|| self.context.new_transition_cache(plan.step(position), Positions::Slots));
        let old_cache_bytes = transitions.bytes();
        let hash_state = |state: &Bits<W>| FixedState::with_seed(1).hash_one(state);
        let next_states = &mut self.next.states;

        let max_arc_count = self.arcs.len() + self.parameters.memory_check_interval;
        let mut end = start;
        for batch in self.current.states[start..].chunks(EXPAND_BATCH_SIZE) {
            let first_arc = self.arcs.len();
            self.successors.clear();
            for (from, &state) in (end as u32..).zip(batch) {
                transitions.append_successors(state, &mut self.successors, |transition| {
                    self.arcs.push(StateArc { from, to: 0, transition });
                });
            }
            for (arc, successor) in self.arcs[first_arc..].iter_mut().zip(&self.successors) {
                let entry = self.next_indices.entry(
                    hash_state(successor),
                    |&index| next_states[index as usize] == *successor,
                    |&index| hash_state(&next_states[index as usize]),
                );
                arc.to = match entry {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        next_states.push(*successor);
                        *entry.insert(next_states.len() as u32 - 1).get()
                    }
                };
            }
            end += batch.len();
            if self.arcs.len() >= max_arc_count {
                break;
            }
        }
        self.transition_cache_bytes += transitions.bytes() - old_cache_bytes;
        end
    }

    /// Reserves the worker's buffers, with a margin for its tables to double and for its values to widen.
    fn update_reservation(&self) -> Result<()> {
        let growing_bytes = self.next.bytes()
            + self.next_indices.allocation_size()
            + self.arcs.capacity() * size_of::<StateArc>();
        let state_count = self.current.states.len() + self.next.states.len();
        let value_bytes = state_count
            * (self.current.values.words_per_value + self.value.coefficient_count())
            * size_of::<u64>();
        self.reservation
            .resize(self.current.bytes() + 2 * growing_bytes + value_bytes + self.transition_cache_bytes)
    }

    /// Appends each current state to the one of `shards` that its `key` selects, and adds the growth
    /// of the shards to `reservation`.
    pub fn repartition(
        &mut self,
        shards: &[Mutex<Shard<W>>],
        key: ShardKey<W>,
        reservation: &Reservation,
    ) -> Result<()> {
        let select_shard = |state: &Bits<W>| {
            let hash = key.hash_state(&self.context.packing, state);
            ((u128::from(hash) * shards.len() as u128) >> 64) as u64
        };
        self.sort_keys.clear();
        self.sort_keys
            .extend((0..).zip(&self.current.states).map(|(index, state)| select_shard(state) << 32 | index));
        self.sort_keys.sort_unstable();
        let coefficient_count = self.value.coefficient_count();
        for keys in self.sort_keys.chunk_by(|a, b| a >> 32 == b >> 32) {
            let mut shard = shards[(keys[0] >> 32) as usize].lock().expect("another worker panicked");
            let old_bytes = shard.bytes();
            for index in keys.iter().map(|&key| key as u32 as usize) {
                shard.states.push(self.current.states[index]);
                shard.values.push(coefficient_count, self.current.values.get(index));
            }
            if shard.bytes() != old_bytes {
                reservation.grow(shard.bytes() - old_bytes)?;
            }
        }
        Ok(())
    }
}

/// Maps the index of a transition to its weight.
type WeightLookup<'a> = &'a dyn Fn(u32) -> TransitionWeight;

/// Calls `work` with the weights of `transitions` at `position`. They are tabulated if there are fewer transitions than
/// the `arc_count` lookups that `work` makes.
pub fn with_weights<const W: usize>(
    value: &dyn Accumulator,
    position: usize,
    transitions: &TransitionCache<W>,
    arc_count: usize,
    work: &mut dyn FnMut(WeightLookup),
) {
    let compute_weight = |index: u32| {
        value.get_transition_weight(
            position,
            &transitions.step,
            &transitions.transitions[index as usize].choice,
        )
    };
    if value.weight_cache_key() == 0 || 2 * transitions.transitions.len() > arc_count {
        return work(&compute_weight);
    }
    let weights = Vec::from_iter((0..transitions.transitions.len() as u32).map(compute_weight));
    work(&|index| weights[index as usize]);
}
