//! Sweeps only the edges that the best paths can use.

use ethnum::I256;
use plugdp_core::error::Result;

use crate::problem::{Model, Problem};
use crate::query::context::QueryContext;
use crate::query::decode::SolutionDecoder;
use crate::solver::{BestRequest, EdgeBounds};

impl Problem {
    /// The answer of `query` to `request`, from as few edges as [`EdgeBounds`] allows. `get_last_score` returns the score
    /// of the last solution requested, unless the answer has too few.
    pub(super) fn sweep_within_detours<T>(
        &self,
        model: &Model,
        decoder: &SolutionDecoder,
        request: BestRequest,
        query: impl Fn(QueryContext) -> Result<T>,
        get_last_score: impl Fn(&T) -> Option<I256>,
    ) -> Result<T> {
        let sweep =
            |model: &Model| self.with_sweep_context(model, decoder, self.select_vertex_tracking(), &query);
        if let Some(bounds) = EdgeBounds::new(model, request)? {
            let mut restricted = Model::new(self)?;
            restricted.bytes += model.bytes + bounds.estimate_bytes();
            let answer = bounds.sweep_until_proven(|edges| {
                restricted.edge_subset = Some(edges);
                let answer = sweep(&restricted)?;
                let last_score = get_last_score(&answer);
                Ok((answer, last_score))
            })?;
            if let Some(answer) = answer {
                return Ok(answer);
            }
        }
        sweep(model)
    }
}
