//! The values from which solutions are reconstructed, for a plan of either kind.

use super::linear::LinearTable;
use crate::backend::{MarginalAccumulator, MarginalSink, SweepContext, Traversal};
use crate::error::Result;
use crate::joined;
use crate::rule::Choice;
use crate::sweep::SweepRequest;
use crate::value::{
    Accumulator, DegreeFilter, PlanGrading, RoundUpFloat, TruncatedPolynomial, find_scale_bits,
};

/// Marginals are summed in a unit that gives the total about this many bits. A summand is then inexact only if its
/// fraction of the total is below the range of an `f64`.
const SCALED_TOTAL_BITS: i64 = 500;

/// The backward value of every state, for a value of constant width.
pub struct BackwardTable<'a> {
    pub(crate) context: SweepContext<'a>,
    /// The memory that cached layers must leave free, beyond the current reservations.
    pub(super) headroom_bytes: usize,
    pub(super) traversal: Box<dyn Traversal + 'a>,
    value: &'a dyn Accumulator,
}

/// Calls `work` with the backward table of `request`. With `degrees`, only the solutions that it allows are accepted.
pub fn with_backward_table<V: Accumulator, T>(
    request: SweepRequest,
    value: &V,
    degrees: Option<&DegreeFilter>,
    work: impl FnOnce(&mut BackwardTable) -> Result<T>,
) -> Result<T> {
    let polynomial;
    let mut accepted_value = value.one();
    let grading = degrees.map(|degrees| degrees.grading.bind(request.plan));
    let value: &dyn Accumulator = match degrees.zip(grading) {
        None => value,
        Some((degrees, grading)) => {
            // Coefficient `i` is for the partial solutions whose degree is `i` below the maximum.
            let to_words =
                |&is_allowed| accepted_value.iter().map(move |&word| if is_allowed { word } else { 0 });
            accepted_value = degrees.is_allowed.iter().rev().flat_map(to_words).collect();
            polynomial = TruncatedPolynomial { inner: value, grading, max_degree: degrees.max_degree() };
            &polynomial
        }
    };
    request.with_context(value, |context| {
        work(&mut BackwardTable::new(context, value, grading, accepted_value)?)
    })
}

impl<'a> BackwardTable<'a> {
    fn new(
        context: SweepContext<'a>,
        value: &'a dyn Accumulator,
        grading: Option<PlanGrading<'a>>,
        accepted_value: Vec<u64>,
    ) -> Result<Self> {
        let context = SweepContext { is_reversible: true, cache: None, ..context };
        let traversal = match &context.plan.tree {
            Some(tree) => joined::new_traversal(context, tree, value, grading, accepted_value)?,
            None => Box::new(LinearTable::new(context, value, grading, &accepted_value)?),
        };
        Ok(Self { context, headroom_bytes: 0, traversal, value })
    }

    /// The words of the sum over all solutions. They are all 0 if there is no solution.
    pub fn compute_total(&mut self) -> Result<&[u64]> {
        self.traversal.compute_total(self.headroom_bytes)
    }

    /// The exponent of the power of 2 that divides a product of two [`RoundUpFloat`] values.
    pub(crate) fn find_scale_bits(&self) -> u64 {
        find_scale_bits(self.value)
    }

    /// Emits the number of solutions with each choice, and returns the number of all solutions in the same unit. The
    /// value must be [`RoundUpFloat`] or a [`WeightedBound`](crate::value::WeightedBound).
    pub fn accumulate_marginals(&mut self, sink: &mut dyn FnMut(usize, &Choice, f64)) -> Result<f64> {
        let total = self.compute_total()?[0];
        if total == 0 {
            return Ok(0.0);
        }
        // Both the forward and the backward values are multiples of the initial value.
        let initial_value = self.value.one()[0];
        let total_exponent = RoundUpFloat::get_exponent(total) + RoundUpFloat::get_exponent(initial_value);
        let exponent = total_exponent.cast_signed() - SCALED_TOTAL_BITS;
        self.accumulate_products(exponent, &mut |position, choice, sum| {
            sink(position, choice, sum.to_f64())
        })?;
        Ok(RoundUpFloat::multiply_scaled(total, initial_value, exponent))
    }

    /// Emits the sums of a [`MarginalAccumulator`] for each choice.
    pub(super) fn accumulate_products(&mut self, exponent: i64, sink: MarginalSink) -> Result<()> {
        let accumulator = MarginalAccumulator { number_type: self.value.arithmetic().number_type, exponent };
        self.traversal.accumulate_products(&accumulator, sink)
    }
}
