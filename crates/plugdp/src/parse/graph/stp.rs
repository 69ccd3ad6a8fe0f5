//! SteinLib's STP format, which the Steiner tree instances of PACE 2018 use too.

use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;

use super::builder::GraphBuilder;

/// The sections that do not change the instance.
const IGNORED_SECTIONS: [&str; 3] = ["comment", "comments", "tree"];

pub fn is_declaration(line: &str) -> bool {
    let words = Vec::from_iter(line.split_whitespace().take(3).map(str::to_lowercase));
    matches!(&words[..], [magic, ..] if magic == "33d32945")
        || matches!(&words[..], [keyword, name] if keyword == "section" && (name == "graph" || name == "comment"))
}

pub fn parse_stp<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    let source = &builder.context.source;
    let mut section = String::new();
    let mut has_vertices = false;
    let mut edge_count_token = None;
    let mut terminal_count_token = None;
    let mut terminal_count = 0;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let words = Vec::from_iter(line.split_whitespace().take(6));
        match (&*section, &*words[0].to_lowercase(), &words[1..]) {
            ("", "33d32945" | "eof", _) => {}
            ("", "section", [name, ..]) => section = name.to_lowercase(),
            (_, "end", []) => section.clear(),
            ("graph", "nodes", [count]) if !has_vertices => {
                builder.declare_vertex_count(count)?;
                has_vertices = true;
            }
            ("graph", "edges" | "arcs", &[count]) => edge_count_token = Some(count),
            ("graph", keyword @ ("e" | "a"), &[a, b, cost]) => {
                builder.record_direction(Some(keyword == "a"), line)?;
                let edge = builder.add_numbered_edge([a, b])?;
                builder.edge_attributes.set_number("cost", edge, source, cost)?;
            }
            ("terminals", "terminals", &[count]) => terminal_count_token = Some(count),
            ("terminals", keyword @ ("t" | "root"), [vertex]) => {
                let vertex = builder.parse_vertex_number(vertex)?;
                builder.graph.required_vertices.push(vertex);
                terminal_count += usize::from(keyword == "t");
            }
            ("coordinates", "dd", [vertex, x, y])
                if builder.parse_vertex_number(vertex)? as usize == builder.graph.points.len() =>
            {
                builder.push_point(x.parse().ok().zip(y.parse::<f64>().ok()).map(|(x, y)| [x, -y]));
            }
            ("coordinates", ..) => {}
            (section, ..) if IGNORED_SECTIONS.contains(&section) => {}
            _ => {
                let message = "this line is malformed, or belongs to a variant of the Steiner problem that is not supported; \
                               STP has `Nodes N`, `Edges M` and `E U V COST` in its Graph section, and `T V` in Terminals";
                return Err(builder.error_at(line, message));
            }
        }
    }
    let Some(edge_count_token) = edge_count_token.filter(|_| has_vertices) else {
        return Err(Error::input(message![
            "there is no Graph section with `Nodes` and `Edges`; add one, or give another ",
            Parameter::Format
        ]));
    };
    builder.check_declared_count(edge_count_token, builder.graph.edges.len(), "edges")?;
    if !section.is_empty() {
        return Err(source.error_after(
            text.trim_end(),
            format!("the section `{section}` has no END; the file may be truncated"),
        ));
    }
    terminal_count_token
        .map_or(Ok(()), |token| builder.check_declared_count(token, terminal_count, "terminals"))
}
