//! Describes an arithmetic at run time, and selects the loop that is compiled for it.
//!
//! A *value* is a sequence of 64-bit words, divided into one or more equally long coefficients. All-zero words are
//! the value zero, and trailing zero words in a coefficient do not change it. So a sweep can clear, copy and
//! [`widen`] values of any type.

use crate::number::{
    BigCount, DegreeSet, Fixed, Float, LIMB_BITS, Lanes, MaxPlus, Number, Residue, ResiduePair, RoundUpFloat,
    TransitionWeight, Weighted, WideFloat, WideMaxPlus, add_shifted, as_lanes, find_max_bit_length,
};

/// The type of one coefficient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    /// An unsigned integer in limbs of [`LIMB_BITS`] bits, least significant first.
    BigCount,
    /// An integer modulo `modulus`, which must be from 1 to 2^63.
    Residue { modulus: u64 },
    /// A [`Self::Residue`] that factors from [`encode_residue_factor`](crate::encode_residue_factor) multiply.
    WeightedResidue { modulus: u64 },
    /// A [`RoundUpFloat`].
    RoundUpFloat,
    /// A [`RoundUpFloat`] that each [`RoundUpFactor`](crate::RoundUpFactor) multiplies. It must be 0, or stay at least 2^39.
    WeightedRoundUpFloat,
    /// An `f64`.
    Float,
    /// A [`ScaledFloat`](crate::ScaledFloat).
    WideFloat,
    /// A score in the max-plus semiring, least significant limb first. The top limb is positive unless the value
    /// is zero, which stands for minus infinity.
    MaxPlus { limb_count: usize },
    /// A [`Self::MaxPlus`] score, followed by a [`Self::BigCount`] of the operands that attain it.
    MaxPlusCount { limb_count: usize },
    /// A set of degrees, as a bitset with [`SET_WORD_BITS`](crate::SET_WORD_BITS) bits in each word.
    DegreeSet { word_count: usize },
}

/// Polynomials over a number type, truncated to `coefficient_count` coefficients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arithmetic {
    pub number_type: NumberType,
    /// Must be 1 for floats and degree sets.
    pub coefficient_count: usize,
}

/// Adds the value at index `from`, with the weight of `transition`, to the sum at index `to`.
#[derive(Clone, Copy)]
pub struct StateArc {
    pub from: u32,
    pub to: u32,
    pub transition: u32,
}

/// A loop that is compiled once for each [`Number`].
pub trait NumberLoop {
    fn run<N: Number>(self, number: N);
}

impl From<NumberType> for Arithmetic {
    #[inline]
    fn from(number_type: NumberType) -> Self {
        Self { number_type, coefficient_count: 1 }
    }
}

impl Arithmetic {
    /// The words per value with which counts of `bit_length` bits do not overflow.
    #[inline]
    pub fn get_words_per_value(self, bit_length: u32) -> usize {
        let count_limbs = bit_length.div_ceil(LIMB_BITS).max(1) as usize;
        let words_per_coefficient = match self.number_type {
            NumberType::Residue { .. } | NumberType::WeightedResidue { .. } => 1,
            NumberType::RoundUpFloat | NumberType::WeightedRoundUpFloat | NumberType::Float => 1,
            NumberType::WideFloat => 2,
            NumberType::BigCount => count_limbs,
            NumberType::MaxPlus { limb_count } => limb_count,
            NumberType::MaxPlusCount { limb_count } => limb_count + count_limbs,
            NumberType::DegreeSet { word_count } => word_count,
        };
        words_per_coefficient * self.coefficient_count
    }

    /// Whether every word is below 2^32, so that a layer takes half the memory, and a lane can hold two numbers.
    pub fn fits_u32(self) -> bool {
        match self.number_type {
            NumberType::Residue { modulus } | NumberType::WeightedResidue { modulus } => modulus <= 1 << 32,
            NumberType::DegreeSet { .. } => true,
            _ => false,
        }
    }

