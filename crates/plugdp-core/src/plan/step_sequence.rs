//! The `Plan` type, and its construction from one order.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use foldhash::HashMap;

use super::arcs::ArcTracker;
use super::checks::{AuxiliaryBits, CheckCompiler};
use super::components::ComponentCompiler;
use super::cost::{Crossings, OrderCost};
use super::cost_model::CostModel;
use super::frontier::for_each_step;
use super::lookahead::ItemLookahead;
use super::order::Order;
use super::ports::PortTracker;
use super::slots::SlotAllocator;
use super::step::{Site, Step};
use super::strip_layout::StripLayout;
use super::tree::JoinTree;
use crate::csr::CsrLists;
use crate::graph::{Hypergraph, Vertex};

/// The steps that sweep one graph. A *position* is an index into `sequence`.
#[derive(Debug, Default)]
pub struct Plan {
    /// The order that the plan was built from, without auxiliary vertices. It is empty for a strip.
    pub order: Order,
    /// The distinct steps. A regular board has few, whatever its length.
    pub steps: Vec<Arc<Step>>,
    /// The steps in execution order, as indices into `steps`.
    pub sequence: Vec<u32>,
    /// The positions at which a row or column begins.
    pub line_starts: Vec<u32>,
    /// The estimated state count at each position, before `CostModel::exponent` is applied.
    pub costs: Vec<f64>,
    /// The model that estimated `costs`, unless the plan is a strip.
    pub cost_model: CostModel,
    /// The maximum number of frontier vertices.
    pub frontier_width: usize,
    /// The number of slots. It exceeds the frontier width only in a strip.
    pub slot_count: usize,
    /// The bits that hold the states of the constraints.
    pub auxiliary_bits: AuxiliaryBits,
    pub crossings: Crossings,
    /// For a strip, how `sequence` branches and repeats.
    pub strip: Option<StripLayout>,
    /// For a plan with joins, the operations that run its steps. No linear sweep can run them.
    pub tree: Option<JoinTree>,
    /// Whether a sweep has run this plan, so that a cache may have its compiled windows.
    pub has_cached_traces: AtomicBool,
    pub(super) site_vertices: CsrLists,
    pub(super) item_indices: CsrLists,
}

impl Plan {
    /// Whether links stay nested along the frontier.
    pub fn is_planar(&self) -> bool {
        self.crossings == Crossings::None
    }

