//! Packs the clusters of each stage into tiles, and writes the records that the kernel reads.

use std::mem::take;
use std::ops::Range;

use super::graph::{Node, Operand, SumGraph};
use super::slots::SlotAllocator;
use super::stage::{Cluster, PendingSums, Stage, TaskKind};
use crate::kernel::{IS_LAST_OPERAND, NONE, Space};
use crate::layout::Layout;

/// Four words, as `kernel.wgsl` describes them. Indices are from the start of the schedule.
pub type Record = [u32; 4];

#[derive(Default)]
pub struct Schedule {
    pub records: Vec<Record>,
    /// For each stage, the records of its tiles.
    pub stages: Vec<Range<u32>>,
    /// The number of values that a group keeps in scratch memory between stages.
    pub scratch_len: usize,
}

/// The slices of one workgroup, by level.
#[derive(Default)]
struct Tile {
    levels: Vec<Vec<Record>>,
    len: usize,
    operand_count: usize,
}

struct Encoder<'a> {
    pending: PendingSums<'a>,
    schedule: Schedule,
    coefficient_count: usize,
    /// In values, for each lane.
    tile_capacity: usize,
    /// In elements, for each lane.
    slice_len: usize,
    max_tile_operands: usize,
    /// The reference to each node in device memory. An output has one before it is computed.
    references: Vec<Option<u32>>,
    scratch: SlotAllocator,
    open_tile: Tile,
    tile_records: Vec<Record>,
}

/// The schedule of `graph` for `lane_count` lanes. Register `i` has the values `offsets[i]..offsets[i + 1]`.
pub fn build_schedule(
    graph: &SumGraph,
    offsets: &[u32],
    lane_count: usize,
    layout: &Layout,
    operands_per_team: usize,
) -> Schedule {
    let get_len = |register: u32| offsets[register as usize + 1] - offsets[register as usize];
    let lens = Vec::from_iter(graph.registers.iter().map(|register| register.map_or(0, get_len)));
    let nodes = 0..lens.len() as Node;
    let mut references =
        Vec::from_iter(nodes.clone().map(|node| (!graph.is_sum(node)).then(|| Space::Input.refer_to(node))));
    let mut is_output = vec![false; lens.len()];
    for (&node, &offset) in graph.outputs.iter().zip(offsets) {
        references[node as usize] = Some(Space::Output.refer_to(offset));
        is_output[node as usize] = true;
    }
    let mut encoder = Encoder {
        pending: PendingSums {
            graph,
            lens: &lens,
            sums: nodes.clone().skip(graph.input_count).collect(),
            use_counts: graph.count_uses(),
            is_stored: nodes.map(|node| !graph.is_sum(node)).collect(),
            is_output,
        },
        schedule: Schedule::default(),
        coefficient_count: layout.coefficient_count,
        tile_capacity: layout.tile_len / (lane_count * layout.coefficient_count),
        slice_len: layout.slice_len() / lane_count,
        max_tile_operands: operands_per_team * layout.team_count,
        references,
        scratch: SlotAllocator::default(),
        open_tile: Tile::default(),
        tile_records: Vec::new(),
    };
    while !encoder.pending.sums.is_empty() {
        let stage = encoder.pending.select_stage(encoder.tile_capacity);
        encoder.encode_stage(&stage);
        encoder.complete_stage(stage);
    }
    Schedule { scratch_len: encoder.scratch.len, ..encoder.schedule }
}

