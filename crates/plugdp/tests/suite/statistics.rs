//! Counts by statistics and bounds on the weight, against the statistics of each naive solution.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use plugdp::Statistic::{Boundary, Components, Size, Turns};
use plugdp::{
    BigUint, Board, Combined, CountTable, ErrorKind, Family, Format, Goal, Lattice, MapFormat, Part, Place,
    Problem, Settings, Statistic, Sweep, Weight, Wrap, cells, combine, cycle, edges, independent, path,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::brute_force::CACHE;
use crate::case::Case;
use crate::checkpoints::{run_with_cancellations, with_checkpoint};
use crate::clusters::run_on_ranks;
use crate::naive::{self, CellSet, NaiveSolution, to_cell_set};
use crate::solutions::{check_solution_queries, compute_weight};
use crate::{fresh_temp_path, list_sweeps, list_uncolored_families, settings_for_sweep};

/// A plain count of a small board fits this limit, and its table does not.
pub const SMALL_MEMORY_BYTES: u64 = 5600 << 10;

pub fn parse_grid(text: &str) -> Board {
    MapFormat { format: Format::Grid, ..MapFormat::default() }.parse(text).unwrap()
}

/// The displacement from `cell` to its neighbour `other` in the plane, up to a linear map.
fn find_displacement(case: &Case, cell: usize, other: usize) -> [i64; 3] {
    let subtract = |from: usize, to: usize, side: usize, is_wrapped: bool| {
        let difference = to as i64 - from as i64;
        if is_wrapped && difference.abs() > 1 {
            difference - difference.signum() * side as i64
        } else {
            difference
        }
    };
    let [from, to] = [case.cells[cell], case.cells[other]];
    let down = subtract(from.0, to.0, case.sides.0, case.wrap == Wrap::Both);
    let right = subtract(from.1, to.1, case.sides.1, case.wrap != Wrap::None);
    let column_shift = if case.lattice == Lattice::Hex { (from.1 % 2) as i64 - (to.1 % 2) as i64 } else { 0 };
    [2 * down + column_shift, right, to.2 as i64 - from.2 as i64]
}

fn count_turns(case: &Case, solution: &NaiveSolution) -> usize {
    let is_turn = |&cell: &usize| {
        let edges = solution.items.iter().filter(|&edge| edge >> cell & 1 == 1);
        let displacements =
            edges.map(|edge| find_displacement(case, cell, (edge ^ 1 << cell).ilog2() as usize));
        match Vec::from_iter(displacements)[..] {
            [a, b] => case.lattice == Lattice::Honeycomb || a != b.map(|length| -length),
            _ => false,
        }
    };
    (0..case.cells.len()).filter(is_turn).count()
}

fn count_boundary_edges(case: &Case, solution: &NaiveSolution) -> usize {
    let components = if case.family == Family::Region {
        vec![solution.cells]
    } else {
        naive::list_components(case, solution)
    };
    let is_cut = |edge: &CellSet| components.iter().any(|component| (component & edge).count_ones() == 1);
    case.edges().into_iter().map(to_cell_set).filter(is_cut).count()
}

pub fn measure_statistic(case: &Case, solution: &NaiveSolution, statistic: Statistic) -> Weight {
    Weight::from(match statistic {
        Size => solution.size as i64,
        Statistic::Weight => compute_weight(case, solution),
        Components => naive::list_components(case, solution).len() as i64,
        Turns => count_turns(case, solution) as i64,
        Boundary => count_boundary_edges(case, solution) as i64,
        other => unreachable!("statistic = {other} has no definition"),
    })
}

pub fn list_statistics(case: &Case) -> Vec<Statistic> {
    let is_wrapped_knight = case.lattice == Lattice::Knight && case.wrap != Wrap::None;
    let is_defined = |statistic: &Statistic| match (statistic, case.family) {
        (Components, Family::Edges | Family::Forest | Family::Partition | Family::Loops | Family::Cells) => {
            true
        }
        (Turns, Family::Path | Family::Cycle | Family::Loops | Family::Links) => {
            case.graph.is_none() && !is_wrapped_knight
        }
        (Boundary, Family::Cells | Family::Region | Family::Partition) => true,
        (statistic, _) => matches!(statistic, Size | Statistic::Weight),
    };
    Statistic::NAMES.into_iter().map(|(_, statistic)| statistic).filter(is_defined).collect()
}

/// A problem with random weights and bounds, and its solutions.
pub fn generate_bounded(
    family: Family,
    seed: u64,
    rng: &mut ChaCha8Rng,
) -> (Case, Problem, Vec<NaiveSolution>) {
    let max_edges =
        if matches!(family, Family::Path | Family::Cycle | Family::Loops | Family::Links) { 16 } else { 9 };
    let mut case = match Lattice::NAMES.get(seed as usize % 8) {
        Some(&(_, lattice)) => Case::random(rng, family, lattice, max_edges),
        None => Case::random_graph(rng, family, max_edges),
    };
    let least = *[-3, 0, 1, 20].choose(rng).unwrap();
    let unit = rng.random_range(1..=2);
    // Without weights, a partition has only its size.
    if rng.random() || family == Family::Partition {
        case.cell_weights = case.cells.iter().map(|_| unit * rng.random_range(least..least + 6)).collect();
    }
    let has_edges = !matches!(family, Family::Independent | Family::Region | Family::Cells);
    if rng.random() && has_edges && case.graph.is_none() {
        case.edge_weights =
            case.edges().into_iter().map(|edge| (edge, unit * rng.random_range(least..least + 6))).collect();
    }
    let mut solutions = naive::enumerate_solutions(&case);
    let mut bounds = [(); 2].map(|()| {
        solutions.choose(rng).map_or(0, |solution| compute_weight(&case, solution)) + rng.random_range(-1..=1)
    });
    bounds.sort_unstable();
    let mut problem = case.to_problem();
    if rng.random_bool(0.4) {
        solutions.retain(|solution| compute_weight(&case, solution) >= bounds[0]);
        problem = problem.min_weight(bounds[0]);
    }
    if rng.random_bool(0.6) {
        solutions.retain(|solution| compute_weight(&case, solution) <= bounds[1]);
        problem = problem.max_weight(bounds[1]);
    }
    // The harness shows this only if the test fails, and then the last line is the failing case.
    println!("seed {seed}, bounds {bounds:?}: {case:?}");
    (case, problem, solutions)
}

#[test]
fn counts_and_tables_match_the_naive_statistics() {
    for (family, seed) in list_uncolored_families().flat_map(|family| (0..64).map(move |seed| (family, seed)))
    {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (case, problem, solutions) = generate_bounded(family, seed, rng);
        let mut statistics = list_statistics(&case);
        statistics.shuffle(rng);
        statistics.truncate(rng.random_range(1..=2));
        let mut expected: CountTable<u64> = BTreeMap::new();
        for solution in &solutions {
            let values = statistics.iter().map(|&statistic| measure_statistic(&case, solution, statistic));
            *expected.entry(values.collect()).or_default() += 1;
        }
        let residues =
            BTreeMap::from_iter(expected.iter().map(|(values, count)| (values.clone(), count % 2)));
        let expected =
            BTreeMap::from_iter(expected.into_iter().map(|(values, count)| (values, count.into())));
        // The components of loops and regions need a linear sweep.
        let is_linear = statistics.contains(&Statistic::Components)
            && matches!(family, Family::Loops | Family::Cells | Family::Region);
        for sweep in if is_linear { crate::list_linear_sweeps(family) } else { list_sweeps(family, &problem) }
        {
            let problem = problem.clone().settings(settings_for_sweep(sweep)).cache(&CACHE);
            assert_eq!(problem.count().unwrap(), solutions.len().into());
            assert_eq!(problem.count_by(&statistics).unwrap(), expected, "{statistics:?}");
            assert_eq!(problem.count_by_mod(&statistics, 2).unwrap(), residues, "{statistics:?}");
        }
    }
}

#[test]
fn solution_queries_respect_weight_bounds() {
    let board_seeds = (100..132).filter(|seed| seed % 8 != 7);
    for (family, seed) in
        list_uncolored_families().flat_map(|family| board_seeds.clone().map(move |seed| (family, seed)))
    {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (case, problem, solutions) = generate_bounded(family, seed, rng);
        let solutions = BTreeSet::from_iter(solutions);
        for sweep in list_sweeps(family, &problem) {
            check_solution_queries(
                &case,
                &problem.clone().settings(settings_for_sweep(sweep)),
                &solutions,
                rng,
            );
        }
    }
}

#[test]
fn find_solution_rejects_a_candidate_outside_the_weight_bounds() {
    let cycles = cycle(parse_grid("1 2 3\n4 5 6\n"));
    let bounded = cycles.clone().min_weight(13).max_weight(20);
    for solution in cycles.list(3).unwrap() {
        assert_eq!(bounded.find_solution(&solution).unwrap().is_some(), solution.weight == 16.into());
    }
}

#[test]
fn tables_have_decimal_and_negative_weights_and_survive_parts() {
    let cycles = cycle(parse_grid("0.25 -2 3\n1 0.5 -0.75\n"));
    let statistics = vec![Statistic::Weight, Size];
    let counts = cycles.count_by(&statistics).unwrap();
    assert!(counts.keys().map(|values| values[0].to_string()).eq(["-0.25", "0.75", "2"]));
    let parts =
        ["1/2", "2/2"].map(|share| cycles.count_part_by(&statistics, share.parse().unwrap()).unwrap());
    let parts = parts.map(|part| part.to_string().parse::<Part>().unwrap());
    assert_eq!(combine(&parts), Ok(Combined::By { statistics, counts }));
}

#[test]
fn a_table_that_exceeds_the_memory_limit_is_interpolated() {
    let weighted = parse_grid("31 -4 15 12\n6 13 -5 8\n17 9 32 18\n4 22 24 3\n");
    let problems = [
        (edges(Board::new(4, 4)), vec![Size, Components]),
        (path(weighted).max_weight(150), vec![Statistic::Weight]),
    ];
    for (problem, statistics) in problems {
        let warnings = Arc::new(Mutex::new(String::new()));
        let sink = warnings.clone();
        let remark = Arc::new(move |warning: &str| sink.lock().unwrap().push_str(warning));
        let settings =
            Settings { memory: Some(SMALL_MEMORY_BYTES), remark: Some(remark), ..Settings::default() };
        let limited = problem.clone().settings(settings.clone());
        let expected = problem.count_by(&statistics).unwrap();
        // The differences of the points are invertible modulo the prime, but not modulo the power of 10.
        for modulus in [1_000_003, 1000] {
            assert_eq!(
                limited.count_by_mod(&statistics, modulus),
                problem.count_by_mod(&statistics, modulus)
            );
        }
        let (resumed, cancellation_count) =
            run_with_cancellations("interpolated.checkpoint", &problem, &settings, |problem| {
                problem.count_by(&statistics)
            });
        assert!(resumed == expected && cancellation_count > 0);
        assert!(warnings.lock().unwrap().contains("interpolates"), "{statistics:?}");
    }
}

#[test]
fn plan_forecasts_a_pass_for_each_point() {
    let problem = edges(Board::new(7, 7)).settings(Settings { memory: Some(8 << 20), ..Settings::default() });
    let forecast = problem.plan_by(&[Size, Components], Some(1_000_003)).unwrap();
    assert_eq!((forecast.fits, forecast.passes), (true, 85 * 50));
}

#[test]
fn every_rank_returns_the_table() {
    let problem = cycle(parse_grid("1 2 3 4\n5 -6 7 8\n9 1 2 3\n")).max_weight(30);
    let count = |problem: Problem| problem.count_by(&[Turns, Statistic::Weight]);
    let tables = run_on_ranks(2, &settings_for_sweep(Sweep::Block), |_, settings| {
        count(problem.clone().settings(settings))
    });
    assert_eq!(tables, vec![count(problem); 2]);
}

#[test]
fn ranks_interpolate_a_table_that_is_forecast_not_to_fit() {
    let problem = independent(Board::new(17, 17));
    let limited = Settings { memory: Some(7 << 20), ..settings_for_sweep(Sweep::Block) };
    let count = |problem: Problem| problem.count_by_size_mod(1_000_000_007);
    assert!(problem.clone().settings(limited.clone()).plan(Some(1_000_000_007), true).unwrap().passes > 1);
    let tables = run_on_ranks(2, &limited, |_, settings| count(problem.clone().settings(settings)));
    assert_eq!(tables, vec![count(problem); 2]);
}

#[test]
fn a_checkpoint_belongs_to_its_weights_bounds_and_statistics() {
    let settings = with_checkpoint(&fresh_temp_path("weights.checkpoint"), Settings::default());
    let bound_cycles =
        |text, max_weight: i64| cycle(parse_grid(text)).max_weight(max_weight).settings(settings.clone());
    assert_eq!(bound_cycles("1 2 3\n4 5 6\n", 16).count(), Ok(2_u8.into()));
    assert!(bound_cycles("1 2 3\n4 5 6\n", 15).count().is_err());
    assert!(bound_cycles("1 2 3\n4 5 7\n", 16).count().is_err());
    assert!(bound_cycles("1 2 3\n4 5 6\n", 16).count_by(&[Turns]).is_err());
}

#[test]
fn symmetries_preserve_the_weights_only_if_the_count_depends_on_them() {
    let sets = cells(parse_grid("2 3 2\n5 5 5\n"));
    let orbits = sets.up_to_symmetry().unwrap();
    assert_eq!(orbits.symmetry_count(), 4);
    assert_eq!(orbits.count_by(&[Statistic::Weight], None).unwrap_err().kind(), ErrorKind::Input);
    // The empty set, a corner, the top middle, two corners, a corner with the top middle, and two cells of 5.
    let light_orbits = sets.max_weight(5).up_to_symmetry().unwrap();
    let table = light_orbits.count_by(&[Statistic::Weight], None).unwrap();
    assert!(table.into_values().eq([1_u8, 1, 1, 1, 3].map(BigUint::from)));
}

#[test]
fn impossible_weight_bounds_have_a_reason() {
    let paths = path(parse_grid("2 4 6\n8 10 12\n")).start(Place::TopLeft).end(Place::BottomRight);
    let cases = [
        (paths.clone().max_weight(23), "no solution weighs less than 24"),
        (paths.clone().min_weight(43), "no solution weighs more than 42"),
        (paths.min_weight(31).max_weight(31), "plus a multiple of 2"),
    ];
    for (problem, expected) in cases {
        let reason = problem.obstacle().unwrap().unwrap_or_default();
        assert!(reason.contains(expected), "reason = {reason:?}");
        assert_eq!(problem.count(), Ok(BigUint::ZERO));
    }
}

#[test]
fn weights_that_are_too_fine_are_rejected_with_a_resolution_but_huge_ones_are_not() {
    let cycles = cycle(parse_grid("1.000000001 2 3\n4 5 6\n"));
    let bounded = cycles.clone().min_weight(13).max_weight(17);
    for error in [cycles.count_by(&[Statistic::Weight]).unwrap_err(), bounded.optimum(Goal::Max).unwrap_err()]
    {
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(error.to_string().contains("multiples of 0.01"), "{error}");
    }
    assert_eq!(cycle(parse_grid("1 2 1e30\n4 5 6\n")).max_weight(20).count(), Ok(1_u8.into()));
}
