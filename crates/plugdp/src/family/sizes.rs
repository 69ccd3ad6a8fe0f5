//! The range of solution sizes, and the degrees by which a sweep can track a size.

use std::ops::RangeInclusive;

use plugdp_core::value::DegreeMetric;

use super::view::ModelView;
use crate::statistic::axis::{Axis, Complement, DegreeSource, LevelToDegree};

/// What a family can prove about the sizes of its solutions.
pub struct SizeRange {
    feasible: RangeInclusive<usize>,
    /// A metric in which large solutions have low degrees, if there is one.
    complement: Option<(DegreeMetric, Complement)>,
}

impl SizeRange {
    pub fn new(feasible: RangeInclusive<usize>) -> Self {
        Self { feasible, complement: None }
    }

    /// For a family in which a solution uses exactly `vertices_per_unit * size + extra_vertices` vertices.
    pub fn from_used_vertices(
        model: &ModelView,
        min_size: usize,
        vertices_per_unit: usize,
        extra_vertices: usize,
    ) -> Self {
        let available_count = model.graph.roles.len().saturating_sub(extra_vertices);
        let required_count = model.graph.required_vertices().count().saturating_sub(extra_vertices);
        let complement = Complement { total: available_count, step: vertices_per_unit };
        Self {
            feasible: min_size.max(required_count.div_ceil(vertices_per_unit))
                ..=available_count / vertices_per_unit,
            complement: Some((DegreeMetric::UnusedVertices, complement)),
        }
    }

    /// For a family in which a solution can contain every edge.
    pub fn from_edge_subsets(model: &ModelView, min_size: usize) -> Self {
        let edge_count = model.graph.items().len();
        let complement = Complement { total: edge_count, step: 1 };
        Self { feasible: min_size..=edge_count, complement: Some((DegreeMetric::UnchosenItems, complement)) }
    }

    /// The axis that allows the sizes from `min_size` to `max_size`. `metric` is the one whose degree equals the size.
    pub fn into_axis(self, model: &ModelView, metric: DegreeMetric) -> Axis {
        let mut axis = Axis::new(DegreeSource::Metric(metric), self.feasible);
        axis.complement = self.complement.map(|(metric, complement)| LevelToDegree {
            source: DegreeSource::Metric(metric),
            complement: Some(complement),
        });
        axis.restrict(model.options.min_size.unwrap_or(0)..=model.options.max_size.unwrap_or(usize::MAX))
    }
}
