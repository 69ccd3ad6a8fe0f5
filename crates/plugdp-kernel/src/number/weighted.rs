//! Numbers that the factor of a transition multiplies.

use super::interface::{Lanes, Number, ReadLanes, TransitionWeight};

/// A number of one word that can be multiplied.
pub trait Multiply: Number {
    /// `factor` is a [`TransitionWeight::factor`] other than the unit one.
    fn multiply<const L: usize>(self, words: [u64; L], factor: [u64; 2]) -> [u64; L];
}

/// `N`, with factors applied. It is a separate type so that loops without factors contain no multiplication.
#[derive(Clone, Copy)]
pub struct Weighted<N>(pub N);

impl<N: Multiply> Number for Weighted<N> {
    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        self.0.add(sum, a, b);
    }

    #[inline(always)]
    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        weight: &TransitionWeight,
    ) {
        if weight.factor == TransitionWeight::UNIT.factor {
            self.add(sum, sum, operand);
        } else {
            self.add(sum, sum, &[Lanes::new(self.0.multiply(operand[0].read(), weight.factor))]);
        }
    }
}
