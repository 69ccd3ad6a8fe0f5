//! Simulates the frontier while the vertices are eliminated in a given order.

use std::ops::ControlFlow;

use super::order::Order;
use crate::csr::CsrLists;
use crate::graph::{Hypergraph, Vertex};

/// The frontier just before a step.
pub struct FrontierSnapshot<'a> {
    /// The vertex that the step eliminates.
    pub eliminated: Vertex,
    /// The items that the step decides: those whose first eliminated member is `eliminated`.
    pub items: &'a [u32],
    /// The other members of `items`, in frontier order.
    pub later_neighbours: &'a [Vertex],
    /// The vertices that earlier steps touched and did not eliminate, in frontier order.
    pub frontier: &'a [Vertex],
    /// For each vertex, the number of earlier steps that touched it, saturating at 255.
    pub touches: &'a [u8],
}

impl FrontierSnapshot<'_> {
    pub fn is_untouched(&self, vertex: Vertex) -> bool {
        self.touches[vertex as usize] == 0
    }

    /// The vertices of the step's sites, in site order.
    pub fn site_vertices(&self) -> impl Iterator<Item = Vertex> {
        std::iter::once(self.eliminated).chain(self.later_neighbours.iter().copied())
    }

    /// The size of the union of the frontier and the step's sites.
    pub fn live_vertex_count(&self) -> usize {
        self.frontier.len() + self.site_vertices().filter(|&vertex| self.is_untouched(vertex)).count()
    }

    /// The most frontier vertices that an item passes, the shorter way round the cyclic frontier. Links cross unless it is 0.
    pub fn count_crossed(&self, sort_keys: &[i64]) -> usize {
        let sort_key = |vertex: Vertex| sort_keys[vertex as usize];
        let rank = |vertex| self.frontier.partition_point(|&other| sort_key(other) < sort_key(vertex));
        let slot_count = |vertex| usize::from(!self.is_untouched(vertex));
        let count_passed = |&neighbour: &Vertex| {
            let [first, second] = if sort_key(self.eliminated) < sort_key(neighbour) {
                [self.eliminated, neighbour]
            } else {
                [neighbour, self.eliminated]
            };
            let between_count = rank(second) - rank(first) - slot_count(first);
            let other_count = self.frontier.len() - slot_count(first) - slot_count(second);
            between_count.min(other_count - between_count)
        };
        self.later_neighbours.iter().map(count_passed).max().unwrap_or(0)
    }
}

/// Calls `visit` before each step, until it breaks.
pub fn for_each_step(
    graph: &Hypergraph,
    order: &Order,
    mut visit: impl FnMut(&FrontierSnapshot) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let items_by_step = group_items_by_step(graph, order);
    let sort_key = |vertex: &Vertex| order.frontier_sort_keys[*vertex as usize];
    let mut touches = vec![0_u8; order.vertices.len()];
    let mut frontier = Vec::new();
    let mut later_neighbours = Vec::new();
    for (&eliminated, items) in order.vertices.iter().zip(items_by_step.iter()) {
        let members = items.iter().flat_map(|&item| graph.item(item));
        later_neighbours.clear();
        later_neighbours.extend(members.filter(|&&vertex| vertex != eliminated));
        later_neighbours.sort_unstable_by_key(sort_key);
        later_neighbours.dedup();
        visit(&FrontierSnapshot {
            eliminated,
            items,
            later_neighbours: &later_neighbours,
            frontier: &frontier,
            touches: &touches,
        })?;

        if let Ok(index) = frontier.binary_search_by_key(&sort_key(&eliminated), sort_key) {
            frontier.remove(index);
        }
        for &vertex in &later_neighbours {
            if let Err(index) = frontier.binary_search_by_key(&sort_key(&vertex), sort_key) {
                frontier.insert(index, vertex);
            }
            touches[vertex as usize] = touches[vertex as usize].saturating_add(1);
        }
    }
    ControlFlow::Continue(())
}

pub fn group_items_by_step(graph: &Hypergraph, order: &Order) -> CsrLists {
    let positions = order.positions();
    let pairs = graph.items().zip(0..).map(|(members, item)| [first_position(members, &positions), item]);
    CsrLists::from_pairs(order.vertices.len(), pairs)
}

/// The position of the step that decides the item with these `members`.
pub fn first_position(members: &[Vertex], positions: &[u32]) -> u32 {
    members.iter().map(|&vertex| positions[vertex as usize]).fold(u32::MAX, u32::min)
}
