//! Counts up to symmetry, against the orbits of enumerated solutions and published values.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

use plugdp::{
    BigUint, Board, Cause, Cell, Checkpoint, Constraint, ErrorKind, Family, Graph, Lattice, Parameter,
    Problem, Scope, Settings, Wrap, cells, cycle, path, tiling,
};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::case::{Case, Coordinates};
use crate::naive::{CellSet, enumerate_solutions, to_cell_set};
use crate::{fresh_temp_path, parse_board, settings_for_sweep};

type Vector = [f64; 3];

/// The centre of a cell in a drawing with regular polygons.
fn compute_centre(lattice: Lattice, (row, col, layer): Coordinates) -> Vector {
    let [row, col, parity] = [row, col, col % 2].map(|number| number as f64);
    let height = 0.75_f64.sqrt();
    match lattice {
        Lattice::Hex => [height * col, row - parity / 2.0, 0.0],
        Lattice::Triangular | Lattice::Triangle => [col - row / 2.0, height * row, 0.0],
        Lattice::Honeycomb => [height * (col + row), 1.5 * row + parity / 2.0, 0.0],
        _ => [col, row, layer as f64],
    }
}

/// The orthogonal matrices that preserve the directions of `lattice`.
fn list_matrices(lattice: Lattice) -> Vec<[Vector; 3]> {
    let is_cubic = matches!(lattice, Lattice::Square | Lattice::King | Lattice::Knight);
    let side_count = if is_cubic { 4 } else { 6 };
    let mut matrices = Vec::new();
    for (turn, sign) in (0..side_count).flat_map(|turn| [(turn, 1.0), (turn, -1.0)]) {
        let (sin, cos) = (TAU * f64::from(turn) / f64::from(side_count)).sin_cos();
        for (shift, layer_sign) in
            (0..if is_cubic { 3 } else { 1 }).flat_map(|shift| [(shift, 1.0), (shift, -1.0)])
        {
            let mut matrix = [[cos, -sin * sign, 0.0], [sin, cos * sign, 0.0], [0.0, 0.0, layer_sign]];
            matrix.rotate_left(shift);
            matrices.push(matrix);
        }
    }
    matrices
}

/// The permutations of the cells that are rigid motions of the board.
pub fn list_motions(case: &Case) -> BTreeSet<Vec<usize>> {
    let (row_count, col_count, _) = case.sides;
    let get_period =
        |is_wrapped: bool, cell| compute_centre(case.lattice, if is_wrapped { cell } else { (0, 0, 0) });
    let periods = [
        get_period(case.wrap == Wrap::Both && row_count >= 3, (row_count, 0, 0)),
        get_period(case.wrap != Wrap::None && col_count >= 3, (0, col_count, 0)),
    ];
    let centres = Vec::from_iter(case.cells.iter().map(|&cell| compute_centre(case.lattice, cell)));
    let to_key = |point: Vector| point.map(|coordinate| (coordinate * 1000.0).round() as i64);
    let mut cells_by_point = BTreeMap::new();
    for (cell, centre) in centres.iter().enumerate() {
        for (a, b) in (-6..=6).flat_map(|a| (-6..=6).map(move |b| (f64::from(a), f64::from(b)))) {
            cells_by_point
                .insert(to_key([0, 1, 2].map(|i| centre[i] + a * periods[0][i] + b * periods[1][i])), cell);
        }
    }

    let mut motions = BTreeSet::from([Vec::from_iter(0..centres.len())]);
    for matrix in list_matrices(case.lattice) {
        for (target, target_centre) in centres.iter().enumerate() {
            let find_image = |offset: Vector| {
                let multiply = |row: Vector| (0..3).map(|i| row[i] * offset[i]).sum::<f64>();
                cells_by_point
                    .get(&to_key([0, 1, 2].map(|i| target_centre[i] + multiply(matrix[i]))))
                    .copied()
            };
            if periods.iter().all(|&period| find_image(period) == Some(target)) {
                let images =
                    centres.iter().map(|centre| find_image([0, 1, 2].map(|i| centre[i] - centres[0][i])));
                motions.extend(images.collect::<Option<Vec<usize>>>());
            }
        }
    }
    motions
}

