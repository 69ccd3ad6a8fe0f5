//! Solutions and marginals. Cells are passed to Python as row-major indices.

use plugdp::{Cell, Weight};
use pyo3::prelude::*;

use crate::convert::CellIndexer;
use crate::error::to_py_error;

/// Memory that one thread allocates is slow for another to free, so a solution is sent as one allocation.
#[pyclass(frozen, module = "plugdp._native")]
pub struct Solution {
    weight: Weight,
    /// Length-prefixed lists: the cells, the edges' endpoints, the edge IDs, and then each tile.
    lists: Vec<u32>,
    /// Empty, and so not allocated, except for a coloring.
    #[pyo3(get)]
    colors: Vec<u32>,
}

impl Solution {
    pub fn pack(solution: &plugdp::Solution, indexer: CellIndexer) -> Self {
        let plugdp::Solution { weight, cells, edges, edge_ids, tiles, colors, .. } = solution;
        let push_cells = |lists: &mut Vec<u32>, cells: &[Cell]| {
            lists.push(cells.len() as u32);
            lists.extend(cells.iter().map(|&cell| indexer.to_index(cell) as u32));
        };
        let mut lists = Vec::with_capacity(3 + cells.len() + 2 * edges.len() + edge_ids.len());
        push_cells(&mut lists, cells);
        push_cells(&mut lists, edges.as_flattened());
        lists.push(edge_ids.len() as u32);
        lists.extend(edge_ids.iter().map(|&id| id as u32));
        for tile in tiles {
            push_cells(&mut lists, tile);
        }
        Self { weight: *weight, lists, colors: colors.clone() }
    }

    pub fn unpack(&self, indexer: CellIndexer) -> plugdp::Solution {
        let to_cell = |index: u32| indexer.to_cell(index as usize);
        let to_cells = |indices: &[u32]| indices.iter().copied().map(to_cell).collect();
        let mut solution = self.copy_without_cells();
        solution.cells = to_cells(self.cells());
        solution.edges = self.edges().iter().map(|edge| edge.map(to_cell)).collect();
        solution.tiles = self.tiles().into_iter().map(to_cells).collect();
        solution
    }

    /// The weight, the edge IDs and the colors.
    pub fn copy_without_cells(&self) -> plugdp::Solution {
        let mut solution = plugdp::Solution::default();
        solution.weight = self.weight;
        solution.edge_ids = self.edge_ids().iter().map(|&id| id as usize).collect();
        solution.colors.clone_from(&self.colors);
        solution
    }

    fn iter_lists(&self) -> impl Iterator<Item = &[u32]> {
        let mut remaining = &self.lists[..];
        std::iter::from_fn(move || {
            let length = *remaining.split_off_first()?;
            remaining.split_off(..length as usize)
        })
    }
}

#[pymethods]
impl Solution {
    /// Used by pickle, and to relabel the weight in a drawing. Stored pickles may lack `colors`.
    #[new]
    #[pyo3(signature = (weight, lists, colors = Vec::new()))]
    fn new(weight: &str, lists: Vec<u32>, colors: Vec<u32>) -> PyResult<Self> {
        Ok(Self { weight: Weight::from_str_exact(weight).map_err(to_py_error)?, lists, colors })
    }

    fn __getnewargs__(&self) -> (String, &[u32], &[u32]) {
        (self.weight(), &self.lists, &self.colors)
    }

    #[getter]
    fn weight(&self) -> String {
        self.weight.to_string()
    }

    #[getter]
    fn cells(&self) -> &[u32] {
        self.iter_lists().next().unwrap_or_default()
    }

    #[getter]
    fn edges(&self) -> &[[u32; 2]] {
        self.iter_lists().nth(1).unwrap_or_default().as_chunks().0
    }

    #[getter]
    fn edge_ids(&self) -> &[u32] {
        self.iter_lists().nth(2).unwrap_or_default()
    }

    #[getter]
    fn tiles(&self) -> Vec<&[u32]> {
        self.iter_lists().skip(3).collect()
    }
}

#[pyclass(frozen, module = "plugdp._native")]
pub struct Heat {
    #[pyo3(get)]
    pub cells: Vec<(usize, f64)>,
    #[pyo3(get)]
    pub edges: Vec<([usize; 2], f64)>,
    pub inner: plugdp::Heat,
}

impl Heat {
    pub fn new(inner: plugdp::Heat, indexer: CellIndexer) -> Self {
        let to_index = |cell| indexer.to_index(cell);
        let cells = inner.cells.iter().map(|&(cell, fraction)| (to_index(cell), fraction)).collect();
        let edges = inner.edges.iter().map(|&(edge, fraction)| (edge.map(to_index), fraction)).collect();
        Self { cells, edges, inner }
    }
}
