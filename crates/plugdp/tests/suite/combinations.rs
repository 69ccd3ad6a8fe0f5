//! Random combinations of family, board, weights, bounds, constraints, component options, back end and threads, for every
//! query, against the naive solutions.

use std::collections::BTreeSet;

use plugdp::{BigInt, Cause, CountTable, Family, Goal, Parameter, Problem, Settings, Sweep};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::components::{self, add_random_option};
use crate::constraints::add_random_constraint;
use crate::list_uncolored_families;
use crate::naive::{self, NaiveSolution};
use crate::solutions::check_solution_queries;
use crate::statistics::{generate_bounded, list_statistics, measure_statistic};

const CASES_PER_FAMILY: u64 = 120;
const MODULI: [u64; 6] = [1, 2, 6, 9, 1_000_000_007, 1 << 63];

/// A problem with random options, and its solutions.
fn generate_combination(
    family: Family,
    seed: u64,
    rng: &mut ChaCha8Rng,
) -> (Case, Problem, Vec<NaiveSolution>) {
    let (case, mut problem, mut solutions) = generate_bounded(family, seed, rng);
    for _ in 0..rng.random_range(0..=2) {
        let holds;
        (problem, holds) = add_random_constraint(&case, problem, rng);
        solutions.retain(holds);
    }
    if components::FAMILIES.contains(&family) && !case.cells.is_empty() && rng.random() {
        // The last option bounds the weight of a component.
        let allows_weight_bound = case.cell_weights.iter().min().is_some_and(|&weight| weight >= 0);
        let index = rng.random_range(0..4 + usize::from(allows_weight_bound));
        let holds;
        (problem, holds) = add_random_option(&case, problem, index, rng);
        solutions.retain(|solution| holds(solution, &naive::list_components(&case, solution)));
    }
    (case, problem, solutions)
}

fn check_counts(case: &Case, problem: &Problem, solutions: &[NaiveSolution], rng: &mut ChaCha8Rng) {
    let modulus = *MODULI.choose(rng).unwrap();
    assert_eq!(problem.count(), Ok(solutions.len().into()));
    assert_eq!(problem.count_mod(modulus), Ok(solutions.len() as u64 % modulus));

    let fugacity = *[-2, 0, 3].choose(rng).unwrap();
    let terms = solutions.iter().map(|solution| BigInt::from(fugacity).pow(solution.size as u32));
    assert_eq!(problem.clone().fugacity(fugacity).count_weighted(), Ok(terms.sum::<BigInt>().into()));

    let statistic = *list_statistics(case).choose(rng).unwrap();
    let mut expected = CountTable::<u64>::new();
    for solution in solutions {
        let count = expected.entry(vec![measure_statistic(case, solution, statistic)]).or_default();
        *count = (*count + 1) % modulus;
    }
    let actual = problem.count_by_mod(&[statistic], modulus);
    if !actual.as_ref().is_err_and(is_rejected_sweep) {
        assert_eq!(actual, Ok(expected), "{statistic}");
    }
}

/// `best` names a single cell exactly if allowing those improves the optimum.
fn check_single_cell_hint(problem: &Problem, goal: Goal) {
    let Some(best) = problem.best(goal, 1).unwrap() else { return };
    let relaxed = problem.clone().min_size(0).best(goal, 1).unwrap().unwrap();
    assert_eq!(best.better_alone.is_some(), relaxed.solutions[0].weight != best.solutions[0].weight);
}

fn is_rejected_sweep(error: &plugdp::Error) -> bool {
    error.cause() == Cause::InapplicableOption(Parameter::Sweep)
}

#[test]
fn every_query_matches_the_naive_solutions_under_combined_options() {
    for family in list_uncolored_families() {
        let mut solvable_count = 0;
        for seed in 0..CASES_PER_FAMILY {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(1 + family as u64);
            let (case, problem, solutions) = generate_combination(family, seed, rng);
            // A partition takes no bound on the weight unless some cell has one.
            if family == Family::Partition && case.cells.is_empty() {
                continue;
            }
            let sweep = *[None, None, Some(Sweep::Block), Some(Sweep::Hashed), Some(Sweep::Joined)]
                .choose(rng)
                .unwrap();
            let threads = rng.random_range(1..=3_usize).try_into().ok();
            let problem = problem.settings(Settings { sweep, threads, ..Settings::default() });
            if sweep.is_some() && problem.count().is_err_and(|error| is_rejected_sweep(&error)) {
                continue;
            }
            check_counts(&case, &problem, &solutions, rng);
            // Solutions that differ only in parallel edges would be equal.
            if case.graph.is_none() {
                check_solution_queries(&case, &problem, &BTreeSet::from_iter(solutions.iter().cloned()), rng);
            }
            if matches!(family, Family::Path | Family::Tree) && case.min_size.is_none() {
                check_single_cell_hint(&problem, *[Goal::Min, Goal::Max].choose(rng).unwrap());
            }
            solvable_count += u64::from(!solutions.is_empty());
        }
        assert!(
            solvable_count >= CASES_PER_FAMILY / 20,
            "only {solvable_count} cases of `{family}` have a solution"
        );
    }
}
