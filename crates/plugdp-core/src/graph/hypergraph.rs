//! Vertices, their roles, and items.

use super::measure::Measure;
use crate::constraint::{Constraint, Variable};
use crate::csr::CsrLists;

/// The index of a vertex in its graph.
pub type Vertex = u32;

/// The constraint on a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A solution may use the vertex.
    Optional,
    /// Every solution uses the vertex.
    Required,
    /// A path ends at the vertex. The number is the index of its pair of terminals.
    Terminal(u8),
    /// A path visits the vertex. The number is its index in the order of those visits.
    Stop(u8),
    /// An auxiliary vertex that the planner adds, whose step decides only the edge between its other two sites.
    /// A custom rule never receives one.
    Interlude,
}

/// Vertices with roles, and items: the vertex sets, such as edges or tile placements, that solutions consist of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hypergraph {
    pub roles: Vec<Role>,
    /// Each vertex's `Rule::label`. If it is empty, all labels are 0.
    pub labels: Vec<u32>,
    pub constraints: Vec<Constraint>,
    /// Conditions that exclude no solution. The statistic `DegreeMetric::Tallies` counts those that hold.
    pub tallies: Vec<Constraint>,
    /// The conditions on each component. They require a linked rule that links every used vertex.
    pub measures: Vec<Measure>,
    /// Whether a solution chooses every edge within each of its components, which have all the vertices. The rule must
    /// make every frontier vertex an endpoint.
    pub is_partitioned: bool,
    /// Whether each item is an edge from its first member to its second.
    pub is_directed: bool,
    /// The *port* of each edge at its two members: a number below 8 that tells the edges of a vertex apart. It is
    /// empty if the rule needs none.
    pub ports: Vec<[u8; 2]>,
    items: CsrLists,
}

impl Hypergraph {
    pub fn new(roles: Vec<Role>) -> Self {
        Self {
            roles,
            labels: Vec::new(),
            constraints: Vec::new(),
            tallies: Vec::new(),
            measures: Vec::new(),
            is_partitioned: false,
            is_directed: false,
            ports: Vec::new(),
            items: CsrLists::default(),
        }
    }

    #[inline]
    pub fn add_item(&mut self, members: &[Vertex]) {
        self.items.push(members.iter().copied());
    }

    #[inline]
    pub fn item(&self, index: u32) -> &[Vertex] {
        self.items.get(index as usize)
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = &[Vertex]> + Clone {
        self.items.iter()
    }

    /// A graph of the same kind with only `vertices`, which keep their roles, labels and weights. It has no items,
    /// constraints or tallies.
    pub fn select_vertices(&self, vertices: impl Iterator<Item = usize> + Clone) -> Self {
        let select_weights = |measure: &Measure| Measure {
            weights: vertices.clone().map(|vertex| measure.weights[vertex]).collect(),
            bound: measure.bound.clone(),
        };
        Self {
            labels: vertices.clone().filter_map(|vertex| self.labels.get(vertex).copied()).collect(),
            measures: self.measures.iter().map(select_weights).collect(),
            is_partitioned: self.is_partitioned,
            is_directed: self.is_directed,
            ..Self::new(vertices.clone().map(|vertex| self.roles[vertex]).collect())
        }
    }

    /// The graph with the same vertices and only the items at the ascending `indices`. No solution uses the others.
    pub fn select_items(&self, indices: &[u32]) -> Self {
        let mut graph = self.select_vertices(0..self.roles.len());
        for &index in indices {
            graph.add_item(self.item(index));
            graph.ports.extend(self.ports.get(index as usize));
        }
        let renumber = |variable| match variable {
            Variable::Item(item) => {
                indices.binary_search(&item).map(|index| Variable::Item(index as u32)).or(Err(false))
            }
            vertex => Ok(vertex),
        };
        graph.constraints.extend(self.constraints.iter().map(|constraint| constraint.substitute(renumber)));
        graph.tallies.extend(self.tallies.iter().map(|tally| tally.substitute(renumber)));
        graph
    }

    /// The constraints and then the tallies. The steps of a plan check both.
    pub fn list_checked(&self) -> impl Iterator<Item = &Constraint> {
        self.constraints.iter().chain(&self.tallies)
    }

    /// Whether a constraint reads a vertex, so that the rule must report exactly which vertices it uses.
    pub fn has_vertex_constraints(&self) -> bool {
        let mut variables = self.list_checked().flat_map(|constraint| &constraint.variables);
        variables.any(|variable| matches!(variable, Variable::Vertex(_)))
    }

    /// The graph without the vertices that are in no item and not in `retained`, and each other vertex's new index.
    pub fn remove_isolated_vertices(&self, retained: &[Vertex]) -> (Self, Vec<Vertex>) {
        let mut graph = Self::new(Vec::new());
        let mut index_map = Vec::new();
        for (vertex, degree) in (0..).zip(self.degrees()) {
            index_map.push(graph.roles.len() as Vertex);
            if degree > 0 || retained.contains(&vertex) {
                graph.roles.push(self.roles[vertex as usize]);
            }
        }
        for item in self.items() {
            graph.items.push(item.iter().map(|&vertex| index_map[vertex as usize]));
        }
        (graph, index_map)
    }

    /// The vertices that every solution uses, including the terminals.
    pub fn required_vertices(&self) -> impl Iterator<Item = Vertex> + Clone {
        (0..).zip(&self.roles).filter(|&(_, &role)| role != Role::Optional).map(|(vertex, _)| vertex)
    }

    /// The size of a greedy maximal set of disjoint items.
    pub fn greedy_matching_size(&self) -> usize {
        let mut is_covered = vec![false; self.roles.len()];
        let mut item_count = 0;
        for item in self.items() {
            if item.iter().all(|&vertex| !is_covered[vertex as usize]) {
                item_count += 1;
                for &vertex in item {
                    is_covered[vertex as usize] = true;
                }
            }
        }
        item_count
    }

    /// The number of items that contain each vertex.
    pub fn degrees(&self) -> Vec<u32> {
        let mut degrees = vec![0; self.roles.len()];
        for &vertex in self.items().flatten() {
            degrees[vertex as usize] += 1;
        }
        degrees
    }

    /// The tail and the head of each direction in which a path can traverse the edge at `index`.
    pub fn list_arcs(&self, index: u32) -> impl Iterator<Item = [Vertex; 2]> + Clone + use<> {
        let edge = self.item(index);
        [[edge[0], edge[1]], [edge[1], edge[0]]].into_iter().take(if self.is_directed { 1 } else { 2 })
    }

    /// The adjacency lists after replacing each item by a star around its first member. That preserves edges, but
    /// not their directions, and the connected components of larger items.
    pub fn neighbours(&self) -> CsrLists {
        let arcs = self
            .items()
            .flat_map(|item| item[1..].iter().flat_map(|&other| [[item[0], other], [other, item[0]]]));
        CsrLists::from_pairs(self.roles.len(), arcs)
    }
}
