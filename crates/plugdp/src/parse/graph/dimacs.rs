//! DIMACS, with the `l` and `t` lines of the International Competition on Graph Counting Algorithms. PACE's
//! format is DIMACS without the letter `e`.

use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;

use super::builder::GraphBuilder;
use crate::board::graph::to_cell;
use crate::parse::decimal::is_number;

const DIRECTED_PROBLEMS: [&str; 2] = ["sp", "arc"];
const FLOW_PROBLEMS: [&str; 3] = ["max", "min", "asn"];
const NON_GRAPH_PROBLEMS: [&str; 4] = ["cnf", "wcnf", "sat", "hs"];

/// Whether `line` has the form `p edge VERTICES EDGES`.
pub fn is_problem_line(line: &str) -> bool {
    let words = Vec::from_iter(line.split_whitespace().take(5));
    matches!(words[..], ["p" | "P", kind, vertex_count, edge_count]
        if kind.len() > 1
            && kind.chars().all(char::is_alphabetic)
            && [vertex_count, edge_count].iter().all(|count| count.parse::<usize>().is_ok()))
}

pub fn parse_dimacs<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    let is_comment = |line: &str| line.starts_with(['c', 'C', '#', '%']);
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let edge_count_token = parse_problem_line(builder, &mut lines)?;
    builder.merges_mirrored_edges = true;
    builder.graph.default_vertex_weight = 1.into();

    let source = &builder.context.source;
    let mut has_dimension_line = false;
    let mut words = Vec::new();
    for line in lines {
        // No valid line needs more words than this, except for coordinates that are not drawn.
        words.clear();
        words.extend(line.split_whitespace().take(5));
        let kind = if words[0].len() == 1 { words[0].as_bytes()[0].to_ascii_lowercase() } else { 0 };
        match (kind, &words[1..]) {
            (b'e' | b'a', &[a, b] | &[a, b, _]) => {
                builder.record_direction((kind == b'a').then_some(true), line)?;
                let edge = builder.add_numbered_edge([a, b])?;
                if let Some(weight) = words.get(3) {
                    builder.edge_attributes.set_number("weight", edge, source, weight)?;
                }
            }
            (_, &[b]) if is_number(words[0]) => {
                builder.record_direction(None, line)?;
                builder.add_numbered_edge([words[0], b])?;
            }
            (b'v', coordinates) if has_dimension_line => {
                let parse_coordinate = |axis: usize| coordinates.get(axis)?.parse::<f64>().ok();
                builder.push_point(parse_coordinate(0).zip(parse_coordinate(1)).map(|(x, y)| [x, -y]));
            }
            // Without a `d` line there are no coordinates, and weighted instances write `v` for `n`.
            (b'n' | b'v', &[vertex, weight]) => {
                let vertex = builder.parse_vertex_number(vertex)?;
                builder.vertex_attributes.set_number("weight", vertex as usize, source, weight)?;
            }
            (b'd', [_, _]) => has_dimension_line = true,
            // A parameter of the generator, whose edges are listed anyway.
            (b'x', [_, _]) => {}
            (b'l', [length]) if builder.graph.max_path_length.is_none() => {
                builder.graph.max_path_length = Some(builder.parse_count(length)?);
            }
            (b't', [start, end]) if builder.graph.terminals.is_none() => {
                let terminals = [builder.parse_vertex_number(start)?, builder.parse_vertex_number(end)?];
                builder.graph.terminals = Some(terminals.map(to_cell));
            }
            _ => {
                let forms = "`e U V`, `a U V`, `n V WEIGHT`, `c COMMENT`, and once each `p edge VERTICES EDGES`, `l LENGTH` and `t START END`";
                return Err(
                    builder.error_at(line, format!("this line is malformed or repeated; DIMACS has {forms}"))
                );
            }
        }
    }
    check_edge_count(builder, edge_count_token)
}

/// Consumes `lines` through the problem line, declares the vertices, and returns the edge count as written.
fn parse_problem_line<'a>(
    builder: &mut GraphBuilder,
    lines: impl Iterator<Item = &'a str>,
) -> Result<&'a str> {
    for line in lines {
        let words = Vec::from_iter(line.split_whitespace().take(5));
        match words[..] {
            ["p" | "P", kind, ..] if FLOW_PROBLEMS.contains(&kind) => {
                let message = format!(
                    "a `{kind}` instance is a flow problem; give a directed graph with `p sp` and `a U V WEIGHT`"
                );
                return Err(builder.error_at(line, message));
            }
            ["p" | "P", kind, ..] if NON_GRAPH_PROBLEMS.contains(&kind) => {
                return Err(builder
                    .error_at(line, format!("a `{kind}` instance is not a graph; give one with `p edge`")));
            }
            ["p" | "P", kind, vertex_count, edge_count] => {
                builder.is_directed_by_default = DIRECTED_PROBLEMS.contains(&kind);
                builder.declare_vertex_count(vertex_count)?;
                return Ok(edge_count);
            }
            // A title.
            [first, ..] if first.len() > 1 && !is_number(first) => {}
            _ => return Err(builder.error_at(line, "this line needs `p edge VERTICES EDGES` above it")),
        }
    }
    Err(Error::input(message![
        "there is no `p edge VERTICES EDGES` line; add one, or give another ",
        Parameter::Format
    ]))
}

/// A file that lists every edge from both ends may declare either the lines or the edges.
fn check_edge_count(builder: &GraphBuilder, token: &str) -> Result<()> {
    let edges = &builder.graph.edges;
    let is_mirrored = || {
        let [mut forward, mut backward] = [edges.clone(), edges.iter().map(|&[a, b]| [b, a]).collect()];
        forward.sort_unstable();
        backward.sort_unstable();
        forward == backward
    };
    if builder.parse_count(token)?.checked_mul(2) == Some(edges.len()) {
        builder.context.check_memory(builder.graph.allocated_bytes() + 2 * size_of_val(&edges[..]))?;
        if is_mirrored() {
            return Ok(());
        }
    }
    builder.check_declared_count(token, edges.len(), "edges")
}
