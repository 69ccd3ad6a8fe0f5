//! The part of a graph that paths or cycles of limited size can reach, and a depth-first search of it.

use plugdp_core::backward::Selection;
use plugdp_core::graph::Vertex;
use rand::{Rng, RngExt};

use super::arc_graph::{ArcGraph, ArcId, Traversal, to_edge};
use super::endpoints::list_endpoints;
use crate::problem::Model;

/// Its vertices and edges have their own indices.
pub struct Subgraph {
    pub graph: ArcGraph,
    /// The model's index of each vertex, and of each edge.
    pub vertices: Vec<Vertex>,
    pub edges: Vec<u32>,
    /// The vertices at which a solution may start.
    pub sources: Vec<Vertex>,
    /// For each vertex, a lower bound on the edges to an end. It is 0 exactly at the ends.
    pub distances: Vec<u32>,
    /// Whether the solutions are cycles through the only source, which is also the only end.
    pub has_cycles: bool,
}

impl Subgraph {
    /// The edges of `graph` that are on a walk of at most `max_size` edges from a start of `model` to an end.
    pub fn for_paths(model: &Model, graph: &ArcGraph, max_size: usize) -> Self {
        let vertex_count = graph.vertex_count();
        let from_starts =
            graph.count_hops(list_endpoints(&model.route.starts, vertex_count), Traversal::Forward);
        let to_ends = graph.count_hops(list_endpoints(&model.route.ends, vertex_count), Traversal::Backward);
        let measure_walk = |tail: Vertex, head: Vertex| {
            from_starts[tail as usize].saturating_add(to_ends[head as usize]) as usize
        };
        let vertices = Vec::from_iter(
            (0..vertex_count as Vertex).filter(|&vertex| measure_walk(vertex, vertex) <= max_size),
        );
        let mut local_indices = vec![0; vertex_count];
        for (&vertex, index) in vertices.iter().zip(0..) {
            local_indices[vertex as usize] = index;
        }
        let arcs = graph.list_arcs().filter(|&arc| measure_walk(graph.tail(arc), graph.head(arc)) < max_size);
        let mut edges = Vec::from_iter(arcs.map(to_edge));
        edges.sort_unstable();
        edges.dedup();
        let tails = edges
            .iter()
            .flat_map(|&edge| model.graph.item(edge))
            .map(|&vertex| local_indices[vertex as usize]);
        let is_source = |&index: &Vertex| from_starts[vertices[index as usize] as usize] == 0;
        Self {
            graph: ArcGraph::new(vertices.len(), tails.collect(), 0..edges.len() as u32, graph.is_directed()),
            sources: (0..vertices.len() as Vertex).filter(is_source).collect(),
            distances: vertices.iter().map(|&vertex| to_ends[vertex as usize]).collect(),
            vertices,
            edges,
            has_cycles: false,
        }
    }

    /// Calls `visit` on every path from a source that may extend to a solution of at most `max_size` edges, or is one.
    /// `visit` returns whether to extend its path.
    pub fn search<E>(
        &self,
        max_size: usize,
        mut visit: impl FnMut(&[ArcId]) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut is_on_path = vec![false; self.vertices.len()];
        let mut path = Vec::new();
        let mut stack = Vec::new();
        for &source in &self.sources {
            is_on_path[source as usize] = true;
            let mut arcs = self.get_first_arcs(source).iter();
            loop {
                if let Some(&arc) =
                    arcs.find(|&&arc| self.can_extend(arc, max_size - path.len(), &is_on_path))
                {
                    let head = self.graph.head(arc);
                    path.push(arc);
                    if visit(&path)? && head != source && path.len() < max_size {
                        is_on_path[head as usize] = true;
                        stack.push(std::mem::replace(
                            &mut arcs,
                            self.graph.get_arcs(head, Traversal::Forward).iter(),
                        ));
                    } else {
                        path.pop();
                    }
                } else if let Some((arc, remaining_arcs)) = path.pop().zip(stack.pop()) {
                    is_on_path[self.graph.head(arc) as usize] = false;
                    arcs = remaining_arcs;
                } else {
                    break;
                }
            }
            is_on_path[source as usize] = false;
        }
        Ok(())
    }

