//! A rule of paths or cycles, on a graph with a midpoint vertex on each edge.

use std::sync::Arc;

use super::definition::{Move, Rule};
use super::marks::Marks;
use super::shape::Shape;
use crate::plan::Step;

/// Lets a path pass through a midpoint, but neither start nor end there. Between two cells, the frontier then has
/// only midpoints, which are the edge plugs of textbook plug DP.
pub struct Subdivided(pub Arc<dyn Rule>);

impl Subdivided {
    /// The label of a midpoint.
    pub const MIDPOINT: u32 = 1;
}

impl Rule for Subdivided {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let is_midpoint = step.sites[0].label == Self::MIDPOINT;
        let has_incoming_edge = marks.get(0) == 1;
        self.0.moves(step, marks, &mut |candidate| {
            let has_outgoing_edge = !candidate.choice.items.is_empty();
            if !is_midpoint
                || (has_outgoing_edge == has_incoming_edge && candidate.choice.vertex == has_incoming_edge)
            {
                emit(candidate);
            }
        });
    }
}
