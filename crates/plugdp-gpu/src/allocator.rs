//! A best-fit allocator of extents.

use std::collections::{BTreeMap, BTreeSet};

use plugdp_core::runtime::device::{DeviceAddress, Extent};

/// The free extents. No two of them are adjacent.
#[derive(Default)]
pub struct ExtentAllocator {
    lens_by_start: BTreeMap<DeviceAddress, usize>,
    starts_by_len: BTreeSet<(usize, DeviceAddress)>,
}

impl ExtentAllocator {
    /// Takes `len` values from the shortest free extent that has them.
    pub fn allocate(&mut self, len: usize) -> Option<Extent> {
        let &(free_len, start) =
            self.starts_by_len.range((len, DeviceAddress { buffer: 0, offset: 0 })..).next()?;
        self.remove(start, free_len);
        if free_len > len {
            self.insert(get_end(start, len), free_len - len);
        }
        Some(Extent { start, len })
    }

    pub fn release(&mut self, extent: Extent) {
        let Extent { mut start, mut len } = extent;
        if let Some(&next_len) = self.lens_by_start.get(&get_end(start, len)) {
            self.remove(get_end(start, len), next_len);
            len += next_len;
        }
        if let Some((&previous_start, &previous_len)) = self.lens_by_start.range(..start).next_back()
            && get_end(previous_start, previous_len) == start
        {
            self.remove(previous_start, previous_len);
            start = previous_start;
            len += previous_len;
        }
        self.insert(start, len);
    }

    fn insert(&mut self, start: DeviceAddress, len: usize) {
        self.lens_by_start.insert(start, len);
        self.starts_by_len.insert((len, start));
    }

    fn remove(&mut self, start: DeviceAddress, len: usize) {
        self.lens_by_start.remove(&start);
        self.starts_by_len.remove(&(len, start));
    }
}

fn get_end(start: DeviceAddress, len: usize) -> DeviceAddress {
    DeviceAddress { offset: start.offset + len as u32, ..start }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn allocate_never_overlaps_and_release_restores_whole_buffers() {
        let buffers = [0, 1].map(|buffer| Extent { start: DeviceAddress { buffer, offset: 0 }, len: 100 });
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut allocator = ExtentAllocator::default();
        buffers.into_iter().for_each(|buffer| allocator.release(buffer));
        let mut is_used = [[false; 100]; 2];
        let mut set_used = |extent: Extent, expected: bool| {
            let flags =
                &mut is_used[extent.start.buffer as usize][extent.start.offset as usize..][..extent.len];
            assert!(flags.iter().all(|&flag| flag != expected), "{extent:?}");
            flags.fill(expected);
        };
        let mut extents = Vec::new();
        for _ in 0..2000 {
            if let Some(extent) = allocator.allocate(rng.random_range(1..30)) {
                set_used(extent, true);
                extents.push(extent);
            } else {
                let extent = extents.swap_remove(rng.random_range(0..extents.len()));
                set_used(extent, false);
                allocator.release(extent);
            }
        }
        extents.into_iter().for_each(|extent| allocator.release(extent));
        assert_eq!([allocator.allocate(100), allocator.allocate(100)], buffers.map(Some));
        assert_eq!(allocator.allocate(1), None);
    }
}
