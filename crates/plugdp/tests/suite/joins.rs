//! Plans with joins, against linear sweeps on graphs that branch. The other modules compare them with brute force.

use std::collections::BTreeSet;

use plugdp::rule::{Choice, Join, Link, Marks, Move, Rule, Shape, Site, Step};
use plugdp::{BigUint, Board, Checkpoint, ErrorKind, Family, Goal, Graph, Problem, Settings, Sweep};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::{find_joined_sweep, fresh_temp_path, settings_for_sweep};

/// A random subgraph of a `width`-tree, so its treewidth is at most `width`.
fn generate_edges(rng: &mut ChaCha8Rng, vertex_count: usize, width: usize) -> Vec<[usize; 2]> {
    let mut cliques = vec![Vec::from_iter(0..width)];
    let mut edges = Vec::from_iter((1..width).map(|vertex| [vertex - 1, vertex]));
    for vertex in width..vertex_count {
        let mut clique = cliques.choose(rng).unwrap().clone();
        clique.shuffle(rng);
        edges.extend(clique[..rng.random_range(2..=width)].iter().map(|&other| [other, vertex]));
        clique[width - 1] = vertex;
        cliques.push(clique);
    }
    edges
}

fn build_board(rng: &mut ChaCha8Rng, vertex_count: usize, width: usize) -> Board {
    let mut graph = Graph::default();
    for [a, b] in generate_edges(rng, vertex_count, width) {
        graph.add_weighted_edge(&a.to_string(), &b.to_string(), rng.random_range(-3..=4));
    }
    graph.into()
}

fn generate_problem(rng: &mut ChaCha8Rng, family: Family, vertex_count: usize) -> Problem {
    let mut board = build_board(rng, vertex_count, 3);
    if matches!(
        family,
        Family::Independent | Family::Region | Family::Cells | Family::Coloring | Family::Tiling
    ) {
        board =
            Graph::from_edges(generate_edges(rng, vertex_count, 3).into_iter().map(<(_, _)>::from)).into();
    }
    let cells = Vec::from_iter((0..vertex_count).sample(rng, 6).into_iter().map(|vertex| (vertex, 0)));
    let problem = Problem::new(family, board);
    match (family, rng.random_range(0..3)) {
        (Family::Coloring, _) => problem.colors(4),
        (Family::Links, count) => {
            cells.chunks(2).take(count + 1).fold(problem, |problem, pair| problem.pair(pair[0], pair[1]))
        }
        (Family::Path, 0) => problem.start(cells[0]).end(cells[1]),
        (Family::Forest, 0) => cells[..4].iter().copied().fold(problem, Problem::root),
        (_, 1) => cells[..3].iter().copied().fold(problem, Problem::require),
        _ => problem,
    }
}

#[test]
fn every_query_matches_a_linear_sweep() {
    let families =
        Family::NAMES.iter().map(|&(_, family)| family).filter(|&family| family != Family::Partition);
    let mut join_count = 0;
    for (family, seed) in families.flat_map(|family| (0..8).map(move |seed| (family, seed))) {
        println!("{family}, seed = {seed}");
        let problem = generate_problem(&mut ChaCha8Rng::seed_from_u64(seed), family, 26);
        let [joined, linear] =
            [Sweep::Joined, Sweep::Hashed].map(|sweep| problem.clone().settings(settings_for_sweep(sweep)));
        join_count += joined.plan(None, false).unwrap().joins;
        let count = linear.count().unwrap();
        assert_eq!(joined.count().unwrap(), count);
        assert_eq!(joined.count_by_size(), linear.count_by_size());
        for goal in [Goal::Min, Goal::Max] {
            let summarize = |problem: &Problem| {
                let best = problem.best(goal, 40).unwrap()?;
                Some((best.ties, Vec::from_iter(best.solutions.iter().map(|solution| solution.weight))))
            };
            assert_eq!(summarize(&joined), summarize(&linear));
        }
        let listed = joined.list(300).unwrap();
        let distinct = BTreeSet::from_iter(listed.iter().map(|solution| format!("{solution:?}")));
        assert_eq!(BigUint::from(distinct.len()), count.min(300_u32.into()));
        for solution in joined.sample(2, seed).unwrap().iter().chain(listed.last()) {
            assert_eq!(linear.find_solution(solution).unwrap().as_ref(), Some(solution));
        }
        let list_fractions = |problem: &Problem| -> Vec<f64> {
            let heat = problem.heat().unwrap();
            heat.iter()
                .flat_map(|heat| {
                    heat.cells.iter().map(|cell| cell.1).chain(heat.edges.iter().map(|edge| edge.1))
                })
                .collect()
        };
        for (actual, expected) in list_fractions(&joined).into_iter().zip(list_fractions(&linear)) {
            assert!((actual - expected).abs() <= 1e-8 * expected, "{actual} != {expected}");
        }
    }
    assert!(join_count > 100, "{join_count}");
}

