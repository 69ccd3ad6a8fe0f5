//! Selects the sums of one stage, and allocates their blocks in workgroup memory.

use super::graph::{Node, SumGraph};
use super::slots::SlotAllocator;

/// After a cluster has overflowed, the estimated size of all clusters is limited to this fraction of the previous limit.
const RETRY_FACTOR: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskKind {
    /// Copies the node from device memory to its slot.
    Load,
    /// Sums the operands of the node into its slot, or into device memory if it has none.
    Sum,
    /// Copies the node from its slot to device memory.
    Store,
}

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub kind: TaskKind,
    pub node: Node,
    pub level: u32,
}

/// Sums that share blocks in workgroup memory.
pub struct Cluster {
    /// In ascending order of level.
    pub tasks: Vec<Task>,
    /// The number of values in its slots.
    pub len: usize,
}

pub struct Stage {
    pub clusters: Vec<Cluster>,
    /// The offset of each node in the memory of its cluster, if it has a slot.
    pub slots: Vec<Option<u32>>,
    /// Sums that read only device memory.
    pub direct_sums: Vec<Node>,
    pub deferred_sums: Vec<Node>,
}

/// A program of which some stages are complete.
pub struct PendingSums<'a> {
    pub graph: &'a SumGraph,
    /// The number of values in each node.
    pub lens: &'a [u32],
    /// The sums that are not computed yet, in topological order.
    pub sums: Vec<Node>,
    /// The number of operands of `sums` that read each node.
    pub use_counts: Vec<u32>,
    /// Whether each node is in device memory.
    pub is_stored: Vec<bool>,
    pub is_output: Vec<bool>,
}

/// A union-find forest on the nodes. A root has the estimated memory of its cluster.
#[derive(Clone, Copy)]
struct Member {
    parent: Node,
    live_len: usize,
    peak_len: usize,
}

/// How the clustered sums of a stage use a node.
#[derive(Clone, Copy, Default)]
struct Usage {
    read_count: u32,
    is_mapped: bool,
    has_slot: bool,
    /// The first level at which it can be read.
    ready_level: u32,
    last_level: u32,
}

