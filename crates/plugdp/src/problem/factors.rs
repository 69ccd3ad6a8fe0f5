//! The factors of a model's vertices, items and metrics, and a bound on their sum over the solutions.

use std::f64::consts::LOG2_10;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use plugdp_core::decimal::Decimal;
use plugdp_core::error::{Cause, Error, Message, Parameter, Result};
use plugdp_core::message;
use plugdp_core::value::{DegreeMetric, Factors};

use super::attribute_checks::missing_factors_error;
use super::model::Model;
use super::weights::{collect_edge_weights, collect_vertex_weights, list_vertex_pairs};
use crate::family::descriptor::SolutionKind;
use crate::statistic::Statistic;
use crate::statistic::axis::{Complement, DegreeSource, LevelToDegree};
use crate::weight::Weight;

/// The limit on the bits of a sum that is computed from residues. It takes 33,000 sweeps or more.
pub const MAX_SUM_BITS: u64 = 1 << 21;

/// What is known of a count before it is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SumBound {
    /// The magnitude of the count, times `10^scale`, is at most 2 to this power.
    pub bit_bound: u64,
    /// For a weighted count, which may be negative: the most digits after its decimal point.
    pub scale: Option<u32>,
}

impl Model<'_> {
    /// `None` if the options give no factors. With `is_any_length`, they must hold for a longer board too.
    pub(super) fn build_factors(&self, is_any_length: bool) -> Result<Option<Factors>> {
        if self.options.find_factor_option().is_none() {
            return Ok(None);
        }
        let [vertex_weights, edge_weights, label_weights] = self.collect_factor_weights()?;
        let to_decimals = |weights: Vec<Weight>| Vec::from_iter(weights.into_iter().map(Decimal::from));
        let mut factors = Factors {
            vertices: to_decimals(vertex_weights),
            items: self.multiply_item_edges(to_decimals(edge_weights)),
            labels: to_decimals(label_weights),
            ..Factors::default()
        };
        // A custom rule may leave a required vertex unused.
        for vertex in self.graph.required_vertices().filter(|_| !self.has_custom_rule()) {
            if let Some(factor) = factors.vertices.get_mut(vertex as usize) {
                factors.constants.push((1, std::mem::replace(factor, Weight::from(1).into())));
            }
        }
        for list in [&mut factors.vertices, &mut factors.items, &mut factors.labels] {
            if list.iter().all(Decimal::is_one) {
                list.clear();
            }
        }

        let size_axis = self.compute_size_bounds();
        if let Some(LevelToDegree {
            source: DegreeSource::Metric(DegreeMetric::UnusedVertices),
            complement: Some(Complement { total, step: 1 }),
        }) = size_axis.complement
        {
            factors.spanning_size = (!is_any_length).then_some(total);
        }
        let sizes = size_axis.feasible;
        for (option, factor) in self.options.parse_fugacities()? {
            if option == Parameter::ComponentFugacity {
                factors.metrics.push((DegreeMetric::Components, factor.into()));
            } else if sizes.start() == sizes.end() && !is_any_length {
                factors.constants.push((*sizes.start(), factor.into()));
            } else {
                factors.metrics.push((self.get_size_metric(), factor.into()));
            }
        }
        Ok(Some(factors))
    }

    /// The weights of the vertices, the edges and the labels that are factors. A list is empty if there are none.
    fn collect_factor_weights(&self) -> Result<[Vec<Weight>; 3]> {
        if !self.options.weighted {
            return Ok(Default::default());
        }
        if self.tabulation.is_some() {
            self.check_weights_are_read()?;
            return Ok([Vec::new(), Vec::new(), self.collect_label_weights(1.into())]);
        }
        let has_edges = self.solution_kind() != SolutionKind::Vertices;
        let weighs_vertices = self.board.has_cell_weights();
        let weighs_edges = has_edges && self.board.has_edge_weights();
        if !weighs_vertices && !weighs_edges {
            return Err(missing_factors_error(self.board, self.family));
        }
        Ok([
            if weighs_vertices { collect_vertex_weights(self, Some(1.into()))? } else { Vec::new() },
            if weighs_edges { collect_edge_weights(self, 1.into())? } else { Vec::new() },
            Vec::new(),
        ])
    }

    /// The factor of each item, which for a tile is the product over its edges.
    fn multiply_item_edges(&self, edge_factors: Vec<Decimal>) -> Vec<Decimal> {
        if self.solution_kind() != SolutionKind::Tiles || edge_factors.is_empty() {
            return edge_factors;
        }
        let by_edge: HashMap<_, _> = self.vertex_index.edges().into_iter().zip(&edge_factors).collect();
        let factors = self.graph.items().enumerate().map(|(index, tile)| match tile.len() {
            // On a graph the first items are the edges, which may be parallel.
            2 if self.board.graph().is_some() => edge_factors[index].clone(),
            _ => list_vertex_pairs(tile).filter_map(|edge| by_edge.get(&edge).copied()).product(),
        });
        factors.collect()
    }

    /// Fails, naming the first, if a factor is negative.
    pub fn check_no_negative_factor(&self) -> Result<()> {
        let reject = |option: Parameter, subject: Message| {
            let message = message![
                subject,
                " is negative, but `sample` and `heat` need factors of 0 or more; change it, or use `count`"
            ];
            Err(Error::input(message).with_cause(Cause::InvalidValue(option)))
        };
        let is_negative = |factor: &Weight| *factor < 0.into();
        if let Some((option, factor)) =
            self.options.parse_fugacities()?.iter().find(|(_, factor)| is_negative(factor))
        {
            return reject(*option, message![option.with_number(factor)]);
        }
        let [vertex_weights, edge_weights, label_weights] = self.collect_factor_weights()?;
        let subject = if let Some(vertex) = vertex_weights.iter().position(is_negative) {
            format!(
                "the weight {} of {}",
                vertex_weights[vertex],
                self.vertex_index.format_vertex(vertex as u32)
            )
        } else if let Some(edge) = edge_weights.iter().position(is_negative) {
            let [a, b] =
                self.vertex_index.edges()[edge].map(|vertex| self.vertex_index.format_vertex(vertex));
            format!("the weight {} of the edge between {a} and {b}", edge_weights[edge])
        } else if let Some(weight) = label_weights.into_iter().find(is_negative) {
            format!("the weight {weight} of a move")
        } else {
            return Ok(());
        };
        reject(Parameter::Weighted, subject.into())
    }

    /// The bound on the weighted count of at most `2^count_bits` solutions.
    pub fn bound_sum(&self, count_bits: u64) -> Result<SumBound> {
        let Some(factors) = &self.factors else { return Ok(SumBound { scale: None, bit_bound: count_bits }) };
        let get_log2 = |factor: &Decimal| {
            let (significand, exponent) =
                if factor.is_zero() { (1.0, 0) } else { factor.round_up_to_binary() };
            significand.log2() + exponent as f64
        };
        let scale = self.maximize_sum(factors, |factor| factor.scale().into());
        // The extra bit covers rounding errors.
        let bits =
            (count_bits as f64 + self.maximize_sum(factors, get_log2) + scale * LOG2_10).max(0.0) + 1.0;
        if bits.max(scale) > MAX_SUM_BITS as f64 {
            return Err(Error::too_large(message![
                format!(
                    "too large: the exact weighted count may have {:.0} digits, and the limit is {:.0}; round the \
                     factors, or add ",
                    (bits / LOG2_10).max(scale),
                    MAX_SUM_BITS as f64 / LOG2_10
                ),
                Parameter::Modulus.with_number(1_000_000_007),
            ]));
        }
        Ok(SumBound { scale: Some(scale as u32), bit_bound: bits.ceil() as u64 })
    }

    /// An upper bound on the sum of `measure` over the factors of one solution.
    fn maximize_sum(&self, factors: &Factors, measure: impl Fn(&Decimal) -> f64) -> f64 {
        let sizes = self.compute_size_bounds().allowed;
        // The numbers of units of a metric that a solution can have.
        let find_counts = |metric| -> RangeInclusive<usize> {
            match metric {
                _ if metric == self.get_size_metric() => sizes.clone(),
                DegreeMetric::Components => self.build_axis(Statistic::Components).feasible,
                _ => 0..=usize::MAX,
            }
        };
        let mut sum = factors.constants.iter().map(|(count, factor)| *count as f64 * measure(factor)).sum();
        for (metric, factor) in &factors.metrics {
            let (min_count, max_count) = find_counts(*metric).into_inner();
            sum += f64::max(min_count as f64 * measure(factor), max_count as f64 * measure(factor));
        }
        sum += self.graph.roles.len() as f64 * factors.labels.iter().map(&measure).fold(0.0, f64::max);
        for (metric, list) in
            [(DegreeMetric::Vertices, &factors.vertices), (DegreeMetric::Items, &factors.items)]
        {
            let mut values = Vec::from_iter(list.iter().map(&measure));
            values.sort_unstable_by(|a, b| b.total_cmp(a));
            let (min_count, max_count) = find_counts(metric).into_inner();
            let count = values.partition_point(|&value| value > 0.0).max(min_count).min(max_count);
            sum += values.iter().take(count).sum::<f64>();
        }
        sum
    }
}
