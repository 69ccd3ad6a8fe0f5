//! The graph of twin classes. Twins are vertices with equal neighbourhoods, apart from each other. Swapping two twins
//! maps paths to paths, so a state records only how many vertices of each class are visited.

use foldhash::HashMap;

use crate::csr::CsrLists;
use crate::graph::{Vertex, compute_distances};

/// The index of a twin class.
pub type Class = u32;

/// One end of the paths.
pub struct Endpoint {
    /// `None` if any vertex may be this end.
    pub terminal: Option<Class>,
    /// The distance from each class to `terminal`, or 0 if there is none.
    pub distances: Vec<u32>,
}

pub struct QuotientGraph {
    /// The number of vertices in each class.
    pub class_sizes: Vec<u32>,
    /// List `a` has `b` once for each edge between one vertex of class `a` and one other vertex of class `b`.
    pub neighbours: CsrLists,
    /// The start and the end.
    pub endpoints: [Endpoint; 2],
}

impl QuotientGraph {
    /// Each of the `terminals` has a class of its own.
    pub fn new(vertex_neighbours: &CsrLists, terminals: &[Vertex]) -> Self {
        let mut class_sizes = Vec::new();
        // The first two vertices of each class, which are equal if it has only one.
        let mut representatives = Vec::new();
        let mut classes: Vec<Class> = Vec::new();
        // Adjacent twins have equal closed neighbourhoods, and the others equal open ones. No vertex has both kinds,
        // and no open neighbourhood equals a closed one.
        let mut class_by_neighbourhood = HashMap::<Vec<Vertex>, Class>::default();
        for (vertex, list) in (0..).zip(vertex_neighbours.iter()) {
            let new_class = class_sizes.len() as Class;
            let mut class = new_class;
            if !terminals.contains(&vertex) {
                for mut neighbourhood in [list.to_vec(), [list, &[vertex]].concat()] {
                    neighbourhood.sort_unstable();
                    class = *class_by_neighbourhood.entry(neighbourhood).or_insert(class);
                }
            }
            if class == new_class {
                class_sizes.push(0);
                representatives.push([vertex; 2]);
            }
            class_sizes[class as usize] += 1;
            if class_sizes[class as usize] == 2 {
                representatives[class as usize][1] = vertex;
            }
            classes.push(class);
        }

        let mut neighbours = CsrLists::default();
        for &[first, _] in &representatives {
            neighbours.push(vertex_neighbours.get(first as usize).iter().filter_map(|&neighbour| {
                let class = classes[neighbour as usize];
                (representatives[class as usize][1] == neighbour).then_some(class)
            }));
        }
        let endpoints = [0, 1].map(|index| {
            let terminal = terminals.get(index).map(|&vertex| classes[vertex as usize]);
            let distances = terminal.map(|terminal| compute_distances(&neighbours, terminal));
            Endpoint { terminal, distances: distances.unwrap_or_else(|| vec![0; class_sizes.len()]) }
        });
        Self { class_sizes, neighbours, endpoints }
    }
}
