//! Assigns each frontier vertex the slot that stores its mark.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::frontier::FrontierSnapshot;

pub struct SlotAllocator {
    /// The slot of each vertex that has been on the frontier.
    pub vertex_slots: Vec<u8>,
    pub slot_count: usize,
    /// The fewest auxiliary bits for each slot, if the slots are preassigned.
    pub min_bits_per_slot: usize,
    /// `None` if the slots are preassigned.
    free_slots: Option<BinaryHeap<Reverse<u8>>>,
}

impl SlotAllocator {
    /// Allocates the lowest free slot, so that a regular board reuses the same slots in every line.
    pub fn new(vertex_count: usize) -> Self {
        Self {
            vertex_slots: vec![0; vertex_count],
            slot_count: 0,
            min_bits_per_slot: 0,
            free_slots: Some(BinaryHeap::new()),
        }
    }

    /// Vertices that are on the frontier at the same time must have distinct `vertex_slots`.
    pub fn from_assignment(vertex_slots: Vec<u8>, min_bits_per_slot: usize) -> Self {
        let slot_count = vertex_slots.iter().max().map_or(0, |&slot| usize::from(slot) + 1);
        Self { vertex_slots, slot_count, min_bits_per_slot, free_slots: None }
    }

    pub fn is_preassigned(&self) -> bool {
        self.free_slots.is_none()
    }

    /// Frees the slot of the eliminated vertex, and then allocates one to each vertex that joins the frontier.
    pub fn apply_step(&mut self, snapshot: &FrontierSnapshot) {
        let Some(free_slots) = &mut self.free_slots else { return };
        if !snapshot.is_untouched(snapshot.eliminated) {
            free_slots.push(Reverse(self.vertex_slots[snapshot.eliminated as usize]));
        }
        for &vertex in snapshot.later_neighbours.iter().filter(|&&vertex| snapshot.is_untouched(vertex)) {
            let slot = free_slots.pop().map_or(self.slot_count as u8, |Reverse(slot)| slot);
            self.slot_count = self.slot_count.max(usize::from(slot) + 1);
            self.vertex_slots[vertex as usize] = slot;
        }
    }
}
