//! An axis: the values of one statistic as integers from 0, called *levels*, and their polynomial degrees.

use std::ops::RangeInclusive;
use std::sync::Arc;

use plugdp_core::value::{DegreeMetric, DegreeWeights};

/// What a sweep sums to get a degree.
#[derive(Clone)]
pub enum DegreeSource {
    Metric(DegreeMetric),
    Weights(Arc<DegreeWeights>),
}

/// Maps the level of a solution to its degree.
#[derive(Clone)]
pub struct LevelToDegree {
    pub source: DegreeSource,
    /// If absent, the degree equals the level.
    pub complement: Option<Complement>,
}

/// The degree is `total - step * level`.
#[derive(Clone, Copy)]
pub struct Complement {
    pub total: usize,
    pub step: usize,
}

impl LevelToDegree {
    pub fn to_degree(&self, level: usize) -> usize {
        self.complement.map_or(level, |Complement { total, step }| total - step * level)
    }

    /// The maximum degree over `levels`.
    pub fn max_degree(&self, levels: &RangeInclusive<usize>) -> usize {
        self.to_degree(*levels.start()).max(self.to_degree(*levels.end()))
    }

    /// A number from 1 to 15 that tells it from the other mappings of a model. Checkpoints store it.
    pub fn to_code(&self) -> u32 {
        match self.source {
            DegreeSource::Metric(metric) => metric as u32 + 1,
            DegreeSource::Weights(_) => 14 + u32::from(self.complement.is_some()),
        }
    }
}

/// One statistic of a model's solutions.
#[derive(Clone)]
pub struct Axis {
    /// Contains the level of every solution of the family.
    pub feasible: RangeInclusive<usize>,
    /// The feasible levels that the options allow.
    pub allowed: RangeInclusive<usize>,
    /// What each level adds to the key of a count. It is 0 unless the solutions are counted by this statistic.
    pub key_stride: usize,
    direct: LevelToDegree,
    /// A mapping in which high levels have low degrees, if there is one.
    pub complement: Option<LevelToDegree>,
}

impl Axis {
    /// An axis whose level is the degree of `source`, and that allows every feasible one.
    pub fn new(source: DegreeSource, feasible: RangeInclusive<usize>) -> Self {
        let direct = LevelToDegree { source, complement: None };
        Self { allowed: feasible.clone(), feasible, key_stride: 0, direct, complement: None }
    }

    /// The same axis, with only the feasible levels in `levels` allowed.
    pub fn restrict(&self, levels: RangeInclusive<usize>) -> Self {
        let allowed = *levels.start().max(self.feasible.start())..=*levels.end().min(self.feasible.end());
        Self { allowed, ..self.clone() }
    }

    pub fn is_bounded(&self) -> bool {
        self.allowed != self.feasible
    }

    /// Whether the level is the degree of `metric`.
    pub fn is_metric(&self, metric: DegreeMetric) -> bool {
        matches!(self.direct.source, DegreeSource::Metric(direct) if direct == metric)
    }

    /// Whether a level may be derived from the items that a sweep leaves unchosen, so that it must see them all.
    pub fn counts_unchosen_items(&self) -> bool {
        matches!(
            self.complement,
            Some(LevelToDegree { source: DegreeSource::Metric(DegreeMetric::UnchosenItems), .. })
        )
    }

    /// The mapping with the lower maximum degree over `levels`.
    pub fn select_mapping(&self, levels: &RangeInclusive<usize>) -> &LevelToDegree {
        match &self.complement {
            Some(complement) if complement.max_degree(levels) < self.direct.max_degree(levels) => complement,
            _ => &self.direct,
        }
    }
}
