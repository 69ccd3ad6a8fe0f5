//! The rules that users supply, and what a model derives from them.

use std::sync::Arc;

use plugdp_core::constraint::{Constraint, Variable};
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::Hypergraph;
use plugdp_core::message;
use plugdp_core::rule::Rule;

use super::definition::Problem;
use super::model::Model;
use crate::board::{Board, Cell, VertexIndex};
use crate::family::rule_spec::VertexTracking;
use crate::plugs::{Connectivity, PlugFunction, PlugOptions, PlugSource, Tabulation};
use crate::statistic::Statistic;
use crate::weight::Weight;

/// The limit on the period of a rule's labels along a strip, in lines.
const MAX_PERIOD_LINES: usize = 12;

/// The labels of this many first lines of a strip need not repeat.
const MAX_IRREGULAR_LINES: usize = 64;

#[derive(Clone)]
pub enum CustomRule {
    Direct(Arc<dyn Rule>),
    /// With `periodic_axis`, the problem is a sample of a strip along that axis.
    Plugs {
        source: Arc<PlugSource>,
        periodic_axis: Option<usize>,
    },
}

/// How the labels of a rule repeat along a strip.
pub struct LabelPeriod {
    pub period_lines: usize,
    /// The number of first lines that may differ.
    pub irregular_line_count: usize,
}

impl CustomRule {
    /// Sets the labels and ports of `graph`, which has the vertices and edges of the problem's board.
    pub(super) fn label_graph(
        &self,
        problem: &Problem,
        vertex_index: &VertexIndex,
        graph: &mut Hypergraph,
    ) -> Result<Option<Arc<Tabulation>>> {
        match self {
            Self::Direct(rule) => {
                graph.labels.extend(vertex_index.cells().map(|cell| rule.label(cell)));
                Ok(None)
            }
            Self::Plugs { source, periodic_axis } => {
                let tabulation = source.tabulate(&problem.board, *periodic_axis, &problem.settings)?;
                graph.labels.clone_from(&tabulation.table_indices);
                graph.ports = PlugSource::list_ports(&problem.board, vertex_index, graph);
                Ok(Some(tabulation))
            }
        }
    }

    /// The same rule, for the samples of a strip along `axis`.
    pub(super) fn for_strip(&self, axis: usize) -> Self {
        match self {
            Self::Direct(_) => self.clone(),
            Self::Plugs { source, .. } => Self::Plugs { source: source.clone(), periodic_axis: Some(axis) },
        }
    }

    /// The period along `axis`, which is a multiple of `lattice_period`, or else the feature that prevents one.
    pub(super) fn find_period(
        &self,
        board: &Board,
        axis: usize,
        lattice_period: usize,
    ) -> Result<LabelPeriod, &'static str> {
        match self {
            Self::Direct(rule) if rule.key().is_none() => Err("a custom rule without a key"),
            Self::Direct(rule) => (lattice_period..=MAX_PERIOD_LINES)
                .step_by(lattice_period)
                .find_map(|period_lines| check_label_period(&**rule, board, axis, period_lines))
                .ok_or("a custom rule whose labels do not repeat"),
            Self::Plugs { .. } if board.has_cell_weights() || !board.symbols.is_empty() => {
                Err("the symbols or weights of cells")
            }
            Self::Plugs { .. } => Ok(LabelPeriod { period_lines: lattice_period, irregular_line_count: 0 }),
        }
    }
}

/// Compares the labels of as many lines as a direct sweep could have.
fn check_label_period(
    rule: &dyn Rule,
    board: &Board,
    axis: usize,
    period_lines: usize,
) -> Option<LabelPeriod> {
    let first_line = board.with_length([axis], 1);
    let cells = Vec::from_iter(VertexIndex::new(&first_line).ok()?.cells());
    let length = if board.variable_axes().next().is_none() { board.sides()[axis] } else { usize::MAX };
    let get_label = |cell: &Cell, line: usize| {
        let mut coordinates = [cell.row, cell.col, cell.layer];
        coordinates[axis] = line;
        rule.label(Cell { row: coordinates[0], col: coordinates[1], layer: coordinates[2] })
    };
    let mut irregular_line_count = 0;
    for line in period_lines..length.min(Board::MAX_CELLS / cells.len().max(1)) {
        if cells.iter().any(|cell| get_label(cell, line) != get_label(cell, line - period_lines)) {
            irregular_line_count = line - period_lines + 1;
            if irregular_line_count > MAX_IRREGULAR_LINES {
                return None;
            }
        }
    }
    // A sample can be shorter or longer than the board, so the labels must repeat for at least one whole period.
    (irregular_line_count + 2 * period_lines <= length)
        .then_some(LabelPeriod { period_lines, irregular_line_count })
}

