//! The depth-first list and the bounded optimisation, against a forced sweep.

use plugdp::{Board, ErrorKind, Family, Goal, Lattice, Problem, Settings, Statistic, Sweep, Tiles};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::{random_cases, settings_for_sweep};

fn build_weighted_board(rng: &mut ChaCha8Rng, rows: usize, cols: usize, max_weight: i64) -> Board {
    let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
    cells.fold(Board::new(rows, cols), |board, cell| {
        board.weight(cell, rng.random_range(-max_weight..=max_weight))
    })
}

fn with_memory_limit(mebibytes: u64) -> Settings {
    Settings { memory: Some(mebibytes << 20), ..Settings::default() }
}

/// Most small problems exhaust the search, so that the sweep continues the list.
#[test]
fn list_has_the_order_of_the_sweep() {
    let large_problems = [
        plugdp::cycle(Board::new(10, 10)).cover(),
        plugdp::region(Board::new(7, 7)).min_size(30),
        plugdp::tiling(Board::new(6, 10)).tiles("pentomino".parse::<Tiles>().unwrap()),
        plugdp::partition(Board::new(5, 5)).components(3),
    ];
    // A solver lists short paths and cycles, in an order of its own.
    let cases = random_cases(2)
        .filter(|case| case.max_size.is_none() || !matches!(case.family, Family::Path | Family::Cycle));
    for problem in cases.map(|case| case.to_problem()).chain(large_problems) {
        let expected = problem.clone().settings(settings_for_sweep(Sweep::Hashed)).list(400).unwrap();
        assert_eq!(problem.list(400).unwrap(), expected);
    }
}

#[test]
fn list_finds_the_first_solutions_where_no_sweep_fits() {
    let problem = plugdp::tiling(Board::new(20, 20)).tiles("pentomino".parse::<Tiles>().unwrap());
    let solutions = problem.settings(with_memory_limit(200)).list(2).unwrap();
    assert_ne!(solutions[0], solutions[1]);
    for solution in solutions {
        assert_eq!((solution.cells.len(), solution.tiles.len()), (400, 80));
    }
}

#[test]
fn list_reports_the_memory_limit_if_the_search_fails_too() {
    // The two paths would have to cross.
    let problem = plugdp::links(Board::new(30, 30)).pair((0, 0), (29, 29)).pair((0, 29), (29, 0));
    assert_eq!(problem.settings(with_memory_limit(30)).list(1).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn bounded_optima_and_ties_match_the_sweep() {
    for seed in 0..12 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let max_weight = [1, 9][seed as usize % 2];
        let problem = match seed / 2 {
            0..=2 => plugdp::region(build_weighted_board(rng, 9, 10, max_weight)),
            3 => plugdp::region(build_weighted_board(rng, 8, 8, max_weight).lattice(Lattice::King)),
            family => {
                // The edges across a cut have weights too, and these graphs have auxiliary steps.
                let mut graph = plugdp::Graph::default();
                for (a, b) in (0..30).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|(a, b)| b - a < 9) {
                    graph.add_weighted_edge(
                        &a.to_string(),
                        &b.to_string(),
                        rng.random_range(-max_weight..=max_weight),
                    );
                }
                Problem::new([Family::Tree, Family::Forest][family as usize - 4], graph.into())
            }
        };
        let swept = problem.clone().settings(settings_for_sweep(Sweep::Hashed));
        for (goal, top) in [(Goal::Max, 1), (Goal::Min, 30)] {
            let summarize = |problem: &Problem| {
                let best = problem.best(goal, top).unwrap().unwrap();
                (best.ties, Vec::from_iter(best.solutions.iter().map(|solution| solution.weight)))
            };
            let expected = summarize(&swept);
            assert_eq!(problem.optimum(goal), Ok(Some(expected.1[0])), "seed = {seed}");
            assert_eq!(summarize(&problem), expected, "seed = {seed}");
        }
    }
}

#[test]
fn ties_of_a_long_board_match_its_counts_by_weight() {
    for (seed, family) in (0..).zip([Family::Cycle, Family::Matching, Family::Tree, Family::Independent]) {
        let problem =
            Problem::new(family, build_weighted_board(&mut ChaCha8Rng::seed_from_u64(seed), 4, 130, 1));
        let (_, expected) = problem.count_by(&[Statistic::Weight]).unwrap().pop_last().unwrap();
        assert!(expected > 32_u8.into());
        assert_eq!(problem.best(Goal::Max, 1).unwrap().unwrap().ties, expected, "{family}");
    }
}
