//! The input of a reliability query: a model, and the probabilities of its edges and vertices.

use std::cmp::Reverse;
use std::sync::Arc;

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::{Role, Vertex, breadth_first_search};
use plugdp_core::message;
use plugdp_core::plan::Plan;
use plugdp_core::probability::Probability;
use plugdp_core::rule::{Reliability, Rule};
use plugdp_core::sweep::SweepRequest;
use plugdp_core::value::ProbabilitySum;

use crate::board::Place;
use crate::estimate::precheck_memory;
use crate::family::descriptor::SpecialCase;
use crate::problem::attribute_checks::missing_probabilities_error;
use crate::problem::{Model, Problem};

/// This many digits of a sum are unaffected by rounding errors on any graph that can be swept.
pub const SIGNIFICANT_DIGITS: usize = 12;

/// Each `f64` underflow loses less than 1e-323, so a result of at least this keeps [`SIGNIFICANT_DIGITS`] digits.
pub const MIN_F64_RESULT: f64 = 1e-290;

pub struct Network<'a> {
    /// Its graph has a label on each vertex that may fail.
    pub model: Model<'a>,
    /// The survival probability of each item.
    pub edge_probabilities: Vec<Probability>,
    /// The same for each vertex. It is 1 for a required one.
    pub vertex_probabilities: Vec<Probability>,
    /// Says which numbers of the input are not used.
    pub warning: Option<String>,
}

impl Problem {
    /// Calls `query` on the network in which each edge has `probability`, or else its own.
    pub(super) fn with_network<T>(
        &self,
        probability: Option<Probability>,
        query: impl FnOnce(&Network) -> Result<T>,
    ) -> Result<T> {
        let problem = self.to_reliability_problem()?;
        let model = Model::new(&problem)?;
        let edge_probabilities = match probability {
            Some(probability) => vec![probability; model.graph.items().len()],
            None => {
                let parsed = model.vertex_index.parse_edge_probabilities()?;
                parsed.ok_or_else(|| missing_probabilities_error(model.board))?
            }
        };
        let vertex_probabilities = vec![Probability::ONE; model.graph.roles.len()];
        let mut network = Network { model, edge_probabilities, vertex_probabilities, warning: None };
        match &self.options.vertex_p {
            Some(text) => network.set_vertex_probability(text)?,
            None => network.read_vertex_probabilities()?,
        }
        if !network.vertex_probabilities.iter().all(always_survives) {
            let to_label = |vertex| if always_survives(vertex) { 0 } else { Reliability::FALLIBLE };
            network.model.graph.labels = network.vertex_probabilities.iter().map(to_label).collect();
        }
        query(&network)
    }

    /// A copy in which the start and the end are required vertices, and `vertex_p` is not set.
    fn to_reliability_problem(&self) -> Result<Self> {
        if self.family.descriptor().special_case != Some(SpecialCase::Reliability) {
            return Err(Error::input(format!(
                "reliability is defined for `connected`, not for `{}`",
                self.family
            )));
        }
        self.reject_factors("reliability")?;
        if let Some(bound) = self.options.find_bound() {
            let cause = Cause::InapplicableOption(bound.parameter);
            let message = message![
                "reliability is defined for `connected` with no bound on the size or weight; remove ",
                bound
            ];
            return Err(Error::input(message).with_cause(cause));
        }
        if let Some(option) = self.options.find_constraint_option() {
            let message =
                message!["reliability is defined for `connected` with no constraint; remove ", option];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(option)));
        }
        let mut problem = self.clone();
        let options = &mut problem.options;
        options.vertex_p = None;
        options.require.extend(options.start.drain(..).chain(options.end.drain(..)));
        if options.require.is_empty() {
            let terminals = self.board.graph().and_then(|graph| graph.terminals);
            options.require.extend(terminals.into_iter().flatten().map(Place::At));
        }
        Ok(problem)
    }
}

