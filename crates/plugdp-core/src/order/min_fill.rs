//! Elimination orders of low treewidth, by the minimum fill-in heuristic.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use crate::csr::CsrLists;
use crate::graph::Vertex;

/// No layer with a wider frontier is worth a join.
pub const MAX_ELIMINATION_DEGREE: usize = 30;

/// The scores of vertices are in units of this fraction of an edge.
const SCORE_SCALE: u32 = 16;

struct EliminationGraph {
    /// Each list is in no order, and may still have eliminated vertices.
    adjacency: Vec<Vec<Vertex>>,
    degrees: Vec<u32>,
    is_eliminated: Vec<bool>,
    edges: foldhash::HashSet<[Vertex; 2]>,
    /// The number of pairs that have been looked up.
    work: usize,
}

impl EliminationGraph {
    fn has_edge(&self, a: Vertex, b: Vertex) -> bool {
        self.edges.contains(&[a.min(b), a.max(b)])
    }

    fn compact_neighbours(&mut self, vertex: Vertex) {
        self.adjacency[vertex as usize].retain(|&other| !self.is_eliminated[other as usize]);
    }

    /// The pairs of neighbours of `vertex` that are not adjacent.
    fn list_fill_edges(&self, vertex: Vertex) -> impl Iterator<Item = [Vertex; 2]> {
        let neighbours = &self.adjacency[vertex as usize];
        let pairs = (0..neighbours.len())
            .flat_map(move |index| neighbours[..index].iter().map(move |&a| [a, neighbours[index]]));
        pairs.filter(|&[a, b]| !self.has_edge(a, b))
    }

    /// The fill-in, plus a little for the degree, or `None` if the degree is too high.
    fn compute_score(&mut self, vertex: Vertex) -> Option<u32> {
        let degree = self.degrees[vertex as usize];
        if degree as usize > MAX_ELIMINATION_DEGREE {
            return None;
        }
        self.compact_neighbours(vertex);
        self.work += (degree * degree / 2 + 4) as usize;
        // A vertex of degree 2 or less never raises the treewidth of a graph that has a cycle.
        let fill_count = if degree <= 2 { 0 } else { self.list_fill_edges(vertex).count() as u32 };
        Some(SCORE_SCALE * fill_count + degree)
    }

    fn eliminate(&mut self, vertex: Vertex) {
        for [a, b] in Vec::from_iter(self.list_fill_edges(vertex)) {
            self.edges.insert([a.min(b), a.max(b)]);
            for (from, to) in [(a, b), (b, a)] {
                self.adjacency[from as usize].push(to);
                self.degrees[from as usize] += 1;
            }
        }
        self.is_eliminated[vertex as usize] = true;
        for &neighbour in &self.adjacency[vertex as usize] {
            self.degrees[neighbour as usize] -= 1;
        }
    }
}

/// Repeatedly eliminates the vertex whose neighbours lack the fewest edges, and makes them a clique. Each score gets up to
/// `noise` edges at random. Returns the order with its work, or `None` if it needs too high a degree.
///
/// `neighbours` must have no duplicates.
pub fn find_min_fill_order(
    neighbours: &CsrLists,
    noise: f64,
    rng: &mut ChaCha8Rng,
) -> Option<(Vec<Vertex>, usize)> {
    let arcs = neighbours.iter().zip(0..).flat_map(|(list, a)| list.iter().map(move |&b| [a, b]));
    let mut graph = EliminationGraph {
        adjacency: neighbours.iter().map(<[_]>::to_vec).collect(),
        degrees: neighbours.iter().map(|list| list.len() as u32).collect(),
        is_eliminated: vec![false; neighbours.len()],
        edges: arcs.filter(|[a, b]| a < b).collect(),
        work: neighbours.element_count(),
    };
    let max_offset = (noise * f64::from(SCORE_SCALE)) as u32;
    let offsets = Vec::from_iter((0..neighbours.len()).map(|_| rng.random_range(0..=max_offset)));
    let mut scores = vec![None; neighbours.len()];
    let mut queue = BinaryHeap::new();
    let mut stale_vertices = Vec::from_iter(0..neighbours.len() as Vertex);
    let mut order = Vec::new();
    while order.len() < neighbours.len() {
        for vertex in stale_vertices.drain(..) {
            let offset = if graph.degrees[vertex as usize] > 2 { offsets[vertex as usize] } else { 0 };
            scores[vertex as usize] = graph.compute_score(vertex).map(|score| score + offset);
            queue.extend(scores[vertex as usize].map(|score| Reverse((score, vertex))));
        }
        let Reverse((score, vertex)) = queue.pop()?;
        if scores[vertex as usize].take_if(|current| *current == score).is_some() {
            graph.eliminate(vertex);
            stale_vertices.extend(&graph.adjacency[vertex as usize]);
            order.push(vertex);
        }
    }
    Some((order, graph.work))
}
