//! The vertex labels that say where a path may start and end.

use crate::graph::Direction;

/// Bit 0 of a label is [`Subdivided::MIDPOINT`](super::Subdivided::MIDPOINT).
const SHIFT: u32 = 1;

/// The label of a vertex. It is 0 if a path may both start and end there, which is the default.
pub fn encode_end_label(can_start: bool, can_end: bool) -> u32 {
    let to_exclusion =
        |is_allowed: bool, direction: Direction| if is_allowed { 0 } else { direction.to_mask() };
    (to_exclusion(can_start, Direction::Outgoing) | to_exclusion(can_end, Direction::Incoming)) << SHIFT
}

/// The mask of the directions that the only edge of a vertex with `label` may have: outgoing where a path starts, and
/// incoming where it ends.
pub(super) fn decode_end_label(label: u32) -> u32 {
    !(label >> SHIFT) & Direction::ALL_MASK
}