impl Network<'_> {
    pub fn build_rule(&self, accepts_cuts: bool) -> Arc<dyn Rule> {
        Arc::new(Reliability {
            is_spanning: self.is_spanning(),
            accepts_cuts,
            has_fallible_vertices: self.model.graph.labels.contains(&Reliability::FALLIBLE),
        })
    }

    /// The plan for either rule. Fails if the sweep cannot fit in memory.
    pub fn plan(&self) -> Result<Arc<Plan>> {
        let rule = self.build_rule(false);
        let plan = self.model.plan(&*rule, None)?;
        precheck_memory(&self.model, &rule, &plan)?;
        Ok(plan)
    }

    pub fn build_request<'a>(&'a self, plan: &'a Plan, rule: &'a Arc<dyn Rule>) -> SweepRequest<'a> {
        let probability_count = self.edge_probabilities.len() + self.vertex_probabilities.len();
        let bytes = self.model.bytes + probability_count * size_of::<Probability>();
        SweepRequest::new(plan, rule, self.model.settings, bytes)
    }

    pub fn build_sum<'a>(&'a self, plan: &'a Plan, is_wide: bool) -> ProbabilitySum<'a> {
        let Self { edge_probabilities, vertex_probabilities, .. } = self;
        ProbabilitySum { plan, edge_probabilities, vertex_probabilities, is_wide }
    }

    fn is_spanning(&self) -> bool {
        !self.model.graph.roles.contains(&Role::Optional)
    }

    /// Gives each vertex that is not required the probability in `text`.
    fn set_vertex_probability(&mut self, text: &str) -> Result<()> {
        let option = Parameter::VertexProbability;
        let uniform: Probability = text.parse().map_err(|error: Error| error.in_option(option))?;
        if self.is_spanning() {
            let message = message![
                option,
                " applies to the vertices that are not required, but all are; name those to connect with ",
                Parameter::Require
            ];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(option)));
        }
        for (probability, &role) in self.vertex_probabilities.iter_mut().zip(&self.model.graph.roles) {
            if role == Role::Optional {
                *probability = uniform;
            }
        }
        Ok(())
    }

    /// Gives each vertex that is not required the probability that it has in the input, if any.
    fn read_vertex_probabilities(&mut self) -> Result<()> {
        let Model { board, vertex_index, graph, .. } = &self.model;
        let attributes = board.graph().map(|graph| &graph.vertex_attributes);
        let parse_cell = |cell| match (board.cell_weights().get(cell), attributes) {
            (Some(weight), _) => weight.to_string().parse().map(Some),
            (None, Some(attributes)) => attributes.probability_column().parse(cell.row),
            (None, None) => Ok(None),
        };
        let probabilities = match vertex_index.cells().map(parse_cell).collect::<Result<Vec<_>>>() {
            Err(_) if attributes.is_none_or(|attributes| attributes.probabilities.is_empty()) => {
                self.warning =
                    Some("the vertex weights are not all probabilities, so no vertex fails".into());
                return Ok(());
            }
            probabilities => probabilities?,
        };
        for (probability, vertex) in probabilities.into_iter().zip(0..) {
            let Some(probability) = probability.filter(|probability| !always_survives(probability)) else {
                continue;
            };
            if graph.roles[vertex as usize] == Role::Optional {
                self.vertex_probabilities[vertex as usize] = probability;
            } else if self.is_spanning() {
                return Err(Error::input(message![
                    "the vertices have probabilities, but all are required, and so cannot fail; name those to connect with ",
                    Parameter::Require,
                    ", or add ",
                    Parameter::Weight.with_text("none"),
                    " with ",
                    Parameter::Probability
                ])
                .with_cause(Cause::AmbiguousInput));
            } else {
                let name = vertex_index.format_vertex(vertex);
                self.warning
                    .get_or_insert(format!("required vertices never fail, though {name} has a probability"));
            }
        }
        Ok(())
    }

    /// Two required vertices that the edges and vertices satisfying `predicate` do not connect. The first is in the
    /// component with the most vertices, so the second is the one to report as disconnected.
    pub fn find_disconnected_pair(
        &self,
        mut predicate: impl FnMut(&Probability) -> bool,
    ) -> Option<[Vertex; 2]> {
        let graph = &self.model.graph;
        let is_usable = |&item: &u32| {
            predicate(&self.edge_probabilities[item as usize])
                && graph
                    .item(item)
                    .iter()
                    .all(|&vertex| predicate(&self.vertex_probabilities[vertex as usize]))
        };
        let neighbours = graph
            .select_items(&Vec::from_iter((0..graph.items().len() as u32).filter(is_usable)))
            .neighbours();
        let mut distances = vec![u32::MAX; graph.roles.len()];
        let mut components = Vec::new();
        for vertex in graph.required_vertices() {
            if distances[vertex as usize] == u32::MAX {
                components
                    .push((Reverse(breadth_first_search(&neighbours, vertex, &mut distances).len()), vertex));
            }
        }
        components.sort_unstable();
        Some(components.first_chunk()?.map(|(_, vertex)| vertex))
    }
}

pub fn can_survive(probability: &Probability) -> bool {
    !probability.success_wide.is_zero()
}

pub fn always_survives(probability: &Probability) -> bool {
    probability.failure_wide.is_zero()
}
