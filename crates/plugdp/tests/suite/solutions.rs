//! Lists, optima, samples and heat of every family, on random small boards, against the naive list.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{BigInt, Board, Cell, ErrorKind, Family, Goal, Lattice, Problem, Solution, Sweep, Weight};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::naive::{self, CellSet, NaiveSolution, to_cell_set};
use crate::{list_sweeps, settings_for_sweep};

fn find_cell_index(case: &Case, cell: Cell) -> usize {
    case.cells.iter().position(|&coordinates| Cell::from(coordinates) == cell).unwrap()
}

/// Converts `solution` for comparison, after checking that its cells, edges and weight are consistent.
pub fn to_naive_solution(case: &Case, solution: &Solution) -> NaiveSolution {
    let cells_of = |cells: &[Cell]| to_cell_set(cells.iter().map(|&cell| find_cell_index(case, cell)));
    let cells = cells_of(&solution.cells);
    let edges = solution.edges.iter().map(|edge| cells_of(edge));
    assert_eq!(cells.count_ones() as usize, solution.cells.len());
    if matches!(case.family, Family::Cycle | Family::Path) {
        let steps = solution.cells.iter().zip(solution.cells.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]);
        assert!(steps.take(solution.edges.len()).eq(solution.edges.iter().copied()), "not in walking order");
        assert!(case.start.is_none_or(|start| start == find_cell_index(case, solution.cells[0])));
        assert!(case.end.is_none_or(|end| end == find_cell_index(case, *solution.cells.last().unwrap())));
    }
    let tiles = solution.tiles.iter().map(|tile| cells_of(tile));
    let mut items: Vec<CellSet> =
        if case.family == Family::Tiling { tiles.collect() } else { edges.clone().collect() };
    items.sort_unstable();
    let is_vertex_set = matches!(case.family, Family::Independent | Family::Region | Family::Cells);
    let mut candidate =
        NaiveSolution { size: if is_vertex_set { solution.cells.len() } else { items.len() }, cells, items };
    if case.family == Family::Partition {
        candidate.size = naive::list_components(case, &candidate).len();
    }
    assert_eq!(solution.weight, compute_weight(case, &candidate).into());
    assert_eq!(
        edges.collect::<BTreeSet<_>>(),
        case.edges().into_iter().map(to_cell_set).filter(|&edge| uses_edge(&candidate, edge)).collect()
    );
    candidate
}

fn uses_edge(candidate: &NaiveSolution, edge: CellSet) -> bool {
    candidate.items.iter().any(|item| item & edge == edge)
}

pub fn compute_weight(case: &Case, candidate: &NaiveSolution) -> i64 {
    let cells = case
        .cell_weights
        .iter()
        .enumerate()
        .filter(|(cell, _)| candidate.cells >> cell & 1 == 1)
        .map(|(_, weight)| weight);
    let edges = case
        .edge_weights
        .iter()
        .filter(|(edge, _)| uses_edge(candidate, to_cell_set(*edge)))
        .map(|(_, weight)| weight);
    if case.cell_weights.is_empty() && case.edge_weights.is_empty() {
        candidate.size as i64
    } else {
        cells.chain(edges).sum()
    }
}

fn check_best(case: &Case, problem: &Problem, all: &BTreeSet<NaiveSolution>, goal: Goal, top: usize) {
    let mut weights: Vec<i64> = all.iter().map(|candidate| compute_weight(case, candidate)).collect();
    weights.sort_by_key(|&weight| if goal == Goal::Min { weight } else { -weight });
    let Some(best) = problem.best(goal, top).unwrap() else { return assert!(all.is_empty()) };
    let distinct: BTreeSet<NaiveSolution> =
        best.solutions.iter().map(|solution| to_naive_solution(case, solution)).collect();
    assert!(distinct.is_subset(all) && distinct.len() == top.min(all.len()));
    assert!(
        best.solutions
            .iter()
            .map(|solution| solution.weight)
            .eq(weights.iter().take(top).map(|&weight| Weight::from(weight)))
    );
    assert_eq!(best.ties, weights.iter().filter(|&&weight| weight == weights[0]).count().into());
}

fn check_heat(case: &Case, problem: &Problem, all: &BTreeSet<NaiveSolution>) {
    let Some(heat) = problem.heat().unwrap() else { return assert!(all.is_empty()) };
    let compute_fraction = |predicate: &dyn Fn(&NaiveSolution) -> bool| {
        all.iter().filter(|candidate| predicate(candidate)).count() as f64 / all.len() as f64
    };
    assert_eq!(heat.cells.len(), case.cells.len());
    for (cell, actual) in heat.cells {
        assert_eq!(
            actual,
            compute_fraction(&|candidate| candidate.cells >> find_cell_index(case, cell) & 1 == 1),
            "{cell}"
        );
    }
    assert!(
        heat.edges.len() == case.edges().len()
            || matches!(case.family, Family::Independent | Family::Region | Family::Cells)
    );
    for (edge, actual) in heat.edges {
        assert_eq!(
            actual,
            compute_fraction(&|candidate| uses_edge(
                candidate,
                to_cell_set(edge.map(|cell| find_cell_index(case, cell)))
            )),
            "{edge:?}"
        );
    }
}