    /// The bit length of the largest count among the values in `words`, or 0 if values have a fixed size.
    pub fn find_max_bit_length(self, words: &[u64], words_per_value: usize) -> u32 {
        self.find_max_bit_length_in_lanes::<1>(words.as_chunks().0, words_per_value)
    }

    pub(crate) fn find_max_bit_length_in_lanes<const L: usize>(
        self,
        vectors: &[[u64; L]],
        words_per_value: usize,
    ) -> u32 {
        let first_limb = match self.number_type {
            NumberType::BigCount => 0,
            NumberType::MaxPlusCount { limb_count } => limb_count,
            _ => return 0,
        };
        find_max_bit_length(vectors, words_per_value / self.coefficient_count, first_limb)
    }

    /// Adds `values` into `sums` along `arcs`. Without `get_weight`, every transition has the unit weight.
    pub fn accumulate_arcs(
        self,
        arcs: &[StateArc],
        get_weight: Option<&dyn Fn(u32) -> TransitionWeight>,
        words_per_value: usize,
        values: &mut [u64],
        sums: &mut [u64],
    ) {
        let values = as_lanes(values.as_chunks_mut().0);
        let sums = as_lanes(sums.as_chunks_mut().0);
        self.run_loop::<1>(words_per_value, ArcLoop { arcs, get_weight, words_per_value, values, sums });
    }

    /// Runs `body`, which works on `L` lanes, with the [`Number`] of this arithmetic.
    ///
    /// A constant word count removes the loop over the words of a number. Every arm multiplies the machine code, so
    /// a third word is constant only with at most two lanes, where that loop costs as much as the additions.
    pub(crate) fn run_loop<const L: usize>(self, words_per_value: usize, body: impl NumberLoop) {
        let word_count = words_per_value / self.coefficient_count;
        match self.number_type {
            NumberType::BigCount => match word_count {
                1 => body.run(BigCount(Fixed::<1>)),
                2 => body.run(BigCount(Fixed::<2>)),
                3 if const { L <= 2 } => body.run(BigCount(Fixed::<3>)),
                _ => body.run(BigCount(word_count)),
            },
            NumberType::Residue { modulus } if self.fits_u32() => body.run(ResiduePair { modulus }),
            NumberType::WeightedResidue { modulus } if self.fits_u32() => {
                body.run(Weighted(ResiduePair { modulus }));
            }
            NumberType::Residue { modulus } => body.run(Residue { modulus }),
            NumberType::WeightedResidue { modulus } => body.run(Weighted(Residue { modulus })),
            NumberType::RoundUpFloat => body.run(RoundUpFloat),
            NumberType::WeightedRoundUpFloat => body.run(Weighted(RoundUpFloat)),
            NumberType::Float => body.run(Float),
            NumberType::WideFloat => body.run(WideFloat),
            // Optimisation without links runs many operations on blocks of one word.
            NumberType::MaxPlus { limb_count: 1 } if words_per_value == 1 => {
                body.run(MaxPlus::<_, true>(Fixed::<1>))
            }
            NumberType::MaxPlus { limb_count: 1 } => body.run(MaxPlus::<_, false>(Fixed::<1>)),
            NumberType::MaxPlusCount { limb_count: 1 } => match word_count {
                2 => body.run(MaxPlus::<_, false>(Fixed::<2>)),
                3 if const { L <= 2 } => body.run(MaxPlus::<_, false>(Fixed::<3>)),
                _ => body.run(MaxPlus::<_, false>(word_count)),
            },
            NumberType::MaxPlus { limb_count } | NumberType::MaxPlusCount { limb_count } => {
                body.run(WideMaxPlus { limb_count, word_count });
            }
            NumberType::DegreeSet { .. } => body.run(DegreeSet { word_count }),
        }
    }
}

