//! The cases that hand-written solutions get wrong.

use plugdp::{Board, Lattice, Place, Wrap, cycle, loops, path};

use crate::{count_with_both_sweeps, parse_board};

#[test]
fn count_is_zero_with_an_isolated_required_cell() {
    assert_eq!(count_with_both_sweeps(cycle(parse_board("..#.\n..##")).cover()), "0");
    assert_eq!(count_with_both_sweeps(loops(parse_board("..#.\n..##")).cover()), "0");
    assert_eq!(count_with_both_sweeps(cycle(parse_board("..#.\n..##"))), "1");
}

#[test]
fn closed_cycle_still_checks_later_required_cells() {
    assert_eq!(count_with_both_sweeps(cycle(parse_board("oo\noo\n##\n.o\n.."))), "0");
    assert_eq!(count_with_both_sweeps(cycle(parse_board("oo\noo\n..\n.o"))), "1");
}

#[test]
fn fully_blocked_board_has_only_the_empty_loop_set() {
    assert_eq!(count_with_both_sweeps(cycle(parse_board("##\n##")).cover()), "0");
    assert_eq!(count_with_both_sweeps(path(parse_board("##\n##")).cover()), "0");
    assert_eq!(count_with_both_sweeps(loops(parse_board("##\n##")).cover()), "1");
}

#[test]
fn single_row_has_paths_but_no_cycle() {
    for board in [Board::new(1, 1000), Board::new(1000, 1)] {
        assert_eq!(count_with_both_sweeps(cycle(board.clone())), "0");
        assert_eq!(count_with_both_sweeps(loops(board.clone())), "1");
        assert_eq!(count_with_both_sweeps(path(board.clone())), (1000 * 999 / 2).to_string());
        assert_eq!(count_with_both_sweeps(path(board).cover()), "1");
    }
    assert_eq!(count_with_both_sweeps(cycle(Board::new(1, 5).wrap(Wrap::Cols))), "1");
}

#[test]
fn single_cell_is_a_path_only_when_options_allow_it() {
    assert_eq!(count_with_both_sweeps(path(Board::new(1, 1))), "0");
    assert_eq!(count_with_both_sweeps(path(Board::new(1, 1)).cover()), "1");
    assert_eq!(count_with_both_sweeps(path(Board::new(40, 40)).start((3, 3)).end((3, 3))), "1");
    assert_eq!(count_with_both_sweeps(path(Board::new(4, 4)).start((3, 3)).end((3, 3)).require((0, 0))), "0");
}

#[test]
fn count_survives_intermediate_values_above_64_bits() {
    // In either direction, the cycles of one open area accumulate before the required square excludes them.
    let open_area = "......\n".repeat(60);
    assert_eq!(
        count_with_both_sweeps(cycle(parse_board(&format!(
            "{open_area}######\noo####\noo####\n######\n{open_area}"
        )))),
        "1"
    );
}

#[test]
fn count_grows_to_many_limbs() {
    // A cycle through all of 3 x 2n has 2^(n - 1) forms.
    let expected = plugdp::BigUint::from(1_u8) << 499_u32;
    assert_eq!(count_with_both_sweeps(cycle(Board::new(3, 1000)).cover()), expected.to_string());
}

#[test]
fn count_mod_accepts_every_modulus_up_to_2_pow_63() {
    let problem = path(Board::new(11, 11)).start(Place::TopLeft).end(Place::BottomRight);
    for modulus in [1, 2, 100_000_000, (1 << 63) - 1, 1 << 63] {
        let expected = 1_568_758_030_464_750_013_214_100_u128 % u128::from(modulus);
        assert_eq!(problem.count_mod(modulus), Ok(expected as u64));
    }
    assert!(problem.count_mod(0).is_err() && problem.count_mod((1 << 63) + 1).is_err());
}

#[test]
fn hex_loop_covers_exceed_64_bits() {
    // The board of ZOJ 3466, "The Hive II".
    assert_eq!(
        count_with_both_sweeps(loops(Board::new(10, 8).lattice(Lattice::Hex)).cover()),
        "76492413115229707215"
    );
}

#[test]
fn count_handles_a_sparse_frontier_above_64_bits() {
    // A square spiral of corridors crosses the middle row and column about 45 times.
    let side = 91_i32;
    let mut position = (0, 0);
    let mut direction = (0, 1);
    let mut open = std::collections::HashSet::from([position]);
    for length in [side - 1].into_iter().chain((1..=side / 2).rev().flat_map(|half| [2 * half; 2])) {
        for _ in 0..length {
            position = (position.0 + direction.0, position.1 + direction.1);
            open.insert(position);
        }
        direction = (direction.1, -direction.0);
    }
    let row = |r| {
        (0..side).map(|c| if open.contains(&(r, c)) { '.' } else { '#' }).chain(['\n']).collect::<String>()
    };
    let spiral = parse_board(&(0..side).map(row).collect::<String>());
    assert_eq!(path(spiral).cover().count(), Ok(1_u8.into()));
}
