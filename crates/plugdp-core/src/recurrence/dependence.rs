//! Finds and verifies a linear dependence among a strip's layers modulo any number, by Wiedemann's algorithm.
//!
//! If `v` is the layer after the head, `T` the body, and `c[0] T^d v + ... + c[d] v = 0`, then multiplying by
//! `T^k` and by a tail shows that all counts satisfy the recurrence `c`.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::berlekamp_massey::{Relation, RelationSolver};
use super::ring::Ring;
use super::transfer::{Residues, Semiring, TransferMatrix};
use crate::error::Result;
use crate::modulus::Modulus;
use crate::runtime::run::Runtime;

/// A candidate relation is verified against the layers once it has predicted this many terms.
const PREDICTED_TERM_COUNT: usize = 24;

/// A strip's counts modulo a number.
pub struct Dependence {
    pub modulus: Modulus,
    /// A relation among the layers, and therefore among the counts of each tail.
    pub relation: Relation,
    /// For each tail, its first `relation.len() - 1` counts.
    pub tail_counts: Vec<Vec<u64>>,
}

pub struct DependenceSearch<'a> {
    pub transfer: &'a TransferMatrix,
    pub runtime: &'a Runtime<'a>,
    /// The search gives up on a longer relation.
    pub max_length: usize,
    /// Receives the approximate fraction of the work that is done.
    pub on_progress: &'a (dyn Fn(f64) + Sync),
}

impl DependenceSearch<'_> {
    /// Returns `None` if the relation is longer than `max_length`.
    pub(super) fn find_dependence(&self, modulus: Modulus) -> Result<Option<Dependence>> {
        let TransferMatrix { head, body, tails, .. } = self.transfer;
        let factors = modulus.factorize();
        let residues = &Residues::new(modulus, &self.transfer.factors);
        let dot = |a: &[u64], b: &[u64]| modulus.dot(a.iter().zip(b));
        let one = residues.one();
        let registers = &mut Vec::new();
        let tail_rows: Vec<_> = tails.iter().map(|tail| tail.first_row(residues)).collect();

        // `residual` is `relation` applied to the layers. Each round finds a candidate that annihilates a random
        // projection of the residual's own sequence, and applies it, until the residual is exactly zero.
        let mut relation = vec![one];
        let mut residual = vec![one];
        head.apply(&mut residual, registers, residues);
        // The first round iterates over the layers themselves, so it also yields the counts.
        let mut counts_by_period: Vec<Vec<u64>> = Vec::new();
        let count_tails = |layer: &[u64]| tail_rows.iter().map(|row| dot(row, layer)).collect();
        let mut uncounted_layer = residual.clone();
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        while residual.iter().any(|&value| value != 0) {
            let is_first_round = counts_by_period.is_empty();
            let projection: Vec<u64> = residual.iter().map(|_| rng.random_range(0..modulus.0)).collect();
            let mut solver = RelationSolver::new(modulus, &factors);
            let mut layer = residual.clone();
            let mut term_count = 0;
            while term_count < 2 * solver.linear_complexity() + PREDICTED_TERM_COUNT {
                if relation.len() + solver.linear_complexity() > self.max_length {
                    return Ok(None);
                }
                self.runtime.check_cancelled()?;
                (self.on_progress)(term_count as f64 / (2 * residual.len() + PREDICTED_TERM_COUNT) as f64);
                if is_first_round {
                    counts_by_period.push(count_tails(&layer));
                }
                solver.push_term(dot(&projection, &layer));
                body.apply(&mut layer, registers, residues);
                term_count += 1;
            }
            if is_first_round {
                uncounted_layer = layer;
            }

            // Horner's rule.
            let candidate = solver.to_relation();
            let mut next_residual = residual.clone();
            for &coefficient in &candidate[1..] {
                self.runtime.check_cancelled()?;
                body.apply(&mut next_residual, registers, residues);
                modulus.add_multiple(&mut next_residual, coefficient, &residual);
            }
            residual = next_residual;
            relation =
                modulus.multiply_polynomials(&relation, &candidate, 0..relation.len() + candidate.len() - 1);
        }

        let order = relation.len() - 1;
        while counts_by_period.len() < order {
            counts_by_period.push(count_tails(&uncounted_layer));
            body.apply(&mut uncounted_layer, registers, residues);
        }
        let select_tail = |tail: usize| counts_by_period[..order].iter().map(|counts| counts[tail]).collect();
        Ok(Some(Dependence { modulus, relation, tail_counts: (0..tails.len()).map(select_tail).collect() }))
    }
}

impl Dependence {
    /// The first `period_count` counts of every tail, interleaved in the order of strip length.
    pub fn generate_terms(&self, period_count: usize) -> Vec<u64> {
        let mut tail_counts = self.tail_counts.clone();
        for counts in &mut tail_counts {
            while counts.len() < period_count {
                let sum = self.modulus.dot_reversed(&self.relation[1..], counts);
                counts.push(self.modulus.negate(sum));
            }
        }
        (0..period_count).flat_map(|period| tail_counts.iter().map(move |counts| counts[period])).collect()
    }
}