    /// Returns `None` if a step has more sites or items than a [`Step`] can index.
    pub(super) fn from_order(
        graph: &Hypergraph,
        order: &Order,
        cost: OrderCost,
        mut allocator: SlotAllocator,
    ) -> Option<Self> {
        let mut plan = Self {
            line_starts: order.line_starts.clone(),
            costs: cost.step_costs,
            frontier_width: cost.frontier_width,
            crossings: cost.crossings,
            ..Self::default()
        };
        let mut remaining_degrees = graph.degrees();
        let mut lookahead = ItemLookahead::new(graph);
        let mut check_compiler = graph.list_checked().next().map(|_| {
            let step_slots = order.vertices.iter().map(|&vertex| allocator.vertex_slots[vertex as usize]);
            CheckCompiler::new(
                graph,
                &order.positions(),
                allocator.is_preassigned().then(|| (step_slots.collect(), allocator.min_bits_per_slot)),
            )
        });
        let mut component_compiler = ComponentCompiler::new(graph, allocator.is_preassigned());
        let mut arcs = ArcTracker::new(graph);
        let mut ports = PortTracker::new(graph);
        let mut step_indices = HashMap::default();
        let mut step = Step::default();
        let precedes = |a: Vertex, b: Vertex| {
            order.frontier_sort_keys[a as usize] < order.frontier_sort_keys[b as usize]
        };

        let outcome = for_each_step(graph, order, |snapshot| {
            let neighbours = snapshot.later_neighbours;
            if neighbours.len() >= Step::MAX_SITES || snapshot.items.len() > u16::MAX.into() {
                return ControlFlow::Break(());
            }
            allocator.apply_step(snapshot);
            if let Some(lookahead) = &mut lookahead {
                lookahead.start_step(snapshot);
            }

            step.directions = arcs.as_mut().map(|arcs| arcs.apply_step(snapshot));
            if let Some(compiler) = &mut component_compiler {
                compiler.apply_step(snapshot, &allocator.vertex_slots, &mut step);
            }
            step.items.clear();
            for &item in snapshot.items {
                let mut site_mask = 0;
                for &vertex in graph.item(item) {
                    let site =
                        neighbours.iter().position(|&other| other == vertex).map_or(0, |index| index + 1);
                    site_mask |= 1 << site;
                    remaining_degrees[vertex as usize] -= 1;
                }
                step.items.push(site_mask);
            }
            step.eliminated_rank =
                neighbours.partition_point(|&vertex| precedes(vertex, snapshot.eliminated));
            let slot = |vertex: Vertex| allocator.vertex_slots[vertex as usize];
            step.sites.clear();
            step.sites.extend(snapshot.site_vertices().map(|vertex| {
                let preceding = snapshot.frontier.iter().take_while(|&&other| precedes(other, vertex));
                Site {
                    role: graph.roles[vertex as usize],
                    label: graph.labels.get(vertex as usize).copied().unwrap_or(0),
                    items_left: remaining_degrees[vertex as usize].min(u8::MAX.into()) as u8,
                    remaining_item_masks: lookahead
                        .as_ref()
                        .map(|lookahead| lookahead.remaining_item_masks(vertex)),
                    remaining_directions: arcs
                        .as_ref()
                        .map_or(0, |arcs| arcs.get_remaining_directions(vertex)),
                    decided_ports: ports.as_ref().map_or(0, |ports| ports.get_decided_ports(vertex)),
                    touches: snapshot.touches[vertex as usize],
                    slot: slot(vertex),
                    slots_before: preceding.map(|&other| 1_u64.unbounded_shl(slot(other).into())).sum(),
                }
            }));

            if let Some(ports) = &mut ports {
                step.ports = ports.apply_step(snapshot);
            }
            if let Some(compiler) = &mut check_compiler {
                step.checks = compiler.take_checks(plan.sequence.len(), snapshot.items);
            }

            plan.site_vertices.push(snapshot.site_vertices());
            plan.item_indices.push(snapshot.items.iter().copied());
            plan.push_step(&step, &mut step_indices);
            ControlFlow::Continue(())
        });
        plan.slot_count = allocator.slot_count;
        plan.auxiliary_bits = check_compiler.map_or_default(|compiler| compiler.auxiliary_bits);
        outcome.is_continue().then_some(plan)
    }

    /// Interns `step` and appends it to `sequence`. `step_indices` is the inverse of `steps`.
    pub(super) fn push_step(&mut self, step: &Step, step_indices: &mut HashMap<Arc<Step>, u32>) {
        if let Some(&index) = step_indices.get(step) {
            self.sequence.push(index);
            return;
        }
        let index = self.steps.len() as u32;
        let step = Arc::new(step.clone());
        step_indices.insert(step.clone(), index);
        self.steps.push(step);
        self.sequence.push(index);
    }

    /// Replaces each item index `i` by `index_map[i]`, which undoes [`Hypergraph::select_items`].
    pub fn remap_items(&mut self, index_map: &[u32]) {
        for items in std::mem::take(&mut self.item_indices).iter() {
            self.item_indices.push(items.iter().map(|&item| index_map[item as usize]));
        }
    }

    /// The number of frontier vertices after each step of a linear plan.
    pub fn list_frontier_widths(&self) -> impl Iterator<Item = usize> {
        (0..self.sequence.len()).scan(0, |width, position| {
            let step = self.step(position);
            *width = *width + step.output_sites().count() - step.input_sites().count();
            Some(*width)
        })
    }

    pub fn has_constraints(&self) -> bool {
        self.steps.iter().any(|step| !step.checks.is_empty())
    }

    pub fn step(&self, position: usize) -> &Arc<Step> {
        &self.steps[self.sequence[position] as usize]
    }

    /// The vertex of each site of the step at `position`. A strip has none.
    pub fn vertices(&self, position: usize) -> &[Vertex] {
        self.site_vertices.get(position)
    }

    /// The graph's index of each item of the step at `position`. A strip has none.
    pub fn items(&self, position: usize) -> &[u32] {
        self.item_indices.get(position)
    }

    /// Advances `slot_vertices`, the vertex in each slot, over the step at `position`.
    pub fn update_slot_vertices(&self, position: usize, slot_vertices: &mut [Vertex]) {
        for (index, site) in self.step(position).output_sites() {
            slot_vertices[usize::from(site.slot)] = self.vertices(position)[index];
        }
    }

    /// The number of steps that run consecutively from position 0: all of them, except in a strip.
    pub fn linear_step_count(&self) -> usize {
        self.strip.map_or(self.sequence.len(), |strip| strip.tail(0).end)
    }
}
