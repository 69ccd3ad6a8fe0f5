//! Counts the pairs of a forward and a backward half path that share only their last vertex.
//!
//! The disjoint pairs are all pairs, less those whose smallest common element is `x`, for each `x`. The latter are
//! the disjoint pairs among the states that contain `x`, once `x` and all larger elements are removed. Removing
//! elements makes states equal, and merging those keeps the work far below the product of the two lists' lengths.

use std::cmp::Reverse;

use super::context::{SearchContext, StopReason};
use super::count::PathCount;
use super::layer::StateList;
use super::multiset::{Multiset, State, merge_states, sum_counts};
use super::quotient::Class;

/// The peak memory of a join, as a multiple of that of its lists.
const MEMORY_FACTOR: usize = 4;

/// A bucket with a larger capacity is freed after use.
const MAX_RETAINED_CAPACITY: usize = 256;

/// A table of the masked join has the sum of each subset of this many states.
const TABLE_BITS: usize = 4;

/// For each element, the states in which it is the maximum.
type Buckets<N, const WORDS: usize> = Vec<Vec<State<N, WORDS>>>;

/// The number of paths that consist of one half from each of `lists`, which must have the same class.
pub fn join_lists<N: PathCount, const WORDS: usize>(
    context: &SearchContext,
    mut lists: [StateList<N, WORDS>; 2],
) -> Result<N, StopReason> {
    for list in &lists {
        list.reservation.resize(MEMORY_FACTOR * list.reservation.bytes())?;
    }
    let element_sizes = renumber_classes(context, &mut lists)?;
    let mut join = Join {
        context,
        masks: vec![0; element_sizes.len()],
        element_sizes,
        bucket_pool: Vec::new(),
        tables: Vec::new(),
        unrecorded_work: 0,
    };
    let count = join.count_disjoint_pairs(lists.each_ref().map(|list| &list.states[..]))?;
    context.add_work(join.unrecorded_work)?;
    // Both halves must end at the same vertex of the class.
    Ok(count / context.graph.class_sizes[lists[0].class as usize].into())
}

/// Replaces the classes that occur in both `lists` with consecutive *elements*, and removes the others. Returns the
/// number of vertices that each element stands for. Rare classes get large elements, which merges more states.
fn renumber_classes<N: PathCount, const WORDS: usize>(
    context: &SearchContext,
    lists: &mut [StateList<N, WORDS>; 2],
) -> Result<Vec<u32>, StopReason> {
    let class_sizes = &context.graph.class_sizes;
    // For each class, one more than its index in `frequencies`, or 0 if it is not there.
    let mut indices = vec![0_u16; class_sizes.len()];
    let mut frequencies = Vec::new();
    for (side, list) in lists.iter().enumerate() {
        for class in list.states.iter().flat_map(|state| state.visited.iter()) {
            let index = &mut indices[class as usize];
            if *index == 0 {
                frequencies.push((class, [0_u64; 2]));
                *index = frequencies.len() as u16;
            }
            frequencies[usize::from(*index - 1)].1[side] += 1;
        }
    }

    let middle_class = lists[0].class;
    let get_size = |class: Class| class_sizes[class as usize] - u32::from(class == middle_class);
    frequencies.retain(|(_, counts)| !counts.contains(&0));
    frequencies.sort_by_key(|&(class, [forward, backward])| {
        (get_size(class) > 1, Reverse(forward.saturating_mul(backward)))
    });
    indices.fill(0);
    for (index, &(class, _)) in frequencies.iter().enumerate() {
        indices[class as usize] = index as u16 + 1;
    }
    let mut elements = Vec::new();
    for list in lists {
        context.add_work(list.states.len() as u64)?;
        for state in &mut list.states {
            elements.extend(state.visited.iter().filter_map(|class| indices[class as usize].checked_sub(1)));
            elements.sort_unstable();
            state.visited = Multiset::EMPTY;
            elements.drain(..).try_for_each(|element| state.visited.push_max(element.into()))?;
        }
        merge_states(&mut list.states)?;
    }
    Ok(frequencies.into_iter().map(|(class, _)| get_size(class)).collect())
}

struct Join<'a, N, const WORDS: usize> {
    context: &'a SearchContext<'a>,
    /// The number of vertices that each element stands for. The elements with several are the largest.
    element_sizes: Vec<u32>,
    /// Empty buckets for each side.
    bucket_pool: Vec<[Buckets<N, WORDS>; 2]>,
    /// For each element, the states of the shorter list that contain it. All are 0 between masked joins.
    masks: Vec<u64>,
    tables: Vec<N>,
    unrecorded_work: u64,
}

