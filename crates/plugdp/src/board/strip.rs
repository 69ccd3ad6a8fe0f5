//! Boards as members of a sequence: the same cross-section at other lengths.

use plugdp_core::cell::Cell;

use super::definition::{Board, Feature};
use super::lattice::Lattice;
use super::place::Place;

impl Board {
    /// A plain board on the same lattice, with `length` along each of `axes` and no variable side.
    pub(crate) fn with_length(&self, axes: impl IntoIterator<Item = usize>, length: usize) -> Self {
        let mut sides = self.sides;
        for axis in axes {
            sides[axis] = length;
        }
        Self::cuboid(sides[0], sides[1], sides[2]).lattice(self.lattice).wrap(self.wrap)
    }

    /// The axes whose side is `n`.
    pub(crate) fn variable_axes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..3).filter(|&axis| self.is_variable_side[axis])
    }

    pub(crate) fn has_blocked_cells(&self) -> bool {
        self.cells_with_feature(Feature::Blocked).next().is_some()
    }

    /// The period of the lattice along `axis`, in lines, if it is periodic.
    pub(crate) fn period(&self, axis: usize) -> Option<usize> {
        match self.lattice {
            Lattice::Triangle => None,
            Lattice::Hex | Lattice::Honeycomb if axis == 1 => Some(2),
            _ => Some(1),
        }
    }

    /// The maximum difference between the coordinates of adjacent cells.
    pub(crate) fn max_edge_span(&self) -> usize {
        if self.lattice == Lattice::Knight { 2 } else { 1 }
    }
}

impl Place {
    /// The coordinate along `axis`, or `None` for a corner.
    pub(crate) fn coordinate_mut(&mut self, axis: usize) -> Option<&mut usize> {
        let Self::At(Cell { row, col, layer }) = self else { return None };
        [row, col, layer].into_iter().nth(axis)
    }
}
