//! Random constraints on every family, against the naive solutions that a direct evaluation of each constraint keeps.

use std::collections::{BTreeMap, BTreeSet};

use plugdp::{
    BigUint, Board, Constraint, CountRange, ErrorKind, Family, Graph, Lattice, Place, Problem, Scope,
    Settings, Sweep, Wrap, cells, connected, cycle, edges, independent, loops, matching, path, tiling, tree,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::brute_force::CACHE;
use crate::case::Case;
use crate::checkpoints::{run_with_cancellations, with_checkpoint};
use crate::naive::{self, CellSet, NaiveSolution, to_cell_set};
use crate::solutions::check_solution_queries;
use crate::{fresh_temp_path, list_sweeps, settings_for_sweep};

type Edge = [usize; 2];
type Predicate<'a> = Box<dyn Fn(&NaiveSolution) -> bool + 'a>;

/// Each range with its members below 64, as a bit mask.
const RANGES: [(&str, u64); 9] = [
    ("1", 0b10),
    ("..1", 0b11),
    ("..2", 0b111),
    ("..3", 0b1111),
    ("1..", !1),
    ("2..", !0b11),
    ("0,2..3", 0b1101),
    ("even", 0x5555_5555_5555_5555),
    ("0,odd", 0xaaaa_aaaa_aaaa_aaab),
];

fn count_cell_uses(solution: &NaiveSolution, cells: CellSet) -> u32 {
    (solution.cells & cells).count_ones()
}

/// The number of used edges between the cells of `edge`, which may have parallel ones.
fn count_edge_uses(case: &Case, all_edges: &[Edge], solution: &NaiveSolution, edge: Edge) -> u32 {
    let cells = to_cell_set(edge);
    let count = if matches!(case.family, Family::Independent | Family::Region | Family::Cells) {
        all_edges
            .iter()
            .filter(|&&other| to_cell_set(other) == cells && solution.cells & cells == cells)
            .count()
    } else {
        solution.items.iter().filter(|&item| item & cells == cells).count()
    };
    count as u32
}

fn list_distinct_edges(case: &Case) -> Vec<Edge> {
    BTreeSet::from_iter(case.edges().into_iter().map(|[a, b]| [a.min(b), a.max(b)])).into_iter().collect()
}

/// On a flat lattice whose edges do not cross, the faces are the shortest cycles.
fn list_faces(case: &Case) -> Vec<Vec<Edge>> {
    let edges = list_distinct_edges(case);
    let len = match case.lattice {
        Lattice::Square => 4,
        Lattice::Honeycomb => 6,
        _ => 3,
    };
    let cycles = Case {
        min_size: Some(len),
        max_size: Some(len),
        cells: case.cells.clone(),
        ..Case::plain(Family::Cycle, case.lattice, case.sides)
    };
    let to_edges = |cycle: NaiveSolution| {
        edges.iter().copied().filter(|&edge| cycle.items.contains(&to_cell_set(edge))).collect()
    };
    naive::enumerate_solutions(&cycles).into_iter().map(to_edges).collect()
}

fn list_windows(case: &Case, row_count: usize, col_count: usize) -> Vec<CellSet> {
    let (rows, cols, layers) = case.sides;
    let mut windows = BTreeSet::new();
    for (top, left, layer) in
        (0..rows * cols * layers).map(|index| (index % rows, index / rows % cols, index / rows / cols))
    {
        let fits_rows =
            top + row_count <= rows || (case.wrap == Wrap::Both && rows >= 3 && row_count <= rows);
        let fits_cols =
            left + col_count <= cols || (case.wrap != Wrap::None && cols >= 3 && col_count <= cols);
        let is_inside = |&cell: &usize| {
            let (row, col, cell_layer) = case.cells[cell];
            (row + rows - top) % rows < row_count
                && (col + cols - left) % cols < col_count
                && cell_layer == layer
        };
        windows
            .extend((fits_rows && fits_cols).then(|| to_cell_set((0..case.cells.len()).filter(is_inside))));
    }
    windows.into_iter().filter(|&window| window != 0).collect()
}

/// Adds a random constraint to `problem`, and returns its definition.
pub fn add_random_constraint<'a>(
    case: &'a Case,
    problem: Problem,
    rng: &mut ChaCha8Rng,
) -> (Problem, Predicate<'a>) {
    let all_edges = case.edges();
    let distinct_edges = list_distinct_edges(case);
    let cell_count = case.cells.len();
    let to_place = |cell: usize| Place::from(case.cells[cell]);
    let (text, mask) = *RANGES.choose(rng).unwrap();
    let range: CountRange = text.parse().unwrap();
    let is_board = case.graph.is_none();
    let has_faces =
        is_board && case.wrap == Wrap::None && !matches!(case.lattice, Lattice::King | Lattice::Knight);
    let has_simple_edges = distinct_edges.len() == all_edges.len() && case.tiles.is_empty();
    let incident_edges =
        |cell| Vec::from_iter(distinct_edges.iter().copied().filter(|edge| edge.contains(&cell)));
    let chosen_cells = (0..cell_count).sample(rng, 3);
    let chosen_edge_count = rng.random_range(0..=4);
    let chosen_edges = distinct_edges.iter().copied().sample(rng, chosen_edge_count);
    let places = chosen_cells.iter().map(|&cell| to_place(cell));
    let edge_places = chosen_edges.iter().map(|edge| edge.map(to_place));

    // Each count that must be in `mask`, as its cells and its edges.
    let (problem, counts, mask): (_, Vec<(CellSet, Vec<Edge>)>, _) =
        match (rng.random_range(0..11), chosen_edges.first()) {
            (0, _) if cell_count > 0 => {
                (problem.forbid(to_place(chosen_cells[0])), vec![(1 << chosen_cells[0], vec![])], 1)
            }
            (1, Some(&[a, b])) => {
                (problem.require_edge(to_place(b), to_place(a)), vec![(0, vec![[a, b]])], !1)
            }
            (2, Some(&[a, b])) => (problem.forbid_edge(to_place(a), to_place(b)), vec![(0, vec![[a, b]])], 1),
            (3, _) if has_faces => (
                problem.each(Scope::Face, range),
                list_faces(case).into_iter().map(|face| (0, face)).collect(),
                mask,
            ),
            (4, _) => {
                let to_neighborhood = |cell| (to_cell_set(incident_edges(cell).concat()) | 1 << cell, vec![]);
                (
                    problem.each(Scope::Neighborhood, range),
                    (0..cell_count).map(to_neighborhood).collect(),
                    mask,
                )
            }
            (5, _) if is_board => {
                let [rows, cols] = [rng.random_range(1..=3), rng.random_range(1..=3)];
                let choices = [
                    (Scope::Window(rows, cols), rows, cols),
                    (Scope::Row, 1, case.sides.1),
                    (Scope::Col, case.sides.0, 1),
                ];
                let (scope, rows, cols) = *choices.choose(rng).unwrap();
                (
                    problem.each(scope, range),
                    list_windows(case, rows, cols).into_iter().map(|window| (window, vec![])).collect(),
                    mask,
                )
            }
            (6, _) if matches!(case.family, Family::Path | Family::Cycle | Family::Tree) => {
                let is_induced = move |solution: &NaiveSolution| {
                    all_edges.iter().filter(|&&edge| to_cell_set(edge) & !solution.cells == 0).count()
                        == solution.items.len()
                };
                return (problem.induced(), Box::new(is_induced));
            }
            (7 | 8, _) if has_simple_edges && cell_count > 0 => {
                let width = chosen_cells.len() + chosen_edges.len();
                let rows =
                    (0..1 << width).filter(|_| rng.random_bool(0.7)).map(|row| format!("{row:0width$b}"));
                let rows = Vec::from_iter(rows);
                let problem = problem.constraints([Constraint::allowed(places, edge_places, &rows)]);
                let is_allowed = move |solution: &NaiveSolution| {
                    let cell_uses = chosen_cells.iter().map(|cell| count_cell_uses(solution, 1 << cell));
                    let edge_uses =
                        chosen_edges.iter().map(|&edge| count_edge_uses(case, &all_edges, solution, edge));
                    rows.contains(&cell_uses.chain(edge_uses).map(|count| count.to_string()).collect())
                };
                return (problem, Box::new(is_allowed));
            }
            (9, Some(_)) => {
                let problem = problem.constraints([Constraint::count([], edge_places, range)]);
                (problem, vec![(0, chosen_edges.clone())], mask)
            }
            (10, _) if cell_count > 0 => {
                let problem = problem.constraints([Constraint::count(places, edge_places, range)]);
                (problem, vec![(to_cell_set(chosen_cells.clone()), chosen_edges.clone())], mask)
            }
            _ => (
                problem.each(Scope::Degree, range),
                (0..cell_count).map(|cell| (0, incident_edges(cell))).collect(),
                mask,
            ),
        };
    let holds = move |solution: &NaiveSolution| {
        counts.iter().all(|(cells, edges)| {
            let edge_uses = edges.iter().map(|&edge| count_edge_uses(case, &all_edges, solution, edge));
            mask >> (count_cell_uses(solution, *cells) + edge_uses.sum::<u32>()) & 1 == 1
        })
    };
    (problem, Box::new(holds))
}

