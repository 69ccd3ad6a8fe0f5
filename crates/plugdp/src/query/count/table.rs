//! Counts by statistics.

use plugdp_core::error::Result;

use super::evaluation::compute_counts;
use super::lazy_model::LazyModel;
use crate::long_run::residues::get_low_word;
use crate::problem::Problem;
use crate::statistic::column::decode_keys;
use crate::statistic::{CountTable, Statistic};

impl Problem {
    /// The exact number of solutions for each combination of `statistics` that has any. It costs about one count for
    /// each combination in their ranges. A table that exceeds the memory limit is computed in several sweeps.
    ///
    /// ```
    /// # use plugdp::*;
    /// let table = edges(Board::new(3, 3)).count_by(&[Statistic::Size, Statistic::Components])?;
    /// let spanning_trees = &table[&vec![8.into(), 1.into()]];
    /// assert_eq!(*spanning_trees, 192_u8.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count`], if a statistic repeats or the family lacks it, and if the weights are too fine to tabulate.
    pub fn count_by(&self, statistics: &[Statistic]) -> Result<CountTable> {
        self.compute_table(statistics, None)
    }

    /// As [`Self::count_by`], modulo `modulus`. Every combination that has a solution is included, even if its residue
    /// is 0.
    ///
    /// ```
    /// # use plugdp::*;
    /// let table = cycle(Board::new(3, 3)).count_by_mod(&[Statistic::Turns], 2)?;
    /// assert_eq!(Vec::from_iter(table), [(vec![4.into()], 1), (vec![6.into()], 0)]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::count_by`] and [`Self::count_mod`].
    pub fn count_by_mod(&self, statistics: &[Statistic], modulus: u64) -> Result<CountTable<u64>> {
        let table = self.compute_table(statistics, Some(modulus))?;
        Ok(table.into_iter().map(|(values, count)| (values, get_low_word(&count))).collect())
    }

    pub(crate) fn compute_table(&self, statistics: &[Statistic], modulus: Option<u64>) -> Result<CountTable> {
        let problem = self.for_count(statistics);
        let lazy_model = LazyModel::new(&problem);
        Ok(decode_keys(&lazy_model.get()?.list_columns(), compute_counts(&lazy_model, modulus)?))
    }
}
