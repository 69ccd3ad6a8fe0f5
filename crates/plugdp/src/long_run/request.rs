//! The parameters and the result type of a count.

use std::collections::BTreeMap;
use std::str::FromStr;

use num_bigint::BigUint;
use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

/// The bit lengths of residues that are stored in 64 and in 32 bits.
pub const WIDE_RESIDUE_BITS: u32 = 63;
pub const NARROW_RESIDUE_BITS: u32 = 32;

/// Counts or residues by the key of their row, where a missing key means 0. If the only statistic is the size, it is
/// the key. If there is no statistic, the only key is 0.
pub type Counts = BTreeMap<usize, BigUint>;

/// Weighted counts, with the keys of [`Counts`].
pub type Sums = BTreeMap<usize, Decimal>;

#[derive(Clone, Copy)]
pub struct CountRequest {
    pub modulus: Option<u64>,
    pub share: Option<Share>,
}

/// Which part of a count to compute. It parses from `INDEX/OF`.
///
/// ```
/// let share: plugdp::Share = "2/5".parse()?;
/// assert_eq!((share.index, share.of, share.residue_bits), (2, 5, 63));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// The index of the part, from 1.
    pub index: usize,
    /// The number of parts.
    pub of: usize,
    /// 63, or 32 for twice as many residues in half the memory.
    pub residue_bits: u32,
    /// Whether to count each size separately.
    pub by_size: bool,
}

impl Share {
    pub(crate) fn validate(self) -> Result<Self> {
        let Self { index, of, residue_bits, .. } = self;
        if !(1..=of).contains(&index) {
            let message = format!("there is no part {index} of {of}; number the parts from 1, as in 1/4");
            return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Part)));
        }
        if ![WIDE_RESIDUE_BITS, NARROW_RESIDUE_BITS].contains(&residue_bits) {
            let message = message![Parameter::ResidueBits, format!(" must be 63 or 32, not {residue_bits}")];
            return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::ResidueBits)));
        }
        Ok(self)
    }

    /// The moduli are assigned to the parts round-robin.
    pub(crate) fn select_moduli(self, all_moduli: &[u64]) -> Vec<u64> {
        all_moduli.iter().copied().skip(self.index - 1).step_by(self.of).collect()
    }
}

impl FromStr for Share {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((index, of)) = text.split_once('/')
            && let Ok(index) = index.trim().parse()
            && let Ok(of) = of.trim().parse()
        {
            return Self { index, of, residue_bits: WIDE_RESIDUE_BITS, by_size: false }.validate();
        }
        let message = format!("`{text}` is not a part; write I/N, such as 1/4");
        Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Part)))
    }
}
