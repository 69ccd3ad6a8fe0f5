//! The residues of the value of a matrix, on all threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plugdp_kernel::{LaneResidues, PrimeLanes};

use super::euclid::evaluate_dense;
use super::multifrontal::{Reduction, eliminate};
use super::plan::EliminationPlan;
use crate::error::Result;
use crate::modulus::Modulus;
use crate::runtime::Runtime;

/// A thread is worth starting for this much work.
const MIN_WORK_PER_THREAD: f64 = 1e6;

/// Runs eliminations, and reports their progress as the only step of `runtime`.
pub struct Evaluator<'a> {
    runtime: &'a Runtime<'a>,
    total_work: f64,
    finished_work: AtomicU64,
}

impl<'a> Evaluator<'a> {
    pub fn new(runtime: &'a Runtime<'a>, total_work: f64) -> Self {
        Self { runtime, total_work, finished_work: AtomicU64::new(0) }
    }

    /// The value modulo `modulus`, which must be a power of a prime.
    pub fn evaluate(&self, plan: &EliminationPlan, modulus: Modulus) -> Result<u64> {
        let coefficients =
            Vec::from_iter(plan.coefficients.iter().map(|coefficient| modulus.reduce(coefficient)));
        let reduction =
            eliminate(plan, &modulus, &coefficients, self.runtime, &|work| self.report_work(work))?;
        reduction.map_or(Ok(0), |reduction| self.finish(plan, &reduction, |&residue| residue, modulus))
    }

    /// The value modulo each of `primes`, which must be odd and have at most [`PrimeLanes::BITS`] bits.
    pub fn evaluate_for_primes(&self, plan: &EliminationPlan, primes: &[u64]) -> Result<Vec<u64>> {
        let mut residues = vec![0; primes.len()];
        let mut workers = vec![(); Self::select_thread_count(plan, primes.len(), self.runtime)];
        let batches = primes.chunks(PrimeLanes::COUNT).zip(residues.chunks_mut(PrimeLanes::COUNT));
        self.runtime.for_each_parallel(&mut workers, batches, |(), (primes, residues)| {
            self.evaluate_batch(plan, primes, residues)
        })?;
        Ok(residues)
    }

    /// The number of eliminations that [`Self::evaluate_for_primes`] runs at a time.
    pub fn select_thread_count(plan: &EliminationPlan, prime_count: usize, runtime: &Runtime) -> usize {
        let batch_count = prime_count.div_ceil(PrimeLanes::COUNT);
        let useful_count = batch_count.min((batch_count as f64 * plan.work / MIN_WORK_PER_THREAD) as usize);
        // Delayed rows enlarge the fronts, so each thread gets twice its planned memory.
        let thread_bytes = 2 * plan.peak_element_count * size_of::<LaneResidues>();
        (2..=runtime.select_thread_count(useful_count))
            .rfind(|count| runtime.fits(count * thread_bytes))
            .unwrap_or(1)
    }

    fn evaluate_batch(&self, plan: &EliminationPlan, primes: &[u64], residues: &mut [u64]) -> Result<()> {
        let moduli: [_; PrimeLanes::COUNT] = std::array::from_fn(|lane| Modulus(primes[lane % primes.len()]));
        let lanes = PrimeLanes::new(moduli.map(|prime| prime.0 as u32));
        let reduce = |coefficient| lanes.encode(moduli.map(|prime| prime.reduce(coefficient) as u32));
        let coefficients = Vec::from_iter(plan.coefficients.iter().map(reduce));
        let reduction = eliminate(plan, &lanes, &coefficients, self.runtime, &|work| self.report_work(work))?;
        for (lane, residue) in residues.iter_mut().enumerate() {
            *residue = match &reduction {
                Some(reduction) => {
                    self.finish(plan, reduction, |&element| lanes.decode(element)[lane].into(), moduli[lane])?
                }
                None => self.evaluate(plan, moduli[lane])?,
            };
        }
        Ok(())
    }

    fn finish<E>(
        &self,
        plan: &EliminationPlan,
        Reduction { factor, remainder }: &Reduction<E>,
        get_residue: impl Fn(&E) -> u64,
        modulus: Modulus,
    ) -> Result<u64> {
        let value = evaluate_dense(remainder, &get_residue, plan.symmetry, modulus, self.runtime)?;
        Ok(modulus.multiply(get_residue(factor), value))
    }

    fn report_work(&self, work: f64) {
        let finished_work = self.finished_work.fetch_add(work as u64, Relaxed) as f64 + work;
        self.runtime.report_progress(&(0..1), (finished_work / self.total_work).min(1.0));
    }
}
