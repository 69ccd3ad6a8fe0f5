//! The arithmetic of an elimination: modulo one number, or modulo several primes at once.

use plugdp_kernel::{LaneResidues, PrimeLanes};

use crate::modulus::Modulus;

pub trait Ring {
    /// The default is 0.
    type Element: Copy + Default + PartialEq;

    fn one(&self) -> Self::Element;
    fn add(&self, a: Self::Element, b: Self::Element) -> Self::Element;
    fn negate(&self, a: Self::Element) -> Self::Element;
    fn multiply(&self, a: Self::Element, b: Self::Element) -> Self::Element;
    fn invert(&self, a: Self::Element) -> Option<Self::Element>;

    /// Adds `factor` times each of `terms` to `sums`.
    fn add_multiple(&self, sums: &mut [Self::Element], factor: Self::Element, terms: &[Self::Element]);

    /// Adds to each of `sums` the dot product of `vector` with a row of `matrix`. The rows start `stride` apart.
    fn add_dots(
        &self,
        sums: &mut [Self::Element],
        vector: &[Self::Element],
        matrix: &[Self::Element],
        stride: usize,
    );

    fn negate_if(&self, condition: bool, a: Self::Element) -> Self::Element {
        if condition { self.negate(a) } else { a }
    }
}

impl Ring for Modulus {
    type Element = u64;

    fn one(&self) -> u64 {
        1 % self.0
    }

    fn add(&self, a: u64, b: u64) -> u64 {
        Self::add(*self, a, b)
    }

    fn negate(&self, a: u64) -> u64 {
        Self::negate(*self, a)
    }

    fn multiply(&self, a: u64, b: u64) -> u64 {
        Self::multiply(*self, a, b)
    }

    fn invert(&self, a: u64) -> Option<u64> {
        Self::invert(*self, a)
    }

    fn add_multiple(&self, sums: &mut [u64], factor: u64, terms: &[u64]) {
        Self::add_multiple(*self, sums, factor, terms);
    }

    fn add_dots(&self, sums: &mut [u64], vector: &[u64], matrix: &[u64], stride: usize) {
        if !vector.is_empty() {
            for (sum, row) in sums.iter_mut().zip(matrix.chunks(stride)) {
                *sum = Self::add(*self, *sum, self.dot(vector.iter().zip(row)));
            }
        }
    }
}

impl Ring for PrimeLanes {
    type Element = LaneResidues;

    fn one(&self) -> LaneResidues {
        self.one()
    }

    fn add(&self, a: LaneResidues, b: LaneResidues) -> LaneResidues {
        self.add(a, b)
    }

    fn negate(&self, a: LaneResidues) -> LaneResidues {
        self.negate(a)
    }

    fn multiply(&self, a: LaneResidues, b: LaneResidues) -> LaneResidues {
        self.multiply(a, b)
    }

    fn invert(&self, a: LaneResidues) -> Option<LaneResidues> {
        self.invert(a)
    }

    fn add_multiple(&self, sums: &mut [LaneResidues], factor: LaneResidues, terms: &[LaneResidues]) {
        self.add_multiple(sums, factor, terms);
    }

    fn add_dots(
        &self,
        sums: &mut [LaneResidues],
        vector: &[LaneResidues],
        matrix: &[LaneResidues],
        stride: usize,
    ) {
        self.add_dots(sums, vector, matrix, stride);
    }
}
