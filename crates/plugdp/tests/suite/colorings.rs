//! Colorings, against a check of every assignment of colors.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{
    BigUint, Board, Cause, Combined, ErrorKind, Family, Goal, Lattice, Parameter, Problem, Solution, Sweep,
    coloring, combine,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::checkpoints::run_with_cancellations;
use crate::symmetry::list_motions;
use crate::{count_with_both_sweeps, settings_for_sweep};

const MAX_ASSIGNMENT_COUNT: u32 = 1 << 13;

/// Every assignment of colors to the cells of `case`, in ascending order.
fn list_assignments(case: &Case, color_count: u32) -> impl Iterator<Item = Vec<u32>> {
    let cell_count = case.cells.len() as u32;
    (0..color_count.pow(cell_count)).map(move |number| {
        (0..cell_count).rev().map(|digit| number / color_count.pow(digit) % color_count + 1).collect()
    })
}

fn list_colorings(case: &Case, color_count: u32) -> Vec<Vec<u32>> {
    let edges = case.edges();
    let is_proper = |colors: &Vec<u32>| edges.iter().all(|&[a, b]| colors[a] != colors[b]);
    list_assignments(case, color_count).filter(is_proper).collect()
}

/// Small cases on every lattice and on graphs, each with a number of colors.
fn generate_cases(seed_count: u64) -> impl Iterator<Item = (Case, u32)> {
    (0..seed_count).flat_map(|seed| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let boards = Lattice::NAMES.map(|(_, lattice)| Case::random(rng, Family::Cells, lattice, 11));
        let cases = boards.into_iter().chain([Case::random_graph(rng, Family::Cells, 9)]);
        let add_colors = |case: Case| {
            let fits = |count: &u32| count.saturating_pow(case.cells.len() as u32) <= MAX_ASSIGNMENT_COUNT;
            let color_count = [0, 2, 3, 3, 4, 5, 9].into_iter().filter(fits).sample(rng, 2).into_iter().max();
            (Case { family: Family::Coloring, min_size: None, max_size: None, ..case }, color_count.unwrap())
        };
        Vec::from_iter(cases.map(add_colors))
    })
}

fn to_sorted_colors(solutions: Vec<Solution>) -> Vec<Vec<u32>> {
    let mut colorings = Vec::from_iter(solutions.into_iter().map(|solution| solution.colors));
    colorings.sort();
    colorings
}

#[test]
fn every_query_matches_brute_force() {
    let mut solution_count = 0;
    for (case, color_count) in generate_cases(12) {
        let expected = list_colorings(&case, color_count);
        solution_count += expected.len();
        for (_, sweep) in Sweep::NAMES {
            println!("{color_count} colors, {sweep:?}: {case:?}");
            let problem = case.to_problem().colors(color_count as usize).settings(settings_for_sweep(sweep));
            assert_eq!(problem.count(), Ok(expected.len().into()));
            let sizes = Vec::from_iter(problem.count_by_size().unwrap().into_keys());
            assert_eq!(sizes, Vec::from_iter(expected.first().map(Vec::len)));
            assert_eq!(to_sorted_colors(problem.list(usize::MAX).unwrap()), expected);
            let Some(best) = problem.best(Goal::Max, 5).unwrap() else {
                assert!(expected.is_empty());
                continue;
            };
            assert_eq!(best.ties, expected.len().into());
            let distinct_best = BTreeSet::from_iter(to_sorted_colors(best.solutions));
            assert_eq!(distinct_best.len(), expected.len().min(5));
            let samples = to_sorted_colors(problem.sample(3, 1).unwrap());
            assert!(
                distinct_best.iter().chain(&samples).all(|colors| expected.binary_search(colors).is_ok())
            );
            assert!(problem.heat().unwrap().unwrap().cells.iter().all(|&(_, marginal)| marginal == 1.0));
        }
    }
    assert!(solution_count > 10_000, "{solution_count}");
}

#[test]
fn find_solution_accepts_exactly_the_proper_colorings() {
    for (case, color_count) in generate_cases(2) {
        let problem = case.to_problem().colors(color_count as usize);
        let Some(mut candidate) = problem.list(1).unwrap().pop() else { continue };
        let expected = list_colorings(&case, color_count);
        candidate.cells.reverse();
        let random_assignments = list_assignments(&case, color_count + 1).take(5000).step_by(97);
        for colors in random_assignments.chain(expected.iter().take(9).cloned()) {
            candidate.colors = colors.iter().rev().copied().collect();
            let actual = problem.find_solution(&candidate).unwrap().map(|solution| solution.colors);
            assert_eq!(actual, Some(colors).filter(|colors| expected.contains(colors)), "{case:?}");
        }
    }
}

