//! One distant term of a linear recurrence, by the algorithm of Bostan and Mori.

use super::ring::{RationalFunction, Ring};
use crate::error::Result;
use crate::runtime::run::Runtime;

const COEFFICIENTS_PER_TASK: usize = 8;

/// The number of machine multiplications that counts as one unit of parallel work.
const MULTIPLICATIONS_PER_WORK_UNIT: usize = 1 << 17;

/// The coefficient of `x^index` in the power series of `function`.
///
/// Multiplying `P(x) / Q(x)` by `Q(-x) / Q(-x)` makes the denominator even. Only the numerator's terms with the parity
/// of `index` then contribute, so substituting `x` for `x^2` halves `index`.
pub fn compute_term<R: Ring>(
    ring: &R,
    mut function: RationalFunction<R::Element>,
    mut index: usize,
    runtime: &Runtime,
) -> Result<R::Element> {
    while index > 0 && !function.numerator.is_empty() {
        let mut reflected = function.denominator.clone();
        for coefficient in reflected.iter_mut().skip(1).step_by(2) {
            *coefficient = ring.negate_element(coefficient);
        }
        let allocate = |length: usize| vec![R::Element::default(); length.min(index / 2 + 1)];
        let mut numerator = allocate((function.numerator.len() + reflected.len() - index % 2) / 2);
        let mut denominator = allocate(reflected.len());

        let cost_per_coefficient: usize =
            reflected.iter().map(|element| ring.multiplication_cost(element)).sum();
        let work_units =
            cost_per_coefficient.saturating_mul(denominator.len()) / MULTIPLICATIONS_PER_WORK_UNIT;
        let tasks = split_into_tasks(&function.numerator, index % 2, &mut numerator).chain(split_into_tasks(
            &function.denominator,
            0,
            &mut denominator,
        ));
        runtime.for_each_parallel(
            &mut vec![(); runtime.select_thread_count(work_units)],
            tasks,
            |(), task| {
                let degrees = (task.first_degree..).step_by(2).take(task.output.len());
                task.output.swap_with_slice(&mut ring.multiply_polynomials(task.factor, &reflected, degrees));
                Ok(())
            },
        )?;
        function = RationalFunction { numerator, denominator };
        index /= 2;
    }
    Ok(function.numerator.first().cloned().unwrap_or_default())
}

/// Fills `output` with every second coefficient of `factor * Q(-x)`, from `first_degree`.
struct Task<'a, T> {
    factor: &'a [T],
    first_degree: usize,
    output: &'a mut [T],
}

fn split_into_tasks<'a, T>(
    factor: &'a [T],
    parity: usize,
    output: &'a mut [T],
) -> impl Iterator<Item = Task<'a, T>> {
    let first_degrees = (parity..).step_by(2 * COEFFICIENTS_PER_TASK);
    let chunks = output.chunks_mut(COEFFICIENTS_PER_TASK);
    first_degrees.zip(chunks).map(move |(first_degree, output)| Task { factor, first_degree, output })
}
