//! Exact weighted counts.

use std::collections::BTreeMap;

use plugdp_core::decimal::Decimal;
use plugdp_core::error::Result;

use super::evaluation::compute_sums;
use super::lazy_model::LazyModel;
use crate::problem::Problem;
use crate::statistic::column::decode_keys;
use crate::statistic::{CountTable, Statistic};

impl Problem {
    /// The exact sum, over the solutions, of the product of their factors: those of [`Self::weighted`],
    /// [`Self::fugacity`] and [`Self::component_fugacity`]. It costs one [`Self::count_mod`] for every 10 to 19 digits
    /// that the sum can have.
    ///
    /// ```
    /// # use plugdp::*;
    /// let matchings = matching(Board::new(2, 2)).fugacity("-0.5".parse::<Weight>()?);
    /// assert_eq!(matchings.count_weighted()?.to_string(), "-0.5");
    /// assert!(matchings.count().is_err());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn count_weighted(&self) -> Result<Decimal> {
        Ok(compute_sums(&LazyModel::new(&self.for_count(&[])), None)?.remove(&0).unwrap_or_default())
    }

    /// As [`Self::count_weighted`], for each size that has a solution.
    ///
    /// ```
    /// # use plugdp::*;
    /// let by_size = matching(Board::new(2, 2)).fugacity(-1).count_weighted_by_size()?;
    /// assert_eq!(Vec::from_iter(by_size.values().map(Decimal::to_f64)), [1.0, -4.0, 2.0]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`].
    pub fn count_weighted_by_size(&self) -> Result<BTreeMap<usize, Decimal>> {
        compute_sums(&LazyModel::new(&self.for_count(&[Statistic::Size])), None)
    }

    /// As [`Self::count_weighted`], for each combination of `statistics` that has a solution.
    ///
    /// ```
    /// # use plugdp::*;
    /// let table = edges(Board::new(2, 2)).fugacity(-1).count_weighted_by(&[Statistic::Components])?;
    /// assert_eq!(Vec::from_iter(table.values().map(Decimal::to_f64)), [-3.0, 6.0, -4.0, 1.0]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count_by`].
    pub fn count_weighted_by(&self, statistics: &[Statistic]) -> Result<CountTable<Decimal>> {
        let problem = self.for_count(statistics);
        let lazy_model = LazyModel::new(&problem);
        Ok(decode_keys(&lazy_model.get()?.list_columns(), compute_sums(&lazy_model, None)?))
    }
}
