//! Subproblems: copies of a board that are cropped at one or two sides, and keep its cells and vertex order.

use plugdp_core::graph::{Hypergraph, Vertex};
use plugdp_core::plan::Plan;
use plugdp_core::rule::Rule;

use crate::problem::crop::Crop;
use crate::problem::model::Model;

/// A long board is truncated to this many steps for each unit of frontier width.
const MAX_LINES: usize = 48;

/// Cropping two lines at a time preserves the colouring and the lattice's phase at the far side.
const CROP_STEP: usize = 2;
const MIN_SIDE: usize = 3;

pub struct Subproblem {
    pub graph: Hypergraph,
    pub plan: Plan,
    /// The row, column and layer of each vertex.
    coordinates: Vec<[usize; 3]>,
}

/// The proper subproblems of the model's board, in increasing order of width. A graph has none.
pub fn build_subproblems(model: &Model, plan: &Plan, rule: &dyn Rule) -> Vec<Subproblem> {
    if model.board.graph().is_some() {
        return Vec::new();
    }
    let coordinates = Vec::from_iter(model.vertex_index.cells().map(|cell| [cell.row, cell.col, cell.layer]));
    let positions = plan.order.positions();
    let min_steps = (MAX_LINES * plan.frontier_width.max(8)) as u32;
    let end = plan.order.line_starts.iter().copied().find(|&start| start >= min_steps).unwrap_or(min_steps);
    let Some(truncated) = crop(&model.graph, plan, &coordinates, rule, |vertex| positions[vertex] < end)
    else {
        return Vec::new();
    };

    let full_sides =
        [0, 1, 2].map(|axis| truncated.coordinates.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0));
    let remove_lines = |axes: &[usize], line_count: usize| {
        let Subproblem { graph, plan, coordinates } = &truncated;
        let mut sides = [usize::MAX; 3];
        for &axis in axes {
            sides[axis] = full_sides[axis].checked_sub(line_count).filter(|&side| side >= MIN_SIDE)?;
        }
        crop(graph, plan, coordinates, rule, |vertex| {
            (0..3).all(|axis| coordinates[vertex][axis] < sides[axis])
        })
    };
    // The axis to crop is the one with the cheapest narrow subproblem. The first crop would mislead: it cuts a wrapped axis
    // open, whether or not further ones narrow the frontier.
    let costs = [0, 1, 2].map(|axis| {
        let line_count = (full_sides[axis].saturating_sub(MIN_SIDE) / CROP_STEP).max(1) * CROP_STEP;
        remove_lines(&[axis], line_count).map_or(f64::INFINITY, |cropped| total_cost(&cropped.plan))
    });
    let axis = (0..costs.len()).min_by(|&left, &right| costs[left].total_cmp(&costs[right])).unwrap_or(0);
    // The number of diagonals at full width depends on the difference of the sides, so that must be preserved.
    let axes: &[usize] = if is_diagonal(model, plan) { &[0, 1] } else { &[axis] };
    let mut subproblems =
        Vec::from_iter((1..=plan.frontier_width).map_while(|steps| remove_lines(axes, steps * CROP_STEP)));
    subproblems.reverse();
    if truncated.coordinates.len() < coordinates.len() {
        subproblems.push(truncated);
    }
    subproblems
}

pub fn total_cost(plan: &Plan) -> f64 {
    plan.costs.iter().sum()
}

/// Whether narrower subproblems predict the layers well. Bands of diagonals cross, which matters only to links.
pub fn has_regular_growth(model: &Model, rule: &dyn Rule, plan: &Plan) -> bool {
    plan.is_planar() || (!rule.shape().linked && plan.tree.is_none() && is_diagonal(model, plan))
}

/// Whether `plan` follows diagonals, or bands of two, in which every second step moves to another row and column.
pub fn is_diagonal(model: &Model, plan: &Plan) -> bool {
    if model.board.graph().is_some() {
        return false;
    }
    let coordinates = Vec::from_iter(model.vertex_index.cells().map(|cell| [cell.row, cell.col]));
    let vertices = &plan.order.vertices;
    let is_diagonal_move = |pair: &&[Vertex; 2]| {
        let [from, to] = pair.map(|vertex| coordinates[vertex as usize]);
        (0..2).all(|axis| matches!(from[axis].abs_diff(to[axis]), 1 | 2))
    };
    plan.frontier_width > MIN_SIDE
        && 3 * vertices.array_windows().filter(is_diagonal_move).count() > vertices.len()
}

/// The subproblem induced by the vertices that satisfy `is_kept`, if it can be planned.
fn crop(
    full_graph: &Hypergraph,
    full_plan: &Plan,
    coordinates: &[[usize; 3]],
    rule: &dyn Rule,
    is_kept: impl Fn(usize) -> bool,
) -> Option<Subproblem> {
    let kept = Vec::from_iter((0..coordinates.len()).filter(|&vertex| is_kept(vertex)));
    let crop = Crop::new(full_graph, &full_plan.order, &kept)?;
    let plan = crop.build_plan(rule, full_plan.cost_model)?;
    let coordinates = kept.iter().map(|&vertex| coordinates[vertex]).collect();
    Some(Subproblem { graph: crop.graph, plan, coordinates })
}
