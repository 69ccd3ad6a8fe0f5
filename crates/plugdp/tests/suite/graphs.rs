//! General graphs: solutions by edge ID, orders, and paths under a limit on their length.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use plugdp::{
    BigUint, Board, ErrorKind, Family, Goal, Graph, Place, Problem, Settings, Sweep, cycle, path, tree,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::naive::{self, to_cell_set};
use crate::{parse_board, settings_for_sweep};

fn build_grid_edges(rows: usize, cols: usize) -> Vec<(usize, usize)> {
    let right = (0..rows * cols).filter(|cell| (cell + 1) % cols != 0).map(|cell| (cell, cell + 1));
    right.chain((0..rows * cols - cols).map(|cell| (cell, cell + cols))).collect()
}

fn build_complete_graph(count: usize) -> Graph {
    Graph::from_edges((0..count).flat_map(|b| (0..b).map(move |a| (a, b))))
}

fn build_shuffled_graph(mut edges: Vec<(usize, usize)>, seed: u64) -> Graph {
    edges.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    Graph::from_edges(edges)
}

/// A sweep that exceeds this limit has a poor order.
fn with_memory_limit(mebibytes: u64) -> Settings {
    Settings { memory: Some(mebibytes << 20), ..Settings::default() }
}

#[test]
fn solutions_have_correct_edge_ids_and_weights() {
    for (seed, family) in (0..660).zip(crate::list_uncolored_families().cycle()) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let case = Case::random_graph(rng, family, 10);
        let edges = case.graph.clone().unwrap();
        let problem = case.to_problem();
        let all = naive::enumerate_solutions(&case);
        let listed = problem.list(usize::MAX).unwrap();

        let mut actual: Vec<_> =
            listed.iter().map(|solution| to_cell_set(solution.cells.iter().map(|cell| cell.row))).collect();
        let mut expected: Vec<_> = all.iter().map(|solution| solution.cells).collect();
        actual.sort_unstable();
        expected.sort_unstable();
        assert_eq!(actual, expected, "{case:?}");
        assert_eq!(
            BTreeSet::from_iter(listed.iter().map(|solution| (&solution.cells, &solution.edge_ids))).len(),
            all.len(),
            "{case:?}"
        );
        for solution in &listed {
            let by_id = solution.edge_ids.iter().map(|&id| to_cell_set(edges[id]));
            assert!(
                by_id.eq(solution.edges.iter().map(|edge| to_cell_set(edge.map(|end| end.row)))),
                "{case:?}"
            );
        }
        for (id, &(_, fraction)) in
            problem.heat().unwrap().iter().flat_map(|heat| heat.edges.iter().enumerate())
        {
            let use_count = listed.iter().filter(|solution| solution.edge_ids.contains(&id)).count();
            assert_eq!(fraction, use_count as f64 / all.len() as f64, "{case:?}");
        }

        let weights = Vec::from_iter(edges.iter().map(|_| rng.random_range(-5..=5_i64)));
        let mut weighted = Graph::default();
        edges.iter().zip(&weights).for_each(|([a, b], weight)| {
            _ = weighted.add_weighted_edge(&a.to_string(), &b.to_string(), weight)
        });
        if !matches!(family, Family::Links | Family::Independent | Family::Region | Family::Cells) {
            let problem = Problem::new(family, weighted.into());
            let sums = problem
                .list(usize::MAX)
                .unwrap()
                .into_iter()
                .map(|solution| solution.edge_ids.iter().map(|&id| weights[id]).sum::<i64>());
            assert_eq!(problem.optimum(Goal::Max), Ok(sums.max().map(Into::into)), "{case:?}");
        }
    }
}

#[test]
fn shuffled_grid_graph_matches_the_board() {
    for (seed, family) in
        (0..).zip(crate::list_uncolored_families()).filter(|&(_, family)| family != Family::Links)
    {
        let as_graph = Problem::new(family, build_shuffled_graph(build_grid_edges(7, 9), seed).into());
        assert_eq!(as_graph.count(), Problem::new(family, Board::new(7, 9)).count(), "{family}");
    }
    let large =
        cycle(build_shuffled_graph(build_grid_edges(15, 18), 1).into()).settings(with_memory_limit(40));
    assert_eq!(large.count_mod(1 << 63), cycle(Board::new(15, 18)).count_mod(1 << 63));
}

/// Cayley's formula, and OEIS A001187.
#[test]
fn count_handles_high_degrees_and_parallel_edges() {
    let trees = tree(build_complete_graph(11).into()).cover();
    assert_eq!(
        trees.settings(crate::settings_for_sweep(plugdp::Sweep::Hashed)).count(),
        Ok(11_u64.pow(9).into())
    );
    assert_eq!(plugdp::connected(build_complete_graph(8).into()).count(), Ok(251_548_592_u32.into()));
    let parallel_edges = || Board::from(Graph::from_edges(vec![("a", "b"); 200]));
    assert_eq!(plugdp::connected(parallel_edges()).count(), Ok((BigUint::from(1_u8) << 200) - 1_u8));
    assert_eq!(cycle(parallel_edges()).count(), Ok(19_900_u32.into()));
}

#[test]
fn count_does_not_overflow_the_stack_on_deep_trees() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let count = 30_000_usize;
    for span in [1, count] {
        let parents =
            (1..count).map(|vertex| (rng.random_range(vertex.saturating_sub(span)..vertex), vertex));
        let problem = path(build_shuffled_graph(parents.collect(), 2).into());
        assert_eq!(problem.count(), Ok((count * (count - 1) / 2).into()));
    }
}

