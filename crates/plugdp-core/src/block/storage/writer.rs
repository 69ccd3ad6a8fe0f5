//! Collects the new groups of one thread, in the partitions of the next window.

use foldhash::HashMap;
use plugdp_kernel::write_to_pages;

use super::layer::{Group, Partition, sort_partitions};
use super::pages::{PageAllocator, PagedBuffer};
use crate::error::Result;
use crate::runtime::Runtime;
use crate::state::bits::Bits;

#[derive(Default)]
pub struct PartitionWriter<const W: usize> {
    fragments: Vec<Fragment<W>>,
    fragment_indices: HashMap<Bits<W>, usize>,
}

/// The groups of one partition that one thread produced.
#[derive(Default)]
struct Fragment<const W: usize> {
    partition_key: Bits<W>,
    groups: Vec<Group<W>>,
    buffer: PagedBuffer,
}

/// The location of a new group's words in a [`PartitionWriter`].
#[derive(Clone, Copy, Default)]
pub struct GroupAddress {
    fragment_index: usize,
    start: usize,
}

impl<const W: usize> PartitionWriter<W> {
    /// The number of partitions to which this writer has added groups.
    pub fn partition_count(&self) -> usize {
        self.fragments.len()
    }

    /// Adds a group of `word_count` words to the partition with `partition_key`. The caller must write all its words.
    pub fn allocate_group(
        &mut self,
        partition_key: Bits<W>,
        key: Bits<W>,
        class_index: u32,
        word_count: usize,
        allocator: &mut PageAllocator,
    ) -> Result<GroupAddress> {
        let fragment_index = *self.fragment_indices.entry(partition_key).or_insert_with(|| {
            self.fragments.push(Fragment { partition_key, ..Fragment::default() });
            self.fragments.len() - 1
        });
        let fragment = &mut self.fragments[fragment_index];
        let start = if word_count > 0 { fragment.buffer.grow(word_count, allocator)? } else { 0 };
        fragment.groups.push(Group { key, class_index, buffer_index: 0, start });
        Ok(GroupAddress { fragment_index, start })
    }

    /// Writes `bytes` to a group, from its byte at `offset`.
    pub fn write(&mut self, address: GroupAddress, offset: usize, bytes: &[u8]) {
        let pages = &mut self.fragments[address.fragment_index].buffer.pages;
        write_to_pages(pages, address.start * size_of::<u64>() + offset, bytes);
    }

    /// Moves the groups of all `writers` into complete partitions.
    pub fn merge_writers(writers: &mut [&mut Self], runtime: &Runtime) -> Result<Vec<Partition<W>>> {
        // The fragments are copied and sorted, and the list of partitions grows by doubling.
        let fragment_count: usize = writers.iter().map(|writer| writer.fragments.len()).sum();
        runtime.check_memory(2 * fragment_count * (size_of::<Fragment<W>>() + size_of::<Partition<W>>()))?;
        let mut fragments = Vec::new();
        for writer in writers {
            writer.fragment_indices.clear();
            fragments.append(&mut writer.fragments);
        }
        fragments.sort_by_key(|fragment| fragment.partition_key);

        let mut partitions: Vec<Partition<W>> = Vec::new();
        for Fragment { partition_key, groups, buffer } in fragments {
            if let Some(partition) = partitions.last_mut().filter(|partition| partition.key == partition_key)
            {
                let buffer_index = partition.buffers.len() as u32;
                partition.groups.extend(groups.iter().map(|&group| Group { buffer_index, ..group }));
                partition.buffers.push(buffer);
            } else {
                partitions.push(Partition {
                    key: partition_key,
                    groups,
                    buffers: vec![buffer],
                    extents: Vec::new(),
                });
            }
        }
        sort_partitions(&mut partitions, runtime)?;
        Ok(partitions)
    }
}
