//! Packs several axes into one degree, as the digits of a number in a mixed radix.
//!
//! A polynomial is truncated only at its high end. So the top digit stops at its allowed levels, but each lower digit
//! needs room for all feasible ones, or it would carry into the next.

use std::ops::RangeInclusive;

use plugdp_core::value::{DegreeFilter, Grading};

use super::axis::{Axis, DegreeSource, LevelToDegree};

/// Interpolation takes a sweep for each degree, and quadratic time: a few seconds for this degree.
pub const MAX_INTERPOLATED_DEGREE: usize = 1 << 15;

#[derive(Clone)]
struct Digit {
    mapping: LevelToDegree,
    allowed: RangeInclusive<usize>,
    stride: usize,
    key_stride: usize,
}

/// Its degrees saturate, so it can be built before its size is checked.
#[derive(Clone, Default)]
pub struct DegreeLayout {
    pub grading: Grading,
    /// The codes of its mappings, four bits each. It tells the layouts of one model apart.
    pub code: u32,
    /// No allowed solution has a higher degree.
    pub max_degree: usize,
    /// No solution of the family has a higher degree.
    pub max_feasible_degree: usize,
    digits: Vec<Digit>,
    /// What the axes with one feasible level add to every key.
    constant_key: usize,
}

impl DegreeLayout {
    /// The last of `axes` becomes the top digit. Each must allow some level.
    pub fn new(axes: &[Axis]) -> Self {
        let mut layout = Self::default();
        let is_variable = |axis: &Axis| axis.feasible.start() < axis.feasible.end();
        let top_index = axes.iter().rposition(is_variable);
        for (index, axis) in axes.iter().enumerate() {
            if is_variable(axis) {
                layout
                    .push_digit(axis, if Some(index) == top_index { &axis.allowed } else { &axis.feasible });
            } else {
                layout.constant_key += axis.key_stride * axis.feasible.start();
            }
        }
        layout
    }

    /// The layout of `axes` with the fewest coefficients.
    pub fn select_smallest(axes: &[Axis]) -> Self {
        let layouts = list_rotations(axes).map(|axes| Self::new(&axes));
        layouts.min_by_key(|layout| layout.max_degree).unwrap_or_default()
    }

    /// Adds a top digit that holds `levels`.
    fn push_digit(&mut self, axis: &Axis, levels: &RangeInclusive<usize>) {
        let mapping = axis.select_mapping(levels).clone();
        let stride = self.max_feasible_degree.saturating_add(1);
        let find_max_degree = |levels| stride.saturating_mul(mapping.max_degree(levels) + 1) - 1;
        self.max_degree = find_max_degree(levels);
        self.max_feasible_degree = find_max_degree(&axis.feasible);
        self.code = self.code << 4 | mapping.to_code();
        match &mapping.source {
            DegreeSource::Metric(metric) => self.grading.metrics.push((*metric, stride)),
            DegreeSource::Weights(weights) => self.grading.weights = Some((weights.clone(), stride)),
        }
        self.digits.push(Digit {
            mapping,
            allowed: axis.allowed.clone(),
            stride,
            key_stride: axis.key_stride,
        });
    }

    pub fn coefficient_count(&self) -> usize {
        self.max_degree + 1
    }

    /// Whether its polynomial can be recovered from its values at points.
    pub fn can_interpolate(&self) -> bool {
        (1..=MAX_INTERPOLATED_DEGREE).contains(&self.max_feasible_degree)
    }

    /// The key and the degree of each combination of allowed levels.
    pub fn list_entries(&self) -> Vec<(usize, usize)> {
        self.digits.iter().fold(vec![(self.constant_key, 0)], |entries, digit| {
            let extend_entry = |(key, degree)| {
                digit.allowed.clone().map(move |level| {
                    (key + digit.key_stride * level, degree + digit.stride * digit.mapping.to_degree(level))
                })
            };
            entries.into_iter().flat_map(extend_entry).collect()
        })
    }

    pub fn into_filter(self) -> DegreeFilter {
        let mut is_allowed = vec![false; self.coefficient_count()];
        for (_, degree) in self.list_entries() {
            is_allowed[degree] = true;
        }
        DegreeFilter { grading: self.grading, is_allowed }
    }
}

/// One order of `axes` with each of them last.
pub fn list_rotations(axes: &[Axis]) -> impl Iterator<Item = Vec<Axis>> {
    (0..axes.len()).map(|start| [&axes[start..], &axes[..start]].concat())
}
