//! Decomposes a count over ranges of statistics into signed terms, of one pass each.

use num_bigint::BigUint;

use super::pass::CountPass;
use crate::statistic::axis::Axis;
use crate::statistic::layout::{DegreeLayout, list_rotations};

/// The solutions that `layout` allows.
pub struct CountTerm {
    pub layout: DegreeLayout,
    pub is_subtracted: bool,
}

impl CountTerm {
    /// The one term of the solutions that `axes` allow, or none if there is no such solution.
    pub fn list_direct(axes: &[Axis]) -> Vec<Self> {
        if axes.iter().any(|axis| axis.allowed.is_empty()) {
            return Vec::new();
        }
        vec![Self { layout: DegreeLayout::select_smallest(axes), is_subtracted: false }]
    }

    /// The terms that sum to the solutions that `axes` allow, with the fewest coefficients. A table has only one.
    pub fn decompose(axes: &[Axis]) -> Vec<Self> {
        let direct = Self::list_direct(axes);
        if direct.is_empty() || axes.iter().any(|axis| axis.key_stride > 0) {
            return direct;
        }
        let count_coefficients = |terms: &Vec<Self>| {
            let layouts = terms.iter().map(|term| &term.layout).filter(|layout| !layout.grading.is_empty());
            layouts.map(DegreeLayout::coefficient_count).fold(0, usize::saturating_add)
        };
        let subtractions = list_rotations(axes).map(Self::subtract_excluded);
        [direct].into_iter().chain(subtractions).min_by_key(count_coefficients).unwrap_or_default()
    }

    /// The solutions at any level of the last axis, minus those at the levels that it excludes.
    fn subtract_excluded(mut axes: Vec<Axis>) -> Vec<Self> {
        let top = axes.pop().expect("a rotation is not empty");
        let lower_levels = top.allowed.start().checked_sub(1).map(|level| 0..=level);
        let mut terms = Self::list_direct(&axes);
        for levels in lower_levels.into_iter().chain(std::iter::once(top.allowed.end() + 1..=usize::MAX)) {
            let excluded = Self::list_direct(&[&axes[..], &[top.restrict(levels)]].concat());
            terms.extend(excluded.into_iter().map(|term| Self { is_subtracted: true, ..term }));
        }
        terms
    }

    pub fn to_pass(&self, modulus: Option<u64>) -> CountPass {
        let DegreeLayout { code, max_degree, .. } = self.layout;
        CountPass { modulus, layout_code: code, max_degree, point: None }
    }

    /// Each key with a count, given the `coefficients` of the term's polynomial. A key may repeat.
    pub fn extract_counts(&self, coefficients: &[BigUint]) -> Vec<(usize, BigUint)> {
        let entries = self.layout.list_entries().into_iter();
        entries.map(|(key, degree)| (key, coefficients[degree].clone())).collect()
    }
}