fn permute_set(motion: &[usize], set: CellSet) -> CellSet {
    to_cell_set((0..motion.len()).filter(|cell| set >> cell & 1 == 1).map(|cell| motion[cell]))
}

/// The number of orbits of each size, found by reducing each solution to its least image.
fn count_orbits(case: &Case) -> BTreeMap<usize, BigUint> {
    let required = to_cell_set(case.required.iter().copied());
    let ends = to_cell_set(case.start.into_iter().chain(case.end));
    let pairs = BTreeSet::from_iter(case.pairs.iter().copied().map(to_cell_set));
    let mut motions = list_motions(case);
    motions.retain(|motion| {
        [required, ends].iter().all(|&set| permute_set(motion, set) == set)
            && pairs.iter().all(|&pair| pairs.contains(&permute_set(motion, pair)))
    });
    let least_images = enumerate_solutions(case).into_iter().filter_map(|solution| {
        let images = motions.iter().map(|motion| {
            let items = BTreeSet::from_iter(solution.items.iter().map(|&item| permute_set(motion, item)));
            (solution.size, permute_set(motion, solution.cells), items)
        });
        images.min()
    });
    let mut counts = BTreeMap::new();
    for (size, ..) in BTreeSet::from_iter(least_images) {
        *counts.entry(size).or_default() += 1_u8;
    }
    counts
}

#[track_caller]
fn count_up_to_symmetry(problem: Problem) -> String {
    problem.up_to_symmetry().unwrap().count(None).unwrap().to_string()
}

#[test]
fn count_matches_brute_force_orbits() {
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let family_names = [
        "cycle",
        "loops",
        "path",
        "links",
        "tiling",
        "matching",
        "independent",
        "region",
        "tree",
        "forest",
        "connected",
        "partition",
    ];
    for family in family_names.map(|name| name.parse().unwrap()) {
        for (_, lattice) in [Lattice::NAMES; 3].concat() {
            let mut case = Case { fixed: false, ..Case::random(rng, family, lattice, 12) };
            // Elsewhere, requiring a cell may change nothing, and then does not reduce the group.
            if case.cover || !matches!(family, Family::Cycle | Family::Matching | Family::Region) {
                case.required.clear();
            }
            let sweep = *crate::list_linear_sweeps(family).choose(rng).unwrap();
            let orbits = case.to_problem().settings(settings_for_sweep(sweep)).up_to_symmetry().unwrap();
            let mut expected = count_orbits(&case);
            assert_eq!(orbits.count(None).unwrap(), expected.values().sum(), "{case:?}");

            let modulus = *[1, 2, 6, 7, 1 << 63].choose(rng).unwrap();
            expected.values_mut().for_each(|count| *count %= modulus);
            assert_eq!(orbits.count_by_size(Some(modulus)).unwrap(), expected, "modulo {modulus}: {case:?}");
        }
    }
}

#[test]
fn count_matches_orbits_of_listed_routes() {
    let side_to_side = path(Board::new(3, 3)).start((0, 0)).start((2, 0)).end((0, 2)).end((2, 2));
    // The four symmetries of a rectangle map each route to itself or to its reverse.
    for problem in [side_to_side.clone(), side_to_side.via((1, 0)).via((1, 2))] {
        let least_images = problem.list(1000).unwrap().into_iter().map(|solution| {
            let images = [[0, 0], [0, 2], [2, 0], [2, 2]].map(|[row, col]: [usize; 2]| {
                let reflect = |cell: Cell| 1 << (3 * cell.row.abs_diff(row) + cell.col.abs_diff(col));
                BTreeSet::<u32>::from_iter(solution.edges.iter().map(|&[a, b]| reflect(a) | reflect(b)))
            });
            images.into_iter().min()
        });
        let expected = BTreeSet::from_iter(least_images).len().to_string();
        assert_eq!(count_up_to_symmetry(problem), expected);
    }
}

