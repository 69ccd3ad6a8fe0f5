//! The columns of a table. Internally, a row is a *key*: the levels of its statistics as digits, the first one highest.

use std::collections::BTreeMap;

use ethnum::I256;

use super::definition::{CountTable, Statistic};
use crate::weight::Weight;

/// One statistic of a table. Its value is `origin + unit * level`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    pub statistic: Statistic,
    pub origin: Weight,
    pub unit: Weight,
    /// The radix of its digit. It is positive.
    pub level_count: usize,
}

impl Column {
    /// Returns `None` if the value overflows.
    pub fn compute_value(&self, level: usize) -> Option<Weight> {
        let exponent = self.origin.exponent().into_iter().chain(self.unit.exponent()).min()?;
        let offset = self.unit.to_units(exponent)?.checked_mul(I256::from(level as u64))?;
        Some(Weight::new(self.origin.to_units(exponent)?.checked_add(offset)?, exponent))
    }
}

/// Replaces each key of `counts` by the values of `columns`, none of which may overflow.
pub fn decode_keys<T>(columns: &[Column], counts: BTreeMap<usize, T>) -> CountTable<T> {
    let decode_key = |mut key: usize| {
        let mut values = vec![Weight::default(); columns.len()];
        for (value, column) in values.iter_mut().zip(columns).rev() {
            *value = column.compute_value(key % column.level_count).expect("no level overflows");
            key /= column.level_count;
        }
        values
    };
    counts.into_iter().map(|(key, count)| (decode_key(key), count)).collect()
}
