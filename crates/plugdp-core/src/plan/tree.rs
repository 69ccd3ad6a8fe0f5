//! Plans with joins: a tree of linear sweeps, as operations on a stack of layers.
//!
//! ```text
//!     fork  step  step                  join  step      a fork pushes the initial layer
//!                       fork  step  step                a join replaces the top two by their product
//! ```

use std::sync::Arc;

use foldhash::HashMap;

use super::checks::CheckCompiler;
use super::frontier::group_items_by_step;
use super::order::Order;
use super::step::{Site, Step};
use super::step_sequence::Plan;
use super::step_splitting::split_high_degree_steps;
use crate::graph::{Direction, Hypergraph, Role, Vertex};

/// An operation of a tree, in terms of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchOp {
    Fork,
    Eliminate(Vertex),
    Join,
}

/// The result of the search for a tree. A vertex is eliminated only once all steps that touch it are in the top layer.
#[derive(Clone, Debug)]
pub struct TreeOrder {
    /// Each operation, with its estimated work.
    pub ops: Vec<(BranchOp, f64)>,
    /// The estimated states of the largest layer.
    pub max_states: f64,
}

impl TreeOrder {
    pub fn cost(&self) -> f64 {
        self.ops.iter().map(|(_, work)| work).sum()
    }
}

/// An operation of a plan. Except for a fork, it reads the layer after the previous operation.
#[derive(Debug)]
pub enum TreeOp {
    Fork,
    /// The step at this position.
    Step(usize),
    Join(JoinOp),
}

#[derive(Debug)]
pub struct JoinOp {
    /// The operation whose layer is the left side. The previous operation has the right side.
    pub left_op: usize,
    /// Each slot of the right side, and the slot that it moves to, which the left side does not use. Both ascend.
    pub slot_moves: Vec<[u8; 2]>,
    /// For each vertex of both sides, a step that merges the right side's copy into the left side's.
    pub merges: Vec<Arc<Step>>,
}

#[derive(Debug)]
pub struct JoinTree {
    pub ops: Vec<TreeOp>,
    /// As in [`TreeOrder`].
    pub max_states: f64,
}

impl JoinTree {
    pub fn count_joins(&self) -> usize {
        self.ops.iter().filter(|op| matches!(op, TreeOp::Join(_))).count()
    }
}

/// A vertex on the frontier of one layer.
#[derive(Clone, Copy, Default)]
struct FrontierEntry {
    vertex: Vertex,
    slot: u8,
    touches: u8,
    /// The number of its edges that this layer has decided, by their direction at it.
    decided_counts: [u32; 2],
}

struct TreeBuilder<'a> {
    graph: &'a Hypergraph,
    /// The number of edges of each vertex, by their direction at it.
    edge_counts: Vec<[u32; 2]>,
    /// The frontier of each layer on the stack, with the last operation before its fork.
    stack: Vec<(Vec<FrontierEntry>, usize)>,
    slot_count: usize,
}

impl Plan {
    /// The items of `graph` must be edges. A step with more than `max_step_edges` is split. Returns `None` if a step or a
    /// join exceeds `max_live_vertices`.
    pub fn from_tree(
        graph: &Hypergraph,
        tree: &TreeOrder,
        max_step_edges: usize,
        max_live_vertices: usize,
    ) -> Option<Self> {
        let vertices = tree.ops.iter().filter_map(|&(op, _)| match op {
            BranchOp::Eliminate(vertex) => Some(vertex),
            _ => None,
        });
        let order = Order {
            vertices: vertices.collect(),
            frontier_sort_keys: vec![0; graph.roles.len()],
            line_starts: vec![0],
        };
        let split = split_high_degree_steps(graph, &order, max_step_edges);
        let (split_graph, split_order) =
            split.as_ref().map_or((graph, &order), |(graph, order)| (graph, order));
        let items_by_step = group_items_by_step(split_graph, split_order);
        let mut check_compiler = split_graph
            .list_checked()
            .next()
            .map(|_| CheckCompiler::new(split_graph, &split_order.positions(), None));
        let mut builder = TreeBuilder::new(split_graph);
        let mut plan = Self { line_starts: vec![0], ..Self::default() };
        let mut step_indices = HashMap::default();
        let mut ops = Vec::new();
        let mut pending_work = 0.0;
        for &(op, work) in &tree.ops {
            pending_work += work;
            match op {
                BranchOp::Fork => {
                    builder.stack.push((Vec::new(), ops.len().saturating_sub(1)));
                    ops.push(TreeOp::Fork);
                }
                BranchOp::Join => ops.push(TreeOp::Join(builder.join_frontiers(max_live_vertices)?)),
                // The auxiliary vertices of a vertex precede it.
                BranchOp::Eliminate(last_vertex) => loop {
                    let position = plan.sequence.len();
                    let vertex = split_order.vertices[position];
                    let items = items_by_step.get(position);
                    let (mut step, site_vertices) = builder.eliminate(vertex, items, max_live_vertices)?;
                    if let Some(compiler) = &mut check_compiler {
                        step.checks = compiler.take_checks(position, items);
                    }
                    plan.site_vertices.push(site_vertices);
                    plan.item_indices.push(items.iter().copied());
                    plan.push_step(&step, &mut step_indices);
                    plan.costs.push(std::mem::take(&mut pending_work).max(1.0));
                    ops.push(TreeOp::Step(position));
                    if vertex == last_vertex {
                        break;
                    }
                },
            }
            plan.frontier_width = plan.frontier_width.max(builder.get_frontier().len());
        }
        plan.slot_count = builder.slot_count;
        plan.auxiliary_bits = check_compiler.map_or_default(|compiler| compiler.auxiliary_bits);
        plan.tree = Some(JoinTree { ops, max_states: tree.max_states });
        plan.order = order;
        Some(plan)
    }
}

