//! The probability of a set of outcomes, where edges and vertices fail independently.

use plugdp_kernel::{Arithmetic, NumberType, ScaledFloat, TransitionWeight};

use super::accumulator::Accumulator;
use crate::plan::{Plan, Step};
use crate::probability::Probability;
use crate::rule::{Choice, Reliability};
use crate::wide_float::WideFloat;

/// A floating-point sum over the moves of [`Reliability`]. Nothing is subtracted, so even a tiny probability keeps its relative precision.
pub struct ProbabilitySum<'a> {
    pub plan: &'a Plan,
    /// The survival probability of each item.
    pub edge_probabilities: &'a [Probability],
    /// The same for each vertex. Only those of the fallible vertices are read.
    pub vertex_probabilities: &'a [Probability],
    /// Whether a value is a [`WideFloat`] of two words, instead of an `f64`.
    pub is_wide: bool,
}

impl ProbabilitySum<'_> {
    /// The probability of `choice` at `position`, given the outcome of its item at `known_edge`.
    pub(crate) fn compute_probability(
        &self,
        position: usize,
        choice: &Choice,
        known_edge: Option<usize>,
    ) -> ScaledFloat {
        let step = self.plan.step(position);
        let edges = self.plan.items(position).iter().enumerate();
        let edges = edges
            .filter(|&(edge, _)| Reliability::decides_edge(step, choice, edge) && Some(edge) != known_edge)
            .map(|(edge, &item)| {
                (&self.edge_probabilities[item as usize], choice.items.contains(&(edge as u16)))
            });
        let vertices = self.plan.vertices(position).iter().enumerate();
        let vertices = vertices
            .filter(|&(site, _)| !choice.vertex && Reliability::decides_vertex(&step.sites[site]))
            .map(|(site, &vertex)| {
                (&self.vertex_probabilities[vertex as usize], choice.label >> site & 1 == 0)
            });
        let factors = edges.chain(vertices).map(|(probability, survives)| {
            if survives { probability.success_wide.0 } else { probability.failure_wide.0 }
        });
        factors.fold(ScaledFloat::ONE, ScaledFloat::multiply)
    }
}

impl Accumulator for ProbabilitySum<'_> {
    type Output = WideFloat;

    fn arithmetic(&self) -> Arithmetic {
        if self.is_wide { NumberType::WideFloat.into() } else { NumberType::Float.into() }
    }

    fn one(&self) -> Vec<u64> {
        ScaledFloat::ONE.to_words()[..self.get_words_per_value(0)].to_vec()
    }

    fn decode(&self, words: &[u64]) -> WideFloat {
        WideFloat(ScaledFloat::decode(words))
    }

    /// A choice that uses its vertex stands for all outcomes of its step, so its weight is 1.
    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        !choice.vertex && (!step.items.is_empty() || Reliability::decides_vertex(&step.sites[0]))
    }

    fn weight_cache_key(&self) -> u32 {
        u32::MAX
    }

    fn get_transition_weight(&self, position: usize, _: &Step, choice: &Choice) -> TransitionWeight {
        if choice.vertex {
            return TransitionWeight::UNIT;
        }
        let probability = self.compute_probability(position, choice, None);
        let factor = if self.is_wide { probability.to_words() } else { [probability.to_f64().to_bits(), 0] };
        TransitionWeight { factor, ..TransitionWeight::UNIT }
    }
}
