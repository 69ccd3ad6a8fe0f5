//! The probability of acceptance, given the outcome of each edge.

use plugdp_kernel::ScaledFloat;

use super::table::BackwardTable;
use crate::error::Result;
use crate::rule::Reliability;
use crate::value::ProbabilitySum;
use crate::wide_float::WideFloat;

/// For each item, the probability of acceptance given that it fails, and given that it survives. `value` is that of
/// `table`.
///
/// Both omit the choices that stand for either outcome, which would cancel in their difference. An edge's own
/// probability is never a factor, so it may be 0.
pub fn sum_by_edge_outcome(table: &mut BackwardTable, value: &ProbabilitySum) -> Result<Vec<[WideFloat; 2]>> {
    let mut sums = vec![[WideFloat::ZERO; 2]; value.edge_probabilities.len()];
    table.accumulate_products(0, &mut |position, choice, product: ScaledFloat| {
        for (edge, &item) in value.plan.items(position).iter().enumerate() {
            if Reliability::decides_edge(value.plan.step(position), choice, edge) {
                let survives = choice.items.contains(&(edge as u16));
                let WideFloat(sum) = &mut sums[item as usize][usize::from(survives)];
                *sum += product.multiply(value.compute_probability(position, choice, Some(edge)));
            }
        }
    })?;
    Ok(sums)
}
