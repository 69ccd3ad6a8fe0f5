//! Rejects a query that would ignore numbers in its input.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

use crate::board::Board;
use crate::family::descriptor::SolutionKind;
use crate::family::registry::Family;

/// Fails if `family` would be optimised by size although the file has numeric columns that could be its weights.
pub fn check_weight_column(board: &Board, family: Family) -> Result<()> {
    let Some(graph) = board.graph() else { return Ok(()) };
    let weighs_vertices = family.descriptor().solution_kind == SolutionKind::Vertices;
    let attributes = if weighs_vertices { &graph.vertex_attributes } else { &graph.edge_attributes };
    if !attributes.weights.is_empty() || attributes.numeric_column_names.is_empty() {
        return Ok(());
    }
    let names = attributes.format_column_names();
    let message = message![
        format!(
            "no single column is named as the weight, and the numeric ones are {names}; select one with "
        ),
        Parameter::Weight.with_text("NAME"),
        ", or add ",
        Parameter::Weight.with_text("none"),
        " to optimise the size"
    ];
    Err(attributes.weights.locate_error(0, Error::input(message).with_cause(Cause::AmbiguousInput)))
}

/// The error for `weighted` if nothing that a solution of `family` contains has a weight.
pub fn missing_factors_error(board: &Board, family: Family) -> Error {
    let has_edges = family.descriptor().solution_kind != SolutionKind::Vertices;
    let hint = match board.graph() {
        None => message!["give a grid of weights"],
        Some(_) if has_edges => message!["select a column with ", Parameter::Weight.with_text("NAME")],
        Some(_) => message!["add ", Parameter::VertexWeights],
    };
    Error::input(message![
        Parameter::Weighted.with_flag(true),
        format!(" multiplies weights, but no {} has one; ", if has_edges { "cell or edge" } else { "cell" }),
        hint,
        ", or use ",
        Parameter::Fugacity,
        " for equal factors",
    ])
    .with_cause(Cause::InapplicableOption(Parameter::Weighted))
}

pub fn missing_probabilities_error(board: &Board) -> Error {
    let attributes = board.graph().map(|graph| &graph.edge_attributes);
    let hint =
        message!["add ", Parameter::Probability, ", such as ", Parameter::Probability.with_number("0.99")];
    match attributes.filter(|attributes| !attributes.numeric_column_names.is_empty()) {
        Some(attributes) => Error::input(message![
            "no single column is named as the probability that an edge works, and the numeric ones are ",
            attributes.format_column_names(),
            "; select one with ",
            Parameter::Weight.with_text("NAME"),
            ", or ",
            hint,
        ])
        .with_cause(Cause::AmbiguousInput),
        None => {
            Error::input(message!["the edges have no probabilities; ", hint, ", or give each edge its own"])
        }
    }
}
