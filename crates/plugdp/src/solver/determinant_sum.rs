//! A count that is a product of determinants or Pfaffians, exactly or modulo a number, and its forecast.

use std::f64::consts::LOG10_2;

use num_bigint::BigInt;
use plugdp_core::decimal::{Decimal, power_of_ten};
use plugdp_core::elimination::{
    CountingMatrix, EliminationPlan, Evaluator, PrimeLanes, SparseMatrix, Symmetry,
};
use plugdp_core::error::{Error, Message, Parameter, Result};
use plugdp_core::message;
use plugdp_core::modulus::Modulus;
use plugdp_core::runtime::memory::MemoryBudget;
use plugdp_core::runtime::{MemoryHint, Runtime};
use plugdp_core::value::DegreeMetric;

use crate::estimate::{Basis, Forecast};
use crate::long_run::request::Counts;
use crate::long_run::residues::{Representation, generate_moduli, reconstruct_sums};
use crate::problem::Model;
use crate::problem::factors::{MAX_SUM_BITS, SumBound};

/// The peak memory of building and ordering the matrices, for each vertex and each edge.
const BYTES_PER_VERTEX: usize = 200;
const BYTES_PER_EDGE: usize = 80;

/// The time of a unit of [`EliminationPlan::work`], for one modulus or for all lanes of primes.
const SECONDS_PER_WORK: f64 = 1e-9;

/// The rows that a Pfaffian delays multiply its time and its memory by about this.
const PFAFFIAN_DELAY_FACTOR: usize = 3;

/// About a day on one thread.
const MAX_WORK: f64 = 1e14;

/// The factors of a model in which every solution has the same number of items.
#[derive(Default)]
pub struct IntegerFactors {
    /// The factor of each item, times a common power of 10. It is empty if all are 1.
    pub items: Vec<BigInt>,
    /// The other factors of every solution, each with its multiplicity.
    constants: Vec<(usize, Decimal)>,
}

impl IntegerFactors {
    /// Each solution has `size` items, and uses each vertex whose factor is not 1. Returns `None` if a factor applies
    /// to anything else.
    pub fn new(model: &Model, size: usize) -> Option<Self> {
        let Some(factors) = &model.factors else { return Some(Self::default()) };
        if !factors.labels.is_empty()
            || factors.metrics.iter().any(|&(metric, _)| metric != DegreeMetric::Items)
        {
            return None;
        }
        let scale = factors.items.iter().map(Decimal::scale).max().unwrap_or(0);
        let to_integer =
            |factor: &Decimal| factor.significand() * BigInt::from(power_of_ten(scale - factor.scale()));
        let mut constants = factors.constants.clone();
        constants.extend(factors.metrics.iter().map(|(_, factor)| (size, factor.clone())));
        constants.extend(factors.vertices.iter().map(|factor| (1, factor.clone())));
        constants.push((size, Decimal::new(BigInt::ONE, scale)));
        constants.retain(|(count, factor)| *count > 0 && !factor.is_one());
        Some(Self { items: factors.items.iter().map(to_integer).collect(), constants })
    }

    /// The factors of a problem that has no solution.
    pub fn zero() -> Self {
        Self { items: Vec::new(), constants: vec![(1, Decimal::default())] }
    }

    pub fn has_zero_constant(&self) -> bool {
        self.constants.iter().any(|(_, factor)| factor.is_zero())
    }
}

pub struct DeterminantSum<'a> {
    model: &'a Model<'a>,
    /// Each with a bound on the bits of its value.
    matrices: Vec<(SparseMatrix, u64)>,
    constants: Vec<(usize, Decimal)>,
}

impl<'a> DeterminantSum<'a> {
    /// Fails unless the matrices of `model` can be built within the memory limit.
    pub fn check_memory(model: &Model) -> Result<()> {
        MemoryBudget::new(model.settings.memory, model.bytes)
            .check_memory(estimate_setup_bytes(model), get_memory_hint)
    }

