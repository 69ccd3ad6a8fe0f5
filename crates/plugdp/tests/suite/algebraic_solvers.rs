//! The solvers for spanning trees and planar matchings, against the sweep and against published values.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use plugdp::{
    Board, Cause, Cell, Checkpoint, Combined, ErrorKind, Family, Goal, Graph, Lattice, Problem, Scope,
    Settings, Solution, Sweep, Weight, Wrap, combine, forest, matching, tiling, tree,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::{fresh_temp_path, list_sweeps, settings_for_sweep};

const MODULI: [u64; 7] = [1, 2, 9, 1_000_000_000, 20_110_520, 1_000_000_007, 1 << 63];
const WEIGHT_SETS: [&[&str]; 5] =
    [&["1"], &["1", "2"], &["0", "1", "1", "2", "3", "6"], &["-1", "1"], &["-2", "0.5", "1.25", "3", "1e12"]];

fn get_solver(problem: &Problem) -> Option<&'static str> {
    problem.plan(None, false).ok()?.solver
}

fn force_sweep(problem: &Problem) -> Problem {
    problem.clone().settings(settings_for_sweep(Sweep::Hashed))
}

fn choose_weight(rng: &mut ChaCha8Rng, weights: &[&str]) -> Weight {
    weights.choose(rng).unwrap().parse().unwrap()
}

/// A lattice with holes, and weights on its edges and on some of its cells.
fn generate_board(rng: &mut ChaCha8Rng, lattice: Lattice, sides: (usize, usize), weights: &[&str]) -> Board {
    let wrap = if rng.random_bool(0.2) && lattice == Lattice::Square { Wrap::Cols } else { Wrap::None };
    let mut case = Case { wrap, ..Case::plain(Family::Edges, lattice, (sides.0, sides.1, 1)) };
    for _ in 0..rng.random_range(0..3) * 2 {
        case.blocked.push(case.cells.remove(rng.random_range(0..case.cells.len())));
    }
    let mut board = case.to_problem().board().clone();
    for [a, b] in case.edges() {
        board = board.edge_weight(case.cells[a], case.cells[b], choose_weight(rng, weights));
    }
    if rng.random_bool(0.3) {
        board = case
            .cells
            .iter()
            .fold(board, |board, &cell| board.weight(cell, choose_weight(rng, &["1", "1", "2"])));
    }
    board
}

/// The edges in random order, some of them doubled, and a loop.
fn build_multigraph(rng: &mut ChaCha8Rng, mut edges: Vec<[usize; 2]>, weights: &[&str]) -> Board {
    edges.extend(Vec::from_iter(edges.sample(rng, 3).copied()));
    edges.push([0, 0]);
    edges.shuffle(rng);
    let mut graph = Graph::default();
    for [a, b] in edges {
        graph.add_weighted_edge(&a.to_string(), &b.to_string(), choose_weight(rng, weights));
    }
    graph.into()
}

/// A bushy tree with a few more edges, or rarely two components.
fn generate_sparse_graph(rng: &mut ChaCha8Rng, weights: &[&str]) -> Board {
    let mut edges = Vec::from_iter((1..24).map(|vertex| [rng.random_range(0..vertex.min(3)), vertex]));
    edges.extend((0..rng.random_range(0..12)).map(|_| [rng.random_range(0..24), rng.random_range(0..24)]));
    edges.extend(rng.random_bool(0.1).then_some([30, 31]));
    build_multigraph(rng, edges, weights)
}

/// A subgraph of a random triangulation of a sphere.
fn generate_planar_graph(rng: &mut ChaCha8Rng, weights: &[&str]) -> Board {
    let mut faces = vec![[0, 1, 2]; 2];
    let mut edges = vec![[0, 1], [1, 2], [0, 2]];
    for vertex in 3..30 {
        let [a, b, c] = faces.swap_remove(rng.random_range(0..faces.len()));
        faces.extend([[a, b, vertex], [b, c, vertex], [a, c, vertex]]);
        edges.extend([a, b, c].map(|corner| [corner, vertex]).into_iter().filter(|_| rng.random_bool(0.9)));
    }
    build_multigraph(rng, edges, weights)
}

fn generate_tree_problem(rng: &mut ChaCha8Rng, weights: &[&str]) -> Problem {
    if rng.random_bool(0.1) {
        let board = generate_board(rng, Lattice::Square, (7, 7), weights);
        return tree(board).cover();
    }
    let board = generate_sparse_graph(rng, weights);
    let get_root = |_| board.graph().unwrap().vertex(&rng.random_range(0..24).to_string()).unwrap();
    let mut roots: Vec<Cell> = (0..4).map(get_root).collect();
    roots.truncate(rng.random_range(0..4));
    if roots.is_empty() { tree(board).cover() } else { roots.into_iter().fold(forest(board), Problem::root) }
}

