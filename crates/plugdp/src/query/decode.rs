//! Converts the vertex and item indices of a solution to a [`Solution`].

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use plugdp_core::backward::Selection;
use plugdp_core::error::Result;
use plugdp_core::graph::Vertex;

use crate::board::Cell;
use crate::component_finder::ComponentFinder;
use crate::family::descriptor::{SingleVertex, SolutionKind};
use crate::problem::Model;
use crate::problem::weights::{Weights, list_vertex_pairs};
use crate::solution::{SharedFinder, Solution};

const NO_VERTEX: Vertex = Vertex::MAX;

pub struct SolutionDecoder<'a> {
    model: &'a Model<'a>,
    pub weights: Weights,
    /// The cell of each vertex.
    pub cells: Vec<Cell>,
    edges: OnceLock<Vec<[Cell; 2]>>,
    /// For a graph, the edge ID of each item that is an edge. It is empty for a lattice.
    edge_ids: Vec<usize>,
    finder: OnceLock<Arc<ComponentFinder>>,
    /// The neighbours of each vertex along its untraversed edges, in ascending order. A traversal leaves none, so
    /// reusing this makes its time independent of the size of the graph.
    neighbours: RefCell<Vec<[Vertex; 2]>>,
}

impl<'a> SolutionDecoder<'a> {
    /// Returns `None` if an infeasibility check fails. Invalid weights are an error even then.
    pub fn new_if_feasible(model: &'a Model<'a>) -> Result<Option<Self>> {
        let decoder = Self::new(model)?;
        Ok(model.find_infeasibility_reason().is_none().then_some(decoder))
    }

    pub fn new(model: &'a Model<'a>) -> Result<Self> {
        let cells = model.vertex_index.list_cells();
        let edge_ids = model.vertex_index.graph_edges().map(|(id, _)| id).collect();
        Ok(Self {
            model,
            weights: Weights::new(model)?,
            cells,
            edges: OnceLock::new(),
            edge_ids,
            finder: OnceLock::new(),
            neighbours: RefCell::default(),
        })
    }

    /// A board's edges in ascending order, or a graph's by ID. It is empty if solutions are vertex sets.
    pub fn get_edges(&self) -> &[[Cell; 2]] {
        if self.model.solution_kind() == SolutionKind::Vertices {
            return &[];
        }
        self.edges.get_or_init(|| self.model.vertex_index.list_cell_edges())
    }

    /// The indices into [`Self::get_edges`] of the edges within `item`.
    pub fn list_item_edges(&self, item: u32) -> impl Iterator<Item = usize> {
        list_vertex_pairs(self.model.graph.item(item)).filter_map(move |pair| {
            match self.model.board.graph() {
                Some(_) => Some(self.edge_ids[item as usize]),
                None => self.get_edges().binary_search(&pair.map(|vertex| self.cells[vertex as usize])).ok(),
            }
        })
    }

    pub fn decode(&self, selection: &Selection) -> Solution {
        let Selection { vertices, items, labels } = selection;
        let kind = self.model.solution_kind();
        let to_cell = |vertex: Vertex| self.cells[vertex as usize];
        let item_vertices = items.iter().map(|&item| self.model.graph.item(item));
        let mut edges = Vec::with_capacity(items.len());
        let mut tiles: Vec<Vec<Cell>> = Vec::new();
        if kind == SolutionKind::Tiles {
            tiles.extend(item_vertices.clone().map(|tile| tile.iter().copied().map(to_cell).collect()));
            tiles.sort_unstable();
            let is_edge = |pair: &[Vertex; 2]| {
                !self.edge_ids.is_empty() || self.get_edges().binary_search(&pair.map(to_cell)).is_ok()
            };
            edges.extend(item_vertices.flat_map(list_vertex_pairs).filter(is_edge));
        } else {
            edges.extend(item_vertices.map(|edge| [edge[0], edge[1]]));
        }

        // `vertices` may be inexact (see `VertexTracking`), so it is used only where `edges` are insufficient.
        let has_isolated_vertices = match kind {
            SolutionKind::SinglePath | SolutionKind::DisjointPaths | SolutionKind::Edges => {
                edges.is_empty() && self.model.family.descriptor().single_vertex != SingleVertex::Never
            }
            SolutionKind::EdgesAndVertices
            | SolutionKind::Tiles
            | SolutionKind::Vertices
            | SolutionKind::Partition => true,
        };
        let mut used_vertices = Vec::with_capacity(vertices.len());
        if has_isolated_vertices {
            used_vertices.extend(vertices);
        }
        if kind.has_paths() && !edges.is_empty() {
            edges = self.traverse_paths(&edges, &mut used_vertices);
        } else {
            used_vertices.extend(edges.iter().flatten());
            used_vertices.sort_unstable();
            used_vertices.dedup();
            edges.sort_unstable();
        }
        let weighed_vertices = if has_isolated_vertices { vertices } else { &used_vertices };
        let build_finder =
            || Arc::new(ComponentFinder::new(&self.model.as_view(), self.model.family.descriptor()));
        let mut solution = Solution {
            weight: self.weights.sum_with_labels(weighed_vertices, items, labels),
            edge_ids: if self.edge_ids.is_empty() { Vec::new() } else { self.match_edge_ids(&edges, items) },
            colors: self.select_colors(labels, &used_vertices),
            cells: used_vertices.into_iter().map(to_cell).collect(),
            edges: edges.into_iter().map(|edge| edge.map(to_cell)).collect(),
            tiles,
            finder: SharedFinder(Some(self.finder.get_or_init(build_finder).clone())),
        };
        if self.weights.counts_components() {
            solution.weight = (solution.components().len() as i64).into();
        }
        solution
    }

