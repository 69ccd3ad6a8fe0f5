//! Enumerates the compatible pairs of states of two layers, and the state that each pair becomes.
//!
//! The right side first moves to slots that the left does not use, so that the union of two states is a bitwise or.
//! Each shared vertex then has two copies, which one move of the rule merges. Those moves depend only on the counters and
//! the shared marks, so they are found once for each pair of *groups*: the states that agree in those.

use std::ops::Range;
use std::sync::Arc;

use crate::backend::SweepContext;
use crate::hashed::Shard;
use crate::plan::JoinOp;
use crate::rule::{Branch, Join, MergeRule, Rule};
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::state::pattern_update::{
    PatternUpdate, has_unitable_tag, move_endpoints, unite_tagged_components,
};
use crate::state::transitions::{Positions, TransitionCache};

/// A state with a non-zero value.
#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    /// Its counters and shared marks, and whether it has an endpoint that is not shared.
    group_key: (Bits<W>, bool),
    state: Bits<W>,
    index: u32,
}

pub struct PairSource<'a, const W: usize> {
    context: SweepContext<'a>,
    op: &'a JoinOp,
    /// Each is sorted by group.
    sides: [Vec<Entry<W>>; 2],
    /// The counters, and the marks of both copies of the shared vertices.
    merged_mask: Bits<W>,
    endpoint_mask: Bits<W>,
}

/// One way to merge all shared vertices.
struct MergeSequence<const W: usize> {
    /// The resulting bits within `merged_mask`.
    marks: Bits<W>,
    updates: Range<usize>,
}

/// The working memory of one thread.
struct Merger<const W: usize> {
    caches: Vec<TransitionCache<W>>,
    endpoint_mask: Bits<W>,
    sequences: Vec<MergeSequence<W>>,
    updates: Vec<PatternUpdate>,
    /// The updates of the sequence that is being built.
    prefix: Vec<PatternUpdate>,
}

impl<const W: usize> Merger<W> {
    /// Appends the sequences that continue `prefix` with the merges from `depth` on.
    fn collect_sequences(&mut self, depth: usize, marks: Bits<W>, has_other_endpoints: bool) {
        let Some(cache) = self.caches.get_mut(depth) else {
            let start = self.updates.len();
            self.updates.extend(&self.prefix);
            return self.sequences.push(MergeSequence { marks, updates: start..self.updates.len() });
        };
        let unchanged_marks = marks & !cache.access_mask;
        for index in cache.lookup(marks) {
            let transition = &self.caches[depth].transitions[index];
            let next_marks = unchanged_marks | transition.marks;
            let has_endpoints = has_other_endpoints || next_marks & self.endpoint_mask != Bits::ZERO;
            if transition.pattern_update.is_none_or(|update| update.is_possible(has_endpoints)) {
                let prefix_len = self.prefix.len();
                self.prefix.extend(transition.pattern_update);
                self.collect_sequences(depth + 1, next_marks, has_other_endpoints);
                self.prefix.truncate(prefix_len);
            }
        }
    }
}

impl<'a, const W: usize> PairSource<'a, W> {
    pub fn new(context: SweepContext<'a>, op: &'a JoinOp, layers: [&Shard<W>; 2]) -> Self {
        let packing = context.packing;
        let merged_mask =
            op.merges.iter().fold(packing.counter_mask(), |mask, step| mask | packing.rule_mask(step));
        let endpoint_mask = packing.endpoint_mask(0..packing.slot_count);
        let auxiliary_mask = packing.frontier_mask() & !packing.mask(0..packing.slot_count);
        let unchanged_mask = packing.counter_mask() | auxiliary_mask;
        let sides = [false, true].map(|is_right| {
            let Shard { states, values } = layers[usize::from(is_right)];
            let indices = (0..states.len()).filter(|&index| values.get(index).iter().any(|&word| word != 0));
            let mut entries = Vec::from_iter(indices.map(|index| {
                let state = if is_right {
                    relocate(packing, &op.slot_moves, unchanged_mask, states[index])
                } else {
                    states[index]
                };
                let group_key = (state & merged_mask, state & endpoint_mask & !merged_mask != Bits::ZERO);
                Entry { group_key, state, index: index as u32 }
            }));
            entries.sort_unstable_by_key(|entry| (entry.group_key, entry.index));
            entries
        });
        Self { context, op, sides, merged_mask, endpoint_mask }
    }

    /// The memory for `state_count` states of both sides.
    pub fn count_bytes(state_count: usize) -> usize {
        state_count * size_of::<Entry<W>>()
    }