/// The ends of an edge, which are the last two members of its item, with its direction at each.
fn list_ends(members: &[Vertex]) -> [(Vertex, Direction); 2] {
    let [tail, head] = *members.last_chunk().expect("an item is an edge");
    [(tail, Direction::Outgoing), (head, Direction::Incoming)]
}

impl<'a> TreeBuilder<'a> {
    fn new(graph: &'a Hypergraph) -> Self {
        let mut edge_counts = vec![[0; 2]; graph.roles.len()];
        for (vertex, direction) in graph.items().flat_map(list_ends) {
            edge_counts[vertex as usize][direction as usize] += 1;
        }
        Self { graph, edge_counts, stack: Vec::new(), slot_count: 0 }
    }

    fn get_frontier(&mut self) -> &mut Vec<FrontierEntry> {
        &mut self.stack.last_mut().expect("a tree starts with a fork").0
    }

    /// The lowest slot that neither the top frontier nor `reserved` uses.
    fn allocate_slot(&mut self, reserved: &[FrontierEntry], max_live_vertices: usize) -> Option<u8> {
        let entries = self.get_frontier().iter().chain(reserved);
        let slot = (0..max_live_vertices)
            .find(|&slot| entries.clone().all(|entry| usize::from(entry.slot) != slot))?;
        self.slot_count = self.slot_count.max(slot + 1);
        Some(slot as u8)
    }

    fn build_site(&self, entry: &FrontierEntry) -> Site {
        let vertex = entry.vertex as usize;
        let count_remaining = |direction: Direction| {
            self.edge_counts[vertex][direction as usize] - entry.decided_counts[direction as usize]
        };
        let directions = Direction::ALL
            .into_iter()
            .filter(|&direction| self.graph.is_directed && count_remaining(direction) > 0);
        Site {
            role: self.graph.roles[vertex],
            label: self.graph.labels.get(vertex).copied().unwrap_or(0),
            items_left: Direction::ALL.map(count_remaining).iter().sum::<u32>().min(u8::MAX.into()) as u8,
            touches: entry.touches,
            remaining_item_masks: None,
            remaining_directions: directions.map(|direction| direction.to_mask() as u8).sum(),
            decided_ports: 0,
            slot: entry.slot,
            slots_before: 0,
        }
    }

    /// The step of `vertex` on the top layer, and the vertex of each site.
    fn eliminate(
        &mut self,
        vertex: Vertex,
        items: &[u32],
        max_live_vertices: usize,
    ) -> Option<(Step, Vec<Vertex>)> {
        let mut entries = vec![self.take_entry(vertex)];
        let mut step = Step { directions: self.graph.is_directed.then(Vec::new), ..Step::default() };
        for &item in items {
            let mut site_mask = 1;
            let mut own_direction = Direction::Outgoing;
            for (end, direction) in list_ends(self.graph.item(item)) {
                let site = entries.iter().position(|entry| entry.vertex == end).unwrap_or(entries.len());
                if site == entries.len() {
                    entries.push(self.take_entry(end));
                }
                entries[site].decided_counts[direction as usize] += 1;
                site_mask |= 1_u128.checked_shl(site as u32)?;
                own_direction = if site == 0 { direction } else { own_direction };
            }
            step.items.push(site_mask);
            step.directions.iter_mut().for_each(|directions| directions.push(own_direction));
        }
        if step.items.len() > u16::MAX.into() {
            return None;
        }
        let touched_entries = Vec::from_iter(entries[1..].iter().copied().filter(|entry| entry.touches > 0));
        for entry in &mut entries[1..] {
            if entry.touches == 0 {
                entry.slot = self.allocate_slot(&touched_entries, max_live_vertices)?;
            }
            self.get_frontier().push(FrontierEntry { touches: entry.touches.saturating_add(1), ..*entry });
        }
        step.sites.extend(entries.iter().map(|entry| self.build_site(entry)));
        Some((step, entries.iter().map(|entry| entry.vertex).collect()))
    }

    /// Removes `vertex` from the top frontier. If it is not there, the entry has no touches.
    fn take_entry(&mut self, vertex: Vertex) -> FrontierEntry {
        let entry = self.get_frontier().extract_if(.., |entry| entry.vertex == vertex).next();
        entry.unwrap_or(FrontierEntry { vertex, ..FrontierEntry::default() })
    }

    fn join_frontiers(&mut self, max_live_vertices: usize) -> Option<JoinOp> {
        let (mut right_entries, left_op) = self.stack.pop().expect("a join follows a fork");
        right_entries.sort_unstable_by_key(|entry| entry.slot);
        let mut join = JoinOp { left_op, slot_moves: Vec::new(), merges: Vec::new() };
        for index in 0..right_entries.len() {
            let slot = self.allocate_slot(&right_entries[..index], max_live_vertices)?;
            join.slot_moves.push([std::mem::replace(&mut right_entries[index].slot, slot), slot]);
        }
        for copy in right_entries {
            let mut entry = self.take_entry(copy.vertex);
            if entry.touches == 0 {
                self.get_frontier().push(copy);
                continue;
            }
            entry.touches = entry.touches.saturating_add(copy.touches);
            entry.decided_counts =
                [0, 1].map(|direction| entry.decided_counts[direction] + copy.decided_counts[direction]);
            let site = self.build_site(&entry);
            let sites = vec![Site { slot: copy.slot, role: Role::Interlude, ..site.clone() }, site];
            join.merges.push(Arc::new(Step { sites, ..Step::default() }));
            self.get_frontier().push(entry);
        }
        Some(join)
    }
}
