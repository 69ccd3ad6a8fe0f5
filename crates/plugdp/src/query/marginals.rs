//! The marginal probability of each cell and edge.

use plugdp_core::error::Result;
use plugdp_core::value::RoundUpFloat;

use super::context::QueryContext;
use crate::family::rule_spec::VertexTracking;
use crate::problem::Problem;
use crate::solution::Heat;

/// A marginal from inexact counts is rounded to this many significant digits, which are correct on typical boards.
const SIGNIFICANT_DIGITS: usize = 8;

impl Problem {
    /// The fraction of solutions that use each cell and each edge, or `None` if there is no solution. With
    /// [factors](Self::weighted), each solution counts as their product, and one of 0 counts as no solution.
    ///
    /// ```
    /// let heat = plugdp::cycle(plugdp::Board::new(2, 3)).heat()?.unwrap();
    /// assert_eq!(heat.cells[1], ((0, 1).into(), 1.0));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::sample`].
    pub fn heat(&self) -> Result<Option<Heat>> {
        self.with_query_context(&self.build_distribution_model()?, VertexTracking::Exact, compute_marginals)
    }
}

fn compute_marginals(context: QueryContext) -> Result<Option<Heat>> {
    let QueryContext { decoder, request, .. } = context;
    let mut cell_counts = vec![0.0; decoder.cells.len()];
    let mut edge_counts = vec![0.0; decoder.get_edges().len()];
    // `scaled_total` has the scale of `cell_counts` and `edge_counts`.
    let (rounded_total, scaled_total) = context.with_rounded_counts(|table, _| {
        let scaled_total = table.accumulate_marginals(&mut |position, choice, solution_count| {
            if choice.vertex {
                cell_counts[request.plan.vertices(position)[0] as usize] += solution_count;
            }
            for &index in &choice.items {
                for edge in decoder.list_item_edges(request.plan.items(position)[usize::from(index)]) {
                    edge_counts[edge] += solution_count;
                }
            }
        })?;
        Ok((table.compute_total()?[0], scaled_total))
    })?;
    if rounded_total == 0 {
        return Ok(None);
    }
    let is_exact = RoundUpFloat::get_exponent(rounded_total) == 0;
    let to_marginal = |count: f64| {
        let marginal = count / scaled_total;
        if is_exact {
            return marginal;
        }
        format!("{marginal:.0$e}", SIGNIFICANT_DIGITS - 1)
            .parse::<f64>()
            .map_or(0.0, |rounded| rounded.min(1.0))
    };
    Ok(Some(Heat {
        cells: decoder.cells.iter().copied().zip(cell_counts.into_iter().map(to_marginal)).collect(),
        edges: decoder.get_edges().iter().copied().zip(edge_counts.into_iter().map(to_marginal)).collect(),
    }))
}
