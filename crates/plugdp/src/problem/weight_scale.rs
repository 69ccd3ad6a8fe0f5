//! Turns the weight of a solution into an axis with as few levels as simple arithmetic allows.

use std::ops::RangeInclusive;
use std::sync::Arc;

use ethnum::I256;
use plugdp_core::error::{Error, Result};
use plugdp_core::value::{DegreeMetric, DegreeWeights, MaxPlus};

use super::attribute_checks::check_weight_column;
use super::model::Model;
use super::weight_bounds::parse_weight_bounds;
use super::weight_distances::WeightedGraph;
use super::weights::{Weights, overflow_error};
use crate::statistic::Statistic;
use crate::statistic::axis::{Axis, Complement, DegreeSource, LevelToDegree};
use crate::statistic::layout::{DegreeLayout, MAX_INTERPOLATED_DEGREE};
use crate::weight::Weight;

/// The limit on the sum of all magnitudes, in levels. It keeps every degree far from overflow.
const MAX_TOTAL_LEVELS: i128 = 1 << 40;

/// The weight of a solution is `origin + unit * level`.
pub struct WeightScale {
    pub weights: Weights,
    /// The minimum and the maximum weight.
    pub bounds: [Option<Weight>; 2],
    pub origin: Weight,
    pub unit: Weight,
    pub axis: Axis,
    /// Why no solution meets the bounds, if the extreme weights show that.
    pub infeasibility: Option<String>,
    /// The edges that a path within the maximum weight can use, if some are too distant.
    pub usable_edges: Option<Vec<u32>>,
}

impl WeightScale {
    pub fn new(model: &Model) -> Result<Self> {
        let bounds = parse_weight_bounds(model.options)?;
        check_weight_column(model.board, model.family)?;
        model.check_weights_are_read()?;
        let weights = Weights::new(model)?;
        if weights.counts_components() {
            return Err(Error::input(format!(
                "this board has no weights, so the weight of a `{}` is its size; bound or tabulate the size instead",
                model.family
            )));
        }
        let sizes = model.compute_size_bounds();
        let mut form = LinearForm::new(model, &weights, &sizes)?;
        let [origin, unit] = [form.origin, form.unit].map(|units| Weight::new(units, weights.exponent));
        let axis = Axis::new(DegreeSource::Weights(Arc::default()), 0..=0);
        let mut scale = Self { weights, bounds, origin, unit, axis, infeasibility: None, usable_edges: None };
        if sizes.allowed.is_empty() {
            return Ok(scale);
        }

        let [min_weight, max_weight] = bounds;
        let [lowest, highest] = form.find_level_range(&sizes, &sizes.allowed);
        let min_level = form.find_first_level(|weight| min_weight.is_none_or(|bound| weight >= bound));
        let end_level = form.find_first_level(|weight| max_weight.is_some_and(|bound| weight > bound));
        scale.infeasibility = match bounds {
            [_, Some(bound)] if end_level <= lowest => {
                Some(format_excess_reason(form.to_weight(lowest), bound))
            }
            [Some(bound), _] if min_level > highest => Some(format!(
                "no solution weighs more than {}, and the minimum weight is {bound}",
                form.to_weight(highest)
            )),
            [Some(min_weight), Some(max_weight)] if min_level == end_level => Some(format!(
                "every weight is {} plus a multiple of {unit}, so none is from {min_weight} to {max_weight}",
                form.to_weight(lowest)
            )),
            _ => None,
        };
        let is_tabulated = model.statistics.contains(&Statistic::Weight);
        if scale.infeasibility.is_some() || (!is_tabulated && min_level <= lowest && highest < end_level) {
            return Ok(scale);
        }

        let has_maximum = end_level <= highest;
        if let Some(bound) = max_weight.filter(|_| has_maximum) {
            match form.find_usable_edges(model, end_level) {
                Ok(edges) => scale.usable_edges = edges,
                Err(least_weight) => {
                    return Ok(Self {
                        infeasibility: Some(format_excess_reason(least_weight, bound)),
                        ..scale
                    });
                }
            }
        }

        // Levels beyond the last bound need not be told apart, so a huge weight costs nothing.
        if has_maximum || !is_tabulated {
            form.clamp_magnitudes(if has_maximum { end_level } else { min_level });
        }
        let [lowest, highest] = form.find_level_range(&sizes, &sizes.feasible);
        let total = form.sum_magnitudes();
        if total > MAX_TOTAL_LEVELS {
            return Err(too_fine_error(unit, highest.as_f64() + 1.0, highest.as_f64()));
        }
        let mut degree_weights = form.to_degree_weights();
        if has_maximum {
            degree_weights.lower_bound =
                WeightedGraph::new(model, &degree_weights).and_then(|graph| graph.build_lower_bound());
        }
        let complement = LevelToDegree {
            source: DegreeSource::Weights(Arc::new(degree_weights.negate())),
            complement: Some(Complement { total: total.as_usize(), step: 1 }),
        };
        let mut axis = Axis::new(
            DegreeSource::Weights(Arc::new(degree_weights)),
            lowest.as_usize()..=highest.as_usize(),
        );
        axis.complement = Some(complement);
        let max_level = if has_maximum { (end_level - 1_i128).as_usize() } else { usize::MAX };
        Ok(Self { axis: axis.restrict(min_level.as_usize()..=max_level), ..scale })
    }

