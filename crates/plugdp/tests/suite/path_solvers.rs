//! The solvers for paths and cycles: against the sweep, and on boards that no sweep fits.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use plugdp::{
    BigUint, Board, Cause, Cell, ErrorKind, Family, Goal, Graph, Lattice, Place, Problem, Settings, Solution,
    Sweep, Weight,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::{corner_paths, parse_board, settings_for_sweep};

const NON_NEGATIVE_WEIGHTS: [&[&str]; 5] =
    [&[], &["0"], &["0", "0", "1"], &["1", "2", "3"], &["0", "0.25", "1.5", "7", "1e20"]];

const SIGNED_WEIGHTS: [&[&str]; 3] = [&[], &["-1", "0", "1"], &["-2.5", "0", "3", "7"]];

/// A board with holes or a multigraph, with weights from `values`, and random ends and forbidden parts.
fn generate_problem(rng: &mut ChaCha8Rng, family: Family, values: &[&str]) -> Problem {
    let is_graph = rng.random();
    let case = if is_graph {
        Case::random_graph(rng, family, 16)
    } else {
        let lattice = Lattice::NAMES.choose(rng).unwrap().1;
        Case::random(rng, family, lattice, 18)
    };
    let cells = Vec::from_iter(case.cells.iter().copied().map(Cell::from));
    let edges = case.edges();
    let [weighs_cells, weighs_edges] = *[[true, false], [false, true], [true, true]].choose(rng).unwrap();
    let mut choose_weight = |is_weighed: bool| {
        values.choose(rng).filter(|_| is_weighed).map(|text| text.parse::<Weight>().unwrap())
    };
    let cell_weights = Vec::from_iter(cells.iter().map(|_| choose_weight(weighs_cells)));
    let edge_weights = Vec::from_iter(edges.iter().map(|_| choose_weight(weighs_edges)));
    let mut board = case.to_problem().board().clone();
    if is_graph {
        let mut graph = Graph::default().directed(rng.random());
        (0..cells.len()).for_each(|vertex| _ = graph.add_vertex(&vertex.to_string()));
        for (edge, weight) in edges.iter().zip(edge_weights) {
            let [a, b] = edge.map(|vertex| vertex.to_string());
            match weight {
                Some(weight) => graph.add_weighted_edge(&a, &b, weight),
                None => graph.add_edge(&a, &b),
            };
        }
        board = graph.into();
    } else {
        let entries = edges.iter().zip(edge_weights).filter_map(|(edge, weight)| Some((edge, weight?)));
        board = entries.fold(board, |board, (&[a, b], weight)| board.edge_weight(cells[a], cells[b], weight));
    }
    let entries = cells.iter().zip(cell_weights).filter_map(|(&cell, weight)| Some((cell, weight?)));
    let mut problem =
        Problem::new(family, entries.fold(board, |board, (cell, weight)| board.weight(cell, weight)));

    let mut choose_cells = |counts: &[usize]| {
        let count = *counts.choose(rng).unwrap();
        Vec::from_iter(cells.sample(rng, count).copied())
    };
    if family == Family::Path {
        problem = choose_cells(&[0, 1, 1, 2, 3]).into_iter().fold(problem, Problem::start);
        problem = choose_cells(&[0, 1, 1, 2, 3]).into_iter().fold(problem, Problem::end);
    }
    problem = choose_cells(&[0, 0, 0, 1]).into_iter().fold(problem, Problem::forbid);
    problem = choose_cells(&[0, 0, 0, 0, 1]).into_iter().fold(problem, Problem::require);
    match edges.choose(rng) {
        Some(&[a, b]) if rng.random_bool(0.2) => problem.forbid_edge(cells[a], cells[b]),
        _ => problem,
    }
}

fn force_sweep(problem: &Problem) -> Problem {
    problem.clone().settings(settings_for_sweep(Sweep::Hashed))
}

