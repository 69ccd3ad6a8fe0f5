//! Multiplicative weights: a solution counts as the product of the factors of what it contains.

use std::iter::repeat_n;

use super::degree::DegreeMetric;
use super::weighted_residue::ResidueFactors;
use crate::decimal::Decimal;
use crate::modulus::Modulus;
use crate::plan::{Plan, Step};
use crate::rule::Choice;

/// The factors of a graph. A list is empty if all its factors are 1.
#[derive(Clone, Debug, Default)]
pub struct Factors<T = Decimal> {
    pub vertices: Vec<T>,
    pub items: Vec<T>,
    /// Indexed by `Choice::label`. That of the label 0 is 1.
    pub labels: Vec<T>,
    /// A factor for each unit of a metric.
    pub metrics: Vec<(DegreeMetric, T)>,
    /// The factors that every solution has, each with its multiplicity. They cost a sweep nothing.
    pub constants: Vec<(usize, T)>,
    /// Present if the size of a solution is this number minus that of its unused vertices.
    pub spanning_size: Option<usize>,
    /// Whether `vertices` apply to the vertices that a solution does not use.
    pub weighs_unused_vertices: bool,
}

impl<T> Factors<T> {
    /// The factors in another representation, or `None` if `convert` fails on one.
    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Option<U>) -> Option<Factors<U>> {
        Some(Factors {
            vertices: self.vertices.iter().map(&convert).collect::<Option<_>>()?,
            items: self.items.iter().map(&convert).collect::<Option<_>>()?,
            labels: self.labels.iter().map(&convert).collect::<Option<_>>()?,
            metrics: self
                .metrics
                .iter()
                .map(|(key, factor)| Some((*key, convert(factor)?)))
                .collect::<Option<_>>()?,
            constants: self
                .constants
                .iter()
                .map(|(count, factor)| Some((*count, convert(factor)?)))
                .collect::<Option<_>>()?,
            spanning_size: self.spanning_size,
            weighs_unused_vertices: self.weighs_unused_vertices,
        })
    }

    /// The factors of `choice` at `position`. The plan of a strip requires that only labels and metrics have factors.
    pub fn list_chosen<'a>(
        &'a self,
        plan: &'a Plan,
        position: usize,
        choice: &'a Choice,
    ) -> impl Iterator<Item = &'a T> {
        let vertex = (choice.vertex != self.weighs_unused_vertices && !self.vertices.is_empty())
            .then(|| plan.vertices(position)[0]);
        let items = choice.items.iter().filter(|_| !self.items.is_empty());
        let items = items.map(move |&index| &self.items[plan.items(position)[usize::from(index)] as usize]);
        let units = self.metrics.iter().flat_map(move |(metric, factor)| {
            repeat_n(factor, metric.get_degree(plan.step(position), choice))
        });
        // An auxiliary vertex has no factor.
        let vertex = vertex.and_then(|vertex| self.vertices.get(vertex as usize));
        let label = self.labels.get(choice.label as usize).filter(|_| choice.label != 0);
        vertex.into_iter().chain(items).chain(label).chain(units)
    }

    /// An upper bound on the sum of `measure` over the factors of a choice at `position`.
    pub fn sum_possible(&self, plan: &Plan, position: usize, measure: impl Fn(&T) -> u64) -> u64 {
        let item_indices = 0..plan.step(position).items.len();
        let choice = Choice { closes_component: true, ..Choice::new(true, item_indices) };
        let label_bound = self.labels.iter().map(&measure).max().unwrap_or(0);
        self.list_chosen(plan, position, &choice).map(measure).sum::<u64>() + label_bound
    }

    /// The bits of a weight cache key that identify the weighted choices. Scores use the lowest byte.
    pub(super) fn cache_key(&self) -> u32 {
        let label_bit = u32::from(!self.labels.is_empty()) << DegreeMetric::ALL.len();
        self.list_metrics().fold(label_bit, |set, metric| set | metric.to_bit()) << 8
    }

    pub(super) fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        (choice.label != 0 && !self.labels.is_empty())
            || self.list_metrics().any(|metric| metric.get_degree(step, choice) > 0)
    }

    fn list_metrics(&self) -> impl Iterator<Item = DegreeMetric> {
        let vertex_metric =
            if self.weighs_unused_vertices { DegreeMetric::UnusedVertices } else { DegreeMetric::Vertices };
        let elements = [(vertex_metric, &self.vertices), (DegreeMetric::Items, &self.items)];
        let elements = elements.into_iter().filter(|(_, factors)| !factors.is_empty());
        elements.map(|(metric, _)| metric).chain(self.metrics.iter().map(|&(metric, _)| metric))
    }
}

impl Factors<u64> {
    /// Equivalent residues, in which the factors of the vertices and of the size are constants that each unused vertex
    /// divides. Most transitions of a path or a tree use their vertex, and then cost no more than without factors.
    /// Returns `None` if a residue has no inverse.
    fn move_to_unused_vertices(&self, modulus: Modulus) -> Option<Self> {
        let spanning_size = self.spanning_size?;
        let mut moved = Self { weighs_unused_vertices: true, ..self.clone() };
        for residue in &mut moved.vertices {
            moved.constants.push((1, *residue));
            *residue = modulus.invert(*residue)?;
        }
        for (metric, residue) in
            moved.metrics.iter_mut().filter(|(metric, _)| *metric != DegreeMetric::Components)
        {
            moved.constants.push((spanning_size, *residue));
            *metric = DegreeMetric::UnusedVertices;
            *residue = modulus.invert(*residue)?;
        }
        Some(moved)
    }
}

/// [`Factors`] modulo a number, along one plan.
pub struct ReducedFactors<'a> {
    residues: Factors<u64>,
    modulus: Modulus,
    plan: &'a Plan,
}

impl<'a> ReducedFactors<'a> {
    /// Returns `None` if a factor has a fraction, and 10 has no inverse.
    pub fn new(factors: &Factors, modulus: Modulus, plan: &'a Plan) -> Option<Self> {
        let residues = factors.try_map(|factor| factor.reduce(modulus))?;
        Some(Self { residues: residues.move_to_unused_vertices(modulus).unwrap_or(residues), modulus, plan })
    }

    fn multiply_all(&self, residues: impl Iterator<Item = u64>) -> u64 {
        residues.fold(1, |product, residue| self.modulus.multiply(product, residue))
    }
}

impl ResidueFactors for ReducedFactors<'_> {
    fn is_weighted(&self, step: &Step, choice: &Choice) -> bool {
        self.residues.is_weighted(step, choice)
    }

    fn weight_cache_key(&self) -> u32 {
        self.residues.cache_key()
    }

    fn get_factor(&self, position: usize, choice: &Choice) -> u64 {
        self.multiply_all(self.residues.list_chosen(self.plan, position, choice).copied())
    }

    fn get_constant(&self) -> u64 {
        let constants = self.residues.constants.iter();
        self.multiply_all(constants.map(|&(count, residue)| self.modulus.power(residue, count as u64)))
    }
}
