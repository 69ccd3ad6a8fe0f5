//! Encodes a batch as one table of words, and lists the dispatches that run it.
//!
//! ```text
//! address        arena, offset
//! input          old group, port, length of the stored block
//! block starts   for each new group and each port, the offset of the block in its old group
//! job            log2 of the lane count, group count, schedule, maps, inputs, block starts, port count,
//!                old addresses, new addresses, scratch offset, scratch length of a group
//! launch         first workgroup, job, first tile, tile count
//! ```
//!
//! A *launch* is the workgroups of one job in one stage. A *round* is the jobs that share the scratch memory at a time.

use std::ops::Range;

use foldhash::HashMap;
use plugdp_core::runtime::device::{DeviceBatch, DeviceJob, Extent};
use plugdp_kernel::GatherIndices;

use crate::kernel::Dispatch;
use crate::layout::Layout;
use crate::window::LoadedClass;

/// The launches of one stage of one round, which are independent of each other.
pub struct StageDispatch {
    pub dispatch: Dispatch,
    pub workgroup_count: usize,
}

pub struct BatchEncoder<'a> {
    batch: &'a DeviceBatch<'a>,
    classes: &'a [LoadedClass],
    layout: &'a Layout,
    scratch: Extent,
    words: &'a mut Vec<u32>,
    dispatches: Vec<StageDispatch>,
    /// The indices of the inputs and the block starts for each gather plan.
    gather_tables: HashMap<*const GatherIndices, [u32; 2]>,
    round: Vec<RoundJob<'a>>,
    used_scratch_len: usize,
}

struct RoundJob<'a> {
    index: u32,
    class: &'a LoadedClass,
    group_count: usize,
}

/// The lengths of scratch memory with which `batch` can run: from one group at a time to all at once.
pub fn measure_scratch(batch: &DeviceBatch, classes: &[LoadedClass]) -> Range<usize> {
    let get_len = |job: &DeviceJob| classes[job.class_index].schedule.scratch_len;
    let min_len = batch.jobs.iter().map(get_len).max().unwrap_or(0);
    min_len..batch.jobs.iter().map(|job| get_len(job) * job.new_groups.len()).sum()
}

impl<'a> BatchEncoder<'a> {
    /// Replaces `words` by the table of `batch`, and returns its dispatches in order.
    pub fn encode(
        batch: &'a DeviceBatch<'a>,
        classes: &'a [LoadedClass],
        layout: &'a Layout,
        scratch: Extent,
        words: &'a mut Vec<u32>,
    ) -> Vec<StageDispatch> {
        words.clear();
        words.extend(
            batch
                .old_groups
                .iter()
                .chain(&batch.new_groups)
                .flat_map(|address| [address.buffer, address.offset]),
        );
        let mut encoder = Self {
            batch,
            classes,
            layout,
            scratch,
            words,
            dispatches: Vec::new(),
            gather_tables: HashMap::default(),
            round: Vec::new(),
            used_scratch_len: 0,
        };
        batch.jobs.iter().for_each(|job| encoder.encode_job(job));
        encoder.close_round();
        encoder.dispatches
    }

    /// Splits `job` where the scratch memory is full.
    fn encode_job(&mut self, job: &DeviceJob) {
        let class = &self.classes[job.class_index];
        let scratch_len = class.schedule.scratch_len;
        let [inputs, block_starts] = self.intern_gather_tables(job);
        let port_count = job.indices.port_groups.len();
        let mut first_group = 0;
        while first_group < job.new_groups.len() {
            if self.used_scratch_len + scratch_len > self.scratch.len {
                self.close_round();
            }
            let fitting_count = (self.scratch.len - self.used_scratch_len).checked_div(scratch_len);
            let group_count = (job.new_groups.len() - first_group).min(fitting_count.unwrap_or(usize::MAX));
            self.round.push(RoundJob { index: self.words.len() as u32, class, group_count });
            self.words.extend([
                class.lane_count.ilog2(),
                group_count as u32,
                class.schedule.first_record,
                class.first_map,
                inputs,
                block_starts + (first_group * port_count) as u32,
                port_count as u32,
                2 * job.first_old_group as u32,
                2 * (self.batch.old_groups.len() + job.new_groups.start + first_group) as u32,
                self.scratch.start.offset + self.used_scratch_len as u32,
                scratch_len as u32,
            ]);
            self.used_scratch_len += group_count * scratch_len;
            first_group += group_count;
        }
    }

    /// Partitions with the same gather plan have old groups of the same classes, so they share these tables.
    fn intern_gather_tables(&mut self, job: &DeviceJob) -> [u32; 2] {
        *self.gather_tables.entry(job.indices).or_insert_with(|| {
            let GatherIndices { port_groups, inputs, source_blocks } = job.indices;
            let get_layout = |&group: &u32| {
                self.batch.old_layouts
                    [self.batch.old_class_indices[job.first_old_group + group as usize] as usize]
            };
            let layouts = Vec::from_iter(port_groups.iter().map(get_layout));
            let inputs_index = self.words.len() as u32;
            for input in inputs {
                // All blocks of a port have the same length.
                let port = input.port as usize;
                let len = layouts[port].get_value_range(source_blocks[port] as usize).len();
                self.words.extend([input.old_group, input.port, len as u32]);
            }
            let block_starts_index = self.words.len() as u32;
            let blocks = source_blocks.iter().zip(layouts.iter().cycle());
            self.words
                .extend(blocks.map(|(&block, layout)| layout.get_value_range(block as usize).start as u32));
            [inputs_index, block_starts_index]
        })
    }

    fn close_round(&mut self) {
        let stage_count = self.round.iter().map(|job| job.class.schedule.stages.len()).max().unwrap_or(0);
        for stage in 0..stage_count {
            let launches_start = self.words.len() as u32;
            let mut launch_count = 0;
            let mut workgroup_count = 0;
            for &RoundJob { index, class, group_count } in &self.round {
                let Some(tiles) = class.schedule.stages.get(stage).filter(|tiles| !tiles.is_empty()) else {
                    continue;
                };
                self.words.extend([workgroup_count as u32, index, tiles.start, tiles.len() as u32]);
                launch_count += 1;
                workgroup_count +=
                    tiles.len() * (group_count * self.layout.plane_count).div_ceil(class.lane_count);
            }
            let dispatch = Dispatch {
                first_workgroup: 0,
                launches_start,
                launch_count,
                scratch_arena: self.scratch.start.buffer,
                plane_count: self.layout.plane_count as u32,
                coefficient_count: self.layout.coefficient_count as u32,
            };
            self.dispatches.push(StageDispatch { dispatch, workgroup_count });
        }
        self.round.clear();
        self.used_scratch_len = 0;
    }
}
