//! Random components of test cases. The output for a seed depends on the order of the calls to `rng`.

use std::fmt::Display;

use plugdp::{Cache, Settings};
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

pub struct CaseGenerator {
    pub rng: ChaCha8Rng,
    /// For the queries that construct and filter cases.
    pub settings: Settings,
    pub cache: Cache,
    /// The fraction of the range of a side, from its minimum to the judge's limit, that is used.
    scale: f64,
    /// Whether sides are at the judge's limit, or just below it.
    is_at_limits: bool,
}

impl CaseGenerator {
    pub fn new(seed: u64, scale: f64, settings: &Settings) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            settings: settings.clone(),
            cache: Cache::default(),
            scale,
            is_at_limits: false,
        }
    }

    pub fn at_limits(seed: u64, settings: &Settings) -> Self {
        Self { is_at_limits: true, ..Self::new(seed, 1.0, settings) }
    }

    /// A side from `min` to the judge's limit `max`.
    pub fn sample_side(&mut self, min: usize, max: usize) -> usize {
        let upper = min + ((max - min) as f64 * self.scale).ceil() as usize;
        // Some problems have no solution on a board of exactly the maximum size.
        let lower = if self.is_at_limits { max - usize::from(self.rng.random_bool(0.2)) } else { min };
        self.rng.random_range(lower..=upper)
    }

    /// A length up to `max`, from a log-uniform distribution.
    pub fn sample_length(&mut self, max: usize) -> usize {
        let exponent = if self.is_at_limits {
            self.rng.random_range(0.99..=1.0)
        } else {
            self.scale.powi(2) * self.rng.random::<f64>()
        };
        ((max as f64).powf(exponent) as usize + self.rng.random_range(0..3)).min(max)
    }

    /// Whether each cell is blocked, in row-major order. At least one cell is open.
    ///
    /// Most cells are blocked in adjacent pairs, which keeps the chessboard colours balanced.
    pub fn sample_blocked_mask(&mut self, rows: usize, cols: usize) -> Vec<bool> {
        const PARTNER_OFFSETS: [(usize, usize); 5] = [(0, 1), (1, 0), (0, 1), (1, 0), (0, 0)];
        let mut mask = vec![false; rows * cols];
        let max_pair_count = if self.is_at_limits { 4 } else { 1 + mask.len() / 8 };
        for _ in 0..self.rng.random_range(0..=max_pair_count) {
            let row = self.rng.random_range(0..rows);
            let col = self.rng.random_range(0..cols);
            let (row_offset, col_offset) = PARTNER_OFFSETS.choose(&mut self.rng).unwrap_or(&(0, 0));
            mask[row * cols + col] = true;
            mask[(row + row_offset).min(rows - 1) * cols + (col + col_offset).min(cols - 1)] = true;
        }
        mask[0] &= mask.contains(&false);
        mask
    }

    /// The lines of a map with the symbols `open` and `blocked`, and `separator` between its cells.
    pub fn sample_map(
        &mut self,
        rows: usize,
        cols: usize,
        open: char,
        blocked: char,
        separator: &str,
    ) -> String {
        let mask = self.sample_blocked_mask(rows, cols);
        format_grid(
            mask.into_iter().map(|is_blocked| if is_blocked { blocked } else { open }),
            cols,
            separator,
        )
    }

    /// Numbers from a random subrange of `min..=max`, so that some grids are all high, all low or full of ties.
    pub fn sample_numbers(&mut self, count: usize, min: i64, max: i64) -> Vec<i64> {
        let pivot = self.rng.random_range(min..=max);
        let ranges = [min..=max, min..=max, min..=pivot, pivot..=max];
        let range = &ranges[self.rng.random_range(0..ranges.len())];
        (0..count).map(|_| self.rng.random_range(range.clone())).collect()
    }
}

/// Formats `cells` in lines of `cols`, with `separator` between the cells of a line.
pub fn format_grid(cells: impl IntoIterator<Item = impl Display>, cols: usize, separator: &str) -> String {
    let cells: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
    cells.chunks(cols).map(|row| row.join(separator) + "\n").collect()
}
