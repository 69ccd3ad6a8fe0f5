//! The queries whose answers are counts, and their forecast.

mod collective;
mod device;
mod dispatch;
mod driver;
mod evaluation;
mod forecast;
mod lazy_model;
mod orbits;
mod part;
mod passes;
mod solvers;
mod table;
mod weighted;

use std::collections::BTreeMap;

use num_bigint::BigUint;
use plugdp_core::error::Result;

use crate::long_run::residues::get_low_word;
use crate::problem::Problem;
use crate::statistic::Statistic;
pub use dispatch::CountQuery;
use evaluation::compute_counts;
use lazy_model::LazyModel;
pub use orbits::Orbits;

impl Problem {
    /// The exact number of solutions. Time and memory grow exponentially with the board's shorter side:
    /// about threefold for each cell of it, for cycles and paths on the square lattice. A long plain board
    /// is counted from its recurrence, so the length hardly matters but for the digits of the answer.
    ///
    /// If big integers exceed the memory limit, it sweeps once for each of several primes, and combines the residues.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(tiling(Board::new(8, 8)).count()?.to_string(), "12988816");
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the options are invalid for the board, if the count is too large, or if it is cancelled.
    /// Also if factors make it negative or fractional, which [`Self::count_weighted`] allows.
    pub fn count(&self) -> Result<BigUint> {
        self.count_modulo(None)
    }

    /// The number of solutions modulo `modulus`, which is any number from 1 to 2^63. A factor with a decimal fraction
    /// stands for a multiple of the inverse of a power of 10, so `modulus` must then be coprime to 10.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::new(6, 1_000_000_000)).cover().count_mod(1_000_000_007)?, 755_691_473);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], and if the modulus is out of range.
    pub fn count_mod(&self, modulus: u64) -> Result<u64> {
        Ok(get_low_word(&self.count_modulo(Some(modulus))?))
    }

    pub(crate) fn count_modulo(&self, modulus: Option<u64>) -> Result<BigUint> {
        Ok(compute_counts(&LazyModel::new(&self.for_count(&[])), modulus)?.remove(&0).unwrap_or_default())
    }

    /// The exact number of solutions of each size that has any. It costs about as much as one count for each
    /// size that the bounds allow.
    ///
    /// ```
    /// let by_size = plugdp::cycle(plugdp::Board::new(3, 3)).count_by_size()?;
    /// assert_eq!(Vec::from_iter(by_size), [(4, 4_u8.into()), (6, 4_u8.into()), (8, 5_u8.into())]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn count_by_size(&self) -> Result<BTreeMap<usize, BigUint>> {
        compute_counts(&LazyModel::new(&self.for_count(&[Statistic::Size])), None)
    }

    /// As [`Self::count_by_size`], modulo `modulus`. Every size that has a solution is included, even if its
    /// residue is 0. Distinguishing those from sizes with no solution takes another sweep, with one bit for each size.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Vec::from_iter(cycle(Board::new(3, 3)).count_by_size_mod(2)?), [(4, 0), (6, 0), (8, 1)]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count_mod`].
    pub fn count_by_size_mod(&self, modulus: u64) -> Result<BTreeMap<usize, u64>> {
        let counts = compute_counts(&LazyModel::new(&self.for_count(&[Statistic::Size])), Some(modulus))?;
        Ok(counts.into_iter().map(|(size, count)| (size, get_low_word(&count))).collect())
    }
}
