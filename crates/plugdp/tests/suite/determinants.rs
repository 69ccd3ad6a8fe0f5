//! The sweep against determinant formulas, on boards too large for brute force.

use plugdp::{Family, Lattice, Sweep, Wrap};

use crate::case::Case;
use crate::settings_for_sweep;

const PRIME: u64 = 1_000_000_007;

fn pow_mod(base: u64, exponent: u64) -> u64 {
    (0..64).rev().fold(1, |result, bit| {
        result * result % PRIME * if exponent >> bit & 1 == 1 { base } else { 1 } % PRIME
    })
}

fn compute_determinant(mut matrix: Vec<Vec<u64>>) -> u64 {
    let mut product = 1;
    for col in 0..matrix.len() {
        let Some(pivot) = (col..matrix.len()).find(|&row| matrix[row][col] != 0) else { return 0 };
        matrix.swap(col, pivot);
        let pivot_row = matrix[col].clone();
        product = product * if pivot == col { pivot_row[col] } else { PRIME - pivot_row[col] } % PRIME;
        for row in &mut matrix[col + 1..] {
            let factor = PRIME - row[col] * pow_mod(pivot_row[col], PRIME - 2) % PRIME;
            row.iter_mut()
                .zip(&pivot_row)
                .for_each(|(entry, pivot_entry)| *entry = (*entry + factor * pivot_entry) % PRIME);
        }
    }
    product
}

#[test]
fn spanning_trees_equal_kirchhoffs_determinant() {
    let boards = [
        (Lattice::Square, (9, 11, 1), Wrap::None),
        (Lattice::Square, (11, 11, 1), Wrap::None),
        (Lattice::Triangular, (10, 10, 1), Wrap::None),
        (Lattice::Square, (4, 7, 1), Wrap::Both),
        (Lattice::Square, (3, 3, 5), Wrap::None),
        (Lattice::Hex, (9, 6, 1), Wrap::Cols),
        (Lattice::Honeycomb, (7, 16, 1), Wrap::None),
        (Lattice::King, (6, 9, 1), Wrap::None),
        (Lattice::Knight, (4, 9, 1), Wrap::None),
    ];
    for (lattice, sides, wrap) in boards {
        let mut case = Case { wrap, cover: true, ..Case::plain(Family::Tree, lattice, sides) };
        case.blocked = case.cells.extract_if(.., |&mut (r, c, _)| (r, c) == (2, 4)).collect();
        let mut laplacian = vec![vec![0; case.cells.len()]; case.cells.len()];
        for (a, b) in case.edges().into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            laplacian[a][a] += 1;
            laplacian[a][b] = PRIME - 1;
        }
        let expected = compute_determinant(laplacian[1..].iter().map(|row| row[1..].to_vec()).collect());
        assert_ne!(expected, 0);
        let is_planar =
            wrap != Wrap::Both && sides.2 == 1 && !matches!(lattice, Lattice::King | Lattice::Knight);
        let sweep = if is_planar { Sweep::Block } else { Sweep::Hashed };
        let problem = case.to_problem();
        assert_eq!(
            problem.clone().settings(settings_for_sweep(sweep)).count_mod(PRIME),
            Ok(expected),
            "{lattice:?}"
        );
        assert_eq!(problem.count_mod(PRIME), Ok(expected), "{lattice:?}");
    }
}

#[test]
fn domino_tilings_equal_kasteleyns_determinant() {
    // Holes of even area keep the orientation valid: each encloses an even number of cells.
    for (sides, holes) in [
        ((14, 14, 1), vec![]),
        ((12, 17, 1), vec![(3, 4), (7, 11)]),
        ((9, 20, 1), vec![(4, 9)]),
        ((20, 21, 1), vec![(9, 9)]),
    ] {
        let mut case = Case::plain(Family::Tiling, Lattice::Square, sides);
        case.blocked = case
            .cells
            .extract_if(.., |&mut (r, c, _)| holes.contains(&(r, c)) || holes.contains(&(r, c + 1)))
            .collect();
        let mut skew = vec![vec![0; case.cells.len()]; case.cells.len()];
        for [a, b] in case.edges() {
            let is_horizontal = case.cells[a].0 == case.cells[b].0;
            let is_odd_row = case.cells[a].0 % 2 == 1;
            let (from, to) = if is_horizontal && is_odd_row { (b, a) } else { (a, b) };
            skew[from][to] = 1;
            skew[to][from] = PRIME - 1;
        }
        let tiling_count =
            case.to_problem().settings(settings_for_sweep(Sweep::Block)).count_mod(PRIME).unwrap();
        assert_ne!(tiling_count, 0);
        assert_eq!(tiling_count * tiling_count % PRIME, compute_determinant(skew), "{sides:?}");
    }
}
