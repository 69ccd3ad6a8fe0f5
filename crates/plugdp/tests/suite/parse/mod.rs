//! Input files as people and programs write them.

mod directions;
mod edge_lists;
mod graph_formats;
mod graphs;
mod grids;
mod maps;
mod mutations;

use plugdp::{Argument, Board, Format, MapFormat};

fn with_format(format: Format) -> MapFormat {
    MapFormat { format, ..MapFormat::default() }
}

/// The number of vertices and the edges by name, or the size of a board, or the error.
fn describe(result: plugdp::Result<Board>) -> String {
    match result.as_ref().map(|board| (board.graph(), board.sides())) {
        Ok((Some(graph), [vertex_count, ..])) => {
            let symbol = if graph.is_directed() { '>' } else { '-' };
            let edges = graph.edges().map(|[a, b]| format!(" {}{symbol}{}", graph.name(a), graph.name(b)));
            vertex_count.to_string() + &edges.collect::<String>()
        }
        Ok((None, [rows, cols, _])) => format!("{rows}x{cols}"),
        Err(error) => format!("error: {}", error.format_with(Argument::to_flag)),
    }
}

/// Checks that each text is parsed to its description. A description that starts with `error:` need only be part
/// of the message.
#[track_caller]
fn assert_parsed(format: &MapFormat, cases: &[(&str, &str)]) {
    let mismatches = Vec::from_iter(cases.iter().filter_map(|&(text, expected)| {
        let actual = describe(format.parse(text));
        let is_match = match expected.strip_prefix("error: ") {
            Some(message) => actual.starts_with("error: ") && actual.contains(message),
            None => actual == expected,
        };
        (!is_match).then(|| format!("{text:?}\n  expected {expected}\n  actual   {actual}"))
    }));
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
