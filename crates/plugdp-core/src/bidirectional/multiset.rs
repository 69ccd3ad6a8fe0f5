//! Small multisets of integers, packed into words so that they compare quickly.

use super::context::StopReason;
use super::count::PathCount;

const LANE_BITS: usize = 16;
const WORD_BITS: usize = 128;
const LANES_PER_WORD: usize = WORD_BITS / LANE_BITS;

/// Each 16-bit lane holds an element plus 1, in descending order from the highest lane of the first word. The unused
/// lanes are 0. Adding the same element to two multisets therefore preserves their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Multiset<const WORDS: usize>([u128; WORDS]);

impl<const WORDS: usize> Multiset<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn get_max(&self) -> Option<u32> {
        ((self.0[0] >> (WORD_BITS - LANE_BITS)) as u32).checked_sub(1)
    }

    #[inline(always)]
    pub fn pop_max(&mut self) -> Option<u32> {
        let max = self.get_max()?;
        for index in 0..WORDS {
            let next_word = self.0.get(index + 1).copied().unwrap_or(0);
            self.0[index] = self.0[index] << LANE_BITS | next_word >> (WORD_BITS - LANE_BITS);
        }
        Some(max)
    }

    /// Adds `element`, which must be at least the maximum.
    #[inline(always)]
    pub fn push_max(&mut self, element: u32) -> Result<(), StopReason> {
        let mut carry = u128::from(element + 1) << (WORD_BITS - LANE_BITS);
        for word in &mut self.0 {
            carry = std::mem::replace(word, carry | *word >> LANE_BITS) << (WORD_BITS - LANE_BITS);
        }
        if carry == 0 { Ok(()) } else { Err(StopReason::MultisetOverflow) }
    }

    /// The elements in descending order.
    #[inline(always)]
    pub fn iter(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || self.pop_max())
    }

    /// Appends `element`, which must be at most the minimum, to a multiset of `length` elements.
    #[inline(always)]
    pub fn push_min(&mut self, length: &mut usize, element: u32) -> Result<(), StopReason> {
        let word = self.0.get_mut(*length / LANES_PER_WORD).ok_or(StopReason::MultisetOverflow)?;
        *word |= u128::from(element + 1) << (WORD_BITS - LANE_BITS * (1 + *length % LANES_PER_WORD));
        *length += 1;
        Ok(())
    }
}

/// The half paths with the same last class and the same relevant classes.
#[derive(Clone)]
pub struct State<N, const WORDS: usize> {
    /// The class of each relevant vertex. The last vertex is excluded.
    pub visited: Multiset<WORDS>,
    pub count: N,
}

/// Sorts `states`, and sums the counts of equal multisets. The stable sort is faster on concatenated sorted lists.
pub fn merge_states<N: PathCount, const WORDS: usize>(
    states: &mut Vec<State<N, WORDS>>,
) -> Result<(), StopReason> {
    states.sort_by_key(|state| state.visited);
    let mut outcome = Ok(());
    states.dedup_by(|state, retained| {
        let is_duplicate = state.visited == retained.visited;
        if is_duplicate {
            outcome = outcome.and(retained.count.try_add(&state.count));
        }
        is_duplicate
    });
    outcome
}

pub fn sum_counts<N: PathCount, const WORDS: usize>(states: &[State<N, WORDS>]) -> Result<N, StopReason> {
    N::try_sum(states.iter().map(|state| &state.count))
}
