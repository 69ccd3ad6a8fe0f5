//! The queries that a dependence answers. Each returns `None` if the dependence is longer than `max_length`.

use num_bigint::BigInt;

use super::dependence::DependenceSearch;
use super::exact::find_generating_function;
use super::linear_recurrence::Recurrence;
use super::ring::{Integers, RationalFunction, Ring};
use super::term::compute_term;
use super::transfer::TransferMatrix;
use crate::decimal::Decimal;
use crate::error::Result;
use crate::modulus::Modulus;

impl DependenceSearch<'_> {
    /// The recurrence of `initial_counts` followed by the counts of the transfer matrix, whose scales must be 0.
    pub fn find_recurrence(&self, initial_counts: &[BigInt]) -> Result<Option<Recurrence>> {
        let Some(function) = find_generating_function(self, initial_counts)? else { return Ok(None) };
        let RationalFunction { numerator, denominator } = function;
        let order = denominator.iter().rposition(|coefficient| *coefficient != BigInt::ZERO).unwrap_or(0);
        let coefficients = denominator[1..=order].iter().map(|coefficient| -coefficient).collect();
        Ok(Some(Recurrence { coefficients, valid_from: denominator.len(), numerator }))
    }

    /// The count of the transfer matrix's only tail after `period_count` periods, reduced by `modulus` if there is one.
    /// The scale of an exact count must fit 32 bits. With a modulus, 10 must have an inverse unless the scales are 0.
    pub fn compute_count(&self, period_count: usize, modulus: Option<u64>) -> Result<Option<Decimal>> {
        let &TransferMatrix { end_scale, body_scale, .. } = self.transfer;
        let Some(modulus) = modulus.map(Modulus) else {
            let Some(function) = find_generating_function(self, &[])? else { return Ok(None) };
            let count = compute_term(&Integers, function, period_count, self.runtime)?;
            return Ok(Some(Decimal::new(count, (end_scale + body_scale * period_count as u64) as u32)));
        };
        let Some(dependence) = self.find_dependence(modulus)? else { return Ok(None) };
        let counts = &dependence.tail_counts[0];
        let numerator = modulus.multiply_polynomials(&dependence.relation, counts, 0..counts.len());
        let function = RationalFunction { numerator, denominator: dependence.relation };
        let count = compute_term(&modulus, function, period_count, self.runtime)?;
        let tenth = modulus.invert(10).unwrap_or(1);
        let body_unit = modulus.power(modulus.power(tenth, body_scale), period_count as u64);
        let unit = modulus.multiply(modulus.power(tenth, end_scale), body_unit);
        Ok(Some(BigInt::from(modulus.multiply(count, unit)).into()))
    }
}
