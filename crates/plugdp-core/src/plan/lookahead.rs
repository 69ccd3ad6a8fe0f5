//! Computes how the undecided items overlap a step's sites, so that a rule can detect a hole that no tile fills.

use super::frontier::FrontierSnapshot;
use crate::csr::CsrLists;
use crate::graph::{Hypergraph, Role, Vertex};

pub struct ItemLookahead {
    items_by_vertex: CsrLists,
    is_decided: Vec<bool>,
    /// For each item, the mask of the sites of its members among `later_neighbours`.
    site_masks: Vec<u128>,
    /// Those of the current step.
    later_neighbours: Vec<Vertex>,
}

impl ItemLookahead {
    /// Returns `None` if every item is an edge, since `Site::items_left` then has the same information.
    pub fn new(graph: &Hypergraph) -> Option<Self> {
        let is_edge = |item: &[Vertex]| item.len() <= 2 || graph.roles[item[0] as usize] == Role::Interlude;
        if graph.items().all(is_edge) {
            return None;
        }
        let memberships =
            graph.items().zip(0..).flat_map(|(item, index)| item.iter().map(move |&vertex| [vertex, index]));
        Some(Self {
            items_by_vertex: CsrLists::from_pairs(graph.roles.len(), memberships),
            is_decided: vec![false; graph.items().len()],
            site_masks: vec![0; graph.items().len()],
            later_neighbours: Vec::new(),
        })
    }

    pub fn start_step(&mut self, snapshot: &FrontierSnapshot) {
        for &item in snapshot.items {
            self.is_decided[item as usize] = true;
        }
        for vertex in self.later_neighbours.drain(..) {
            for &item in self.items_by_vertex.get(vertex as usize) {
                self.site_masks[item as usize] = 0;
            }
        }
        self.later_neighbours.extend(snapshot.later_neighbours);
        for (site, &vertex) in (1..).zip(snapshot.later_neighbours) {
            for &item in self.items_by_vertex.get(vertex as usize) {
                self.site_masks[item as usize] |= 1 << site;
            }
        }
    }

    /// The site masks of the undecided items that contain `vertex`, without those that contain another.
    pub fn remaining_item_masks(&self, vertex: Vertex) -> Vec<u128> {
        let site_mask = |&item: &u32| self.site_masks[item as usize];
        let items = self.items_by_vertex.get(vertex as usize).iter();
        let mut minimal_masks: Vec<u128> = Vec::new();
        for mask in items.filter(|&&item| !self.is_decided[item as usize]).map(site_mask) {
            if minimal_masks.iter().all(|smaller| smaller & !mask != 0) {
                minimal_masks.retain(|larger| mask & !larger != 0);
                minimal_masks.push(mask);
            }
        }
        minimal_masks.sort_unstable_by_key(|&mask| (mask.count_ones(), mask));
        minimal_masks
    }
}
