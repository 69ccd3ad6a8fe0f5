//! The rotations and reflections of the cubic lattice. Every other lattice embeds in it with all its own.

/// A point of the cubic lattice, or an offset between two.
pub type Point = [isize; 3];

/// A permutation of the axes, of which some are reversed. It fixes the origin.
#[derive(Clone, Copy)]
pub struct Isometry {
    axes: [usize; 3],
    signs: [isize; 3],
}

impl Isometry {
    /// All 48, starting with the identity.
    pub fn list_all() -> impl Iterator<Item = Self> {
        const PERMUTATIONS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];
        PERMUTATIONS.into_iter().flat_map(|axes| {
            (0..8).map(move |mask| Self { axes, signs: [0, 1, 2].map(|axis| 1 - 2 * (mask >> axis & 1)) })
        })
    }

    /// Whether the determinant is 1.
    pub fn is_rotation(&self) -> bool {
        let is_even_permutation = self.axes[1] == (self.axes[0] + 1) % 3;
        is_even_permutation == (self.signs.iter().product::<isize>() == 1)
    }

    pub fn apply(self, point: Point) -> Point {
        [0, 1, 2].map(|axis| self.signs[axis] * point[self.axes[axis]])
    }
}

pub fn add_points(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

pub fn subtract_points(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}
