//! Parses graphs. Each format feeds one [`GraphBuilder`], which applies the rules that all formats share.

mod adjacency;
mod attributes;
mod builder;
mod dimacs;
mod edge_list;
mod gml;
mod graph6;
mod graphml;
mod hcp;
mod in_memory;
mod name_shape;
mod parallel_edges;
mod stp;
mod vertex_weights;

use plugdp_core::error::Result;

pub use adjacency::is_adjacency_list;
use builder::GraphBuilder;
pub use edge_list::{has_edge_header, has_named_edges, is_graph_column_name};
pub use graph6::{is_graph6, split_graph6};

use super::context::Context;
use super::options::Format;
use crate::board::Graph;

/// `text` must be a substring of the source.
pub fn parse_graph<'a>(context: &Context<'a>, text: &'a str, format: Format) -> Result<Graph> {
    let mut builder = GraphBuilder::new(context);
    let parse = match format {
        Format::Adjacency => adjacency::parse_adjacency_list,
        Format::Dimacs | Format::Pace => dimacs::parse_dimacs,
        Format::Edges => edge_list::parse_edge_list,
        Format::Gml => gml::parse_gml,
        Format::Graph6 | Format::Sparse6 => graph6::parse_graph6,
        Format::GraphMl => graphml::parse_graphml,
        Format::Hcp => hcp::parse_hcp,
        Format::Stp => stp::parse_stp,
        Format::Detect | Format::Map | Format::Grid => {
            unreachable!("format = {format:?} is not a graph format")
        }
    };
    parse(&mut builder, text)?;
    builder.finish()
}

/// The format that `text` declares by its own header.
pub fn find_declared_format(text: &str) -> Option<Format> {
    let first_word = text.split_whitespace().next()?;
    // Comments may precede a header, but data may not, so the search ends at the first lines without letters.
    let mut data_line_count = 0;
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take_while(move |line| {
        data_line_count += usize::from(!line.starts_with(['c', 'C', '#', '%']));
        data_line_count <= 20
    });
    match first_word {
        _ if graphml::is_declared(text) => Some(Format::GraphMl),
        _ if first_word.starts_with(graph6::GRAPH6_HEADER)
            || first_word.starts_with(graph6::DIGRAPH6_HEADER) =>
        {
            Some(Format::Graph6)
        }
        _ if first_word.starts_with(graph6::SPARSE6_HEADER) => Some(Format::Sparse6),
        _ if gml::is_declared(lines.clone()) => Some(Format::Gml),
        _ if lines.clone().any(stp::is_declaration) => Some(Format::Stp),
        _ if lines.clone().any(hcp::is_declaration) => Some(Format::Hcp),
        _ => lines.clone().any(dimacs::is_problem_line).then_some(Format::Dimacs),
    }
}
