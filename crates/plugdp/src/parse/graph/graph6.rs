//! nauty's graph6, sparse6 and digraph6: a graph on each line, six bits to a character.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::graph::Vertex;
use plugdp_core::message;

use super::builder::GraphBuilder;

pub const GRAPH6_HEADER: &str = ">>graph6<<";
pub const SPARSE6_HEADER: &str = ">>sparse6<<";
pub const DIGRAPH6_HEADER: &str = ">>digraph6<<";

/// The character that encodes six zero bits.
const BIAS: u8 = b'?';

/// The encoded graphs of `text`. A file may mix the encodings.
pub fn split_graph6(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .map(|line| {
            line.trim().trim_prefix(GRAPH6_HEADER).trim_prefix(SPARSE6_HEADER).trim_prefix(DIGRAPH6_HEADER)
        })
        .filter(|line| !line.is_empty())
}

/// Whether `line` could be a graph in one of the encodings.
pub fn is_graph6(line: &str) -> bool {
    let data = line.trim_prefix([':', '&']);
    let has_matrix_length = |(vertex_count, matrix): (u128, &[u8])| {
        matrix.len() as u128 == count_matrix_bytes(vertex_count, line.starts_with('&'))
    };
    find_invalid_character(data).is_none()
        && split_vertex_count(data).is_some_and(|parts| line.starts_with(':') || has_matrix_length(parts))
}

pub fn parse_graph6<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    let line = split_graph6(text)
        .next()
        .ok_or_else(|| Error::input("the file is empty; give one line of graph6"))?;
    let is_directed = line.starts_with('&');
    builder.is_directed_by_default = is_directed;
    if !is_directed && builder.context.options.directed == Some(true) {
        let message = message![
            "graph6 and sparse6 do not order the endpoints of an edge; give digraph6, or remove ",
            Parameter::Directed
        ];
        return Err(builder
            .error_at(line, message)
            .with_cause(Cause::InapplicableOption(Parameter::Directed)));
    }
    if line.starts_with(';') {
        return Err(builder.error_at(line, "this is incremental sparse6; convert it with `copyg -s`"));
    }
    let data = line.trim_prefix([':', '&']);
    if let Some(offset) = find_invalid_character(data) {
        let message = message![
            "graph6 and sparse6 have only the characters from `?` to `~`; give another ",
            Parameter::Format
        ];
        return Err(builder.error_at(&data[offset..], message));
    }
    let (vertex_count, edge_bytes) = split_vertex_count(data).ok_or_else(|| {
        builder.error_at(line, "the line ends within the number of vertices; it may be truncated")
    })?;
    let is_sparse = line.starts_with(':');
    let expected_length = count_matrix_bytes(vertex_count, is_directed);
    if !is_sparse && edge_bytes.len() as u128 != expected_length {
        let actual_length = edge_bytes.len();
        let message = format!(
            "{vertex_count} vertices call for {expected_length} characters of edges, and there are {actual_length}"
        );
        return Err(builder.error_at(line, message));
    }

    builder.add_numbered_vertices(0..usize::try_from(vertex_count).unwrap_or(usize::MAX))?;
    let bits =
        edge_bytes.iter().flat_map(|byte| (0..6).rev().map(move |shift| (byte - BIAS) >> shift & 1 == 1));
    if is_sparse { decode_sparse_edges(builder, bits) } else { decode_matrix(builder, bits, is_directed) }
}

fn find_invalid_character(data: &str) -> Option<usize> {
    data.find(|character| !('?'..='~').contains(&character))
}

fn split_vertex_count(data: &str) -> Option<(u128, &[u8])> {
    let (digits, rest) = match data.as_bytes() {
        [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
        [b'~', rest @ ..] => rest.split_at_checked(3),
        bytes => bytes.split_at_checked(1),
    }?;
    Some((digits.iter().fold(0, |count, byte| count << 6 | u128::from(byte - BIAS)), rest))
}

fn count_matrix_bytes(vertex_count: u128, is_directed: bool) -> u128 {
    let bit_count =
        if is_directed { vertex_count.pow(2) } else { vertex_count * vertex_count.saturating_sub(1) / 2 };
    bit_count.div_ceil(6)
}

/// `bits` is the adjacency matrix, row by row. Of an undirected graph it has only the part below the diagonal.
fn decode_matrix(
    builder: &mut GraphBuilder,
    bits: impl Iterator<Item = bool>,
    is_directed: bool,
) -> Result<()> {
    let vertex_count = builder.graph.vertex_count() as Vertex;
    let pairs = (0..vertex_count).flat_map(|row| {
        let column_count = if is_directed { vertex_count } else { row };
        (0..column_count).map(move |column| if is_directed { [row, column] } else { [column, row] })
    });
    pairs.zip(bits).filter(|&(_, is_edge)| is_edge).try_for_each(|(pair, _)| builder.add_edge(pair).map(drop))
}

/// Each group of `bits` is a flag that advances the current vertex, and a vertex number. A greater number becomes
/// the current vertex, and any other is its neighbour. Padding is an incomplete group or a vertex out of range.
fn decode_sparse_edges(builder: &mut GraphBuilder, mut bits: impl Iterator<Item = bool>) -> Result<()> {
    let vertex_count = builder.graph.vertex_count() as Vertex;
    // NetworkX and nauty differ for one vertex, whose only possible edges are self-loops.
    let number_width = vertex_count.saturating_sub(1).bit_width().max(1);
    let mut current: Vertex = 0;
    while let Some(advances) = bits.next()
        && let Some(number) =
            (0..number_width).try_fold(0, |number, _| Some(number << 1 | Vertex::from(bits.next()?)))
    {
        current += Vertex::from(advances);
        if current.max(number) >= vertex_count {
            break;
        }
        if number > current {
            current = number;
        } else {
            builder.add_edge([number, current])?;
        }
    }
    Ok(())
}
