//! Translates the options on components into a range for their number, and measures on the hypergraph.

use std::ops::RangeInclusive;
use std::sync::Arc;

use plugdp_core::constraint::{CountRange, RangeCounter};
use plugdp_core::error::{Cause, Error, Message, Parameter, Result};
use plugdp_core::graph::{Measure, MeasureBound, Role, Vertex};
use plugdp_core::message;
use plugdp_core::rule::Subgraph;
use plugdp_core::runtime::settings::Sweep;

use super::model::Model;
use super::weights::collect_vertex_weights;
use crate::constraint::WeightRange;
use crate::family::descriptor::{SolutionKind, SpecialCase};
use crate::weight::Weight;

/// No sweep can count more components than this, so larger bounds on a strip are equivalent.
const MAX_COMPONENT_COUNT: usize = i32::MAX as usize;

/// A range for the sum of some vertex weights in each component.
struct SumCondition {
    option: Parameter,
    /// The option's value and the sum over all vertices, as a message states them.
    description: String,
    weights: Vec<u32>,
    total: usize,
    range: CountRange,
}

impl SumCondition {
    /// The minimum and the maximum sum of one component. The maximum is at most `total`.
    fn find_limits(&self) -> [usize; 2] {
        let max_sum = self.range.find_max().unwrap_or(usize::MAX);
        [self.range.find_min().unwrap_or(usize::MAX), max_sum.min(self.total)]
    }

    /// Whether `count` components can have these sums. If they are `spanning`, they share the whole total.
    fn allows_count(&self, count: usize, is_spanning: bool) -> bool {
        let [min_sum, max_sum] = self.find_limits();
        let has_total_parity =
            self.range.find_common_parity().is_none_or(|parity| count * parity % 2 == self.total % 2);
        count.saturating_mul(min_sum) <= self.total
            && (!is_spanning || (has_total_parity && self.total <= count.saturating_mul(max_sum)))
    }

    /// Excludes the sums that would leave too much or too little of the total for the other components, whose number
    /// with this one is in `counts`. A range with no maximum has fewer states, so it is left as it is.
    fn narrow_range(&mut self, counts: &RangeInclusive<usize>) {
        if self.range.find_max().is_some() {
            let [min_sum, max_sum] = self.find_limits();
            let subtract_others = |count: usize, sum: usize| {
                self.total.saturating_sub(count.saturating_sub(1).saturating_mul(sum))
            };
            let sums = subtract_others(*counts.end(), max_sum)..=subtract_others(*counts.start(), min_sum);
            self.range = self.range.intersect(sums);
        }
    }

    fn into_measure(self) -> Result<Measure> {
        let bound = MeasureBound::Each(RangeCounter::new(self.range));
        if bound.bit_count() > u32::BITS {
            return Err(sum_overflow_error(self.option));
        }
        Ok(Measure { weights: self.weights, bound: Arc::new(bound) })
    }
}

