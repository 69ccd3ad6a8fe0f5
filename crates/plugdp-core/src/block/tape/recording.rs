//! Records the structure of a block sweep, so that its windows can be replayed in either direction.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use plugdp_kernel::{BlockLayout, Register};

use crate::backend::{SweepContext, schedule};
use crate::block::compile::{ClassLayout, GatherPlan, PatternTables};
use crate::block::execute::CpuExecutor;
use crate::block::parameters::BlockParameters;
use crate::block::storage::{LayerLayout, Partition};
use crate::block::sweep::BlockSweep;
use crate::error::Result;
use crate::plan::Step;
use crate::rule::Choice;
use crate::runtime::Reservation;
use crate::state::bits::{Bits, iter_set_bits};
use crate::state::packing::Packing;

/// A tape is compiled only for the widest marks.
const W: usize = Packing::MAX_MARK_WORDS;
pub type Marks = Bits<W>;

/// The estimated memory of a boundary, excluding its groups and classes.
const BOUNDARY_BYTES: usize = 512;

/// The memory of the traces and the reverse programs together, as a multiple of that of the traces.
const PROGRAM_TO_TRACE_RATIO: usize = 3;

/// How a tape stores the groups of one class: each block separately, at the final sizes of the tables.
pub struct StoredLayout {
    pub class: Arc<ClassLayout<W>>,
    /// The identity permutation.
    registers: Vec<Register>,
    offsets: Vec<u32>,
}

impl StoredLayout {
    fn new(class: Arc<ClassLayout<W>>, tables: &PatternTables) -> Self {
        let program = &class.trace.program;
        let block_types =
            Vec::from_iter(program.outputs.iter().map(|&output| program.register_types[output as usize]));
        let offsets = tables.compute_offsets(&block_types, &class.table_ids);
        Self { registers: (0..block_types.len() as Register).collect(), offsets, class }
    }

    pub fn block_layout(&self) -> BlockLayout<'_> {
        BlockLayout { registers: &self.registers, offsets: &self.offsets }
    }

    pub fn value_count(&self) -> usize {
        self.offsets[self.offsets.len() - 1] as usize
    }
}

pub struct RecordedGroup {
    pub key: Marks,
    class_index: u32,
}

/// The structure of the layer between two windows.
#[derive(Default)]
pub struct Boundary {
    /// The access mask of the previous window.
    pub access_mask: Marks,
    /// The groups of each partition are contiguous.
    pub groups: Vec<RecordedGroup>,
    pub group_indices: HashMap<Marks, u32>,
    pub layouts: Vec<Arc<StoredLayout>>,
    /// The slots in frontier order.
    pub slots: Vec<u8>,
    /// The classes from which `layouts` is computed, once the tables are final.
    classes: Vec<Arc<ClassLayout<W>>>,
}

impl Boundary {
    /// Adds the groups of `partition`, and returns their indices.
    fn add_partition(&mut self, partition: &Partition<W>) -> Range<usize> {
        let start = self.groups.len();
        let groups = partition.groups.iter();
        self.groups
            .extend(groups.map(|group| RecordedGroup { key: group.key, class_index: group.class_index }));
        start..self.groups.len()
    }

    /// Completes the boundary after its last partition, and returns its estimated size in bytes.
    fn finish(&mut self, layout: &LayerLayout<W>) -> usize {
        self.groups.shrink_to_fit();
        self.group_indices = self.groups.iter().map(|group| group.key).zip(0..).collect();
        self.classes = layout.classes.clone();
        BOUNDARY_BYTES + 3 * size_of_val(&self.groups[..]) + 2 * size_of_val(&self.classes[..])
    }

    pub fn get_layout(&self, group: usize) -> &StoredLayout {
        &self.layouts[self.groups[group].class_index as usize]
    }
}

pub struct RecordedPartition {
    pub key: Marks,
    /// The indices of its groups in the boundary before the window.
    pub old_groups: Range<usize>,
    pub gather_plan: Arc<GatherPlan<W>>,
}

#[derive(Clone, Default)]
pub struct RecordedTransition {
    /// The position of the step in the plan, relative to the start of the window.
    pub step_offset: usize,
    pub choice: Choice,
}

