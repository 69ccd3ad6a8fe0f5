//! The graphs that the heuristics order, and the cost of an order.

use crate::csr::CsrLists;
use crate::graph::Vertex;
use crate::plan::CostModel;

/// Further terminals add no cost, which keeps the estimate finite.
const MAX_CHARGED_TERMINALS: i32 = 20;

/// An estimate is clamped to this times the frontier size, so that sums stay finite and still rank wide orders.
const MAX_STATES_PER_VERTEX: f64 = 1e200;

/// A simple graph to order.
pub struct Subgraph {
    pub neighbours: CsrLists,
    pub is_terminal: Vec<bool>,
    /// The number of highest-numbered vertices that must come last: 0 or 1.
    pub pinned_count: usize,
    pub cost_model: CostModel,
}

#[derive(Clone)]
pub struct ScoredOrder {
    pub vertices: Vec<Vertex>,
    /// The estimated state count after 0, 1, 2, ... steps.
    pub state_counts: Vec<f64>,
    /// The sum of `state_counts`.
    pub cost: f64,
    pub frontier_width: usize,
}

impl Subgraph {
    /// The subgraph induced by `members`, in which vertex `i` is `members[i]`. `index_map` is scratch space, and is
    /// all `None` before and after.
    pub fn induce_subgraph(
        &self,
        members: &[Vertex],
        pinned_count: usize,
        index_map: &mut [Option<Vertex>],
    ) -> Self {
        for (index, &vertex) in (0..).zip(members) {
            index_map[vertex as usize] = Some(index);
        }
        // The last member may be a cut vertex of very high degree, so its edges are found from their other ends.
        let last_index = members.len() as Vertex - 1;
        let mut arcs = Vec::new();
        for (index, &vertex) in (0..last_index).zip(members) {
            for &neighbour in self.neighbours.get(vertex as usize) {
                let Some(neighbour_index) = index_map[neighbour as usize] else { continue };
                arcs.push([index, neighbour_index]);
                if neighbour_index == last_index {
                    arcs.push([last_index, index]);
                }
            }
        }
        for &vertex in members {
            index_map[vertex as usize] = None;
        }
        Self {
            neighbours: CsrLists::from_pairs(members.len(), arcs.iter().copied()),
            is_terminal: members.iter().map(|&vertex| self.is_terminal[vertex as usize]).collect(),
            pinned_count,
            cost_model: self.cost_model,
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.neighbours.len()
    }

    pub fn unpinned_count(&self) -> usize {
        self.vertex_count() - self.pinned_count
    }

    /// The work of one pass over the graph: the vertex count plus twice the edge count.
    pub fn size(&self) -> f64 {
        (self.vertex_count() + self.neighbours.element_count()) as f64
    }

    /// Moves the pinned vertex to the end of `vertices`, and estimates the cost.
    pub fn evaluate_order(&self, mut vertices: Vec<Vertex>) -> ScoredOrder {
        let unpinned_count = self.unpinned_count() as Vertex;
        vertices.retain(|&vertex| vertex < unpinned_count);
        vertices.extend((unpinned_count..).take(self.pinned_count));

        // Each estimate is recomputed from a histogram, because a running product could not recover from overflow.
        // `touches` is `None` for an eliminated vertex. Bin 0 of the histogram is ignored.
        let mut touches = vec![Some(0); vertices.len()];
        let mut touch_histogram = [0; CostModel::MAX_TOUCHES + 1];
        let mut terminal_count = 0;
        let mut state_counts = vec![1.0];
        let mut frontier_width = 0;
        for &vertex in &vertices {
            touch_histogram[touches[vertex as usize].take().unwrap_or(0)] -= 1;
            for &neighbour in self.neighbours.get(vertex as usize) {
                if let Some(touches) = &mut touches[neighbour as usize] {
                    touch_histogram[*touches] -= 1;
                    *touches = (*touches + 1).min(CostModel::MAX_TOUCHES);
                    touch_histogram[*touches] += 1;
                }
            }
            terminal_count += i32::from(self.is_terminal[vertex as usize]);
            let frontier_size: i32 = touch_histogram[1..].iter().sum();
            let frontier_factor: f64 = (1..=CostModel::MAX_TOUCHES)
                .map(|touches| self.cost_model.vertex_factor(touches).powi(touch_histogram[touches]))
                .product();
            let terminal_factor =
                self.cost_model.terminal_growth.powi(terminal_count.min(MAX_CHARGED_TERMINALS));
            let max_state_count = MAX_STATES_PER_VERTEX * f64::from(frontier_size + 1);
            state_counts.push((frontier_factor * terminal_factor).min(max_state_count));
            frontier_width = frontier_width.max(frontier_size as usize);
        }
        ScoredOrder { vertices, cost: state_counts.iter().sum(), state_counts, frontier_width }
    }
}

/// The maximum number of frontier vertices when the graph with these `neighbours` is swept in `order`.
pub fn measure_frontier_width(neighbours: &CsrLists, order: &[Vertex]) -> usize {
    let graph = Subgraph {
        neighbours: neighbours.to_deduplicated(),
        is_terminal: vec![false; order.len()],
        pinned_count: 0,
        cost_model: CostModel::default(),
    };
    graph.evaluate_order(order.to_vec()).frontier_width
}
