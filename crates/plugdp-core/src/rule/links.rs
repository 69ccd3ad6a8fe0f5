//! Disjoint paths between pairs of terminals, as in Numberlink.

use super::definition::{Move, Outlook, Rule};
use super::degree_two::{DegreeRequirement, build_shape, for_each_edge_selection};
use super::distance_bound::DistanceLowerBound;
use super::join::Join;
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

/// With more pairs, the permutations of their tags leave most values of each block zero.
const MAX_DENSE_PAIR_COUNT: usize = 2;

/// The tag of pair 0. From this tag on, two components with equal tags merge.
pub(super) const FIRST_PAIR_TAG: u8 = 2;

/// A path that ends at a terminal gets the tag of its pair. Once both terminals are eliminated, their two paths are
/// one component with tag 1, which no longer identifies the pair and only has to close. Tagged components cannot
/// merge, and an untagged one may not close, since it would be a cycle.
///
/// The counter is the number of eliminated terminals. It gives each interval between terminals its own patterns.
pub struct Links {
    pub is_directed: bool,
    pub lower_bound: DistanceLowerBound,
}

impl Rule for Links {
    fn shape(&self) -> Shape {
        let mut shape = build_shape(self.is_directed, (2 * u32::from(Link::MAX_TAG)).bit_width());
        shape.sparse = self.lower_bound.terminals.len() > 2 * MAX_DENSE_PAIR_COUNT;
        shape
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let tag = if let Role::Terminal(pair) = step.sites[0].role { FIRST_PAIR_TAG + pair } else { 0 };
        let is_terminal = tag > 0;
        for_each_edge_selection(step, marks, DegreeRequirement::DEGREE_TWO, |selection| {
            if selection.degree != 1 || is_terminal {
                let link = Link { tag, ..Link::new(selection.sites, Fate::Paired) };
                let terminal_count = marks.counters + u32::from(is_terminal);
                emit(selection.to_move(terminal_count, selection.changes_links().then_some(link)));
            }
        });
    }

    fn describe(&self, _counters: u32) -> String {
        String::new()
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        self.lower_bound.min_remaining_edges(state, 0)
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Links {
    fn join_marks(&self, site: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        if let Some(merged) = DegreeRequirement::DEGREE_TWO.merge_copies(site, marks, self.is_directed) {
            emit(merged, (marks.get(0) % 2 == 1).then(|| Link::new(0b11, Fate::Paired)));
        }
    }

    fn enumerates_edge_pairs(&self) -> bool {
        true
    }
}
