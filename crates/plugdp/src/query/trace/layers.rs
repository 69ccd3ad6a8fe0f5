//! Sweeps a board in row-major order, and records the layer after each cell.

use std::sync::Arc;

use plugdp_core::constraint::Variable;
use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::{Hypergraph, Role, Vertex};
use plugdp_core::plan::{Order, Plan};
use plugdp_core::rule::Subdivided;
use plugdp_core::sweep::SweepRequest;
use plugdp_core::{message, sweep};

use super::notation::{Notation, Point, StepFormatter, to_point};
use crate::family::descriptor::SolutionKind;
use crate::family::rule_spec::VertexTracking;
use crate::plugs::Connectivity;
use crate::problem::{Model, Problem};
use crate::trace::Trace;

/// Each frontier position is labelled by one digit.
const MAX_COLUMN_COUNT: usize = 9;
const MAX_ROW_COUNT: usize = 20;

const MAX_STATES_PER_LAYER: usize = 1000;
const MAX_TOTAL_STATES: usize = 20_000;

impl Problem {
    /// The sweep of a small, flat, square board in row-major order: each state after each cell, with its count.
    ///
    /// Paths and loops show the edge plugs in bracket notation, and other families the next row of cells. A plug
    /// function shows its own plugs, each with its bracket or the letter of its component if it has a connectivity.
    ///
    /// ```
    /// let trace = plugdp::cycle(plugdp::Board::new(2, 3)).cover().trace()?;
    /// assert_eq!(trace.steps[0].states[0].plugs, "( ) . .");
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the board is not flat and square, or has more than 20 rows or 9 columns; if the size is bounded; and if
    /// there are more than 1,000 states in one layer or 20,000 in total.
    pub fn trace(&self) -> Result<Trace> {
        let mut model = self.build_traceable_model()?;
        let cells = Vec::from_iter(model.vertex_index.cells());
        let plug_source = self.get_plug_source().zip(model.tabulation.clone());
        if let Some((source, tabulation)) = &plug_source {
            model.custom_rule = Some(source.build_rule(tabulation, model.tracks_components, true));
        }
        let rule = model.build_rule(VertexTracking::Approximate);
        let mut graph = model.graph.clone();
        let mut points = Vec::from_iter(cells.iter().copied().map(to_point));
        let mut swept_rule = rule.clone();
        let mut notation = Notation::Cells;
        if let Some((source, tabulation)) = &plug_source {
            graph = subdivide_edges(&graph, tabulation.get_midpoint_label(), &mut points);
            notation = Notation::Plugs {
                values: &tabulation.plugs,
                mark_radix: source.find_mark_radix(model.tracks_components),
                has_paths: source.options.connectivity.is_some_and(Connectivity::has_paths),
            };
        } else if model.solution_kind().has_paths() {
            graph = subdivide_edges(&graph, Subdivided::MIDPOINT, &mut points);
            swept_rule = Arc::new(Subdivided(rule.clone()));
            notation = Notation::Brackets;
        }
        let max_span = sweep::max_live_vertices(&*swept_rule);
        let orders = [build_row_major_order(&points)].into_iter();
        let order = Plan::select_order(&graph, orders, max_span, swept_rule.shape().cost_model());
        let plan = sweep::validate_plan(
            &*swept_rule,
            order.and_then(|order| order.into_plan(&graph, false, max_span)),
            None,
        )?;

        let formatter = StepFormatter::new(&model, &*rule, notation, &points);
        let mut steps = Vec::new();
        let mut total_state_count = 0;
        sweep::for_each_layer(
            SweepRequest::new(&plan, &swept_rule, &self.settings, 0),
            |vertex, mut states| {
                let Some(&cell) = cells.get(vertex as usize) else { return Ok(()) };
                // The rule rejects a finished path only at the next required cell. Textbooks never create that state.
                if model.solution_kind() == SolutionKind::SinglePath
                    && graph.required_vertices().any(|other| other > vertex)
                {
                    states.retain(|state| !rule.accepts(state.counters));
                }
                total_state_count += states.len();
                if total_state_count > MAX_TOTAL_STATES || states.len() > MAX_STATES_PER_LAYER {
                    return Err(too_large_error(format!(
                        "{MAX_STATES_PER_LAYER} states after a cell and {MAX_TOTAL_STATES} in total, \
                     but cell {cell} reaches {} and {total_state_count}",
                        states.len()
                    )));
                }
                steps.push(formatter.format_step(cell, &states));
                Ok(())
            },
        )?;
        Ok(Trace { steps, count: self.for_subquery().count()? })
    }