impl Problem {
    /// Sets the function of a problem of [`Family::Plugs`](crate::Family::Plugs).
    #[doc(hidden)]
    pub fn plug_function(self, function: Box<dyn PlugFunction>, options: PlugOptions) -> Self {
        let source = Arc::new(PlugSource::new(function, options));
        Self { custom_rule: Some(CustomRule::Plugs { source, periodic_axis: None }), ..self }
    }

    /// For [`plugs`](crate::plugs()): the labels of the moves. The first is the [color](crate::Solution::colors) 1.
    ///
    /// ```
    /// # use plugdp::*;
    /// let rule = PlugRule::new(|_, _: [u8; 2]| ["a", "b"].map(|label| PlugMove::new([0, 0]).label(label)));
    /// assert_eq!(plugs(Board::new(1, 1), rule).labels()?, ["a", "b"]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board, an option or a move is invalid.
    pub fn labels(&self) -> Result<Vec<String>> {
        Ok(Model::new(self)?.tabulation.map_or_default(|tabulation| tabulation.labels.clone()))
    }

    pub(crate) fn get_plug_source(&self) -> Option<&PlugSource> {
        match &self.custom_rule {
            Some(CustomRule::Plugs { source, .. }) => Some(source),
            _ => None,
        }
    }

    /// Fails if an option on components needs another connectivity.
    pub(super) fn validate_connectivity(&self) -> Result<()> {
        let Some(connectivity) = self.get_plug_source().map(|source| source.options.connectivity) else {
            return Ok(());
        };
        let option = self.options.find_component_option().into_iter();
        let option =
            option.chain(self.options.component_fugacity.as_ref().map(|_| Parameter::ComponentFugacity));
        let mut option =
            option.chain(self.statistics.contains(&Statistic::Components).then_some(Parameter::By));
        let needs_component_data =
            |option| !matches!(option, Parameter::Components | Parameter::ComponentFugacity | Parameter::By);
        let is_unsupported = |&option: &Parameter| {
            connectivity.is_none_or(|other| other != Connectivity::Components && needs_component_data(option))
        };
        let Some(option) = option.find(is_unsupported) else { return Ok(()) };
        let message = message![
            option,
            " concerns components, which need ",
            Parameter::Connectivity.with_text("components"),
            "; add that"
        ];
        Err(Error::input(message).with_cause(Cause::InapplicableOption(option)))
    }
}

impl Model<'_> {
    /// Sets `custom_rule`. The options on components must have been applied.
    pub(super) fn build_custom_rule(&mut self, problem: &Problem) -> Result<()> {
        self.custom_rule = match (&problem.custom_rule, &self.tabulation) {
            (Some(CustomRule::Direct(rule)), _) => Some(rule.clone()),
            (Some(CustomRule::Plugs { source, .. }), Some(tabulation)) => {
                Some(source.build_rule(tabulation, self.tracks_components, false))
            }
            _ => return Ok(()),
        };
        let bit_count = self.build_rule(VertexTracking::Exact).shape().counter_bits;
        if bit_count > u32::BITS {
            return Err(Error::too_large(format!(
                "too large: the counters need {bit_count} bits, and the limit is {}; use fewer or smaller ranges, or \
                 bound a weight instead",
                u32::BITS
            )));
        }
        Ok(())
    }

    /// Fails if a query that needs weights would ignore those of the board.
    pub fn check_weights_are_read(&self) -> Result<()> {
        if self.tabulation.as_ref().is_some_and(|tabulation| !tabulation.reads_weights)
            && self.board.has_cell_weights()
        {
            return Err(Error::input(
                "only moves have weights, but the function never reads the weight of a cell; give each move that uses \
                 a cell the weight of that cell",
            ));
        }
        Ok(())
    }

    /// Adds the constraints that exactly the items at the ascending `indices` are chosen.
    pub fn fix_items(&mut self, indices: &[u32]) {
        let origin = self.constraint_names.len() as u32;
        self.constraint_names.push("the given solution".into());
        let fix_item =
            |item| Constraint::fix(Variable::Item(item), indices.binary_search(&item).is_ok(), origin);
        let item_count = self.graph.items().len() as u32;
        self.graph.constraints.extend((0..item_count).map(fix_item));
    }

    /// What a solution shows for a choice with `label`.
    pub fn get_color(&self, label: u32) -> u32 {
        self.tabulation.as_ref().map_or(label, |tabulation| tabulation.get_color(label))
    }

    /// The weight of each label of a choice, or `default` where a move has none. It is empty if no move has one.
    pub(super) fn collect_label_weights(&self, default: Weight) -> Vec<Weight> {
        let effects = self.tabulation.as_ref().map_or(&[][..], |tabulation| &tabulation.effects);
        if effects.iter().all(|effect| effect.weight.is_none()) {
            return Vec::new();
        }
        effects.iter().map(|effect| effect.weight.unwrap_or(default)).collect()
    }
}