impl Encoder<'_> {
    fn encode_stage(&mut self, stage: &Stage) {
        for cluster in &stage.clusters {
            if self.open_tile.len + cluster.len > self.tile_capacity {
                self.close_tile();
            }
            self.encode_cluster(cluster, &stage.slots);
            self.close_full_tile();
        }
        self.close_tile();
        for &sum in &stage.direct_sums {
            let operands = self.pending.graph.get_operands(sum);
            let first_operand = self.push_operands(operands, &|_| None);
            let target = self.store_node(sum);
            for slice in self.split_into_slices(sum, target, first_operand) {
                self.open_tile.push_slice(0, slice, operands.len());
                self.close_full_tile();
            }
        }
        self.close_tile();
        let tiles = take(&mut self.tile_records);
        let range = self.push_records(tiles);
        self.schedule.stages.push(range);
    }

    fn encode_cluster(&mut self, cluster: &Cluster, slots: &[Option<u32>]) {
        let base = self.open_tile.len as u32;
        self.open_tile.len += cluster.len;
        let find_slot = |node: Node| slots[node as usize].map(|slot| Space::Tile.refer_to(base + slot));
        for task in &cluster.tasks {
            let copy = [Operand::identity(task.node)];
            let operands =
                if task.kind == TaskKind::Sum { self.pending.graph.get_operands(task.node) } else { &copy };
            let first_operand =
                self.push_operands(operands, &|node| find_slot(node).filter(|_| task.kind != TaskKind::Load));
            let slot = find_slot(task.node).filter(|_| task.kind != TaskKind::Store);
            let target = slot.unwrap_or_else(|| self.store_node(task.node));
            for slice in self.split_into_slices(task.node, target, first_operand) {
                self.open_tile.push_slice(task.level as usize, slice, operands.len());
            }
        }
    }

    /// Frees the scratch memory that no later stage reads.
    fn complete_stage(&mut self, stage: Stage) {
        let tasks = stage.clusters.iter().flat_map(|cluster| &cluster.tasks);
        let clustered_sums = tasks.filter(|task| task.kind == TaskKind::Sum).map(|task| task.node);
        let PendingSums { graph, lens, use_counts, .. } = &mut self.pending;
        for operand in clustered_sums.chain(stage.direct_sums).flat_map(|sum| graph.get_operands(sum)) {
            let source = operand.source as usize;
            use_counts[source] -= 1;
            if use_counts[source] == 0
                && let Some(offset) =
                    self.references[source].and_then(|reference| Space::Scratch.find_offset(reference))
            {
                self.scratch.release(offset, lens[source]);
            }
        }
        self.pending.sums = stage.deferred_sums;
    }

    /// The reference to which `node` is written in device memory.
    fn store_node(&mut self, node: Node) -> u32 {
        let node = node as usize;
        self.pending.is_stored[node] = true;
        *self.references[node]
            .get_or_insert_with(|| Space::Scratch.refer_to(self.scratch.allocate(self.pending.lens[node])))
    }

    /// Returns the index of the first record. An operand without a slot is read from device memory.
    fn push_operands(&mut self, operands: &[Operand], find_slot: &dyn Fn(Node) -> Option<u32>) -> u32 {
        let first_index = self.schedule.records.len() as u32;
        for (index, &Operand { source, map, degree_shift }) in operands.iter().enumerate() {
            let reference = find_slot(source).or(self.references[source as usize]);
            let flags = if index + 1 == operands.len() { IS_LAST_OPERAND } else { 0 };
            self.schedule.records.push([
                reference.expect("an operand is in its tile or in device memory"),
                self.pending.lens[source as usize],
                map.unwrap_or(NONE),
                degree_shift | flags,
            ]);
        }
        first_index
    }

    fn split_into_slices(
        &self,
        node: Node,
        target: u32,
        first_operand: u32,
    ) -> impl Iterator<Item = Record> + use<> {
        let len = self.pending.lens[node as usize];
        let starts = (0..len as usize * self.coefficient_count).step_by(self.slice_len);
        starts.map(move |start| [target, len, start as u32, first_operand])
    }

    fn close_full_tile(&mut self) {
        if self.open_tile.operand_count >= self.max_tile_operands {
            self.close_tile();
        }
    }

    fn close_tile(&mut self) {
        let mut level_records = Vec::new();
        for slices in take(&mut self.open_tile).levels.into_iter().filter(|slices| !slices.is_empty()) {
            let Range { start, end } = self.push_records(slices);
            level_records.push([start, end, 0, 0]);
        }
        if !level_records.is_empty() {
            let Range { start, end } = self.push_records(level_records);
            self.tile_records.push([start, end, 0, 0]);
        }
    }

    fn push_records(&mut self, records: Vec<Record>) -> Range<u32> {
        let start = self.schedule.records.len() as u32;
        self.schedule.records.extend(records);
        start..self.schedule.records.len() as u32
    }
}

impl Tile {
    fn push_slice(&mut self, level: usize, slice: Record, operand_count: usize) {
        if self.levels.len() <= level {
            self.levels.resize_with(level + 1, Vec::new);
        }
        self.levels[level].push(slice);
        self.operand_count += operand_count;
    }
}
