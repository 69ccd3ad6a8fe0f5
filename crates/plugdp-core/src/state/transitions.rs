//! The only caller of [`Rule::moves`]: it caches the moves that the constraints allow from each local state.
//!
//! A *local state* is the part of a state that one step accesses: the marks of its sites, the counters, and the
//! auxiliary bits of its checks. The rule does not read the auxiliary bits, so local states that differ only in those
//! share one call.

use std::ops::{Deref, Range};
use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::bits::{Bits, iter_set_bits};
use super::checks::{read_symbol, run_checks};
use super::component_update::ComponentUpdate;
use super::measures::SumCache;
use super::packing::Packing;
use super::pattern_update::PatternUpdate;
use crate::plan::Step;
use crate::rule::{Choice, Fate, Link, Marks, Move, Rule};

/// For a rule with at most this many marks, every local state of a step without checks recurs, so none is evicted.
const MAX_MARKS_WITHOUT_EVICTION: u32 = 64;

/// A cache with at most this many local states is never cleared.
const MAX_LOCAL_STATES_WITHOUT_EVICTION: usize = 1024;

/// A move of the rule, packed.
#[derive(Clone, Debug)]
pub struct Transition<const W: usize> {
    /// The local state after the move.
    pub marks: Bits<W>,
    pub pattern_update: Option<PatternUpdate>,
    /// For [`Fate::Outermost`], the endpoint bits that precede the component. An even number of them must be set.
    preceding_endpoint_mask: Bits<W>,
    component_update: Option<Arc<ComponentUpdate>>,
    pub choice: Choice,
}

/// What the positions in the pattern update of a transition refer to.
#[derive(Clone, Copy)]
pub enum Positions {
    Sites,
    Slots,
}

/// The transitions of a step with checks, before those filter them and add their auxiliary bits.
#[derive(Default)]
struct UncheckedTransitions<const W: usize> {
    /// The indices of the transitions from each local state without its auxiliary bits.
    index_ranges: HashMap<Bits<W>, Range<u32>>,
    transitions: Vec<Transition<W>>,
    /// For each transition, the symbol that each check reads.
    symbols: Vec<u64>,
}

/// The transitions of one step, computed on demand. `R` points to the rule.
pub struct TransitionCache<const W: usize, R = Arc<dyn Rule>> {
    pub step: Arc<Step>,
    /// The bits that the step reads or writes.
    pub access_mask: Bits<W>,
    pub transitions: Vec<Transition<W>>,
    endpoint_mask: Bits<W>,
    /// Empty between calls, and retained for its capacity.
    successor_buffer: Vec<Bits<W>>,
    /// The indices of the transitions from each local state.
    index_ranges: HashMap<Bits<W>, Range<u32>>,
    repetition_indices: HashMap<(u32, usize), u32>,
    has_component_data: bool,
    sum_cache: SumCache<W>,
    lookup_count: usize,
    unchecked: UncheckedTransitions<W>,
    /// The part of `access_mask` that the rule reads or writes.
    rule_mask: Bits<W>,
    rule: R,
    packing: Packing,
    positions: Positions,
}

impl<'a, const W: usize, R: Clone + Deref<Target = dyn Rule + 'a>> TransitionCache<W, R> {
    pub fn new(rule: &R, packing: Packing, step: &Arc<Step>, positions: Positions) -> Self {
        Self {
            step: step.clone(),
            access_mask: packing.access_mask(step),
            transitions: Vec::new(),
            endpoint_mask: packing.endpoint_mask(0..packing.slot_count),
            successor_buffer: Vec::new(),
            index_ranges: HashMap::default(),
            repetition_indices: HashMap::default(),
            has_component_data: packing.has_component_data(),
            sum_cache: match positions {
                Positions::Sites => SumCache::default(),
                Positions::Slots => SumCache::new(&packing),
            },
            lookup_count: 0,
            unchecked: UncheckedTransitions::default(),
            rule_mask: packing.rule_mask(step),
            rule: rule.clone(),
            packing,
            positions,
        }
    }

    /// The indices of the transitions from `state`.
    #[inline(always)]
    pub fn lookup(&mut self, state: Bits<W>) -> Range<usize> {
        let local_state = state & self.access_mask;
        let range = self.index_ranges.get(&local_state).cloned().unwrap_or_else(|| self.compute(local_state));
        range.start as usize..range.end as usize
    }

    /// Appends each successor of `state`, which includes its link pattern, to `successors`, and passes the index of its
    /// transition to `on_transition`. In a partition, an index may repeat. It requires [`Positions::Slots`].
    #[inline(always)]
    pub fn append_successors(
        &mut self,
        state: Bits<W>,
        successors: &mut Vec<Bits<W>>,
        mut on_transition: impl FnMut(u32),
    ) {
        if self.has_component_data {
            self.append_successors_with_data(state, successors, &mut on_transition);
        } else {
            self.append_structure_successors::<false>(state, successors, on_transition);
        }
    }

