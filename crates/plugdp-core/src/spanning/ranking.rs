//! Spanning trees in descending order of weight, by the method of Gabow (1977).
//!
//! A *subproblem* requires some edges and forbids others, and its heaviest tree has already been visited. Its next
//! tree differs by one exchange of edges. Requiring or forbidding the removed edge then separates those two trees.

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use ethnum::I256;

use super::kruskal::SortedEdge;
use super::multigraph::Multigraph;
use crate::error::Result;
use crate::graph::{Vertex, find_root};
use crate::runtime::{Reservation, Runtime};

#[derive(Clone, Copy, PartialEq, Eq)]
enum EdgeState {
    Unused,
    Used,
    Required,
    Forbidden,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Exchange {
    removed: u32,
    added: u32,
}

/// A subproblem, as a half of the one at `parent`. `None` is the whole problem.
#[derive(Clone, Copy)]
struct Branch {
    parent: Option<usize>,
    exchange: Exchange,
    is_exchanged: bool,
}

/// The second heaviest tree of a subproblem.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// Relative to the heaviest tree of all.
    weight: I256,
    branch_index: Option<usize>,
    exchange: Exchange,
}

struct Ranker<'a> {
    graph: &'a Multigraph,
    weights: &'a [I256],
    sorted_edges: &'a [SortedEdge],
    heaviest_tree: &'a [u32],
    branches: Vec<Branch>,
}

/// Visits the edges of `heaviest_tree` and then of the other trees, until `visit` breaks. It returns the number of
/// bytes that it retains. Each tree takes nearly linear time.
pub fn rank_trees(
    graph: &Multigraph,
    weights: &[I256],
    sorted_edges: &[SortedEdge],
    heaviest_tree: &[u32],
    runtime: &Runtime,
    visit: &mut dyn FnMut(&[u32]) -> ControlFlow<(), usize>,
) -> Result<()> {
    // Each tree adds two branches and one candidate, to vectors that grow by doubling.
    const BYTES_PER_TREE: usize = 2 * (2 * size_of::<Branch>() + size_of::<Candidate>());
    let reservation = Reservation::new(runtime);
    let mut ranker = Ranker { graph, weights, sorted_edges, heaviest_tree, branches: Vec::new() };
    let mut candidates = BinaryHeap::new();
    let mut tree = list_tree_edges(&ranker.list_edge_states(None));
    let mut new_subproblems = vec![(None, I256::ZERO)];
    while let ControlFlow::Continue(retained_bytes) = visit(&tree) {
        reservation.grow(retained_bytes + BYTES_PER_TREE)?;
        for (branch_index, weight) in new_subproblems.drain(..) {
            if let Some(exchange) = ranker.find_best_exchange(&ranker.list_edge_states(branch_index)) {
                candidates.push(Candidate {
                    weight: weight + ranker.get_gain(exchange),
                    branch_index,
                    exchange,
                });
            }
        }
        let Some(Candidate { weight, branch_index: parent, exchange }) = candidates.pop() else { break };
        for (is_exchanged, weight) in [(false, weight - ranker.get_gain(exchange)), (true, weight)] {
            new_subproblems.push((Some(ranker.branches.len()), weight));
            ranker.branches.push(Branch { parent, exchange, is_exchanged });
        }
        tree = list_tree_edges(&ranker.list_edge_states(Some(ranker.branches.len() - 1)));
    }
    Ok(())
}

fn list_tree_edges(states: &[EdgeState]) -> Vec<u32> {
    let edges = (0..).zip(states).filter(|(_, state)| matches!(state, EdgeState::Used | EdgeState::Required));
    edges.map(|(edge, _)| edge).collect()
}

impl Ranker<'_> {
    fn get_gain(&self, Exchange { removed, added }: Exchange) -> I256 {
        self.weights[added as usize] - self.weights[removed as usize]
    }

    fn list_edge_states(&self, branch_index: Option<usize>) -> Vec<EdgeState> {
        let mut states = vec![EdgeState::Unused; self.graph.edges.len()];
        self.heaviest_tree.iter().for_each(|&edge| states[edge as usize] = EdgeState::Used);
        let ancestors =
            Vec::from_iter(std::iter::successors(branch_index, |&index| self.branches[index].parent));
        for Branch { exchange, is_exchanged, .. } in
            ancestors.into_iter().rev().map(|index| self.branches[index])
        {
            if is_exchanged {
                states[exchange.removed as usize] = EdgeState::Forbidden;
                states[exchange.added as usize] = EdgeState::Used;
            } else {
                states[exchange.removed as usize] = EdgeState::Required;
            }
        }
        states
    }

    /// The best replacement of a tree edge is the heaviest unused edge whose cycle contains it. So each unused edge,
    /// in order, contracts the tree edges that are left on its cycle.
    fn find_best_exchange(&self, states: &[EdgeState]) -> Option<Exchange> {
        let graph = self.graph;
        let incident_edges = graph.list_incident_edges(list_tree_edges(states).into_iter());
        let (order, parent_edges) = graph.search_from_first_vertex(&incident_edges);
        let mut ranks = vec![0; graph.vertex_count];
        (0_u32..).zip(order).for_each(|(rank, vertex)| ranks[vertex as usize] = rank);

        // The root of each contracted set is its vertex that is nearest to the root of the tree.
        let mut parents = Vec::from_iter(0..graph.vertex_count as Vertex);
        let mut best: Option<Exchange> = None;
        let unused_edges =
            self.sorted_edges.iter().filter(|edge| states[edge.index as usize] == EdgeState::Unused);
        for &SortedEdge { index: added, mut ends, .. } in unused_edges {
            loop {
                ends = ends.map(|end| find_root(&mut parents, end));
                if ends[0] == ends[1] {
                    break;
                }
                let lower = ends[usize::from(ranks[ends[0] as usize] < ranks[ends[1] as usize])];
                let exchange = Exchange { removed: parent_edges[lower as usize], added };
                parents[lower as usize] = graph.get_other_end(exchange.removed, lower);
                if states[exchange.removed as usize] == EdgeState::Used
                    && best.is_none_or(|best| self.get_gain(exchange) > self.get_gain(best))
                {
                    best = Some(exchange);
                }
            }
        }
        best
    }
}