#[test]
fn order_search_finds_the_narrow_direction() {
    // A ring of corridor, two cells wide, whose rows are 100 long.
    let ring = (0..100).map(|row| {
        (0..100)
            .map(|col| if (2..98).contains(&row) && (2..98).contains(&col) { '#' } else { '.' })
            .collect::<String>()
    });
    assert_eq!(
        cycle(parse_board(&ring.collect::<Vec<_>>().join("\n")))
            .cover()
            .settings(with_memory_limit(40))
            .count()
            .map(|count| count > BigUint::ZERO),
        Ok(true)
    );
    // An Aztec diamond of order n has 2^(n (n + 1) / 2) tilings.
    let distance = |coordinate: i32| (2 * coordinate - 27).abs();
    let diamond = (0..28).map(|row| {
        (0..28).map(|col| if distance(row) + distance(col) <= 28 { '.' } else { '#' }).collect::<String>()
    });
    let problem =
        plugdp::tiling(parse_board(&diamond.collect::<Vec<_>>().join("\n"))).settings(with_memory_limit(60));
    assert_eq!(problem.count(), Ok(BigUint::from(1_u8) << 105));
}

#[test]
fn bidirectional_search_matches_the_sweep() {
    for seed in 0..60 {
        // Vertices in the same class are twins.
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let classes: Vec<usize> = (0..13).map(|_| rng.random_range(0..9)).collect();
        let multiplicities: Vec<u32> = (0..81).map(|_| *[0, 0, 0, 1, 1, 2].choose(rng).unwrap()).collect();
        let get_multiplicity = |a: usize, b: usize| {
            multiplicities[9 * classes[a].min(classes[b]) + classes[a].max(classes[b])] as usize
        };
        let edges = (0..13).flat_map(|b| (0..b).flat_map(move |a| vec![(a, b); get_multiplicity(a, b)]));
        let graph = Graph::from_edges((0..13).map(|vertex| (vertex, vertex)).chain(edges));

        let mut problem = path(graph.into()).max_size(rng.random_range(1..9)).min_size(1);
        problem = if seed % 3 > 0 { problem.start((0, 0)) } else { problem };
        problem = if seed % 3 > 1 { problem.end((1, 0)) } else { problem };
        let by_sweep = problem.clone().settings(settings_for_sweep(Sweep::Hashed));
        assert_eq!(
            (problem.count(), problem.count_by_size()),
            (by_sweep.count(), by_sweep.count_by_size()),
            "seed {seed}"
        );
        assert_eq!(problem.count_mod(7), by_sweep.count_mod(7));
    }
}

#[test]
fn count_searches_bidirectionally_when_the_frontier_is_too_wide() {
    let falling_factorial =
        |from: u32, factors: u32| (0..factors).map(|k| BigUint::from(from - k)).product::<BigUint>();
    let between_two_vertices = path(build_complete_graph(90).into()).start((0, 0)).end((1, 0));
    assert_eq!(
        between_two_vertices.clone().max_size(30).count(),
        Ok((0..30).map(|inner| falling_factorial(88, inner)).sum())
    );
    let shortest = path(Board::new(80, 80)).start(Place::TopLeft).end(Place::BottomRight).max_size(159);
    assert_eq!(shortest.count(), Ok(falling_factorial(158, 79) / falling_factorial(79, 79)));

    assert_eq!(between_two_vertices.count(), Ok((0..89).map(|inner| falling_factorial(88, inner)).sum()));

    let error = between_two_vertices.cover().count().unwrap_err();
    assert!(
        error.kind() == ErrorKind::TooLarge && error.to_string().contains("width found is 89"),
        "{error}"
    );
    assert!(
        cycle(build_complete_graph(40).into())
            .count()
            .unwrap_err()
            .to_string()
            .contains("frontier width (39)")
    );
    let oversized = path(Board::new(70, 70)).start(Place::TopLeft).end(Place::BottomRight).max_size(400);
    assert_eq!(oversized.count().unwrap_err().kind(), ErrorKind::TooLarge);
}

/// The paths of at most 6 edges on a graph that has no twins, and is too wide to sweep.
fn build_dense_path_problem() -> Problem {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let edges = (0..60).flat_map(|b| (0..b).map(move |a| (a, b))).filter(|_| rng.random_bool(0.4));
    path(Graph::from_edges(edges).into()).max_size(6)
}

#[test]
fn bidirectional_search_reports_increasing_progress() {
    let fractions = Arc::new(Mutex::new(Vec::new()));
    let recorded_fractions = fractions.clone();
    let settings = Settings {
        threads: 1.try_into().ok(),
        progress: Some(Arc::new(move |fraction| recorded_fractions.lock().unwrap().push(fraction))),
        ..Settings::default()
    };
    build_dense_path_problem().settings(settings).count().unwrap();
    let fractions = fractions.lock().unwrap();
    assert!(fractions.len() > 50 && fractions.is_sorted(), "{fractions:?}");
    assert!((0.9..=1.0).contains(fractions.last().unwrap()), "{fractions:?}");
}

#[test]
fn bidirectional_search_stops_when_cancelled() {
    let cancel = Arc::new(AtomicBool::new(false));
    let settings = Settings {
        cancel: Some(cancel.clone()),
        progress: Some(Arc::new(move |fraction| cancel.store(fraction > 0.3, Relaxed))),
        ..Settings::default()
    };
    let error = build_dense_path_problem().settings(settings).count().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Cancelled);
}
