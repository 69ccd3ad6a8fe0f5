//! Redistributes a layer over the ranks of a cluster, between two windows.
//!
//! Every rank receives the metadata of every group, which is a few words each. So all ranks derive the same
//! patterns, classes and owners without further messages. Values are sent as whole pages.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::mem::take;

use super::layer::{Group, Layer, Partition};
use super::pages::{Page, PageAllocator, PagedBuffer};
use crate::error::Result;
use crate::record::{RecordDecoder, RecordEncoder};
use crate::runtime::cluster::Communicator;
use crate::state::bits::Bits;

/// The maximum number of pages in one message. Sent pages are reused for the next incoming message.
const PAGES_PER_MESSAGE: usize = 64;

/// The maximum ratio of a rank's load to the mean load, up to which partitions stay where they are.
const MAX_LOAD_IMBALANCE: f64 = 1.01;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    AllRanks,
    Root,
}

/// A partition whose buffers are still on the ranks that wrote them.
#[derive(Default)]
struct DistributedPartition<const W: usize> {
    groups: Vec<Group<W>>,
    buffer_locations: Vec<BufferLocation>,
    local_buffers: Vec<PagedBuffer>,
    owner: usize,
}

struct BufferLocation {
    rank: usize,
    len: usize,
}

impl<const W: usize> DistributedPartition<W> {
    fn iter_buffer_lengths(&self, rank: usize) -> impl Iterator<Item = usize> {
        self.buffer_locations.iter().filter(move |buffer| buffer.rank == rank).map(|buffer| buffer.len)
    }

    fn word_count(&self) -> usize {
        self.buffer_locations.iter().map(|buffer| buffer.len).sum()
    }
}

/// Turns the groups that this rank produced into the complete layer, with values for the partitions that it owns.
pub fn redistribute<const W: usize>(
    layer: &mut Layer<W>,
    communicator: Communicator,
    destination: Destination,
    allocator: &mut PageAllocator,
) -> Result<()> {
    if communicator.is_single_process() {
        return Ok(());
    }
    let own_rank = communicator.rank();
    let mut partitions = all_gather_metadata(layer, communicator)?;
    if destination == Destination::AllRanks {
        assign_owners(partitions.values_mut().collect(), communicator.size());
    }

    let mut received_pages = vec![Vec::new().into_iter(); communicator.size()];
    for (target_rank, source_rank) in communicator.exchange_schedule() {
        let outgoing_pages = (partitions.values_mut().filter(|partition| partition.owner == target_rank))
            .flat_map(|partition| take(&mut partition.local_buffers))
            .flat_map(|buffer| buffer.pages)
            .collect();
        let incoming_lengths = (partitions.values().filter(|partition| partition.owner == own_rank))
            .flat_map(|partition| partition.iter_buffer_lengths(source_rank))
            .flat_map(PagedBuffer::get_page_lengths)
            .collect();
        let pages = exchange_pages(
            communicator,
            target_rank,
            outgoing_pages,
            source_rank,
            incoming_lengths,
            allocator,
        )?;
        received_pages[source_rank] = pages.into_iter();
    }

    for (key, DistributedPartition { groups, buffer_locations, local_buffers, owner }) in partitions {
        let mut partition = Partition { key, groups, ..Partition::default() };
        partition.sort_groups();
        if owner == own_rank {
            let mut local_buffers = local_buffers.into_iter();
            for BufferLocation { rank, len } in buffer_locations {
                partition.buffers.push(if rank == own_rank {
                    local_buffers.next().unwrap_or_default()
                } else {
                    let page_count = PagedBuffer::get_page_lengths(len).len();
                    PagedBuffer { pages: received_pages[rank].by_ref().take(page_count).collect(), len }
                });
            }
        }
        layer.partitions.push(partition);
    }
    Ok(())
}

