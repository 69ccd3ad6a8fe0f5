//! A layer of the block sweep: the groups that the previous window produced, in partitions for the next window.
//!
//! Blocks have no stored keys. A group has the marks outside the previous window, and its class lists the marks
//! inside, so the index is small even if each block is a single value.

use std::ops::Range;
use std::sync::Arc;

use plugdp_kernel::{Buffer, Source, ValueFormat};

use super::pages::{PageAllocator, PagedBuffer};
use crate::block::compile::ClassLayout;
use crate::error::Result;
use crate::runtime::Runtime;
use crate::runtime::device::{DeviceAddress, Extent};
use crate::state::bits::Bits;

/// The minimum number of groups to sort for each thread.
const GROUPS_PER_THREAD: usize = 8192;
const PARTITIONS_PER_TASK: usize = 16;

/// The states with equal marks outside a window.
#[derive(Clone, Copy)]
pub struct Group<const W: usize> {
    /// The marks outside the window.
    pub key: Bits<W>,
    /// An index into [`LayerLayout::classes`].
    pub class_index: u32,
    /// The blocks are contiguous in this buffer of the partition, from the word at `start`. On a device they are in
    /// this extent, from the value at `start`.
    pub buffer_index: u32,
    pub start: usize,
}

/// The groups with equal marks outside both the previous and the next window. They are read and freed together.
#[derive(Default)]
pub struct Partition<const W: usize> {
    pub key: Bits<W>,
    /// In ascending order of key.
    pub groups: Vec<Group<W>>,
    /// One for each thread that produced some of the groups, or none if another rank owns the partition.
    pub buffers: Vec<PagedBuffer>,
    /// These replace `buffers` on a device.
    pub extents: Vec<Extent>,
}

impl<const W: usize> Partition<W> {
    pub fn is_local(&self) -> bool {
        !self.buffers.is_empty() || !self.extents.is_empty()
    }

    pub fn get_device_address(&self, group: &Group<W>) -> DeviceAddress {
        let DeviceAddress { buffer, offset } = self.extents[group.buffer_index as usize].start;
        DeviceAddress { buffer, offset: offset + group.start as u32 }
    }

    pub fn sort_groups(&mut self) {
        self.groups.sort_unstable_by_key(|group| group.key);
    }

    /// The location of the values of each group.
    pub fn collect_sources(&self) -> Vec<Source<'_>> {
        let get_source = |group: &Group<W>| Source {
            buffer: Buffer::Paged(&self.buffers[group.buffer_index as usize].pages),
            start: group.start,
        };
        self.groups.iter().map(get_source).collect()
    }
}

/// Sorts the groups of each of `partitions`.
pub fn sort_partitions<const W: usize>(partitions: &mut [Partition<W>], runtime: &Runtime) -> Result<()> {
    let group_count: usize = partitions.iter().map(|partition| partition.groups.len()).sum();
    let workers = &mut vec![(); runtime.select_thread_count(group_count / GROUPS_PER_THREAD)];
    runtime.for_each_parallel(workers, partitions.chunks_mut(PARTITIONS_PER_TASK), |(), partitions| {
        partitions.iter_mut().for_each(Partition::sort_groups);
        Ok(())
    })
}

#[derive(Clone, Default)]
pub struct LayerLayout<const W: usize> {
    pub classes: Vec<Arc<ClassLayout<W>>>,
    pub format: ValueFormat,
}

impl<const W: usize> LayerLayout<W> {
    pub fn get_class(&self, class_index: u32) -> &ClassLayout<W> {
        &self.classes[class_index as usize]
    }

    pub fn count_group_values(&self, class_index: u32) -> usize {
        self.get_class(class_index).bound_program().output_len()
    }

    /// The number of `u64` that a group of this class occupies in its buffer.
    pub fn count_group_words(&self, class_index: u32) -> usize {
        self.format.count_stored_words(self.count_group_values(class_index))
    }

    /// The size of one lane of the registers of this class.
    pub fn count_lane_bytes(&self, class_index: u32) -> usize {
        self.get_class(class_index).bound_program().scratch_len()
            * self.format.words_per_value
            * size_of::<u64>()
    }

    pub fn max_bit_growth(&self) -> u32 {
        self.classes.iter().map(|class| class.bit_growth).max().unwrap_or(0)
    }
}

#[derive(Default)]
pub struct Layer<const W: usize> {
    /// In ascending order of key.
    pub partitions: Vec<Partition<W>>,
    pub layout: LayerLayout<W>,
    /// An upper bound on the bit length of each count.
    pub max_bit_length: u32,
}

impl<const W: usize> Layer<W> {
    pub fn state_count(&self) -> usize {
        let groups = self.partitions.iter().flat_map(|partition| &partition.groups);
        groups.map(|group| self.layout.count_group_values(group.class_index)).sum()
    }

    pub fn try_clone(&self, allocator: &mut PageAllocator) -> Result<Self> {
        let mut partitions = Vec::with_capacity(self.partitions.len());
        for Partition { key, groups, buffers, .. } in &self.partitions {
            let buffers = buffers.iter().map(|buffer| buffer.try_clone(allocator)).collect::<Result<_>>()?;
            partitions.push(Partition { key: *key, groups: groups.clone(), buffers, extents: Vec::new() });
        }
        Ok(Self { partitions, layout: self.layout.clone(), max_bit_length: self.max_bit_length })
    }

    /// Calls `visit` with the marks and the words of each block that this rank owns.
    pub fn for_each_block(
        &self,
        storage: &mut dyn LayerStorage<W>,
        mut visit: impl FnMut(Bits<W>, &[u64]),
    ) -> Result<()> {
        let format = self.layout.format;
        storage.for_each_group(self, &mut |group, stored_words| {
            let words = format.unpack(stored_words, self.layout.count_group_values(group.class_index));
            let class = self.layout.get_class(group.class_index);
            for (block, &marks) in class.trace.outputs.iter().enumerate() {
                let Range { start, end } = class.block_layout().get_value_range(block);
                visit(
                    group.key | marks,
                    &words[start * format.words_per_value..end * format.words_per_value],
                );
            }
            Ok(())
        })
    }
}

/// A group that is not stored yet.
#[derive(Clone, Copy)]
pub struct NewGroup<'a, const W: usize> {
    pub partition_key: Bits<W>,
    pub key: Bits<W>,
    pub class_index: u32,
    /// Packed, as [`ValueFormat::pack`] returns them.
    pub words: &'a [u64],
}

/// Passes each group of a layer to its argument.
pub type GroupSource<'a, const W: usize> =
    &'a mut dyn FnMut(&mut dyn FnMut(NewGroup<W>) -> Result<()>) -> Result<()>;

/// Receives a group and its packed words.
pub type GroupVisitor<'a, const W: usize> = &'a mut dyn FnMut(&Group<W>, &[u64]) -> Result<()>;

/// The owner of the values of layers.
pub trait LayerStorage<const W: usize> {
    /// Stores the groups of `source`, and returns their partitions.
    fn store_groups(&mut self, layout: &LayerLayout<W>, source: GroupSource<W>) -> Result<Vec<Partition<W>>>;

    /// Calls `visit` on each group of `layer` that this rank owns.
    fn for_each_group(&mut self, layer: &Layer<W>, visit: GroupVisitor<W>) -> Result<()>;
}