/// Returns the `top` solutions of `problem`, whose weights and ties must be those of the sweep.
#[track_caller]
fn check_best(problem: &Problem, goal: Goal, top: usize, seed: u64) -> Vec<Solution> {
    let [actual, expected] = [problem, &force_sweep(problem)].map(|problem| problem.best(goal, top).unwrap());
    let [actual_summary, expected_summary] = [&actual, &expected].map(|best| {
        best.as_ref()
            .map(|best| (Vec::from_iter(best.solutions.iter().map(|solution| solution.weight)), &best.ties))
    });
    assert_eq!(actual_summary, expected_summary, "seed = {seed}");
    assert_eq!(
        problem.optimum(goal).unwrap(),
        expected_summary.map(|(weights, _)| weights[0]),
        "seed = {seed}"
    );
    let solutions = actual.map_or_default(|best| best.solutions);
    assert_eq!(HashSet::<_>::from_iter(&solutions).len(), solutions.len(), "seed = {seed}");
    solutions
}

fn list_by_sweep(problem: &Problem) -> HashSet<Solution> {
    force_sweep(problem).list(usize::MAX).unwrap().into_iter().collect()
}

#[test]
fn shortest_paths_and_cycles_match_the_sweep() {
    for seed in 0..600 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let family = if seed % 3 == 0 { Family::Cycle } else { Family::Path };
        let values = *NON_NEGATIVE_WEIGHTS.choose(rng).unwrap();
        let problem = generate_problem(rng, family, values);
        let problem = match rng.random_range(0..8) {
            0 => problem.min_size(rng.random_range(0..=2)),
            1 => problem.max_size(rng.random_range(0..6)),
            2 if values.len() < 5 => problem.max_weight(rng.random_range(0..8)),
            _ => problem,
        };
        let solutions = check_best(&problem, Goal::Min, *[1, 3, 20, 10_000].choose(rng).unwrap(), seed);
        assert!(HashSet::from_iter(solutions).is_subset(&list_by_sweep(&problem)), "seed = {seed}");
    }
}

#[test]
fn size_limited_paths_and_cycles_match_the_sweep() {
    let mut solver_count = 0;
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let family = if seed % 2 == 0 { Family::Cycle } else { Family::Path };
        let values = *SIGNED_WEIGHTS.choose(rng).unwrap();
        let max_size = rng.random_range(1..9);
        let mut problem = generate_problem(rng, family, values).max_size(max_size);
        if rng.random_bool(0.3) {
            problem = problem.min_size(rng.random_range(0..=max_size));
        }
        solver_count += usize::from(problem.plan(None, false).unwrap().solver.is_some());
        let sweep = force_sweep(&problem);
        assert_eq!(problem.count_by_size().unwrap(), sweep.count_by_size().unwrap(), "seed = {seed}");
        assert_eq!(
            problem.count_by_size_mod(6).unwrap(),
            sweep.count_by_size_mod(6).unwrap(),
            "seed = {seed}"
        );
        let all = list_by_sweep(&problem);
        assert_eq!(problem.count().unwrap(), all.len().into(), "seed = {seed}");
        let listed = problem.list(usize::MAX).unwrap();
        assert_eq!(problem.list(2).unwrap(), listed[..all.len().min(2)], "seed = {seed}");
        assert!(listed.len() == all.len() && HashSet::from_iter(listed) == all, "seed = {seed}");
        let samples = problem.sample(5, seed).unwrap();
        assert_eq!(samples.len(), if all.is_empty() { 0 } else { 5 }, "seed = {seed}");
        assert!(samples.starts_with(&problem.sample(2, seed).unwrap()), "seed = {seed}");
        let best = [Goal::Min, Goal::Max]
            .map(|goal| check_best(&problem, goal, *[1, 4, 50].choose(rng).unwrap(), seed));
        assert!(
            best.iter().flatten().chain(&samples).all(|solution| all.contains(solution)),
            "seed = {seed}"
        );
    }
    assert!(solver_count > 150, "solver_count = {solver_count}");
}