impl<N: PathCount, const WORDS: usize> Join<'_, N, WORDS> {
    fn count_disjoint_pairs(&mut self, mut lists: [&[State<N, WORDS>]; 2]) -> Result<N, StopReason> {
        let parameters = &self.context.parameters;
        self.unrecorded_work += (lists[0].len() + lists[1].len()) as u64 + parameters.list_work;
        if self.unrecorded_work > parameters.check_interval_work {
            self.context.add_work(std::mem::take(&mut self.unrecorded_work))?;
        }
        lists.sort_by_key(|states| states.len());
        let has_twins = |state: &State<N, WORDS>| {
            state.visited.get_max().is_some_and(|element| self.element_sizes[element as usize] > 1)
        };
        if lists[0].len() <= parameters.max_masked_states && !lists[0].iter().any(has_twins) {
            return self.count_with_masks(lists[0], lists[1]);
        }

        let create_buckets = || [(); 2].map(|()| vec![Vec::new(); self.element_sizes.len()]);
        let mut buckets = self.bucket_pool.pop().unwrap_or_else(create_buckets);
        let mut element_count = 0;
        for (states, buckets) in lists.iter().zip(&mut buckets) {
            element_count = element_count.max(distribute_states(states.iter().cloned(), buckets));
        }
        let mut intersecting_count = N::default();
        for element in (0..element_count).rev() {
            if buckets.iter().all(|buckets| buckets[element].is_empty()) {
                continue;
            }
            let mut lists = buckets.each_mut().map(|buckets| std::mem::take(&mut buckets[element]));
            lists.iter_mut().try_for_each(merge_states)?;
            if lists.iter().all(|states| !states.is_empty()) {
                intersecting_count.try_add(&self.count_pairs_that_share(element as u32, &lists)?)?;
            }
            for (mut states, buckets) in lists.into_iter().zip(&mut buckets) {
                self.unrecorded_work += states.len() as u64;
                if self.element_sizes[element] > 1 {
                    states.iter_mut().for_each(|state| _ = remove_copies(&mut state.visited, element as u32));
                }
                distribute_states(states.drain(..), buckets);
                if states.capacity() <= MAX_RETAINED_CAPACITY {
                    buckets[element] = states;
                }
            }
        }
        self.bucket_pool.push(buckets);
        Ok(sum_counts(lists[0])?.try_multiply(&sum_counts(lists[1])?)? - intersecting_count)
    }

    /// The number of pairs that share a vertex of `element`, and no vertex of a smaller element. One copy of `element`
    /// has already been removed from each state of `lists`.
    fn count_pairs_that_share(
        &mut self,
        element: u32,
        lists: &[Vec<State<N, WORDS>>; 2],
    ) -> Result<N, StopReason> {
        let size = self.element_sizes[element as usize];
        if size == 1 {
            return self.count_disjoint_pairs([&lists[0], &lists[1]]);
        }
        // Inclusion-exclusion over the number of shared twins. A half with `i` twins has `C(i, k)` subsets of `k`,
        // and by symmetry two such subsets are equal in one pair out of `C(size, k)`.
        let mut sums_by_parity = [N::default(), N::default()];
        for shared_count in 1.. {
            let mut sublists = [Vec::new(), Vec::new()];
            for (states, sublist) in lists.iter().zip(&mut sublists) {
                for &State { mut visited, ref count } in states {
                    let twin_count = 1 + remove_copies(&mut visited, element);
                    if twin_count >= shared_count {
                        let count = count.try_multiply(&N::compute_binomial(twin_count, shared_count)?)?;
                        sublist.push(State { visited, count });
                    }
                }
                merge_states(sublist)?;
            }
            if sublists.iter().any(Vec::is_empty) {
                break;
            }
            let count = self.count_disjoint_pairs([&sublists[0], &sublists[1]])?;
            sums_by_parity[shared_count as usize % 2]
                .try_add(&(count / N::compute_binomial(size, shared_count)?))?;
        }
        let [even_sum, odd_sum] = sums_by_parity;
        Ok(odd_sum - even_sum)
    }

    /// As `count_disjoint_pairs`, if `short_list` has at most 64 states and no twins.
    fn count_with_masks(
        &mut self,
        short_list: &[State<N, WORDS>],
        long_list: &[State<N, WORDS>],
    ) -> Result<N, StopReason> {
        let list_elements = || short_list.iter().map(|state| state.visited.iter());
        for (index, elements) in list_elements().enumerate() {
            elements.for_each(|element| self.masks[element as usize] |= 1 << index);
        }
        self.tables.clear();
        for chunk in short_list.chunks(TABLE_BITS) {
            let offset = self.tables.len();
            self.tables.push(N::default());
            for state in chunk {
                for index in offset..self.tables.len() {
                    self.tables.push(N::try_sum([&self.tables[index], &state.count])?);
                }
            }
        }
        let all_states = u64::MAX.unbounded_shr(64 - short_list.len() as u32);
        let mut count = N::default();
        for state in long_list {
            let mut disjoint_states =
                state.visited.iter().fold(all_states, |mask, element| mask & !self.masks[element as usize]);
            let mut sum = N::default();
            for table in self.tables.chunks(1 << TABLE_BITS) {
                sum.try_add(&table[disjoint_states as usize % (1 << TABLE_BITS)])?;
                disjoint_states >>= TABLE_BITS;
            }
            count.try_add(&sum.try_multiply(&state.count)?)?;
        }
        list_elements().flatten().for_each(|element| self.masks[element as usize] = 0);
        Ok(count)
    }
}

/// Moves each of `states` to the bucket of its maximum, and removes one copy of that. Returns one more than the
/// largest element, or 0 if there is none.
fn distribute_states<N, const WORDS: usize>(
    states: impl Iterator<Item = State<N, WORDS>>,
    buckets: &mut Buckets<N, WORDS>,
) -> usize {
    let mut element_count = 0;
    for mut state in states {
        if let Some(element) = state.visited.pop_max() {
            element_count = element_count.max(element as usize + 1);
            buckets[element as usize].push(state);
        }
    }
    element_count
}

/// Removes the copies of `element`, which must be at least the maximum of `multiset`, and returns their number.
fn remove_copies<const WORDS: usize>(multiset: &mut Multiset<WORDS>, element: u32) -> u32 {
    let mut copy_count = 0;
    while multiset.get_max() == Some(element) {
        multiset.pop_max();
        copy_count += 1;
    }
    copy_count
}
