//! The textbook count of Hamiltonian cycles on a long strip: enumerate the reachable bracket states between
//! two columns, and exponentiate their transfer matrix by squaring. It shares no code with the library.
//!
//! Usage: squaring WIDTH LENGTH MODULUS, with MODULUS below 2^30.

use std::collections::HashMap;

use fearless_simd::{Level, dispatch};

const OPEN: u8 = 1;
const CLOSE: u8 = 2;

const FINAL_INDEX: usize = 0;
const INITIAL_INDEX: usize = 1;

/// A plug for each row, and one for the edge within the column. The final state, a closed cycle, is empty.
type State = Vec<u8>;

fn find_matching_bracket(plugs: &[u8], mut index: usize) -> usize {
    let direction = if plugs[index] == OPEN { 1 } else { -1 };
    let mut depth = 0;
    loop {
        depth += [0, 1, -1][usize::from(plugs[index])];
        if depth == 0 {
            return index;
        }
        index = index.wrapping_add_signed(direction);
    }
}

/// Visits each state that is reachable from `plugs` through the cells of one column from `row` on.
fn visit_successors(mut plugs: State, row: usize, visit: &mut impl FnMut(State)) {
    let width = plugs.len() - 1;
    if row == width {
        plugs.rotate_right(1);
        if plugs[0] == 0 {
            visit(plugs);
        }
        return;
    }
    let outgoing_plugs: &[[u8; 2]] = match [plugs[row], plugs[row + 1]] {
        [0, 0] => &[[OPEN, CLOSE]],
        [0, plug] | [plug, 0] => &[[plug, 0], [0, plug]],
        [OPEN, CLOSE] => {
            if row + 1 == width && plugs[..row].iter().all(|&plug| plug == 0) {
                visit(State::new());
            }
            return;
        }
        [first, second] => {
            if first == second {
                let inner_index = find_matching_bracket(&plugs, row + usize::from(first == OPEN));
                plugs[inner_index] = first;
            }
            &[[0, 0]]
        }
    };
    for pair in outgoing_plugs {
        let mut successor = plugs.clone();
        successor[row..row + 2].copy_from_slice(pair);
        visit_successors(successor, row + 1, visit);
    }
}

fn build_transfer_matrix(width: usize) -> Vec<Vec<u32>> {
    let mut states = vec![State::new(), vec![0; width + 1]];
    let mut indices: HashMap<State, usize> = states.iter().cloned().zip(0..).collect();
    let mut transitions = Vec::new();
    for source in INITIAL_INDEX.. {
        let Some(state) = states.get(source).cloned() else { break };
        visit_successors(state, 0, &mut |successor| {
            let target = indices.entry(successor).or_insert_with_key(|successor| {
                states.push(successor.clone());
                states.len() - 1
            });
            transitions.push((source, *target));
        });
    }
    let mut matrix = vec![vec![0; states.len()]; states.len()];
    for (source, target) in transitions {
        matrix[source][target] += 1;
    }
    matrix
}

fn multiply_row(row: &[u32], matrix: &[Vec<u32>], modulus: u64) -> Vec<u32> {
    let mut sums = vec![0_u64; row.len()];
    // Subtracting this multiple of `modulus` after every 8 products keeps each sum below 2^64.
    let reduction = 8 * modulus * modulus;
    dispatch!(Level::new(), _ => {
        for (index, (&factor, terms)) in row.iter().zip(matrix).filter(|(factor, _)| **factor != 0).enumerate() {
            sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += u64::from(factor) * u64::from(term));
            if index % 8 == 7 {
                sums.iter_mut().for_each(|sum| *sum = (*sum).min(sum.wrapping_sub(reduction)));
            }
        }
    });
    sums.into_iter().map(|sum| (sum % modulus) as u32).collect()
}

fn main() {
    let parse_number = |text: String| text.parse().unwrap_or_else(|_| panic!("`{text}` is not an integer"));
    let numbers: Vec<u64> = std::env::args().skip(1).map(parse_number).collect();
    let [width, mut length, modulus] = numbers[..] else {
        panic!("expected WIDTH LENGTH MODULUS, got {numbers:?}")
    };

    let mut matrix = build_transfer_matrix(width as usize);
    let mut counts = vec![0; matrix.len()];
    counts[INITIAL_INDEX] = 1;
    while length > 0 {
        if length % 2 == 1 {
            counts = multiply_row(&counts, &matrix, modulus);
        }
        length /= 2;
        if length > 0 {
            matrix = matrix.iter().map(|row| multiply_row(row, &matrix, modulus)).collect();
        }
    }
    println!("{}", counts[FINAL_INDEX]);
}
