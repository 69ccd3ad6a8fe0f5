//! The *districts* of a partition: for each endpoint, the set of the solution that it will end up in.
//!
//! The link pattern has the connections so far. A second pattern, which is coarser, has the districts. A new component
//! guesses its district, so one move can have several successors, and a state with a wrong guess is dropped when a component closes
//! before the rest of its district. Districts never merge, so an unused edge needs no record, and each has one sum.
//!
//! ```text
//!     ╭───────╮               links        p q r s      the component of s has guessed
//!     p   q   r   s           districts    A B A B      that it will be joined to that of q
//! ```

use smallvec::SmallVec;

use super::bits::Bits;
use super::packing::Packing;
use super::pattern_update::{PatternUpdate, find_component, iter_components, write_cyclic_list};
use crate::graph::Role;
use crate::plan::{PartitionFrontier, Site, Step};
use crate::rule::Choice;

/// What one choice of edges does to the districts. Each `u64` is a set of slots.
#[derive(Clone, Debug)]
pub struct DistrictUpdate {
    pattern_update: Option<PatternUpdate>,
    /// The sites that have a slot before the step.
    before: EdgeEnds,
    /// The sites that have a slot after the step.
    after: EdgeEnds,
    /// The endpoints of each new component.
    new_components: SmallVec<u64, 2>,
}

/// The ends of the edges of a step, all of which have one vertex in common.
#[derive(Clone, Copy, Debug, Default)]
struct EdgeEnds {
    /// That vertex, and the other ends of the chosen edges.
    joined: u64,
    /// The other ends of the remaining edges.
    separated: u64,
}

impl EdgeEnds {
    fn new<'a>(step: &Step, choice: &Choice, sites: impl Iterator<Item = (usize, &'a Site)>) -> Self {
        let common_site = usize::from(step.sites[0].role == Role::Interlude);
        let mut ends = Self::default();
        for (index, site) in sites {
            let edges = (0..step.items.len()).filter(|&edge| step.far_end(edge) == index);
            for is_chosen in edges.map(|edge| choice.items.contains(&(edge as u16))) {
                *if is_chosen { &mut ends.joined } else { &mut ends.separated } |= 1 << site.slot;
            }
            ends.joined |= u64::from(index == common_site) << site.slot;
        }
        ends
    }

    /// Whether `district` has both ends of an unused edge.
    #[inline]
    fn has_unused_edge(self, district: u64) -> bool {
        district & self.joined != 0 && district & self.separated != 0
    }
}

impl DistrictUpdate {
    /// Returns `None` if `choice` has only some of several parallel edges.
    pub fn new(step: &Step, choice: &Choice, pattern_update: Option<PatternUpdate>) -> Option<Self> {
        let before = EdgeEnds::new(step, choice, step.input_sites());
        let after = EdgeEnds::new(step, choice, step.output_sites());
        let new_sites = step.output_sites().filter(|(_, site)| site.touches == 0);
        let singletons = new_sites.map(|(_, site)| 1 << site.slot).filter(|slot| slot & after.joined == 0);
        let joined = Some(after.joined).filter(|&slots| slots != 0 && before.joined == 0);
        let new_components = joined.into_iter().chain(singletons).collect();
        (after.joined & after.separated == 0).then_some(Self {
            pattern_update,
            before,
            after,
            new_components,
        })
    }

    /// Whether the chosen edges are exactly those within a district of `state`, as far as it has both their ends.
    #[inline]
    pub fn applies_to<const W: usize>(&self, packing: &Packing, state: &Bits<W>) -> bool {
        let EdgeEnds { joined, separated } = self.before;
        joined.lowest_one().is_none_or(|slot| {
            find_component(&state.bytes()[packing.component_range()], slot as usize).0 & (joined | separated)
                == joined
        })
    }

    /// Updates the districts as if each new component were alone in its own. Returns `false` if a component closes
    /// before its district.
    #[inline]
    pub fn apply<const W: usize>(&self, packing: &Packing, successor: &mut Bits<W>) -> bool {
        let districts = &mut successor.bytes_mut()[packing.component_range()];
        self.pattern_update.as_ref().is_none_or(|update| update.apply(districts))
    }

    /// Appends `successor`, which [`Self::apply`] derived from `state`, with each guess for the new components.
    #[inline]
    pub fn append_assignments<const W: usize>(
        &self,
        packing: &Packing,
        step: &Step,
        state: &Bits<W>,
        successor: Bits<W>,
        successors: &mut Vec<Bits<W>>,
    ) {
        let frontier = step.partition.as_ref().expect("the plan is that of a partition");
        // The common vertex may lose its slot, so its whole district stands for it.
        let mut ends = self.after;
        if let Some(slot) = self.before.joined.lowest_one() {
            let closed_slots = self.pattern_update.map_or(0, |update| update.closes);
            ends.joined |=
                find_component(&state.bytes()[packing.component_range()], slot as usize).0 & !closed_slots;
        }
        let known_slots = frontier.slots & !self.new_components.iter().sum::<u64>();
        DistrictAssigner { packing, frontier, ends, successors }.assign_districts(
            successor,
            known_slots,
            &self.new_components,
        );
    }
}

/// Enumerates the districts of the new components of one successor.
struct DistrictAssigner<'a, const W: usize> {
    packing: &'a Packing,
    frontier: &'a PartitionFrontier,
    ends: EdgeEnds,
    successors: &'a mut Vec<Bits<W>>,
}

impl<const W: usize> DistrictAssigner<'_, W> {
    /// Each of `new_components` in turn joins a district of `known_slots`, or starts one.
    fn assign_districts(&mut self, state: Bits<W>, known_slots: u64, new_components: &[u64]) {
        let Some((&component, later_components)) = new_components.split_first() else {
            return self.append_state(state);
        };
        let range = self.packing.component_range();
        for district in iter_components(&state.bytes()[range.clone()], known_slots) {
            if !self.ends.has_unused_edge(district | component) {
                let mut merged = state;
                write_cyclic_list(&mut merged.bytes_mut()[range.clone()], district | component, 0);
                self.assign_districts(merged, known_slots | component, later_components);
            }
        }
        self.assign_districts(state, known_slots | component, later_components);
    }

    /// Appends `state` in its canonical form, unless it has too many districts.
    #[inline]
    fn append_state(&mut self, mut state: Bits<W>) {
        let Self { packing, frontier, .. } = *self;
        // An edge within a district is certain to be chosen, so linking its ends now merges equivalent states.
        for &(slot, neighbours) in &frontier.new_edges {
            let district = find_component(&state.bytes()[packing.component_range()], slot.into()).0;
            if district & neighbours != 0 {
                let pattern = &mut state.bytes_mut()[packing.pattern_range()];
                let linked = iter_components(pattern, district & neighbours | 1 << slot).sum();
                write_cyclic_list(pattern, linked, 0);
            }
        }
        let districts = iter_components(&state.bytes()[packing.component_range()], frontier.slots);
        if packing
            .shape
            .max_components
            .is_none_or(|max_count| packing.counters(state) + districts.count() as u32 <= max_count)
        {
            self.successors.push(state);
        }
    }
}
