//! Checks that parts belong together, and reconstructs their count.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Error, Result};

use super::part::{Part, no_part_error};
use super::request::Share;
use super::residues::{generate_moduli, reconstruct_sums};
use super::sums::to_count;
use crate::statistic::column::{Column, decode_keys};
use crate::statistic::{CountTable, Statistic};

/// The most indices that an error about missing parts lists.
const MAX_LISTED_PARTS: usize = 20;

/// The exact result of all the parts of a count.
///
/// ```
/// # use plugdp::*;
/// let whole = cycle(Board::new(4, 4)).count_part("1/1".parse()?)?;
/// assert_eq!(combine(&[whole])?, Combined::Count(213_u8.into()));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Combined<T = BigUint> {
    /// As from [`Problem::count`](crate::Problem::count).
    Count(T),
    /// As from [`Problem::count_by_size`](crate::Problem::count_by_size).
    BySize(BTreeMap<usize, T>),
    /// As from [`Problem::count_by`](crate::Problem::count_by).
    By {
        /// The statistic of each value in a key.
        statistics: Vec<Statistic>,
        /// The count for each combination of their values.
        counts: CountTable<T>,
    },
}

impl<T: Default> Combined<T> {
    /// Each key of `counts` is a size if `by_size` is set, and otherwise encodes the values of `columns`.
    pub(crate) fn from_keys(mut counts: BTreeMap<usize, T>, by_size: bool, columns: &[Column]) -> Self {
        if by_size {
            Self::BySize(counts)
        } else if columns.is_empty() {
            Self::Count(counts.remove(&0).unwrap_or_default())
        } else {
            let statistics = columns.iter().map(|column| column.statistic).collect();
            Self::By { statistics, counts: decode_keys(columns, counts) }
        }
    }
}

/// The exact count from all its parts, in any order. One residue is redundant, and checks the others.
///
/// ```
/// let half = plugdp::cycle(plugdp::Board::new(4, 4)).count_part("1/2".parse()?)?;
/// assert!(plugdp::combine(&[half]).unwrap_err().to_string().starts_with("part 2 of 2 is missing"));
/// # Ok::<(), plugdp::Error>(())
/// ```
///
/// # Errors
/// If the parts are of different counts, if one is missing, or if their residues contradict one another.
/// Also if a weighted count is negative or has a fraction.
pub fn combine(parts: &[Part]) -> Result<Combined> {
    combine_as(parts, |sum| to_count(&sum))
}

/// As [`combine`], for any weighted count. A table omits the rows whose sum is 0.
///
/// ```
/// # use plugdp::*;
/// let whole = cycle(Board::new(2, 2)).fugacity("0.5".parse::<Weight>()?).count_part("1/1".parse()?)?;
/// assert_eq!(combine_weighted(&[whole])?, Combined::Count(Decimal::new(625.into(), 4)));
/// # Ok::<(), plugdp::Error>(())
/// ```
///
/// # Errors
/// If the parts are of different counts, if one is missing, or if their residues contradict one another.
pub fn combine_weighted(parts: &[Part]) -> Result<Combined<Decimal>> {
    combine_as(parts, Ok)
}

fn combine_as<T: Default>(parts: &[Part], convert: impl Fn(Decimal) -> Result<T>) -> Result<Combined<T>> {
    let Some(first) = parts.first() else { return Err(no_part_error("there are no parts")) };
    let &Part { fingerprint, share, bound, .. } = first;
    let bit_bound = bound.bit_bound;
    for part in parts {
        let conflict = if part.fingerprint != fingerprint || part.columns != first.columns {
            "are of different problems"
        } else if part.bound != bound || (Share { index: share.index, ..part.share }) != share {
            "split the count in different ways"
        } else {
            continue;
        };
        let names = format!("{} and {}", first.format_name(), part.format_name());
        return Err(Error::input(format!("{names} {conflict}; give the parts of one count")));
    }
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_key(|part| part.share.index);
    parts.dedup();
    check_each_index_once(&parts, share.of)?;

    let residues = Vec::from_iter(parts.iter().flat_map(|part| part.residues.iter().cloned()));
    // The cap keeps a corrupted `bit_bound` from generating millions of primes. It then fails the comparison.
    let all_moduli = generate_moduli(bit_bound.min(64 * residues.len() as u64), share.residue_bits);
    for part in parts {
        if !part.residues.iter().map(|&(modulus, _)| modulus).eq(part.share.select_moduli(&all_moduli)) {
            return Err(Error::input(format!(
                "{} does not have the primes that `bound_bits` = {bit_bound} requires; count it again",
                part.format_name()
            )));
        }
    }
    let sums = reconstruct_sums(&residues, bound)?.into_iter();
    let counts = sums.map(|(key, sum)| Ok((key, convert(sum)?))).collect::<Result<_>>()?;
    Ok(Combined::from_keys(counts, share.by_size, &first.columns))
}

/// `parts` must be sorted by index, with no two equal.
fn check_each_index_once(parts: &[&Part], part_count: usize) -> Result<()> {
    if let Some([part, _]) = parts.array_windows().find(|[left, right]| left.share == right.share) {
        return Err(Error::fault(format!("two results for {} differ; count it again", part.format_name())));
    }
    let missing = (1..=part_count).filter(|&index| parts.iter().all(|part| part.share.index != index));
    let indices = Vec::from_iter(missing.take(MAX_LISTED_PARTS).map(|index| index.to_string())).join(", ");
    match part_count - parts.len() {
        0 => Ok(()),
        1 => {
            Err(Error::input(format!("part {indices} of {part_count} is missing; count it, and give it too")))
        }
        missing_count => Err(Error::input(format!(
            "{missing_count} parts of {part_count} are missing, from {indices}; count them, and give them too"
        ))),
    }
}
