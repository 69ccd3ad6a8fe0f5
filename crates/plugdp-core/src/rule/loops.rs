//! Disjoint cycles.

use super::definition::{Move, Outlook, Rule};
use super::degree_two::{DegreeRequirement, build_shape, for_each_edge_selection};
use super::distance_bound::DistanceLowerBound;
use super::join::Join;
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::plan::{Site, Step};

/// Edge sets in which every vertex has degree 0 or 2.
///
/// In a planar sweep, a ray from a closing loop back along the frontier crosses one path at each endpoint, so an odd
/// number of endpoints means that another loop encloses it. An even number could hide two enclosing loops, but the
/// inner one is then rejected when it closes.
pub struct Loops {
    /// Whether the states have link patterns. If any loop may close at any time, connectivity is irrelevant.
    pub is_linked: bool,
    /// Whether one loop may enclose another. If not, `is_linked` must be set.
    pub allows_nesting: bool,
    pub is_directed: bool,
    pub lower_bound: DistanceLowerBound,
}

impl Loops {
    /// Undirected loops, which may be nested.
    pub fn undirected(is_linked: bool) -> Self {
        Self {
            is_linked,
            allows_nesting: true,
            is_directed: false,
            lower_bound: DistanceLowerBound::default(),
        }
    }
}

impl Rule for Loops {
    fn shape(&self) -> Shape {
        let shape = build_shape(self.is_directed, 0);
        if self.is_linked { shape } else { Shape::marks(shape.marks) }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let closing_fate = if self.allows_nesting { Fate::Sealed } else { Fate::Outermost };
        for_each_edge_selection(step, marks, DegreeRequirement::DEGREE_TWO, |selection| {
            if selection.degree == 1 {
                return;
            }
            if !self.is_linked || !selection.changes_links() {
                return emit(selection.to_move(0, None));
            }
            for fate in [Fate::Open, closing_fate] {
                emit(selection.to_move(0, Some(Link::new(selection.sites, fate))));
            }
        });
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        self.lower_bound.min_remaining_edges(state, 0)
    }

    fn as_join(&self) -> Option<&dyn Join> {
        if self.is_linked { None } else { Some(self) }
    }
}

impl Join for Loops {
    fn join_marks(&self, site: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        if let Some(merged) = DegreeRequirement::DEGREE_TWO.merge_copies(site, marks, self.is_directed) {
            emit(merged, None);
        }
    }

    fn enumerates_edge_pairs(&self) -> bool {
        true
    }
}
