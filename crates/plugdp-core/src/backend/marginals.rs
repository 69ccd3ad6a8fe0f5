//! Counts the solutions that use a transition: the forward value of its source, times its factor, times the backward
//! value of its target.

use plugdp_kernel::{NumberType, RoundUpFactor, ScaledFloat};

use crate::value::{RoundUpFloat, TransitionWeight};

/// Multiplies [`RoundUpFloat`] values, or polynomials of them. It multiplies probabilities too, but without the
/// factor or `exponent`.
pub struct MarginalAccumulator {
    pub number_type: NumberType,
    /// Products are in units of 2^exponent.
    pub exponent: i64,
}

impl MarginalAccumulator {
    /// Adds the product of two values and of the `weight` of the transition between them to `sum`.
    /// Forward coefficients are indexed by degree, and backward ones by the distance from the maximum degree.
    #[inline]
    pub fn accumulate_values(
        &self,
        sum: &mut ScaledFloat,
        forward_value: &[u64],
        backward_value: &[u64],
        weight: &TransitionWeight,
    ) {
        if matches!(self.number_type, NumberType::Float | NumberType::WideFloat) {
            return *sum += ScaledFloat::decode(forward_value).multiply(ScaledFloat::decode(backward_value));
        }
        let RoundUpFactor { significand, exponent } = RoundUpFactor::from_words(weight.factor);
        let backward_coefficients = backward_value.iter().rev().skip(weight.degree_shift);
        for (&forward, &backward) in forward_value.iter().zip(backward_coefficients) {
            let product = RoundUpFloat::multiply_scaled(forward, backward, self.exponent - exponent);
            *sum += ScaledFloat::new(significand * product, 0);
        }
    }
}