    /// It is a function of its own so that the loop over plain states stays small.
    #[inline(never)]
    fn append_successors_with_data(
        &mut self,
        state: Bits<W>,
        successors: &mut Vec<Bits<W>>,
        on_transition: &mut impl FnMut(u32),
    ) {
        if self.step.measures.is_empty() {
            return self.append_structure_successors::<true>(state, successors, on_transition);
        }
        let structure = state & !self.sum_cache.sums_mask;
        let indices = self
            .sum_cache
            .find_successors(structure)
            .unwrap_or_else(|| self.cache_structure(structure, successors));
        self.sum_cache.for_each_successor(&self.packing, &self.step, state, indices, |successor, index| {
            successors.push(successor);
            on_transition(index);
        });
    }

    /// Adds `structure` to the cache of sums, and returns the indices of its successors there. It restores `buffer`.
    #[inline(never)]
    fn cache_structure(&mut self, structure: Bits<W>, buffer: &mut Vec<Bits<W>>) -> Range<u32> {
        let first_index = buffer.len();
        let mut indices = SmallVec::<u32, 32>::new();
        self.append_structure_successors::<true>(structure, buffer, |index| indices.push(index));
        let successors = buffer.drain(first_index..).zip(indices).filter_map(|(successor, index)| {
            Some((successor, index, self.transitions[index as usize].component_update.as_ref()?.measures?))
        });
        self.sum_cache.insert_successors(&self.packing, &self.step, structure, successors)
    }

    /// As [`Self::append_successors`], for a state that has no sums.
    #[inline(always)]
    fn append_structure_successors<const HAS_COMPONENT_DATA: bool>(
        &mut self,
        state: Bits<W>,
        successors: &mut Vec<Bits<W>>,
        mut on_transition: impl FnMut(u32),
    ) {
        let range = self.lookup(state);
        for (index, transition) in (range.start as u32..).zip(&self.transitions[range]) {
            let component_update = transition.component_update.as_deref().filter(|_| HAS_COMPONENT_DATA);
            if component_update.is_some_and(|update| !update.applies_to(&self.packing, &state)) {
                continue;
            }
            let marked_state = state & !self.access_mask | transition.marks;
            let successor = successors.push_mut(marked_state);
            let is_valid = transition.pattern_update.as_ref().is_none_or(|update| {
                let is_nested = update.fate == Fate::Outermost
                    && (state & transition.preceding_endpoint_mask).count_ones() % 2 == 1;
                !is_nested
                    && update.is_possible(marked_state & self.endpoint_mask != Bits::ZERO)
                    && update.apply(&mut successor.bytes_mut()[self.packing.pattern_range()])
            });
            if !is_valid {
                successors.pop();
            } else if let Some(update) = component_update {
                let successor = *successor;
                successors.pop();
                let first_index = successors.len();
                update.append_successors(&self.packing, &self.step, &state, successor, successors);
                (first_index..successors.len()).for_each(|_| on_transition(index));
            } else {
                on_transition(index);
            }
        }
    }

    /// As [`Self::append_successors`], but calls `visit` with each index, transition and successor.
    pub fn for_each_successor(
        &mut self,
        state: Bits<W>,
        mut visit: impl FnMut(u32, &Transition<W>, Bits<W>),
    ) {
        let mut successors = std::mem::take(&mut self.successor_buffer);
        let mut indices = SmallVec::<u32, 16>::new();
        self.append_successors(state, &mut successors, |index| indices.push(index));
        for (&successor, &index) in successors.iter().zip(&indices) {
            visit(index, &self.transitions[index as usize], successor);
        }
        successors.clear();
        self.successor_buffer = successors;
    }

    /// Another index for the transition at `index`, which identifies its successor at `ordinal` from 1 on.
    pub fn intern_repetition(&mut self, index: u32, ordinal: usize) -> u32 {
        *self.repetition_indices.entry((index, ordinal)).or_insert_with(|| {
            self.transitions.push(self.transitions[index as usize].clone());
            self.transitions.len() as u32 - 1
        })
    }

    #[cold]
    fn compute(&mut self, local_state: Bits<W>) -> Range<u32> {
        let first_index = self.transitions.len() as u32;
        if self.step.checks.is_empty() {
            let Self { rule, packing, step, positions, transitions, .. } = self;
            append_rule_moves(&**rule, *packing, step, *positions, local_state, transitions);
        } else {
            self.append_checked_moves(local_state);
        }
        let range = first_index..self.transitions.len() as u32;
        self.index_ranges.insert(local_state, range.clone());
        range
    }