impl Model<'_> {
    /// Sets the fields that concern components. With `is_any_length`, the result must hold for a longer board too.
    pub(super) fn apply_component_options(&mut self, is_any_length: bool) -> Result<()> {
        let options = self.options;
        if options.find_component_option().is_none() && options.loops.is_none() {
            return Ok(());
        }
        let is_spanning = self.solution_kind().has_lone_components();
        let roots = self.vertex_index.resolve_vertex_set(&options.root, "the root")?;
        let connected = self.vertex_index.resolve_vertex_set(&options.connect, "the connected cell")?;
        let mut sum_conditions = self.list_sum_conditions()?;

        let mut range = parse_range(Parameter::Components, options.components.as_deref().unwrap_or("0.."))?;
        if let Some(loop_count) = options.loops {
            range = range.intersect(loop_count..=loop_count);
        }
        if is_spanning && !roots.is_empty() {
            range = range.intersect(roots.len()..=roots.len());
        }
        let is_only_rooted = self.family.descriptor().special_case == Some(SpecialCase::RootedRule)
            && !self.tracks_components
            && range.contains(roots.len())
            && connected.len() < 2
            && sum_conditions.is_empty();
        let vertex_count = self.graph.roles.len();
        if !is_any_length {
            match self.find_feasible_counts(&range, &sum_conditions, is_spanning) {
                Ok(counts) => {
                    for condition in &mut sum_conditions {
                        condition.range = condition.range.simplify(condition.total);
                        if is_spanning {
                            condition.narrow_range(&counts);
                        }
                    }
                    self.component_counts = counts;
                }
                Err(reason) => self.component_infeasibility = Some(reason),
            }
        }

        // Two connected cells have edges anyway, and a required vertex doubles the states of an edge set.
        if !is_spanning || connected.len() == 1 {
            for &vertex in &connected {
                self.graph.roles[vertex as usize] = Role::Required;
            }
        }
        if is_only_rooted && roots.len() > 1 {
            self.graph.labels = mark_vertices(vertex_count, &roots, Subgraph::ROOT);
            return Ok(());
        }
        self.tracks_components = true;
        self.component_range =
            range.simplify(if is_any_length { MAX_COMPONENT_COUNT } else { vertex_count + 1 });
        let mut add_measure = |vertices: &[Vertex], bound| {
            let weights = mark_vertices(vertex_count, vertices, 1);
            self.graph.measures.push(Measure { weights, bound: Arc::new(bound) });
        };
        // In a spanning solution, one root only means that there is one component.
        if roots.len() > usize::from(is_spanning) {
            add_measure(&roots, MeasureBound::Each(RangeCounter::new(1.into())));
        }
        if connected.len() > 1 {
            add_measure(&connected, MeasureBound::Single);
        }
        if self.component_infeasibility.is_none() {
            for bound in sum_conditions {
                self.graph.measures.push(bound.into_measure()?);
            }
        }
        Ok(())
    }

    pub(super) fn find_min_component_size(&self) -> usize {
        if self.solution_kind().has_paths() { self.as_view().min_cycle_length() } else { 1 }
    }

    fn list_sum_conditions(&self) -> Result<Vec<SumCondition>> {
        let mut bounds = Vec::new();
        if let Some(text) = &self.options.component_size {
            let total = self.graph.roles.len();
            bounds.push(SumCondition {
                option: Parameter::ComponentSize,
                description: format!("size {text}, since there are {total} cells"),
                weights: vec![1; total],
                total,
                range: parse_range(Parameter::ComponentSize, text)?,
            });
        }
        if let Some(text) = &self.options.component_weight {
            let range = text.parse().map_err(|error: Error| error.in_option(Parameter::ComponentWeight))?;
            bounds.push(self.build_weight_condition(&range)?);
        }
        Ok(bounds)
    }

    /// The bound in units of the least significant digit of `range` and of the weights.
    fn build_weight_condition(&self, range: &WeightRange) -> Result<SumCondition> {
        let option = Parameter::ComponentWeight;
        let reject =
            |reason| Err(Error::input(message![option, reason]).with_cause(Cause::InvalidValue(option)));
        if !self.board.has_cell_weights() {
            return reject(message![
                " needs weights on the cells; give a grid of numbers or ",
                Parameter::VertexWeights,
                ", or use ",
                Parameter::ComponentSize
            ]);
        }
        let weights = collect_vertex_weights(self, None)?;
        if let Some((weight, vertex)) =
            weights.iter().zip(0..).find(|&(&weight, _)| weight < Weight::default())
        {
            let cell = self.vertex_index.format_vertex(vertex);
            return reject(format!(" needs weights of 0 or more, and {cell} has {weight}; change it").into());
        }
        let exponent =
            weights.iter().filter_map(|weight| weight.exponent()).fold(range.find_exponent(), i32::min);
        let unit_range = range.to_units(exponent)?;
        if exponent < 0 && unit_range.has_parity() {
            return reject(" can be odd or even only if all numbers are whole; give bounds instead".into());
        }
        let to_units = |weight: &Weight| u32::try_from(weight.to_units(exponent)?).ok();
        let units: Vec<u32> =
            weights.iter().map(to_units).collect::<Option<_>>().ok_or_else(|| sum_overflow_error(option))?;
        let total = units.iter().map(|&weight| weight as usize).sum();
        let total_weight = Weight::new((total as u64).into(), exponent);
        let description = format!("weight {range}, since the cells weigh {total_weight} in total");
        Ok(SumCondition { option, description, weights: units, total, range: unit_range })
    }

    /// The least and the greatest number of components that simple arithmetic allows, or the reason why there is none.
    fn find_feasible_counts(
        &self,
        range: &CountRange,
        sum_conditions: &[SumCondition],
        is_spanning: bool,
    ) -> Result<RangeInclusive<usize>, String> {
        let vertex_count = self.graph.roles.len();
        let min_count = usize::from(is_spanning).min(vertex_count);
        let max_count = vertex_count / self.find_min_component_size();
        let mut counts = Vec::from_iter((min_count..=max_count).filter(|&count| range.contains(count)));
        if counts.is_empty() {
            return Err(if range.find_min().is_some() {
                format!("{vertex_count} cells cannot form {range} components")
            } else {
                format!(
                    "the number of components must also be that of the {}",
                    if is_spanning { "roots" } else { "loops" }
                )
            });
        }
        for bound in sum_conditions {
            counts.retain(|&count| bound.allows_count(count, is_spanning));
            if counts.is_empty() {
                let number = if *range == (0..).into() { "the".into() } else { range.to_string() };
                return Err(format!("{number} components cannot each have {}", bound.description));
            }
            let [_, max_sum] = bound.find_limits();
            if is_spanning
                && let Some(vertex) = bound.weights.iter().position(|&weight| weight as usize > max_sum)
            {
                let cell = self.vertex_index.format_vertex(vertex as Vertex);
                return Err(format!("{cell} alone exceeds the maximum for a component"));
            }
        }
        Ok(counts[0]..=counts[counts.len() - 1])
    }

    pub(super) fn validate_sweep(&self) -> Result<()> {
        if self.settings.sweep == Some(Sweep::Block)
            && let Some(cause) = self.describe_component_data()
        {
            let message = message![
                "the block sweep cannot store data with each component, as ",
                cause,
                " requires; remove ",
                Parameter::Sweep,
            ];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::Sweep)));
        }
        Ok(())
    }

    /// Whether states store data with each component, which only the hashed sweep supports.
    pub fn has_component_data(&self) -> bool {
        self.describe_component_data().is_some()
    }

    /// The option or the family that requires such data.
    pub fn describe_component_data(&self) -> Option<Message> {
        if self.solution_kind() == SolutionKind::Partition {
            return Some(format!("`{}`", self.family).into());
        }
        if self.options.separates_components() {
            return Some(Parameter::Induced.into());
        }
        self.options.find_component_option().filter(|_| !self.graph.measures.is_empty()).map(Into::into)
    }
}

fn parse_range(option: Parameter, text: &str) -> Result<CountRange> {
    text.parse().map_err(|error: Error| error.in_option(option))
}

fn sum_overflow_error(option: Parameter) -> Error {
    Error::too_large(message![
        "too large: the weights and the bounds of ",
        option,
        " must be below 2^32 in units of their least significant digit; round them to fewer digits"
    ])
}

/// A list that has `value` at each of `vertices`, and 0 elsewhere.
fn mark_vertices(vertex_count: usize, vertices: &[Vertex], value: u32) -> Vec<u32> {
    let mut values = vec![0; vertex_count];
    for &vertex in vertices {
        values[vertex as usize] = value;
    }
    values
}
