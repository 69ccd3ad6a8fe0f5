//! The number of solutions: exact, modular or rounded up.

use num_bigint::BigUint;
use plugdp_kernel::{Arithmetic, LIMB_BITS, NumberType, RoundUpFloat};

use super::accumulator::Accumulator;
use crate::error::{Error, Parameter, Result};
use crate::message;

/// An exact count. Each layer stores only as many limbs as its largest count needs.
pub struct BigCount;

impl Accumulator for BigCount {
    type Output = BigUint;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::BigCount.into()
    }

    fn one(&self) -> Vec<u64> {
        vec![1]
    }

    fn decode(&self, words: &[u64]) -> BigUint {
        words.iter().rev().fold(BigUint::ZERO, |high, &limb| (high << LIMB_BITS) + limb)
    }
}

/// A count modulo a number from 1 to 2^63. Sweeps only add, so the modulus need not be prime.
pub struct Residue {
    modulus: u64,
}

impl Residue {
    pub fn new(modulus: u64) -> Result<Self> {
        if !(1..=1 << 63).contains(&modulus) {
            return Err(Error::input(message![
                Parameter::Modulus.with_number(modulus),
                " is out of range; use a modulus from 1 to 2^63, or none for the exact count",
            ]));
        }
        Ok(Self { modulus })
    }
}

impl Accumulator for Residue {
    type Output = u64;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::Residue { modulus: self.modulus }.into()
    }

    fn one(&self) -> Vec<u64> {
        vec![1 % self.modulus]
    }

    fn decode(&self, words: &[u64]) -> u64 {
        words[0]
    }
}

/// An upper bound on the count. It guides sampling and listing, and is never reported as a count.
impl Accumulator for RoundUpFloat {
    type Output = u64;

    fn arithmetic(&self) -> Arithmetic {
        NumberType::RoundUpFloat.into()
    }

    fn one(&self) -> Vec<u64> {
        vec![1]
    }

    fn decode(&self, words: &[u64]) -> u64 {
        words[0]
    }
}
