//! Invalid problems, memory limits, progress and cancellation.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use plugdp::{
    Argument, Board, Cause, ErrorKind, Goal, Lattice, Place, Problem, Settings, Sweep, Wrap, coloring,
    connected, cycle, links, loops, path, tiling,
};

use crate::{parse_board, settings_for_sweep};

#[track_caller]
fn assert_count_error(problem: Problem, kind: ErrorKind, expected_message: &str) {
    let error = problem.count().unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    let message = error.format_with(Argument::to_flag);
    assert!(message.contains(expected_message), "expected `{expected_message}` in: {message}");
}

#[test]
fn count_names_the_invalid_option() {
    let assert_invalid =
        |problem, expected_message| assert_count_error(problem, ErrorKind::Input, expected_message);
    assert_invalid(cycle(Board::new(0, 4)), "side of 0");
    assert_invalid(path(parse_board(".#\n..")).start((0, 1)), "the start 0,1 is blocked");
    assert_invalid(path(Board::new(3, 3)).end((3, 0)), "the end 3,0 is off the board");
    assert_invalid(cycle(Board::new(3, 3)).require((0, 9)), "the required cell 0,9 is off the board");
    assert_invalid(cycle(Board::new(3, 3).block((7, 7))), "the blocked cell 7,7 is off the board");
    assert_invalid(cycle(parse_board("S.\n..")), "`cycle` does not take --start");
    assert_invalid(path(Board::new(3, 3)).loops(1), "`path` does not take --loops");
    assert_invalid(cycle(Board::new(3, 3)).fixed(), "`cycle` does not take --fixed");
    assert_invalid(cycle(Board::new(3, 3)).min_size(5).max_size(4), "--min-size 5 is above --max-size 4");
    assert_invalid(loops(Board::new(4, 4).wrap(Wrap::Cols)).no_nesting(), "needs a flat board");
    assert_invalid(loops(Board::new(4, 4).lattice(Lattice::King)).no_nesting(), "needs a flat board");
    assert_invalid(links(Board::new(3, 3)), "needs a pair");
    assert_invalid(
        links(Board::new(3, 3)).pair((0, 0), (1, 1)).pair((2, 2), (1, 1)),
        "1,1 is a terminal twice",
    );
    assert_invalid(
        tiling(Board::new(3, 3).lattice(Lattice::Hex)).tiles("tromino".parse().unwrap()),
        "only dominoes",
    );
    assert_invalid(path(Board::cuboid(2, 2, 2)).start(Place::TopLeft), "row,col,layer");
    assert_invalid(cycle(Board::cuboid(2, 2, 2).lattice(Lattice::King)), "square lattice");
    assert_invalid(cycle(Board::new(3, 4).lattice(Lattice::Triangle)), "equal sides");
    assert_invalid(cycle(Board::new(4, 4).lattice(Lattice::Triangle).wrap(Wrap::Cols)), "wrap");
    assert_invalid(
        path(Board::new(4, 4).lattice(Lattice::Triangle)).start(Place::TopRight),
        "outside the triangle",
    );
    assert_invalid(cycle(Board::new(4, 5).lattice(Lattice::Hex).wrap(Wrap::Cols)), "5 columns cannot wrap");
}

#[test]
fn count_rejects_oversized_boards() {
    let assert_too_large =
        |problem, expected_message| assert_count_error(problem, ErrorKind::TooLarge, expected_message);
    assert_too_large(cycle(Board::new(60, 60)), "frontier width (60)");
    assert_too_large(cycle(Board::new(60, 60)).cover(), "frontier width (60)");
    assert_too_large(cycle(Board::new(25, 25).lattice(Lattice::Knight)), "memory limit exceeded");
    assert_too_large(cycle(Board::new(100, 100)), "frontier width above");
    assert_too_large(cycle(Board::new(300, 300)), "frontier width above");
    assert_too_large(cycle(Board::new(usize::MAX, usize::MAX)), "4000000 cells");
}

#[test]
fn precheck_rejects_oversized_queries_other_than_count() {
    let settings = Settings { memory: Some(1 << 30), ..Settings::default() };
    let problem = connected(Board::new(20, 20)).settings(settings);
    let reliability = problem.reliability("0.9".parse().ok());
    let errors = [
        reliability.err(),
        problem.sample(1, 1).err(),
        problem.best(Goal::Min, 1).err(),
        problem.heat().err(),
    ];
    for error in errors.map(Option::unwrap) {
        // The 6.6e9 non-crossing partitions of 20 vertices take 8 bytes each. A sweep that ran until it reached the
        // limit would report little more than the limit.
        let is_forecast =
            matches!(error.cause(), Cause::MemoryLimit { required_bytes, .. } if required_bytes > 32 << 30);
        assert!(is_forecast, "{error}");
    }
}

#[test]
fn precheck_rejects_many_colors_and_few_pairs_on_a_wide_board() {
    let colorings = limit_memory(coloring(Board::new(12, 12)).colors(10), 1 << 30);
    let pairs = links(Board::new(26, 26)).pair((0, 0), (20, 20)).pair((0, 9), (25, 3)).pair((5, 5), (9, 20));
    for error in [colorings.sample(1, 1).unwrap_err(), limit_memory(pairs, 8 << 30).count().unwrap_err()] {
        let is_forecast = matches!(
            error.cause(),
            Cause::MemoryLimit { required_bytes, limit_bytes } if required_bytes > 4 * limit_bytes
        );
        assert!(is_forecast, "{error}");
    }
}

