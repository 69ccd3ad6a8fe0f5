//! Unsigned integers of any size.

use super::interface::{Lanes, Number, ReadLanes, WordCount};
use crate::simd::dispatch;

/// The top bit of each word is unused, so that a carry is a shift and vectorizes like the sum.
pub const LIMB_BITS: u32 = 63;
pub const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;

#[derive(Clone, Copy)]
pub struct BigCount<C>(pub C);

impl<C: WordCount> Number for BigCount<C> {
    #[inline(always)]
    fn word_count(self) -> usize {
        self.0.get()
    }

    #[inline(always)]
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]) {
        add_masked(sum, a, [u64::MAX; L], b, [u64::MAX; L]);
    }
}

/// Sets `sum` to `(a & a_mask) + (b & b_mask)` in each lane.
#[inline(always)]
pub fn add_masked<const L: usize>(
    sum: &[Lanes<L>],
    a: &[Lanes<L>],
    a_mask: [u64; L],
    b: &[impl ReadLanes<L>],
    b_mask: [u64; L],
) {
    let mut carry = [0; L];
    for ((sum, a), b) in sum.iter().zip(a).zip(b) {
        let mut limbs = a.get();
        let b = b.read();
        for lane in 0..L {
            let limb_sum = (limbs[lane] & a_mask[lane]) + (b[lane] & b_mask[lane]) + carry[lane];
            limbs[lane] = limb_sum & LIMB_MASK;
            carry[lane] = limb_sum >> LIMB_BITS;
        }
        sum.set(limbs);
    }
    debug_assert_eq!(carry, [0; L], "the sum overflows its {} limbs", sum.len());
}

/// The bit length of the largest count in `vectors`. Each count is the words `first_limb..word_count` of a number.
#[inline(never)]
pub fn find_max_bit_length<const L: usize>(
    vectors: &[[u64; L]],
    word_count: usize,
    first_limb: usize,
) -> u32 {
    dispatch!(_ => {
        for word in (first_limb..word_count).rev() {
            let mut union = [0; L];
            for number in vectors.chunks_exact(word_count) {
                for (bits, limb) in union.iter_mut().zip(number[word]) {
                    *bits |= limb;
                }
            }
            let bits = union.into_iter().fold(0, |a, b| a | b);
            if bits != 0 {
                return (word - first_limb) as u32 * LIMB_BITS + bits.bit_width();
            }
        }
        0
    })
}
