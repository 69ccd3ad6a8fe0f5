//! Induced `links`, against a depth-first search for chordless paths.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use plugdp::{
    BigInt, Board, Cell, ErrorKind, Family, Goal, Lattice, Place, Problem, Settings, Solution, Sweep, links,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::checkpoints::{cancel_at_fraction, with_checkpoint};
use crate::naive::{CellSet, to_cell_set};
use crate::{fresh_temp_path, settings_for_sweep};

/// The edges of a solution, each as the set of its two cells.
type EdgeSet = BTreeSet<CellSet>;

struct PathSearch<'a> {
    case: &'a Case,
    edges: Vec<CellSet>,
    solutions: BTreeSet<EdgeSet>,
}

impl PathSearch<'_> {
    /// Extends `path`, which starts at the first terminal of `pairs[0]`. `finished` has the edges of the earlier paths.
    fn extend_path(&mut self, pairs: &[[usize; 2]], path: &[usize], finished: &EdgeSet) {
        let cells = to_cell_set(path.iter().copied());
        if self.edges.iter().filter(|&&edge| edge & !cells == 0).count() != path.len() - 1 {
            return;
        }
        let last = path[path.len() - 1];
        if last == pairs[0][1] {
            let mut finished = finished.clone();
            finished.extend(path.array_windows::<2>().map(|&edge| to_cell_set(edge)));
            match pairs.get(1) {
                Some(&[start, _]) => self.extend_path(&pairs[1..], &[start], &finished),
                None => self.record_solution(finished),
            }
            return;
        }
        let later_terminals = to_cell_set(pairs[1..].as_flattened().iter().copied());
        let occupied = finished.iter().fold(cells | later_terminals, |cells, edge| cells | edge);
        for next in (0..self.case.cells.len()).filter(|next| occupied >> next & 1 == 0) {
            if self.edges.contains(&to_cell_set([last, next])) {
                self.extend_path(pairs, &[path, &[next]].concat(), finished);
            }
        }
    }

    fn record_solution(&mut self, edges: EdgeSet) {
        let Case { cover, min_size, max_size, .. } = *self.case;
        let is_used = |cell: usize| edges.iter().any(|edge| edge >> cell & 1 == 1);
        if self.case.required.iter().copied().all(is_used)
            && (!cover || (0..self.case.cells.len()).all(is_used))
            && (min_size.unwrap_or(0)..=max_size.unwrap_or(usize::MAX)).contains(&edges.len())
        {
            self.solutions.insert(edges);
        }
    }
}

fn enumerate_solutions(case: &Case) -> BTreeSet<EdgeSet> {
    let edges = case.edges().into_iter().map(to_cell_set).collect();
    let mut search = PathSearch { case, edges, solutions: BTreeSet::new() };
    search.extend_path(&case.pairs, &[case.pairs[0][0]], &EdgeSet::new());
    search.solutions
}

fn to_edge(case: &Case, cells: [Cell; 2]) -> CellSet {
    to_cell_set(cells.map(|cell| case.cells.iter().position(|&other| Cell::from(other) == cell).unwrap()))
}

fn to_edge_set(case: &Case, solution: &Solution) -> EdgeSet {
    solution.edges.iter().map(|&edge| to_edge(case, edge)).collect()
}

/// Cases on every lattice and on multigraphs. Most have no required cell, since few solutions would remain.
fn generate_cases(seed_count: u64) -> impl Iterator<Item = Case> {
    (0..seed_count).flat_map(|seed| {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut cases =
            Vec::from(Lattice::NAMES.map(|(_, lattice)| Case::random(rng, Family::Links, lattice, 60)));
        cases.extend([12, 16, 20].map(|max_edges| Case::random_graph(rng, Family::Links, max_edges)));
        for case in cases.iter_mut().filter(|_| rng.random_bool(0.7)) {
            case.cover = false;
            case.required.clear();
        }
        cases
    })
}

#[test]
fn counts_by_size_match_the_search() {
    let mut solution_count = 0;
    for case in generate_cases(40) {
        let mut expected = BTreeMap::new();
        for edges in enumerate_solutions(&case) {
            *expected.entry(edges.len()).or_default() += 1_u8;
            solution_count += 1;
        }
        assert_eq!(case.to_problem().induced().count_by_size().unwrap(), expected, "{case:?}");
    }
    assert!(solution_count > 1000, "only {solution_count} solutions");
}

#[test]
fn solutions_and_marginals_match_the_search() {
    for case in generate_cases(10) {
        let problem = case.to_problem().induced();
        let expected = enumerate_solutions(&case);
        let listed = problem.list(usize::MAX).unwrap();
        assert_eq!(listed.len(), expected.len(), "{case:?}");
        assert_eq!(BTreeSet::from_iter(listed.iter().map(|solution| to_edge_set(&case, solution))), expected);
        let min_size = expected.iter().map(|edges| (edges.len() as i64).into()).min();
        assert_eq!(problem.optimum(Goal::Min).unwrap(), min_size, "{case:?}");
        let Some(best) = problem.best(Goal::Max, 1).unwrap() else { continue };
        assert_eq!(Some(best.solutions[0].edges.len()), expected.iter().map(EdgeSet::len).max());
        for solution in problem.sample(3, 0).unwrap().iter().chain(&best.solutions) {
            assert!(expected.contains(&to_edge_set(&case, solution)), "{case:?}");
        }
        for (edge, marginal) in problem.heat().unwrap().unwrap().edges {
            let use_count = expected.iter().filter(|edges| edges.contains(&to_edge(&case, edge))).count();
            assert!((marginal * expected.len() as f64 - use_count as f64).abs() < 1e-6, "{case:?}");
        }
    }
}