#[test]
fn every_query_matches_the_filtered_naive_solutions() {
    for family in crate::list_uncolored_families() {
        let mut filtering_count = 0;
        for (seed, (_, lattice)) in (0..240).zip(Lattice::NAMES.into_iter().cycle()) {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let is_sparse = matches!(
                family,
                Family::Cycle | Family::Loops | Family::Path | Family::Links | Family::Tiling
            );
            let max_edges = if is_sparse { 18 } else { 10 };
            let mut case = if seed % 5 == 0 {
                Case::random_graph(rng, family, max_edges)
            } else {
                Case::random(rng, family, lattice, max_edges)
            };
            if seed % 3 > 0 {
                case = Case { cover: false, min_size: None, max_size: None, required: Vec::new(), ..case };
            }
            let mut solutions = naive::enumerate_solutions(&case);
            let unconstrained_count = solutions.len();
            let mut problem = case.to_problem();
            for _ in 0..rng.random_range(1..=3) {
                let (constrained, holds) = add_random_constraint(&case, problem, rng);
                solutions.retain(holds);
                problem = constrained;
            }
            filtering_count += usize::from((1..unconstrained_count).contains(&solutions.len()));

            // The harness shows this only if the test fails, and then the last line is the failing case.
            println!("seed = {seed}: {case:?}");
            let mut by_size = BTreeMap::<usize, BigUint>::new();
            solutions.iter().for_each(|solution| *by_size.entry(solution.size).or_default() += 1_u8);
            for sweep in list_sweeps(family, &problem) {
                let problem = problem.clone().settings(settings_for_sweep(sweep));
                assert_eq!(problem.clone().cache(&CACHE).count(), Ok(solutions.len().into()), "{sweep:?}");
                assert_eq!(problem.count_by_size().as_ref(), Ok(&by_size), "{sweep:?}");
                // Solutions that differ only in parallel edges would be equal.
                if case.graph.is_none() {
                    check_solution_queries(&case, &problem, &solutions.iter().cloned().collect(), rng);
                }
            }
            assert!(solutions.is_empty() || problem.obstacle() == Ok(None));
        }
        assert!(
            filtering_count >= 10,
            "constraints keep only some solutions of `{family}` in {filtering_count} cases"
        );
    }
}

