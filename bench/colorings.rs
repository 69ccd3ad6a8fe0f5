//! Counts the 3-colorings of a grid modulo a prime, with one dense, in-place, vectorised loop. It shares no code with
//! the library.
//!
//! Usage: colorings colors|differences ROWS COLS

use fearless_simd::{Level, dispatch};

const PRIME: u64 = 4_611_686_018_427_387_847;

#[inline(always)]
fn add(a: u64, b: u64) -> u64 {
    let sum = a + b;
    sum.min(sum.wrapping_sub(PRIME))
}

/// The general method: digit `j` of a state, in base 3, is the color of the last cell of column `j`.
///
/// A state in which two neighbours agree has the value 0, so the blocks with such a pair in their high digits are
/// skipped.
#[inline(always)]
fn count_by_colors(row_count: usize, col_count: usize) -> u64 {
    let is_proper = |state: usize, len: usize| {
        let digits = std::iter::successors(Some(state), |rest| Some(rest / 3));
        digits.take(len.saturating_sub(1)).all(|rest| rest % 3 != rest / 3 % 3)
    };
    let mut layer = Vec::from_iter(
        (0..3_usize.pow(col_count as u32)).map(|state| u64::from(is_proper(state, col_count))),
    );
    // The columns go from the highest digit to the lowest, so the new cells of a row are the high digits.
    for _ in 1..row_count {
        let mut prefixes = vec![0];
        for col in 0..col_count {
            let stride = 3_usize.pow((col_count - 1 - col) as u32);
            let mut next_prefixes = Vec::with_capacity(3 * prefixes.len());
            for prefix in prefixes {
                let (first, rest) = layer[3 * prefix * stride..][..3 * stride].split_at_mut(stride);
                let (second, third) = rest.split_at_mut(stride);
                let masks = [0, 1, 2].map(|color| if col > 0 && color == prefix % 3 { 0 } else { u64::MAX });
                for ((a, b), c) in first.iter_mut().zip(second).zip(third) {
                    [*a, *b, *c] = [add(*b, *c) & masks[0], add(*a, *c) & masks[1], add(*a, *b) & masks[2]];
                }
                next_prefixes
                    .extend((0..3).filter(|&color| masks[color] != 0).map(|color| 3 * prefix + color));
            }
            prefixes = next_prefixes;
        }
    }
    layer.into_iter().fold(0, add)
}

/// The method for exactly three colors, in which every state is valid. Neighbours differ by 1 or -1 modulo 3, and
/// bit `j` of a state is the sign of that difference at edge `j` of a staircase path across the grid.
#[inline(always)]
fn count_by_differences(row_count: usize, col_count: usize) -> u64 {
    let mut layer = vec![3; 1 << col_count];
    let half_len = layer.len() / 2;
    for _ in 1..row_count {
        // The edge down from the first cell of a row has either sign.
        for state in (0..half_len).rev() {
            [layer[2 * state], layer[2 * state + 1]] = [layer[state]; 2];
        }
        // A new cell has two colors to choose from exactly if its two neighbours agree.
        for bit in 0..col_count - 1 {
            for block in layer.chunks_exact_mut(4 << bit) {
                let (up_down, down_up) = block[1 << bit..3 << bit].split_at_mut(1 << bit);
                for (a, b) in up_down.iter_mut().zip(down_up) {
                    [*a, *b] = [add(*a, *b); 2];
                }
            }
        }
        let (low, high) = layer.split_at_mut(half_len);
        low.iter_mut().zip(high).for_each(|(a, b)| *a = add(*a, *b));
    }
    layer[..half_len].iter().copied().fold(0, add)
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [method, rows, cols] = &arguments[..] else { panic!("expected METHOD ROWS COLS, got {arguments:?}") };
    let [row_count, col_count] =
        [rows, cols].map(|text| text.parse().unwrap_or_else(|_| panic!("`{text}` is not an integer")));
    let count = match method.as_str() {
        "colors" => dispatch!(Level::new(), _simd => count_by_colors(row_count, col_count)),
        "differences" => dispatch!(Level::new(), _simd => count_by_differences(row_count, col_count)),
        _ => panic!("`{method}` is not a method; use `colors` or `differences`"),
    };
    println!("{count}");
}
