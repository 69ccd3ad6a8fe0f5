//! The approximate minimum degree order of Amestoy, Davis and Duff (1996), whose terms this module uses.
//!
//! Eliminating a *variable* leaves an *element*: the clique of its neighbours, stored as one list. Variables with
//! the same neighbours merge, and an element that lies within a new one is absorbed by it.

use std::mem::take;

use crate::csr::CsrLists;
use crate::error::Result;
use crate::graph::Vertex;
use crate::runtime::settings::Settings;

/// Once every degree exceeds this, the rest of the graph is treated as a clique.
const MAX_PIVOT_DEGREE: usize = 10_000;

/// A vertex is postponed if its degree exceeds this multiple of the square root of the vertex count, since each
/// update of that degree would scan its neighbours.
const DENSE_DEGREE_FACTOR: usize = 10;

const NONE: u32 = u32::MAX;

/// Vertices that are eliminated together.
pub struct Supernode {
    pub vertices: Vec<Vertex>,
    /// The number of their neighbours after they are eliminated.
    pub boundary_size: usize,
    /// The index of the later supernode that absorbs those neighbours. It is meaningless for the last.
    pub parent: usize,
}

#[derive(Default)]
struct Variable {
    /// The vertices that have merged into this one.
    merged: Vec<Vertex>,
    /// Both lists are in ascending order, and may have entries that no longer exist.
    variables: Vec<Vertex>,
    elements: Vec<u32>,
    /// An upper bound on the number of neighbours outside this variable.
    degree: usize,
    is_postponed: bool,
}

struct Element {
    members: Vec<Vertex>,
    /// The element that absorbed this one, or `NONE`.
    parent: u32,
    /// The total weight of the members outside the element at `compared_element`.
    external_weight: usize,
    compared_element: u32,
}

struct QuotientGraph {
    variables: Vec<Variable>,
    /// The number of vertices of each variable, or 0 if it no longer exists.
    weights: Vec<u32>,
    remaining_weight: usize,
    /// The last element that each variable has joined.
    last_elements: Vec<u32>,
    /// There is one element for each supernode.
    elements: Vec<Element>,
    supernodes: Vec<Supernode>,
}

/// The supernodes in the order of elimination. The last is the root, and may be empty. `neighbours` must be sorted,
/// with no loops or duplicates.
pub fn find_supernodes(neighbours: &CsrLists, settings: &Settings) -> Result<Vec<Supernode>> {
    let mut graph = QuotientGraph::new(neighbours);
    // A stack of variables for each degree. An entry is stale if the degree has changed.
    let mut buckets = vec![Vec::new(); neighbours.len().min(MAX_PIVOT_DEGREE) + 1];
    let mut min_degree = 0;
    let mut updated = Vec::from_iter(0..neighbours.len() as Vertex);
    while min_degree < buckets.len() {
        for vertex in updated.drain(..) {
            let Variable { degree, is_postponed, .. } = graph.variables[vertex as usize];
            if !is_postponed && degree < buckets.len() {
                buckets[degree].push(vertex);
                min_degree = min_degree.min(degree);
            }
        }
        let Some(pivot) = buckets[min_degree].pop() else {
            min_degree += 1;
            continue;
        };
        if graph.weights[pivot as usize] > 0 && graph.variables[pivot as usize].degree == min_degree {
            settings.check_cancelled()?;
            updated.extend(graph.eliminate(pivot));
        }
    }
    Ok(graph.into_supernodes())
}

impl QuotientGraph {
    fn new(neighbours: &CsrLists) -> Self {
        let vertex_count = neighbours.len();
        let variables = neighbours.iter().map(|list| Variable {
            variables: list.to_vec(),
            degree: list.len(),
            is_postponed: list.len() > DENSE_DEGREE_FACTOR * vertex_count.isqrt(),
            ..Variable::default()
        });
        Self {
            variables: variables.collect(),
            weights: vec![1; vertex_count],
            remaining_weight: vertex_count,
            last_elements: vec![NONE; vertex_count],
            elements: Vec::new(),
            supernodes: Vec::new(),
        }
    }

