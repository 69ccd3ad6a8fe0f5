//! Random conditions on components, against the naive solutions whose components a flood fill finds to meet them.

use std::collections::BTreeMap;

use plugdp::{
    BigUint, Board, CountRange, ErrorKind, Family, Format, Graph, Lattice, MapFormat, Place, Problem,
    Settings, Sweep, WeightRange, cells, edges, forest, loops, partition, path, tiling, tree,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::brute_force::CACHE;
use crate::case::Case;
use crate::checkpoints::{run_with_cancellations, with_checkpoint};
use crate::constraints::add_random_constraint;
use crate::naive::{self, CellSet, NaiveSolution, to_cell_set};
use crate::solutions::check_solution_queries;
use crate::{count_with_both_sweeps, fresh_temp_path, settings_for_sweep};

pub const FAMILIES: [Family; 5] =
    [Family::Edges, Family::Forest, Family::Partition, Family::Loops, Family::Cells];

type RangeTest = fn(i64) -> bool;

/// Each range with a test for its members.
const RANGES: [(&str, RangeTest); 9] = [
    ("2", |count| count == 2),
    ("4", |count| count == 4),
    ("..3", |count| count <= 3),
    ("..5", |count| count <= 5),
    ("2..6", |count| (2..=6).contains(&count)),
    ("2..", |count| count >= 2),
    ("1,4..", |count| count == 1 || count >= 4),
    ("even", |count| count % 2 == 0),
    ("odd,4", |count| count % 2 == 1 || count == 4),
];

type Condition = Box<dyn Fn(&NaiveSolution, &[CellSet]) -> bool>;

fn parse_grid(text: &str) -> Board {
    MapFormat { format: Format::Grid, ..MapFormat::default() }.read(text.as_bytes()).unwrap()
}

/// Sets the option with this `index` to a random value.
pub fn add_random_option(
    case: &Case,
    problem: Problem,
    index: usize,
    rng: &mut ChaCha8Rng,
) -> (Problem, Condition) {
    let (text, contains) = *RANGES.choose(rng).unwrap();
    let range: CountRange = text.parse().unwrap();
    let cell_count = rng.random_range(1..=3);
    let chosen = (0..case.cells.len()).sample(rng, cell_count);
    let coordinates = chosen.iter().map(|&cell| case.cells[cell]);
    let chosen = to_cell_set(chosen.iter().copied());
    let weights = case.cell_weights.clone();
    let sum_weights = move |cells: CellSet| {
        (0..weights.len()).filter(|cell| cells >> cell & 1 == 1).map(|cell| weights[cell]).sum()
    };
    match index {
        0 => (problem.components(range), Box::new(move |_, components| contains(components.len() as i64))),
        1 => (
            coordinates.fold(problem, Problem::root),
            Box::new(move |_, components| components.iter().all(|cells| (cells & chosen).count_ones() == 1)),
        ),
        2 => (
            coordinates.fold(problem, Problem::connect),
            Box::new(move |solution, components| {
                chosen & !solution.cells == 0 && components.iter().any(|cells| chosen & !cells == 0)
            }),
        ),
        3 => (
            problem.component_size(range),
            Box::new(move |_, components| components.iter().all(|cells| contains(cells.count_ones().into()))),
        ),
        _ => (
            problem.component_weight(range),
            Box::new(move |_, components| components.iter().all(|&cells| contains(sum_weights(cells)))),
        ),
    }
}

#[test]
fn every_query_matches_the_filtered_naive_solutions() {
    for family in FAMILIES {
        let mut filtering_count = 0;
        for (seed, (_, lattice)) in (0..500).zip(Lattice::NAMES.into_iter().cycle()) {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let max_edges = if family == Family::Loops { 19 } else { 11 };
            let mut case = if seed % 4 == 0 {
                Case::random_graph(rng, family, max_edges)
            } else {
                Case::random(rng, family, lattice, max_edges)
            };
            if case.cells.is_empty() {
                continue;
            }
            if seed % 3 > 0 {
                case = Case { cover: false, min_size: None, max_size: None, required: Vec::new(), ..case };
            }
            let option_count = *[1, 1, 1, 2, 2, 3, 5].choose(rng).unwrap();
            let option_indices = (0..5).sample(rng, option_count);
            if option_indices.contains(&4) {
                case.cell_weights = case.cells.iter().map(|_| rng.random_range(0..=2)).collect();
            }
            let mut solutions = naive::enumerate_solutions(&case);
            let unfiltered_count = solutions.len();
            let mut problem = case.to_problem();
            for &index in &option_indices {
                let holds;
                (problem, holds) = add_random_option(&case, problem, index, rng);
                solutions.retain(|solution| holds(solution, &naive::list_components(&case, solution)));
            }
            if seed % 7 == 0 {
                let holds;
                (problem, holds) = add_random_constraint(&case, problem, rng);
                solutions.retain(holds);
            }
            filtering_count += usize::from((1..unfiltered_count).contains(&solutions.len()));

            // The harness shows this only if the test fails, and then the last line is the failing case.
            println!("seed = {seed}, option_indices = {option_indices:?}: {case:?}");
            let mut by_size = BTreeMap::<usize, BigUint>::new();
            solutions.iter().for_each(|solution| *by_size.entry(solution.size).or_default() += 1_u8);
            assert!(solutions.is_empty() || problem.obstacle() == Ok(None));
            for sweep in [Sweep::Hashed, Sweep::Block].into_iter().chain(crate::find_joined_sweep(&problem)) {
                let problem = problem.clone().settings(settings_for_sweep(sweep));
                let count = problem.clone().cache(&CACHE).count();
                let has_component_data = family == Family::Partition || option_indices != [0];
                if sweep == Sweep::Block
                    && has_component_data
                    && let Err(error) = &count
                {
                    assert!(error.to_string().contains("block sweep cannot"));
                    continue;
                }
                assert_eq!(count, Ok(solutions.len().into()), "{sweep:?}");
                assert_eq!(problem.count_by_size().as_ref(), Ok(&by_size), "{sweep:?}");
                // Solutions that differ only in parallel edges would be equal.
                if case.graph.is_none() {
                    check_solution_queries(&case, &problem, &solutions.iter().cloned().collect(), rng);
                }
            }
        }
        assert!(filtering_count >= 40, "only {filtering_count} cases of `{family}` keep some solutions");
    }
}

#[test]
fn partitions_match_published_values() {
    // OEIS A172477: an n x n square in n connected parts of equal size.
    for (side, expected) in [(3, 10_u32), (4, 117), (5, 4006), (6, 451_206)] {
        assert_eq!(partition(Board::new(side, side)).component_size(side).count(), Ok(expected.into()));
    }
    // OEIS A145835: all partitions of a square into connected parts.
    assert_eq!(partition(Board::new(4, 4)).count(), Ok(1_691_690_u32.into()));
    let board = Board::new(6, 10);
    assert_eq!(partition(board.clone()).component_size(2).count(), tiling(board.clone()).count());
    let trominoes = tiling(board.clone()).tiles("tromino".parse().unwrap());
    assert_eq!(partition(board).component_size(3).count(), trominoes.count());
}

#[test]
fn rooted_forests_are_the_spanning_trees_of_the_contracted_graph() {
    let side = 6;
    for roots in [&[15][..], &[0, 35], &[0, 5, 30, 35], &[8, 10, 20, 33, 23]] {
        let contract = |cell: usize| if roots.contains(&cell) { roots[0] } else { cell };
        let right_edges = (0..side * side).filter(|cell| cell % side + 1 < side).map(|cell| (cell, cell + 1));
        let all_edges = right_edges.chain((side..side * side).map(|cell| (cell - side, cell)));
        let contracted = Graph::from_edges(all_edges.map(|(a, b)| (contract(a), contract(b))));
        let expected = tree(contracted.into()).cover().count().unwrap();
        let cells = roots.iter().map(|root| (root / side, root % side));
        let forests = cells.fold(forest(Board::new(side, side)), Problem::root);
        assert_eq!(count_with_both_sweeps(forests.clone()), expected.to_string(), "roots = {roots:?}");
        // The roots imply the number of components, so it needs no component data, and the block sweep applies.
        assert_eq!(count_with_both_sweeps(forests.clone().components(roots.len())), expected.to_string());
        // A sum makes the roots a measure.
        assert_eq!(forests.component_size(1..).count(), Ok(expected), "roots = {roots:?}");
    }
}

#[test]
fn strips_with_components_match_each_length() {
    type Build = fn(Board) -> Problem;
    let builders: [Build; _] = [
        partition,
        |board| partition(board).component_size(2..=3),
        |board| forest(board).component_size(2..),
        |board| forest(board).root(Place::TopLeft).root(Place::BottomRight),
        |board| edges(board).components(2),
        |board| edges(board).root(Place::TopLeft).root(Place::BottomLeft).root(Place::TopRight),
        |board| cells(board).connect(Place::TopLeft).connect(Place::BottomRight),
        |board| loops(board).component_size(..=6).components("odd".parse::<CountRange>().unwrap()),
    ];
    for (index, build) in builders.into_iter().enumerate() {
        let terms = build("3xn".parse().unwrap()).series(300).unwrap();
        for length in [2, 7, 44, 45, 300] {
            assert_eq!(
                build(Board::new(3, length)).count().as_ref(),
                Ok(&terms[length - 1]),
                "index = {index}"
            );
        }
        assert!(terms[44].bits() > 4, "index = {index}");
    }
}

#[test]
fn orbits_respect_roots_and_component_weights() {
    let count_orbits = |problem: Problem| problem.up_to_symmetry().unwrap().count(None).unwrap();
    // The 117 tilings by tetrominoes form 22 classes.
    assert_eq!(count_orbits(partition(Board::new(4, 4)).component_size(4)), 22_u8.into());
    assert_eq!(count_orbits(partition(Board::new(5, 5)).component_size(5)), 515_u32.into());
    let count_symmetries = |problem: Problem| problem.up_to_symmetry().unwrap().symmetry_count();
    assert_eq!(count_symmetries(forest(Board::new(3, 3)).root((0, 0))), 2);
    assert_eq!(count_symmetries(forest(Board::new(3, 3)).root((0, 0)).root((2, 2))), 4);
    assert_eq!(count_symmetries(cells(Board::new(3, 3)).connect((0, 0)).connect((0, 2))), 2);
    assert_eq!(count_symmetries(partition(parse_grid("1 2 3\n4 5 6\n")).component_weight(..=8)), 1);
}

#[test]
fn component_weights_and_their_bounds_may_be_decimals() {
    let count = |text: &str, range: &str| {
        partition(parse_grid(text)).component_weight(range.parse::<WeightRange>().unwrap()).count().unwrap()
    };
    let expected = count("15 5 20\n10 25 5\n", "15..40");
    assert!(expected > 1_u8.into());
    assert_eq!(count("1.5 0.5 2\n1 2.5 0.5\n", "1.5..4"), expected);
    assert_eq!(count("15 5 20\n10 25 5\n", "14.01..40.99"), expected);
    assert_eq!(count("1.5e6 5e5 2e6\n1e6 2.5e6 5e5\n", "1.5e6..4e6"), expected);
    assert_eq!(count("1 2 3\n4 5 6\n", "..1e30"), 74_u8.into());
}

#[test]
fn counts_with_components_resume_and_have_their_own_checkpoints() {
    let problem = partition(Board::new(5, 6)).component_size(5..=6).connect((0, 0)).connect((2, 2));
    let (count, cancellation_count) =
        run_with_cancellations("components.checkpoint", &problem, &Settings::default(), |problem| {
            problem.count()
        });
    assert!(Ok(count) == problem.count() && cancellation_count >= 3);

    let forests = || forest(Board::new(4, 4));
    let problems = [
        forests(),
        forests().components(2),
        forests().components(3),
        forests().root((0, 0)).root((3, 3)),
        forests().root((0, 0)).root((3, 2)),
        forests().connect((0, 0)).connect((3, 3)),
        forests().component_size(..=3),
        forests().component_size(..=4),
    ];
    for (index, problem) in problems.iter().enumerate() {
        let settings = with_checkpoint(&fresh_temp_path("components.checkpoint"), Settings::default());
        problem.clone().settings(settings.clone()).count().unwrap();
        assert!(
            problems[..index].iter().all(|other| other.clone().settings(settings.clone()).count().is_err())
        );
    }
}

#[test]
fn impossible_bounds_give_zero_with_their_reason() {
    let board = || Board::new(60, 60);
    let cases = [
        (partition(board()).component_size(7), "cannot each have size 7, since there are 3600 cells"),
        (forest(board()).root((0, 0)).root((1, 1)).component_size(..=1000), "2 components cannot each"),
        (edges(board()).components(3601..), "3600 cells cannot form 3601.. components"),
        (forest(board()).root((0, 0)).components(2), "number of components"),
        (forest(board()).components(3).max_size(20), "no solution is smaller than 3597"),
        (partition(board()).component_size(12).max_size(5), "no solution is smaller than 300"),
        (partition(Board::new(15, 15)).component_size("even".parse::<CountRange>().unwrap()), "size even"),
        (loops(board()).components(1201), "cannot form 1201"),
        (cells(board()).components(100..).component_size(50..), "100.. components cannot each"),
        (partition(board().weight((3, 4), 9)).component_weight(..=8), "3,4 alone exceeds"),
    ];
    for (problem, expected) in cases {
        assert_eq!(problem.count(), Ok(BigUint::ZERO));
        let reason = problem.obstacle().unwrap().unwrap();
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn sums_beyond_the_words_of_the_marks_are_counted() {
    // A set whose components are single cells is independent, and this has one of them.
    let rooted_cells = cells(Board::new(21, 21)).root((0, 0)).component_size(1).components(..=1);
    assert_eq!(rooted_cells.max_size(1).count(), Ok(2_u8.into()));
    assert_eq!(loops(Board::new(22, 22)).component_size(4).loops(1).count(), Ok(441_u32.into()));
}

#[test]
fn invalid_component_options_are_named() {
    let board = || Board::new(4, 4);
    let odd: WeightRange = "odd".parse().unwrap();
    let cases = [
        (forest(board().block((1, 1))).root((1, 1)), "the root 1,1"),
        (cells(board()).connect((9, 9)), "the connected cell 9,9"),
        (path(board()).component_size(3), "`path` does not take `component_size`"),
        (forest(board()).component_weight(3), "needs weights on the cells"),
        (forest(board().weight((2, 1), -1)).component_weight(3), "2,1 has -1"),
        (forest(parse_grid("0.5 1 1 1\n")).component_weight(odd), "only if all numbers are whole"),
    ];
    for (problem, expected) in cases {
        let error = problem.count().unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(expected), "{error}");
    }
    let too_large_cases = [
        (forest(parse_grid("1e-9 10 1 1\n")).component_weight(..=11), "fewer digits"),
        (forest(Board::new(40, 40)).component_size(..=700), "no room for the data"),
    ];
    for (problem, expected) in too_large_cases {
        let error = problem.count().unwrap_err();
        assert!(error.kind() == ErrorKind::TooLarge && error.to_string().contains(expected), "{error}");
    }
}
