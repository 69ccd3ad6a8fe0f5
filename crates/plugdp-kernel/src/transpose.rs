//! Transposes between separate rows and the lanes of vectors, one tile at a time.
//!
//! A tile has one machine vector from each row, and at most as many rows as that vector has words, so it stays in
//! CPU registers. Each round of the perfect shuffle halves the distance between the words of one result vector.

use fearless_simd::{Simd, prelude::*};

use crate::simd::dispatch;
use crate::word::Word;

/// The number of words in the widest machine vector.
pub const MAX_TILE_SIDE: usize = 8;

/// Sets `vectors[i][lane]` to `rows[lane][i]`.
#[inline(always)]
pub fn transpose_into_lanes<S: Simd, T: Word, const L: usize>(
    simd: S,
    rows: [&[T]; L],
    vectors: &mut [[T; L]],
) {
    let len = vectors.len();
    let side = T::Vector::<S>::LEN;
    if len < side {
        for (index, vector) in vectors.iter_mut().enumerate() {
            for (word, row) in vector.iter_mut().zip(&rows) {
                *word = row[index];
            }
        }
        return;
    }
    let height = L.min(side);
    let rows = rows.map(|row| &row[..len]);
    // The last tile overlaps its predecessor, which is faster than a scalar remainder loop.
    for start in (0..len).step_by(side).map(|start| start.min(len - side)) {
        let words = vectors[start..][..side].as_flattened_mut();
        for first_lane in (0..L).step_by(side) {
            let mut tile = [T::Vector::splat(simd, T::zeroed()); MAX_TILE_SIDE];
            for row in 0..height {
                tile[row] = T::Vector::from_slice(simd, &rows[first_lane + row][start..][..side]);
            }
            for _ in 0..height.ilog2() {
                let old = tile;
                for row in 0..height / 2 {
                    (tile[2 * row], tile[2 * row + 1]) = old[row].interleave(old[row + height / 2]);
                }
            }
            for row in 0..height {
                tile[row].store_slice(&mut words[row * L.max(side) + first_lane..][..side]);
            }
        }
    }
}

/// Sets `rows[lane * stride + i]` to `vectors[i][lane]`.
#[inline(never)]
pub fn transpose_into_rows<T: Word, const L: usize>(vectors: &[[T; L]], rows: &mut [T], stride: usize) {
    dispatch!(simd => transpose_tiles_into_rows(simd, vectors, rows, stride));
}

#[inline(always)]
fn transpose_tiles_into_rows<S: Simd, T: Word, const L: usize>(
    simd: S,
    vectors: &[[T; L]],
    rows: &mut [T],
    stride: usize,
) {
    let side = T::Vector::<S>::LEN;
    let height = L.min(side);
    for (start, vectors) in (0..).step_by(side).zip(vectors.chunks_exact(side)) {
        let words = vectors.as_flattened();
        for first_lane in (0..L).step_by(side) {
            let mut tile = [T::Vector::splat(simd, T::zeroed()); MAX_TILE_SIDE];
            for (row, vector) in tile[..height].iter_mut().enumerate() {
                *vector = T::Vector::from_slice(simd, &words[row * L.max(side) + first_lane..][..side]);
            }
            for _ in 0..height.ilog2() {
                let old = tile;
                for row in 0..height / 2 {
                    (tile[row], tile[row + height / 2]) = old[2 * row].deinterleave(old[2 * row + 1]);
                }
            }
            for row in 0..height {
                tile[row].store_slice(&mut rows[(first_lane + row) * stride + start..][..side]);
            }
        }
    }
    let tiled_len = vectors.len() / side * side;
    for (index, vector) in (tiled_len..).zip(&vectors[tiled_len..]) {
        for lane in 0..L {
            rows[lane * stride + index] = vector[lane];
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;
    use std::fmt::Debug;

    use super::*;

    fn check_transposes<T: Word + From<u16> + Debug + PartialEq, const L: usize>(simd: impl Simd) {
        let padding = T::from(u16::MAX);
        for len in 0..=3 * MAX_TILE_SIDE + 1 {
            let expected: Vec<[T; L]> =
                (0..len).map(|i| from_fn(|lane| T::from((100 * lane + i) as u16))).collect();
            let rows: [Vec<T>; L] = from_fn(|lane| expected.iter().map(|vector| vector[lane]).collect());
            let mut vectors = vec![[padding; L]; len];
            transpose_into_lanes(simd, rows.each_ref().map(Vec::as_slice), &mut vectors);
            assert_eq!(vectors, expected, "L = {L}, len = {len}");

            let mut padded_rows = vec![padding; L * (len + 1)];
            transpose_tiles_into_rows(simd, &vectors, &mut padded_rows, len + 1);
            let expected_rows = rows.map(|row| [row, vec![padding]].concat()).concat();
            assert_eq!(padded_rows, expected_rows, "L = {L}, len = {len}");
        }
    }

    fn check_both_word_types<const L: usize>(simd: impl Simd) {
        check_transposes::<u32, L>(simd);
        check_transposes::<u64, L>(simd);
    }

    #[test]
    fn transposes_match_scalar_indexing_for_every_lane_count_and_remainder() {
        for level in [fearless_simd::Level::baseline(), fearless_simd::Level::new()] {
            fearless_simd::dispatch!(level, simd => {
                check_both_word_types::<1>(simd);
                check_both_word_types::<2>(simd);
                check_both_word_types::<4>(simd);
                check_both_word_types::<8>(simd);
                check_both_word_types::<32>(simd);
                check_transposes::<u32, 16>(simd);
                check_transposes::<u32, 64>(simd);
            });
        }
    }
}