#[test]
fn sweeps_bounded_by_distances_match_the_whole_sweep() {
    const SIDE: usize = 7;
    for seed in 0..42 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut cells =
            Vec::from_iter((0..SIDE * SIDE).map(|index| Cell::from((index / SIDE, index % SIDE))));
        let weights = [1..2, 0..3, 1..20].choose(rng).unwrap();
        let board = cells.iter().fold(Board::new(SIDE, SIDE), |board, &cell| {
            board.weight(cell, rng.random_range(weights.clone()))
        });
        cells.shuffle(rng);
        let path = plugdp::path(board.clone()).start(cells[0]).end(cells[1]);
        let problem = match seed % 7 {
            0 => path.require(cells[2]).require(cells[3]).require(cells[4]),
            1 => path.via(cells[2]).via(cells[3]),
            2 => path.start(cells[2]).require_edge((3, 3), (3, 4)),
            3 => path.induced().require(cells[2]),
            4 => plugdp::links(board).pair(cells[0], cells[1]).pair(cells[2], cells[3]),
            5 => plugdp::cycle(board).require(cells[0]).require(cells[1]),
            _ => plugdp::cycle(board).min_size(6),
        };
        check_best(&problem, Goal::Min, *[1, 5].choose(rng).unwrap(), seed);
    }
}

#[test]
fn size_limited_samples_are_uniform() {
    let board = Board::new(3, 4);
    let problems = [
        plugdp::cycle(board.clone()).max_size(8),
        plugdp::path(board.clone()).start((0, 0)).end((1, 2)).max_size(7),
        plugdp::path(board).start((0, 0)).start((1, 1)).min_size(4).max_size(4),
    ];
    for problem in problems {
        const MEAN: usize = 200;
        let solution_count = list_by_sweep(&problem).len();
        let mut frequencies: HashMap<Solution, usize> = HashMap::new();
        for sample in problem.sample(MEAN * solution_count, 1).unwrap() {
            *frequencies.entry(sample).or_default() += 1;
        }
        assert_eq!(frequencies.len(), solution_count);
        // This is 4.5 standard deviations.
        assert!(
            frequencies.values().all(|frequency| frequency.abs_diff(MEAN) < 64),
            "{:?}",
            frequencies.values()
        );
    }
}

fn compute_binomial(n: u32, k: u32) -> BigUint {
    (1..=k).fold(BigUint::ONE, |product, index| product * (n - k + index) / index)
}

#[test]
fn best_counts_the_shortest_paths_of_a_wide_board() {
    let best = corner_paths(80).best(Goal::Min, 3).unwrap().unwrap();
    assert_eq!((best.solutions[2].weight, best.ties), (158.into(), compute_binomial(158, 79)));
    let around_centre = corner_paths(81).forbid((40, 40)).best(Goal::Min, 1).unwrap().unwrap();
    assert_eq!(around_centre.ties, compute_binomial(160, 80) - compute_binomial(80, 40).pow(2));
    let adjacent =
        plugdp::path(Board::new(80, 80)).start((0, 0)).end((0, 1)).best(Goal::Min, 5).unwrap().unwrap();
    assert!(adjacent.solutions.iter().map(|solution| solution.edges.len()).eq([1, 3, 5, 5, 7]));
    let square = plugdp::cycle(Board::new(70, 70)).best(Goal::Min, 1).unwrap().unwrap();
    assert_eq!(square.ties, (69_u32 * 69).into());
}

#[test]
fn best_counts_the_ties_within_a_region_of_weight_zero() {
    // The corner paths of 4x4 and 8x8 are OEIS A007764. The first are enumerated, and the second swept.
    for (side, expected) in [(4, 184_u64), (8, 789_360_053_252)] {
        let cells = (0..70 * 70).map(|index| (index / 70, index % 70));
        let board = cells.fold(Board::new(70, 70), |board, (row, col)| {
            board.weight((row, col), i64::from(row.max(col) >= side))
        });
        let best =
            plugdp::path(board).start((0, 0)).end((side - 1, side - 1)).best(Goal::Min, 1).unwrap().unwrap();
        assert_eq!((best.solutions[0].weight, best.ties), (0.into(), expected.into()));
    }
}