    /// Replaces `pivot` by an element, and returns the members of that.
    fn eliminate(&mut self, pivot: Vertex) -> &[Vertex] {
        let element = self.elements.len() as u32;
        let mut vertices = Vec::new();
        let adjacent = self.remove_variable(pivot, &mut vertices);
        let mut members = adjacent.variables;
        for absorbed in adjacent.elements {
            let absorbed = &mut self.elements[absorbed as usize];
            if absorbed.parent == NONE {
                absorbed.parent = element;
                members.extend(take(&mut absorbed.members));
            }
        }
        members.retain(|&member| {
            self.weights[member as usize] > 0
                && std::mem::replace(&mut self.last_elements[member as usize], element) != element
        });

        let mut active = members.clone();
        active.retain(|&member| !self.variables[member as usize].is_postponed);
        self.compute_external_weights(&active, element);
        let mut keyed = Vec::with_capacity(active.len());
        for member in active {
            match self.prune_adjacency(member, element) {
                // All its neighbours are those of the pivot, so eliminating it adds no edge.
                (0, _) => drop(self.remove_variable(member, &mut vertices)),
                (external_degree, hash) => keyed.push((hash, external_degree, member)),
            }
        }
        keyed.sort_unstable();
        for run in keyed.chunk_by(|a, b| a.0 == b.0) {
            run[1..].iter().for_each(|&(_, _, other)| self.merge_if_equal(run[0].2, other));
        }

        members.retain(|&member| self.weights[member as usize] > 0);
        let boundary_size: usize = members.iter().map(|&member| self.weights[member as usize] as usize).sum();
        self.remaining_weight -= vertices.len();
        for (_, external_degree, member) in keyed {
            let variable = &mut self.variables[member as usize];
            let reach = (external_degree.min(variable.degree) + boundary_size).min(self.remaining_weight);
            variable.degree = reach - self.weights[member as usize] as usize;
            variable.elements.push(element);
        }
        self.supernodes.push(Supernode { vertices, boundary_size, parent: 0 });
        &self
            .elements
            .push_mut(Element { members, parent: NONE, external_weight: 0, compared_element: NONE })
            .members
    }

    /// Appends the vertices of the variable `vertex` to `vertices`.
    fn remove_variable(&mut self, vertex: Vertex, vertices: &mut Vec<Vertex>) -> Variable {
        self.weights[vertex as usize] = 0;
        let variable = take(&mut self.variables[vertex as usize]);
        vertices.push(vertex);
        vertices.extend(&variable.merged);
        variable
    }

    fn compute_external_weights(&mut self, members: &[Vertex], new_element: u32) {
        for &member in members {
            for &index in &self.variables[member as usize].elements {
                let element = &mut self.elements[index as usize];
                if std::mem::replace(&mut element.compared_element, new_element) != new_element {
                    element.external_weight = self.supernodes[index as usize].boundary_size;
                }
                if element.parent == NONE {
                    element.external_weight -= self.weights[member as usize] as usize;
                }
            }
        }
    }

    /// Drops the adjacencies of `member` that `new_element` implies. Returns a bound on its degree outside that
    /// element, and a hash of the remaining adjacencies.
    fn prune_adjacency(&mut self, member: Vertex, new_element: u32) -> (usize, u32) {
        let Variable { variables, elements, .. } = &mut self.variables[member as usize];
        variables.retain(|&other| {
            self.weights[other as usize] > 0 && self.last_elements[other as usize] != new_element
        });
        let mut degree = variables.iter().map(|&other| self.weights[other as usize] as usize).sum();
        elements.retain(|&index| {
            let element = &mut self.elements[index as usize];
            if element.parent == NONE {
                degree += element.external_weight;
                if element.external_weight == 0 {
                    element.parent = new_element;
                    element.members = Vec::new();
                }
            }
            element.parent == NONE
        });
        let hash =
            variables.iter().chain(&*elements).fold(0_u32, |hash, &index| hash.wrapping_mul(65_599) ^ index);
        (degree, hash)
    }

    fn merge_if_equal(&mut self, kept: Vertex, other: Vertex) {
        let [a, b] = [kept, other].map(|vertex| &self.variables[vertex as usize]);
        if a.variables == b.variables && a.elements == b.elements {
            self.weights[kept as usize] += self.weights[other as usize];
            let mut merged = take(&mut self.variables[kept as usize].merged);
            self.remove_variable(other, &mut merged);
            self.variables[kept as usize].merged = merged;
        }
    }

    /// The remaining variables form the root.
    fn into_supernodes(mut self) -> Vec<Supernode> {
        let mut vertices = Vec::new();
        for vertex in 0..self.weights.len() {
            if self.weights[vertex] > 0 {
                self.remove_variable(vertex as Vertex, &mut vertices);
            }
        }
        let root = self.supernodes.len();
        for (supernode, element) in self.supernodes.iter_mut().zip(&self.elements) {
            supernode.parent = root.min(element.parent as usize);
        }
        self.supernodes.push(Supernode { vertices, boundary_size: 0, parent: root });
        self.supernodes
    }
}
