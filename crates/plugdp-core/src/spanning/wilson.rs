//! Spanning trees in exact proportion to the product of their weights, by the loop-erased walks of Wilson (1996).

use rand::distr::Uniform;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::multigraph::Multigraph;
use crate::graph::Vertex;

pub struct TreeSampler<'a> {
    graph: &'a Multigraph,
    /// Every edge that leaves a vertex and has a positive weight, grouped by that vertex.
    arcs: Vec<Arc>,
    /// For each vertex, the range of its arcs.
    arc_offsets: Vec<usize>,
    /// For each vertex that has arcs, an unbiased distribution over their total weight.
    variates: Vec<Option<Uniform<u128>>>,
    root: Vertex,
    pub has_tree: bool,
}

struct Arc {
    /// The total weight of this arc and the earlier ones of its vertex.
    cumulative_weight: u128,
    edge: u32,
    head: Vertex,
}

impl<'a> TreeSampler<'a> {
    /// `weights` must be below 2^96, so that their sums fit. `graph` must have a vertex.
    pub fn new(graph: &'a Multigraph, weights: &[u128]) -> Self {
        let is_usable = |&edge: &u32| {
            weights[edge as usize] > 0 && matches!(graph.edges[edge as usize], [a, b] if a != b)
        };
        let incident_edges = graph.list_incident_edges((0..graph.edges.len() as u32).filter(is_usable));
        let (reached, _) = graph.search_from_first_vertex(&incident_edges);
        let mut arcs = Vec::with_capacity(incident_edges.element_count());
        let mut arc_offsets = vec![0];
        let mut variates = Vec::with_capacity(graph.vertex_count);
        for (vertex, edges) in (0..).zip(incident_edges.iter()) {
            let mut cumulative_weight = 0;
            for &edge in edges {
                cumulative_weight += weights[edge as usize];
                arcs.push(Arc { cumulative_weight, edge, head: graph.get_other_end(edge, vertex) });
            }
            arc_offsets.push(arcs.len());
            variates.push(Uniform::new(0, cumulative_weight).ok());
        }
        // Any root gives the same distribution, and walks soonest reach one that is central and has a high degree.
        let middle = reached.len() / 2;
        let root = reached.iter().enumerate().max_by_key(|&(index, &vertex)| {
            (incident_edges.get(vertex as usize).len(), std::cmp::Reverse(index.abs_diff(middle)))
        });
        let root = root.map_or(0, |(_, &vertex)| vertex);
        Self { graph, arcs, arc_offsets, variates, root, has_tree: reached.len() == graph.vertex_count }
    }

    /// The edges of the sample at `index`. `on_step` is called for each step of a walk, and may stop it. The tree is
    /// independent of the erased loops, so a limit on the steps causes no bias. It requires `has_tree`.
    pub fn sample_tree<E>(
        &self,
        seed: u64,
        index: u64,
        mut on_step: impl FnMut() -> Result<(), E>,
    ) -> Result<Vec<u32>, E> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(index);
        let vertex_count = self.graph.vertex_count;
        let mut is_in_tree = vec![false; vertex_count];
        is_in_tree[self.root as usize] = true;
        // Overwriting the arc by which a walk last left a vertex erases a loop.
        let mut exit_arcs = vec![0; vertex_count];
        let mut edges = Vec::with_capacity(vertex_count);
        for start in 0..vertex_count {
            let mut vertex = start;
            while !is_in_tree[vertex] {
                on_step()?;
                exit_arcs[vertex] = self.sample_arc(vertex, &mut rng);
                vertex = self.arcs[exit_arcs[vertex]].head as usize;
            }
            vertex = start;
            while !std::mem::replace(&mut is_in_tree[vertex], true) {
                let arc = &self.arcs[exit_arcs[vertex]];
                edges.push(arc.edge);
                vertex = arc.head as usize;
            }
        }
        Ok(edges)
    }

    fn sample_arc(&self, vertex: usize, rng: &mut ChaCha8Rng) -> usize {
        let variate = self.variates[vertex].expect("a connected graph has no isolated vertex").sample(rng);
        let start = self.arc_offsets[vertex];
        start
            + self.arcs[start..self.arc_offsets[vertex + 1]]
                .partition_point(|arc| arc.cumulative_weight <= variate)
    }
}