    /// The arcs that [`Self::search`] examines to extend `path`.
    pub fn measure_step(&self, path: &[ArcId], max_size: usize) -> usize {
        let head = self.graph.head(path[path.len() - 1]);
        let is_leaf = path.len() == max_size || head == self.graph.tail(path[0]);
        if is_leaf { 0 } else { self.graph.get_arcs(head, Traversal::Forward).len() }
    }

    /// The arcs that [`Self::search`] examines, by Knuth's unbiased estimate from `probe_count` random descents.
    pub fn estimate_search_work(&self, max_size: usize, probe_count: usize, rng: &mut impl Rng) -> f64 {
        if self.sources.is_empty() {
            return 0.0;
        }
        let mut is_on_path = vec![false; self.vertices.len()];
        let mut visited = Vec::new();
        let mut total_work = 0.0;
        for _ in 0..probe_count {
            let source = self.sources[rng.random_range(0..self.sources.len())];
            let mut arcs = self.get_first_arcs(source);
            let mut node_count = self.sources.len() as f64;
            is_on_path[source as usize] = true;
            visited.push(source);
            for remaining_size in (1..=max_size).rev() {
                total_work += node_count * arcs.len() as f64;
                let heads = arcs.iter().filter(|&&arc| self.can_extend(arc, remaining_size, &is_on_path));
                let mut heads = heads.map(|&arc| self.graph.head(arc)).filter(|&head| head != source);
                let head_count = heads.clone().count();
                let Some(head) = heads.nth(rng.random_range(0..head_count.max(1))) else { break };
                node_count *= head_count as f64;
                arcs = self.graph.get_arcs(head, Traversal::Forward);
                is_on_path[head as usize] = true;
                visited.push(head);
            }
            visited.drain(..).for_each(|vertex| is_on_path[vertex as usize] = false);
        }
        total_work / probe_count as f64
    }

    /// Whether `path`, which is simple and not empty, is a solution of any size in its canonical direction.
    pub fn is_solution(&self, model: &Model, path: &[ArcId]) -> bool {
        let [first, last] = [path[0], path[path.len() - 1]];
        let [start, end] = [self.graph.tail(first), self.graph.head(last)].map(|vertex| vertex as usize);
        self.distances[end] == 0
            && if self.has_cycles {
                self.graph.is_directed() || to_edge(first) < to_edge(last)
            } else {
                model.is_canonical_path(self.vertices[start], self.vertices[end])
            }
    }

    /// `path` in the model's indices.
    pub fn to_selection(&self, path: &[ArcId]) -> Selection {
        let mut selection = self.graph.to_selection(self.graph.tail(path[0]), path);
        selection.vertices.iter_mut().for_each(|vertex| *vertex = self.vertices[*vertex as usize]);
        selection.items.iter_mut().for_each(|edge| *edge = self.edges[*edge as usize]);
        selection
    }

    /// An undirected cycle in its canonical direction cannot begin with the highest edge of `source`.
    fn get_first_arcs(&self, source: Vertex) -> &[ArcId] {
        let arcs = self.graph.get_arcs(source, Traversal::Forward);
        let skipped_count = usize::from(self.has_cycles && !self.graph.is_directed());
        &arcs[..arcs.len().saturating_sub(skipped_count)]
    }

    fn can_extend(&self, arc: ArcId, remaining_size: usize, is_on_path: &[bool]) -> bool {
        let head = self.graph.head(arc) as usize;
        let distance = self.distances[head] as usize;
        distance < remaining_size && (!is_on_path[head] || (self.has_cycles && distance == 0))
    }
}