    pub fn allows(&self, weight: Weight) -> bool {
        let [min_weight, max_weight] = self.bounds;
        min_weight.is_none_or(|bound| weight >= bound) && max_weight.is_none_or(|bound| weight <= bound)
    }

    /// The error for a `layout` that has too many coefficients because of this axis.
    pub fn too_fine_error(&self, layout: &DegreeLayout) -> Error {
        too_fine_error(self.unit, layout.coefficient_count() as f64, layout.max_feasible_degree as f64)
    }

    /// The hint for a `layout` that exceeds the memory limit.
    pub fn suggest_resolution(&self, layout: &DegreeLayout) -> String {
        suggest_resolution(self.unit, layout.max_feasible_degree as f64)
    }
}

fn format_excess_reason(least_weight: Weight, max_weight: Weight) -> String {
    format!("no solution weighs less than {least_weight}, and the maximum weight is {max_weight}")
}

/// `max_degree` is that of the table without its bounds.
fn suggest_resolution(unit: Weight, max_degree: f64) -> String {
    let exponent = unit.exponent().unwrap_or(0);
    let significand = unit.to_units(exponent).map_or(1.0, I256::as_f64);
    // A table that can be interpolated fits whenever a count does. Rounding up may double a weight.
    let suggested_degree = (MAX_INTERPOLATED_DEGREE / 2) as f64;
    let extra_digits = (significand * max_degree / suggested_degree).log10().ceil() as i32;
    format!("round the weights to multiples of {}", Weight::new(I256::ONE, exponent + extra_digits))
}

fn too_fine_error(unit: Weight, entry_count: f64, max_degree: f64) -> Error {
    let hint = suggest_resolution(unit, max_degree);
    Error::too_large(format!(
        "too large: the weights are too fine to tabulate: in steps of {unit}, each state needs {entry_count:.0} \
         counts; {hint}, or tighten the bounds"
    ))
}

/// The weight of a solution as `origin + unit * level`, in units of `10^exponent`. The level is the degree that
/// [`DegreeWeights`] defines for `vertices`, `items` and `labels`.
#[derive(Clone)]
struct LinearForm {
    vertices: Vec<I256>,
    items: Vec<I256>,
    labels: Vec<I256>,
    /// The number of labels in a solution.
    vertex_count: I256,
    origin: I256,
    unit: I256,
    exponent: i32,
}

impl LinearForm {
    fn new(model: &Model, weights: &Weights, sizes: &Axis) -> Result<Self> {
        let Weights { vertices, items, labels, exponent, .. } = weights;
        let limb_count =
            MaxPlus::count_limbs(vertices.iter().chain(items)).ok_or_else(|| overflow_error(*exponent))?;
        let vertex_count = I256::from(model.graph.roles.len() as u64);
        let least_label = labels.iter().copied().min().unwrap_or_default();
        let mut form = Self {
            vertices: vertices.clone(),
            items: items.clone(),
            labels: labels.iter().map(|weight| weight - least_label).collect(),
            vertex_count,
            origin: least_label * vertex_count,
            unit: I256::ONE,
            exponent: *exponent,
        };

        // If every solution has the same size, only the differences between the weights of its elements matter.
        let size = *sizes.feasible.start();
        if size == *sizes.feasible.end() && limb_count == 1 {
            for (metric, weights) in
                [(DegreeMetric::Vertices, &mut form.vertices), (DegreeMetric::Items, &mut form.items)]
            {
                if let Some(&least) = weights.iter().min().filter(|_| sizes.is_metric(metric)) {
                    weights.iter_mut().for_each(|weight| *weight -= least);
                    form.origin += least * I256::from(size as u64);
                }
            }
        }
        // A custom rule may leave a required vertex unused.
        for vertex in model.graph.required_vertices().filter(|_| !model.has_custom_rule()) {
            form.origin += form.vertices.get_mut(vertex as usize).map_or_default(std::mem::take);
        }

        form.origin += form.list_weights().filter(|&weight| weight < 0).sum::<I256>();
        let unit = form.iter_mut().map(|weight| weight.abs()).fold(I256::ZERO, compute_gcd).max(I256::ONE);
        form.iter_mut().for_each(|weight| *weight /= unit);
        Ok(Self { unit, ..form })
    }

