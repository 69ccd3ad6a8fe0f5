//! The dense elimination of one front, with pivots of one or two rows.
//!
//! It is left-looking: the assembled entries never change, and the current entry at `(i, j)` is the assembled one plus
//! the dot product of row `i` of `multipliers` and row `j` of `columns`. So each entry is reduced only once.

use super::matrix::Symmetry;
use super::plan::count_triangle_entries;
use super::ring::Ring;
use crate::error::Result;
use crate::runtime::Runtime;

/// The lower triangle of a dense matrix, row by row.
#[derive(Default)]
pub struct Triangle<E> {
    /// The position of each row in the order of elimination.
    pub positions: Vec<u32>,
    pub entries: Vec<E>,
}

impl<E> Triangle<E> {
    pub fn get_row_mut(&mut self, row: usize) -> &mut [E] {
        &mut self.entries[count_triangle_entries(row)..][..=row]
    }

    pub fn get_row(&self, row: usize) -> &[E] {
        &self.entries[count_triangle_entries(row)..][..=row]
    }
}

/// Eliminates the fronts of one matrix in turn, and reuses its buffers.
pub struct FrontEliminator<'a, R: Ring> {
    ring: &'a R,
    is_skew: bool,
    pub assembled: Triangle<R::Element>,
    /// The product of the values of all pivots so far, and the positions of their rows in order.
    pub pivot_product: R::Element,
    pub pivot_positions: Vec<u32>,
    /// The assembled row at each index. The first `eliminated_count` are eliminated.
    order: Vec<usize>,
    eliminated_count: usize,
    /// Two panels, each with a row of `stride` elements for each index, and a column for each eliminated row.
    columns: Vec<R::Element>,
    multipliers: Vec<R::Element>,
    stride: usize,
    /// The current columns of the pivot's rows, from index `eliminated_count`.
    pivot_columns: [Vec<R::Element>; 2],
    scratch: Vec<R::Element>,
}

impl<'a, R: Ring> FrontEliminator<'a, R> {
    pub fn new(ring: &'a R, symmetry: Symmetry) -> Self {
        Self {
            ring,
            is_skew: symmetry == Symmetry::Skew,
            assembled: Triangle::default(),
            pivot_product: ring.one(),
            pivot_positions: Vec::new(),
            order: Vec::new(),
            eliminated_count: 0,
            columns: Vec::new(),
            multipliers: Vec::new(),
            stride: 0,
            pivot_columns: Default::default(),
            scratch: Vec::new(),
        }
    }

    /// Eliminates what it can of the first `candidate_count` rows of `assembled`, and returns the Schur complement.
    /// The delayed rows come first in that. Over a field, they are 0 in each other's columns.
    pub fn eliminate(&mut self, candidate_count: usize, runtime: &Runtime) -> Result<Triangle<R::Element>> {
        let size = self.assembled.positions.len();
        self.order.clear();
        self.order.extend(0..size);
        self.eliminated_count = 0;
        self.stride = candidate_count;
        for panel in [&mut self.columns, &mut self.multipliers] {
            panel.reserve_exact((size * candidate_count).saturating_sub(panel.len()));
            panel.resize(panel.len().max(size * candidate_count), R::Element::default());
        }
        let mut candidate_end = candidate_count;
        while self.eliminated_count < candidate_end {
            runtime.check_cancelled()?;
            if !self.try_next_pivot(candidate_end) {
                candidate_end -= 1;
                self.swap_indices(self.eliminated_count, candidate_end);
            }
        }

        let start = self.eliminated_count;
        let positions = self.order[start..].iter().map(|&row| self.assembled.positions[row]).collect();
        let mut entries = Vec::with_capacity(count_triangle_entries(size - start));
        for index in start..size {
            runtime.check_cancelled()?;
            let row_start = entries.len();
            let reordered_columns = start..candidate_count.min(index + 1);
            entries.extend(reordered_columns.map(|column| self.get_assembled(index, column)));
            entries
                .extend_from_slice(self.assembled.get_row(index).get(candidate_count..).unwrap_or_default());
            let multipliers = &self.multipliers[index * self.stride..][..start];
            self.ring.add_dots(
                &mut entries[row_start..],
                multipliers,
                &self.columns[start * self.stride..],
                self.stride,
            );
        }
        Ok(Triangle { positions, entries })
    }

