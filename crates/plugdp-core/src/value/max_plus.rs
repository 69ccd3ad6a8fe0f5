//! The max-plus semiring: the maximum weight of a solution, alone or with the number of solutions that attain it.
//!
//! A score has 1 to [`MAX_SCORE_LIMBS`] limbs, least significant first. The top limb is offset by [`BIAS`] and is
//! never 0, so that all-zero words can mean that there is no solution.

use ethnum::I256;
use num_bigint::BigUint;
use plugdp_kernel::{Arithmetic, LIMB_BITS, MAX_SCORE_LIMBS, NumberType, TransitionWeight};

use super::accumulator::Accumulator;
use super::count::BigCount;
use crate::plan::{Plan, Step};
use crate::rule::Choice;

const BIAS: i64 = 1 << 62;

/// The maximum sum of weights.
#[derive(Clone, Copy)]
pub struct MaxPlus<'a> {
    pub plan: &'a Plan,
    /// The weight of each vertex, or an empty slice.
    pub vertex_weights: &'a [I256],
    /// The weight of each item, or an empty slice.
    pub item_weights: &'a [I256],
    /// The weight of each `Choice::label`, or an empty slice. That of the label 0 is 0.
    pub label_weights: &'a [I256],
    /// The weight of each component. Unless it is 0, the rule must report where they close.
    pub component_weight: I256,
    /// The result of [`Self::count_limbs`] for these weights.
    pub limb_count: usize,
}

impl MaxPlus<'_> {
    /// Every sum of this many decimal digits fits.
    pub const MAX_DIGITS: usize = 75;

    /// The number of limbs that holds any sum of `weights`, or `None` if that exceeds [`MAX_SCORE_LIMBS`].
    pub fn count_limbs<'w>(mut weights: impl Iterator<Item = &'w I256>) -> Option<usize> {
        let bound = weights.try_fold(I256::ZERO, |sum, weight| sum.checked_add(weight.checked_abs()?))?;
        (1..=MAX_SCORE_LIMBS).find(|&count| bound <= I256::from(BIAS - 1) << (LIMB_BITS * (count as u32 - 1)))
    }

    /// Writes the sum of two scores to `sum`, which must be zero. It stays zero unless both have a solution.
    #[inline]
    pub(super) fn add_scores(a: &[u64], b: &[u64], sum: &mut [u64]) {
        let top = sum.len() - 1;
        if a[top] == 0 || b[top] == 0 {
            return;
        }
        let mut carry = 0;
        for index in 0..top {
            let limb = a[index] + b[index] + carry;
            sum[index] = limb & ((1 << LIMB_BITS) - 1);
            carry = limb >> LIMB_BITS;
        }
        sum[top] = a[top] + b[top] + carry - BIAS.cast_unsigned();
    }

    /// The score that has one `limb`. If there is no solution, it is below every score.
    #[inline]
    pub(crate) fn decode_limb(limb: u64) -> i64 {
        limb.cast_signed() - BIAS
    }

    /// The score in `limbs`, or `None` if there is no solution.
    #[inline]
    pub fn decode_score(limbs: &[u64]) -> Option<I256> {
        let (&top, lower) = limbs.split_last().filter(|&(&top, _)| top != 0)?;
        let top = I256::from(Self::decode_limb(top));
        Some(lower.iter().rev().fold(top, |high, &limb| (high << LIMB_BITS) | I256::from(limb)))
    }
}

impl Accumulator for MaxPlus<'_> {
    type Output = Option<I256>;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::MaxPlus { limb_count: self.limb_count }.into()
    }

    fn one(&self) -> Vec<u64> {
        let mut limbs = vec![0; self.limb_count];
        limbs[self.limb_count - 1] = BIAS.cast_unsigned();
        limbs
    }

    fn decode(&self, words: &[u64]) -> Option<I256> {
        Self::decode_score(words)
    }

    fn is_weighted(&self, _: &Step, choice: &Choice) -> bool {
        (choice.vertex && !self.vertex_weights.is_empty())
            || (!choice.items.is_empty() && !self.item_weights.is_empty())
            || (choice.label != 0 && !self.label_weights.is_empty())
            || (choice.closes_component && self.component_weight != 0)
    }

    fn weight_cache_key(&self) -> u32 {
        u32::from(!self.vertex_weights.is_empty())
            | u32::from(!self.item_weights.is_empty()) << 1
            | u32::from(!self.label_weights.is_empty()) << 2
            | u32::from(self.component_weight != 0) << 31
    }

    fn get_transition_weight(&self, position: usize, _: &Step, choice: &Choice) -> TransitionWeight {
        let vertex_weight =
            self.vertex_weights.get(self.plan.vertices(position)[0] as usize).filter(|_| choice.vertex);
        let items = choice.items.iter().map(|&index| self.plan.items(position)[usize::from(index)] as usize);
        let component_weight = choice.closes_component.then_some(&self.component_weight);
        let score = items
            .filter_map(|item| self.item_weights.get(item))
            .chain(vertex_weight)
            .chain(self.label_weights.get(choice.label as usize))
            .chain(component_weight)
            .sum();
        TransitionWeight { score, ..TransitionWeight::UNIT }
    }
}

/// A [`MaxPlus`] score, followed by the exact number of solutions that attain it.
pub struct MaxPlusCount<'a>(pub MaxPlus<'a>);

impl Accumulator for MaxPlusCount<'_> {
    type Output = (Option<I256>, BigUint);

    fn arithmetic(&self) -> Arithmetic {
        NumberType::MaxPlusCount { limb_count: self.0.limb_count }.into()
    }

    fn one(&self) -> Vec<u64> {
        [self.0.one(), BigCount.one()].concat()
    }

    fn decode(&self, words: &[u64]) -> Self::Output {
        let (score, count) = words.split_at(self.0.limb_count);
        (MaxPlus::decode_score(score), BigCount.decode(count))
    }

    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.0.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.0.weight_cache_key()
    }

    fn get_transition_weight(&self, position: usize, step: &Step, choice: &Choice) -> TransitionWeight {
        self.0.get_transition_weight(position, step, choice)
    }
}