#[test]
fn best_bounds_a_constrained_sweep_of_a_wide_board() {
    let board = Board::new(70, 70);
    let path = plugdp::path(board.clone()).start((30, 30)).end((30, 40));
    let best = path.clone().require((32, 35)).best(Goal::Min, 1).unwrap().unwrap();
    let expected = path.clone().require((32, 35)).max_size(14).count().unwrap();
    assert_eq!((best.solutions[0].weight, best.ties), (14.into(), expected));
    assert_eq!(path.via((30, 38)).via((30, 32)).optimum(Goal::Min).unwrap(), Some(26.into()));
    let crossing = plugdp::links(board).pair((30, 28), (30, 32)).pair((28, 30), (32, 30));
    assert_eq!(crossing.optimum(Goal::Min).unwrap(), Some(14.into()));
}

#[test]
fn count_finds_the_small_cycles_of_a_wide_board() {
    // A cycle whose bounding box has `height` and `width` edges has this many translations.
    let count_positions = |height: u64, width: u64| (70 - height) * (70 - width);
    let octagons = 2 * count_positions(1, 3) + 5 * count_positions(2, 2);
    let expected = [(4, count_positions(1, 1)), (6, 2 * count_positions(1, 2)), (8, octagons)];
    let problem = plugdp::cycle(Board::new(70, 70)).max_size(8);
    assert_eq!(
        Vec::from_iter(problem.count_by_size().unwrap()),
        expected.map(|(size, count)| (size, count.into()))
    );
    assert_eq!(problem.plan(None, true).unwrap().solver, Some("depth-first search"));
    // There are 1, 2, 7, 28 and 124 polygons of sizes 4 to 12 (OEIS A002931), and each has a translation for each vertex.
    let through_centre = plugdp::cycle(Board::new(70, 70)).max_size(12).require((35, 35));
    assert_eq!(through_centre.count().unwrap(), (4_u32 + 2 * 6 + 7 * 8 + 28 * 10 + 124 * 12).into());
}

#[test]
fn sample_and_list_show_paths_that_are_too_many_to_enumerate() {
    let problem = corner_paths(70).max_size(144);
    for solution in problem.sample(3, 1).unwrap().into_iter().chain(problem.list(3).unwrap()) {
        assert!(solution.edges.len() <= 144 && solution.cells.len() == solution.edges.len() + 1);
        assert_eq!(HashSet::<_>::from_iter(&solution.cells).len(), solution.cells.len());
        assert_eq!(
            (solution.cells[0], solution.cells[solution.edges.len()]),
            ((0, 0).into(), (69, 69).into())
        );
    }
}

#[test]
fn best_counts_more_longest_paths_than_it_could_enumerate() {
    let problem = corner_paths(14).max_size(29);
    assert_eq!(problem.plan(None, false).unwrap().solver, Some("bidirectional search"));
    let best = problem.best(Goal::Max, 2).unwrap().unwrap();
    let expected = force_sweep(&problem).min_size(28).count().unwrap();
    assert_eq!((best.solutions[1].weight, best.ties), (28.into(), expected));
}

#[test]
fn path_solvers_honour_cancellation_and_limits() {
    let cycles = plugdp::cycle(Board::new(100, 100));
    let cancelled = Settings { cancel: Some(Arc::new(true.into())), ..Settings::default() };
    assert_eq!(
        cycles.clone().max_size(8).settings(cancelled.clone()).count().unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    assert_eq!(
        corner_paths(100).settings(cancelled).optimum(Goal::Min).unwrap_err().kind(),
        ErrorKind::Cancelled
    );
    assert_eq!(cycles.max_size(70).count().unwrap_err().kind(), ErrorKind::TooLarge);
    let small = Settings { memory: Some(16 << 20), ..Settings::default() };
    let error = corner_paths(100)
        .settings(small)
        .best_each(Goal::Min, usize::MAX, |_, _| std::ops::ControlFlow::Break(()));
    assert!(matches!(error.unwrap_err().cause(), Cause::MemoryLimit { .. }));
}

#[test]
fn a_parsed_grid_keeps_its_weights_when_the_board_changes() {
    let parsed = parse_board("1 2 # 2\n2 1 5 1\n").weight((0, 1), 9).block((0, 3));
    assert_eq!(parsed, parse_board("1 9 # #\n2 1 5 1\n"));
    let problem = plugdp::path(parsed).start(Place::TopLeft).end(Place::BottomRight);
    assert_eq!(problem.optimum(Goal::Max).unwrap(), Some(17.into()));
}
