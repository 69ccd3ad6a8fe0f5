//! Keeps two components from merging once an unused edge lies between them, for `Shape::separates_components`.
//!
//! A frontier vertex is *open* if it can still get an edge: it is an endpoint, or its mark is 0 and it stands for
//! whichever component will use it. Any other is *interior*. A state has one [`SlotRelation`], in which
//!
//! - two open vertices are related if their components must never merge, and
//! - an interior vertex is related to the other frontier vertices of its component, which the link pattern omits.
//!
//! ```text
//!     ╭───╮   ╭───╮
//!     │   v   a   │      The step eliminates v, chooses the edge to b, and leaves the edge to a unused.
//!     p   │       q      Afterwards, each of p and b is related to each of a and q.
//!         b
//! ```
//!
//! All endpoints of a component have the same relations, and components that could not merge anyway have none, so
//! equal frontiers have equal bits.

use super::bits::{Bits, iter_set_bits};
use super::packing::Packing;
use super::pattern_update::{find_component, get_tag};
use super::slot_relation::SlotRelation;
use crate::plan::{Site, Step};
use crate::rule::Choice;

/// What one choice of edges does to the relation. Each field is a set of slots.
#[derive(Clone, Copy, Debug, Default)]
pub struct SeparationUpdate {
    /// The eliminated vertex, if it has a slot.
    eliminated: u32,
    /// The eliminated vertex and the other ends of the chosen edges, as far as they have slots before the step.
    joined_before: u32,
    /// The other ends of the chosen edges, after the step.
    joined_after: u32,
    /// The other ends of the remaining edges, after the step. It is empty if the eliminated vertex is unused.
    separated: u32,
}

impl SeparationUpdate {
    pub fn new(step: &Step, choice: &Choice) -> Self {
        let get_input_slot = |site: &Site| if site.touches > 0 { 1 << site.slot } else { 0 };
        let eliminated = get_input_slot(&step.sites[0]);
        let mut update = Self { eliminated, joined_before: eliminated, ..Self::default() };
        for edge in 0..step.items.len() {
            let site = &step.sites[step.far_end(edge)];
            if choice.items.contains(&(edge as u16)) {
                update.joined_before |= get_input_slot(site);
                update.joined_after |= 1 << site.slot;
            } else if choice.vertex {
                update.separated |= 1 << site.slot;
            }
        }
        update
    }

    /// Updates the relation of `successor`, which is `state` with new marks and a new link pattern. Returns `false` if
    /// an unused edge now lies within one component.
    pub fn apply<const W: usize>(&self, packing: &Packing, state: &Bits<W>, successor: &mut Bits<W>) -> bool {
        let [eliminated, joined_before, joined_after, separated] =
            [self.eliminated, self.joined_before, self.joined_after, self.separated].map(u64::from);
        let before = Frontier { packing, state };
        let after = Frontier { packing, state: successor };
        let mut relation = SlotRelation::read(&state.bytes()[packing.relation_range()]);

        // The component of the eliminated vertex.
        let is_interior = before.select_interior(eliminated) != 0;
        let known_members = if is_interior { relation.take_related(eliminated) } else { joined_before };
        let mut interior = before.select_interior(known_members);
        let mut open = before.find_open_members(known_members & !interior, &relation);
        let survivors = open & !eliminated | joined_after;
        let (endpoints, tag) = after.find_linked_endpoints(survivors);
        // Equal tags link two components that share no edge.
        open |= endpoints & !survivors;
        let related = relation.take_related(open);
        interior |= before.select_interior(related);
        let members = endpoints | survivors | interior;
        if related & open != 0 || separated & members != 0 {
            return false;
        }

        if endpoints != 0 {
            let mut conflicts = related & !interior | after.find_open_members(separated, &relation);
            if tag > 0 {
                conflicts = select_slots(conflicts, |slot| get_tag(after.get_pattern(), slot) == 0);
            }
            relation.insert(endpoints, conflicts);
        }
        for slot in iter_set_bits(members & !endpoints) {
            relation.insert(1 << slot, members & !(1 << slot));
        }
        relation.write(&mut successor.bytes_mut()[packing.relation_range()]);
        true
    }
}

/// The marks and the link pattern of a state.
struct Frontier<'a, const W: usize> {
    packing: &'a Packing,
    state: &'a Bits<W>,
}

impl<const W: usize> Frontier<'_, W> {
    fn get_pattern(&self) -> &[u8] {
        &self.state.bytes()[self.packing.pattern_range()]
    }

    fn get_kind(&self, slot: usize) -> VertexKind {
        match self.packing.mark(*self.state, slot) {
            0 => VertexKind::Unused,
            mark if mark % 2 == 1 => VertexKind::Endpoint,
            _ => VertexKind::Interior,
        }
    }

    fn select_interior(&self, slots: u64) -> u64 {
        select_slots(slots, |slot| self.get_kind(slot) == VertexKind::Interior)
    }

    /// The endpoints and the tag of the component of `members`. It has none if no member is an endpoint.
    fn find_linked_endpoints(&self, members: u64) -> (u64, u8) {
        let endpoint = iter_set_bits(members).find(|&slot| self.get_kind(slot) == VertexKind::Endpoint);
        endpoint.map_or((0, 0), |slot| find_component(self.get_pattern(), slot))
    }

    /// The open vertices of the components of `slots`.
    fn find_open_members(&self, slots: u64, relation: &SlotRelation) -> u64 {
        let find_members = |slot: usize| match self.get_kind(slot) {
            VertexKind::Unused => 1 << slot,
            VertexKind::Endpoint => find_component(self.get_pattern(), slot).0,
            VertexKind::Interior => self.find_linked_endpoints(relation.find_related(1 << slot)).0,
        };
        iter_set_bits(slots).fold(0, |members, slot| members | find_members(slot))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum VertexKind {
    Unused,
    Endpoint,
    Interior,
}

fn select_slots(slots: u64, predicate: impl Fn(usize) -> bool) -> u64 {
    iter_set_bits(slots).map(|slot| u64::from(predicate(slot)) << slot).sum()
}