#[test]
fn precheck_accepts_pairs_that_enclose_a_terminal() {
    let pairs =
        links(Board::new(18, 40)).pair((0, 0), (17, 39)).pair((0, 1), (1, 0)).pair((16, 39), (17, 38));
    let settings = Settings { memory: Some(100 << 20), threads: NonZeroUsize::new(1), ..Settings::default() };
    assert_eq!(pairs.settings(settings).count_mod(1_000_003), Ok(0));
}

#[test]
fn count_fails_when_it_exceeds_the_memory_limit() {
    for sweep in [Sweep::Block, Sweep::Hashed] {
        let settings = Settings { memory: Some(12 << 20), ..settings_for_sweep(sweep) };
        assert_count_error(
            cycle(Board::new(17, 17)).settings(settings.clone()),
            ErrorKind::TooLarge,
            "limit 12.0 MiB",
        );
        assert_eq!(cycle(Board::new(6, 6)).settings(settings).count(), Ok(1_222_363_u32.into()));
    }
}

#[test]
fn planning_counts_against_the_memory_limit() {
    let settings = Settings { memory: Some(50 << 20), ..Settings::default() };
    assert_count_error(
        cycle(Board::new(4, 1_000_000).block((0, 0))).settings(settings),
        ErrorKind::TooLarge,
        "just to plan",
    );
    // The plan of this board fits, but the propagation of a constraint takes about 140 MiB.
    let problem = limit_memory(cycle(Board::new(2, 100_000)).forbid((0, 5000)), 100 << 20);
    assert_count_error(problem, ErrorKind::TooLarge, "fewer constraints");
    let error = plugdp::Constraint::check_file_memory(10 << 20, Some(100 << 20)).unwrap_err();
    assert!(error.to_string().contains("just to read the constraints"), "{error}");
}

#[test]
fn progress_is_monotonic_and_cancellation_stops_the_count() {
    for sweep in [Sweep::Block, Sweep::Hashed] {
        let cancel = Arc::new(AtomicBool::new(false));
        let fractions = Arc::new(Mutex::new(Vec::new()));
        let flag = cancel.clone();
        let log = fractions.clone();
        let progress = Arc::new(move |fraction: f64| {
            log.lock().unwrap().push(fraction);
            flag.fetch_or(fraction > 0.5, Ordering::Relaxed);
        });
        let settings =
            Settings { cancel: Some(cancel), progress: Some(progress), ..settings_for_sweep(sweep) };
        assert_count_error(cycle(Board::new(10, 20)).settings(settings), ErrorKind::Cancelled, "interrupted");
        let fractions = fractions.lock().unwrap();
        assert!(
            fractions.windows(2).all(|pair| pair[0] <= pair[1] + 1e-9)
                && fractions[fractions.len() - 1] < 0.6
        );
    }
}

#[test]
fn links_accepts_at_most_max_pairs() {
    let build_ladder =
        |pairs| (0..pairs).fold(links(Board::new(pairs, 4)), |problem, row| problem.pair((row, 0), (row, 3)));
    assert_eq!(crate::count_with_both_sweeps(build_ladder(Problem::MAX_PAIRS)), "1");
    assert_count_error(build_ladder(Problem::MAX_PAIRS + 1), ErrorKind::TooLarge, "the limit is 128");
}

#[test]
fn tiles_may_reach_127_cells_from_one_cell() {
    let tile_with = |names: &str| tiling(Board::new(2, 100)).tiles(names.parse().unwrap());
    assert_eq!(tile_with("1x100,2x28").count(), Ok(1_u8.into()));
    assert_count_error(tile_with("1x100,2x29"), ErrorKind::TooLarge, "more than 127 other cells");
}

fn limit_memory(problem: Problem, bytes: u64) -> Problem {
    problem.settings(Settings { memory: Some(bytes), ..Settings::default() })
}

#[test]
fn collected_solutions_count_against_the_memory_limit() {
    let problem = limit_memory(cycle(Board::new(6, 6)), 12 << 20);
    let errors = [
        problem.best(Goal::Max, 4000).unwrap_err(),
        problem.best_each(Goal::Max, usize::MAX, |_, _| ControlFlow::Continue(())).unwrap_err(),
        problem.sample(4000, 1).unwrap_err(),
        problem.list(usize::MAX).unwrap_err(),
    ];
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(error.to_string().contains("request fewer"), "{error}");
    }
}

#[test]
fn streamed_solutions_do_not_depend_on_the_memory_limit() {
    let unlimited = cycle(Board::new(6, 6));
    let limited = limit_memory(unlimited.clone(), 12 << 20);
    let mut actual = Vec::new();
    let best = limited.best_each(Goal::Max, 4000, |solution, ties| {
        // The Hamiltonian cycles of the 6x6 grid (OEIS A003763).
        assert_eq!(*ties, 1072_u32.into());
        actual.push(solution);
        ControlFlow::Continue(())
    });
    assert_eq!(best.unwrap().unwrap().solutions, actual[..1]);
    assert!(actual == unlimited.best(Goal::Max, 4000).unwrap().unwrap().solutions);

    actual.clear();
    let result = limit_memory(unlimited.clone(), 7 << 20).sample_each(4000, 1, |solution| {
        actual.push(solution);
        ControlFlow::Continue(())
    });
    result.unwrap();
    assert!(actual == unlimited.sample(4000, 1).unwrap());
}
