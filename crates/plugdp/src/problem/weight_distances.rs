//! Shortest paths by weight, which bound what a family of paths or cycles must still add to meet a maximum weight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plugdp_core::csr::CsrLists;
use plugdp_core::graph::{Hypergraph, Vertex};
use plugdp_core::rule::DistanceLowerBound;
use plugdp_core::value::DegreeWeights;

use super::model::Model;

/// The distance of an unreachable vertex. A sum of a few does not overflow.
const UNREACHABLE: u64 = u64::MAX / 4;

/// The graph with a length for each edge. An edge includes half the weight of each endpoint, so lengths are in half levels.
pub struct WeightedGraph<'a> {
    graph: &'a Hypergraph,
    terminals: &'a [Vertex],
    lengths: Vec<u64>,
    incident_edges: CsrLists,
}

impl<'a> WeightedGraph<'a> {
    /// Returns `None` if a weight is negative, or if the remaining edges need not join the endpoints in pairs.
    pub fn new(model: &'a Model, weights: &DegreeWeights) -> Option<Self> {
        let Model { graph, terminals, .. } = model;
        if !model.solution_kind().has_paths()
            || model.has_free_end()
            || model.route.has_ordered_stops()
            || weights.vertices.iter().chain(&weights.items).any(|&weight| weight < 0)
        {
            return None;
        }
        let get_weight =
            |weights: &[i64], index: u32| weights.get(index as usize).map_or(0, |&weight| weight as u64);
        let lengths = graph.items().zip(0..).map(|(edge, item)| {
            2 * get_weight(&weights.items, item)
                + get_weight(&weights.vertices, edge[0])
                + get_weight(&weights.vertices, edge[1])
        });
        let memberships = graph.items().zip(0..).flat_map(|(edge, item)| [[edge[0], item], [edge[1], item]]);
        let incident_edges = CsrLists::from_pairs(graph.roles.len(), memberships);
        Some(Self { graph, terminals, lengths: lengths.collect(), incident_edges })
    }

    /// Dijkstra's algorithm, which ignores the directions of edges.
    fn compute_distances(&self, source: Vertex) -> Vec<u64> {
        let mut distances = vec![UNREACHABLE; self.graph.roles.len()];
        let mut queue = BinaryHeap::from([Reverse((0, source))]);
        while let Some(Reverse((distance, vertex))) = queue.pop() {
            if distances[vertex as usize] == UNREACHABLE {
                distances[vertex as usize] = distance;
                for &edge in self.incident_edges.get(vertex as usize) {
                    let endpoints = self.graph.item(edge);
                    queue.push(Reverse((
                        distance + self.lengths[edge as usize],
                        endpoints[0] ^ endpoints[1] ^ vertex,
                    )));
                }
            }
        }
        distances
    }

    /// The landmark is the highest terminal, or else the last vertex, because a sweep is likely to end near it.
    pub fn build_lower_bound(&self) -> Option<DistanceLowerBound> {
        let landmark =
            self.terminals.iter().copied().max().or((0..self.graph.roles.len() as Vertex).next_back())?;
        let distances = self.compute_distances(landmark).into_iter();
        let distances = distances.map(|distance| distance.min(u32::MAX.into()) as u32).collect();
        Some(DistanceLowerBound { distances, terminals: self.terminals.to_vec() })
    }

    /// For a solution that is one path between two terminals: a lower bound on its level if it uses each edge.
    pub fn bound_levels_by_edge(&self) -> Option<Vec<u64>> {
        let &[start, end] = self.terminals else { return None };
        let [from_start, to_end] = [start, end].map(|terminal| self.compute_distances(terminal));
        let levels = self.graph.items().zip(&self.lengths).map(|(edge, length)| {
            let [a, b] = [edge[0] as usize, edge[1] as usize];
            (length + (from_start[a] + to_end[b]).min(from_start[b] + to_end[a])).div_ceil(2)
        });
        (from_start[end as usize] < UNREACHABLE).then(|| levels.collect())
    }
}
