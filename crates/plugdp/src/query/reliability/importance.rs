//! The Birnbaum importance of every edge, from one backward pass.
//!
//! The importance is a difference of two probabilities of connection, and also of two probabilities of a cut. The pass
//! sums the less likely outcome, whose terms cancel less.

use plugdp_core::backward::{sum_by_edge_outcome, with_backward_table};
use plugdp_core::error::Result;
use plugdp_core::plan::{Plan, find_max_cost};
use plugdp_core::probability::{Probability, Reliability};
use plugdp_core::value::Accumulator;
use plugdp_core::wide_float::WideFloat;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::network::{MIN_F64_RESULT, Network, SIGNIFICANT_DIGITS};
use crate::board::Cell;
use crate::problem::{Model, Problem};

/// If the outcome that a pass sums is more likely than this, the pass is repeated for the other outcome.
const MAX_OUTCOME_PROBABILITY: f64 = 0.9;

/// The majority of this many random trials has an outcome above [`MAX_OUTCOME_PROBABILITY`] in all but 1 of 30,000 cases.
const TRIAL_COUNT: usize = 15;

/// The result of [`Problem::importance`].
///
/// ```
/// # use plugdp::*;
/// let wire = connected(Board::new(1, 2)).importance(Some("0.9".parse()?))?;
/// assert_eq!((wire.reliability.connected, wire.edges[0].1.to_f64()), (0.9, 1.0));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Importance {
    /// The result of [`Problem::reliability`], up to rounding.
    pub reliability: Reliability,
    /// Every edge with its importance, in reading order or by its ID.
    pub edges: Vec<([Cell; 2], WideFloat)>,
}

impl Problem {
    /// For each edge, the [reliability](Self::reliability) when it survives, minus that when it fails. It costs a few
    /// reliabilities, and keeps as many layers in memory as fit.
    ///
    /// An importance has only its significant digits, at most 12. It loses up to one for each factor of 10 by which
    /// it is below the probability of the less likely outcome, and is 0 if none remains.
    ///
    /// ```
    /// let square = plugdp::connected(plugdp::Board::new(2, 2));
    /// let importance = square.importance(Some("0.9".parse()?))?;
    /// assert!(importance.edges.iter().all(|(_, importance)| importance.to_f64() == 0.243));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::reliability`].
    pub fn importance(&self, probability: Option<Probability>) -> Result<Importance> {
        self.with_network(probability, |network| {
            network.warning.iter().for_each(|warning| self.settings.warn(warning));
            let plan = network.plan()?;
            let mut pass = Pass { accepts_cuts: is_usually_connected(network), is_wide: false };
            loop {
                match pass.run(network, &plan)? {
                    PassResult::Done(importance) => return Ok(importance),
                    PassResult::Retry(next_pass) => pass = next_pass,
                }
            }
        })
    }
}

/// A guess, which affects only the time.
fn is_usually_connected(network: &Network) -> bool {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut survives = |probability: &Probability| rng.random_bool(probability.of_success());
    let trials = (0..TRIAL_COUNT).filter(|_| network.find_disconnected_pair(&mut survives).is_none());
    2 * trials.count() > TRIAL_COUNT
}

#[derive(Clone, Copy)]
struct Pass {
    accepts_cuts: bool,
    is_wide: bool,
}

enum PassResult {
    Done(Importance),
    /// The pass would lose digits that this one keeps.
    Retry(Pass),
}

impl Pass {
    fn run(self, network: &Network, plan: &Plan) -> Result<PassResult> {
        let rule = network.build_rule(self.accepts_cuts);
        let value = network.build_sum(plan, self.is_wide);
        with_backward_table(network.build_request(plan, &rule), &value, None, |table| {
            let total = value.decode(table.compute_total()?);
            if total.to_f64() > MAX_OUTCOME_PROBABILITY {
                return Ok(PassResult::Retry(Self { accepts_cuts: !self.accepts_cuts, ..self }));
            }
            if !self.is_wide && total.to_f64() * f64::EPSILON < MIN_F64_RESULT {
                return Ok(PassResult::Retry(Self { is_wide: true, ..self }));
            }
            let relative_error = estimate_relative_error(plan);
            let to_importance = |[if_fails, if_survives]: [WideFloat; 2]| {
                let [larger, smaller] =
                    if self.accepts_cuts { [if_fails, if_survives] } else { [if_survives, if_fails] };
                let importance = larger.subtract(smaller, relative_error, SIGNIFICANT_DIGITS);
                if self.is_wide || importance.to_f64() >= MIN_F64_RESULT {
                    importance
                } else {
                    WideFloat::ZERO
                }
            };
            let importances = sum_by_edge_outcome(table, &value)?.into_iter().map(to_importance);

            let accepted = total.round_to_digits(SIGNIFICANT_DIGITS);
            let rejected = WideFloat::ONE.subtract(total, f64::EPSILON, SIGNIFICANT_DIGITS);
            let [connected, cut] =
                if self.accepts_cuts { [rejected, accepted] } else { [accepted, rejected] };
            let edges = pair_with_edges(&network.model, importances);
            Ok(PassResult::Done(Importance { reliability: Reliability::new(connected, cut), edges }))
        })
    }
}

/// The rounding errors of a sum over the steps and over the states of a layer are about independent.
fn estimate_relative_error(plan: &Plan) -> f64 {
    let state_count = find_max_cost(&plan.costs);
    f64::EPSILON * (state_count + plan.sequence.len() as f64).sqrt()
}

/// `importances` has one for each item. An edge that is no item, such as a self-loop, gets 0.
fn pair_with_edges(
    model: &Model,
    importances: impl Iterator<Item = WideFloat>,
) -> Vec<([Cell; 2], WideFloat)> {
    let Some(graph) = model.board.graph() else {
        let cells = Vec::from_iter(model.vertex_index.cells());
        let edges = model.graph.items().map(|edge| [0, 1].map(|end| cells[edge[end] as usize]));
        return edges.zip(importances).collect();
    };
    let mut edges = Vec::from_iter(graph.edges().map(|edge| (edge, WideFloat::ZERO)));
    for ((id, _), importance) in model.vertex_index.graph_edges().zip(importances) {
        edges[id].1 = importance;
    }
    edges
}
