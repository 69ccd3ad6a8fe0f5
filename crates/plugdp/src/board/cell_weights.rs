//! The weights of a board's cells.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use plugdp_core::cell::Cell;

use crate::weight::Weight;

/// A map from cells to weights. Two are equal if they have the same entries, however those are stored.
#[derive(Clone, Default)]
pub struct CellWeights {
    /// At most one of the two has entries.
    sparse: BTreeMap<Cell, Weight>,
    dense: Option<Arc<WeightGrid>>,
}

/// The weights of one layer, in which many cells can share one stored value.
pub struct WeightGrid {
    width: usize,
    pub values: Vec<Weight>,
    /// For each cell in reading order, an index into `values`, or `NO_WEIGHT`.
    indices: Vec<u32>,
}

const NO_WEIGHT: u32 = u32::MAX;

impl WeightGrid {
    /// An upper bound on the memory for each cell, if all values differ.
    pub const BYTES_PER_CELL: usize = size_of::<u32>() + 2 * size_of::<Weight>();

    /// A grid with no weight.
    pub fn new(height: usize, width: usize) -> Self {
        Self { width, values: Vec::new(), indices: vec![NO_WEIGHT; height * width] }
    }

    /// Gives a cell the weight at `value_index` in `values`.
    pub fn assign(&mut self, (row, col): (usize, usize), value_index: usize) {
        self.indices[row * self.width + col] = value_index as u32;
    }

    fn iter(&self) -> impl Iterator<Item = (Cell, Weight)> {
        self.indices.chunks(self.width.max(1)).enumerate().flat_map(move |(row, indices)| {
            let entries = indices.iter().enumerate().filter(|&(_, &index)| index != NO_WEIGHT);
            entries.map(move |(col, &index)| ((row, col).into(), self.values[index as usize]))
        })
    }
}

impl From<WeightGrid> for CellWeights {
    fn from(grid: WeightGrid) -> Self {
        let has_weights = grid.iter().next().is_some();
        Self { sparse: BTreeMap::new(), dense: has_weights.then(|| Arc::new(grid)) }
    }
}

impl CellWeights {
    pub fn is_empty(&self) -> bool {
        self.sparse.is_empty() && self.dense.is_none()
    }

    pub fn get(&self, cell: Cell) -> Option<Weight> {
        let Some(grid) = &self.dense else { return self.sparse.get(&cell).copied() };
        let row = grid.indices.chunks(grid.width).nth(cell.row).filter(|_| cell.layer == 0)?;
        grid.values.get(*row.get(cell.col)? as usize).copied()
    }

    /// The entries in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Weight)> {
        let sparse_entries = self.sparse.iter().map(|(&cell, &weight)| (cell, weight));
        self.dense.iter().flat_map(|grid| grid.iter()).chain(sparse_entries)
    }

    /// The entries as a map that can be changed.
    pub fn to_mut(&mut self) -> &mut BTreeMap<Cell, Weight> {
        if let Some(grid) = self.dense.take() {
            self.sparse = grid.iter().collect();
        }
        &mut self.sparse
    }

    /// `bytes_per_entry` is that of a B-tree.
    pub fn estimate_bytes(&self, bytes_per_entry: usize) -> usize {
        let measure_grid =
            |grid: &WeightGrid| size_of_val(&grid.indices[..]) + grid.values.capacity() * size_of::<Weight>();
        bytes_per_entry * self.sparse.len() + self.dense.as_deref().map_or(0, measure_grid)
    }
}

impl PartialEq for CellWeights {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for CellWeights {}

impl fmt::Debug for CellWeights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