/// Checks `list`, `sample`, `best` and `heat` of `problem`, whose solutions are `all`.
pub fn check_solution_queries(
    case: &Case,
    problem: &Problem,
    all: &BTreeSet<NaiveSolution>,
    rng: &mut ChaCha8Rng,
) {
    let listed: Vec<NaiveSolution> =
        problem.list(usize::MAX).unwrap().iter().map(|solution| to_naive_solution(case, solution)).collect();
    assert!(listed.len() == all.len() && BTreeSet::from_iter(listed) == *all);
    let samples = problem.sample(5, rng.random()).unwrap();
    assert_eq!(
        samples.iter().filter(|solution| all.contains(&to_naive_solution(case, solution))).count(),
        if all.is_empty() { 0 } else { 5 }
    );
    check_best(case, problem, all, Goal::Min, 1);
    check_best(case, problem, all, Goal::Max, *[2, 7, 50].choose(rng).unwrap());
    check_heat(case, problem, all);
}

#[test]
fn every_query_matches_the_naive_enumeration() {
    for family in crate::list_uncolored_families() {
        let max_edges = if matches!(
            family,
            Family::Tree
                | Family::Forest
                | Family::Connected
                | Family::Region
                | Family::Cells
                | Family::Edges
                | Family::Partition
        ) {
            11
        } else {
            17
        };
        for (seed, (_, lattice)) in (0..210).zip(Lattice::NAMES.into_iter().cycle()) {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let mut case = Case::random(rng, family, lattice, max_edges);
            if rng.random() {
                case.cell_weights = case.cells.iter().map(|_| rng.random_range(-2..=3)).collect();
            }
            if rng.random_bool(0.3) && !matches!(family, Family::Independent | Family::Region | Family::Cells)
            {
                case.edge_weights =
                    case.edges().into_iter().map(|edge| (edge, rng.random_range(-3..=2))).collect();
            }
            // The harness shows this only if the test fails, and then the last line is the failing case.
            println!("{case:?}");
            let all: BTreeSet<NaiveSolution> = naive::enumerate_solutions(&case).into_iter().collect();
            for sweep in list_sweeps(family, &case.to_problem()) {
                let problem = case.to_problem().settings(settings_for_sweep(sweep));
                check_solution_queries(&case, &problem, &all, rng);
            }
        }
    }
}