impl PendingSums<'_> {
    /// The next stage, whose clusters have at most `capacity` values. It has at least the first of `self.sums`.
    pub fn select_stage(&self, capacity: usize) -> Stage {
        let mut max_estimate = capacity;
        loop {
            let mut stage = Stage {
                clusters: Vec::new(),
                slots: vec![None; self.lens.len()],
                direct_sums: Vec::new(),
                deferred_sums: Vec::new(),
            };
            let clustered_sums = self.cluster_sums(max_estimate, &mut stage);
            if self.allocate_slots(&clustered_sums, capacity, &mut stage) {
                return stage;
            }
            max_estimate = (max_estimate as f64 * RETRY_FACTOR) as usize;
        }
    }

    /// Adds each sum in turn to the cluster of its operands, unless that would exceed `max_len`. Returns the root and
    /// the node of those sums in ascending order, and puts the others into `stage`.
    fn cluster_sums(&self, max_len: usize, stage: &mut Stage) -> Vec<(Node, Node)> {
        let mut members: Vec<Option<Member>> = vec![None; self.lens.len()];
        let mut use_counts = self.use_counts.clone();
        let mut clustered_sums = Vec::new();
        let mut roots = Vec::new();
        for &sum in &self.sums {
            let sources = || self.graph.get_operands(sum).iter().map(|operand| operand.source as usize);
            if !sources().all(|source| self.is_stored[source] || members[source].is_some()) {
                stage.deferred_sums.push(sum);
                continue;
            }
            roots.clear();
            roots.extend(sources().map(|source| find_root(&mut members, source as Node)));
            roots.sort_unstable();
            roots.dedup();
            let mut merged = Member { parent: sum, live_len: self.lens[sum as usize] as usize, peak_len: 0 };
            for &root in &roots {
                let len = self.lens[root as usize] as usize;
                merged.live_len += members[root as usize].map_or(len, |member| member.live_len);
                merged.peak_len += members[root as usize].map_or(len, |member| member.peak_len);
            }
            merged.peak_len = merged.peak_len.max(merged.live_len);
            if merged.peak_len > max_len {
                let is_direct = sources().all(|source| self.is_stored[source]);
                if is_direct { &mut stage.direct_sums } else { &mut stage.deferred_sums }.push(sum);
                continue;
            }
            for source in sources() {
                use_counts[source] -= 1;
                if use_counts[source] == 0 {
                    merged.live_len -= self.lens[source] as usize;
                }
            }
            for &node in roots.iter().chain([&sum]) {
                members[node as usize] = Some(merged);
            }
            clustered_sums.push(sum);
        }
        let mut pairs =
            Vec::from_iter(clustered_sums.into_iter().map(|sum| (find_root(&mut members, sum), sum)));
        pairs.sort_unstable();
        pairs
    }

    /// Adds the clusters to `stage`, and returns whether all of them fit `capacity`.
    fn allocate_slots(&self, clustered_sums: &[(Node, Node)], capacity: usize, stage: &mut Stage) -> bool {
        let mut usages = vec![Usage::default(); self.lens.len()];
        for operand in clustered_sums.iter().flat_map(|&(_, sum)| self.graph.get_operands(sum)) {
            let usage = &mut usages[operand.source as usize];
            usage.read_count += 1;
            usage.is_mapped |= operand.map.is_some();
        }
        let mut allocator = SlotAllocator::default();
        for sums in clustered_sums.chunk_by(|a, b| a.0 == b.0) {
            let tasks = self.list_tasks(sums.iter().map(|&(_, sum)| sum), &mut usages);
            let writes = tasks
                .iter()
                .filter(|task| task.kind != TaskKind::Store && usages[task.node as usize].has_slot);
            let mut expirations =
                Vec::from_iter(writes.clone().map(|task| (usages[task.node as usize].last_level, task.node)));
            expirations.sort_unstable_by(|a, b| b.cmp(a));
            allocator.clear();
            for task in writes {
                while let Some((_, node)) = expirations.pop_if(|&mut (last_level, _)| last_level < task.level)
                {
                    let slot = stage.slots[node as usize].expect("a node is written before its last read");
                    allocator.release(slot, self.lens[node as usize]);
                }
                stage.slots[task.node as usize] = Some(allocator.allocate(self.lens[task.node as usize]));
            }
            if allocator.len > capacity {
                return false;
            }
            stage.clusters.push(Cluster { tasks, len: allocator.len });
        }
        true
    }

    /// The tasks of the cluster with `sums`, each at its earliest level.
    fn list_tasks(&self, sums: impl Iterator<Item = Node>, usages: &mut [Usage]) -> Vec<Task> {
        let mut tasks = Vec::new();
        for sum in sums {
            let operands = self.graph.get_operands(sum);
            let mut level = 0;
            for operand in operands {
                let usage = &mut usages[operand.source as usize];
                // A block that is read once and in order gains nothing from a copy.
                if !usage.has_slot && (usage.read_count > 1 || usage.is_mapped) {
                    usage.has_slot = true;
                    usage.ready_level = 1;
                    tasks.push(Task { kind: TaskKind::Load, node: operand.source, level: 0 });
                }
                level = level.max(usage.ready_level);
            }
            for operand in operands {
                let usage = &mut usages[operand.source as usize];
                usage.last_level = usage.last_level.max(level);
            }
            tasks.push(Task { kind: TaskKind::Sum, node: sum, level });
            let usage = &mut usages[sum as usize];
            usage.has_slot = usage.read_count > 0;
            usage.ready_level = level + 1;
            if usage.has_slot
                && (self.is_output[sum as usize] || usage.read_count < self.use_counts[sum as usize])
            {
                tasks.push(Task { kind: TaskKind::Store, node: sum, level: level + 1 });
            }
        }
        tasks.sort_by_key(|task| task.level);
        tasks
    }
}

/// A node that is not a member is its own root.
fn find_root(members: &mut [Option<Member>], node: Node) -> Node {
    let mut root = node;
    while let Some(member) = members[root as usize].filter(|member| member.parent != root) {
        root = member.parent;
    }
    let mut current = node;
    while let Some(member) = members[current as usize].as_mut().filter(|_| current != root) {
        current = std::mem::replace(&mut member.parent, root);
    }
    root
}