#[test]
fn forbidden_edge_is_still_a_chord() {
    for case in generate_cases(10) {
        let Some(&edge) = case.edges().last() else { continue };
        let expected =
            enumerate_solutions(&case).iter().filter(|edges| !edges.contains(&to_cell_set(edge))).count();
        let problem = case.to_problem().induced().forbid_edge(case.cells[edge[0]], case.cells[edge[1]]);
        assert_eq!(problem.count().unwrap(), expected.into(), "{case:?}");
    }
}

#[test]
fn directed_counts_match_the_search() {
    let mut solution_count = 0;
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    for undirected in generate_cases(20) {
        // Most edges and all pairs ascend, so that many cases have a solution.
        let orient = |[a, b]: [usize; 2]| if rng.random_bool(0.85) { [a, b] } else { [b, a] };
        let arcs = Vec::from_iter(undirected.edges().into_iter().map(orient));
        let case = Case {
            graph: Some(arcs.clone()),
            pairs: undirected.pairs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect(),
            ..Case::plain(Family::Links, Lattice::Square, (undirected.cells.len(), 1, 1))
        };
        let is_forward = |edges: &&EdgeSet| {
            let find_successor = |&cell: &usize| {
                arcs.iter()
                    .find(|&&arc| arc[0] == cell && edges.contains(&to_cell_set(arc)))
                    .map(|arc| arc[1])
            };
            case.pairs
                .iter()
                .all(|&[start, end]| successors(Some(start), find_successor).any(|cell| cell == end))
        };
        let expected = enumerate_solutions(&case).iter().filter(is_forward).count();
        assert_eq!(case.to_problem().directed().induced().count().unwrap(), expected.into(), "{case:?}");
        solution_count += expected;
    }
    assert!(solution_count > 50, "only {solution_count} solutions");
}

#[test]
fn find_solution_rejects_a_chord() {
    let case =
        Case { pairs: vec![[0, 7], [8, 15]], ..Case::plain(Family::Links, Lattice::Square, (4, 4, 1)) };
    let expected = enumerate_solutions(&case);
    let candidates = case.to_problem().list(usize::MAX).unwrap();
    assert!((1..candidates.len()).contains(&expected.len()));
    for candidate in candidates {
        let is_found = case.to_problem().induced().find_solution(&candidate).unwrap().is_some();
        assert_eq!(is_found, expected.contains(&to_edge_set(&case, &candidate)));
    }
}

fn link_corners(board: Board) -> Problem {
    links(board).pair(Place::TopLeft, Place::BottomRight).pair((0, 1), (1, 2)).induced()
}

#[test]
fn recurrence_matches_the_direct_counts() {
    const LENGTH: usize = 60;
    for lattice in [Lattice::Square, Lattice::Triangular] {
        let link_ends = |board: Board| {
            let problem = links(board.lattice(lattice)).pair((0, 0), Place::TopRight);
            problem.pair((3, 0), Place::BottomRight).induced()
        };
        let count_directly = |length| BigInt::from(link_ends(Board::new(4, length)).count().unwrap());
        let expected = count_directly(LENGTH);
        let coefficients = link_ends("4xn".parse().unwrap()).recurrence().unwrap().coefficients;
        let terms = coefficients.iter().zip(1..).map(|(factor, lag)| factor * count_directly(LENGTH - lag));
        assert_eq!(terms.sum::<BigInt>(), expected, "{lattice:?}");
    }
}

#[test]
fn checkpoint_resumes_only_the_induced_count() {
    let problem = link_corners(Board::new(5, 6).lattice(Lattice::King));
    let path = fresh_temp_path("induced-links.checkpoint");
    let settings = with_checkpoint(&path, Settings::default());
    let cancelled = problem.clone().settings(cancel_at_fraction(0.5, settings.clone())).count();
    assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::Cancelled);

    let plain = links(problem.board().clone()).pair(Place::TopLeft, Place::BottomRight).pair((0, 1), (1, 2));
    assert_eq!(plain.settings(settings.clone()).count().unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(problem.clone().settings(settings).count().unwrap(), problem.count().unwrap());
}

#[test]
fn unsupported_requests_are_errors() {
    let problem = link_corners(Board::new(4, 4));
    let error = problem.clone().settings(settings_for_sweep(Sweep::Block)).count().unwrap_err();
    assert!(error.to_string().contains("the block sweep cannot"), "{error}");
    assert_eq!(problem.trace().unwrap_err().kind(), ErrorKind::Input);
    let error = link_corners(Board::new(40, 40)).count().unwrap_err();
    assert!(error.to_string().contains("frontier width"), "{error}");
}
