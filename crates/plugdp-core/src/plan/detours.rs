//! The least weight that connects two frontier vertices through vertices that no step has touched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::csr::CsrLists;
use crate::graph::Vertex;

/// A search visits this many vertices for each one on the frontier, so that its cost does not grow with the graph.
const MAX_VISITS_PER_SLOT: usize = 16;

/// For each pair of slots, a lower bound on the weight of the inner vertices of a path between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Detours {
    weights: Vec<u32>,
    slot_count: usize,
}

impl Detours {
    /// `frontier` has each of its vertices with its slot.
    pub(super) fn new(
        neighbours: &CsrLists,
        vertex_weights: &[u32],
        is_touched: &[bool],
        frontier: &[(Vertex, u8)],
    ) -> Self {
        let slot_count = frontier.iter().map(|&(_, slot)| usize::from(slot) + 1).max().unwrap_or(0);
        let mut weights = vec![u32::MAX; slot_count * slot_count];
        for &(source, source_slot) in frontier {
            let row = &mut weights[usize::from(source_slot) * slot_count..][..slot_count];
            let mut visited = HashSet::from_iter([source]);
            let mut queue = BinaryHeap::from([Reverse((0_u32, source))]);
            while visited.len() < MAX_VISITS_PER_SLOT * frontier.len()
                && let Some(Reverse((weight, vertex))) = queue.pop()
            {
                for &next in neighbours.get(vertex as usize).iter().filter(|&&next| visited.insert(next)) {
                    if let Some(&(_, slot)) = frontier.iter().find(|&&(other, _)| other == next) {
                        row[usize::from(slot)] = weight;
                    } else if !is_touched[next as usize] {
                        queue.push(Reverse((weight.saturating_add(vertex_weights[next as usize]), next)));
                    }
                }
            }
            if let Some(Reverse((unvisited_weight, _))) = queue.pop() {
                row.iter_mut().for_each(|weight| *weight = unvisited_weight.min(*weight));
            }
        }
        Self { weights, slot_count }
    }

    /// It is 0 if the detours were not computed.
    #[inline]
    pub fn get_weight(&self, slot: usize, other_slot: usize) -> u32 {
        self.weights.get(slot * self.slot_count + other_slot).copied().unwrap_or(0)
    }
}