    fn list_weights(&self) -> impl Iterator<Item = I256> {
        self.vertices.iter().chain(&self.items).copied()
    }

    fn iter_mut(&mut self) -> impl Iterator<Item = &mut I256> {
        self.vertices.iter_mut().chain(&mut self.items).chain(&mut self.labels)
    }

    /// The highest level of any choice of elements and labels.
    fn sum_magnitudes(&self) -> I256 {
        let max_label = self.labels.iter().copied().max().unwrap_or_default();
        self.list_weights().map(I256::abs).sum::<I256>() + max_label * self.vertex_count
    }

    fn to_weight(&self, level: I256) -> Weight {
        Weight::new(self.origin + self.unit * level, self.exponent)
    }

    /// The first level whose weight satisfies the monotone `predicate`, or else the one after the last.
    fn find_first_level(&self, predicate: impl Fn(Weight) -> bool) -> I256 {
        let mut start = I256::ZERO;
        let mut end = self.sum_magnitudes() + 1;
        while start < end {
            let middle = (start + end) / 2;
            if predicate(self.to_weight(middle)) { end = middle } else { start = middle + 1 }
        }
        start
    }

    /// The lowest and the highest level of any set of elements whose size is in `size_range`.
    fn find_level_range(&self, sizes: &Axis, size_range: &RangeInclusive<usize>) -> [I256; 2] {
        let find_least_level = |sign: i128| {
            let elements = [(DegreeMetric::Vertices, &self.vertices), (DegreeMetric::Items, &self.items)];
            let levels = elements.map(|(metric, weights)| {
                let mut weights = Vec::from_iter(weights.iter().map(|weight| weight * sign));
                weights.sort_unstable();
                let negative_count = weights.partition_point(|&weight| weight < 0);
                let mut count = negative_count;
                if sizes.is_metric(metric) {
                    count = count.clamp(*size_range.start(), *size_range.end()).min(weights.len());
                }
                let differing = &weights[count.min(negative_count)..count.max(negative_count)];
                differing.iter().map(|weight| weight.abs()).sum::<I256>()
            });
            levels[0] + levels[1]
        };
        [find_least_level(1), self.sum_magnitudes() - find_least_level(-1)]
    }

    /// The edges that a path between two terminals can use below `end_level`, if that excludes any. If it excludes
    /// all, the error is the weight of a shortest path.
    fn find_usable_edges(&self, model: &Model, end_level: I256) -> Result<Option<Vec<u32>>, Weight> {
        let mut clamped = self.clone();
        // No distance can then overflow.
        clamped.clamp_magnitudes(u32::MAX.into());
        let graph = WeightedGraph::new(model, &clamped.to_degree_weights());
        let Some(levels) = graph.and_then(|graph| graph.bound_levels_by_edge()) else { return Ok(None) };
        let edges = Vec::from_iter(
            (0..levels.len() as u32).filter(|&edge| I256::from(levels[edge as usize]) < end_level),
        );
        match levels.iter().min() {
            Some(&least_level) if edges.is_empty() => Err(self.to_weight(least_level.into())),
            _ => Ok((edges.len() < levels.len()).then_some(edges)),
        }
    }

    /// A level below `limit` stays the same, and any other stays at least `limit`.
    fn clamp_magnitudes(&mut self, limit: I256) {
        for weight in self.iter_mut() {
            *weight = (*weight).clamp(-limit, limit);
        }
    }

    fn to_degree_weights(&self) -> DegreeWeights {
        let narrow = |weights: &[I256]| {
            let is_zero = weights.iter().all(|&weight| weight == 0);
            if is_zero { Vec::new() } else { weights.iter().map(|weight| weight.as_i64()).collect() }
        };
        DegreeWeights {
            vertices: narrow(&self.vertices),
            items: narrow(&self.items),
            labels: narrow(&self.labels),
            lower_bound: None,
        }
    }
}

fn compute_gcd(a: I256, b: I256) -> I256 {
    if b == 0 { a } else { compute_gcd(b, a % b) }
}