/// Takes the partitions out of `layer`, and merges them with the metadata of all other ranks.
fn all_gather_metadata<const W: usize>(
    layer: &mut Layer<W>,
    communicator: Communicator,
) -> Result<BTreeMap<Bits<W>, DistributedPartition<W>>> {
    let mut partitions = BTreeMap::new();
    let mut record = RecordEncoder(vec![layer.max_bit_length.into()]);
    for Partition { key, groups, buffers, .. } in take(&mut layer.partitions) {
        record.0.extend(key.words());
        record.write_list(buffers.iter().map(|buffer| buffer.len as u64));
        record.write_sizes([groups.len()]);
        for group in groups {
            record.0.extend(group.key.words());
            record.write_sizes([group.class_index as usize, group.buffer_index as usize, group.start]);
        }
        partitions.insert(key, DistributedPartition { local_buffers: buffers, ..Default::default() });
    }

    for (rank, record) in communicator.all_gather(record.0)?.into_iter().enumerate() {
        let mut fields = RecordDecoder(&record);
        let [max_bit_length] = fields.read_sizes()?;
        layer.max_bit_length = layer.max_bit_length.max(max_bit_length as u32);
        while !fields.is_empty() {
            let partition = partitions.entry(Bits::from_words(fields.read_words(W)?)).or_default();
            let first_buffer_index = partition.buffer_locations.len();
            let locations = fields.read_list()?.iter().map(|&len| BufferLocation { rank, len: len as usize });
            partition.buffer_locations.extend(locations);
            let [group_count] = fields.read_sizes()?;
            for _ in 0..group_count {
                let key = Bits::from_words(fields.read_words(W)?);
                let [class_index, buffer_index, start] = fields.read_sizes()?;
                let buffer_index = (first_buffer_index + buffer_index) as u32;
                partition.groups.push(Group { key, class_index: class_index as u32, buffer_index, start });
            }
        }
    }
    Ok(partitions)
}

/// Assigns each partition, in descending order of size, to the rank that has most of it and still has capacity.
fn assign_owners<const W: usize>(mut partitions: Vec<&mut DistributedPartition<W>>, rank_count: usize) {
    partitions.sort_by_key(|partition| Reverse(partition.word_count()));
    let total_words: usize = partitions.iter().map(|partition| partition.word_count()).sum();
    let max_load = (total_words as f64 * MAX_LOAD_IMBALANCE) as usize / rank_count;
    let mut loads = vec![0; rank_count];
    for partition in partitions {
        let word_count = partition.word_count();
        partition.owner = (0..rank_count)
            .filter(|&rank| loads[rank] + word_count <= max_load)
            .max_by_key(|&rank| (partition.iter_buffer_lengths(rank).sum::<usize>(), Reverse(loads[rank])))
            .or_else(|| (0..rank_count).min_by_key(|&rank| loads[rank]))
            .unwrap_or(0);
        loads[partition.owner] += word_count;
    }
}

/// Sends `outgoing_pages` to `target_rank`, and returns the pages of `incoming_lengths` from `source_rank`.
fn exchange_pages(
    communicator: Communicator,
    target_rank: usize,
    outgoing_pages: Vec<Page>,
    source_rank: usize,
    incoming_lengths: Vec<usize>,
    allocator: &mut PageAllocator,
) -> Result<Vec<Page>> {
    let mut outgoing_pages = outgoing_pages.into_iter();
    let mut received_pages = Vec::new();
    while outgoing_pages.len() > 0 || received_pages.len() < incoming_lengths.len() {
        let sent_pages = Vec::from_iter(outgoing_pages.by_ref().take(PAGES_PER_MESSAGE));
        let first_index = received_pages.len();
        for &len in incoming_lengths[first_index..].iter().take(PAGES_PER_MESSAGE) {
            received_pages.push(allocator.allocate(len)?);
        }
        let send_buffers = Vec::from_iter(sent_pages.iter().map(Vec::as_slice));
        let mut receive_buffers =
            Vec::from_iter(received_pages[first_index..].iter_mut().map(Vec::as_mut_slice));
        communicator.exchange(target_rank, &send_buffers, source_rank, &mut receive_buffers)?;
        allocator.pool.release_pages(sent_pages);
    }
    Ok(received_pages)
}