    /// Ranges of the left side that each have about `pair_count` pairs.
    pub fn split_rows(&self, pair_count: usize) -> impl Iterator<Item = Range<usize>> + use<W> {
        let [row_count, column_count] = self.sides.each_ref().map(Vec::len);
        let task_len = pair_count.div_ceil(column_count.max(1));
        (0..row_count).step_by(task_len).map(move |start| start..row_count.min(start + task_len))
    }

    /// Calls `visit` with the indices of the two states of each pair in `rows`, and with each state that they become.
    #[inline(always)]
    pub fn for_each_pair(&self, rows: Range<usize>, mut visit: impl FnMut([u32; 2], Bits<W>)) {
        let SweepContext { rule, packing, .. } = self.context;
        let join = rule.as_join().expect("only a rule with a join gets a plan with joins");
        let merge_rule: Arc<dyn Rule> = Arc::new(MergeRule(rule.clone()));
        let new_cache = |step| TransitionCache::new(&merge_rule, packing, step, Positions::Slots);
        let mut merger = Merger {
            caches: self.op.merges.iter().map(new_cache).collect(),
            endpoint_mask: self.endpoint_mask,
            sequences: Vec::new(),
            updates: Vec::new(),
            prefix: Vec::new(),
        };
        let is_same_group = |a: &Entry<W>, b: &Entry<W>| a.group_key == b.group_key;
        let right_groups = Vec::from_iter(self.sides[1].chunk_by(is_same_group));
        let has_root = join.has_root();
        let unites_tags = self.sides[1]
            .iter()
            .any(|entry| has_unitable_tag(&entry.state.bytes()[packing.pattern_range()], has_root));
        for left_group in self.sides[0][rows].chunk_by(is_same_group) {
            for &right_group in &right_groups {
                self.find_sequences(join, &mut merger, [left_group[0].group_key, right_group[0].group_key]);
                for sequence in &merger.sequences {
                    let updates = &merger.updates[sequence.updates.clone()];
                    for (left, right) in
                        left_group.iter().flat_map(|left| right_group.iter().map(move |right| (left, right)))
                    {
                        let mut state = (left.state | right.state) & !self.merged_mask | sequence.marks;
                        let pattern = &mut state.bytes_mut()[packing.pattern_range()];
                        if unites_tags {
                            unite_tagged_components(pattern, has_root);
                        }
                        if updates.iter().all(|update| update.apply(pattern)) {
                            visit([left.index, right.index], state);
                        }
                    }
                }
            }
        }
    }

    /// Replaces the sequences of `merger` by those for two groups.
    fn find_sequences(&self, join: &dyn Join, merger: &mut Merger<W>, group_keys: [(Bits<W>, bool); 2]) {
        let packing = self.context.packing;
        merger.sequences.clear();
        merger.updates.clear();
        let branches = group_keys.map(|(marks, has_other_endpoints)| Branch {
            counters: packing.counters(marks),
            has_endpoints: has_other_endpoints || marks & self.endpoint_mask != Bits::ZERO,
        });
        let Some(counters) = join.join_counters(branches) else { return };
        assert!(
            u64::from(counters) >> packing.shape.counter_bits == 0,
            "Join::join_counters returned {counters}, which exceeds Shape::counter_bits = {}",
            packing.shape.counter_bits
        );
        let [(left_marks, left_has_others), (right_marks, right_has_others)] = group_keys;
        let marks = ((left_marks | right_marks) & !packing.counter_mask()).with(0, counters);
        merger.collect_sequences(0, marks, left_has_others || right_has_others);
    }
}

/// Moves the marks and links of `state` to other slots.
fn relocate<const W: usize>(
    packing: Packing,
    slot_moves: &[[u8; 2]],
    unchanged_mask: Bits<W>,
    state: Bits<W>,
) -> Bits<W> {
    let moves = slot_moves.iter().map(|&[from, to]| (usize::from(from), usize::from(to)));
    let mut moved = moves.clone().fold(state & unchanged_mask, |moved, (from, to)| {
        packing.with_mark(moved, to, packing.mark(state, from))
    });
    if packing.shape.linked {
        let endpoint_moves = moves.filter(|&(from, _)| packing.is_odd(state, from));
        move_endpoints(
            &state.bytes()[packing.pattern_range()],
            endpoint_moves,
            &mut moved.bytes_mut()[packing.pattern_range()],
        );
    }
    moved
}
