//! Reductions that remove edges which no solution uses, so that the sweep has a narrower frontier.

use plugdp_core::csr::CsrLists;
use plugdp_core::graph::{
    Hypergraph, Vertex, compute_distances, find_biconnected_components, label_strongly_connected_components,
};

use super::view::ModelView;
use crate::board::Board;

/// The limit on the entries of [`TerminalDistances`]: enough for two terminals on the largest board.
const MAX_DISTANCE_COUNT: usize = 2 * Board::MAX_CELLS;

/// For each pair of terminals, the distances from its source to every vertex, and from every vertex to its target.
struct TerminalDistances(Vec<PairDistances>);

struct PairDistances {
    from_source: Vec<u32>,
    to_target: Vec<u32>,
    shortest_path_length: usize,
}

impl TerminalDistances {
    /// Returns `None` if the table would exceed [`MAX_DISTANCE_COUNT`].
    fn compute(graph: &Hypergraph, terminals: &[Vertex]) -> Option<Self> {
        if terminals.len() * graph.roles.len() > MAX_DISTANCE_COUNT {
            return None;
        }
        let arcs = (0..graph.items().len() as u32).flat_map(|edge| graph.list_arcs(edge));
        let successors = CsrLists::from_pairs(graph.roles.len(), arcs.clone());
        let reversed = graph
            .is_directed
            .then(|| CsrLists::from_pairs(graph.roles.len(), arcs.map(|[tail, head]| [head, tail])));
        let predecessors = reversed.as_ref().unwrap_or(&successors);
        let search_pair = |&[source, target]: &[Vertex; 2]| {
            let from_source = compute_distances(&successors, source);
            let shortest_path_length = from_source[target as usize] as usize;
            PairDistances {
                from_source,
                to_target: compute_distances(predecessors, target),
                shortest_path_length,
            }
        };
        Some(Self(terminals.as_chunks().0.iter().map(search_pair).collect()))
    }

    /// The minimum number of edges that would connect all pairs if their paths could intersect.
    fn sum_shortest_paths(&self) -> usize {
        self.0.iter().map(|pair| pair.shortest_path_length).sum()
    }
}

/// Removes each edge that is on no path between a pair of terminals within the maximum size.
pub fn remove_distant_edges(model: &ModelView, edges: &mut Vec<u32>) {
    remove_dead_arcs(model.graph, model.terminals.as_chunks().0, edges);
    let Some(max_size) = model.options.max_size else { return };
    let Some(distances) = TerminalDistances::compute(model.graph, model.terminals) else { return };
    let max_detour = max_size.saturating_sub(distances.sum_shortest_paths());
    let is_within_detour = |[from, to]: [Vertex; 2]| {
        distances.0.iter().any(|pair| {
            let length = pair.from_source[from as usize] as usize + 1 + pair.to_target[to as usize] as usize;
            length <= max_detour.saturating_add(pair.shortest_path_length)
        })
    };
    edges.retain(|&edge| model.graph.list_arcs(edge).any(is_within_detour));
}

/// Removes the edges of a directed graph that strong connectivity excludes from the paths of `pairs`, each a source and
/// a target. If there is no pair, those are the edges on no cycle.
fn remove_dead_arcs(graph: &Hypergraph, pairs: &[[Vertex; 2]], edges: &mut Vec<u32>) {
    if !graph.is_directed {
        return;
    }
    let get_arc = |edge: u32| [graph.item(edge)[0], graph.item(edge)[1]];
    edges.retain(|&edge| {
        let [tail, head] = get_arc(edge);
        pairs.iter().all(|&[source, target]| head != source && tail != target)
    });
    // An extra arc from its target to its source makes each path a cycle.
    let extra_arcs = pairs.iter().map(|&[source, target]| [target, source]);
    let arcs = Vec::from_iter(edges.iter().copied().map(get_arc).chain(extra_arcs));
    let labels = label_strongly_connected_components(graph.roles.len(), &arcs);
    let is_usable =
        |label: Vertex| pairs.is_empty() || pairs.iter().any(|&[source, _]| labels[source as usize] == label);
    edges.retain(|&edge| {
        let [tail_label, head_label] = get_arc(edge).map(|vertex| labels[vertex as usize]);
        tail_label == head_label && is_usable(tail_label)
    });
}

/// Removes each edge that is on no cycle.
pub fn remove_bridges(model: &ModelView, edges: &mut Vec<u32>) {
    let labels = label_edges_by_biconnected_component(model.graph);
    let mut edge_counts = vec![0; model.graph.roles.len()];
    for &label in &labels {
        edge_counts[label] += 1;
    }
    edges.retain(|&edge| edge_counts[labels[edge as usize]] > 1);
    remove_dead_arcs(model.graph, &[], edges);
}

/// The index of each edge's biconnected component.
pub fn label_edges_by_biconnected_component(graph: &Hypergraph) -> Vec<usize> {
    // A component lists its root last, and precedes the one component in which that vertex is not the root.
    // So an edge has the smaller of its endpoints' labels.
    let mut labels = vec![usize::MAX; graph.roles.len()];
    for (label, component) in
        find_biconnected_components(&graph.neighbours(), 0..labels.len() as Vertex).iter().enumerate()
    {
        for &vertex in &component[..component.len() - 1] {
            labels[vertex as usize] = label;
        }
    }
    graph.items().map(|edge| labels[edge[0] as usize].min(labels[edge[1] as usize])).collect()
}
