//! Edge sets with their components: forests, and any subgraphs.

use super::definition::{Move, Rule};
use super::edge_subsets::{EdgeChoices, IncidenceTracking, merge_copies};
use super::join::Join;
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::plan::{Site, Step};

/// Edge sets, in which a vertex with no edge is a component too. Without tracking, every frontier vertex is an
/// endpoint, so the state is the link pattern.
#[derive(Clone, Copy, Hash)]
pub struct Subgraph {
    pub is_acyclic: bool,
    /// Whether each component has exactly one vertex with the label [`Self::ROOT`]. It requires `is_acyclic`.
    ///
    /// The roots count as one vertex, so the solutions are the spanning trees of that contracted graph.
    pub is_rooted: bool,
    pub tracking: IncidenceTracking,
}

impl Subgraph {
    pub const ROOT: u32 = 1;
}

impl Rule for Subgraph {
    fn shape(&self) -> Shape {
        self.tracking.shape(0)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let choices = EdgeChoices::new(step, marks, self.tracking, |role| self.tracking.is_untracked(role));
        if choices.is_auxiliary() {
            return choices.emit_auxiliary_moves(self.is_acyclic, emit);
        }
        let (fate, tag) = match step.sites[0].label {
            _ if !self.is_rooted => (Fate::OpenOrSealed, 0),
            Self::ROOT => (Fate::Rooted, 1),
            _ => (Fate::Paired, 0),
        };
        choices.for_each_subset(|subset| {
            if !(self.is_acyclic && subset.has_parallel_edges()) {
                emit(subset.to_move(0, Link { sites: subset.sites, fate, acyclic: self.is_acyclic, tag }));
            }
        });
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Subgraph {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        merge_copies(marks, self.is_acyclic, emit);
    }

    fn has_root(&self) -> bool {
        self.is_rooted
    }
}