    /// The color of each of `vertices`, or nothing if there is no color.
    fn select_colors(&self, labels: &[(Vertex, u32)], vertices: &[Vertex]) -> Vec<u32> {
        if labels.iter().all(|&(_, label)| self.model.get_color(label) == 0) {
            return Vec::new();
        }
        let mut colors = vec![0; self.cells.len()];
        for &(vertex, label) in labels {
            colors[vertex as usize] = self.model.get_color(label);
        }
        vertices.iter().map(|&vertex| colors[vertex as usize]).collect()
    }

    /// The ID of each of `edges`, which are a permutation of `items`. Parallel edges get their IDs in ascending order.
    fn match_edge_ids(&self, edges: &[[Vertex; 2]], items: &[u32]) -> Vec<usize> {
        let to_key = |[a, b]: [Vertex; 2]| {
            let [high, low] = if self.model.graph.is_directed { [a, b] } else { [a.min(b), a.max(b)] };
            u64::from(high) << 32 | u64::from(low)
        };
        let mut unmatched = Vec::with_capacity(items.len());
        for &item in items {
            if let Some(&endpoints) = self.model.graph.item(item).first_chunk() {
                unmatched.push((to_key(endpoints), Some(self.edge_ids[item as usize])));
            }
        }
        unmatched.sort_unstable();
        let mut ids = Vec::with_capacity(items.len());
        for &edge in edges {
            let key = to_key(edge);
            let first_index = unmatched.partition_point(|&(other_key, _)| other_key < key);
            ids.extend(unmatched[first_index..].iter_mut().find_map(|(_, id)| id.take()));
        }
        ids
    }

    /// Returns `edges` in traversal order, and appends their vertices to `visited`. A path begins at its first
    /// terminal or else at its lowest endpoint, unless the route or the directions need the reverse. A cycle begins at
    /// its lowest vertex.
    fn traverse_paths(&self, edges: &[[Vertex; 2]], visited: &mut Vec<Vertex>) -> Vec<[Vertex; 2]> {
        let neighbours = &mut *self.neighbours.borrow_mut();
        neighbours.resize(self.cells.len(), [NO_VERTEX; 2]);
        for (from, to) in edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            let other = neighbours[from as usize][0];
            neighbours[from as usize] = [other.min(to), other.max(to)];
        }
        let Model { graph, route, terminals, .. } = self.model;
        if graph.is_directed {
            // A traversal takes the first neighbour, which must be the successor.
            for &[tail, head] in edges {
                if neighbours[tail as usize][1] == head {
                    neighbours[tail as usize].reverse();
                }
            }
        }
        let vertices = edges.as_flattened().iter().copied();
        let first_endpoint =
            vertices.clone().filter(|&vertex| neighbours[vertex as usize][1] == NO_VERTEX).min();
        let cycle_sources = vertices.min().unwrap_or(0)..self.cells.len() as Vertex;

        let mut traversed = Vec::with_capacity(edges.len());
        for source in terminals.iter().copied().chain(first_endpoint).chain(cycle_sources) {
            if traversed.len() == edges.len() {
                break;
            }
            let mut current = source;
            while let [next, _] = neighbours[current as usize]
                && next != NO_VERTEX
            {
                for (from, to) in [(current, next), (next, current)] {
                    let [first, second] = neighbours[from as usize];
                    neighbours[from as usize] = [if first == to { second } else { first }, NO_VERTEX];
                }
                visited.push(current);
                traversed.push([current, next]);
                current = next;
            }
            if current != source {
                visited.push(current);
            }
        }
        if !route.is_followed_by(visited) || (graph.is_directed && !edges.contains(&traversed[0])) {
            visited.reverse();
            traversed.reverse();
            traversed.iter_mut().for_each(|edge| edge.reverse());
        }
        traversed
    }
}
