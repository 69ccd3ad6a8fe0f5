//! Decides whether a board is swept along diagonals instead of lines.

use plugdp_core::graph::Hypergraph;
use plugdp_core::plan::{CostModel, CostedOrder, Order, Plan, has_many_pairs};
use plugdp_core::rule::Rule;
use plugdp_core::sweep;

use super::growth::{Growth, Measurement};
use super::model::Model;

/// None changes an answer.
#[derive(Clone, Copy, Debug)]
pub struct DiagonalParameters {
    /// If the lines have fewer states in all layers together, by `Shape::overestimate_states`, their sweep is too short
    /// to pay for measurements. That estimate is far too high for paths, and a set partition takes longer.
    pub min_unlinked_states: f64,
    pub min_pairing_states: f64,
    pub min_partition_states: f64,
    /// With three edges for each vertex instead of two, a state of a pairing takes this many times as long.
    pub pairing_edge_factor: f64,
    /// On a longer board, most diagonals have the full width.
    pub max_aspect_ratio: usize,
    /// Under a lower memory limit, the programs of the diagonals would take much of it.
    pub min_memory_bytes: u64,
    /// More constraints, or a lower maximum size, leave far fewer states than a crop shows.
    pub max_constraints_per_vertex: f64,
    pub min_size_per_vertex: f64,
    /// The smallest crop is a square that is this many items wide. Each further one has two more lines, which preserves the
    /// colouring, and is at least `min_cropped_lines` narrower than the board.
    pub min_crop_items: usize,
    pub min_cropped_lines: usize,
    /// The transitions that the measurement of one crop may follow: at least, at most, and for each state of the sweep.
    pub min_work: f64,
    pub max_work: f64,
    pub work_per_state: f64,
    /// The lines must have this many times the states of the diagonals, which reuse no programs.
    pub min_gain: f64,
    /// Without links or large tiles, compiling the programs of the diagonals takes as long as this many states.
    pub compilation_states: f64,
    /// The same if neighbouring marks restrict each other, so that fewer groups share a program.
    pub dependent_compilation_states: f64,
    /// A gain that is this factor above or below `min_gain` needs no larger crop.
    pub decisive_ratio: f64,
    /// The largest layer may exceed that of the order that it replaces by at most this factor.
    pub max_layer_ratio: f64,
}

impl Default for DiagonalParameters {
    fn default() -> Self {
        Self {
            min_unlinked_states: 4e7,
            min_pairing_states: 2e9,
            min_partition_states: 2e6,
            pairing_edge_factor: 12.0,
            max_aspect_ratio: 5,
            min_memory_bytes: 48 << 20,
            max_constraints_per_vertex: 0.05,
            min_size_per_vertex: 0.125,
            min_crop_items: 2,
            min_cropped_lines: 4,
            min_work: 3e4,
            max_work: 1e6,
            work_per_state: 2e-4,
            min_gain: 1.3,
            compilation_states: 1e7,
            dependent_compilation_states: 6e7,
            decisive_ratio: 2.0,
            max_layer_ratio: 1.6,
        }
    }
}

pub struct DiagonalSelector<'a> {
    pub model: &'a Model<'a>,
    /// The presolved graph of `model`.
    pub graph: &'a Hypergraph,
    pub rule: &'a dyn Rule,
    pub parameters: DiagonalParameters,
}