/// Returns whether a solver has counted `problem`, with a result other than 0.
fn check_counts(rng: &mut ChaCha8Rng, mut problem: Problem, seed: u64) -> bool {
    if rng.random_bool(0.7) {
        problem = problem.weighted();
    }
    if rng.random_bool(0.3) {
        problem = problem.fugacity(choose_weight(rng, &["-3", "0.2", "2", "0"]));
    }
    let expected = force_sweep(&problem).count_weighted().unwrap();
    assert_eq!(problem.count_weighted().as_ref(), Ok(&expected), "seed = {seed}");
    for &modulus in MODULI.sample(rng, 2) {
        assert_eq!(problem.count_mod(modulus), force_sweep(&problem).count_mod(modulus), "seed = {seed}");
    }
    expected.to_f64() != 0.0 && get_solver(&problem).is_some()
}

#[test]
fn spanning_tree_counts_equal_the_sweep() {
    let solved = (0..80).filter(|&seed| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let problem = generate_tree_problem(rng, WEIGHT_SETS[seed as usize % WEIGHT_SETS.len()]);
        check_counts(rng, problem, seed)
    });
    assert!(solved.count() >= 30);
}

#[test]
fn planar_matching_counts_equal_the_sweep() {
    let solved = (0..100).filter(|&seed| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let weights = WEIGHT_SETS[seed as usize % WEIGHT_SETS.len()];
        let board = match seed % 24 {
            0 | 1 => generate_board(rng, Lattice::Square, (11, 12), weights),
            2 => generate_board(rng, Lattice::Hex, (9, 10), weights),
            _ => generate_planar_graph(rng, weights),
        };
        let problem = if rng.random() { tiling(board) } else { matching(board).cover() };
        check_counts(rng, problem, seed)
    });
    assert!(solved.count() >= 25);
}

fn list_weights(solutions: &[Solution]) -> Vec<Weight> {
    solutions.iter().map(|solution| solution.weight).collect()
}

#[test]
fn best_spanning_trees_equal_the_sweep() {
    for seed in 0..80 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let problem = generate_tree_problem(rng, WEIGHT_SETS[seed as usize % WEIGHT_SETS.len()]);
        let goal = if rng.random() { Goal::Min } else { Goal::Max };
        let [actual, expected] =
            [&problem, &force_sweep(&problem)].map(|problem| problem.best(goal, 40).unwrap());
        assert_eq!(actual.is_some(), expected.is_some(), "seed = {seed}");
        let Some((actual, expected)) = actual.zip(expected) else { continue };
        assert_eq!(actual.ties, expected.ties, "seed = {seed}");
        assert_eq!(list_weights(&actual.solutions), list_weights(&expected.solutions), "seed = {seed}");
        assert_eq!(problem.optimum(goal), Ok(Some(expected.solutions[0].weight)), "seed = {seed}");
        let distinct = BTreeSet::from_iter(actual.solutions.iter().map(|tree| (&tree.edges, &tree.edge_ids)));
        assert_eq!(distinct.len(), expected.solutions.len(), "seed = {seed}");
    }
}

/// A hub with eight leaves, which make it wide, and a complete graph on four vertices with one edge doubled.
fn build_small_wide_graph() -> Board {
    let leaves = String::from_iter((0..8).map(|leaf| format!("a leaf{leaf} 1\n")));
    Board::parse(&format!("{leaves}a b 1\na c 2\na d 0.5\nb c 3\nb c 1\nb d 0\nc d 1.5\n")).unwrap()
}

#[test]
fn best_lists_every_spanning_tree_once() {
    let problem = tree(build_small_wide_graph()).cover();
    let sort = |mut solutions: Vec<Solution>| {
        solutions.sort_by_key(|solution| solution.edge_ids.clone());
        solutions
    };
    assert!(get_solver(&problem).is_some());
    let ranked = problem.best(Goal::Min, 1000).unwrap().unwrap().solutions;
    assert_eq!(sort(ranked), sort(force_sweep(&problem).list(1000).unwrap()));
}

