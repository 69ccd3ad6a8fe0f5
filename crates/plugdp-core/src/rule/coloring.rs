//! Proper vertex colorings.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::join::{Join, unite_marks};
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::plan::{Site, Step};

/// A color for each vertex that differs from those of its neighbours, as a [`Choice::label`] from 1.
///
/// The mark of a vertex is the set of the colors of its eliminated neighbours. On a square grid that is one color, and
/// differs from the next, so a layer has about `(color_count - 1) ^ width` states.
pub struct Coloring {
    /// At most [`Self::MAX_COLORS`].
    pub color_count: u32,
}

impl Coloring {
    /// A mark has a bit for each color.
    pub const MAX_COLORS: u32 = 31;

    /// The [`Site::label`](super::Site::label) of an isolated vertex whose color is determined by another's.
    pub const DETERMINED: u32 = 1;
}

impl Rule for Coloring {
    fn shape(&self) -> Shape {
        let growth = f64::from(self.color_count.max(2) - 1);
        Shape { growth, first_touch_marks: growth, ..Shape::marks(1 << self.color_count) }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        if step.sites[0].label == Self::DETERMINED {
            return emit(Move { choice: Choice::vertex(true), marks, link: None });
        }
        let all_colors = (1 << self.color_count) - 1;
        for color in (0..self.color_count).filter(|color| marks.get(0) >> color & 1 == 0) {
            let exclude_color = |marks: Marks, site| {
                let excluded_colors = marks.get(site) | 1 << color;
                (excluded_colors != all_colors).then(|| marks.with(site, excluded_colors))
            };
            if let Some(marks) = (1..step.sites.len()).try_fold(marks, exclude_color) {
                emit(Move { choice: Choice::vertex(true).with_label(color + 1), marks, link: None });
            }
        }
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Coloring {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        let marks = unite_marks(marks);
        if marks.get(1).count_ones() < self.color_count {
            emit(marks, None);
        }
    }
}
