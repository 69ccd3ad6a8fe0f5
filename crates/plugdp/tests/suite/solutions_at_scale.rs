//! Solutions on boards too large to list, and under tight memory.

use std::num::NonZeroUsize;

use plugdp::{
    BigUint, Board, Cell, ErrorKind, Goal, Heat, Place, Settings, Sweep, Weight, cycle, independent, path,
    tiling,
};

use crate::{parse_board, settings_for_sweep};

const SCORES: &str = "\
3,4,-4,2,8,2,-7,5,7,-6
-4,7,3,2,6,-9,6,-8,0,9
9,3,-4,-4,7,-2,-9,-3,8,8
-2,3,7,2,9,2,5,-1,8,-9
3,7,-5,7,8,-3,4,-8,6,2
9,8,-3,7,4,6,2,4,2,-9
8,8,1,5,-9,-2,-4,8,9,-4
-7,8,-1,-8,-7,-7,-9,5,-9,-1
-2,-1,-6,-4,2,0,-7,-4,-4,-1
7,-4,-1,0,5,1,6,6,-6,-9";

fn get_edge_marginal(heat: &Heat, a: (usize, usize), b: (usize, usize)) -> f64 {
    heat.edges.iter().find(|(edge, _)| *edge == [Cell::from(a), Cell::from(b)]).unwrap().1
}

#[test]
fn best_returns_five_tied_paths_on_a_known_grid() {
    let best = path(parse_board(SCORES))
        .start(Place::TopLeft)
        .end(Place::BottomRight)
        .best(Goal::Max, 5)
        .unwrap()
        .unwrap();
    assert_eq!(Vec::from_iter(best.solutions.iter().map(|solution| solution.weight)), [Weight::from(242); 5]);
}

#[test]
fn list_and_heat_match_known_first_edges() {
    let problem = path(Board::new(5, 5)).cover().start((2, 0)).end((2, 4));
    let solutions = problem.list(99).unwrap();
    let heat = problem.heat().unwrap().unwrap();
    assert_eq!(solutions.len(), 38);
    for (second, expected) in [((1, 0), 15), ((3, 0), 15), ((2, 1), 8)] {
        assert_eq!(solutions.iter().filter(|solution| solution.cells[1] == second.into()).count(), expected);
        assert_eq!(get_edge_marginal(&heat, second.min((2, 0)), second.max((2, 0))), expected as f64 / 38.0);
    }
}

#[test]
fn sample_and_heat_handle_counts_above_f64_max() {
    // Far from the ends, a row is one domino with probability 1 / sqrt(5).
    let problem = tiling(Board::new(1600, 2));
    let is_horizontal = |tile: &&Vec<Cell>| tile[0].row == tile[1].row && tile[0].row < 50;
    let rows: usize = problem
        .sample(200, 3)
        .unwrap()
        .iter()
        .map(|sample| sample.tiles.iter().filter(is_horizontal).count())
        .sum();
    assert!((rows as f64 / 200.0 - 22.5).abs() < 1.0, "{rows}");
    assert!(
        (get_edge_marginal(&problem.heat().unwrap().unwrap(), (800, 0), (800, 1)) - 0.2_f64.sqrt()).abs()
            < 1e-7
    );
}

#[test]
fn best_counts_ties_above_64_bits() {
    let problem = cycle(Board::new(14, 14));
    let best = problem.best(Goal::Max, 1).unwrap().unwrap();
    assert_eq!((best.solutions[0].weight, &best.ties), (196.into(), &problem.cover().count().unwrap()));
    assert!(best.ties > BigUint::from(u64::MAX));
}

#[test]
fn heat_matches_the_count_with_a_required_cell() {
    // The second has layers large enough for long windows.
    for problem in [cycle(Board::new(12, 13).block((4, 4))), independent(Board::new(25, 25).block((4, 4)))] {
        let expected =
            problem.clone().require((5, 4)).count().unwrap() * 1_000_000_000_u32 / problem.count().unwrap();
        let cells = problem.heat().unwrap().unwrap().cells;
        let (_, actual) = cells.into_iter().find(|&(cell, _)| cell == (5, 4).into()).unwrap();
        assert!((actual * 1e9 - f64::from(u32::try_from(expected).unwrap())).abs() < 50.0);
    }
}

#[test]
fn best_independent_set_is_the_larger_colour_class() {
    let best = independent(Board::new(25, 25)).best(Goal::Max, 1).unwrap().unwrap();
    let cells = &best.solutions[0].cells;
    assert_eq!((cells.len(), best.ties), (313, 1_u8.into()));
    assert!(cells.iter().all(|cell| (cell.row + cell.col) % 2 == 0));
}

#[test]
fn solutions_are_invariant_under_threads_and_memory() {
    // Keeping every layer would take several times the memory allowed.
    for (sweep, board, memory) in
        [(Sweep::Block, Board::new(40, 13), 22 << 20), (Sweep::Hashed, Board::new(40, 9), 20 << 20)]
    {
        let run_queries = |threads, memory| {
            let problem = cycle(board.clone().weight((3, 3), 5)).settings(Settings {
                threads: NonZeroUsize::new(threads),
                memory,
                ..settings_for_sweep(sweep)
            });
            let best = problem.best(Goal::Max, 3).unwrap();
            (problem.sample(3, 1).unwrap(), problem.list(9).unwrap(), best, problem.heat().unwrap())
        };
        assert!(run_queries(1, None) == run_queries(3, Some(memory)), "{sweep:?}");
    }
}

#[test]
fn sample_of_a_larger_count_extends_the_smaller() {
    let problem = cycle(Board::new(8, 8));
    assert_eq!(problem.sample(2, 5).unwrap(), problem.sample(9, 5).unwrap()[..2]);
    assert_ne!(problem.sample(2, 5), problem.sample(2, 6));
}

#[test]
fn weights_are_exact_or_rejected() {
    let build_weighted_path = |text: &str| {
        path(
            Board::new(1, 3)
                .weight((0, 0), text.parse::<Weight>().unwrap())
                .weight((0, 1), "0.2".parse::<Weight>().unwrap()),
        )
    };
    assert_eq!(
        build_weighted_path("0.1").best(Goal::Max, 1).unwrap().unwrap().solutions[0].weight.to_string(),
        "0.3"
    );
    let optimum = build_weighted_path("9e17").optimum(Goal::Max).unwrap().unwrap();
    assert_eq!(optimum.to_string(), "900000000000000000.2");
    assert_eq!(build_weighted_path("1e75").best(Goal::Max, 1).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(build_weighted_path("1e-300").best(Goal::Max, 1).unwrap_err().kind(), ErrorKind::TooLarge);
    let result = path(Board::new(1, 3).edge_weight((0, 0), (0, 2), 1)).best(Goal::Max, 1);
    assert!(result.unwrap_err().to_string().contains("not neighbours"));
}

#[test]
fn best_reports_a_better_single_cell() {
    let problem = path(parse_board("-1 -1 9 -1"));
    assert_eq!(problem.best(Goal::Max, 1).unwrap().unwrap().better_alone, Some((0, 2).into()));
    for excluding in [problem.clone().forbid((0, 2)), problem.clone().require_edge((0, 1), (0, 2))] {
        let better_alone = excluding.best(Goal::Max, 1).unwrap().unwrap().better_alone;
        assert_ne!(better_alone, Some((0, 2).into()));
    }
    assert_eq!(problem.min_size(0).best(Goal::Max, 1).unwrap().unwrap().solutions[0].weight, 9.into());
}
