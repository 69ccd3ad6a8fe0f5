//! Converts an index map into the form from which each target gathers its sources, so that it has one writer.
//!
//! The targets are cut into slices. A directory has the offset and the maximum fan-in of each slice.
//! Row `d` of a slice has the `d`-th source of each target, or [`NONE`].

use crate::kernel::NONE;

/// The directory and the rows of the map with `pairs`, for `target_len` targets in slices of `slice_len`. Offsets are
/// from the start of the directory.
pub fn encode_map(pairs: &[[u32; 2]], target_len: usize, slice_len: usize) -> Vec<u32> {
    let mut fan_ins = vec![0_u32; target_len];
    for &[_, target] in pairs {
        fan_ins[target as usize] += 1;
    }
    let mut words = Vec::new();
    let mut end = 2 * target_len.div_ceil(slice_len);
    for slice in fan_ins.chunks(slice_len) {
        let max_fan_in = slice.iter().copied().max().unwrap_or(0);
        words.extend([end as u32, max_fan_in]);
        end += max_fan_in as usize * slice.len();
    }
    words.resize(end, NONE);
    let slice_shift = slice_len.ilog2();
    for &[source, target] in pairs {
        let target = target as usize;
        let slice = target >> slice_shift;
        let first_target = slice << slice_shift;
        let row_len = slice_len.min(target_len - first_target);
        fan_ins[target] -= 1;
        let row_start = words[2 * slice] as usize + fan_ins[target] as usize * row_len;
        words[row_start + target - first_target] = source;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encode_map_pads_each_slice_to_its_own_max_fan_in() {
        let pairs = [[0, 1], [1, 4], [2, 1], [3, 0]];
        assert_eq!(encode_map(&pairs, 5, 2), [6, 2, 10, 0, 10, 1, 3, 2, NONE, 0, 1]);
    }
}
