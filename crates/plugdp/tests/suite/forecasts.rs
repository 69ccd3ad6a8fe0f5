//! Forecasts and the memory pre-check. The command's tests compare them with the peak memory of real runs.

use plugdp::{Basis, Board, Cause, Lattice, Problem, Scope, Settings, Sweep, cycle, independent, matching};

use crate::{corner_paths, random_cases, settings_for_sweep};

#[test]
fn plan_measures_the_states_of_a_small_board() {
    // Every subset of a row may be matched upwards, and every independent subset of a row may be chosen.
    assert_eq!(matching(Board::new(12, 20)).plan(None, false).unwrap().states, 4096.0);
    let forecast = independent(Board::new(14, 14)).plan(None, false).unwrap();
    assert!((987.0..4.0 * 987.0).contains(&forecast.states), "{forecast}");
    assert_eq!((forecast.width, forecast.basis, forecast.fits), (14, Basis::Close, true));
}

#[test]
fn plan_extrapolates_the_states_of_a_large_board() {
    let forecast = matching(Board::new(44, 50)).plan(Some(7), false).unwrap();
    assert!((0.8..1.25).contains(&(forecast.states / 44.0_f64.exp2())), "{forecast}");
    assert_eq!((forecast.residue_bits, forecast.passes, forecast.fits), (Some(32), 1, false));
}

#[test]
fn plan_reports_estimate_or_bound_basis() {
    let get_basis = |problem: Problem| problem.plan(None, false).unwrap().basis;
    assert_eq!(get_basis(cycle(Board::new(12, 12).lattice(Lattice::Knight))), Basis::Estimate);
    assert_eq!(get_basis(cycle(Board::new(8, 1_000_000)).cover()), Basis::Estimate);
    assert_eq!(get_basis(plugdp::forest(Board::new(24, 24))), Basis::Estimate);
    assert_eq!(get_basis(cycle(Board::new(12, 12)).max_size(20)), Basis::Bound);
}

#[test]
fn plan_selects_blocks_on_a_wide_king_board() {
    // A hashed state takes over 40 bytes.
    let forecast = cycle(Board::new(15, 15).lattice(Lattice::King)).plan(Some(7), false).unwrap();
    assert!(forecast.memory_bytes < 8.0 * forecast.states, "{forecast}");
}

#[test]
fn plan_does_not_fit_a_dense_graph_whose_probe_stops_early() {
    let edges = (0..32).flat_map(|a| (0..a).map(move |b| (a, b)));
    let settings = Settings { memory: Some(4 << 30), ..Settings::default() };
    let forecast =
        cycle(plugdp::Graph::from_edges(edges).into()).settings(settings).plan(None, false).unwrap();
    assert!(!forecast.fits && forecast.states > 1e9, "{forecast}");
}

#[test]
fn plan_joins_on_a_small_knight_board() {
    let forecast = cycle(Board::new(6, 6).lattice(Lattice::Knight)).plan(None, false).unwrap();
    assert!(forecast.joins > 0, "{forecast}");
}

#[test]
fn plan_includes_the_size_of_the_answer_for_a_strip() {
    let fits = |rows| plugdp::tiling(Board::new(rows, 10_usize.pow(18))).plan(None, false).unwrap().fits;
    assert_eq!([fits(1), fits(2)], [true, false]);
}

#[test]
fn count_rejects_oversized_problems_with_their_required_bytes() {
    const LIMIT_BYTES: u64 = 200 << 20;
    let parallel_edges = plugdp::Graph::from_edges([("a", "b"); 3000]).into();
    // A sweep that ran until it reached the limit would report little more than the limit.
    for (problem, expected_range) in [
        // About 8e9 states, of 4 bytes each.
        (corner_paths(24), 24 << 30..=48 << 30),
        (plugdp::region(Board::new(60, 60)), 1 << 50..=u64::MAX),
        (plugdp::forest(Board::new(60, 60)), 1 << 50..=u64::MAX),
        // A constraint and crossing links make the growth rate drift.
        (plugdp::cycle(Board::new(26, 26)).require_edge((3, 3), (3, 4)), 64 << 30..=256 << 30),
        (plugdp::cycle(Board::new(12, 12).wrap(plugdp::Wrap::Both)), 16 << 30..=4 << 40),
        (cycle(Board::new(17, 17).lattice(Lattice::King)), 32 << 30..=256 << 30),
        // The states grow as 2.41^width, far more slowly than the plan's cost.
        (plugdp::cells(Board::new(26, 26)).each(Scope::Neighborhood, 1..), 16 << 30..=1 << 40),
        // The bounds shrink with each subproblem.
        (plugdp::partition(Board::new(16, 16)).components(4).component_size(64), 1 << 40..=u64::MAX),
        // One transition for each of the 9e6 ordered pairs of edges, since this rule has no join.
        (plugdp::loops(parallel_edges).loops(1), 2 * LIMIT_BYTES..=1 << 30),
    ] {
        let error = problem
            .settings(Settings { memory: Some(LIMIT_BYTES), ..Settings::default() })
            .count()
            .unwrap_err();
        let Cause::MemoryLimit { limit_bytes, required_bytes } = error.cause() else { panic!("{error:?}") };
        assert_eq!(limit_bytes, LIMIT_BYTES);
        assert!(expected_range.contains(&required_bytes), "{error}");
    }
}

#[test]
fn plan_supports_pruning_when_subproblems_lack_the_terminals() {
    let problem = corner_paths(9).settings(settings_for_sweep(Sweep::Hashed));
    for by_size in [false, true] {
        assert!(problem.clone().max_size(30).plan(None, by_size).unwrap().fits);
    }
    assert!(problem.plan(None, true).unwrap().fits);
}

#[test]
fn plan_succeeds_on_small_problems_of_every_family() {
    for case in random_cases(3) {
        let forecast = case.to_problem().plan(None, true).unwrap();
        assert!(
            forecast.fits && forecast.memory_bytes < 2e7 && forecast.seconds.is_finite(),
            "{forecast} for {case:?}"
        );
    }
}