#[test]
fn weight_parsing_shortens_only_float_expansions() {
    for (text, expected) in [
        ("1.000000000000000056e-01", "0.1"),
        ("-2.999999999999999889e-01", "-0.3"),
        ("6.999999999999999556E-01", "0.7"),
        ("1.100000000000000089e+00", "1.1"),
        ("1.000000000000000021e-02", "0.01"),
        ("1.499999999999999944e-01", "0.15"),
        ("5.500000000000000444e-01", "0.55"),
        ("1.229999999999999982e+00", "1.23"),
        ("0.10000000000000000555", "0.1"),
        ("0.000000000000000000e+00", "0"),
        ("0.100000000000000006", "0.100000000000000006"),
        ("0.1000000000000000057", "0.1000000000000000057"),
        ("0.00000012345678901234567", "0.00000012345678901234567"),
        ("18446744073709551616", "18446744073709551616"),
        ("1e19", "10000000000000000000"),
    ] {
        assert_eq!(text.parse::<Weight>().unwrap().to_string(), expected, "{text}");
    }
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for float in (0..2000).map(|_| f64::from_bits(rng.random())).filter(|float| float.is_finite()) {
        let weight: Weight = format!("{float:.18e}").parse().unwrap();
        assert_eq!(weight.to_string(), float.to_string());
        assert_eq!(weight.to_f64(), float);
    }
    for text in ["1e1001", "1e-1001", &"7".repeat(77), &format!("0.{}", "3".repeat(70_000))] {
        assert_eq!(text.parse::<Weight>().unwrap_err().kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn weights_are_ordered_across_exponents() {
    let ascending = ["-1e300", "-2", "-1e-300", "0", "1e-300", "0.5", "9", "10", "1e300"];
    let weights = ascending.map(|text| text.parse::<Weight>().unwrap());
    for (a, b) in (0..weights.len()).flat_map(|a| (0..weights.len()).map(move |b| (a, b))) {
        assert_eq!(weights[a].cmp(&weights[b]), a.cmp(&b));
    }
}

#[test]
fn best_with_multi_limb_weights_matches_big_integer_sums() {
    let to_weight = |units: &BigInt| Weight::from_str_exact(&format!("{units}e-29")).unwrap();
    let case = Case::plain(Family::Cycle, Lattice::Square, (4, 4, 1));
    let cycles = naive::enumerate_solutions(&case);
    for seed in 0..120 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        // Few distinct values give ties, and values near a power of two give carries between limbs.
        let bits = *[58, 62, 63, 100, 126, 150, 189, 240].choose(rng).unwrap();
        let large: BigInt = BigInt::from(1) << bits;
        let values: [BigInt; 5] =
            [&large - 1, -&large, &large / rng.random_range(2..99), 1.into(), (-1).into()];
        let values = &values[..rng.random_range(1..=values.len())];
        let max_size = *[10, 16].choose(rng).unwrap();
        let units: Vec<&BigInt> = case.cells.iter().map(|_| values.choose(rng).unwrap()).collect();
        let board = (case.cells.iter().zip(&units))
            .fold(Board::new(4, 4), |board, (&cell, units)| board.weight(cell, to_weight(units)));
        let sum_units = |candidate: &NaiveSolution| -> BigInt {
            (0..units.len()).filter(|cell| candidate.cells >> cell & 1 == 1).map(|cell| units[cell]).sum()
        };
        let mut sums: Vec<BigInt> =
            cycles.iter().filter(|candidate| candidate.size <= max_size).map(sum_units).collect();
        sums.sort();
        for goal in [Goal::Min, Goal::Max] {
            let expected: Vec<Weight> = sums.iter().map(to_weight).collect();
            let tie_count = sums.iter().filter(|&sum| *sum == sums[0]).count();
            for (_, sweep) in Sweep::NAMES {
                let problem =
                    plugdp::cycle(board.clone()).max_size(max_size).settings(settings_for_sweep(sweep));
                let best = problem.best(goal, 20).unwrap().unwrap();
                let actual: Vec<Weight> = best.solutions.iter().map(|solution| solution.weight).collect();
                assert_eq!(actual, expected[..20], "seed {seed}");
                assert_eq!(best.ties, tie_count.into(), "seed {seed}");
                assert_eq!(problem.optimum(goal).unwrap(), Some(expected[0]), "seed {seed}");
            }
            sums.reverse();
        }
    }
}

#[test]
fn ties_of_multi_limb_weights_exceed_one_word() {
    let weight: Weight = "123456789012345678901234567891".parse().unwrap();
    let cells = (0..6).flat_map(|row| (0..60).map(move |col| (row, col)));
    let board = cells.fold(Board::new(6, 60), |board, cell| board.weight(cell, weight));
    let expected = plugdp::cycle(Board::new(6, 60)).cover().count().unwrap();
    assert!(expected.bits() > 64);
    for (_, sweep) in Sweep::NAMES {
        let best = plugdp::cycle(board.clone())
            .settings(settings_for_sweep(sweep))
            .best(Goal::Max, 1)
            .unwrap()
            .unwrap();
        assert_eq!(best.solutions[0].weight.to_string(), "44444444044444444404444444440760");
        assert_eq!(best.ties, expected);
    }
}

#[test]
fn samples_pass_a_chi_square_test() {
    let square = |family, rows, cols| Case::plain(family, Lattice::Square, (rows, cols, 1));
    let cases = [
        square(Family::Cycle, 4, 4),
        square(Family::Tiling, 4, 5),
        Case { cover: true, ..square(Family::Tree, 3, 3) },
        Case { min_size: Some(3), max_size: Some(4), ..square(Family::Region, 3, 4) },
        Case { start: Some(0), ..Case::plain(Family::Path, Lattice::Knight, (3, 4, 1)) },
    ];
    for (case, sweep) in cases.iter().flat_map(|case| Sweep::NAMES.map(|(_, sweep)| (case, sweep))) {
        let mut frequencies: BTreeMap<NaiveSolution, f64> =
            naive::enumerate_solutions(case).into_iter().map(|candidate| (candidate, 0.0)).collect();
        for solution in
            case.to_problem().settings(settings_for_sweep(sweep)).sample(50 * frequencies.len(), 7).unwrap()
        {
            *frequencies.get_mut(&to_naive_solution(case, &solution)).unwrap() += 1.0;
        }
        // The statistic has mean k and variance 2k, for k degrees of freedom.
        let statistic = frequencies.values().map(|frequency| (frequency - 50.0).powi(2) / 50.0).sum::<f64>();
        let degrees_of_freedom = frequencies.len() as f64 - 1.0;
        assert!(
            (statistic - degrees_of_freedom).abs() < 4.0 * (2.0 * degrees_of_freedom).sqrt(),
            "{statistic} for {degrees_of_freedom} on {case:?}"
        );
    }
}