#[derive(Default)]
pub struct RecordedWindow {
    pub partitions: Vec<RecordedPartition>,
    /// Indexed by transition ID.
    pub transitions: Vec<RecordedTransition>,
}

pub struct Recording {
    /// Boundary `i` precedes window `i`, and one more follows the last window.
    pub boundaries: Vec<Boundary>,
    pub windows: Vec<RecordedWindow>,
    pub tables: PatternTables,
    pub size_bytes: usize,
}

impl Recording {
    pub fn new(context: SweepContext, windows: &[Range<usize>], parameters: BlockParameters) -> Result<Self> {
        let mut executor = Box::new(CpuExecutor::new(context.runtime, parameters.executor));
        executor.shares_groups = false;
        let mut sweep = BlockSweep::<W>::new(context, None, executor, windows.to_vec(), parameters)?;
        let mut boundaries = Vec::new();
        let mut recorded_windows = Vec::new();
        let mut size_bytes = 0;
        let reservation = Reservation::new(context.runtime);
        let mut boundary = Boundary::default();
        for pair in schedule::window_pairs(windows) {
            // Both the boundary and the window stay empty if the layer is empty.
            let mut recorded = RecordedWindow::default();
            sweep.advance(&pair, &mut |prepared, window| {
                recorded.partitions =
                    Vec::from_iter(prepared.partitions.iter().map(|work| RecordedPartition {
                        key: work.partition.key,
                        old_groups: boundary.add_partition(&work.partition),
                        gather_plan: work.gather_plan.clone(),
                    }));
                recorded.transitions = window.map_transitions(|step_offset, choice| RecordedTransition {
                    step_offset,
                    choice: choice.clone(),
                });
                size_bytes += boundary.finish(&prepared.old_layout);
            })?;
            size_bytes += size_of_val(&recorded.partitions[..]) + size_of_val(&recorded.transitions[..]);
            recorded_windows.push(recorded);

            let mut slots = boundary.slots.clone();
            for position in pair.window.clone() {
                update_frontier_order(&mut slots, context.plan.step(position));
            }
            boundaries.push(boundary);
            boundary =
                Boundary { access_mask: context.access_mask(pair.window), slots, ..Boundary::default() };
            // The recording keeps alive what the compiler has dropped and no longer reserves.
            let dropped_bytes = sweep.compiled_bytes.saturating_sub(sweep.compiler.cache.window_bytes);
            reservation.resize(size_bytes + dropped_bytes)?;
        }
        for partition in &sweep.layer.partitions {
            boundary.add_partition(partition);
        }
        size_bytes += boundary.finish(&sweep.layer.layout);
        boundaries.push(boundary);

        let tables = std::mem::take(&mut sweep.compiler.cache.tables);
        let mut layouts_by_class = HashMap::default();
        for boundary in &mut boundaries {
            for class in std::mem::take(&mut boundary.classes) {
                let entry = layouts_by_class.entry(class.class_id);
                boundary
                    .layouts
                    .push(entry.or_insert_with(|| Arc::new(StoredLayout::new(class, &tables))).clone());
            }
        }
        size_bytes += PROGRAM_TO_TRACE_RATIO * sweep.compiled_bytes + tables.size_bytes;
        Ok(Self { boundaries, windows: recorded_windows, tables, size_bytes })
    }
}

/// Applies `step` to `slots`, which lists the frontier in order.
fn update_frontier_order(slots: &mut Vec<u8>, step: &Step) {
    let mut inserted_count = 0;
    let mut eliminated_rank = None;
    for site_index in step.sites_in_frontier_order() {
        let site = &step.sites[site_index];
        let rank = iter_set_bits(site.slots_before).count() + inserted_count;
        let is_on_frontier = site.touches > 0;
        if site_index == 0 && is_on_frontier {
            eliminated_rank = Some(rank);
        } else if site_index > 0 && !is_on_frontier {
            slots.insert(rank, site.slot);
            inserted_count += 1;
        }
    }
    if let Some(rank) = eliminated_rank {
        slots.remove(rank);
    }
}