#[test]
fn spanning_tree_samples_pass_a_chi_square_test() {
    const SAMPLE_COUNT: usize = 6000;
    let board = build_small_wide_graph();
    let roots = ["b", "d"].map(|name| board.graph().unwrap().vertex(name).unwrap());
    let edge_weights = [[1.0; 8].as_slice(), &[1.0, 2.0, 0.5, 3.0, 1.0, 0.0, 1.5]].concat();
    for plain in [tree(board.clone()).cover(), forest(board).root(roots[0]).root(roots[1])] {
        for is_weighted in [false, true] {
            let problem = if is_weighted { plain.clone().weighted() } else { plain.clone() };
            assert!(get_solver(&problem).is_some());
            let samples = problem.sample(SAMPLE_COUNT, 5).unwrap();
            assert_eq!(problem.sample(10, 5).unwrap(), samples[..10]);
            let mut observed = BTreeMap::<_, f64>::new();
            samples.into_iter().for_each(|sample| *observed.entry(sample.edge_ids).or_default() += 1.0);

            let total = force_sweep(&problem).count_weighted().unwrap().to_f64();
            let mut chi_square = 0.0;
            for Solution { edge_ids, .. } in force_sweep(&plain).list(1000).unwrap() {
                let product: f64 =
                    edge_ids.iter().filter(|_| is_weighted).map(|&id| edge_weights[id]).product();
                let expected = SAMPLE_COUNT as f64 * product / total;
                if expected > 0.0 {
                    chi_square += (observed.remove(&edge_ids).unwrap_or(0.0) - expected).powi(2) / expected;
                }
            }
            assert!(observed.is_empty(), "{observed:?}");
            // There are at most 23 degrees of freedom, for which this is the 99.9th percentile.
            assert!(chi_square < 49.7, "chi_square = {chi_square}");
        }
    }
}

#[test]
fn counts_equal_closed_forms() {
    // Cayley's formula.
    let complete = Graph::from_edges((0..40).flat_map(|b| (0..b).map(move |a| (a, b))));
    assert_eq!(tree(complete.into()).cover().count(), Ok(plugdp::BigUint::from(40_u8).pow(38)));
    // The Aztec diamond of order n has 2^(n(n + 1) / 2) tilings.
    let is_outside =
        |&(row, col): &(usize, usize)| (2 * row + 1).abs_diff(40) + (2 * col + 1).abs_diff(40) > 40;
    let cells = (0..40).flat_map(|row| (0..40).map(move |col| (row, col)));
    let diamond = tiling(cells.filter(is_outside).fold(Board::new(40, 40), Board::block));
    assert_eq!(diamond.count(), Ok(plugdp::BigUint::from(1_u8) << 210));
    assert_eq!(diamond.count_mod(3 << 60), Ok(1 << 60));
    // A wheel with n spokes has L(2n) - 2 spanning trees, for the Lucas numbers L. Its hub is eliminated last.
    let wheel = Graph::from_edges((0..500).flat_map(|vertex| [(vertex, 500), (vertex, (vertex + 1) % 500)]));
    let (lucas, _) = (0..1000).fold((2_u64, 1), |(a, b), _| (b, (a + b) % 1_000_000_000));
    assert_eq!(tree(wheel.into()).cover().count_mod(1_000_000_000), Ok(lucas - 2));
}

#[test]
fn counts_survive_factors_that_are_zero_divisors() {
    // The second factor is the first prime of an exact count.
    for (factor, modulus) in [(2_i64, 2_000_000_014), (268_435_399, 1_000_000_007)] {
        let case = Case::plain(Family::Tiling, Lattice::Square, (14, 14, 1));
        let edge_weights = case.edges().into_iter().map(|edge| (edge, factor)).collect();
        let actual = Case { edge_weights, ..case.clone() }.to_problem().weighted();
        let plain_count = case.to_problem().settings(settings_for_sweep(Sweep::Block)).count().unwrap();
        let expected = plain_count * plugdp::BigUint::from(factor.cast_unsigned()).pow(14 * 14 / 2);
        assert_eq!(actual.count_mod(modulus).map(Into::into), Ok(&expected % modulus));
        assert_eq!(actual.count(), Ok(expected));
    }
}

#[test]
fn residues_fit_in_memory_when_a_hub_gets_many_singular_pivots() {
    const SPOKE_COUNT: u32 = 2000;
    let settings = Settings { memory: Some(12 << 20), ..Settings::default() };
    let list_spokes = || (2..SPOKE_COUNT + 2).flat_map(|vertex| [(0, vertex), (1, vertex)]);
    // K(2, n) has n * 2^(n - 1) spanning trees, and each of its n pivots is 2.
    let problem = tree(Graph::from_edges(list_spokes()).into()).cover().settings(settings.clone());
    let expected = plugdp::BigUint::from(SPOKE_COUNT) << (SPOKE_COUNT - 1);
    for modulus in [2, 6, 1 << 63, 1_000_000_014] {
        assert_eq!(problem.count_mod(modulus).map(Into::into), Ok(&expected % modulus));
    }
    // The extra edge makes odd cycles, so that no colour balance rules out a perfect matching.
    let problem = tiling(Graph::from_edges(list_spokes().chain([(0, 1)])).into()).settings(settings);
    assert_eq!(problem.count(), Ok(plugdp::BigUint::ZERO));
}

