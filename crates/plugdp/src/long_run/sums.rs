//! Weighted counts: their residues, and their conversion to and from plain counts.

use num_bigint::{BigInt, BigUint, Sign};
use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;
use plugdp_core::modulus::Modulus;
use plugdp_core::plan::Plan;
use plugdp_core::value::{Factors, ReducedFactors};

use super::request::{Counts, Sums};
use super::residues::get_low_word;

/// Fails if one of `factors` has no residue.
pub fn check_modulus(factors: Option<&Factors>, modulus: Option<u64>) -> Result<()> {
    let Some((factors, modulus)) = factors.zip(modulus) else { return Ok(()) };
    factors
        .try_map(|factor| factor.reduce(Modulus(modulus)))
        .map(drop)
        .ok_or_else(|| no_inverse_error(modulus))
}

/// The residues of `factors` along `plan`.
pub fn reduce_factors<'a>(factors: &Factors, modulus: u64, plan: &'a Plan) -> Result<ReducedFactors<'a>> {
    ReducedFactors::new(factors, Modulus(modulus), plan).ok_or_else(|| no_inverse_error(modulus))
}

pub fn reduce_sums(sums: &Sums, modulus: u64) -> Result<Counts> {
    let reduce = |sum: &Decimal| sum.reduce(Modulus(modulus)).ok_or_else(|| no_inverse_error(modulus));
    sums.iter().map(|(&key, sum)| Ok((key, reduce(sum)?.into()))).collect()
}

fn no_inverse_error(modulus: u64) -> Error {
    Error::input(message![
        "a factor with a decimal fraction needs the inverse of 10, and there is none for ",
        Parameter::Modulus.with_number(modulus),
        "; use a modulus that is not a multiple of 2 or 5, or whole factors",
    ])
    .with_cause(Cause::InvalidValue(Parameter::Modulus))
}

/// Fails unless `sum` is a natural number.
pub fn to_count(sum: &Decimal) -> Result<BigUint> {
    sum.significand().to_biguint().filter(|_| sum.scale() == 0).ok_or_else(|| {
        Error::input(format!(
            "the weighted count {}, so it is no `BigUint`; call `count_weighted`, `count_weighted_by`, \
             `series_weighted` or `combine_weighted`",
            if sum.scale() == 0 { "is negative" } else { "has a fraction" }
        ))
        .with_cause(Cause::InapplicableOption(Parameter::Weighted))
    })
}

pub fn to_counts(sums: Sums) -> Result<Counts> {
    sums.into_iter().map(|(key, sum)| Ok((key, to_count(&sum)?))).collect()
}

pub fn to_sums(counts: Counts) -> Sums {
    counts.into_iter().map(|(key, count)| (key, count.into())).collect()
}

/// The form in which ranks exchange `sums`: the magnitudes of the significands, and twice each scale plus a sign bit.
pub fn encode_sums(sums: &Sums) -> Vec<Counts> {
    let encode = |(&key, sum): (&usize, &Decimal)| {
        let tag = 2 * u64::from(sum.scale()) + u64::from(sum.significand().sign() == Sign::Minus);
        ((key, sum.significand().magnitude().clone()), (key, BigUint::from(tag)))
    };
    let (magnitudes, tags) = sums.iter().map(encode).unzip();
    vec![magnitudes, tags]
}

/// The inverse of [`encode_sums`].
pub fn decode_sums(mut encoded: Vec<Counts>) -> Sums {
    let tags = encoded.pop().into_iter().flatten().map(|(_, tag)| get_low_word(&tag));
    let sums = encoded.into_iter().flatten().zip(tags).map(|((key, magnitude), tag)| {
        let sign = if tag % 2 == 1 { Sign::Minus } else { Sign::Plus };
        (key, Decimal::new(BigInt::from_biguint(sign, magnitude), (tag / 2) as u32))
    });
    sums.collect()
}
