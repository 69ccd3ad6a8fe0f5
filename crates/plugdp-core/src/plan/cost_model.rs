//! The growth rates from which the state count of a layer is estimated.

use crate::graph::{Hypergraph, Role};

/// The fitted rates that rank vertex orders. They affect speed and estimates, never an answer.
///
/// The defaults are fitted to paths. Other rules differ in `exponent`, and in how much a second touch adds, which a
/// planner can measure and apply with [`Self::scale_later_touches`].
#[derive(Clone, Copy, Debug)]
pub struct CostModel {
    /// The rule's state count is about the estimate from the other fields, to this power.
    pub exponent: f64,
    /// The factor that a frontier vertex contributes, indexed by the number of steps that have touched it.
    pub vertex_growth: [f64; Self::MAX_TOUCHES + 1],
    /// The factor of an eliminated terminal, which leaves an unmatched endpoint on the frontier.
    pub terminal_growth: f64,
    /// The factor of an order in which links cross. Such patterns are more numerous and costlier to store.
    pub crossing_penalty: f64,
    /// With [many pairs](has_many_pairs): the logarithm of the permanent factor of a pair's first terminal.
    /// This and the next three are fitted to random boards of 2 to 8 pairs.
    pub pair_log_growth: f64,
    /// The logarithm of the divisor that a pair's first terminal contributes while the frontier is near it,
    /// because paths have less space to wind around it.
    pub first_terminal_log_discount: f64,
    /// The same for a pair's second terminal.
    pub second_terminal_log_discount: f64,
    /// The number of lines over which those discounts decay by a factor of e.
    pub discount_decay_lines: f64,
    /// A constraint that is in progress multiplies the states by those of its automaton, to this power. It is below 1
    /// because those mostly follow from the marks, and because the constraint also removes states.
    pub constraint_exponent: f64,
    /// An order that costs less is accepted at once: its sweep is faster than estimating the other orders.
    pub early_exit_cost: f64,
}

impl Default for CostModel {
    fn default() -> Self {
        Self {
            exponent: 1.0,
            vertex_growth: [1.0, 3.0, 4.0, 4.4],
            terminal_growth: 2.5,
            crossing_penalty: 8.0,
            pair_log_growth: 0.44,
            first_terminal_log_discount: 1.0,
            second_terminal_log_discount: 0.7,
            discount_decay_lines: 1.2,
            constraint_exponent: 0.6,
            early_exit_cost: 4000.0,
        }
    }
}

impl CostModel {
    /// Further touches do not increase a vertex's factor.
    pub const MAX_TOUCHES: usize = 3;

    /// Raises the factor of every touch after the first to `power`. With 0, all frontier vertices cost the same.
    #[must_use]
    pub fn scale_later_touches(mut self, power: f64) -> Self {
        let first_touch = self.vertex_growth[1];
        for growth in &mut self.vertex_growth[2..] {
            *growth = first_touch * (*growth / first_touch).powf(power);
        }
        self
    }

    /// The factor of a frontier vertex that `touches` steps have touched.
    #[inline]
    pub(crate) fn vertex_factor(&self, touches: usize) -> f64 {
        self.vertex_growth[touches.min(Self::MAX_TOUCHES)]
    }

    /// The factor of eliminating a vertex, apart from its effect on the frontier.
    #[inline]
    pub(crate) fn terminal_factor(&self, is_terminal: bool) -> f64 {
        if is_terminal { self.terminal_growth } else { 1.0 }
    }
}

/// Whether `graph` has more than two pairs of terminals. Its states are then hashed, so only the reachable ones
/// count, and a terminal costs less than [`CostModel::terminal_growth`].
pub fn has_many_pairs(graph: &Hypergraph) -> bool {
    graph.roles.iter().any(|role| matches!(role, Role::Terminal(2..)))
}
