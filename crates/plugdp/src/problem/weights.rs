//! A board's weights as integers, by vertex and by item.

use std::iter::repeat_n;

use ethnum::I256;
use foldhash::HashMap;
use plugdp_core::backward::Selection;
use plugdp_core::error::{Error, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::plan::Plan;
use plugdp_core::value::MaxPlus;

use super::model::Model;
use crate::board::{Cell, Permutation};
use crate::family::descriptor::SolutionKind;
use crate::solution::Goal;
use crate::weight::Weight;

/// A sum of weights that are factors keeps this many digits below the first digit of the largest.
const FACTOR_SUM_DIGITS: i32 = 60;

/// Weights in units of `10^exponent`. A list is empty if its elements have no weights.
pub struct Weights {
    pub vertices: Vec<I256>,
    pub items: Vec<I256>,
    /// Indexed by the label of a choice.
    pub(super) labels: Vec<I256>,
    /// The weight of each component. If it is not 0, nothing else has a weight.
    component: I256,
    pub(super) exponent: i32,
    limb_count: usize,
}

impl Weights {
    /// If nothing that a solution contains has a weight, its weight is its size. With plugs, only moves have weights.
    pub fn new(model: &Model) -> Result<Self> {
        if model.tabulation.is_some() {
            return Self::from_labels(model);
        }
        let graph = &model.graph;
        let is_vertex_set = model.solution_kind() == SolutionKind::Vertices;
        let has_cell_weights = model.board.has_cell_weights();
        let has_edge_weights = model.board.has_edge_weights();
        // A graph file serves many families, so its edge weights are ignored instead of rejected.
        if is_vertex_set && has_edge_weights && model.board.graph().is_none() {
            return Err(Error::input(format!(
                "a solution of `{}` has no edges to weigh; set weights on its cells instead",
                model.family
            )));
        }
        if !has_cell_weights && is_vertex_set {
            return Ok(Self::unit(graph.roles.len(), 0));
        }
        if !has_cell_weights && !has_edge_weights {
            if model.solution_kind() == SolutionKind::Partition {
                return Ok(Self { component: I256::ONE, ..Self::unit(0, 0) });
            }
            return Ok(Self::unit(0, graph.items().len()));
        }

        let cells = if has_cell_weights { collect_vertex_weights(model, None)? } else { Vec::new() };
        let edges = if is_vertex_set { Vec::new() } else { collect_edge_weights(model, Weight::default())? };
        let exponent = select_exponent(model, cells.iter().chain(&edges));
        let vertices = to_units(cells, exponent)?;
        let mut items = to_units(edges, exponent)?;
        // A solution uses each vertex and edge at most once, so this bounds its weight, also for a tiling.
        let limb_count =
            MaxPlus::count_limbs(vertices.iter().chain(&items)).ok_or_else(|| overflow_error(exponent))?;
        if model.solution_kind() == SolutionKind::Tiles && !items.is_empty() {
            let edge_weights: HashMap<[Vertex; 2], I256> =
                model.vertex_index.edges().into_iter().zip(items.iter().copied()).collect();
            let sum_tile_edges = |index: usize, tile: &[Vertex]| match tile.len() {
                // On a graph the first items are the edges, which may be parallel.
                2 if model.board.graph().is_some() => items[index],
                _ => list_vertex_pairs(tile).filter_map(|edge| edge_weights.get(&edge)).sum(),
            };
            items = graph.items().enumerate().map(|(index, tile)| sum_tile_edges(index, tile)).collect();
        }
        Ok(Self { vertices, items, exponent, limb_count, ..Self::unit(0, 0) })
    }

    fn from_labels(model: &Model) -> Result<Self> {
        let weights = model.collect_label_weights(Weight::default());
        let exponent = select_exponent(model, weights.iter());
        let labels = to_units(weights, exponent)?;
        // Each vertex has one label, and the difference of two sums must fit too.
        let largest = labels.iter().max_by_key(|weight| weight.unsigned_abs()).unwrap_or(&I256::ZERO);
        let limb_count = MaxPlus::count_limbs(repeat_n(largest, 2 * model.graph.roles.len().max(1)))
            .ok_or_else(|| overflow_error(exponent))?;
        Ok(Self { labels, exponent, limb_count, ..Self::unit(0, 0) })
    }

    /// A weight of 1 for each of `vertex_count` vertices and `item_count` items.
    fn unit(vertex_count: usize, item_count: usize) -> Self {
        Self {
            vertices: vec![I256::ONE; vertex_count],
            items: vec![I256::ONE; item_count],
            labels: Vec::new(),
            component: I256::ZERO,
            exponent: 0,
            limb_count: 1,
        }
    }

    /// The same weights, with the sign that makes the best solutions score highest.
    pub fn signed_for_goal(&self, goal: Goal) -> Self {
        let signed = |weights: &[I256]| weights.iter().map(|&weight| apply_sign(weight, goal)).collect();
        Self {
            vertices: signed(&self.vertices),
            items: signed(&self.items),
            labels: signed(&self.labels),
            component: apply_sign(self.component, goal),
            ..*self
        }
    }

    /// The max-plus value that sums these weights along `plan`.
    pub fn as_score<'a>(&'a self, plan: &'a Plan) -> MaxPlus<'a> {
        MaxPlus {
            plan,
            vertex_weights: &self.vertices,
            item_weights: &self.items,
            label_weights: &self.labels,
            component_weight: self.component,
            limb_count: self.limb_count,
        }
    }

    /// The weight of a solution with this `score` under [`Self::signed_for_goal`].
    pub fn score_to_weight(&self, score: I256, goal: Goal) -> Weight {
        Weight::new(apply_sign(score, goal), self.exponent)
    }

    /// Whether each vertex and item has the weight of its image.
    pub fn is_invariant(&self, permutation: &Permutation, item_images: &[u32]) -> bool {
        self.vertices
            .iter()
            .zip(0..)
            .all(|(weight, vertex)| *weight == self.vertices[permutation.apply(vertex) as usize])
            && self
                .items
                .iter()
                .zip(item_images)
                .all(|(weight, &image)| *weight == self.items[image as usize])
    }

    /// Whether the weight of a solution is its number of components, which [`Self::sum`] omits.
    pub fn counts_components(&self) -> bool {
        self.component != 0
    }

    pub fn sum(&self, vertices: &[Vertex], items: &[u32]) -> Weight {
        self.sum_with_labels(vertices, items, &[])
    }

    pub fn sum_with_labels(&self, vertices: &[Vertex], items: &[u32], labels: &[(Vertex, u32)]) -> Weight {
        Weight::new(self.sum_parts(vertices, items, labels), self.exponent)
    }

    pub fn sum_units(&self, selection: &Selection) -> I256 {
        self.sum_parts(&selection.vertices, &selection.items, &selection.labels)
    }

    fn sum_parts(&self, vertices: &[Vertex], items: &[u32], labels: &[(Vertex, u32)]) -> I256 {
        let sum = |weights: &[I256], indices: &[u32]| {
            indices.iter().filter_map(|&index| weights.get(index as usize)).sum::<I256>()
        };
        let label_sum: I256 = labels.iter().filter_map(|&(_, label)| self.labels.get(label as usize)).sum();
        sum(&self.vertices, vertices) + sum(&self.items, items) + label_sum
    }
}

/// The exponent of the unit of `weights`.
fn select_exponent<'a>(model: &Model, weights: impl Iterator<Item = &'a Weight> + Clone) -> i32 {
    let exponent = weights.clone().filter_map(|weight| weight.exponent()).min().unwrap_or(0);
    // Factors may have any magnitudes. Their sum is only displayed, unless it is bounded or tabulated.
    if model.options.weighted && !model.measures_weight() {
        let top_exponent = weights.filter_map(|weight| weight.find_top_exponent()).max().unwrap_or(0);
        return exponent.max(top_exponent - FACTOR_SUM_DIGITS);
    }
    exponent
}

