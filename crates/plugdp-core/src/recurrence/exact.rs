//! The shortest recurrence over the integers, reconstructed from primes and proven by a size bound.
//!
//! Modulo each prime there is a verified dependence among the layers, and a shortest recurrence for the counts.
//! Their coefficients are combined until the product of the primes exceeds a bound on the residual of either.
//! A residual is a multiple of that product and smaller than it, so it is 0. Therefore:
//!
//! 1. The dependence holds exactly, so the counts satisfy some recurrence of a known length `B`.
//! 2. The shortest recurrence holds exactly for `B` consecutive terms. Its residuals satisfy the first
//!    recurrence, so they are all 0.
//!
//! A shorter recurrence over the integers would also be one modulo each prime, so there is none.

use num_bigint::{BigInt, BigUint};

use super::berlekamp_massey::RelationSolver;
use super::dependence::{Dependence, DependenceSearch};
use super::growth::bound_value_bits;
use super::ring::{RationalFunction, Ring};
use crate::error::Result;
use crate::modulus::primes_below;

/// The relation among the layers, and the numerator and denominator of the generating function.
type Polynomials<T> = [Vec<T>; 3];

/// The generating function of `initial_counts` followed by the transfer matrix's counts in the order of strip
/// length, or `None` if the dependence is longer than `search.max_length`.
pub fn find_generating_function(
    search: &DependenceSearch,
    initial_counts: &[BigInt],
) -> Result<Option<RationalFunction<BigInt>>> {
    let runtime = search.runtime;
    let transfer = search.transfer;
    let silent_search = DependenceSearch { on_progress: &|_| {}, ..*search };
    let mut primes = primes_below(63);
    // The polynomials with the smallest coefficients that match the images modulo each prime in `prime_product`.
    let mut lifted = Polynomials::<BigInt>::default();
    let mut prime_product = BigInt::ZERO;
    let mut term_bits = 0;
    let mut batch_size = 1;
    loop {
        let mut images: Vec<_> = primes.by_ref().take(batch_size).map(|prime| (prime, None)).collect();
        runtime.for_each_parallel(&mut vec![(); batch_size], images.iter_mut(), |(), (prime, image)| {
            *image = silent_search.find_dependence(*prime)?.map(|found| compute_image(found, initial_counts));
            Ok(())
        })?;
        for (prime, image) in images {
            let Some(image) = image else { return Ok(None) };
            // An unlucky prime cancels a factor and gives shorter polynomials. Longer ones show that all earlier
            // primes were unlucky.
            let lengths = get_lengths(&image);
            if lengths > get_lengths(&lifted) {
                lifted = lengths.map(|length| vec![BigInt::ZERO; length]);
                prime_product = BigInt::ONE;
                let [relation_length, ..] = lengths;
                let period_count = 2 * relation_length + initial_counts.len().div_ceil(transfer.tails.len());
                let max_bits = bound_value_bits(transfer, period_count, runtime)?;
                term_bits = initial_counts.iter().map(BigInt::bits).fold(max_bits, u64::max);
                // Each thread has its own registers and terms. The coefficients grow to half of `term_bits`.
                batch_size = runtime.select_thread_count((transfer.body.bytes() * relation_length) >> 20);
                let coefficient_bytes = lengths.iter().sum::<usize>() * (term_bits as usize / 4 + 32);
                runtime.check_memory((batch_size + 1) * transfer.bytes() + coefficient_bytes)?;
            }
            if lengths == get_lengths(&lifted) {
                let residues = image.iter().flatten().copied();
                prime.apply_crt_step(lifted.iter_mut().flatten().zip(residues), &mut prime_product);
            }
        }
        let [relation, _, denominator] = &lifted;
        let coefficient_sum: BigUint = relation.iter().chain(denominator).map(BigInt::magnitude).sum();
        let residual_bits = term_bits + coefficient_sum.bits() + 1;
        (search.on_progress)(prime_product.bits() as f64 / residual_bits as f64);
        if prime_product.bits() > residual_bits {
            let [_, numerator, denominator] = lifted;
            return Ok(Some(RationalFunction { numerator, denominator }));
        }
    }
}

fn get_lengths<T>(polynomials: &Polynomials<T>) -> [usize; 3] {
    polynomials.each_ref().map(Vec::len)
}

/// The polynomials modulo the prime of `dependence`.
fn compute_image(dependence: Dependence, initial_counts: &[BigInt]) -> Polynomials<u64> {
    let prime = dependence.modulus;
    // The first `2 * B` terms determine a sequence whose recurrence has length at most `B`.
    let initial_period_count = initial_counts.len().div_ceil(dependence.tail_counts.len());
    let period_count = 2 * (dependence.relation.len() - 1) + initial_period_count;
    let initial_terms = initial_counts.iter().map(|count| prime.reduce(count));
    let terms: Vec<u64> = initial_terms.chain(dependence.generate_terms(period_count)).collect();
    let mut solver = RelationSolver::new(prime, &[(prime.0, 1)]);
    for &term in &terms {
        solver.push_term(term);
    }
    let denominator = solver.to_relation();
    let numerator = prime.multiply_polynomials(&denominator, &terms, 0..solver.linear_complexity());
    [dependence.relation, numerator, denominator]
}
