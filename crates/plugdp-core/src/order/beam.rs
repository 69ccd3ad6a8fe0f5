//! Beam search over prefixes of an order. It can reorder dense clusters, which sifting cannot move vertex by vertex.

use foldhash::HashSet;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::subgraph::Subgraph;
use crate::graph::Vertex;
use crate::plan::CostModel;

const ELIMINATED: u8 = u8::MAX;

#[derive(Clone)]
struct OrderPrefix {
    vertices: Vec<Vertex>,
    /// For each vertex, `ELIMINATED` or its touch count, saturating at `CostModel::MAX_TOUCHES`.
    touches: Vec<u8>,
    /// The Zobrist hash of the set of `vertices`. A collision only discards a candidate.
    hash: u64,
    state_count: f64,
    cost: f64,
}

/// A prefix in the beam, extended by one vertex.
struct Candidate {
    score: f64,
    hash: u64,
    prefix_index: usize,
    vertex: usize,
    state_count: f64,
}

impl OrderPrefix {
    /// The state count after eliminating `vertex`, and whether it or a neighbour is on the frontier.
    #[inline]
    fn evaluate_extension(&self, graph: &Subgraph, vertex: usize) -> (f64, bool) {
        let model = &graph.cost_model;
        let mut factor = 1.0;
        let mut max_touches = self.touches[vertex];
        for &neighbour in graph.neighbours.get(vertex) {
            let touches = self.touches[neighbour as usize];
            if touches != ELIMINATED {
                factor = factor * model.vertex_factor(usize::from(touches) + 1)
                    / model.vertex_factor(touches.into());
                max_touches = max_touches.max(touches);
            }
        }
        let state_count = self.state_count * factor / model.vertex_factor(self.touches[vertex].into());
        (state_count * model.terminal_factor(graph.is_terminal[vertex]), max_touches > 0)
    }

    fn extend(&self, graph: &Subgraph, candidate: &Candidate) -> Self {
        let mut extended = self.clone();
        extended.hash = candidate.hash;
        extended.state_count = candidate.state_count;
        extended.cost += candidate.state_count;
        extended.vertices.push(candidate.vertex as Vertex);
        extended.touches[candidate.vertex] = ELIMINATED;
        for &neighbour in graph.neighbours.get(candidate.vertex) {
            let touches = &mut extended.touches[neighbour as usize];
            *touches += u8::from(usize::from(*touches) < CostModel::MAX_TOUCHES);
        }
        extended
    }
}

/// Returns an order of the unpinned vertices, found by keeping the best `beam_width` prefixes of each length.
pub fn run_beam_search(
    graph: &Subgraph,
    beam_width: usize,
    lookahead_steps: f64,
    rng: &mut ChaCha8Rng,
) -> Vec<Vertex> {
    let vertex_hashes: Vec<u64> = (0..graph.vertex_count()).map(|_| rng.random()).collect();
    let touches = vec![0; graph.vertex_count()];
    let mut beam = vec![OrderPrefix { vertices: Vec::new(), touches, hash: 0, state_count: 1.0, cost: 0.0 }];
    let mut candidates = Vec::new();
    let mut seen_hashes = HashSet::default();
    for _ in 0..graph.unpinned_count() {
        candidates.clear();
        for (prefix_index, prefix) in beam.iter().enumerate() {
            let is_frontier_empty =
                prefix.touches.iter().all(|&touches| touches == 0 || touches == ELIMINATED);
            for vertex in (0..graph.unpinned_count()).filter(|&vertex| prefix.touches[vertex] != ELIMINATED) {
                let (state_count, is_near_frontier) = prefix.evaluate_extension(graph, vertex);
                // With an empty frontier, the next component may start at any vertex.
                if is_near_frontier || is_frontier_empty {
                    let score = prefix.cost + lookahead_steps * state_count;
                    let hash = prefix.hash ^ vertex_hashes[vertex];
                    candidates.push(Candidate { score, hash, prefix_index, vertex, state_count });
                }
            }
        }
        candidates.sort_unstable_by(|a, b| {
            a.score.total_cmp(&b.score).then(a.hash.cmp(&b.hash)).then(a.prefix_index.cmp(&b.prefix_index))
        });
        seen_hashes.clear();
        let selected =
            candidates.iter().filter(|candidate| seen_hashes.insert(candidate.hash)).take(beam_width);
        beam = selected.map(|candidate| beam[candidate.prefix_index].extend(graph, candidate)).collect();
    }
    beam.swap_remove(0).vertices
}
