//! Locates the input blocks of a batch in the old groups.
//!
//! Old groups of one class have equal layouts. A *port* selects one block of that layout for each new group, so
//! all inputs that use a port share its offsets.

use std::ops::Range;

use crate::program::{BoundProgram, Register};

/// The origin of one input of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputSource {
    pub old_group: u32,
    pub port: u32,
}

/// Maps the input blocks of some new groups, which run the same program, to output blocks of old groups.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct GatherIndices {
    /// For each port, an old group with the layout of that port.
    pub port_groups: Vec<u32>,
    pub inputs: Vec<InputSource>,
    /// For each new group and each port, in row-major order, the index of the block in the port's layout.
    pub source_blocks: Vec<u32>,
}

/// The positions of the blocks in a stored group.
#[derive(Clone, Copy)]
pub struct BlockLayout<'a> {
    /// The register that holds each block.
    pub registers: &'a [Register],
    /// Register `i` holds the values `offsets[i]..offsets[i + 1]`.
    pub offsets: &'a [u32],
}

impl BlockLayout<'_> {
    #[inline(always)]
    pub fn get_value_range(&self, block: usize) -> Range<usize> {
        let register = self.registers[block] as usize;
        self.offsets[register] as usize..self.offsets[register + 1] as usize
    }
}

/// New groups that run in parallel lanes.
pub struct Batch<'a> {
    pub program: BoundProgram<'a>,
    pub indices: &'a GatherIndices,
    /// The rows of [`GatherIndices::source_blocks`].
    pub groups: Range<usize>,
    /// One of [`LANE_COUNTS`](crate::LANE_COUNTS). If its [capacity](crate::ValueFormat::get_group_capacity) exceeds the
    /// groups, the last one is repeated.
    pub lane_count: usize,
    pub get_old_layout: &'a dyn Fn(u32) -> BlockLayout<'a>,
}

/// The extent of the blocks of one port, in words from the start of an old group.
#[derive(Clone, Copy)]
pub struct Port {
    pub block_len: usize,
    /// The blocks of all lanes lie within `start..start + span_len`.
    pub start: usize,
    pub span_len: usize,
    /// Whether the blocks of the lanes are consecutive.
    pub is_consecutive: bool,
}

/// The ports of one batch.
#[derive(Default)]
pub struct PortTable {
    pub ports: Vec<Port>,
    /// For each port and each lane, the offset of the block from [`Port::start`].
    pub lane_offsets: Vec<usize>,
}

impl PortTable {
    /// Fills the table for `batch`, whose old groups have `words_per_value` words per value.
    pub fn locate_blocks<const L: usize>(&mut self, batch: &Batch, words_per_value: usize) {
        let GatherIndices { port_groups, source_blocks, .. } = batch.indices;
        self.ports.clear();
        self.lane_offsets.resize(port_groups.len() * L, 0);
        let lane_offsets = self.lane_offsets.as_chunks_mut::<L>().0;
        for (port, (&old_group, offsets)) in port_groups.iter().zip(lane_offsets).enumerate() {
            let layout = (batch.get_old_layout)(old_group);
            let mut block_len = 0;
            let mut min_offset = usize::MAX;
            let mut max_offset = 0;
            for (group, offset) in (batch.groups.start..).zip(offsets.iter_mut()) {
                let block = source_blocks[group.min(batch.groups.end - 1) * port_groups.len() + port];
                let values = layout.get_value_range(block as usize);
                block_len = values.len() * words_per_value;
                *offset = values.start * words_per_value;
                min_offset = min_offset.min(*offset);
                max_offset = max_offset.max(*offset);
            }
            offsets.iter_mut().for_each(|offset| *offset -= min_offset);
            self.ports.push(Port {
                block_len,
                start: min_offset,
                span_len: max_offset - min_offset + block_len,
                is_consecutive: (0..L).all(|lane| offsets[lane] == lane * block_len),
            });
        }
    }
}
