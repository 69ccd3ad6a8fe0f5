//! The layout of a plan that covers a regular board of every length.
//!
//! ```text
//!     head ─┬─ body line 0 ─┬─ body line 1 ─┐
//!           │╲              │               │     and back to line 0
//!           │ ╰─────────────│───────────────╯
//!           tail 0          tail 1
//! ```

use std::ops::Range;

/// The positions of a strip's steps: the head, then the body, then one tail for each line of the body.
#[derive(Clone, Copy, Debug)]
pub struct StripLayout {
    /// The number of steps in a line.
    pub steps_per_line: usize,
    /// The period of the lattice, in lines.
    pub period_lines: usize,
    /// The period of the slot assignment in lines, which is the length of the body. It is a multiple of `period`.
    pub slot_period_lines: usize,
    pub(super) head_lines: usize,
    pub(super) tail_lines: usize,
}

impl StripLayout {
    /// The length in lines of the head followed directly by a tail.
    pub fn min_line_count(self) -> usize {
        self.head_lines + self.tail_lines
    }

    pub fn head(self) -> Range<usize> {
        self.line_positions(0, self.head_lines)
    }

    pub fn body_line(self, line_index: usize) -> Range<usize> {
        self.line_positions(self.head_lines + line_index, 1)
    }

    /// The steps that end the strip instead of body line `line_index`.
    pub fn tail(self, line_index: usize) -> Range<usize> {
        self.line_positions(
            self.head_lines + self.slot_period_lines + line_index * self.tail_lines,
            self.tail_lines,
        )
    }

    /// The slot that corresponds to `slot` one lattice period earlier.
    pub fn previous_period_slot(self, slot: usize) -> usize {
        let cyclic_slot_count = self.slot_period_lines * self.steps_per_line;
        if slot >= cyclic_slot_count {
            return slot;
        }
        (slot + cyclic_slot_count - self.period_lines * self.steps_per_line) % cyclic_slot_count
    }

    fn line_positions(self, first_line: usize, line_count: usize) -> Range<usize> {
        first_line * self.steps_per_line..(first_line + line_count) * self.steps_per_line
    }
}
