//! What can be predicted about a request without computing its values.

use super::backend_selection::{self, BackendSelector};
use super::request::SweepRequest;
use crate::error::Result;
use crate::runtime::settings::Sweep;
use crate::value::{BigCount, Residue};

impl SweepRequest<'_> {
    /// The back end that a large count is likely to run on.
    pub fn predict_backend(self) -> Sweep {
        self.with_context(&BigCount, |context| BackendSelector::new(context, false).predict_backend())
    }

    /// Why a device cannot run this request, as the predicate of a sentence about a count.
    pub fn find_cpu_fallback_reason(self) -> Option<&'static str> {
        self.with_context(&BigCount, |context| {
            BackendSelector::new(context, false).find_cpu_fallback_reason()
        })
    }

    /// Runs the block sweep without values, so that the observer receives the size of each layer.
    pub fn dry_run(self) -> Result<()> {
        self.with_context(&BigCount, |context| backend_selection::dry_run(context).map(drop))
    }

    /// The states below which the largest layer is unlikely to be, whatever a short probe shows.
    pub fn estimate_min_states(self) -> f64 {
        self.with_context(&BigCount, |context| {
            BackendSelector::new(context, false).estimate_min_linked_states()
        })
    }

    /// Fails if a proven or empirical lower bound on the states exceeds the memory limit even with 32-bit values. Otherwise returns an
    /// overestimate of the largest layer's state count, if the lower bound implies one.
    pub fn check_minimum_memory(self) -> Result<Option<f64>> {
        self.with_context(&Residue::new(2)?, |context| {
            let selector = BackendSelector::new(context, false);
            Ok(selector.estimate_max_states(selector.check_minimum_memory()?))
        })
    }
}