#[test]
fn default_plan_joins_a_graph_too_wide_for_a_linear_sweep() {
    let board = build_board(&mut ChaCha8Rng::seed_from_u64(1), 3000, 5);
    // Without the redundant `require`, a determinant would replace the sweep.
    let problem = plugdp::tree(board.clone()).cover().require((0, 0));
    let forecast = problem.plan(Some(1_000_003), false).unwrap();
    assert!(forecast.joins > 100 && forecast.width <= 9 && forecast.fits, "{forecast}");

    // A forest with one root is a spanning tree, by another rule.
    let rooted = plugdp::forest(board).root((7, 0));
    let counts = [1, 3].map(|threads| {
        let settings = Settings { threads: threads.try_into().ok(), ..Settings::default() };
        problem.clone().settings(settings).count().unwrap()
    });
    assert!(counts[0].bits() > 3000);
    let swept = rooted.clone().settings(settings_for_sweep(Sweep::Joined));
    assert_eq!(counts, [swept.count().unwrap(), rooted.count().unwrap()]);
}

#[test]
fn count_with_joins_writes_no_checkpoint() {
    let path = fresh_temp_path("joins.checkpoint");
    let problem = plugdp::matching(build_board(&mut ChaCha8Rng::seed_from_u64(2), 2000, 6));
    let settings = Settings { checkpoint: Some(Checkpoint::new(&path)), ..Settings::default() };
    assert_eq!(problem.clone().settings(settings).count(), problem.count());
    assert!(!path.exists());
}

#[test]
fn parallel_edges_take_linear_memory() {
    let settings = Settings { memory: Some(60 << 20), ..Settings::default() };
    let edges = [("a", "b"), ("b", "c"), ("c", "a")].into_iter().cycle().take(60_000);
    let cycles = plugdp::cycle(Graph::from_edges(edges).into()).settings(settings);
    assert_eq!(cycles.count(), Ok((20_000_u64.pow(3) + 3 * (20_000 * 19_999 / 2)).into()));
}

#[test]
fn joined_sweep_rejects_problems_that_it_cannot_run() {
    let board = || Board::new(4, 4);
    assert_eq!(find_joined_sweep(&plugdp::loops(board()).no_nesting()), None);
    assert_eq!(find_joined_sweep(&plugdp::partition(board())), None);
    let wide = plugdp::cycle(Board::new(60, 60)).settings(settings_for_sweep(Sweep::Joined));
    assert_eq!(wide.count().unwrap_err().kind(), ErrorKind::TooLarge);
}

/// Edge sets in which every degree is even.
struct Even;

impl Rule for Even {
    fn shape(&self) -> Shape {
        Shape::marks(2)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        for mask in (0..1_u32 << step.items.len()).filter(|mask| mask.count_ones() % 2 == marks.get(0)) {
            let edges = (0..step.items.len()).filter(|edge| mask >> edge & 1 == 1);
            let sites = edges.clone().map(|edge| step.far_end(edge));
            let marks = sites.fold(marks, |marks, site| marks.with(site, marks.get(site) ^ 1));
            emit(Move { choice: Choice::new(false, edges), marks, link: None });
        }
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Even {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        emit(marks.with(1, marks.get(0) ^ marks.get(1)), None);
    }
}

#[test]
fn custom_rule_with_a_join_counts_the_cycle_space() {
    let edges = generate_edges(&mut ChaCha8Rng::seed_from_u64(3), 5000, 7);
    let dimension = edges.len() - 5000 + 1;
    let board = Graph::from_edges(edges.into_iter().map(<(_, _)>::from)).into();
    assert_eq!(plugdp::custom(board, Even).count(), Ok(BigUint::from(1_u8) << dimension));
}

#[test]
fn importance_of_certain_edges_matches_a_linear_sweep() {
    for seed in 0..40 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut graph = Graph::default();
        for [a, b] in generate_edges(rng, 24, 2) {
            graph.add_weighted_edge(
                &a.to_string(),
                &b.to_string(),
                [0.0, 0.5, 0.5, 1.0, 1.0].choose(rng).unwrap(),
            );
        }
        let problem = plugdp::connected(graph.into());
        let problem = if seed % 2 == 0 { problem } else { problem.require((0, 0)).require((23, 0)) };
        let [joined, linear] = [Sweep::Joined, Sweep::Hashed]
            .map(|sweep| problem.clone().settings(settings_for_sweep(sweep)).importance(None).unwrap().edges);
        for ((edge, actual), (_, expected)) in joined.iter().zip(&linear) {
            assert!((actual.to_f64() - expected.to_f64()).abs() < 1e-9, "seed = {seed}, {edge:?}");
        }
    }
}
