//! Solutions and marginals of a general graph, as lines of vertex names.

use std::collections::BTreeMap;

use super::heat_scale::to_percentage;
use super::picture::Picture;
use crate::board::{Cell, Graph};
use crate::family::descriptor::SolutionKind;
use crate::solution::{Heat, Solution};

/// The lines of [`format_structure`], and then one for each color.
pub fn format_solution(picture: &Picture, graph: &Graph, solution: &Solution) -> String {
    let mut color_classes = BTreeMap::<u32, Vec<Cell>>::new();
    for (vertex, color) in solution.iter_colored_cells() {
        color_classes.entry(color).or_default().push(vertex);
    }
    let is_coloring = picture.solution_kind == SolutionKind::Vertices && !color_classes.is_empty();
    let mut text = if is_coloring { String::new() } else { format_structure(picture, graph, solution) };
    text.extend(
        color_classes.iter().map(|(color, vertices)| format!("{color}: {}\n", format_names(graph, vertices))),
    );
    if text.is_empty() { "(empty)\n".into() } else { text }
}

/// A line for each tile, path, cycle or connected set of vertices, or else for each edge and each lone vertex, or else
/// one line for all vertices.
fn format_structure(picture: &Picture, graph: &Graph, solution: &Solution) -> String {
    let format_line = |vertices: &[Cell]| format_names(graph, vertices) + "\n";
    let format_path = |edges: &[[Cell; 2]]| {
        let mut vertices = vec![edges[0][0]];
        vertices.extend(edges.iter().map(|edge| edge[1]));
        format_line(&vertices)
    };
    let kind = picture.solution_kind;
    let has_vertex_sets = matches!(kind, SolutionKind::Vertices | SolutionKind::Partition);
    if kind == SolutionKind::Tiles || (has_vertex_sets && picture.shows_components) {
        picture.find_components(solution).iter().map(|component| format_line(component)).collect()
    } else if solution.edges.is_empty() && !solution.cells.is_empty() {
        format_line(&solution.cells)
    } else {
        let paths = solution.edges.chunk_by(|a, b| kind.has_paths() && a[1] == b[0]).map(format_path);
        paths.chain(picture.list_unused_components(solution).chunks(1).map(format_line)).collect()
    }
}

/// A line for each vertex and then for each edge, with its percentage.
pub fn format_heat(graph: &Graph, heat: &Heat) -> String {
    let format_line = |vertices: &[Cell], marginal| {
        format!("{} {}\n", format_names(graph, vertices), to_percentage(marginal))
    };
    let vertex_lines = heat.cells.iter().map(|&(cell, marginal)| format_line(&[cell], marginal));
    let edge_lines = heat.edges.iter().map(|&(edge, marginal)| format_line(&edge, marginal));
    vertex_lines.chain(edge_lines).collect()
}

/// Separates the names by spaces, and quotes each that is not one plain word.
fn format_names(graph: &Graph, vertices: &[Cell]) -> String {
    let needs_quotes =
        |character: char| character.is_whitespace() || character.is_control() || character == '"';
    let names = vertices.iter().map(|&vertex| match graph.name(vertex) {
        name if name.is_empty() || name.contains(needs_quotes) => format!("{name:?}"),
        name => name.into(),
    });
    Vec::from_iter(names).join(" ")
}