    /// The product of the values of `matrices` and of the constants of `factors`.
    pub fn new(model: &'a Model<'a>, matrices: Vec<CountingMatrix>, factors: IntegerFactors) -> Self {
        let add_bit_bound = |CountingMatrix { matrix, count_bits }| {
            // The extra bit covers rounding errors.
            let bit_bound = (count_bits + matrix.bound_product_bits()).ceil() as u64 + 1;
            (matrix, bit_bound)
        };
        Self {
            model,
            matrices: matrices.into_iter().map(add_bit_bound).collect(),
            constants: factors.constants,
        }
    }

    /// The exact value, or its residue modulo `modulus`.
    pub fn compute(self, modulus: Option<u64>) -> Result<Decimal> {
        match modulus {
            Some(modulus) => Ok(BigInt::from(self.compute_residue(Modulus(modulus))?).into()),
            None => self
                .compute_exact(message![", or count with ", Parameter::Modulus.with_number(1_000_000_007)]),
        }
    }

    /// `hint` ends the error for a value that is too large.
    pub fn compute_exact(self, hint: Message) -> Result<Decimal> {
        let bit_bound: u64 = self.matrices.iter().map(|(_, bit_bound)| bit_bound).sum();
        if bit_bound > MAX_SUM_BITS {
            let [digits, limit] = [bit_bound, MAX_SUM_BITS].map(|bits| bits as f64 * LOG10_2);
            return Err(build_size_error(
                &format!("may have {digits:.0} digits, and the limit is {limit:.0}"),
                hint,
            ));
        }
        let plans = plan_eliminations(self.model, self.matrices)?;
        let runtime = create_runtime(self.model, &get_memory_hint);
        let evaluator = Evaluator::new(&runtime, check_work(&plans, None, hint)?);
        // This bounds the digits of the constants.
        self.model.bound_sum(0)?;
        let mut factors = Vec::from_iter(self.constants.iter().map(|&(count, ref factor)| {
            Decimal::new(factor.significand().pow(count as u32), factor.scale() * count as u32)
        }));
        for &(ref plan, bit_bound) in &plans {
            let primes = generate_moduli(bit_bound, PrimeLanes::BITS);
            let residues = evaluator.evaluate_for_primes(plan, &primes)?.into_iter();
            let residues =
                primes.into_iter().zip(residues.map(|residue| Counts::from([(0, residue.into())])));
            let bound = SumBound { bit_bound, scale: Some(0) };
            factors.extend(reconstruct_sums(&Vec::from_iter(residues), bound)?.into_values());
        }
        Ok(factors.iter().product())
    }

    /// Each prime power of `modulus` takes its own eliminations, in which more pivots are invertible.
    fn compute_residue(self, modulus: Modulus) -> Result<u64> {
        let plans = plan_eliminations(self.model, self.matrices)?;
        let runtime = create_runtime(self.model, &get_memory_hint);
        let evaluator = Evaluator::new(&runtime, check_work(&plans, Some(modulus.0), Message::default())?);
        let mut product = 0;
        for prime_power in list_prime_powers(modulus) {
            // The term is the value modulo `prime_power`, and 0 modulo the others.
            let cofactor = modulus.0 / prime_power.0;
            let mut residue = prime_power.invert(cofactor).expect("the prime powers are coprime");
            for (plan, _) in &plans {
                residue = prime_power.multiply(residue, evaluator.evaluate(plan, prime_power)?);
            }
            product = modulus.add(product, residue * cofactor);
        }
        for (count, factor) in &self.constants {
            let residue = factor.reduce(modulus).expect("`check_modulus` accepted the factors");
            product = modulus.multiply(product, modulus.power(residue, *count as u64));
        }
        Ok(product)
    }