    /// Appends the transitions from `local_state` that pass the checks of the step.
    fn append_checked_moves(&mut self, local_state: Bits<W>) {
        let Self { rule, packing, step, positions, unchecked, .. } = self;
        let range = unchecked.index_ranges.entry(local_state & self.rule_mask).or_insert_with(|| {
            let first_index = unchecked.transitions.len();
            append_rule_moves(&**rule, *packing, step, *positions, local_state, &mut unchecked.transitions);
            for transition in &unchecked.transitions[first_index..] {
                unchecked
                    .symbols
                    .extend(step.checks.iter().map(|check| read_symbol(check, &transition.choice)));
            }
            first_index as u32..unchecked.transitions.len() as u32
        });
        for index in range.start as usize..range.end as usize {
            let symbols = &unchecked.symbols[index * step.checks.len()..];
            if let Some(outcome) = run_checks(packing, step, local_state, symbols) {
                let transition = self.transitions.push_mut(unchecked.transitions[index].clone());
                transition.marks = transition.marks | outcome.auxiliary_bits;
                transition.choice.tally += outcome.tally;
            }
        }
    }

    /// Clears the cache if it is large and over a quarter of its lookups have missed, as with very many marks or
    /// auxiliary bits. `new_lookup_count` is the number of lookups since the previous call.
    pub fn evict_if_low_hit_rate(&mut self, new_lookup_count: usize) {
        self.lookup_count += new_lookup_count;
        if (self.packing.shape.marks > MAX_MARKS_WITHOUT_EVICTION || !self.step.checks.is_empty())
            && self.index_ranges.len() > MAX_LOCAL_STATES_WITHOUT_EVICTION
            && self.index_ranges.len() * 4 > self.lookup_count
        {
            self.index_ranges.clear();
            self.transitions.clear();
            self.sum_cache.clear();
            self.lookup_count = 0;
        }
    }

    pub fn bytes(&self) -> usize {
        let UncheckedTransitions { index_ranges, transitions, symbols } = &self.unchecked;
        (self.transitions.capacity() + transitions.capacity()) * size_of::<Transition<W>>()
            + (self.index_ranges.capacity() + index_ranges.capacity()) * (size_of::<Bits<W>>() + 10)
            + symbols.capacity() * size_of::<u64>()
            + self.sum_cache.bytes()
    }
}

/// Packs the moves of `rule` from `local_state`, and appends them to `transitions`.
fn append_rule_moves<const W: usize>(
    rule: &dyn Rule,
    packing: Packing,
    step: &Step,
    positions: Positions,
    local_state: Bits<W>,
    transitions: &mut Vec<Transition<W>>,
) {
    let marks = packing.unpack(step, local_state);
    rule.moves(step, marks, &mut |rule_move| {
        let Some(link) = resolve_link(packing, step, positions, marks, &rule_move) else { return };
        let mut component_update = None;
        if packing.has_component_data() {
            let Some(update) = ComponentUpdate::new(&packing, step, marks, &rule_move, link.update) else {
                return;
            };
            component_update = Some(Arc::new(update));
        }
        transitions.push(Transition {
            marks: packing.pack(step, rule_move.marks),
            pattern_update: link.update,
            preceding_endpoint_mask: packing.endpoint_mask(iter_set_bits(link.preceding_slots)),
            component_update,
            choice: rule_move.choice,
        });
    });
}

#[derive(Default)]
struct ResolvedLink {
    /// `None` if the move changes no pattern.
    update: Option<PatternUpdate>,
    /// For [`Fate::Outermost`], the slots that precede the component.
    preceding_slots: u64,
}

/// Validates a move from `old_marks` and resolves its link. Returns `None` if the link fails for every pattern.
fn resolve_link(
    packing: Packing,
    step: &Step,
    positions: Positions,
    old_marks: Marks,
    rule_move: &Move,
) -> Option<ResolvedLink> {
    let counters = rule_move.marks.counters;
    let counter_bits = packing.shape.counter_bits;
    assert!(
        u64::from(counters) >> counter_bits == 0,
        "Rule::moves emitted counters = {counters}, which exceeds Shape::counter_bits = {counter_bits}"
    );
    let link = match rule_move.link {
        Some(link) => link,
        None if packing.shape.linked => Link::new(0, Fate::Sealed),
        None => return Some(ResolvedLink::default()),
    };
    // Site 0 is eliminated, so it is never an endpoint afterwards.
    let update =
        PatternUpdate::new(link, old_marks.find_endpoints(step), rule_move.marks.find_endpoints(step) & !1);
    if update.always_fails() {
        return None;
    }
    if update.is_identity() {
        return Some(ResolvedLink::default());
    }
    let mut preceding_slots = 0;
    if update.fate == Fate::Outermost {
        preceding_slots = iter_set_bits(update.joins)
            .map(|site| step.sites[site].slots_before)
            .reduce(|a, b| a & b)
            .unwrap_or(0);
    }
    let update = match positions {
        Positions::Sites => update,
        Positions::Slots => update.map_positions(|site| step.sites[site].slot.into()),
    };
    Some(ResolvedLink { update: Some(update), preceding_slots })
}
