//! The number types in which a transfer matrix is applied.

use num_bigint::BigInt;

use crate::modulus::Modulus;
use crate::value::RoundUpFloat;

/// Operations on one-word numbers, in which the word 0 is zero.
pub trait Semiring {
    fn one(&self) -> u64;

    fn add(&self, a: u64, b: u64) -> u64;

    /// `value` times the factor at `index` in [`TransferMatrix::factors`](super::TransferMatrix::factors).
    fn multiply(&self, index: u16, value: u64) -> u64;
}

pub struct Residues {
    modulus: Modulus,
    factors: Vec<u64>,
}

impl Residues {
    pub fn new(modulus: Modulus, factors: &[BigInt]) -> Self {
        Self { modulus, factors: factors.iter().map(|factor| modulus.reduce(factor)).collect() }
    }
}

impl Semiring for Residues {
    fn one(&self) -> u64 {
        1 % self.modulus.0
    }

    #[inline(always)]
    fn add(&self, a: u64, b: u64) -> u64 {
        self.modulus.add(a, b)
    }

    fn multiply(&self, index: u16, value: u64) -> u64 {
        self.modulus.multiply(self.factors[usize::from(index)], value)
    }
}

/// Upper bounds on magnitudes, as [`RoundUpFloat`] words. It holds the factors.
pub struct Magnitudes<'a>(pub &'a [BigInt]);

impl Semiring for Magnitudes<'_> {
    fn one(&self) -> u64 {
        1
    }

    #[inline(always)]
    fn add(&self, a: u64, b: u64) -> u64 {
        RoundUpFloat::add_words(a, b)
    }

    fn multiply(&self, index: u16, value: u64) -> u64 {
        let factor = self.0[usize::from(index)].magnitude();
        let double_and_add = |sum, bit| self.add(self.add(sum, sum), if factor.bit(bit) { value } else { 0 });
        (0..factor.bits()).rev().fold(0, double_and_add)
    }
}
