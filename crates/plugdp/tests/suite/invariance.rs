//! Counts are invariant under transposition, sweep, threads and modulus, on boards too large for brute force.

use std::num::NonZeroUsize;

use plugdp::{Board, Family, Lattice, Problem, Settings, Sweep, Wrap};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use crate::{count_with_both_sweeps, list_block_families, parse_board, settings_for_sweep};

fn random_rows(rng: &mut ChaCha8Rng, rows: usize, cols: usize) -> Vec<Vec<char>> {
    let mut symbol =
        || *['.', '#', 'o'].choose_weighted(rng, |&symbol| if symbol == '.' { 20 } else { 1 }).unwrap();
    (0..rows).map(|_| (0..cols).map(|_| symbol()).collect()).collect()
}

fn build_board(rows: &[Vec<char>]) -> Board {
    parse_board(&rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect::<String>())
}

#[test]
fn count_is_invariant_under_transposition_and_sweep() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let lattices = [
        (Lattice::Square, Wrap::None, 9),
        (Lattice::Triangular, Wrap::None, 7),
        (Lattice::King, Wrap::None, 5),
        (Lattice::Knight, Wrap::None, 4),
        (Lattice::Square, Wrap::Both, 4),
    ];
    for family in list_block_families().filter(|&family| family != Family::Links) {
        for (lattice, wrap, width) in lattices {
            let width = if matches!(family, Family::Tree | Family::Forest | Family::Connected) {
                width * 2 / 3
            } else {
                width
            };
            let rows = random_rows(&mut rng, 12, width);
            let columns: Vec<Vec<char>> =
                (0..width).map(|col| rows.iter().map(|row| row[col]).collect()).collect();
            let [original, transposed] = [rows, columns].map(|rows| {
                count_with_both_sweeps(Problem::new(family, build_board(&rows).lattice(lattice).wrap(wrap)))
            });
            assert_eq!(original, transposed, "{family} on {lattice:?}");
        }
    }
}

#[test]
fn count_mod_is_invariant_under_threads() {
    let problem =
        plugdp::path(build_board(&random_rows(&mut ChaCha8Rng::seed_from_u64(2), 14, 13))).start((0, 0));
    let exact = problem.count().unwrap();
    assert!(exact.bits() > 64);
    for (sweep, threads) in [(Sweep::Block, 1), (Sweep::Block, 5), (Sweep::Hashed, 3)] {
        let problem = problem
            .clone()
            .settings(Settings { threads: NonZeroUsize::new(threads), ..settings_for_sweep(sweep) });
        assert_eq!(problem.count_mod(1 << 40).map(Into::into), Ok(&exact % (1_u64 << 40)));
    }
}

#[test]
fn plan_selects_the_narrow_direction() {
    // The other direction would exceed the limit on the frontier width.
    let count_tours = |board: Board| count_with_both_sweeps(plugdp::cycle(board).cover());
    assert_eq!(count_tours(Board::new(6, 100)), count_tours(Board::new(100, 6)));
    assert_eq!(count_tours(Board::new(2, 100).wrap(Wrap::Cols)), "102");
    assert_eq!(count_tours(Board::new(100, 3).wrap(Wrap::Cols)), (3_u128 << 98).to_string());
}
