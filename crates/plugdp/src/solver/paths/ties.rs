//! Counts the cheapest paths or cycles.
//!
//! They are the simple paths along *tight* arcs, whose costs equal the differences of their endpoints' distances. A cycle
//! of tight arcs costs 0, so the strongly connected components are mostly single vertices, and their paths are enumerated.

use foldhash::HashMap;
use num_bigint::BigUint;
use plugdp_core::csr::CsrLists;
use plugdp_core::graph::{Vertex, list_strongly_connected_components};

use super::a_star::{Branch, Outcome, PathSearch, Root};
use super::costs::Cost;
use crate::solver::work_budget::{SearchResult, Stop, WorkBudget};

/// The limits on the steps within components: for each vertex of the graph, and in total. Beyond them, a sweep of the
/// tight edges is likely to be faster.
const MAX_STEPS_PER_VERTEX: usize = 2000;
const MAX_STEPS: usize = 100_000_000;

/// The number of solutions of `roots` that cost `optimum`. None may cost less.
pub fn count_ties(
    search: &mut PathSearch,
    roots: impl Iterator<Item = Root>,
    optimum: Cost,
    budget: &mut WorkBudget,
) -> SearchResult<BigUint> {
    let mut remaining_steps = MAX_STEPS.min(MAX_STEPS_PER_VERTEX * search.graph().vertex_count());
    let mut ties = BigUint::ZERO;
    for root in roots {
        if let Some(graph) = TightGraph::build(search, root, optimum, budget)? {
            ties += graph.count_paths(&mut remaining_steps, budget)?;
        }
    }
    Ok(ties)
}

/// The tight arcs of one root that lead to an optimal end.
struct TightGraph {
    vertex_count: usize,
    /// The ends are the first vertices.
    end_count: usize,
    source: Vertex,
    arcs: Vec<[Vertex; 2]>,
}

impl TightGraph {
    fn build(
        search: &mut PathSearch,
        root: Root,
        optimum: Cost,
        budget: &mut WorkBudget,
    ) -> SearchResult<Option<Self>> {
        let branch = Branch { root, prefix: &[], excluded: &[] };
        search.start(branch);
        let mut vertices = Vec::new();
        while let Outcome::Found(end) = search.find_next(branch, optimum, budget)? {
            vertices.push(end);
        }
        let end_count = vertices.len();
        let (source, _) = search.get_source(root);
        let mut indices: HashMap<Vertex, Vertex> = vertices.iter().copied().zip(0..).collect();
        let mut arcs = Vec::new();
        let mut head = 0;
        while let Some(&vertex) = vertices.get(head as usize) {
            for predecessor in search.list_tight_predecessors(root, vertex).filter(|_| vertex != source) {
                let tail = *indices.entry(predecessor).or_insert_with(|| {
                    vertices.push(predecessor);
                    vertices.len() as Vertex - 1
                });
                arcs.push([tail, head]);
            }
            head += 1;
        }
        Ok(indices.get(&source).map(|&source| Self { vertex_count: vertices.len(), end_count, source, arcs }))
    }

    fn count_paths(&self, remaining_steps: &mut usize, budget: &mut WorkBudget) -> SearchResult<BigUint> {
        let successors = CsrLists::from_pairs(self.vertex_count, self.arcs.iter().copied());
        // The paths whose last vertex is their only one in its component. A count is freed once it is passed on.
        let mut entry_counts = vec![BigUint::ZERO; self.vertex_count];
        entry_counts[self.source as usize] = BigUint::ONE;
        let mut live_bytes = estimate_bytes(&BigUint::ONE);
        let mut states = vec![VertexState::Outside; self.vertex_count];
        let mut stack = Vec::new();
        let mut total = BigUint::ZERO;
        for component in list_strongly_connected_components(self.vertex_count, &self.arcs).iter() {
            budget.check_memory(live_bytes)?;
            component.iter().for_each(|&vertex| states[vertex as usize] = VertexState::Available);
            for &entry in component {
                let count = std::mem::take(&mut entry_counts[entry as usize]);
                live_bytes -= estimate_bytes(&count);
                let mut next = (count != BigUint::ZERO).then_some(entry);
                loop {
                    if let Some(vertex) = next.take() {
                        *remaining_steps = remaining_steps
                            .checked_sub(usize::from(component.len() > 1))
                            .ok_or(Stop::Abandoned)?;
                        budget.spend(1)?;
                        if (vertex as usize) < self.end_count {
                            total += &count;
                        }
                        states[vertex as usize] = VertexState::OnPath;
                        stack.push((vertex, successors.get(vertex as usize).iter()));
                    }
                    let Some((vertex, heads)) = stack.last_mut() else { break };
                    match heads.next().map(|&head| (head, states[head as usize])) {
                        Some((head, VertexState::Available)) => next = Some(head),
                        Some((_, VertexState::OnPath)) => {}
                        Some((head, VertexState::Outside)) => {
                            let head_count = &mut entry_counts[head as usize];
                            live_bytes -= estimate_bytes(head_count);
                            *head_count += &count;
                            live_bytes += estimate_bytes(head_count);
                        }
                        None => {
                            states[*vertex as usize] = VertexState::Available;
                            stack.pop();
                        }
                    }
                }
            }
        }
        Ok(total)
    }
}

#[derive(Clone, Copy)]
enum VertexState {
    /// In a later component. No arc leads to an earlier one.
    Outside,
    Available,
    OnPath,
}

fn estimate_bytes(count: &BigUint) -> usize {
    count.bits().div_ceil(8) as usize
}
