//! Measures how the states of a rule grow with the frontier, on small crops of its board.
//!
//! The model is `states = scale * cost^exponent`. The cost of a frontier vertex depends on its number of touches, as
//! `CostModel::scale_later_touches` describes. Two orders whose vertices differ in that number determine both powers.

use plugdp_core::graph::Hypergraph;
use plugdp_core::plan::{CostModel, CostedOrder, Order, Plan, find_max_cost};
use plugdp_core::rule::Rule;
use plugdp_core::sweep;

use super::crop::Crop;

/// Below this ratio of the determinant to its terms, the two orders are too alike to separate the two powers.
const MIN_RELATIVE_DETERMINANT: f64 = 0.02;

/// Keeps the costs finite.
const MAX_TOUCH_POWER: f64 = 4.0;

/// The largest layer of one crop in one order. The costs and the states are logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    log_states: f64,
    /// The cost if no touch after the first adds to it.
    log_flat_cost: f64,
    /// What those touches add under the rule's own model.
    log_touch_cost: f64,
    /// The number of transitions that the measurement followed.
    pub work: usize,
}

impl Measurement {
    /// Sweeps the vertices `kept` of `graph`. Returns `None` if that takes more than `max_work`, if the rule is
    /// correct only in line orders, or if the crop has no solution: its states then die out early in some orders.
    pub fn new(
        graph: &Hypergraph,
        order: &Order,
        kept: &[usize],
        rule: &dyn Rule,
        max_work: usize,
    ) -> Option<Self> {
        let crop = Crop::new(graph, order, kept)?;
        let model = rule.shape().cost_model();
        let plan = crop.build_plan(rule, model)?;
        let probe = sweep::probe_layers(rule, &plan, max_work)
            .filter(|probe| probe.has_solution && !probe.detects_nesting)?;
        let log_cost = find_max_cost(&plan.costs).ln();
        let flat_order = Plan::select_order(
            &crop.graph,
            [crop.order].into_iter(),
            usize::MAX,
            model.scale_later_touches(0.0),
        )?;
        let log_flat_cost = flat_order.find_max_step_cost().ln();
        Some(Self {
            log_states: (probe.max_states.max(1) as f64).ln(),
            log_flat_cost,
            log_touch_cost: log_cost - log_flat_cost,
            work: probe.work,
        })
    }

    /// The change from `smaller` in the states, the flat cost and the cost of the touches.
    fn subtract(self, smaller: Self) -> [f64; 3] {
        [
            self.log_states - smaller.log_states,
            self.log_flat_cost - smaller.log_flat_cost,
            self.log_touch_cost - smaller.log_touch_cost,
        ]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Growth {
    /// For each order. They are equal unless `touch_power` is undetermined or clamped.
    exponents: [f64; 2],
    /// The largest crop in each order.
    measurements: [Measurement; 2],
    touch_power: f64,
}

/// The predicted states of a sweep.
#[derive(Clone, Copy, Debug)]
pub struct StateCounts {
    /// In the largest layer.
    pub max: f64,
    /// In all layers together.
    pub total: f64,
}

impl Growth {
    /// Fits the measurements of two orders on a `smaller` and a `larger` crop. Returns `None` if the states do
    /// not grow. The second order is never predicted to grow with a lower exponent than the first.
    pub fn fit(smaller: [Measurement; 2], larger: [Measurement; 2]) -> Option<Self> {
        let [[states_0, flat_0, touch_0], [states_1, flat_1, touch_1]] =
            [0, 1].map(|order| larger[order].subtract(smaller[order]));
        // Cramer's rule for `states = exponent * flat + touch_exponent * touch`.
        let determinant = flat_0 * touch_1 - flat_1 * touch_0;
        let exponent = (states_0 * touch_1 - states_1 * touch_0) / determinant;
        let touch_exponent = (flat_0 * states_1 - flat_1 * states_0) / determinant;
        let is_determined = determinant.abs() > MIN_RELATIVE_DETERMINANT * flat_0 * flat_1;
        // A further touch never removes states in the limit, though it can on a small crop.
        let touch_power = if is_determined && exponent > 0.0 {
            (touch_exponent / exponent).clamp(0.0, MAX_TOUCH_POWER)
        } else {
            1.0
        };
        let first = states_0 / (flat_0 + touch_power * touch_0);
        let second = states_1 / (flat_1 + touch_power * touch_1);
        let is_valid = [first, second].iter().all(|exponent| exponent.is_finite() && *exponent > 0.0);
        is_valid.then_some(Self { exponents: [first, second.max(first)], measurements: larger, touch_power })
    }

    /// The rule's model with the measured cost of touches.
    pub fn build_cost_model(self, rule: &dyn Rule) -> CostModel {
        rule.shape().cost_model().scale_later_touches(self.touch_power)
    }

    /// `order` must be the uncropped order at `order_index`, with the costs of [`Self::build_cost_model`].
    pub fn predict_states(self, order_index: usize, order: &CostedOrder) -> StateCounts {
        let measurement = self.measurements[order_index];
        let exponent = self.exponents[order_index];
        let log_cost = measurement.log_flat_cost + self.touch_power * measurement.log_touch_cost;
        let to_states = |cost: f64| (measurement.log_states + exponent * (cost.ln() - log_cost)).exp();
        StateCounts {
            max: to_states(order.find_max_step_cost()),
            total: order.step_costs().iter().map(|&cost| to_states(cost)).sum(),
        }
    }
}
