//! TSPLIB's instances of the Hamiltonian cycle problem.

use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;

use super::builder::GraphBuilder;

/// Ends the edges, and each list of neighbours.
const TERMINATOR: &str = "-1";

/// The keyword of a specification line in upper case, and its value.
fn split_specification(line: &str) -> (String, &str) {
    let (keyword, value) = line.split_once(':').unwrap_or((line, ""));
    (keyword.trim().to_uppercase(), value.trim())
}

/// Every TSPLIB file matches, so that other problem types get an accurate error.
pub fn is_declaration(line: &str) -> bool {
    let (keyword, value) = split_specification(line);
    keyword == "EDGE_DATA_SECTION" || (keyword == "DIMENSION" && value.parse::<usize>().is_ok())
}

pub fn parse_hcp<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    let mut is_adjacency_list = false;
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (keyword, value) = split_specification(line);
        match (&*keyword, &*value.to_uppercase()) {
            ("NAME" | "COMMENT", _) | ("TYPE", "HCP") | ("EDGE_DATA_FORMAT", "EDGE_LIST") => {}
            ("EDGE_DATA_FORMAT", "ADJ_LIST") => is_adjacency_list = true,
            ("DIMENSION", _) if builder.graph.vertex_count() == 0 && !value.is_empty() => {
                builder.declare_vertex_count(value)?;
            }
            ("EDGE_DATA_SECTION", "") => {
                let data =
                    &builder.context.source.text[builder.context.source.offset_of(line) + line.len()..];
                return parse_edge_data(builder, data, is_adjacency_list);
            }
            _ => {
                let message = "this line is not supported; of TSPLIB, only `TYPE : HCP` is read, with DIMENSION and an EDGE_DATA_SECTION";
                return Err(builder.error_at(line, message));
            }
        }
    }
    Err(Error::input(message!["there is no EDGE_DATA_SECTION; add one, or give another ", Parameter::Format]))
}

fn parse_edge_data(builder: &mut GraphBuilder, data: &str, is_adjacency_list: bool) -> Result<()> {
    builder.merges_mirrored_edges = is_adjacency_list;
    let source = &builder.context.source;
    let mut tokens = data.split_whitespace();
    let mut next_token = || {
        tokens.next().ok_or_else(|| {
            source.error_after(data.trim_end(), "the edges do not end with -1; the file may be truncated")
        })
    };
    loop {
        let first = next_token()?;
        if first == TERMINATOR || first == "EOF" {
            break;
        }
        if !is_adjacency_list {
            builder.add_numbered_edge([first, next_token()?])?;
            continue;
        }
        while let neighbour = next_token()?
            && neighbour != TERMINATOR
        {
            builder.add_numbered_edge([first, neighbour])?;
        }
    }
    match tokens.find(|&token| token != "EOF") {
        Some(token) => Err(builder.error_at(
            token,
            format!("`{token}` follows the edges, and is not supported; remove that section"),
        )),
        None => Ok(()),
    }
}
