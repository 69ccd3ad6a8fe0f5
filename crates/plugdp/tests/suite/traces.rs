//! Traces, against the table that the textbook's own case analysis fills in.

use std::collections::BTreeMap;

use plugdp::{BigUint, Board, ErrorKind, Family, Lattice, Wrap, cycle};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::{naive, parse_board};

type Table = BTreeMap<Vec<u8>, u64>;

/// Which plugs may leave a cell, and whether the cycle may close there.
#[derive(Clone, Copy)]
struct Exits {
    allows_down: bool,
    allows_right: bool,
    is_last_cell: bool,
}

/// One cell of the bracket DP for a Hamiltonian cycle.
fn apply_textbook_step(table: Table, col: usize, exits: Exits) -> Table {
    let mut next = Table::new();
    for (mut plugs, count) in table {
        let find_partner = |plugs: &[u8], from: usize, step: isize| {
            let mut position = from;
            let mut depth = 1;
            while depth != 0 {
                position = position.wrapping_add_signed(step);
                depth += i32::from(plugs[position] == plugs[from])
                    - i32::from(![b'.', plugs[from]].contains(&plugs[position]));
            }
            position
        };
        let outcomes = match [plugs[col], plugs[col + 1]] {
            [b'.', b'.'] => vec![*b"()"],
            [b'.', plug] | [plug, b'.'] => vec![[plug, b'.'], [b'.', plug]],
            [b'(', b')'] if !exits.is_last_cell => vec![],
            [a, b] => {
                if a == b {
                    let other = if a == b'(' {
                        find_partner(&plugs, col + 1, 1)
                    } else {
                        find_partner(&plugs, col, -1)
                    };
                    plugs[other] = a;
                }
                vec![*b".."]
            }
        };
        for pair in outcomes
            .into_iter()
            .filter(|pair| (exits.allows_down || pair[0] == b'.') && (exits.allows_right || pair[1] == b'.'))
        {
            plugs[col..col + 2].copy_from_slice(&pair);
            *next.entry(plugs.clone()).or_default() += count;
        }
    }
    next
}

#[test]
fn trace_matches_the_textbook_table() {
    for text in
        ["....\n....\n....\n....", "##...\n.....\n.....\n...##", "......\n..##..\n......\n......\n.....#"]
    {
        let rows: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        let is_open = |row: usize, col: usize| rows.get(row).and_then(|line| line.get(col)) == Some(&b'.');
        let steps = cycle(parse_board(text)).cover().trace().unwrap().steps;
        let mut table = Table::from([(vec![b'.'; rows[0].len() + 1], 1)]);
        let mut row = 0;
        for (index, step) in steps.iter().enumerate() {
            if std::mem::replace(&mut row, step.cell.row) != row {
                table = table
                    .into_iter()
                    .map(|(plugs, count)| ([b".", &plugs[..plugs.len() - 1]].concat(), count))
                    .collect();
            }
            let col = step.cell.col;
            table = apply_textbook_step(
                table,
                col,
                Exits {
                    allows_down: is_open(row + 1, col),
                    allows_right: is_open(row, col + 1),
                    is_last_cell: index + 1 == steps.len(),
                },
            );
            let traced = step
                .states
                .iter()
                .map(|state| (state.plugs.replace(' ', "").into_bytes(), state.count.clone()));
            let expected = table.iter().map(|(plugs, &count)| (plugs.clone(), count.into()));
            assert_eq!(BTreeMap::from_iter(traced), BTreeMap::from_iter(expected), "{text} at {}", step.cell);
        }
    }
}

#[test]
fn trace_ends_with_the_brute_force_count_in_every_family() {
    for family in crate::list_block_families() {
        let mut solvable_count = 0;
        for seed in 0..100 {
            let mut case = Case::random(&mut ChaCha8Rng::seed_from_u64(seed), family, Lattice::Square, 15);
            case.min_size = case.min_size.map(|_| 0);
            case.max_size = None;
            if case.wrap != Wrap::None || case.sides.2 > 1 {
                assert_eq!(case.to_problem().trace().unwrap_err().kind(), ErrorKind::Input, "{case:?}");
                continue;
            }
            let trace = case.to_problem().trace().unwrap_or_else(|error| panic!("{case:?}: {error}"));
            let expected = BigUint::from(naive::enumerate_solutions(&case).len());
            assert_eq!(trace.count, expected, "{case:?}");
            let Some(last_step) = trace.steps.last().filter(|_| expected != BigUint::ZERO) else { continue };
            solvable_count += 1;

            let is_accepted = |note: &str| match (family, case.loops) {
                (Family::Cycle | Family::Path | Family::Tree | Family::Region, _) => note == "finished",
                (Family::Connected, _) => true,
                (_, Some(loop_count @ 1..)) => note == format!("loops: {loop_count}"),
                _ => note.is_empty(),
            };
            let accepted = last_step.states.iter().filter(|state| is_accepted(&state.note));
            assert_eq!(accepted.map(|state| &state.count).sum::<BigUint>(), expected, "{case:?}");
        }
        assert!(solvable_count >= 5, "only {solvable_count} traces of {family} have a solution");
    }
}

#[test]
fn trace_rejects_large_and_non_square_boards() {
    let kind = |board| cycle(board).trace().unwrap_err().kind();
    assert_eq!(kind(Board::new(9, 9)), ErrorKind::TooLarge);
    assert_eq!(kind(Board::new(2, 1000)), ErrorKind::TooLarge);
    assert_eq!(kind(Board::new(3, 3).lattice(Lattice::King)), ErrorKind::Input);
}