impl DiagonalSelector<'_> {
    /// A diagonal order with its measured costs, if it is predicted to beat the line order `lines`.
    pub fn find_better_order(&self, lines: &CostedOrder) -> Option<CostedOrder> {
        if !self.is_worth_measuring(lines) {
            return None;
        }
        let shape = self.rule.shape();
        let vertex_index = &self.model.vertex_index;
        // Diagonals gain the most if further touches add nothing.
        let flat_model = shape.cost_model().scale_later_touches(0.0);
        let diagonals = self.select_order(vertex_index.diagonal_orders(1), flat_model)?;
        let flat_lines = self.select_order([lines.order.clone()], flat_model)?;
        if flat_lines.cost() < self.parameters.min_gain * diagonals.cost()
            || (shape.linked && lines.is_planar() && !diagonals.is_planar())
        {
            return None;
        }
        let diagonals = self.measure_diagonals(lines, &diagonals)?;
        if shape.linked {
            return Some(diagonals);
        }
        // Without links, moving the values takes longer than adding them, and bands halve the passes over the layer.
        let bands = self.select_order(vertex_index.diagonal_orders(2), diagonals.cost_model());
        let max_cost = self.parameters.max_layer_ratio * diagonals.find_max_step_cost();
        Some(bands.filter(|bands| bands.find_max_step_cost() <= max_cost).unwrap_or(diagonals))
    }

    fn is_worth_measuring(&self, lines: &CostedOrder) -> bool {
        let Self { model, graph, parameters, .. } = self;
        let shape = self.rule.shape();
        let vertex_count = graph.roles.len() as f64;
        let extra_edges = (graph.items().len() as f64 / vertex_count - 2.0).clamp(0.0, 1.0);
        let min_states = match (shape.linked, shape.enumerates_edge_subsets) {
            (false, _) => parameters.min_unlinked_states,
            (true, false) => parameters.min_pairing_states / parameters.pairing_edge_factor.powf(extra_edges),
            (true, true) => parameters.min_partition_states,
        };
        let [row_count, col_count, layer_count] = model.board.sides();
        let is_compact = layer_count == 1
            && row_count.max(col_count) <= parameters.max_aspect_ratio * row_count.min(col_count);
        let min_size = parameters.min_size_per_vertex * vertex_count;
        let is_weakly_pruned = graph.constraints.len() as f64
            <= parameters.max_constraints_per_vertex * vertex_count
            && model.edge_subset.is_none()
            && model.options.max_size.is_none_or(|size| size as f64 >= min_size);
        // The first estimate is an upper bound on the second, and takes less time.
        let is_large = || {
            shape.overestimate_states(lines.find_max_step_cost()) * vertex_count >= min_states
                && self.overestimate_total_states(lines) >= min_states
        };
        is_compact && is_weakly_pruned && is_large()
            && model.settings.memory.is_none_or(|bytes| bytes >= parameters.min_memory_bytes)
            && !model.options.no_nesting
            // A crop shows neither the terminals of many pairs nor the range of the data on components.
            && !has_many_pairs(graph)
            && !model.has_component_data()
    }

    /// Measures ever larger crops, until the result is clear or the next one would take too much work. Returns `diagonals`
    /// with the measured costs if they beat `lines`.
    fn measure_diagonals(&self, lines: &CostedOrder, diagonals: &CostedOrder) -> Option<CostedOrder> {
        let parameters = &self.parameters;
        let orders = [&lines.order, &diagonals.order];
        let limit_work = |states: f64| {
            (states * parameters.work_per_state).clamp(parameters.min_work, parameters.max_work)
        };
        let mut max_work = limit_work(self.overestimate_total_states(diagonals));
        let item_side = self.find_max_item_side();
        let first_side = parameters.min_crop_items * item_side;
        let [row_count, col_count, _] = self.model.board.sides();
        let last_side = row_count.min(col_count).checked_sub(parameters.min_cropped_lines);
        let last_side = last_side.filter(|&side| side >= first_side + 2)?;
        let shape = self.rule.shape();
        let compilation_states = if shape.linked || item_side > 2 {
            0.0
        } else if shape.growth < f64::from(shape.marks) {
            parameters.dependent_compilation_states
        } else {
            parameters.compilation_states
        };
        let mut smaller = self.measure_crops(orders, first_side, max_work)?;
        let mut selected = None;
        for side in (first_side + 2..=last_side).step_by(2) {
            let Some(larger) = self.measure_crops(orders, side, max_work) else { break };
            let growth = Growth::fit(smaller, larger)?;
            let cost_model = growth.build_cost_model(self.rule);
            let diagonals = self.select_order([diagonals.order.clone()], cost_model)?;
            let line_states =
                growth.predict_states(0, &self.select_order([lines.order.clone()], cost_model)?);
            let diagonal_states = growth.predict_states(1, &diagonals);
            let advantage =
                line_states.total / (parameters.min_gain * diagonal_states.total + compilation_states);
            let is_better =
                advantage >= 1.0 && diagonal_states.max <= parameters.max_layer_ratio * line_states.max;
            selected = is_better.then_some(diagonals);

            max_work = limit_work(line_states.total.min(diagonal_states.total));
            let next_work = (larger[1].work as f64).powi(2) / smaller[1].work as f64;
            if advantage.max(advantage.recip()) >= parameters.decisive_ratio || next_work > max_work {
                break;
            }
            smaller = larger;
        }
        selected
    }

    /// The side of the smallest square that can hold any item, and at least that of an edge.
    fn find_max_item_side(&self) -> usize {
        let cells = Vec::from_iter(self.model.vertex_index.cells());
        let mut max_distance = 1;
        for item in self.graph.items() {
            for (index, &first) in item.iter().enumerate() {
                for &second in &item[..index] {
                    let [a, b] = [first, second].map(|vertex| cells[vertex as usize]);
                    max_distance = max_distance.max(a.row.abs_diff(b.row)).max(a.col.abs_diff(b.col));
                }
            }
        }
        max_distance + 1
    }

    /// Measures `orders` on the cells whose row and column are below `side`.
    fn measure_crops(&self, orders: [&Order; 2], side: usize, max_work: f64) -> Option<[Measurement; 2]> {
        let cells = self.model.vertex_index.cells().enumerate();
        let kept =
            Vec::from_iter(cells.filter(|(_, cell)| cell.row.max(cell.col) < side).map(|(vertex, _)| vertex));
        let measure = |order| Measurement::new(self.graph, order, &kept, self.rule, max_work as usize);
        Some([measure(orders[0])?, measure(orders[1])?])
    }

    fn overestimate_total_states(&self, order: &CostedOrder) -> f64 {
        let shape = self.rule.shape();
        order.step_costs().iter().map(|&cost| shape.overestimate_states(cost)).sum()
    }

    fn select_order(
        &self,
        orders: impl IntoIterator<Item = Order>,
        cost_model: CostModel,
    ) -> Option<CostedOrder> {
        Plan::select_order(self.graph, orders.into_iter(), sweep::max_live_vertices(self.rule), cost_model)
    }
}

#[cfg(test)]
mod tests;
