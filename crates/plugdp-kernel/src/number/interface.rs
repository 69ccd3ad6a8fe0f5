//! The interface between the number types and the loops that use them.

use std::cell::Cell;

use ethnum::I256;

/// The same word of `L` independent numbers. It is a cell because a sum may overwrite one of its operands.
pub type Lanes<const L: usize> = Cell<[u64; L]>;

/// [`Lanes`], or their words where several threads read them.
pub trait ReadLanes<const L: usize> {
    fn read(&self) -> [u64; L];
}

impl<const L: usize> ReadLanes<L> for Lanes<L> {
    #[inline(always)]
    fn read(&self) -> [u64; L] {
        self.get()
    }
}

impl<const L: usize> ReadLanes<L> for [u64; L] {
    #[inline(always)]
    fn read(&self) -> [u64; L] {
        *self
    }
}

#[inline(always)]
pub fn as_lanes<const L: usize>(vectors: &mut [[u64; L]]) -> &[Lanes<L>] {
    Cell::from_mut(vectors).as_slice_of_cells()
}

/// The weight of a transition. Each arithmetic reads only the fields that apply to it.
#[derive(Clone, Copy)]
pub struct TransitionWeight {
    /// The increase in degree, for polynomials and degree sets.
    pub degree_shift: usize,
    /// The increase in score, for max-plus numbers.
    pub score: I256,
    /// The factor for floats and weighted numbers, in the representation of the number type that reads it.
    pub factor: [u64; 2],
}

impl TransitionWeight {
    /// The weight that changes no value.
    pub const UNIT: Self = Self { degree_shift: 0, score: I256::ZERO, factor: [1.0_f64.to_bits(), 0] };
}

impl Default for TransitionWeight {
    fn default() -> Self {
        Self::UNIT
    }
}

/// The operations of a number type. All slices passed to them have [`Self::word_count`] elements.
pub trait Number: Copy {
    /// Whether loops over this type are compiled for each instruction set.
    const IS_VECTORIZED: bool = true;

    /// Whether loops over this type also support polynomials.
    const CAN_BE_COEFFICIENT: bool = true;

    /// Whether each value is known to be one number, which makes the offsets of registers cheaper.
    const IS_WHOLE_VALUE: bool = !Self::CAN_BE_COEFFICIENT;

    #[inline(always)]
    fn word_count(self) -> usize {
        1
    }

    /// Sets `sum` to `a + b`.
    fn add<const L: usize>(self, sum: &[Lanes<L>], a: &[Lanes<L>], b: &[impl ReadLanes<L>]);

    /// Adds `weight * operand` to `sum`. The weight must not increase the bit length of a count.
    #[inline(always)]
    fn add_weighted<const L: usize>(
        self,
        sum: &[Lanes<L>],
        operand: &[impl ReadLanes<L>],
        _: &TransitionWeight,
    ) {
        self.add(sum, sum, operand);
    }
}

/// Adds `weight * operand` to `sum`, for polynomials over `number`. Degrees that exceed `sum` are dropped.
#[inline(always)]
pub fn add_shifted<const L: usize>(
    number: impl Number,
    sum: &[Lanes<L>],
    operand: &[impl ReadLanes<L>],
    weight: &TransitionWeight,
) {
    let word_count = number.word_count();
    let shifted_sum = sum.get(weight.degree_shift * word_count..).unwrap_or_default();
    for (sum, operand) in shifted_sum.chunks_exact(word_count).zip(operand.chunks_exact(word_count)) {
        number.add_weighted(sum, operand, weight);
    }
}

/// A word count that is known at compile time ([`Fixed`]) or at run time (`usize`).
pub trait WordCount: Copy {
    fn get(self) -> usize;
}

#[derive(Clone, Copy)]
pub struct Fixed<const N: usize>;

impl<const N: usize> WordCount for Fixed<N> {
    #[inline(always)]
    fn get(self) -> usize {
        N
    }
}

impl WordCount for usize {
    #[inline(always)]
    fn get(self) -> usize {
        self
    }
}
