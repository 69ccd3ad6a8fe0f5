//! The shortest linear recurrence that fits a sequence, modulo any number.
//!
//! Modulo a prime this is the Berlekamp-Massey algorithm. Reeds and Sloane extended it to a prime power, by keeping the
//! shortest relation for each power of the prime as the leading coefficient.

use crate::modulus::Modulus;

/// Coefficients `c` such that the sum of `c[i] * terms[n - i]` is 0 for each `n` from `c.len() - 1`.
pub type Relation = Vec<u64>;

pub struct RelationSolver {
    modulus: Modulus,
    terms: Vec<u64>,
    prime_power_solvers: Vec<PrimePowerSolver>,
}

impl RelationSolver {
    /// `factors` has the prime factors of `modulus` with their exponents.
    pub fn new(modulus: Modulus, factors: &[(u64, u32)]) -> Self {
        let solvers = factors.iter().map(|&(prime, exponent)| PrimePowerSolver {
            prime,
            modulus: Modulus(prime.pow(exponent)),
            relations: (0..exponent).map(|valuation| vec![prime.pow(valuation)]).collect(),
            failures: vec![None; exponent as usize],
        });
        Self { modulus, terms: Vec::new(), prime_power_solvers: solvers.collect() }
    }

    pub fn push_term(&mut self, term: u64) {
        self.terms.push(term);
        for solver in &mut self.prime_power_solvers {
            solver.fit_last_term(&self.terms);
        }
    }

    /// The number of earlier terms that the shortest relation spans.
    pub fn linear_complexity(&self) -> usize {
        self.prime_power_solvers.iter().map(|solver| solver.relations[0].len() - 1).max().unwrap_or(0)
    }

    /// The shortest relation whose first coefficient is 1.
    pub fn to_relation(&self) -> Relation {
        let mut relation = vec![0; self.linear_complexity() + 1];
        for solver in &self.prime_power_solvers {
            // By Euler's theorem, this is 1 modulo the solver's prime power and 0 modulo the others.
            let idempotent = self.modulus.power(self.modulus.0 / solver.modulus.0, solver.totient());
            self.modulus.add_multiple(&mut relation, idempotent, &solver.relations[0]);
        }
        relation
    }
}

struct PrimePowerSolver {
    prime: u64,
    modulus: Modulus,
    /// At index `k`, the shortest relation whose first coefficient is `prime^k`.
    relations: Vec<Relation>,
    /// At index `k`, the failure with the latest start among those whose discrepancy is a unit times `prime^k`.
    failures: Vec<Option<Failure>>,
}

/// A relation that had a non-zero discrepancy at `term_index`.
#[derive(Clone)]
struct Failure {
    relation: Relation,
    term_index: usize,
    /// The discrepancy, divided by the highest power of the prime that divides it.
    unit: u64,
}

impl Failure {
    /// The index of the first term that contributed to the discrepancy.
    fn start_index(&self) -> usize {
        self.term_index + 1 - self.relation.len()
    }
}

impl PrimePowerSolver {
    fn totient(&self) -> u64 {
        self.modulus.0 - self.modulus.0 / self.prime
    }

    /// Cancels each relation's discrepancy at the last of `terms` with a multiple of an earlier failure.
    fn fit_last_term(&mut self, terms: &[u64]) {
        let Self { prime, modulus, .. } = *self;
        let term_index = terms.len() - 1;
        let inverse_exponent = self.totient() - 1;
        let mut new_failures = Vec::new();
        for relation in &mut self.relations {
            let discrepancy = modulus.dot(relation.iter().zip(terms.iter().rev()));
            if discrepancy == 0 {
                continue;
            }
            let valuation = (1..).take_while(|&power| discrepancy.is_multiple_of(prime.pow(power))).count();
            let unit = discrepancy / prime.pow(valuation as u32);
            new_failures.push((valuation, Failure { relation: relation.clone(), term_index, unit }));

            let usable_failures = (0..)
                .zip(&self.failures[..=valuation])
                .filter_map(|(valuation, failure)| Some((valuation, failure.as_ref()?)));
            let Some((valuation, failure)) = usable_failures.max_by_key(|(_, failure)| failure.start_index())
            else {
                relation.resize(terms.len() + 1, 0);
                continue;
            };
            let inverse = modulus.power(failure.unit, inverse_exponent);
            let factor = modulus.negate(modulus.multiply(discrepancy / prime.pow(valuation), inverse));
            relation.resize(relation.len().max(terms.len() - failure.start_index()), 0);
            modulus.add_multiple(&mut relation[term_index - failure.term_index..], factor, &failure.relation);
        }
        for (valuation, failure) in new_failures {
            if self.failures[valuation].as_ref().is_none_or(|old| failure.start_index() > old.start_index()) {
                self.failures[valuation] = Some(failure);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solver_finds_the_fibonacci_relation_for_any_modulus() {
        for modulus in [7, 8, 360].map(Modulus) {
            let mut solver = RelationSolver::new(modulus, &modulus.factorize());
            for term in [0, 1, 1, 2, 3, 5, 8, 13, 21, 34] {
                solver.push_term(term % modulus.0);
            }
            assert_eq!(solver.to_relation(), [1, modulus.0 - 1, modulus.0 - 1]);
        }
    }
}