#[test]
fn strips_with_periodic_constraints_match_each_length() {
    type Build = fn(Board) -> Problem;
    let builders: [(usize, Build); _] = [
        (3, |board| cells(board).each(Scope::Neighborhood, 1..)),
        (3, |board| cells(board).each(Scope::Window(2, 3), 1..=4).each(Scope::Col, ..=2)),
        (3, |board| cells(board.wrap(Wrap::Cols)).each(Scope::Window(2, 2), 1..=3)),
        (4, |board| cycle(board).each(Scope::Face, ..=2)),
        (3, |board| path(board).induced().forbid(Place::BottomRight).start(Place::TopLeft)),
        (3, |board| tree(board).cover().each(Scope::Degree, ..=3)),
        (3, |board| edges(board.lattice(Lattice::Hex)).each(Scope::Face, 1..=2).each(Scope::Degree, ..=3)),
        (2, |board| edges(board.lattice(Lattice::Honeycomb)).each(Scope::Degree, 1..)),
        (4, |board| tiling(board).each(Scope::Face, 1..)),
        (3, |board| {
            matching(board).constraints([Constraint::count([Place::TopLeft, Place::BottomRight], [], 1)])
        }),
    ];
    for (index, (width, build)) in builders.into_iter().enumerate() {
        let strip = build(format!("{width}xn").parse().unwrap());
        let terms = strip.series(45).unwrap();
        for length in [3, 20, 43, 44, 45] {
            assert_eq!(
                build(Board::new(width, length)).count().as_ref(),
                Ok(&terms[length - 1]),
                "index = {index}"
            );
        }
        assert!(terms[44].bits() > 4, "index = {index}");
        let long = build(Board::new(width, 300));
        assert_eq!(
            long.count_mod(1_000_003).map(BigUint::from),
            strip.series(300).map(|terms| &terms[299] % 1_000_003_u32),
            "index = {index}"
        );
    }
    assert!(
        edges(Board::new(2, 1 << 40).lattice(Lattice::Honeycomb))
            .each(Scope::Degree, 1..)
            .count_mod(7)
            .is_ok()
    );
    let by_rows = cells("2xn".parse().unwrap()).each(Scope::Row, 1);
    assert_eq!(by_rows.series(30).unwrap()[29], 900_u32.into());
    assert!(by_rows.recurrence().unwrap_err().to_string().contains("each row"));
}

