//! Carries the sums of the [measures](crate::graph::Measure) along with the components of a link pattern.
//!
//! ```text
//!     ╭───╮   ╭───────╮                          ╭───────────╮
//!     p   v   b       q      joining v and b     p   b       q
//!     3   0   4       0                          7   0       0
//! ```
//!
//! The lowest slot of each component, or in a partition of each district, stores its sum. A vertex is counted when it
//! enters the pattern, or under `Shape::has_tentative_endpoints`, when it is eliminated.
//!
//! The *structure* of a state is all but its sums. Many states share one, so its successors are computed once, each with
//! the terms that give its sums.

use std::ops::Range;

use foldhash::HashMap;

use super::bits::{Bits, iter_set_bits};
use super::packing::{MeasureField, Packing};
use super::pattern_update::iter_components;
use crate::graph::MeasureBound;
use crate::plan::{Step, StepMeasure};
use crate::rule::{Marks, Move};

/// A cache with more terms is cleared.
const MAX_TERM_COUNT: usize = 1 << 18;

/// The vertices that one move counts, and the components that it merges.
#[derive(Clone, Copy, Debug)]
pub struct MeasureUpdate {
    /// Whether the move produces a merged component, which may be open or closed.
    has_component: bool,
    /// The slots of the endpoints whose components merge.
    joins: u64,
    /// The slots of those among them that stop being endpoints.
    closes: u64,
    /// The slots of the new endpoints of the merged component.
    opens: u64,
    /// The sites that count in the merged component.
    merged_sites: u64,
    /// The sites that become endpoints outside it.
    singleton_sites: u64,
}

impl MeasureUpdate {
    pub fn new(packing: &Packing, step: &Step, old_marks: Marks, rule_move: &Move) -> Self {
        let linked_sites = rule_move.link.map_or(0, |link| link.sites);
        let old_endpoints = old_marks.find_endpoints(step);
        let new_endpoints = rule_move.marks.find_endpoints(step) & !1;
        let counted_sites = if packing.shape.has_tentative_endpoints {
            rule_move.choice.vertex.into()
        } else {
            (linked_sites | new_endpoints) & !old_endpoints
        };
        Self {
            has_component: linked_sites != 0,
            joins: to_slots(step, linked_sites & old_endpoints),
            closes: to_slots(step, old_endpoints & !new_endpoints),
            opens: to_slots(step, linked_sites & new_endpoints & !old_endpoints),
            merged_sites: counted_sites & linked_sites,
            singleton_sites: counted_sites & !linked_sites,
        }
    }
}

fn to_slots(step: &Step, sites: u64) -> u64 {
    iter_set_bits(sites).map(|site| 1 << step.sites[site].slot).sum()
}

/// One successor of a structure.
struct StructureSuccessor<const W: usize> {
    transition_index: u32,
    structure: Bits<W>,
    /// The bits of the sums that no term reads.
    retained_mask: Bits<W>,
    /// Equally many for each measure in turn.
    terms: Range<u32>,
}

/// The sum of one component of a successor, in one measure.
#[derive(Clone, Copy)]
struct SumTerm {
    /// The slots whose sums it adds.
    source_slots: u64,
    increment: u64,
    /// What it must still gain to become connected.
    detour: u32,
    /// The slot that stores it, or `None` if the component is closed.
    target_slot: Option<u8>,
}

/// A component after a move, which is closed if it has no endpoint.
#[derive(Clone, Copy)]
struct Component {
    endpoints: u64,
    /// The lowest slot of each earlier component that it contains.
    source_slots: u64,
    counted_sites: u64,
}

/// The successors of the structures at one step.
#[derive(Default)]
pub struct SumCache<const W: usize> {
    /// The bits of all sums.
    pub sums_mask: Bits<W>,
    index_ranges: HashMap<Bits<W>, Range<u32>>,
    successors: Vec<StructureSuccessor<W>>,
    terms: Vec<SumTerm>,
    /// Empty between calls, and retained for its capacity.
    components: Vec<Component>,
}

