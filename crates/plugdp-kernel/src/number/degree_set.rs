//! Sets of degrees: addition is the union, and a weight shifts all degrees.

use super::interface::{Lanes, Number, ReadLanes, TransitionWeight};

/// Each half of a word belongs to a separate set, as in a `ResiduePair`. So a layer never takes more memory than one of residues.
pub const SET_WORD_BITS: usize = 32;

#[derive(Clone, Copy)]
pub struct DegreeSet {
    pub word_count: usize,
}

impl Number for DegreeSet {
    const CAN_BE_COEFFICIENT: bool = false;

    #[inline(always)]
    fn word_count(self) -> usize {
        self.word_count
    }

    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        for ((sum, a), b) in sum.iter().zip(a).zip(b) {
            let mut words = a.get();
            let b = b.read();
            for lane in 0..L {
                words[lane] |= b[lane];
            }
            sum.set(words);
        }
    }

    #[inline(always)]
    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        weight: &TransitionWeight,
    ) {
        let shift = weight.degree_shift % SET_WORD_BITS;
        // The bits of both halves that stay in their half.
        let kept_mask = u64::from(u32::MAX >> shift) * (1 << SET_WORD_BITS | 1);
        let mut carry = [0; L];
        for (sum, operand) in sum.iter().skip(weight.degree_shift / SET_WORD_BITS).zip(operand) {
            let mut words = sum.get();
            let operand = operand.read();
            for lane in 0..L {
                words[lane] |= (operand[lane] & kept_mask) << shift | carry[lane];
                carry[lane] = (operand[lane] & !kept_mask) >> (SET_WORD_BITS - shift);
            }
            sum.set(words);
        }
    }
}
