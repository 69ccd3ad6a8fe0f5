//! A part of a hashed layer.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;

use crate::backend::SweepContext;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::value::ValueArray;

/// The part of a state that a window leaves unchanged. States with different keys cannot merge within that window.
#[derive(Clone, Copy)]
pub struct ShardKey<const W: usize> {
    mask: Bits<W>,
    /// In a partition all marks are equal, so the key is how the districts group these slots.
    district_slots: u64,
}

impl<const W: usize> ShardKey<W> {
    pub fn new(context: SweepContext, window: Range<usize>) -> Self {
        let steps = window.clone().map(|position| context.plan.step(position));
        let frontier = steps.clone().next().and_then(|step| step.partition.as_ref());
        let remove_slots =
            |slots| steps.flat_map(|step| step.slots()).fold(slots, |slots: u64, slot| slots & !(1 << slot));
        Self {
            mask: context.packing.frontier_mask() & !context.access_mask(window),
            district_slots: frontier.map(|frontier| frontier.slots).map_or(0, remove_slots),
        }
    }

    #[inline]
    pub fn hash_state(&self, packing: &Packing, state: &Bits<W>) -> u64 {
        let hasher = FixedState::with_seed(2);
        if self.district_slots == 0 {
            return hasher.hash_one(*state & self.mask);
        }
        hasher.hash_one((*state & self.mask, packing.project_districts(state, self.district_slots)))
    }
}

/// States, and their values in the same order.
#[derive(Clone, Default)]
pub struct Shard<const W: usize> {
    pub states: Vec<Bits<W>>,
    pub values: ValueArray,
}

impl<const W: usize> Shard<W> {
    /// The layer before the first step, whose only state has the value `one`.
    pub fn initial(one: Vec<u64>) -> Self {
        Self { states: vec![Bits::ZERO], values: ValueArray::from_value(one) }
    }

    pub fn bytes(&self) -> usize {
        self.states.capacity() * size_of::<Bits<W>>() + self.values.size_bytes()
    }

    pub fn retain(&mut self, mut predicate: impl FnMut(Bits<W>, &[u64]) -> bool) {
        let width = self.values.words_per_value;
        let mut retained_count = 0;
        for index in 0..self.states.len() {
            if predicate(self.states[index], self.values.get(index)) {
                self.states[retained_count] = self.states[index];
                self.values.words.copy_within(index * width..(index + 1) * width, retained_count * width);
                retained_count += 1;
            }
        }
        self.states.truncate(retained_count);
        self.values.words.truncate(retained_count * width);
    }
}