#[test]
fn sample_leaves_a_long_narrow_graph_to_the_sweep() {
    // The leaves at one end make it wide, and a walk from the other end takes about 10^7 steps.
    let edges = (0..3000).map(|vertex| (vertex, vertex + 1)).chain((3001..3010).map(|leaf| (0, leaf)));
    let edges = edges.chain((3001..3009).map(|leaf| (leaf, leaf + 1)));
    let problem = tree(Graph::from_edges(edges).into()).cover();
    assert!(get_solver(&problem).is_some());
    let samples = problem.sample(3, 1).unwrap();
    let draws_samples =
        |sweep| problem.clone().settings(settings_for_sweep(sweep)).sample(3, 1).unwrap() == samples;
    assert!(list_sweeps(Family::Tree, &problem).into_iter().any(draws_samples));
}

#[test]
fn plan_names_a_solver_only_where_it_applies() {
    let trees = || tree(Board::new(7, 7)).cover();
    assert_eq!(get_solver(&trees()), Some("Kirchhoff determinant"));
    assert_eq!(get_solver(&tiling(Board::new(12, 12))), Some("Pfaffian"));
    for swept in [
        force_sweep(&trees()),
        trees().forbid_edge((0, 0), (0, 1)),
        trees().each(Scope::Degree, ..=3),
        tree(Board::new(7, 7)),
        tree(Board::new(4, 50)).cover(),
        forest(Board::new(7, 7)).root((0, 0)).cover(),
        matching(Board::new(12, 12)),
        tiling(Board::new(8, 50)),
        tiling(Board::new(6, 8).wrap(Wrap::Both)),
        tiling(Board::new(12, 12)).tiles("domino,monomino".parse().unwrap()),
    ] {
        assert_eq!(swept.plan(None, false).unwrap().solver, None);
    }
}

#[test]
fn parts_of_a_determinant_combine() {
    let problem = tiling(Board::new(30, 30));
    let parts = ["1/2", "2/2"].map(|share| problem.count_part(share.parse().unwrap()).unwrap());
    assert_eq!(combine(&parts), Ok(Combined::Count(problem.count().unwrap())));
}

#[test]
fn determinant_honors_the_settings() {
    let count = |settings| tree(Board::new(30, 30)).cover().settings(settings).count();
    let error = count(Settings { memory: Some(5500 << 10), ..Settings::default() }).unwrap_err();
    assert!(matches!(error.cause(), Cause::MemoryLimit { .. }), "{error}");
    let cancel = Some(Arc::new(AtomicBool::new(true)));
    assert_eq!(count(Settings { cancel, ..Settings::default() }).unwrap_err().kind(), ErrorKind::Cancelled);

    let fractions = Arc::new(Mutex::new(Vec::new()));
    let recorded = Arc::clone(&fractions);
    let progress: Arc<dyn Fn(f64) + Send + Sync> =
        Arc::new(move |fraction| recorded.lock().unwrap().push(fraction));
    let on_one_thread =
        count(Settings { progress: Some(progress), threads: 1.try_into().ok(), ..Settings::default() });
    assert_eq!(on_one_thread, count(Settings { threads: 3.try_into().ok(), ..Settings::default() }));
    let fractions = fractions.lock().unwrap();
    assert!(
        fractions.is_sorted() && fractions[0] < 0.2 && fractions[fractions.len() - 1] > 0.9,
        "{fractions:?}"
    );
}

#[test]
fn determinant_writes_no_checkpoint_but_a_saved_sweep_resumes() {
    let path = fresh_temp_path("determinant.checkpoint");
    let collect_remarks = |sweep| {
        let remarks = Arc::new(Mutex::new(String::new()));
        let recorded = Arc::clone(&remarks);
        let settings = Settings {
            sweep,
            checkpoint: Some(Checkpoint::new(&path)),
            remark: Some(Arc::new(move |remark| recorded.lock().unwrap().push_str(remark))),
            ..Settings::default()
        };
        // OEIS A004003.
        assert_eq!(
            tiling(Board::new(12, 12)).settings(settings).count(),
            Ok(53_060_477_521_960_000_u64.into())
        );
        remarks.lock().unwrap().clone()
    };
    assert!(collect_remarks(None).contains("keeps no checkpoint") && !path.exists());
    assert_eq!(collect_remarks(Some(Sweep::Block)), "");
    assert!(collect_remarks(None).starts_with("resuming"));
}