#[test]
fn constrained_counts_match_published_values() {
    // OEIS A133515: dominating sets.
    assert_eq!(cells(Board::new(6, 6)).each(Scope::Neighborhood, 1..).count(), Ok(16_031_828_359_u64.into()));
    assert_eq!(
        cells(Board::new(8, 8)).each(Scope::Row, 1).each(Scope::Col, 1).count(),
        Ok(40_320_u32.into())
    );
    // OEIS A001499: binary matrices with two ones in each row and column.
    assert_eq!(
        cells(Board::new(7, 7)).each(Scope::Row, 2).each(Scope::Col, 2).count(),
        Ok(3_110_940_u32.into())
    );
    // Constraints on a free family restate the built-in ones, on boards with large layers.
    let board = Board::new(12, 12);
    assert_eq!(edges(board.clone()).each(Scope::Degree, 2).count(), loops(board.clone()).cover().count());
    assert_eq!(edges(board.clone()).each(Scope::Degree, ..=1).count(), matching(board.clone()).count());
    assert_eq!(cells(board.clone()).each(Scope::Degree, 0).count(), independent(board).count());
}

#[test]
fn constrained_counts_resume_and_have_their_own_checkpoints() {
    let problem = cycle(Board::new(9, 9)).each(Scope::Face, ..=2).require_edge((4, 4), (4, 5));
    for sweep in [Sweep::Block, Sweep::Hashed] {
        let (count, cancellation_count) = run_with_cancellations(
            "constraints.checkpoint",
            &problem,
            &settings_for_sweep(sweep),
            |problem| problem.count(),
        );
        assert!(Ok(count) == problem.count() && cancellation_count >= 3);
    }
    let settings = with_checkpoint(&fresh_temp_path("constraints.checkpoint"), Settings::default());
    problem.clone().settings(settings.clone()).count().unwrap();
    assert!(problem.forbid((0, 0)).settings(settings).count().is_err());
}

