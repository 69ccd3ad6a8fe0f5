//! Induced solutions with several components. A *chord* is an unused edge between two vertices of one component.
//!
//! The sweep rejects chords itself, so it must see each edge that could be one, even if no solution uses it.

use plugdp_core::graph::Vertex;

use super::model::Model;
use crate::family::descriptor::SolutionKind;
use crate::family::infeasibility::Components;

impl Model<'_> {
    /// The items to sweep if solutions consist of `usable_items`. Both lists are ascending.
    pub(super) fn add_potential_chords(&self, usable_items: Vec<u32>) -> Vec<u32> {
        if !self.options.separates_components() {
            return usable_items;
        }
        let mut is_usable = vec![false; self.graph.roles.len()];
        for &vertex in usable_items.iter().flat_map(|&item| self.graph.item(item)) {
            is_usable[vertex as usize] = true;
        }
        let joins_usable =
            |&item: &u32| self.graph.item(item).iter().all(|&vertex| is_usable[vertex as usize]);
        (0..self.graph.items().len() as u32).filter(joins_usable).collect()
    }

    /// Whether the sweep would reject the solution of the ascending `items` for a chord.
    pub fn has_forbidden_chord(&self, items: &[u32]) -> bool {
        if !self.options.separates_components() && self.solution_kind() != SolutionKind::Partition {
            return false;
        }
        let labels = Components::new(&self.graph.select_items(items)).label_vertices();
        let get_label = |vertex: Vertex| labels[vertex as usize];
        self.graph.items().zip(0..).any(|(edge, item)| {
            get_label(edge[0]).is_some()
                && get_label(edge[0]) == get_label(edge[1])
                && items.binary_search(&item).is_err()
        })
    }
}