fn to_units(weights: Vec<Weight>, exponent: i32) -> Result<Vec<I256>> {
    let units = weights.into_iter().map(|weight| weight.truncate(exponent).to_units(exponent));
    units.collect::<Option<_>>().ok_or_else(|| overflow_error(exponent))
}

pub(super) fn overflow_error(exponent: i32) -> Error {
    Error::too_large(format!(
        "too large: in units of 1e{exponent}, their least significant digit, a sum of these weights could exceed \
         {} digits; round the smallest weights, or reduce the largest",
        MaxPlus::MAX_DIGITS
    ))
}

/// A vertex with no weight has `default`, or else the default of its file.
pub(super) fn collect_vertex_weights(model: &Model, default: Option<Weight>) -> Result<Vec<Weight>> {
    let get_graph_weight = |cell: Cell| {
        model
            .board
            .graph()
            .map_or(Ok(default.unwrap_or_default()), |graph| graph.vertex_weight(cell.row, default))
    };
    let mut weights = model.vertex_index.cells().map(get_graph_weight).collect::<Result<Vec<_>>>()?;
    for (&cell, &weight) in model.board.cell_weights() {
        weights[model.vertex_index.resolve_vertex(cell.into(), "the weighted cell")? as usize] = weight;
    }
    Ok(weights)
}

/// The weight of each edge of the vertex index, or `default` if it has none. It is empty if no edge has a weight.
pub(super) fn collect_edge_weights(model: &Model, default: Weight) -> Result<Vec<Weight>> {
    let vertex_index = &model.vertex_index;
    if model.board.edge_weights().is_empty() {
        return Ok(vertex_index.parse_edge_weights()?.unwrap_or_default());
    }
    let edges = vertex_index.edges();
    let mut weights = vec![default; edges.len()];
    for (&[a, b], &weight) in model.board.edge_weights() {
        let endpoints = [
            vertex_index.resolve_vertex(a.into(), "the weighted cell")?,
            vertex_index.resolve_vertex(b.into(), "the weighted cell")?,
        ];
        let not_adjacent_error = |_| {
            Error::input(format!(
                "{a} and {b} are not neighbours, so there is no edge between them to have the weight {weight}"
            ))
        };
        weights[edges.binary_search(&endpoints).map_err(not_adjacent_error)?] = weight;
    }
    Ok(weights)
}

fn apply_sign(weight: I256, goal: Goal) -> I256 {
    if goal == Goal::Min { -weight } else { weight }
}

/// Every pair of vertices of `item`. If `item` is sorted, so is each pair.
pub fn list_vertex_pairs(item: &[Vertex]) -> impl Iterator<Item = [Vertex; 2]> {
    item.iter().enumerate().flat_map(move |(index, &a)| item[index + 1..].iter().map(move |&b| [a, b]))
}
