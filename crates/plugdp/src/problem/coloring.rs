//! The option `colors`, the count for many colors, and the colorings that a symmetry fixes.

use plugdp_core::constraint::{Constraint, Variable};
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::{Hypergraph, Vertex};
use plugdp_core::message;
use plugdp_core::order::OrderSearch;
use plugdp_core::rule::Coloring;

use super::definition::Problem;
use super::model::Model;
use crate::family::registry::Family;
use crate::family::rule_spec::VertexTracking;
use crate::family::spec::ResolvedSpec;

/// With fewer colors, a planar frontier has fewer colorings than partitions.
const MIN_COLORS_FOR_PARTITIONS: usize = 5;

/// An estimate of the frontier width needs only this fraction of the work of an order search.
const WIDTH_SEARCH_FRACTION: f64 = 0.01;

impl Problem {
    /// For `coloring`: sets the number of colors. A solution need not use all of them.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(coloring(Board::new(4, 4)).colors(3).count()?, 7812_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    pub fn colors(mut self, count: usize) -> Self {
        self.options.colors = Some(count);
        self
    }

    /// A problem with the same count whose states are partitions of the frontier, if those are fewer than its colorings.
    /// By inclusion and exclusion, the count is the sum over all edge sets of `(-1)^edges * colors^components`.
    pub(super) fn to_edge_expansion(&self) -> Option<Self> {
        let ResolvedSpec { colors, cover, .. } = self.options;
        let color_count = colors.filter(|&count| count >= MIN_COLORS_FOR_PARTITIONS)?;
        let is_plain = self.family == Family::Coloring
            && self.statistics.is_empty()
            && self.options == ResolvedSpec { colors, cover, ..ResolvedSpec::EMPTY };
        if !is_plain || self.has_fewer_colorings_than_partitions() == Ok(true) {
            return None;
        }
        let options = ResolvedSpec {
            fugacity: Some("-1".into()),
            component_fugacity: Some(color_count.to_string()),
            ..ResolvedSpec::EMPTY
        };
        Some(Self { family: Family::Edges, options, ..self.clone() })
    }

    /// Fails if the colors cannot be swept at all.
    fn has_fewer_colorings_than_partitions(&self) -> Result<bool> {
        let model = Model::new(self)?;
        let rule = model.build_rule(VertexTracking::Approximate);
        let plan = model.plan_linear_sweep(&*rule, WIDTH_SEARCH_FRACTION * OrderSearch::DEFAULT_MAX_WORK)?;
        // The number of all partitions is about this to the power of the width.
        let width = plan.frontier_width as f64;
        let partition_growth = 0.792 * width / width.ln_1p();
        Ok(!plan.is_planar() && rule.shape().growth < partition_growth)
    }

    pub(super) fn validate_colors(&self) -> Result<()> {
        let family = self.family;
        if !family.descriptor().accepts(Parameter::Colors) {
            return Ok(());
        }
        let Some(color_count) = self.options.colors else {
            let message = message![
                format!("`{family}` needs the number of colors; add "),
                Parameter::Colors.with_number(3)
            ];
            return Err(Error::input(message).with_cause(Cause::InvalidValue(Parameter::Colors)));
        };
        if let Some(option) = self.options.find_constraint_option() {
            let message = message![
                option,
                format!(
                    " selects solutions by the cells and edges that they use, but a `{family}` uses every cell and no edge; remove it"
                )
            ];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(option)));
        }
        if color_count > Coloring::MAX_COLORS as usize {
            let message = message![
                "too large: ",
                Parameter::Colors.with_number(color_count),
                format!(
                    " exceeds {}, the limit for all but a count with no other option; use fewer colors",
                    Coloring::MAX_COLORS
                )
            ];
            return Err(Error::too_large(message).with_cause(Cause::InvalidValue(Parameter::Colors)));
        }
        Ok(())
    }
}

impl Model<'_> {
    /// Keeps the colorings in which each of `cycles` has one color, by moving the edges of a cycle to its first vertex.
    /// `origin` names the constraint that excludes them all if a cycle contains an edge.
    pub(super) fn contract_cycles(&mut self, cycles: &[Vec<Vertex>], origin: u32) {
        let mut graph = Hypergraph::new(self.graph.roles.clone());
        graph.labels = vec![Coloring::DETERMINED; graph.roles.len()];
        let mut representatives = vec![0; graph.roles.len()];
        for cycle in cycles {
            graph.labels[cycle[0] as usize] = 0;
            cycle.iter().for_each(|&vertex| representatives[vertex as usize] = cycle[0]);
        }
        for edge in self.graph.items() {
            match [edge[0], edge[1]].map(|vertex| representatives[vertex as usize]) {
                [a, b] if a == b => {
                    graph.constraints = vec![Constraint::fix(Variable::Vertex(a), false, origin)]
                }
                [a, b] => graph.add_item(&[a.min(b), a.max(b)]),
            }
        }
        self.graph = graph;
    }
}
