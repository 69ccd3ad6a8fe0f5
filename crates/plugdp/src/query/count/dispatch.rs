//! Every kind of count as one query, for the front ends.

use plugdp_core::decimal::Decimal;
use plugdp_core::error::Result;

use super::evaluation::compute_sums;
use super::lazy_model::LazyModel;
use super::orbits::Orbits;
use crate::long_run::combination::Combined;
use crate::long_run::sums::to_sums;
use crate::problem::Problem;
use crate::statistic::Statistic;

/// What a count tabulates, and its modulus.
#[derive(Clone, Debug, Default)]
pub struct CountQuery {
    /// If it is set, `statistics` must be empty.
    pub by_size: bool,
    /// The statistics of a table, or none for a single count.
    pub statistics: Vec<Statistic>,
    /// `None` for exact counts.
    pub modulus: Option<u64>,
}

impl Problem {
    /// The counts that `query` selects, weighted if the problem has factors.
    #[doc(hidden)]
    pub fn run_count(&self, query: &CountQuery) -> Result<Combined<Decimal>> {
        let problem = self.for_count(if query.by_size { &[Statistic::Size] } else { &query.statistics });
        let lazy_model = LazyModel::new(&problem);
        let columns = if query.statistics.is_empty() { Vec::new() } else { lazy_model.get()?.list_columns() };
        Ok(Combined::from_keys(compute_sums(&lazy_model, query.modulus)?, query.by_size, &columns))
    }
}

impl Orbits {
    /// The numbers of orbits that `query` selects.
    #[doc(hidden)]
    pub fn run_count(&self, query: &CountQuery) -> Result<Combined<Decimal>> {
        let CountQuery { by_size, ref statistics, modulus } = *query;
        Ok(if by_size {
            Combined::BySize(to_sums(self.count_by_size(modulus)?))
        } else if statistics.is_empty() {
            Combined::Count(self.count(modulus)?.into())
        } else {
            let rows = self.count_by(statistics, modulus)?.into_iter();
            let counts = rows.map(|(values, count)| (values, count.into())).collect();
            Combined::By { statistics: statistics.clone(), counts }
        })
    }
}