    /// Eliminates the next row, alone or with another one before `candidate_end`, if that gives an invertible pivot.
    fn try_next_pivot(&mut self, candidate_end: usize) -> bool {
        let ring = self.ring;
        let start = self.eliminated_count;
        self.compute_column(0);
        let a = self.pivot_columns[0][0];
        if !self.is_skew
            && let Some(inverse) = ring.invert(a)
        {
            self.apply_pivot(a, [[ring.negate(inverse)]]);
            return true;
        }
        for partner in start + 1..candidate_end {
            // With the sign s of the symmetry, the pivot has the rows (a, sb) and (b, c).
            let b = self.pivot_columns[0][partner - start];
            if b == R::Element::default() {
                continue;
            }
            let mut c = [self.get_assembled(partner, partner)];
            self.add_updates(&mut c, partner, partner);
            let mirrored_b = ring.negate_if(self.is_skew, b);
            let determinant = ring.add(ring.multiply(a, c[0]), ring.negate(ring.multiply(b, mirrored_b)));
            let Some(inverse) = ring.invert(determinant) else { continue };
            self.swap_indices(start + 1, partner);
            self.pivot_columns[0].swap(1, partner - start);
            self.compute_column(1);
            let scale = ring.negate_if(!self.is_skew, inverse);
            let adjugate = [[c[0], ring.negate(mirrored_b)], [ring.negate(b), a]];
            let value = if self.is_skew { mirrored_b } else { determinant };
            self.apply_pivot(value, adjugate.map(|row| row.map(|entry| ring.multiply(entry, scale))));
            return true;
        }
        false
    }

    /// Eliminates the next `N` rows. `scaled_inverse` is the inverse of their pivot, times -s.
    fn apply_pivot<const N: usize>(&mut self, value: R::Element, scaled_inverse: [[R::Element; N]; N]) {
        let start = self.eliminated_count;
        let end = start + N;
        for offset in 0..N {
            self.scratch.clear();
            self.scratch.resize(self.order.len() - end, R::Element::default());
            for (column, factors) in self.pivot_columns.iter().zip(&scaled_inverse) {
                if factors[offset] != R::Element::default() {
                    self.ring.add_multiple(&mut self.scratch, factors[offset], &column[N..]);
                }
            }
            for ((index, &multiplier), &entry) in
                (end..).zip(&self.scratch).zip(&self.pivot_columns[offset][N..])
            {
                self.multipliers[index * self.stride + start + offset] = multiplier;
                self.columns[index * self.stride + start + offset] = entry;
            }
        }
        self.pivot_product = self.ring.multiply(self.pivot_product, value);
        self.pivot_positions.extend(self.order[start..end].iter().map(|&row| self.assembled.positions[row]));
        self.eliminated_count = end;
    }

    /// Sets `pivot_columns[offset]` to the current column at `offset` after the eliminated ones.
    fn compute_column(&mut self, offset: usize) {
        let start = self.eliminated_count;
        let mut column = std::mem::take(&mut self.pivot_columns[offset]);
        column.clear();
        column.extend((start..self.order.len()).map(|index| self.get_assembled(index, start + offset)));
        self.add_updates(&mut column, start, start + offset);
        self.pivot_columns[offset] = column;
    }

    /// Turns assembled `entries` of `column`, from `first_index` down, into current ones.
    fn add_updates(&self, entries: &mut [R::Element], first_index: usize, column: usize) {
        let vector = &self.columns[column * self.stride..][..self.eliminated_count];
        self.ring.add_dots(entries, vector, &self.multipliers[first_index * self.stride..], self.stride);
    }

    #[inline(always)]
    fn get_assembled(&self, index: usize, column: usize) -> R::Element {
        let row = self.order[index];
        let column = self.order[column];
        let entry = self.assembled.entries[count_triangle_entries(row.max(column)) + row.min(column)];
        self.ring.negate_if(self.is_skew && row < column, entry)
    }

    fn swap_indices(&mut self, low: usize, high: usize) {
        if low < high {
            self.order.swap(low, high);
            for panel in [&mut self.columns, &mut self.multipliers] {
                let (before, after) = panel.split_at_mut(high * self.stride);
                let length = self.eliminated_count;
                before[low * self.stride..][..length].swap_with_slice(&mut after[..length]);
            }
        }
    }
}