    pub fn forecast(
        self,
        solver: &'static str,
        modulus: Option<u64>,
        baseline: &Forecast,
    ) -> Result<Forecast> {
        let runtime = create_runtime(self.model, &get_memory_hint);
        let element_bytes =
            if modulus.is_some() { size_of::<u64>() } else { size_of::<[u32; PrimeLanes::COUNT]>() };
        let mut forecast = Forecast {
            solver: Some(solver),
            basis: Basis::Estimate,
            residue_bits: Representation::for_modulus(modulus).residue_bits().or(Some(PrimeLanes::BITS)),
            residues_per_sweep: if modulus.is_some() { 1 } else { PrimeLanes::COUNT },
            ..*baseline
        };
        let mut peak_bytes = 0;
        for &(ref plan, bit_bound) in &plan_eliminations(self.model, self.matrices)? {
            let prime_count = if modulus.is_some() { 1 } else { estimate_prime_count(bit_bound) };
            let thread_count = Evaluator::select_thread_count(plan, prime_count, &runtime);
            forecast.passes = forecast.passes.max(prime_count);
            let delay_factor = if plan.symmetry == Symmetry::Skew { PFAFFIAN_DELAY_FACTOR } else { 1 };
            let work = delay_factor as f64 * plan.work * count_eliminations(bit_bound, modulus);
            forecast.seconds += SECONDS_PER_WORK * work / thread_count as f64;
            peak_bytes =
                peak_bytes.max(delay_factor * thread_count * plan.peak_element_count * element_bytes);
        }
        forecast.memory_bytes += (estimate_setup_bytes(self.model) + peak_bytes) as f64;
        Ok(Forecast { fits: runtime.fits(peak_bytes), ..forecast })
    }
}

fn plan_eliminations(
    model: &Model,
    matrices: Vec<(SparseMatrix, u64)>,
) -> Result<Vec<(EliminationPlan, u64)>> {
    let plan_matrix = |(matrix, bit_bound)| Ok((EliminationPlan::new(&matrix, model.settings)?, bit_bound));
    matrices.into_iter().map(plan_matrix).collect()
}

/// The total work of `plans`. Fails with `hint` if that exceeds its limit.
fn check_work(plans: &[(EliminationPlan, u64)], modulus: Option<u64>, hint: Message) -> Result<f64> {
    let work =
        plans.iter().map(|(plan, bit_bound)| plan.work * count_eliminations(*bit_bound, modulus)).sum();
    if work > MAX_WORK {
        return Err(build_size_error(
            &format!("takes {work:.1e} operations, which exceeds the limit of {MAX_WORK:.0e}"),
            hint,
        ));
    }
    Ok(work)
}

fn build_size_error(reason: &str, hint: Message) -> Error {
    let text =
        format!("too large: the determinant that counts these solutions {reason}; use a smaller board");
    Error::too_large(message![text, hint])
}

/// The length of [`generate_moduli`], for primes that are close to their limit.
fn estimate_prime_count(bit_bound: u64) -> usize {
    (bit_bound + 2).div_ceil(PrimeLanes::BITS.into()) as usize + 1
}

fn list_prime_powers(modulus: Modulus) -> Vec<Modulus> {
    modulus.factorize().into_iter().map(|(prime, exponent)| Modulus(prime.pow(exponent))).collect()
}

/// The eliminations of one matrix.
fn count_eliminations(bit_bound: u64, modulus: Option<u64>) -> f64 {
    match modulus {
        Some(modulus) => list_prime_powers(Modulus(modulus)).len() as f64,
        None => estimate_prime_count(bit_bound).div_ceil(PrimeLanes::COUNT) as f64,
    }
}

/// A runtime with one step, whose caller holds `model` and the graphs that are derived from it.
pub fn create_runtime<'a>(model: &Model<'a>, get_hint: MemoryHint<'a>) -> Runtime<'a> {
    let mut runtime = Runtime::new(model.settings, model.bytes + estimate_setup_bytes(model), get_hint);
    runtime.set_step_costs([1.0].into_iter());
    runtime
}

pub fn estimate_setup_bytes(model: &Model) -> usize {
    BYTES_PER_VERTEX * model.graph.roles.len() + BYTES_PER_EDGE * model.graph.items().len()
}

fn get_memory_hint() -> Message {
    message!["use a smaller board, or raise ", Parameter::Memory]
}
