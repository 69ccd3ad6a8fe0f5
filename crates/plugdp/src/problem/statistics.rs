//! The axes of a model: the statistics that a query tabulates, and those that the options bound.

use std::borrow::Cow;

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;
use plugdp_core::value::DegreeMetric;

use super::definition::Problem;
use super::model::Model;
use super::weight_scale::WeightScale;
use crate::family::descriptor::SolutionKind;
use crate::family::registry::Family;
use crate::statistic::Statistic;
use crate::statistic::axis::{Axis, DegreeSource};
use crate::statistic::column::Column;
use crate::statistic::layout::DegreeLayout;

/// The limit on the coefficients of a polynomial that tracks more than the size. One such value takes 32 MB.
const MAX_COEFFICIENT_COUNT: usize = 1 << 22;

impl Problem {
    /// The same problem, to be counted by `statistics`.
    pub(crate) fn with_statistics(&self, statistics: &[Statistic]) -> Self {
        Self { statistics: statistics.to_vec(), ..self.clone() }
    }

    /// The problem that a count by `statistics` should sweep. Its counts equal these, but its solutions may differ.
    pub(crate) fn for_count(&self, statistics: &[Statistic]) -> Cow<'_, Self> {
        let problem = if self.statistics == statistics {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.with_statistics(statistics))
        };
        problem.to_edge_expansion().map_or(problem, Cow::Owned)
    }
}

pub fn validate_statistics(problem: &Problem) -> Result<()> {
    let Problem { family, statistics, board, .. } = problem;
    for (index, &statistic) in statistics.iter().enumerate() {
        let reason = if statistics[..index].contains(&statistic) {
            "is given twice; remove one".into()
        } else if !has_statistic(*family, statistic) {
            let alternatives = Family::NAMES.iter().filter(|&&(_, other)| has_statistic(other, statistic));
            let names = Vec::from_iter(alternatives.map(|(name, _)| format!("`{name}`"))).join(" or ");
            format!("is not defined for `{family}`; remove it, or use the family {names}")
        } else if statistic == Statistic::Turns && board.graph().is_some() {
            "needs a board, since a graph has no straight lines; remove it".into()
        } else {
            continue;
        };
        let error = Error::input(message![Parameter::By.with_text(statistic.to_string()), " ", reason]);
        return Err(error.with_cause(Cause::InapplicableOption(Parameter::By)));
    }
    Ok(())
}

fn has_statistic(family: Family, statistic: Statistic) -> bool {
    match statistic {
        Statistic::Size | Statistic::Weight => true,
        Statistic::Components => family.descriptor().accepts(Parameter::Components),
        Statistic::Turns => family.descriptor().solution_kind.has_paths(),
        Statistic::Boundary => matches!(family, Family::Cells | Family::Region | Family::Partition),
    }
}

impl Model<'_> {
    /// Adds what the sweep needs to measure the statistics. The constraints must be compiled.
    pub(super) fn apply_statistics(&mut self) -> Result<()> {
        if self.statistics.contains(&Statistic::Turns) {
            self.add_turn_tallies();
        }
        if self.statistics.contains(&Statistic::Boundary) && self.solution_kind() == SolutionKind::Vertices {
            self.add_boundary_tallies();
        }
        if self.measures_weight() {
            self.weight_scale = Some(WeightScale::new(self)?);
        }
        Ok(())
    }

    /// Whether the weight of a solution is tabulated or bounded.
    pub(super) fn measures_weight(&self) -> bool {
        self.statistics.contains(&Statistic::Weight) || self.options.has_weight_bound()
    }

    pub(super) fn build_axis(&self, statistic: Statistic) -> Axis {
        let from_metric = |metric, max_level| Axis::new(DegreeSource::Metric(metric), 0..=max_level);
        let vertex_count = self.graph.roles.len();
        match statistic {
            Statistic::Size => self.compute_size_bounds(),
            Statistic::Weight => self.weight_scale.as_ref().expect("`apply_statistics` sets it").axis.clone(),
            Statistic::Components => {
                let min_size = self.find_min_component_size();
                let max_count = self.component_range.find_max().unwrap_or(usize::MAX);
                from_metric(DegreeMetric::Components, max_count.min(vertex_count / min_size))
            }
            Statistic::Boundary if self.solution_kind() == SolutionKind::Partition => {
                from_metric(DegreeMetric::UnchosenItems, self.graph.items().len())
            }
            Statistic::Turns | Statistic::Boundary => {
                from_metric(DegreeMetric::Tallies, self.graph.tallies.len())
            }
        }
    }

    /// The axis of each tabulated statistic, and of each other one whose bounds may exclude a solution.
    pub fn list_axes(&self) -> Vec<Axis> {
        let mut axes = Vec::from_iter(self.statistics.iter().map(|&statistic| self.build_axis(statistic)));
        let mut key_stride = 1_usize;
        for axis in axes.iter_mut().rev() {
            axis.key_stride = key_stride;
            key_stride = key_stride.saturating_mul(axis.feasible.end() + 1);
        }
        let boundable =
            [Statistic::Size].into_iter().chain(self.weight_scale.as_ref().map(|_| Statistic::Weight));
        let untabulated = boundable.filter(|statistic| !self.statistics.contains(statistic));
        axes.extend(untabulated.map(|statistic| self.build_axis(statistic)).filter(Axis::is_bounded));
        axes
    }

    /// The columns that decode the keys of [`Self::list_axes`].
    pub fn list_columns(&self) -> Vec<Column> {
        let build_column = |&statistic: &Statistic| {
            let scale = self.weight_scale.as_ref().filter(|_| statistic == Statistic::Weight);
            Column {
                statistic,
                origin: scale.map_or(0.into(), |scale| scale.origin),
                unit: scale.map_or(1.into(), |scale| scale.unit),
                level_count: self.build_axis(statistic).feasible.end() + 1,
            }
        };
        self.statistics.iter().map(build_column).collect()
    }

    /// The layout for the bounds on the size and the weight, or `None` if they exclude no solution. The model must
    /// have no infeasibility reason.
    pub fn build_bound_layout(&self) -> Result<Option<DegreeLayout>> {
        let layout = DegreeLayout::select_smallest(&self.list_axes());
        self.check_table_size(&layout)?;
        Ok((!layout.grading.is_empty()).then_some(layout))
    }

    /// The scale of the weights, if `layout` has too many degrees to interpolate, and more of them from the weights than
    /// from its other axes.
    pub fn find_excessive_scale(&self, layout: &DegreeLayout) -> Option<&WeightScale> {
        let scale = self
            .weight_scale
            .as_ref()
            .filter(|_| layout.grading.weights.is_some() && !layout.can_interpolate());
        scale.filter(|scale| (scale.axis.feasible.end() + 1).saturating_pow(2) > layout.max_feasible_degree)
    }

    /// Fails if the polynomials of `layout` have too many coefficients for any sweep.
    pub fn check_table_size(&self, layout: &DegreeLayout) -> Result<()> {
        let coefficient_count = layout.coefficient_count();
        if coefficient_count <= MAX_COEFFICIENT_COUNT {
            return Ok(());
        }
        match self.find_excessive_scale(layout) {
            Some(scale) => Err(scale.too_fine_error(layout)),
            _ if layout.grading.metrics.len() == 1 => Ok(()),
            _ => Err(Error::too_large(format!(
                "too large: the table has {coefficient_count} entries, and the limit is {MAX_COEFFICIENT_COUNT}; \
                 count by fewer statistics, or use a smaller board"
            ))),
        }
    }
}
