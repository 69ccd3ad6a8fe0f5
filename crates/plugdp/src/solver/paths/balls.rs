//! Divides the short cycles of a graph among small subgraphs, so that no work depends on its width.
//!
//! The *root* of a cycle is its first vertex in a fixed order, and the cycle lies in the root's *ball*: the later vertices
//! within half the maximum size. Vertices of high degree come first, so that few balls contain them (Chiba and Nishizeki).

use plugdp_core::graph::Vertex;

use super::arc_graph::{ArcGraph, to_edge};
use super::subgraph::Subgraph;

/// All lower degrees are in one tier, so that a lattice keeps its order and has few distinct balls.
const MIN_HIGH_DEGREE: usize = 9;

const OUTSIDE: Vertex = Vertex::MAX;

pub struct BallBuilder {
    graph: ArcGraph,
    max_size: usize,
    /// The order is by descending tier, and then by index.
    tiers: Vec<u8>,
    /// Each vertex's index in the current ball, or [`OUTSIDE`].
    local_indices: Vec<Vertex>,
    // The current ball, as in `Subgraph`.
    vertices: Vec<Vertex>,
    edges: Vec<u32>,
    distances: Vec<u32>,
    tails: Vec<Vertex>,
}

impl BallBuilder {
    /// `first_vertex` precedes all others.
    pub fn new(graph: ArcGraph, max_size: usize, first_vertex: Option<Vertex>) -> Self {
        let compute_tier = |vertex| {
            let degree = graph.list_incident_arcs(vertex).count();
            if Some(vertex) == first_vertex { u8::MAX } else { (degree / MIN_HIGH_DEGREE).bit_width() as u8 }
        };
        Self {
            max_size,
            tiers: (0..graph.vertex_count() as Vertex).map(compute_tier).collect(),
            local_indices: vec![OUTSIDE; graph.vertex_count()],
            vertices: Vec::new(),
            edges: Vec::new(),
            distances: Vec::new(),
            tails: Vec::new(),
            graph,
        }
    }

    /// Moves to the ball of `root`, by a breadth-first search that ignores directions. Returns the work.
    pub fn explore(&mut self, root: Vertex) -> usize {
        for vertex in self.vertices.drain(..) {
            self.local_indices[vertex as usize] = OUTSIDE;
        }
        self.edges.clear();
        self.distances.clear();
        self.tails.clear();
        self.local_indices[root as usize] = 0;
        self.vertices.push(root);
        self.distances.push(0);
        let root_tier = self.tiers[root as usize];
        let mut work = 1;
        let mut index = 0;
        while let Some(&distance) = self.distances.get(index as usize)
            && 2 * (distance as usize) < self.max_size
        {
            let can_grow = 2 * (distance as usize + 1) <= self.max_size;
            self.graph.list_incident_arcs(self.vertices[index as usize]).for_each(|arc| {
                work += 1;
                let head = self.graph.head(arc);
                let head_index = &mut self.local_indices[head as usize];
                if *head_index == OUTSIDE && can_grow && (root_tier, head) > (self.tiers[head as usize], root)
                {
                    *head_index = self.vertices.len() as Vertex;
                    self.vertices.push(head);
                    self.distances.push(distance + 1);
                }
                if *head_index != OUTSIDE && *head_index > index {
                    let is_incoming = self.graph.is_directed() && arc % 2 == 1;
                    self.tails.extend(if is_incoming { [*head_index, index] } else { [index, *head_index] });
                    self.edges.push(to_edge(arc));
                }
            });
            index += 1;
        }
        work
    }

    /// The edges of the current ball. Balls of equal shape have the same cycles, in the same order.
    pub fn get_shape(&self) -> &[Vertex] {
        &self.tails
    }

    pub fn to_subgraph(&self) -> Subgraph {
        let edges = 0..self.edges.len() as u32;
        Subgraph {
            graph: ArcGraph::new(self.vertices.len(), self.tails.clone(), edges, self.graph.is_directed()),
            vertices: self.vertices.clone(),
            edges: self.edges.clone(),
            sources: vec![0],
            distances: self.distances.clone(),
            has_cycles: true,
        }
    }
}
