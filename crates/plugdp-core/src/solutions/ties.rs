//! Counts the optimal solutions over only the states that they pass through, which saves a sweep with long numbers.

use std::ops::ControlFlow;

use ethnum::I256;
use foldhash::HashMap;
use num_bigint::BigUint;

use crate::backend::Node;
use crate::backward::WindowExpander;
use crate::value::MaxPlus;

/// With more optimal states at one boundary, the sweep is faster.
const MAX_STATE_COUNT: usize = 1 << 12;

/// Each optimal node at one boundary of a linear plan, with its backward score and its number of optimal prefixes.
pub struct TieCounter(HashMap<Node, (I256, BigUint)>);

impl TieCounter {
    pub fn new(optimum: I256) -> Self {
        Self(HashMap::from_iter([(Node::default(), (optimum, BigUint::from(1_u8)))]))
    }

    /// The counter at the next boundary, or `None` if that has too many optimal states.
    pub fn advance_window(self, expander: &mut WindowExpander) -> Option<Self> {
        let mut next = HashMap::<Node, (I256, BigUint)>::default();
        for (node, (score, count)) in &self.0 {
            let flow = expander.for_each_extension(node, &mut |extension| {
                let suffix_score = score - extension.score;
                if MaxPlus::decode_score(extension.backward_value) == Some(suffix_score) {
                    next.entry(extension.node).or_insert((suffix_score, BigUint::ZERO)).1 += count;
                }
                if next.len() > MAX_STATE_COUNT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            flow.continue_value()?;
        }
        Some(Self(next))
    }

    /// The number of ties, at the last boundary.
    pub fn sum_counts(&self) -> BigUint {
        self.0.values().map(|(_, count)| count).sum()
    }
}
