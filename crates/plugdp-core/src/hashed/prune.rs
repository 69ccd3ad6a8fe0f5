//! Drops the states that cannot be completed within the bound of a value, such as a maximum size or a minimum score.

use std::ops::Range;
use std::sync::Arc;

use super::shard::Shard;
use crate::backend::SweepContext;
use crate::graph::Vertex;
use crate::plan::Plan;
use crate::rule::Outlook;
use crate::value::Accumulator;

/// Tracks the vertex in each slot, which the rule needs for its lower bound on the remaining items.
#[derive(Clone)]
pub struct Pruner<'a> {
    plan: &'a Plan,
    /// The position at which each vertex is eliminated.
    vertex_positions: Arc<[u32]>,
    window_start: usize,
    /// The vertex in each slot, after each step of the current window.
    slot_vertices: Vec<Vec<Vertex>>,
}

impl<'a> Pruner<'a> {
    /// A pruner for a sweep that starts at `start_position`, or `None` if `value` has no bound.
    pub fn new(plan: &'a Plan, value: &dyn Accumulator, start_position: usize) -> Option<Self> {
        if !value.can_prune() {
            return None;
        }
        let mut vertex_positions = vec![0; plan.sequence.len()];
        for position in 0..plan.sequence.len() {
            vertex_positions[plan.vertices(position)[0] as usize] = position as u32;
        }
        let mut vertices = vec![0; plan.slot_count];
        for position in 0..start_position {
            plan.update_slot_vertices(position, &mut vertices);
        }
        Some(Self {
            plan,
            vertex_positions: vertex_positions.into(),
            window_start: 0,
            slot_vertices: vec![vertices],
        })
    }

    pub fn advance_to_window(&mut self, window: Range<usize>) {
        if window.is_empty() {
            return;
        }
        let mut vertices = self.slot_vertices.pop().unwrap_or_default();
        self.window_start = window.start;
        self.slot_vertices.clear();
        for position in window {
            self.plan.update_slot_vertices(position, &mut vertices);
            self.slot_vertices.push(vertices.clone());
        }
    }

    /// Prunes `shard`, which is the result of the step at `position` in the current window.
    pub fn prune<const W: usize>(
        &self,
        context: SweepContext,
        position: usize,
        value: &dyn Accumulator,
        shard: &mut Shard<W>,
    ) {
        let packing = context.packing;
        let vertices = &self.slot_vertices[position - self.window_start];
        let odd_mask = packing.odd_mask(0..packing.slot_count);
        let is_eliminated = |vertex: Vertex| self.vertex_positions[vertex as usize] as usize <= position;
        let mut endpoints = Vec::new();
        shard.retain(|state, words| {
            endpoints.clear();
            endpoints.extend(packing.slots_of(state & odd_mask).map(|slot| vertices[slot]));
            let outlook =
                Outlook { counters: packing.counters(state), ends: &endpoints, has_left: &is_eliminated };
            !value.is_prunable(position, words, &**context.rule, &outlook)
        });
    }
}
