//! Exact counts from residues, by the Chinese remainder theorem.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Error, Result};
use plugdp_core::modulus::{Modulus, primes_below};

use super::request::{Counts, NARROW_RESIDUE_BITS, Sums, WIDE_RESIDUE_BITS};
use crate::problem::factors::SumBound;

/// The number type of a count, ordered from the fastest to the smallest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Representation {
    BigInteger,
    Residue63,
    Residue32,
}

impl Representation {
    pub const ALL: [Self; 3] = [Self::BigInteger, Self::Residue63, Self::Residue32];

    pub fn for_modulus(modulus: Option<u64>) -> Self {
        match modulus {
            None => Self::BigInteger,
            Some(modulus) if modulus > 1 << NARROW_RESIDUE_BITS => Self::Residue63,
            Some(_) => Self::Residue32,
        }
    }

    pub fn residue_bits(self) -> Option<u32> {
        match self {
            Self::BigInteger => None,
            Self::Residue63 => Some(WIDE_RESIDUE_BITS),
            Self::Residue32 => Some(NARROW_RESIDUE_BITS),
        }
    }

    pub fn stored_bits(self) -> u32 {
        self.residue_bits().map_or(u32::MAX, u32::next_power_of_two)
    }
}

/// The largest primes below `2^residue_bits`. One is redundant: without any one of them, the others still
/// determine a count of at most `2^bit_bound`. Stored parts depend on this list.
pub fn generate_moduli(bit_bound: u64, residue_bits: u32) -> Vec<u64> {
    let mut moduli = Vec::new();
    let mut product_without_largest = BigUint::from(1_u8);
    for Modulus(prime) in primes_below(residue_bits) {
        if !moduli.is_empty() {
            product_without_largest *= prime;
        }
        moduli.push(prime);
        if product_without_largest.bits() > bit_bound + 1 {
            break;
        }
    }
    moduli
}

/// The sums that have these residues. One incorrect residue always makes a sum exceed `bound`, which
/// is an error; several do so with high probability.
pub fn reconstruct_sums(residues: &[(u64, Counts)], bound: SumBound) -> Result<Sums> {
    let SumBound { bit_bound, scale } = bound;
    let keys = residues.iter().flat_map(|(_, counts)| counts.keys());
    let mut integers: BTreeMap<usize, BigInt> = keys.map(|&key| (key, BigInt::ZERO)).collect();
    let mut product = BigInt::from(1);
    for (prime, counts) in residues {
        let prime = Modulus(*prime);
        let unit = prime.power(10, scale.unwrap_or(0).into());
        let get_residue = |key: &usize| prime.multiply(counts.get(key).map_or(0, get_low_word), unit);
        prime.apply_crt_step(
            integers.iter_mut().map(|(key, integer)| (integer, get_residue(key))),
            &mut product,
        );
    }
    let max_integer = BigInt::ONE << bit_bound;
    let min_integer = if scale.is_some() { -&max_integer } else { BigInt::ZERO };
    if integers.values().any(|integer| *integer < min_integer || *integer > max_integer) {
        return Err(Error::fault(format!(
            "the residues contradict one another: they combine to more than the bound 2^{bit_bound}, so a file \
             was changed or a machine is faulty; count them again"
        )));
    }
    Ok(integers.into_iter().map(|(key, integer)| (key, Decimal::new(integer, scale.unwrap_or(0)))).collect())
}

/// The least significant 64 bits, which are all of a residue.
pub fn get_low_word(number: &BigUint) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reconstruct_sums_detects_any_one_incorrect_residue() {
        for bit_bound in 0..200 {
            for residue_bits in [WIDE_RESIDUE_BITS, NARROW_RESIDUE_BITS] {
                let count = BigUint::from(1_u8) << bit_bound;
                let reduce = |modulus: u64| (modulus, Counts::from([(0, &count % modulus)]));
                let residues =
                    Vec::from_iter(generate_moduli(bit_bound, residue_bits).into_iter().map(reduce));
                let bound = SumBound { bit_bound, scale: Some(0) };
                assert_eq!(reconstruct_sums(&residues, bound), Ok(Sums::from([(0, count.clone().into())])));
                for (index, &(modulus, _)) in residues.iter().enumerate() {
                    let mut corrupted = residues.clone();
                    corrupted[index].1.insert(0, (&count + 1_u8) % modulus);
                    assert!(reconstruct_sums(&corrupted, bound).is_err(), "{bit_bound} {modulus}");
                }
            }
        }
    }
}
