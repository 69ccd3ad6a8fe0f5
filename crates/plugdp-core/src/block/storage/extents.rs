//! The storage of a layer on a device. A partition has a few *extents*, each with some of its groups, and grows by
//! one batch at a time. So old extents are reused while the new layer is incomplete.

use foldhash::HashMap;

use super::layer::{Group, GroupVisitor, LayerLayout, NewGroup, Partition, sort_partitions};
use crate::error::Result;
use crate::runtime::Runtime;
use crate::runtime::device::{DeviceAddress, DeviceSweep};
use crate::state::bits::Bits;

/// An extent of several groups has at most this fraction of the values of a batch, so that it fits into gaps.
const EXTENTS_PER_BATCH: usize = 128;

/// The host buffers this many words of a checkpoint before it uploads them.
const MAX_UPLOAD_WORDS: usize = 4 << 20;

/// Builds the partitions of a layer. Groups are added first, and allocated together when their sizes are known.
pub struct ExtentWriter<const W: usize> {
    partitions: Vec<Partition<W>>,
    partition_indices: HashMap<Bits<W>, u32>,
    /// For each partition, the lengths of the extents that are not allocated yet.
    pending_lens: Vec<Vec<usize>>,
    /// The partition and the index in it of each group that is not allocated yet.
    pending_groups: Vec<[u32; 2]>,
    /// The words of each of `pending_groups`, if they come from the host.
    uploads: Vec<Vec<u64>>,
    upload_word_count: usize,
    max_extent_len: usize,
}

impl<const W: usize> ExtentWriter<W> {
    pub fn new(batch_len: usize) -> Self {
        Self {
            partitions: Vec::new(),
            partition_indices: HashMap::default(),
            pending_lens: Vec::new(),
            pending_groups: Vec::new(),
            uploads: Vec::new(),
            upload_word_count: 0,
            max_extent_len: batch_len / EXTENTS_PER_BATCH,
        }
    }

    pub fn pending_group_count(&self) -> usize {
        self.pending_groups.len()
    }

    /// Adds a group of `len` values to the partition with `partition_key`.
    pub fn add_group(&mut self, partition_key: Bits<W>, key: Bits<W>, class_index: u32, len: usize) {
        let partition_index = *self.partition_indices.entry(partition_key).or_insert_with(|| {
            self.partitions.push(Partition { key: partition_key, ..Partition::default() });
            self.pending_lens.push(Vec::new());
            self.partitions.len() as u32 - 1
        });
        let partition = &mut self.partitions[partition_index as usize];
        let extent_lens = &mut self.pending_lens[partition_index as usize];
        if extent_lens.last().is_none_or(|extent_len| extent_len + len > self.max_extent_len) {
            extent_lens.push(0);
        }
        let last = extent_lens.len() - 1;
        let buffer_index = (partition.extents.len() + last) as u32;
        self.pending_groups.push([partition_index, partition.groups.len() as u32]);
        partition.groups.push(Group { key, class_index, buffer_index, start: extent_lens[last] });
        extent_lens[last] += len;
    }

    /// Allocates the groups that were added since the last call, and returns their addresses in that order.
    pub fn allocate_pending(&mut self, device: &mut dyn DeviceSweep) -> Result<Vec<DeviceAddress>> {
        for (partition, extent_lens) in self.partitions.iter_mut().zip(&mut self.pending_lens) {
            for len in extent_lens.drain(..) {
                partition.extents.push(device.allocate(len)?);
            }
        }
        let get_address = |[partition_index, group_index]: [u32; 2]| {
            let partition = &self.partitions[partition_index as usize];
            partition.get_device_address(&partition.groups[group_index as usize])
        };
        Ok(self.pending_groups.drain(..).map(get_address).collect())
    }

    /// Adds a group with its values, which reach the device at the latest in [`Self::flush_uploads`].
    pub fn upload_group(
        &mut self,
        group: NewGroup<W>,
        layout: &LayerLayout<W>,
        device: &mut dyn DeviceSweep,
    ) -> Result<()> {
        let len = layout.count_group_values(group.class_index);
        if len == 0 {
            return Ok(());
        }
        self.add_group(group.partition_key, group.key, group.class_index, len);
        self.upload_word_count += self.uploads.push_mut(layout.format.unpack(group.words, len)).len();
        if self.upload_word_count < MAX_UPLOAD_WORDS { Ok(()) } else { self.flush_uploads(layout, device) }
    }

    pub fn flush_uploads(&mut self, layout: &LayerLayout<W>, device: &mut dyn DeviceSweep) -> Result<()> {
        let mut uploads = Vec::from_iter(self.pending_groups.iter().copied().zip(self.uploads.drain(..)));
        self.upload_word_count = 0;
        self.allocate_pending(device)?;
        uploads.sort_unstable_by_key(|&(indices, _)| indices);
        for uploads in uploads.chunk_by(|(a, _), (b, _)| a[0] == b[0]) {
            let [partition_index, first_group] = uploads[0].0;
            let partition = &self.partitions[partition_index as usize];
            let mut group_words = uploads.iter().map(|(_, words)| words);
            for groups in split_by_extent(&partition.groups[first_group as usize..]) {
                let words = Vec::from_iter(group_words.by_ref().take(groups.len()).flatten().copied());
                let extent = partition.extents[groups[0].buffer_index as usize];
                device.write(extent, &list_block_lens(groups, layout), &words)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self, runtime: &Runtime) -> Result<Vec<Partition<W>>> {
        self.partitions.sort_unstable_by_key(|partition| partition.key);
        sort_partitions(&mut self.partitions, runtime)?;
        Ok(self.partitions)
    }
}

/// Calls `visit` on each group of `partition`, with the values that `device` has for it.
pub fn download_groups<const W: usize>(
    partition: &Partition<W>,
    layout: &LayerLayout<W>,
    device: &mut dyn DeviceSweep,
    visit: GroupVisitor<W>,
) -> Result<()> {
    let mut groups = partition.groups.clone();
    groups.sort_unstable_by_key(|group| (group.buffer_index, group.start));
    let words_per_value = layout.format.words_per_value;
    for groups in split_by_extent(&groups) {
        let extent = partition.extents[groups[0].buffer_index as usize];
        let words = device.read(extent, &list_block_lens(groups, layout))?;
        for group in groups {
            let word_count = layout.count_group_values(group.class_index) * words_per_value;
            visit(group, &layout.format.pack(&words[group.start * words_per_value..][..word_count]))?;
        }
    }
    Ok(())
}

fn split_by_extent<const W: usize>(groups: &[Group<W>]) -> impl Iterator<Item = &[Group<W>]> {
    groups.chunk_by(|a, b| a.buffer_index == b.buffer_index)
}

/// The lengths of the stored blocks of `groups`, in the order of their addresses.
fn list_block_lens<const W: usize>(groups: &[Group<W>], layout: &LayerLayout<W>) -> Vec<u32> {
    let mut lens = Vec::new();
    for group in groups {
        let class = layout.get_class(group.class_index);
        let offsets = &class.offsets[..=class.trace.program.output_register_count];
        lens.extend(offsets.array_windows().map(|[start, end]| end - start));
    }
    lens
}