#[test]
fn count_matches_published_values() {
    // Hamiltonian cycles: OEIS A209077.
    assert_eq!(count_up_to_symmetry(cycle(Board::new(6, 6)).cover()), "149");
    assert_eq!(count_up_to_symmetry(cycle(Board::new(8, 8)).cover()), "580717");
    // OEIS A054247, A255016 and A000029: binary matrices, those on a torus, and bracelets.
    assert_eq!(count_up_to_symmetry(cells(Board::new(4, 4))), "8548");
    assert_eq!(count_up_to_symmetry(cells(Board::new(5, 5).wrap(Wrap::Both))), "172112");
    assert_eq!(count_up_to_symmetry(cells(Board::new(1, 12).wrap(Wrap::Cols))), "224");
    // OEIS A000616: Boolean functions of three variables.
    assert_eq!(count_up_to_symmetry(cells(Board::cuboid(2, 2, 2))), "22");
    // OEIS A000903: placements of rooks.
    assert_eq!(count_up_to_symmetry(cells(Board::new(6, 6)).each(Scope::Row, 1).each(Scope::Col, 1)), "115");
    let build_packing = |board, names: &str| tiling(board).tiles(names.parse().unwrap()).each(Scope::Tile, 1);
    assert_eq!(count_up_to_symmetry(build_packing(Board::new(3, 20), "pentomino")), "2");
    assert_eq!(count_up_to_symmetry(build_packing(Board::cuboid(3, 3, 3), "soma")), "240");
}

#[test]
fn symmetry_count_reflects_every_part_of_the_problem() {
    let square = || Board::new(4, 4);
    let implication = |premise: (usize, usize), conclusion: (usize, usize)| {
        Constraint::allowed([premise.into(), conclusion.into()], [], ["00", "01", "11"])
    };
    let cases = [
        (cycle(parse_board("...##\n...##\n...##\n#####")), 8),
        (cycle(parse_board("..#\n...\n#..").lattice(Lattice::Triangular)), 12),
        (cycle(square().lattice(Lattice::Triangle)), 6),
        (cycle(Board::cuboid(2, 2, 3)), 16),
        (cycle(square().wrap(Wrap::Cols)), 16),
        (cycle(square()).forbid((0, 0)), 2),
        (cycle(square()).require_edge((0, 1), (0, 2)), 2),
        (cycle(square()).induced(), 8),
        (path(square()).start((0, 0)).end((3, 3)), 4),
        (path(square()).start((0, 0)).start((3, 0)).end((0, 3)).end((3, 3)), 4),
        (path(square()).start((0, 0)).end((3, 3)).via((0, 3)).via((3, 0)), 2),
        (cells(square()).each(Scope::Row, 1), 4),
        (cells(square()).constraints([implication((0, 0), (3, 3))]), 2),
        (cells(square()).constraints([implication((0, 0), (3, 3)), implication((3, 3), (0, 0))]), 4),
        (tiling(square()).fixed(), 4),
        (tiling(Board::cuboid(2, 2, 2)).tiles("a-tetracube".parse().unwrap()), 24),
    ];
    for (index, (problem, expected)) in cases.into_iter().enumerate() {
        assert_eq!(problem.up_to_symmetry().unwrap().symmetry_count(), expected, "case {index}");
    }
}

#[test]
fn up_to_symmetry_rejects_graphs_checkpoints_and_oversized_boards() {
    let checkpoint = Some(Checkpoint::new(fresh_temp_path("symmetry.checkpoint")));
    let on_graph = cycle(Graph::from_edges([("a", "b")]).into());
    for problem in
        [on_graph, cycle(Board::new(4, 4)).settings(Settings { checkpoint, ..Settings::default() })]
    {
        let cause = problem.up_to_symmetry().err().map(|error| error.cause());
        assert_eq!(cause, Some(Cause::InapplicableOption(Parameter::UpToSymmetry)));
    }
    let kind = cycle(Board::new(4, 1_000_000_000)).up_to_symmetry().err().map(|error| error.kind());
    assert_eq!(kind, Some(ErrorKind::TooLarge));
}