struct ArcLoop<'a> {
    arcs: &'a [StateArc],
    get_weight: Option<&'a dyn Fn(u32) -> TransitionWeight>,
    words_per_value: usize,
    values: &'a [Lanes<1>],
    sums: &'a [Lanes<1>],
}

impl NumberLoop for ArcLoop<'_> {
    fn run<N: Number>(self, number: N) {
        let get_values = |arc: &StateArc, len: usize| {
            (&self.sums[arc.to as usize * len..][..len], &self.values[arc.from as usize * len..][..len])
        };
        if self.get_weight.is_none() && self.words_per_value == number.word_count() {
            for arc in self.arcs {
                let (sum, operand) = get_values(arc, number.word_count());
                number.add(sum, sum, operand);
            }
            return;
        }
        for arc in self.arcs {
            let (sum, operand) = get_values(arc, self.words_per_value);
            let weight =
                self.get_weight.map_or(TransitionWeight::UNIT, |get_weight| get_weight(arc.transition));
            if N::CAN_BE_COEFFICIENT {
                add_shifted(number, sum, operand, &weight);
            } else {
                number.add_weighted(sum, operand, &weight);
            }
        }
    }
}

/// Extends the first `count` coefficients in `words` from `old_len` to `new_len` words each, and zeroes the rest.
pub fn widen<T: bytemuck::Pod>(words: &mut [T], count: usize, old_len: usize, new_len: usize) {
    words[count * new_len..].fill(T::zeroed());
    if new_len > old_len {
        for index in (0..count).rev() {
            words.copy_within(index * old_len..(index + 1) * old_len, index * new_len);
            words[index * new_len..][old_len..new_len].fill(T::zeroed());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sums all of `values`, each with `weight`.
    fn sum_values(number_type: NumberType, values: &[&[u64]], weight: TransitionWeight) -> Vec<u64> {
        let arcs =
            Vec::from_iter((0..values.len() as u32).map(|from| StateArc { from, to: 0, transition: 0 }));
        let mut sum = vec![0; values[0].len()];
        let arithmetic = Arithmetic::from(number_type);
        arithmetic.accumulate_arcs(&arcs, Some(&|_| weight), sum.len(), &mut values.concat(), &mut sum);
        sum
    }

    #[test]
    fn big_counts_carry_through_every_limb() {
        for word_count in 2..6 {
            let mut all_ones = vec![(1 << LIMB_BITS) - 1; word_count];
            all_ones[word_count - 1] = 0;
            let mut one = vec![0; word_count];
            one[0] = 1;
            let sum = sum_values(NumberType::BigCount, &[&all_ones, &one], TransitionWeight::UNIT);
            assert!(sum.iter().eq(one.iter().rev()), "sum = {sum:?}");
            let bit_length = Arithmetic::from(NumberType::BigCount).find_max_bit_length(&sum, word_count);
            assert_eq!(bit_length, LIMB_BITS * (word_count as u32 - 1) + 1);
        }
    }

    #[test]
    fn max_plus_counts_only_the_operands_that_attain_the_maximum() {
        let weight = TransitionWeight { score: (-2).into(), ..TransitionWeight::UNIT };
        let narrow = NumberType::MaxPlusCount { limb_count: 1 };
        assert_eq!(sum_values(narrow, &[&[7, 1], &[9, 2], &[0, 0], &[9, 3]], weight), [7, 5]);
        let wide = NumberType::MaxPlusCount { limb_count: 2 };
        let sum = sum_values(wide, &[&[1, 5, 2], &[9, 4, 1], &[0, 0, 0], &[1, 5, 3]], weight);
        assert_eq!(sum, [(1 << LIMB_BITS) - 1, 4, 5]);
    }

    #[test]
    fn widen_pads_each_coefficient_with_zeros() {
        let mut words = [1, 2, 3, 4, 9, 9, 9];
        widen(&mut words, 2, 2, 3);
        assert_eq!(words, [1, 2, 0, 3, 4, 0, 0]);
    }
}
