//! Splits a bundle into batches and runs them. The forward sweep and the tape both use this.

use std::ops::Range;

use plugdp_kernel::{Batch, Direction, KernelContext, LANE_COUNTS, Scratch, ValueFormat, execute_batch};

use crate::block::parameters::ScratchLimits;
use crate::error::{Error, Result};
use crate::runtime::memory::format_bytes;

/// The number of lanes in the widest machine vector.
const VECTOR_LANE_COUNT: usize = 8;

/// Groups of one bundle that run in parallel lanes.
#[derive(Debug, PartialEq, Eq)]
pub struct BatchRange {
    pub groups: Range<usize>,
    pub lane_count: usize,
}

/// Splits `group_count` groups into lanes, each of which needs `lane_bytes` of registers. Each batch has as many lanes as
/// `limits` allow, and uses more than half of them.
pub fn split_into_batches(
    group_count: usize,
    format: ValueFormat,
    lane_bytes: usize,
    limits: ScratchLimits,
) -> impl Iterator<Item = BatchRange> {
    let mut start = 0;
    std::iter::from_fn(move || {
        if start == group_count {
            return None;
        }
        let is_allowed = |&lane_count: &usize| {
            let limit =
                if lane_count > VECTOR_LANE_COUNT { limits.multi_vector_bytes } else { limits.vector_bytes };
            group_count - start > format.get_group_capacity(lane_count / 2)
                && lane_count * lane_bytes <= limit
        };
        let lane_count = LANE_COUNTS.into_iter().rfind(is_allowed).unwrap_or(1);
        let groups = start..group_count.min(start + format.get_group_capacity(lane_count));
        start = groups.end;
        Some(BatchRange { groups, lane_count })
    })
}

/// Runs `batch`, and returns the maximum bit length of the counts that it produced.
pub fn run_batch(
    context: &KernelContext,
    batch: &Batch,
    direction: Direction,
    scratch: &mut Scratch,
) -> Result<u32> {
    execute_batch(context, batch, direction, scratch).map_err(|_| {
        let word_count = batch.program.scratch_len() * context.words_per_value * batch.lane_count;
        let size = format_bytes((word_count * size_of::<u64>()) as u64);
        Error::too_large(format!(
            "out of memory: failed to allocate {size} of registers; reduce the frontier width"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn split_into_batches_respects_occupancy_and_scratch_limits() {
        let limits = ScratchLimits { vector_bytes: 800, multi_vector_bytes: 320 };
        let split_lanes = |group_count, fits_u32, lane_bytes| -> Vec<_> {
            split_into_batches(group_count, ValueFormat { words_per_value: 1, fits_u32 }, lane_bytes, limits)
                .map(|batch| (batch.groups, batch.lane_count))
                .collect()
        };
        assert_eq!(split_lanes(82, true, 10), [(0..64, 32), (64..80, 8), (80..82, 2)]);
        assert_eq!(split_lanes(2, true, 801), [(0..1, 1), (1..2, 1)]);
        let split = |group_count, lane_bytes| split_lanes(group_count, false, lane_bytes);
        assert_eq!(split(43, 10), [(0..32, 32), (32..40, 8), (40..43, 4)]);
        assert_eq!(split(17, 11), [(0..8, 8), (8..16, 8), (16..17, 1)]);
        assert_eq!(split(6, 101), [(0..4, 4), (4..6, 2)]);
        assert_eq!(split(2, 801), [(0..1, 1), (1..2, 1)]);
        assert_eq!(split(0, 10), []);
    }
}
