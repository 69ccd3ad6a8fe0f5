//! All sets of vertices, and all sets of edges. They are useful with constraints.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::join::{Join, unite_marks};
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

/// Any set of vertices that has the required ones.
pub struct VertexSets;

impl Rule for VertexSets {
    fn shape(&self) -> Shape {
        Shape::marks(1)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        if step.sites[0].role != Role::Required {
            emit(Move { choice: Choice::vertex(false), marks, link: None });
        }
        emit(Move { choice: Choice::vertex(true), marks, link: None });
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for VertexSets {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        emit(marks, None);
    }
}

/// Any set of edges that touches the required vertices. A tracked vertex has mark 1 if it has a chosen edge.
pub struct EdgeSets {
    /// Whether the optional vertices are tracked too, so that `Choice::vertex` is exact.
    pub tracks_all_vertices: bool,
}

impl Rule for EdgeSets {
    fn shape(&self) -> Shape {
        let growth = if self.tracks_all_vertices { 2.0 } else { 1.0 };
        Shape { growth, enumerates_edge_subsets: true, ..Shape::marks(2) }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let is_tracked =
            |role| role == Role::Required || (role == Role::Optional && self.tracks_all_vertices);
        let tracked_mask: u128 = step
            .sites
            .iter()
            .enumerate()
            .map(|(index, site)| u128::from(is_tracked(site.role)) << index)
            .sum();
        for edge_mask in 0..1_u64 << step.items.len() {
            let edges = (0..step.items.len()).filter(|edge| edge_mask >> edge & 1 == 1);
            let touched =
                edges.clone().fold(marks.as_set(), |touched, edge| touched | step.items[edge] & tracked_mask);
            let is_used = touched & 1 == 1;
            if is_used || step.sites[0].role != Role::Required {
                emit(Move {
                    choice: Choice::new(is_used, edges),
                    marks: marks.with_set(touched),
                    link: None,
                });
            }
        }
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for EdgeSets {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        emit(unite_marks(marks), None);
    }
}
