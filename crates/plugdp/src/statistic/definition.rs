//! The statistics by which solutions can be counted.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use plugdp_core::error::{Error, Result, parse_enum_name};

use crate::weight::Weight;

/// A number that each solution has.
///
/// ```
/// # use plugdp::*;
/// assert_eq!("turns".parse(), Ok(Statistic::Turns));
/// assert_eq!(Statistic::Boundary.to_string(), "boundary");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Statistic {
    /// The size, as for [`Problem::max_size`](crate::Problem::max_size).
    Size,
    /// The weight, as for [`Problem::best`](crate::Problem::best).
    Weight,
    /// The number of components, as for [`Problem::components`](crate::Problem::components).
    Components,
    /// For paths and cycles on a board: the cells with two edges that are not collinear.
    Turns,
    /// For `cells`, `region` and `partition`: the edges with exactly one end in some component.
    Boundary,
}

impl Statistic {
    /// Every statistic, with its name.
    pub const NAMES: [(&str, Self); 5] = [
        ("size", Self::Size),
        ("weight", Self::Weight),
        ("components", Self::Components),
        ("turns", Self::Turns),
        ("boundary", Self::Boundary),
    ];
}

impl FromStr for Statistic {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_enum_name("statistic", name, &Self::NAMES)
    }
}

impl fmt::Display for Statistic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].0)
    }
}

/// A count for each combination of values that some solution has. A key has one value for each statistic.
///
/// ```
/// # use plugdp::*;
/// let table: CountTable = cycle(Board::new(3, 3)).count_by(&[Statistic::Size, Statistic::Turns])?;
/// assert_eq!(table[&vec![8.into(), 6.into()]], 4_u8.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
pub type CountTable<T = BigUint> = BTreeMap<Vec<Weight>, T>;
