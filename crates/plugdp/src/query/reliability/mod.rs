//! Network reliability: the `connected` family, weighted by probability.

mod importance;
mod network;

use plugdp_core::error::Result;
use plugdp_core::graph::Vertex;
use plugdp_core::probability::{Probability, Reliability};
use plugdp_core::sweep;
use plugdp_core::wide_float::WideFloat;

use crate::problem::Problem;
pub use importance::Importance;
use network::{MIN_F64_RESULT, Network, SIGNIFICANT_DIGITS, always_survives, can_survive};

impl Problem {
    /// For [`Self::reliability`]: each vertex that is not required survives with `probability`, instead of with any
    /// that the input gives it.
    ///
    /// ```
    /// # use plugdp::*;
    /// let relay = connected(Board::new(1, 3)).require((0, 0)).require((0, 2)).vertex_p(0.5);
    /// assert_eq!(relay.reliability(Some("0.9".parse()?))?.connected, 0.405);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn vertex_p(mut self, probability: impl ToString) -> Self {
        self.options.vertex_p = Some(probability.to_string());
        self
    }

    /// For `connected`: the probability that the required vertices (all, if none is named) stay connected when
    /// each edge survives independently, and the probability that they do not. An edge survives with
    /// `probability`, or if that is `None`, with its weight. A start and an end count as required, and so do the
    /// terminals of a DIMACS file if no vertex is named. The other vertices may fail too, as [`Self::vertex_p`] or
    /// their own probabilities say.
    ///
    /// ```
    /// let square = plugdp::connected(plugdp::Board::new(2, 2));
    /// let reliability = square.reliability(Some("0.9".parse()?))?;
    /// assert_eq!((reliability.connected, reliability.cut), (0.9477, 0.0523));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], and if an edge has no probability.
    pub fn reliability(&self, probability: Option<Probability>) -> Result<Reliability> {
        self.with_network(probability, |network| {
            network.warning.iter().for_each(|warning| self.settings.warn(warning));
            let results = if network.find_disconnected_pair(can_survive).is_some() {
                [WideFloat::ZERO, WideFloat::ONE]
            } else if network.find_disconnected_pair(always_survives).is_none() {
                [WideFloat::ONE, WideFloat::ZERO]
            } else {
                sweep_reliability(network)?
            };
            let [connected_wide, cut_wide] = results.map(|result| result.round_to_digits(SIGNIFICANT_DIGITS));
            Ok(Reliability::new(connected_wide, cut_wide))
        })
    }

    /// The reason why [`Self::reliability`] gives `connected` a probability of exactly 0, or `None` if it does
    /// not. The reason names a required vertex that is disconnected from another. This takes linear time.
    ///
    /// ```
    /// let wire = plugdp::connected(plugdp::Board::new(1, 2));
    /// assert_eq!(wire.reliability_obstacle(Some("0.5".parse()?))?, None);
    /// assert!(wire.reliability_obstacle(Some("0".parse()?))?.unwrap().contains("0,1"));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board and options are incompatible, or if an edge has no probability.
    pub fn reliability_obstacle(&self, probability: Option<Probability>) -> Result<Option<String>> {
        self.with_network(probability, |network| {
            let describe_pair = |pair: [Vertex; 2], cause: &str| {
                let [source, target] = pair.map(|vertex| network.model.vertex_index.format_vertex(vertex));
                format!("{target} is cut off from {source}: {cause}")
            };
            if let Some(pair) = network.find_disconnected_pair(|_| true) {
                return Ok(Some(describe_pair(pair, "no path joins them")));
            }
            let part = if network.vertex_probabilities.iter().all(can_survive) {
                "an edge"
            } else {
                "an edge or a vertex"
            };
            let cause = format!("every path between them has {part} of probability 0");
            Ok(network.find_disconnected_pair(can_survive).map(|pair| describe_pair(pair, &cause)))
        })
    }
}

/// The probabilities of connection and of disconnection, neither of which may be exactly 0. The sweep uses `f64`,
/// and is repeated with [`WideFloat`] if underflow could have affected a result.
fn sweep_reliability(network: &Network) -> Result<[WideFloat; 2]> {
    let plan = network.plan()?;
    let rule = network.build_rule(false);
    let request = network.build_request(&plan, &rule);
    let run_sweep = |is_wide| sweep::sum_by_acceptance(request, &network.build_sum(&plan, is_wide));
    let results = run_sweep(false)?;
    if results.iter().all(|result| result.to_f64() >= MIN_F64_RESULT) { Ok(results) } else { run_sweep(true) }
}
