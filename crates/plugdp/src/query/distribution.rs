//! The distribution on solutions that samples and marginals follow.

use plugdp_core::backward::{BackwardTable, with_backward_table};
use plugdp_core::error::Result;
use plugdp_core::value::{RoundUpFloat, WeightedBound};

use super::context::QueryContext;
use crate::problem::{Model, Problem};

impl Problem {
    /// The model for a query on the distribution. Fails if a factor is negative, even if there is no solution.
    pub(super) fn build_distribution_model(&self) -> Result<Model<'_>> {
        let model = Model::new(self)?;
        if self.has_factors() {
            model.check_no_negative_factor()?;
        }
        Ok(model)
    }
}

impl QueryContext<'_> {
    /// Calls `work` with a backward table of rounded counts, and with its value if the solutions have factors.
    pub fn with_rounded_counts<T>(
        &self,
        work: impl FnOnce(&mut BackwardTable, Option<&WeightedBound>) -> Result<T>,
    ) -> Result<T> {
        let Some(factors) = &self.model.factors else {
            return with_backward_table(self.request, &RoundUpFloat, self.degrees, |table| work(table, None));
        };
        let weighted = WeightedBound::new(factors, self.request.plan)?;
        with_backward_table(self.request, &weighted, self.degrees, |table| work(table, Some(&weighted)))
    }
}
