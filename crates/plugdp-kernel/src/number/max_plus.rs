//! The max-plus semiring. Any words after the score are a count of the operands that attain it.

use ethnum::I256;

use super::big_count::{LIMB_BITS, LIMB_MASK, add_masked};
use super::interface::{Lanes, Number, ReadLanes, TransitionWeight, WordCount};

pub const MAX_SCORE_LIMBS: usize = 4;

/// A score of one limb.
#[derive(Clone, Copy)]
pub struct MaxPlus<C, const IS_WHOLE_VALUE: bool>(pub C);

impl<C: WordCount, const IS_WHOLE_VALUE: bool> Number for MaxPlus<C, IS_WHOLE_VALUE> {
    const IS_WHOLE_VALUE: bool = IS_WHOLE_VALUE;

    #[inline(always)]
    fn word_count(self) -> usize {
        self.0.get()
    }

    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        merge::<L, 1>(sum, a, b, None);
    }

    #[inline(always)]
    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        weight: &TransitionWeight,
    ) {
        merge::<L, 1>(sum, sum, operand, Some(weight.score));
    }
}

/// A score of 2 to [`MAX_SCORE_LIMBS`] limbs.
#[derive(Clone, Copy)]
pub struct WideMaxPlus {
    pub limb_count: usize,
    pub word_count: usize,
}

impl WideMaxPlus {
    #[inline(never)]
    fn merge<const L: usize>(
        self,
        sum: &[Lanes<L>],
        a: &[Lanes<L>],
        b: &[impl ReadLanes<L>],
        weight: Option<I256>,
    ) {
        match self.limb_count {
            2 => merge::<L, 2>(sum, a, b, weight),
            3 => merge::<L, 3>(sum, a, b, weight),
            _ => merge::<L, MAX_SCORE_LIMBS>(sum, a, b, weight),
        }
    }
}

impl Number for WideMaxPlus {
    const IS_VECTORIZED: bool = false;

    fn word_count(self) -> usize {
        self.word_count
    }

    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        self.merge(sum, a, b, None);
    }

    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        weight: &TransitionWeight,
    ) {
        self.merge(sum, sum, operand, Some(weight.score));
    }
}

/// The `N` limbs of a score in each of `L` lanes, least significant first.
type Scores<const L: usize, const N: usize> = [[u64; L]; N];

/// Sets `sum` to the maximum of `a` and `b + weight`, with the counts of the operands that attain it.
///
/// Each stage has its own loop over the lanes, because the compiler does not vectorise them when fused.
#[inline(always)]
fn merge<const L: usize, const N: usize>(
    sum: &[Lanes<L>],
    a: &[Lanes<L>],
    b: &[impl ReadLanes<L>],
    weight: Option<I256>,
) {
    let a_scores = load_scores::<L, N>(a);
    let b_scores = match weight {
        Some(weight) => add_weight(load_scores(b), weight),
        None => load_scores(b),
    };
    let maxima = select_maxima(a_scores, b_scores);
    for limb in 0..N {
        sum[limb].set(maxima[limb]);
    }
    if sum.len() > N {
        add_masked(&sum[N..], &a[N..], mask_equal(a_scores, maxima), &b[N..], mask_equal(b_scores, maxima));
    }
}

#[inline(always)]
fn load_scores<const L: usize, const N: usize>(number: &[impl ReadLanes<L>]) -> Scores<L, N> {
    let mut scores = [[0; L]; N];
    for limb in 0..N {
        scores[limb] = number[limb].read();
    }
    scores
}

/// A score whose top limb is 0 is minus infinity, and stays so.
#[inline(always)]
fn add_weight<const L: usize, const N: usize>(mut scores: Scores<L, N>, weight: I256) -> Scores<L, N> {
    let top = N - 1;
    let mut weight_limbs = [0; N];
    for (index, limb) in weight_limbs.iter_mut().enumerate() {
        *limb = (weight >> (LIMB_BITS * index as u32)).as_u64();
    }
    for lane in 0..L {
        let is_finite = scores[top][lane] != 0;
        let mut carry = 0;
        for limb in 0..top {
            let limb_sum = scores[limb][lane] + (weight_limbs[limb] & LIMB_MASK) + carry;
            carry = limb_sum >> LIMB_BITS;
            scores[limb][lane] = if is_finite { limb_sum & LIMB_MASK } else { 0 };
        }
        let top_sum = (scores[top][lane] + carry).wrapping_add(weight_limbs[top]);
        scores[top][lane] = if is_finite { top_sum } else { 0 };
    }
    scores
}

#[inline(always)]
fn select_maxima<const L: usize, const N: usize>(mut a: Scores<L, N>, b: Scores<L, N>) -> Scores<L, N> {
    let top = N - 1;
    for lane in 0..L {
        // The borrow of `a - b`.
        let mut borrow = 0;
        for limb in 0..top {
            borrow = a[limb][lane].wrapping_sub(b[limb][lane] + borrow) >> LIMB_BITS;
        }
        // Limbs stay below 2^63, and AVX2 has only signed comparisons.
        let is_b_higher = a[top][lane].cast_signed() - borrow.cast_signed() < b[top][lane].cast_signed();
        for limb in 0..N {
            a[limb][lane] = if is_b_higher { b[limb][lane] } else { a[limb][lane] };
        }
    }
    a
}

/// All ones in each lane where `a` equals `b`, and zero elsewhere.
#[inline(always)]
fn mask_equal<const L: usize, const N: usize>(a: Scores<L, N>, b: Scores<L, N>) -> [u64; L] {
    let mut mask = [u64::MAX; L];
    for limb in 0..N {
        for lane in 0..L {
            mask[lane] &= if a[limb][lane] == b[limb][lane] { u64::MAX } else { 0 };
        }
    }
    mask
}
