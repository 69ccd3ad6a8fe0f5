//! Adjacency lists that tell parallel edges, and the two directions of an edge, apart.

use std::collections::VecDeque;

use plugdp_core::backward::Selection;
use plugdp_core::constraint::{Condition, Constraint, Variable};
use plugdp_core::csr::CsrLists;
use plugdp_core::graph::Vertex;

use crate::problem::Model;

/// An edge in one direction: `2 * edge` from its first member to its second, and `2 * edge + 1` in reverse.
pub type ArcId = u32;

pub fn to_edge(arc: ArcId) -> u32 {
    arc / 2
}

pub fn reverse_arc(arc: ArcId) -> ArcId {
    arc ^ 1
}

/// Whether `constraint` says that a solution uses none of its variables.
pub fn is_forbidding(constraint: &Constraint) -> bool {
    *constraint.condition == Condition::Count(0.into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Traversal {
    Forward,
    /// Along the reverse of each arc.
    Backward,
}

pub struct ArcGraph {
    /// The tail of every arc, including those that no list has.
    tails: Vec<Vertex>,
    forward: CsrLists,
    /// `None` if the graph is undirected, so that it would equal `forward`.
    backward: Option<CsrLists>,
}

impl ArcGraph {
    /// `tails` has the two members of each edge. The graph has only `edges`.
    pub fn new(
        vertex_count: usize,
        tails: Vec<Vertex>,
        edges: impl Iterator<Item = u32> + Clone,
        is_directed: bool,
    ) -> Self {
        let to_entry = |arc: ArcId| [tails[arc as usize], arc];
        let entries = edges.map(|edge| [to_entry(2 * edge), to_entry(2 * edge + 1)]);
        if !is_directed {
            let forward = CsrLists::from_pairs(vertex_count, entries.flatten());
            return Self { tails, forward, backward: None };
        }
        let [forward, backward] =
            [0, 1].map(|side| CsrLists::from_pairs(vertex_count, entries.clone().map(|pair| pair[side])));
        Self { tails, forward, backward: Some(backward) }
    }

    /// The graph of `model` with only `edges`, or with all if that is `None`. It omits the edges that a constraint
    /// forbids, and those at a forbidden vertex.
    pub fn from_model(model: &Model, edges: Option<Vec<u32>>) -> Self {
        let graph = &model.graph;
        let mut edges = edges.unwrap_or_else(|| Vec::from_iter(0..graph.items().len() as u32));
        let constraints = graph.constraints.iter().filter(|constraint| is_forbidding(constraint));
        let forbidden: foldhash::HashSet<Variable> =
            constraints.flat_map(|constraint| &constraint.variables).copied().collect();
        if !forbidden.is_empty() {
            edges.retain(|&edge| {
                let endpoints = graph.item(edge).iter().copied().map(Variable::Vertex);
                endpoints.chain([Variable::Item(edge)]).all(|variable| !forbidden.contains(&variable))
            });
        }
        let mut tails = Vec::with_capacity(2 * graph.items().len());
        graph.items().for_each(|edge| tails.extend([edge[0], edge[1]]));
        Self::new(graph.roles.len(), tails, edges.iter().copied(), graph.is_directed)
    }

    pub fn vertex_count(&self) -> usize {
        self.forward.len()
    }

    pub fn is_directed(&self) -> bool {
        self.backward.is_some()
    }

    pub fn tail(&self, arc: ArcId) -> Vertex {
        self.tails[arc as usize]
    }

    pub fn head(&self, arc: ArcId) -> Vertex {
        self.tail(reverse_arc(arc))
    }

    /// The arcs whose tail is `vertex`.
    #[inline]
    pub fn get_arcs(&self, vertex: Vertex, traversal: Traversal) -> &[ArcId] {
        match &self.backward {
            Some(backward) if traversal == Traversal::Backward => backward.get(vertex as usize),
            _ => self.forward.get(vertex as usize),
        }
    }

    /// An arc from `vertex` for each of its edges, whatever their directions.
    pub fn list_incident_arcs(&self, vertex: Vertex) -> impl Iterator<Item = ArcId> {
        let backward_arcs = self.backward.as_ref().map_or_default(|backward| backward.get(vertex as usize));
        self.forward.get(vertex as usize).iter().chain(backward_arcs).copied()
    }

    /// Each vertex's distance in edges from the nearest of the distinct `sources`, or `u32::MAX`.
    pub fn count_hops(&self, sources: impl Iterator<Item = Vertex>, traversal: Traversal) -> Vec<u32> {
        let mut hops = vec![u32::MAX; self.vertex_count()];
        let mut queue = VecDeque::from_iter(sources.inspect(|&source| hops[source as usize] = 0));
        while let Some(vertex) = queue.pop_front() {
            for head in self.get_arcs(vertex, traversal).iter().map(|&arc| self.head(arc)) {
                if hops[head as usize] == u32::MAX {
                    hops[head as usize] = hops[vertex as usize] + 1;
                    queue.push_back(head);
                }
            }
        }
        hops
    }

    /// Every arc that a path can traverse.
    pub fn list_arcs(&self) -> impl Iterator<Item = ArcId> {
        self.forward.iter().flatten().copied()
    }

    /// The path or cycle that leaves `source` along `arcs`.
    pub fn to_selection(&self, source: Vertex, arcs: &[ArcId]) -> Selection {
        let heads = arcs.iter().map(|&arc| self.head(arc)).filter(|&head| head != source);
        Selection {
            vertices: [source].into_iter().chain(heads).collect(),
            items: arcs.iter().copied().map(to_edge).collect(),
            labels: Vec::new(),
        }
    }
}
