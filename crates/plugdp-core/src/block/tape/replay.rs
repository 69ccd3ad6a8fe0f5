//! Runs reverse programs over one recorded window.

use std::sync::Arc;

use foldhash::HashMap;
use plugdp_kernel::{
    Batch, BoundProgram, Buffer, Direction, GroupValues, KernelContext, ProductSums, ScaledFloat, Scratch,
    Source, ValueFormat,
};

use super::recording::{Boundary, RecordedPartition, Recording};
use crate::backend::LayerBuffers;
use crate::block::compile::{ReverseProgram, TransitionGraph};
use crate::block::execute::{run_batch, split_into_batches};
use crate::block::parameters::ScratchLimits;
use crate::error::Result;

/// A reverse program, with the offsets of its registers for one class.
struct ClassProgram {
    reverse: Arc<ReverseProgram>,
    offsets: Vec<u32>,
}

/// The reverse programs of one direction.
#[derive(Default)]
pub struct ReverseProgramCache {
    by_trace_address: HashMap<usize, Arc<ReverseProgram>>,
    by_class_id: HashMap<u64, ClassProgram>,
}

impl ReverseProgramCache {
    /// Calls `compile` for each trace of `window` that has no program yet.
    pub fn compile_missing(
        &mut self,
        recording: &Recording,
        window: usize,
        compile: &dyn Fn(&TransitionGraph) -> ReverseProgram,
    ) {
        for class in recording.boundaries[window + 1].layouts.iter().map(|layout| &layout.class) {
            self.by_class_id.entry(class.class_id).or_insert_with(|| {
                let entry = self.by_trace_address.entry(Arc::as_ptr(&class.trace).addr());
                let reverse = entry.or_insert_with(|| Arc::new(compile(&class.trace.graph))).clone();
                let offsets =
                    recording.tables.compute_offsets(&reverse.program.register_types, &class.table_ids);
                ClassProgram { reverse, offsets }
            });
        }
    }
}

/// The results of running one partition in both directions.
#[derive(Clone, Default)]
pub struct ForwardResults {
    /// The index of each new group in the boundary after the window.
    pub group_indices: Vec<u32>,
    /// The forward values of each new group.
    pub groups: LayerBuffers,
    /// The number of solutions that use each transition.
    pub marginals: Vec<ScaledFloat>,
}

/// What to compute for one partition.
pub enum PartitionTask<'a> {
    /// The backward values of the old groups, which must be zero initially.
    Backward { old_groups: &'a mut [Box<[u64]>] },
    /// The forward values of the new groups, and the marginals in units of `2^exponent`.
    ForwardBackward { old_groups: &'a [Box<[u64]>], exponent: i64, results: &'a mut ForwardResults },
}

/// A recorded window that is ready to run.
pub struct WindowReplay<'a> {
    pub old_boundary: &'a Boundary,
    pub new_boundary: &'a Boundary,
    pub programs: &'a ReverseProgramCache,
    pub kernel: KernelContext<'a>,
    /// The backward values at `new_boundary`.
    pub backward_values: &'a LayerBuffers,
    pub scratch_limits: ScratchLimits,
}

impl WindowReplay<'_> {
    pub fn run_partition(
        &self,
        partition: &RecordedPartition,
        mut task: PartitionTask,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let words_per_value = self.kernel.words_per_value;
        let get_old_layout = &|group: u32| {
            self.old_boundary.get_layout(partition.old_groups.start + group as usize).block_layout()
        };
        let mut sources = Vec::new();
        if let PartitionTask::ForwardBackward { old_groups, .. } = task {
            sources.extend(
                old_groups.iter().map(|words| Source { buffer: Buffer::Contiguous(words), start: 0 }),
            );
        }
        for bundle in &partition.gather_plan.bundles {
            let find_group = |&key| self.new_boundary.group_indices.get(&(key | partition.key)).copied();
            // Groups without values were not created.
            let Some(group_indices) = bundle.group_keys.iter().map(find_group).collect::<Option<Vec<u32>>>()
            else {
                continue;
            };
            let buffers =
                Vec::from_iter(group_indices.iter().map(|&index| &self.backward_values[index as usize][..]));
            let layout = self.new_boundary.get_layout(group_indices[0] as usize);
            let ClassProgram { reverse, offsets } = &self.programs.by_class_id[&layout.class.class_id];
            let program = BoundProgram { program: &reverse.program, offsets, map_ids: &layout.class.map_ids };
            let lane_bytes = program.scratch_len() * words_per_value * size_of::<u64>();
            let format = ValueFormat { words_per_value, fits_u32: false };

            for range in split_into_batches(group_indices.len(), format, lane_bytes, self.scratch_limits) {
                let backward_values =
                    GroupValues { buffers: &buffers[range.groups.clone()], layout: layout.block_layout() };
                let direction = match &mut task {
                    PartitionTask::Backward { old_groups } => Direction::Backward {
                        backward_values,
                        target_inputs: &reverse.target_inputs,
                        old_groups,
                    },
                    PartitionTask::ForwardBackward { exponent, results, .. } => {
                        let ForwardResults { group_indices: result_indices, groups, marginals } = results;
                        let first_group = groups.len();
                        result_indices.extend(&group_indices[range.groups.clone()]);
                        groups.resize_with(result_indices.len(), || {
                            vec![0; layout.value_count() * words_per_value].into()
                        });
                        Direction::ForwardBackward {
                            sources: &sources,
                            backward_values,
                            new_groups: &mut groups[first_group..],
                            products: ProductSums {
                                products: &reverse.products,
                                exponent: *exponent,
                                sums: marginals,
                            },
                        }
                    }
                };
                let batch = Batch {
                    program,
                    indices: &bundle.indices,
                    groups: range.groups,
                    lane_count: range.lane_count,
                    get_old_layout,
                };
                run_batch(&self.kernel, &batch, direction, scratch)?;
            }
        }
        Ok(())
    }
}
