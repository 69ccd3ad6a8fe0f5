//! What the weights alone say about the score of each part of a linear plan.

use crate::graph::Role;
use crate::value::MaxPlus;

/// A *cut* is a number of eliminated vertices, without the auxiliary ones.
pub struct StepBounds {
    /// The most that the steps before each position can score.
    max_prefix_scores: Vec<i64>,
    /// The cut before each position, and the position after each cut.
    cuts: Vec<usize>,
    cut_positions: Vec<usize>,
    /// The most that the items across each cut can lose. The sweeps from both ends score those.
    crossing_losses: Vec<i64>,
    /// Of the weights that are not 0.
    pub mean_magnitude: f64,
}

impl StepBounds {
    /// The weights of `score` must have one limb, and none may be that of a component.
    pub fn new(score: &MaxPlus) -> Self {
        let plan = score.plan;
        let vertex_positions = plan.order.positions();
        let max_label_weight = score.label_weights.iter().max().map_or(0, |weight| weight.as_i64());
        let mut max_prefix_scores = vec![0];
        let mut cuts = vec![0];
        let mut cut_positions = vec![0];
        let mut loss_changes = vec![0; vertex_positions.len() + 2];
        for position in 0..plan.sequence.len() {
            let step = plan.step(position);
            let vertices = plan.vertices(position);
            let cut = cuts[position];
            let mut max_score = 0;
            if step.sites[0].role != Role::Interlude {
                let weight =
                    score.vertex_weights.get(vertices[0] as usize).map_or(0, |weight| weight.as_i64());
                max_score = weight.max(0) + max_label_weight;
                cut_positions.push(position + 1);
            }
            for (&item, &site_mask) in plan.items(position).iter().zip(&step.items) {
                let weight = score.item_weights.get(item as usize).map_or(0, |weight| weight.as_i64());
                let members = vertices.iter().enumerate().filter(|(site, _)| site_mask >> site & 1 == 1);
                let last_position =
                    members.filter_map(|(_, &vertex)| vertex_positions.get(vertex as usize)).max();
                max_score += weight.max(0);
                loss_changes[cut + 1] -= weight.min(0);
                loss_changes[last_position.map_or(cut, |&position| position as usize) + 1] += weight.min(0);
            }
            max_prefix_scores.push(max_prefix_scores[position] + max_score);
            cuts.push(cut_positions.len() - 1);
        }
        let crossing_losses = loss_changes.into_iter().scan(0, |loss, change| {
            *loss += change;
            Some(*loss)
        });
        let weights = [score.vertex_weights, score.item_weights, score.label_weights].into_iter().flatten();
        let magnitudes = weights.map(|weight| weight.as_f64().abs()).filter(|&magnitude| magnitude > 0.0);
        let mean_magnitude = magnitudes.clone().sum::<f64>() / magnitudes.count().max(1) as f64;
        Self {
            max_prefix_scores,
            cuts,
            cut_positions,
            crossing_losses: crossing_losses.collect(),
            mean_magnitude,
        }
    }

    pub fn count_eliminated(&self, position: usize) -> usize {
        self.cuts[position]
    }

    /// The most that the steps from `position` on can score, given the best scores so far of the `opposite` sweep.
    pub fn bound_remaining(&self, position: usize, opposite: &Self, opposite_scores: &[i64]) -> i64 {
        let vertex_count = self.cut_positions.len() - 1;
        let next_cut = self.cut_positions.partition_point(|&cut_position| cut_position < position);
        let cut = next_cut.max(vertex_count - opposite.cuts[opposite_scores.len() - 1]);
        let bound_steps = |end: usize| self.max_prefix_scores[end] - self.max_prefix_scores[position];
        let opposite_score = opposite_scores[opposite.cut_positions[vertex_count - cut]];
        let bound =
            (bound_steps(self.cut_positions[cut]) + self.crossing_losses[cut]).saturating_add(opposite_score);
        bound.min(bound_steps(self.max_prefix_scores.len() - 1))
    }
}
