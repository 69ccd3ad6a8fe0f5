//! Non-negative costs of vertices and arcs, and Dijkstra's algorithm.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use ethnum::I256;
use plugdp_core::error::Result;
use plugdp_core::graph::Vertex;
use plugdp_core::runtime::settings::Settings;

use super::arc_graph::{ArcGraph, ArcId, Traversal, to_edge};
use crate::problem::weights::Weights;

/// A negated score.
pub type Cost = u128;

/// The distance of an unreachable vertex. A sum of a few does not overflow.
pub const UNREACHABLE: Cost = Cost::MAX / 8;

/// The limit on the cost of one vertex or edge, which keeps every sum of distances below [`UNREACHABLE`].
const MAX_ELEMENT_COST: Cost = UNREACHABLE >> 26;

#[derive(Clone, Copy)]
pub struct Costs<'a> {
    pub graph: &'a ArcGraph,
    scores: &'a Weights,
}

impl<'a> Costs<'a> {
    /// Whether the negation of each of `scores` is a valid cost.
    pub fn can_represent(scores: &Weights) -> bool {
        let allowed = -I256::from(MAX_ELEMENT_COST)..=I256::ZERO;
        scores.vertices.iter().chain(&scores.items).all(|score| allowed.contains(score))
    }

    /// [`Self::can_represent`] must hold for `scores`.
    pub fn new(graph: &'a ArcGraph, scores: &'a Weights) -> Self {
        Self { graph, scores }
    }

    pub fn get_vertex_cost(&self, vertex: Vertex) -> Cost {
        self.scores.vertices.get(vertex as usize).map_or(0, |&score| to_cost(score))
    }

    /// The cost of the edge of `arc` and of its head.
    pub fn get_arc_cost(&self, arc: ArcId) -> Cost {
        let edge_cost = self.scores.items.get(to_edge(arc) as usize).map_or(0, |&score| to_cost(score));
        edge_cost + self.get_vertex_cost(self.graph.head(arc))
    }

    /// For each vertex, the minimum cost of the arcs of a path from one of `sources`, or to one if `traversal` is
    /// backward. Each source has an initial cost.
    pub fn compute_distances(
        &self,
        sources: impl Iterator<Item = (Cost, Vertex)>,
        traversal: Traversal,
        settings: &Settings,
    ) -> Result<Vec<Cost>> {
        let mut distances = vec![UNREACHABLE; self.graph.vertex_count()];
        // A backward search counts the cost of each vertex on arrival too, where its cache miss overlaps the others.
        let get_excess =
            |vertex| if traversal == Traversal::Backward { self.get_vertex_cost(vertex) } else { 0 };
        let sources = sources.map(|(cost, vertex)| (cost + get_excess(vertex), vertex));
        let sources = sources.inspect(|&(cost, vertex)| distances[vertex as usize] = cost);
        let mut queue =
            BinaryHeap::from_iter(sources.map(|(distance, vertex)| QueueEntry { distance, vertex }));
        while let Some(QueueEntry { distance, vertex }) = queue.pop() {
            if distance > distances[vertex as usize] {
                continue;
            }
            settings.check_cancelled()?;
            for &arc in self.graph.get_arcs(vertex, traversal) {
                let head = self.graph.head(arc);
                let head_distance = distance + self.get_arc_cost(arc);
                if head_distance < distances[head as usize] {
                    distances[head as usize] = head_distance;
                    queue.push(QueueEntry { distance: head_distance, vertex: head });
                }
            }
        }
        for (distance, vertex) in
            distances.iter_mut().zip(0..).filter(|(distance, _)| **distance < UNREACHABLE)
        {
            *distance -= get_excess(vertex);
        }
        Ok(distances)
    }
}

/// The nearest is the greatest. Ignoring `vertex` lets the heap compare without a branch.
struct QueueEntry {
    distance: Cost,
    vertex: Vertex,
}

impl Ord for QueueEntry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.distance.cmp(&self.distance)
    }
}

impl PartialOrd for QueueEntry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for QueueEntry {
    fn eq(&self, other: &Self) -> bool {
        self.distance == other.distance
    }
}

impl Eq for QueueEntry {}

pub fn to_cost(score: I256) -> Cost {
    score.as_i128().unsigned_abs()
}