impl<const W: usize> SumCache<W> {
    pub fn new(packing: &Packing) -> Self {
        let fields = packing.list_measure_fields();
        let sums_mask = fields.fold(Bits::ZERO, |mask, field| mask | field.mask(0..=packing.slot_count));
        Self { sums_mask, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.index_ranges.clear();
        self.successors.clear();
        self.terms.clear();
    }

    pub fn bytes(&self) -> usize {
        self.index_ranges.capacity() * (size_of::<Bits<W>>() + 10)
            + self.successors.capacity() * size_of::<StructureSuccessor<W>>()
            + self.terms.capacity() * size_of::<SumTerm>()
    }

    /// The indices of the successors of `structure`, if they are cached.
    #[inline]
    pub fn find_successors(&self, structure: Bits<W>) -> Option<Range<u32>> {
        self.index_ranges.get(&structure).cloned()
    }

    /// Caches the `successors` of `structure`, each with its transition's index and update, and returns their indices.
    pub fn insert_successors(
        &mut self,
        packing: &Packing,
        step: &Step,
        structure: Bits<W>,
        successors: impl Iterator<Item = (Bits<W>, u32, MeasureUpdate)>,
    ) -> Range<u32> {
        if self.terms.len() > MAX_TERM_COUNT {
            self.clear();
        }
        let first_index = self.successors.len() as u32;
        for (successor, transition_index, update) in successors {
            let [before, after] =
                [&structure, &successor].map(|state| &state.bytes()[packing.component_range()]);
            append_components(step, update, before, after, &mut self.components);
            let pattern = &successor.bytes()[packing.pattern_range()];
            let first_term = self.terms.len() as u32;
            for measure in &step.measures {
                self.terms
                    .extend(self.components.iter().map(|component| component.to_term(measure, pattern)));
            }
            let source_slots = self.components.drain(..).map(|component| component.source_slots).sum();
            let fields = packing.list_measure_fields();
            let retained_mask =
                fields.fold(self.sums_mask, |mask, field| mask & !field.mask(iter_set_bits(source_slots)));
            let terms = first_term..self.terms.len() as u32;
            self.successors.push(StructureSuccessor {
                transition_index,
                structure: successor,
                retained_mask,
                terms,
            });
        }
        let range = first_index..self.successors.len() as u32;
        self.index_ranges.insert(structure, range.clone());
        range
    }

    /// Calls `visit` with each successor of `state` that can meet the bounds, and with the index of its transition.
    /// `indices` are those of the successors of its structure.
    #[inline]
    pub fn for_each_successor(
        &self,
        packing: &Packing,
        step: &Step,
        state: Bits<W>,
        indices: Range<u32>,
        mut visit: impl FnMut(Bits<W>, u32),
    ) {
        for cached in &self.successors[indices.start as usize..indices.end as usize] {
            let mut successor = cached.structure | state & cached.retained_mask;
            let mut terms = &self.terms[cached.terms.start as usize..cached.terms.end as usize];
            let term_count =
                if step.measures.len() == 1 { terms.len() } else { terms.len() / step.measures.len() };
            let is_valid = step.measures.iter().zip(packing.list_measure_fields()).all(|(measure, field)| {
                let sums = MeasureSums { measure, field, slot_count: packing.slot_count };
                sums.apply_terms(terms.split_off(..term_count).unwrap_or_default(), &state, &mut successor)
            });
            if is_valid {
                visit(successor, cached.transition_index);
            }
        }
    }
}

/// Appends the components that `update` changes, given the patterns `before` and `after` it. A partition has bounds
/// that concern all its districts at once, so the others follow.
fn append_components(
    step: &Step,
    update: MeasureUpdate,
    before: &[u8],
    after: &[u8],
    components: &mut Vec<Component>,
) {
    let find_sources = |slots| iter_components(before, slots).map(u64::isolate_lowest_one).sum::<u64>();
    let endpoints = iter_components(before, update.joins).sum::<u64>() & !update.closes | update.opens;
    let merged =
        Component { endpoints, source_slots: find_sources(update.joins), counted_sites: update.merged_sites };
    if update.has_component && endpoints == 0 {
        components.push(merged);
    }
    let changed_slots = endpoints | to_slots(step, update.singleton_sites);
    let changed = iter_components(after, changed_slots);
    let other_slots =
        step.partition.as_ref().map_or(0, |frontier| frontier.slots & !changed.clone().sum::<u64>());
    components.extend(changed.chain(iter_components(after, other_slots)).map(|endpoints| {
        let is_member = |&site: &usize| endpoints >> step.sites[site].slot & 1 == 1;
        let mut component = Component {
            endpoints,
            source_slots: find_sources(endpoints & !changed_slots),
            counted_sites: iter_set_bits(update.singleton_sites)
                .filter(is_member)
                .map(|site| 1 << site)
                .sum(),
        };
        if endpoints & merged.endpoints != 0 {
            component.source_slots |= merged.source_slots;
            component.counted_sites |= merged.counted_sites;
        }
        component
    }));
}

impl Component {
    /// `pattern` is the link pattern, in which a district may be several components. Each must reach another.
    fn to_term(self, measure: &StepMeasure, pattern: &[u8]) -> SumTerm {
        let find_shortest_detour = |linked: u64| {
            let other_slots = iter_set_bits(self.endpoints & !linked);
            let pairs = other_slots.flat_map(|other| iter_set_bits(linked).map(move |slot| (slot, other)));
            pairs.map(|(slot, other)| measure.detours.get_weight(slot, other)).min()
        };
        SumTerm {
            source_slots: self.source_slots,
            increment: iter_set_bits(self.counted_sites)
                .map(|site| u64::from(measure.site_weights[site]))
                .sum(),
            detour: iter_components(pattern, self.endpoints)
                .filter_map(find_shortest_detour)
                .max()
                .unwrap_or(0),
            target_slot: self.endpoints.lowest_one().map(|slot| slot as u8),
        }
    }
}

/// The sums of one measure in a state. The entry after the last slot is 1 once a `Single` component has closed.
struct MeasureSums<'a> {
    measure: &'a StepMeasure,
    field: MeasureField,
    slot_count: usize,
}

