//! Gradings: several statistics of a solution, packed into one polynomial degree by Kronecker substitution.

use std::sync::Arc;

use super::degree::DegreeMetric;
use crate::plan::{Plan, Step};
use crate::rule::{Choice, DistanceLowerBound, Outlook, Rule};

/// A signed weight for each vertex and each item. A list is empty if all its weights are 0.
///
/// A degree cannot decrease, so a negative weight adds its magnitude where its element is *not* used. The degree of a
/// solution is thus its weight minus the sum of all negative weights.
#[derive(Clone, Debug, Default)]
pub struct DegreeWeights {
    pub vertices: Vec<i64>,
    pub items: Vec<i64>,
    /// The degree of each `Choice::label`, including 0. The least is 0.
    pub labels: Vec<i64>,
    /// Bounds twice the degree that a partial solution still adds.
    pub lower_bound: Option<DistanceLowerBound>,
}

impl DegreeWeights {
    /// The weights whose degree is the greatest possible one minus the degree of these.
    pub fn negate(&self) -> Self {
        let negate_all = |weights: &[i64]| weights.iter().map(|weight| -weight).collect();
        let max_label_degree = self.labels.iter().copied().max().unwrap_or(0);
        Self {
            vertices: negate_all(&self.vertices),
            items: negate_all(&self.items),
            labels: self.labels.iter().map(|degree| max_label_degree - degree).collect(),
            lower_bound: None,
        }
    }

    fn get_degree(&self, plan: &Plan, position: usize, choice: &Choice) -> usize {
        let items = (0..).zip(plan.items(position));
        get_element_degree(&self.vertices, plan.vertices(position)[0], choice.vertex)
            + get_element_degree(&self.labels, choice.label, true)
            + items
                .map(|(index, &item)| get_element_degree(&self.items, item, choice.items.contains(&index)))
                .sum::<usize>()
    }

    /// The degree of the items that presolving removed from `plan`.
    fn sum_removed_items(&self, plan: &Plan) -> usize {
        let get_degree = |item: u32| get_element_degree(&self.items, item, false);
        let planned_items = (0..plan.sequence.len()).flat_map(|position| plan.items(position));
        (0..self.items.len() as u32).map(get_degree).sum::<usize>()
            - planned_items.copied().map(get_degree).sum::<usize>()
    }
}

fn get_element_degree(weights: &[i64], index: u32, is_used: bool) -> usize {
    let weight = weights.get(index as usize).copied().unwrap_or(0);
    (if is_used { weight } else { -weight }).max(0) as usize
}

/// The degree of a solution, as a sum of terms. Each has a *stride*, by which it is multiplied.
#[derive(Clone, Debug, Default)]
pub struct Grading {
    pub metrics: Vec<(DegreeMetric, usize)>,
    pub weights: Option<(Arc<DegreeWeights>, usize)>,
}

impl Grading {
    /// Whether it has no term, so that every degree is 0.
    pub fn is_empty(&self) -> bool {
        self.metrics.is_empty() && self.weights.is_none()
    }

    pub fn bind<'a>(&'a self, plan: &'a Plan) -> PlanGrading<'a> {
        let mut bound = PlanGrading {
            grading: self,
            plan,
            initial_degree: 0,
            min_item_degree: 0,
            distance_bound: None,
            trigger_mask: 0,
        };
        for &(metric, stride) in &self.metrics {
            bound.trigger_mask |= metric.to_bit();
            bound.min_item_degree += if metric == DegreeMetric::Items { stride } else { 0 };
        }
        if let Some((weights, stride)) = &self.weights {
            let DegreeWeights { vertices, items, labels, lower_bound } = &**weights;
            if !labels.is_empty() {
                bound.trigger_mask |= EVERY_CHOICE_BIT;
            }
            bound.initial_degree = stride * weights.sum_removed_items(plan);
            bound.min_item_degree += stride * items.iter().min().map_or(0, |&weight| weight.max(0) as usize);
            // The plan of a cropped board has fewer vertices, and numbers them differently.
            let lower_bound =
                lower_bound.as_ref().filter(|bound| bound.distances.len() <= plan.sequence.len());
            bound.distance_bound = lower_bound.map(|lower_bound| (lower_bound, *stride));
            for (weights, metric) in [(vertices, DegreeMetric::Vertices), (items, DegreeMetric::Items)] {
                if weights.iter().any(|&weight| weight < 0) {
                    bound.trigger_mask |= EVERY_CHOICE_BIT;
                } else if !weights.is_empty() {
                    bound.trigger_mask |= metric.to_bit();
                }
            }
        }
        bound
    }
}

/// The bit of [`PlanGrading::trigger_mask`] that stands for all choices.
const EVERY_CHOICE_BIT: u32 = 1 << DegreeMetric::ALL.len();

/// A grading of the choices along one plan.
#[derive(Clone, Copy)]
pub struct PlanGrading<'a> {
    grading: &'a Grading,
    plan: &'a Plan,
    /// What every choice at position 0 adds.
    initial_degree: usize,
    /// The least that a chosen item adds.
    min_item_degree: usize,
    /// The lower bound of the weights, with their stride.
    distance_bound: Option<(&'a DistanceLowerBound, usize)>,
    /// A choice can add a degree only if one of these metrics counts it.
    trigger_mask: u32,
}

impl PlanGrading<'_> {
    /// The degree that `choice` adds at `position`.
    pub fn get_degree(&self, position: usize, choice: &Choice) -> usize {
        let Grading { metrics, weights } = self.grading;
        let step = self.plan.step(position);
        let mut degree: usize =
            metrics.iter().map(|(metric, stride)| stride * metric.get_degree(step, choice)).sum();
        if let Some((weights, stride)) = weights {
            degree += stride * weights.get_degree(self.plan, position, choice);
        }
        degree + if position == 0 { self.initial_degree } else { 0 }
    }

    /// Whether `choice` can add a degree at any occurrence of `step`.
    pub(super) fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        let counts_choice = |metric: &DegreeMetric| {
            self.trigger_mask & metric.to_bit() != 0 && metric.get_degree(step, choice) > 0
        };
        self.trigger_mask & EVERY_CHOICE_BIT != 0 || DegreeMetric::ALL.iter().any(counts_choice)
    }

    /// The bits of a weight cache key that identify this grading. The coefficient type uses the low half.
    pub(super) fn cache_key(&self) -> u32 {
        self.trigger_mask << 16
    }

    /// A lower bound on the degree that a partial solution still adds.
    pub(super) fn bound_remaining_degree(&self, rule: &dyn Rule, state: &Outlook) -> usize {
        let item_count = if self.min_item_degree == 0 { 0 } else { rule.items_to_come(state) as usize };
        let by_distance = self
            .distance_bound
            .map_or(0, |(bound, stride)| stride * bound.min_remaining_length(state).div_ceil(2) as usize);
        by_distance.max(self.min_item_degree * item_count)
    }
}

/// Accepts the solutions of certain degrees.
pub struct DegreeFilter {
    pub grading: Grading,
    /// Indexed by degree, up to the maximum. It is not empty.
    pub is_allowed: Vec<bool>,
}

impl DegreeFilter {
    pub fn max_degree(&self) -> usize {
        self.is_allowed.len() - 1
    }
}
