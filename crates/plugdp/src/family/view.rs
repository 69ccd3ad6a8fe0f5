//! The input of a descriptor's functions.

use std::ops::RangeInclusive;

use plugdp_core::graph::{Hypergraph, Vertex};

use super::route::Route;
use super::spec::ResolvedSpec;
use crate::board::{Board, VertexIndex};

/// A borrowed view of a validated [`Model`](crate::problem::Model), which documents the fields.
pub struct ModelView<'a> {
    pub board: &'a Board,
    pub options: &'a ResolvedSpec,
    pub vertex_index: &'a VertexIndex<'a>,
    pub graph: &'a Hypergraph,
    pub terminals: &'a [Vertex],
    pub route: &'a Route,
    pub allows_single_vertex: bool,
    pub tracks_components: bool,
    pub component_counts: &'a RangeInclusive<usize>,
    pub item_areas: &'a [usize],
}

impl ModelView<'_> {
    /// The least and the greatest number of components, if they have every vertex.
    pub fn bound_spanning_components(&self) -> [usize; 2] {
        let vertex_count = self.graph.roles.len();
        [self.component_counts.start(), self.component_counts.end()]
            .map(|&count| count.max(1).min(vertex_count))
    }

    /// A lower bound on the length of a cycle. Only a graph can have parallel edges.
    pub fn min_cycle_length(&self) -> usize {
        if self.board.graph().is_some() { 2 } else { 3 }
    }
}
