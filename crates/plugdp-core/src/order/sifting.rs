//! Improves an order by sifting, which moves one vertex at a time to a nearby position, under simulated annealing.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::parameters::OrderSearchParameters;
use super::subgraph::{ScoredOrder, Subgraph};
use crate::error::Result;
use crate::runtime::settings::Settings;

/// Returns the best order seen in `pass_count` passes over the vertices, at decreasing temperatures.
pub fn anneal_order(
    graph: &Subgraph,
    initial: &ScoredOrder,
    pass_count: usize,
    parameters: &OrderSearchParameters,
    rng: &mut ChaCha8Rng,
    settings: &Settings,
) -> Result<ScoredOrder> {
    let mut best = initial.clone();
    let mut sifter = Sifter::new(graph, initial.clone());
    for pass in 1..=pass_count {
        settings.check_cancelled()?;
        let decay = (1.0 - pass as f64 / pass_count as f64).powi(3);
        let relative_temperature = parameters.final_temperature + parameters.temperature_range * decay;
        let temperature = relative_temperature * best.cost / graph.vertex_count() as f64;
        for vertex in 0..graph.unpinned_count() {
            sifter.sift_vertex(vertex, temperature, rng.random());
        }
        sifter.current = graph.evaluate_order(std::mem::take(&mut sifter.current.vertices));
        if sifter.current.cost < best.cost {
            best.clone_from(&sifter.current);
        }
    }
    Ok(best)
}

/// The work of sifting every vertex of `order` once.
pub fn estimate_pass_work(graph: &Subgraph, order: &ScoredOrder) -> f64 {
    graph.size() * (2 * max_move_distance(order)).min(order.vertices.len()) as f64
}

fn max_move_distance(order: &ScoredOrder) -> usize {
    2 * order.frontier_width + 10
}

/// A position to which the sifted vertex could move.
#[derive(Clone, Copy)]
struct Target {
    position: usize,
    /// The new value of the one state count that differs from the next target towards the vertex's position.
    state_count: f64,
    /// The change in cost, which `sample_position` replaces by the sampling weight.
    score: f64,
}

struct Sifter<'a> {
    graph: &'a Subgraph,
    current: ScoredOrder,
    /// The inverse permutation of `current.vertices`.
    positions: Vec<usize>,
    /// For the sifted vertex and its neighbours, the number of other vertices that touch each before the target
    /// being scanned. `None` for all other vertices.
    local_touches: Vec<Option<u32>>,
    targets: Vec<Target>,
}

impl<'a> Sifter<'a> {
    fn new(graph: &'a Subgraph, current: ScoredOrder) -> Self {
        let mut positions = vec![0; graph.vertex_count()];
        for (position, &vertex) in current.vertices.iter().enumerate() {
            positions[vertex as usize] = position;
        }
        Self {
            graph,
            current,
            positions,
            local_touches: vec![None; graph.vertex_count()],
            targets: Vec::new(),
        }
    }

    /// Moves `vertex` to a random position, whose probability decreases with its cost.
    fn sift_vertex(&mut self, vertex: usize, temperature: f64, uniform_sample: f64) {
        let from = self.positions[vertex];
        let max_distance = max_move_distance(&self.current);
        let last_position = (from + max_distance).min(self.graph.unpinned_count() - 1);
        self.targets.clear();
        self.targets.push(Target { position: from, state_count: 0.0, score: 0.0 });
        self.scan_targets(vertex, (from.saturating_sub(max_distance)..from).rev(), false);
        self.scan_targets(vertex, from + 1..=last_position, true);
        for &neighbour in self.graph.neighbours.get(vertex) {
            self.local_touches[neighbour as usize] = None;
        }
        self.local_touches[vertex] = None;

        let to = self.sample_position(temperature, uniform_sample).unwrap_or(from);
        let moved_range = from.min(to)..from.max(to) + 1;
        for target in self.targets[1..].iter().filter(|target| moved_range.contains(&target.position)) {
            self.current.state_counts[target.position + usize::from(to < from)] = target.state_count;
        }
        if to < from {
            self.current.vertices[moved_range.clone()].rotate_right(1);
        } else {
            self.current.vertices[moved_range.clone()].rotate_left(1);
        }
        for position in moved_range {
            self.positions[self.current.vertices[position] as usize] = position;
        }
    }

    /// Samples one of `targets`. Returns `None` only through rounding.
    fn sample_position(&mut self, temperature: f64, uniform_sample: f64) -> Option<usize> {
        let min_change = self.targets.iter().map(|target| target.score).fold(0.0, f64::min);
        for target in &mut self.targets {
            // This approximates `exp(-excess / temperature)`, but rounds identically on every platform.
            target.score = (1.0 + (target.score - min_change) / (8.0 * temperature)).powi(-8);
        }
        let mut remaining_weight =
            uniform_sample * self.targets.iter().map(|target| target.score).sum::<f64>();
        for target in &self.targets {
            remaining_weight -= target.score;
            if remaining_weight <= 0.0 {
                return Some(target.position);
            }
        }
        None
    }

    /// Appends a target for each of `positions`, which lead away from `vertex` one at a time.
    fn scan_targets(&mut self, vertex: usize, positions: impl Iterator<Item = usize>, is_forward: bool) {
        let neighbours = &self.graph.neighbours;
        let from = self.positions[vertex];
        for local in neighbours.get(vertex).iter().map(|&neighbour| neighbour as usize).chain([vertex]) {
            let earlier =
                neighbours.get(local).iter().filter(|&&other| self.positions[other as usize] < from);
            self.local_touches[local] = Some(earlier.count() as u32);
        }
        let mut cost_change = 0.0;
        let mut factor = self.elimination_factor(vertex, from);
        for position in positions {
            let mut is_factor_stale = false;
            for &other in neighbours.get(self.current.vertices[position] as usize) {
                if let Some(touches) = &mut self.local_touches[other as usize] {
                    *touches = if is_forward { *touches + 1 } else { *touches - 1 };
                    is_factor_stale = true;
                }
            }
            if is_factor_stale {
                factor = self.elimination_factor(vertex, position + usize::from(is_forward));
            }
            let before = self.current.state_counts[position];
            let after = self.current.state_counts[position + 1];
            let state_count = if is_forward { after / factor } else { before * factor };
            cost_change += state_count - if is_forward { before } else { after };
            self.targets.push(Target { position, state_count, score: cost_change });
        }
    }

    /// The factor by which eliminating `vertex` multiplies the state count after `step_count` steps of `current`.
    #[inline]
    fn elimination_factor(&self, vertex: usize, step_count: usize) -> f64 {
        let model = &self.graph.cost_model;
        let touches = |vertex: usize| self.local_touches[vertex].unwrap_or(0) as usize;
        let mut factor = 1.0;
        for neighbour in self.graph.neighbours.get(vertex).iter().map(|&neighbour| neighbour as usize) {
            if self.positions[neighbour] >= step_count {
                factor *=
                    model.vertex_factor(touches(neighbour) + 1) / model.vertex_factor(touches(neighbour));
            }
        }
        factor * model.terminal_factor(self.graph.is_terminal[vertex]) / model.vertex_factor(touches(vertex))
    }
}