    fn build_traceable_model(&self) -> Result<Model<'_>> {
        self.reject_factors("a trace")?;
        self.board.validate()?;
        if self.board.graph().is_some() {
            return Err(Error::input(
                "a trace shows the textbook sweep of a board, not a graph; give a size or a map",
            ));
        }
        let [row_count, column_count, _] = self.board.sides();
        if row_count > MAX_ROW_COUNT || column_count > MAX_COLUMN_COUNT {
            return Err(too_large_error(format!(
                "{MAX_ROW_COUNT} rows and {MAX_COLUMN_COUNT} columns, but the board is {row_count}x{column_count}"
            )));
        }
        let model = Model::with_all_items(self)?;
        let requirement = "a trace shows the textbook sweep of a flat square board";
        if !model.vertex_index.is_planar_embedding() || !model.vertex_index.is_square_grid() {
            return Err(Error::input(message![
                requirement,
                "; remove ",
                Parameter::Lattice,
                ", ",
                Parameter::Wrap,
                " and layers"
            ]));
        }
        if let Some(bound) = self.options.find_bound() {
            let cause = Cause::InapplicableOption(bound.parameter);
            let message = message![requirement, " with no bound on the size or weight; remove ", bound];
            return Err(Error::input(message).with_cause(cause));
        }
        if model.route.has_ordered_stops() {
            let message =
                message![requirement, ", which cannot order the visits to cells; remove ", Parameter::Via];
            return Err(Error::input(message).with_cause(Cause::InapplicableOption(Parameter::Via)));
        }
        if let Some(cause) = model.describe_component_data() {
            let message = message![
                requirement,
                ", which has no notation for the data that ",
                cause,
                " stores with each component; count it instead"
            ];
            return Err(Error::input(message));
        }
        Ok(model)
    }
}

fn too_large_error(limit: String) -> Error {
    Error::too_large(format!("too large to read: a trace has at most {limit}; use a smaller board"))
}

/// Returns `graph` with a new vertex in the middle of each edge, and appends those midpoints to `points`.
fn subdivide_edges(graph: &Hypergraph, midpoint_label: u32, points: &mut Vec<Point>) -> Hypergraph {
    let mut subdivided = graph.select_vertices(0..graph.roles.len());
    subdivided.labels.resize(points.len(), 0);
    for edge in graph.items() {
        for &endpoint in edge {
            subdivided.add_item(&[endpoint, points.len() as Vertex]);
        }
        subdivided.roles.push(Role::Optional);
        subdivided.labels.push(midpoint_label);
        points
            .push([0, 1].map(|axis| points[edge[0] as usize][axis].midpoint(points[edge[1] as usize][axis])));
    }
    subdivided.ports.extend(graph.ports.iter().flat_map(|&[first, second]| [[first, 0], [second, 1]]));
    // A solution uses both halves of an edge, or neither.
    let to_first_half = |variable| match variable {
        Variable::Item(item) => Ok(Variable::Item(2 * item)),
        vertex => Ok(vertex),
    };
    subdivided
        .constraints
        .extend(graph.constraints.iter().map(|constraint| constraint.substitute(to_first_half)));
    subdivided
}

/// Each cell is eliminated immediately after the midpoints to its left and above it.
fn build_row_major_order(points: &[Point]) -> Order {
    let mut vertices = Vec::from_iter(0..points.len() as Vertex);
    vertices.sort_by_key(|&vertex| {
        let [row, column] = points[vertex as usize];
        (row / 2, column / 2, row % 2 + column % 2)
    });
    // The frontier runs from left to right, and upwards within a column.
    let to_frontier_key = |&[row, column]: &Point| (column * (2 * MAX_ROW_COUNT + 2)) as i64 - row as i64;
    Order { vertices, frontier_sort_keys: points.iter().map(to_frontier_key).collect(), line_starts: vec![0] }
}
