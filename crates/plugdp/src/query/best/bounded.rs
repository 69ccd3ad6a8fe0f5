//! Decides when to bound an optimisation, and how much work that may take.

use plugdp_core::error::{ErrorKind, Result};
use plugdp_core::plan::Order;
use plugdp_core::solutions::{BoundRequest, ScoreBounds, find_score_bounds};
use plugdp_core::sweep::SweepRequest;

use crate::problem::weights::Weights;
use crate::query::context::QueryContext;

/// With less work, the beam is too narrow to find a good solution.
const MIN_WORK: usize = 1 << 19;

impl QueryContext<'_> {
    /// Bounds that keep every solution within `slack` mean weights of the optimum, or `None` if they do not pay.
    pub(super) fn find_score_bounds(&self, weights: &Weights, slack: f64) -> Result<Option<ScoreBounds>> {
        let Self { model, request, .. } = *self;
        let plan = request.plan;
        let score = weights.as_score(plan);
        // Where all weights are equal, too many states tie.
        let is_weighted = model.board.is_weighted() || !score.label_weights.is_empty();
        let has_local_scores = score.limb_count == 1 && score.component_weight == 0;
        if !is_weighted
            || !has_local_scores
            || self.degrees.is_some()
            || plan.tree.is_some()
            || model.settings.sweep.is_some()
        {
            return Ok(None);
        }
        let max_work = self.select_shortcut_work()?;
        if max_work < MIN_WORK {
            return Ok(None);
        }
        let order = Order {
            vertices: plan.order.vertices.iter().rev().copied().collect(),
            frontier_sort_keys: plan.order.frontier_sort_keys.clone(),
            line_starts: vec![0],
        };
        let result = model.plan_from_order(&**request.rule, order).and_then(|reverse_plan| {
            let requests = [request, SweepRequest { plan: &reverse_plan, ..request }];
            find_score_bounds(
                requests,
                [score, weights.as_score(&reverse_plan)],
                BoundRequest { slack, max_work },
            )
        });
        match result {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            result => result,
        }
    }
}