#[test]
fn orbits_match_brute_force() {
    let mut symmetric_count = 0;
    for (case, color_count) in generate_cases(10).filter(|(case, _)| case.graph.is_none()) {
        let motions = list_motions(&case);
        let find_least_image = |colors: &Vec<u32>| {
            motions.iter().map(|motion| Vec::from_iter(motion.iter().map(|&cell| colors[cell]))).min()
        };
        let orbits = BTreeSet::from_iter(list_colorings(&case, color_count).iter().map(find_least_image));
        let actual = case.to_problem().colors(color_count as usize).up_to_symmetry().unwrap().count(None);
        assert_eq!(actual, Ok(orbits.len().into()), "{color_count} colors: {case:?}");
        symmetric_count += usize::from(motions.len() > 1 && !orbits.is_empty());
    }
    assert!(symmetric_count > 15, "{symmetric_count}");
}

#[test]
fn samples_are_uniform() {
    let mut frequencies = BTreeMap::<_, f64>::new();
    for solution in coloring(Board::new(2, 3)).colors(3).sample(54 * 50, 5).unwrap() {
        *frequencies.entry(solution.colors).or_default() += 1.0;
    }
    let chi_square: f64 = frequencies.values().map(|frequency| (frequency - 50.0).powi(2) / 50.0).sum();
    // With 53 degrees of freedom, the statistic exceeds 91 with probability 0.001.
    assert!(frequencies.len() == 54 && chi_square < 91.0, "{chi_square}");
}

/// Each column after the first multiplies the count by Q^2 - 3Q + 3.
fn count_ladder_colorings(color_count: usize, length: u32) -> BigUint {
    let factor = BigUint::from(color_count * color_count + 3 - 3 * color_count);
    factor.pow(length - 1) * color_count * (color_count - 1)
}

#[test]
fn ladders_follow_their_chromatic_polynomial() {
    for color_count in [2, 3, 4, 5, 1_000_000] {
        let build_problem = |size: &str| coloring(size.parse().unwrap()).colors(color_count);
        let expected = Vec::from_iter((1..=8).map(|length| count_ladder_colorings(color_count, length)));
        assert_eq!(build_problem("2xn").series(8), Ok(expected));
        assert_eq!(build_problem("2x500").count(), Ok(count_ladder_colorings(color_count, 500)));
        let ladder = build_problem("2x60");
        let expected = count_ladder_colorings(color_count, 60);
        assert_eq!(count_with_both_sweeps(ladder.clone()), expected.to_string());
        assert_eq!(
            combine(&[ladder.count_part("1/1".parse().unwrap()).unwrap()]),
            Ok(Combined::Count(expected))
        );
    }
}

#[test]
fn many_colors_are_counted_by_partitions() {
    let problem = coloring(Board::new(5, 5)).colors(6);
    // A table by size takes the sweep over colors.
    assert_eq!(problem.count().ok(), problem.count_by_size().unwrap().remove(&25));
    assert_eq!(
        coloring(Board::new(6, 6)).colors(1000).count_mod(997),
        coloring(Board::new(6, 6)).colors(3).count_mod(997)
    );
    assert!(coloring(Board::new(10, 10)).colors(1000).plan(None, false).unwrap().states < 1e6);
    let recurrence = coloring("2xn".parse().unwrap()).colors(100).recurrence().unwrap();
    assert_eq!(recurrence.coefficients, [9703.into()]);
}

#[test]
fn count_resumes_from_a_checkpoint() {
    let problem = coloring(Board::new(7, 7)).colors(3);
    for sweep in [Sweep::Block, Sweep::Hashed] {
        let (count, cancellation_count) =
            run_with_cancellations("coloring", &problem, &settings_for_sweep(sweep), |problem| {
                problem.count()
            });
        assert!(cancellation_count > 0 && Ok(count) == problem.count());
    }
}

#[test]
fn parts_with_different_color_counts_do_not_combine() {
    let count_part = |color_count, share: &str| {
        coloring(Board::new(2, 40)).colors(color_count).count_part(share.parse().unwrap()).unwrap()
    };
    assert!(combine(&[count_part(4, "1/2"), count_part(4, "2/2")]).is_ok());
    assert!(combine(&[count_part(4, "1/2"), count_part(3, "2/2")]).is_err());
}

#[test]
fn options_without_meaning_are_rejected() {
    let problem = coloring(Board::new(3, 3));
    let get_cause = |problem: Problem| problem.count().unwrap_err().cause();
    assert_eq!(get_cause(problem.clone()), Cause::InvalidValue(Parameter::Colors));
    assert_eq!(
        get_cause(problem.clone().colors(3).forbid((0, 0))),
        Cause::InapplicableOption(Parameter::Forbid)
    );
    assert_eq!(get_cause(problem.clone().colors(3).root((0, 0))), Cause::InapplicableOption(Parameter::Root));
    assert_eq!(problem.colors(32).sample(1, 0).unwrap_err().kind(), ErrorKind::TooLarge);
}