impl MeasureSums<'_> {
    /// Sets the sums of `successor` from those of `state`. Returns `false` if a component can no longer meet the bound.
    #[inline(always)]
    fn apply_terms<const W: usize>(
        &self,
        terms: &[SumTerm],
        state: &Bits<W>,
        successor: &mut Bits<W>,
    ) -> bool {
        let Self { measure, field, slot_count } = *self;
        let mut deficit = 0;
        for term in terms {
            let source_sums = iter_set_bits(term.source_slots).map(|slot| u64::from(field.get(state, slot)));
            let exact_sum = (term.increment + source_sums.sum::<u64>()) as usize;
            let sum = match &*measure.bound {
                MeasureBound::Each(counter) => {
                    let can_connect = counter.reduce(exact_sum + term.detour as usize).is_some();
                    let is_allowed = |&sum: &usize| term.target_slot.is_some() || counter.range.contains(sum);
                    let Some(sum) = counter.reduce(exact_sum).filter(|sum| can_connect && is_allowed(sum))
                    else {
                        return false;
                    };
                    sum as u32
                }
                MeasureBound::Single => (exact_sum > 0).into(),
            };
            if let Some(slot) = term.target_slot {
                field.insert(successor, slot.into(), sum);
                deficit += u64::from(measure.min_sum.saturating_sub(sum));
            } else if *measure.bound == MeasureBound::Single && sum > 0 {
                field.insert(successor, slot_count, sum);
            }
        }
        let sum_open_components =
            || (0..slot_count).map(|slot| u64::from(field.get(successor, slot))).sum::<u64>();
        if *measure.bound == MeasureBound::Single {
            // A vertex of weight 1 that comes after the closed component is in an open one, or closes another.
            let is_closed = |state| field.get(state, slot_count) == 1;
            let has_new_weight = || terms.iter().any(|term| term.increment > 0);
            return !is_closed(successor)
                || (sum_open_components() == 0 && !(is_closed(state) && has_new_weight()));
        }
        if measure.is_partitioned {
            return deficit <= measure.remaining_weight;
        }
        // Open components may still merge, so they lack weight only together.
        let min_open_sum = u64::from(measure.min_sum).saturating_sub(measure.remaining_weight);
        deficit == 0 || min_open_sum == 0 || sum_open_components() >= min_open_sum
    }
}