#[test]
fn contradictions_and_invalid_constraints_are_named() {
    let corner = cycle(Board::new(30, 30)).require((0, 0)).forbid_edge((0, 0), (0, 1));
    assert_eq!(corner.count(), Ok(BigUint::ZERO));
    assert!(corner.obstacle().unwrap().unwrap().contains("the forbidden edge 0,0:0,1"));

    let board = || Board::new(4, 4);
    let origin = Place::from((0, 0));
    let cases = [
        (cycle(board()).require_edge((0, 0), (1, 1)), "no edge 0,0:1,1"),
        (cycle(board().lattice(Lattice::King)).each(Scope::Face, 1), "edges do not cross"),
        (cycle(Graph::from_edges([(1, 2)]).into()).each(Scope::Row, 1), "this is a graph"),
        (
            cycle(board()).constraints([Constraint::count([origin, origin], [], 1)]),
            "constraint 1: it has the cell 0,0 twice",
        ),
        (
            cycle(board()).constraints([Constraint::allowed([origin], [], ["01"]).named("clue")]),
            "clue: \"01\" is not an assignment",
        ),
        (cycle(board()).constraints([Constraint::count([], [], 1)]), "nothing to constrain"),
        (matching(board()).induced(), "does not take"),
    ];
    for (problem, expected) in cases {
        let error = problem.count().unwrap_err();
        assert!(error.kind() == ErrorKind::Input && error.to_string().contains(expected), "{error}");
    }
    let error = cells(Board::new(100, 100)).each(Scope::Row, 2).each(Scope::Col, 2).count().unwrap_err();
    assert!(
        error.kind() == ErrorKind::TooLarge && error.to_string().contains("=2 makes the frontier too wide"),
        "{error}"
    );
    assert!(connected(board()).forbid((1, 1)).reliability(Some("0.5".parse().unwrap())).is_err());
}

#[test]
fn read_all_locates_each_constraint_and_each_error() {
    let count = |text: &str| {
        let constraints = Constraint::read_all(text.as_bytes(), "c.jsonl")?;
        let spec = plugdp::ProblemSpec { constraints, ..Default::default() };
        Problem::from_spec(Family::Cells, Board::new(2, 2), spec)?.count()
    };
    let text = "\u{feff}{\"cells\": [[0, 0], \"1,1\"], \"count\": 1}\r\n\r\n{\n \"cells\": [\"top-right\"],\n \"count\": [0]\n}\n";
    assert_eq!(count(text), Ok(4_u8.into()));
    let valid = r#"{"cells": [[0, 0]], "count": "1"}"#;
    for (line, expected) in [
        (r#"{"cells": [[0, 9]], "count": "1"}"#, "c.jsonl:3: "),
        (r#"{"cells": [[0, 0]], "count": "1-2"}"#, "c.jsonl:3: `1-2` is not a range"),
        (r#"{"cells": [[0, 0]]}"#, "c.jsonl:3: give exactly one"),
        (r#"{"cell": [[0, 0]], "count": "1"}"#, "c.jsonl:3:7: unknown field `cell`"),
        ("cells 0,0", "c.jsonl:3:1: "),
    ] {
        let error = count(&format!("{valid}\n\n{line}\n")).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert!(count("\n").is_err() && count("[]").is_err());

    assert_eq!(count(&format!(" [{valid},\n{valid}]\n")), Ok(8_u8.into()));
    let error = count(&format!(r#"[{valid}, {{"cells": [[0, 0]]}}]"#)).unwrap_err().to_string();
    assert!(error.starts_with("c.jsonl[1]: give exactly one"), "{error}");
}
