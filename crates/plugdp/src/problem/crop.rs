//! Crops a graph and its vertex order, so that a small sweep can stand for a large one.

use std::sync::Arc;

use plugdp_core::constraint::{Constraint, CountRange, RangeCounter, Variable};
use plugdp_core::graph::{Hypergraph, Measure, MeasureBound, Role, Vertex};
use plugdp_core::plan::{CostModel, Order, Plan};
use plugdp_core::rule::Rule;
use plugdp_core::sweep;

/// With at most this many components, each spans much of the graph, and so shrinks with it.
const MAX_SPANNING_COMPONENTS: usize = 12;

pub struct Crop {
    pub graph: Hypergraph,
    pub order: Order,
}

impl Crop {
    /// The subgraph induced by `kept`, which must be in ascending order. Returns `None` if it has no vertex left for a
    /// terminal.
    pub fn new(full_graph: &Hypergraph, full_order: &Order, kept: &[usize]) -> Option<Self> {
        let find_new_index =
            |vertex: &Vertex| kept.binary_search(&(*vertex as usize)).ok().map(|index| index as Vertex);
        let mut graph = full_graph.select_vertices(kept.iter().copied());
        let mut new_items = Vec::new();
        for (index, item) in full_graph.items().enumerate() {
            let members = item.iter().map(find_new_index).collect::<Option<Vec<_>>>();
            new_items.push(members.is_some().then(|| graph.items().len() as u32));
            if let Some(members) = members {
                graph.add_item(&members);
                graph.ports.extend(full_graph.ports.get(index));
            }
        }
        // A constraint that has lost a variable could make the subproblem infeasible.
        let renumber = |&variable: &Variable| match variable {
            Variable::Vertex(vertex) => find_new_index(&vertex).map(Variable::Vertex),
            Variable::Item(item) => new_items[item as usize].map(Variable::Item),
        };
        let crop_constraint = |constraint: &Constraint| {
            let variables = constraint.variables.iter().map(renumber).collect::<Option<_>>()?;
            Some(Constraint { variables, condition: constraint.condition.clone(), origin: constraint.origin })
        };
        graph.constraints.extend(full_graph.constraints.iter().filter_map(crop_constraint));
        graph.tallies.extend(full_graph.tallies.iter().filter_map(crop_constraint));
        for (measure, full_measure) in graph.measures.iter_mut().zip(&full_graph.measures) {
            scale_bound(measure, full_measure);
        }
        // A required vertex that has lost its edges would make the subproblem infeasible, and its layers empty.
        for (degree, role) in graph.degrees().into_iter().zip(&mut graph.roles) {
            if degree < 2 && *role == Role::Required {
                *role = Role::Optional;
            }
        }

        let across = kept.iter().map(|&vertex| full_order.frontier_sort_keys[vertex]).collect();
        let mut order = Order { frontier_sort_keys: across, ..Order::default() };
        let mut removed_terminals = Vec::new();
        for (full_position, vertex) in (0..).zip(&full_order.vertices) {
            let position = order.vertices.len();
            if full_order.line_starts.binary_search(&full_position).is_ok()
                && order.line_starts.last() != Some(&(position as u32))
            {
                order.line_starts.push(position as u32);
            }
            match (find_new_index(vertex), full_graph.roles[*vertex as usize]) {
                (Some(new_index), _) => order.vertices.push(new_index),
                (None, Role::Terminal(_)) => removed_terminals.push((*vertex as usize, position)),
                _ => {}
            }
        }
        order.line_starts.retain(|&start| (start as usize) < kept.len());
        // A removed terminal moves to the nearest non-terminal before it in the order, or else after it.
        for (terminal, position) in removed_terminals {
            let mut candidates = order.vertices[..position].iter().rev().chain(&order.vertices[position..]);
            let replacement =
                candidates.find(|&&vertex| !matches!(graph.roles[vertex as usize], Role::Terminal(_)))?;
            graph.roles[*replacement as usize] = full_graph.roles[terminal];
            if let Some(&label) = full_graph.labels.get(terminal) {
                graph.labels[*replacement as usize] = label;
            }
        }

        Some(Self { graph, order })
    }

    /// Returns `None` if the states of `rule` would be too wide.
    pub fn build_plan(&self, rule: &dyn Rule, cost_model: CostModel) -> Option<Plan> {
        let max_span = sweep::max_live_vertices(rule);
        let order = Plan::select_order(&self.graph, [self.order.clone()].into_iter(), max_span, cost_model)?;
        let plan = order.into_plan(&self.graph, rule.shape().enumerates_edge_subsets, max_span);
        sweep::validate_plan(rule, plan, None).ok()
    }
}

/// Scales a bound that is a large share of the total of `full_measure` to the total of `measure`, so that a crop stays feasible.
fn scale_bound(measure: &mut Measure, full_measure: &Measure) {
    let MeasureBound::Each(counter) = &*full_measure.bound else { return };
    let [total, full_total] = [&*measure, full_measure]
        .map(|measure| measure.weights.iter().map(|&weight| weight as usize).sum::<usize>());
    let min_sum = counter.range.find_min().unwrap_or(0);
    let max_sum = counter.range.find_max();
    if max_sum.unwrap_or(min_sum) <= full_total / MAX_SPANNING_COMPONENTS {
        return;
    }
    let scale = |sum: usize| sum as f64 * total as f64 / full_total as f64;
    let scaled_min = scale(min_sum) as usize;
    let range: CountRange = match max_sum {
        Some(max_sum) => (scaled_min..=scale(max_sum).ceil() as usize).into(),
        None => (scaled_min..).into(),
    };
    measure.bound = Arc::new(MeasureBound::Each(RangeCounter::new(range)));
}
