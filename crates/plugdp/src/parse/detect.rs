//! Determines the format of a text from its content.

use foldhash::HashSet;
use plugdp_core::error::{Error, ErrorKind, Parameter, Result};
use plugdp_core::message;

use super::context::Context;
use super::decimal::is_number;
use super::layout::{has_text, is_gap, parse_size_line, split_nonblank_lines, split_words};
use super::options::{Format, MapFormat};
use super::records::SAMPLE_LINE_COUNT;
use super::{graph, map};
use crate::text::SEPARATORS;

/// The format of `text`, which is the whole source or its first board. It is never [`Format::Detect`].
pub fn detect_format(context: &Context, text: &str) -> Result<Format> {
    let options = context.options;
    if matches!(options.format, Format::Detect | Format::Edges | Format::Adjacency) && !options.symbols {
        match graph::find_declared_format(text) {
            Some(format) if options.format == Format::Detect => return Ok(format),
            Some(format) => {
                let name = format.name();
                return Err(Error::input(message![
                    format!("this text declares the format `{name}`; add "),
                    format.to_argument()
                ]));
            }
            None => check_supported(context, text)?,
        }
    }
    if options.format != Format::Detect {
        return Ok(options.format);
    }
    if options.symbols {
        return Ok(if is_grid(text, options) { Format::Grid } else { Format::Map });
    }
    if options.columns.is_some() || graph::has_edge_header(context, text) {
        return Ok(Format::Edges);
    }
    if graph::is_adjacency_list(text) {
        return Ok(Format::Adjacency);
    }
    if !options.has_symbols() && graph::has_named_edges(context, text) {
        if text.lines().nth(SAMPLE_LINE_COUNT).is_none() && map::parse_map(context, text).is_ok() {
            let message = message![
                "this text could be a map or a list of edges; add ",
                Format::Map.to_argument(),
                " or ",
                Format::Edges.to_argument()
            ];
            return Err(context.source.ambiguity_at(text, message));
        }
        return Ok(Format::Edges);
    }
    if is_grid(text, options) {
        return Ok(Format::Grid);
    }
    if is_table_of_names(text, options) && map::parse_map(context, text).is_err() {
        return Err(Error::input(message![
            "this is a table with names; if each row is an edge, name the two endpoint columns with ",
            Parameter::Columns,
            ", and if it is a labelled matrix, save the graph as a list of edges, or remove the labels of a grid"
        ]));
    }
    if is_map(context, text) {
        return Ok(Format::Map);
    }
    let names = Format::NAMES.map(|(name, _)| name).join(", ");
    Err(Error::input(message![
        "the format is not recognised; add ",
        Parameter::Format,
        format!(" with one of {names}, or convert the file")
    ]))
}

/// Rejects the graph formats that have no parser, since their lines could pass for edges or rows.
fn check_supported(context: &Context, text: &str) -> Result<()> {
    let is_json = |line: &str| {
        line.starts_with("{\"")
            || line.starts_with("[[")
            || line.starts_with("[{")
            || line == "{"
            || line == "["
    };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(20);
    for (index, line) in lines.enumerate() {
        let prefix = String::from_iter(line.chars().take(40)).to_lowercase();
        let first_word = prefix.trim_prefix("strict ").split([' ', '{']).next();
        let name = match &*prefix {
            _ if prefix.starts_with("<gexf") => "GEXF",
            _ if prefix.starts_with("*vertices") => "Pajek's format",
            _ if prefix.starts_with("%%matrixmarket") => "Matrix Market",
            "leda.graph" => "LEDA's format",
            _ if prefix.starts_with("s td ") && split_words(line).count() == 5 => "a tree decomposition",
            _ if matches!(first_word, Some("graph" | "digraph")) && line.contains('{') => "Graphviz DOT",
            _ if index == 0 && is_json(line) && !context.options.terminals => "JSON",
            _ => continue,
        };
        let message =
            format!("this is {name}, which is not supported; save it as GraphML, GML or a list of edges");
        return Err(context.source.error_at(line, message));
    }
    Ok(())
}

/// Whether `text` is separated numbers. Those that only mark cells as open, blocked or required are a map.
fn is_grid(text: &str, options: &MapFormat) -> bool {
    let lines = split_nonblank_lines(text).map(|line| line.trim_matches(is_gap));
    let sample: Vec<&str> = lines.clone().take(SAMPLE_LINE_COUNT).collect();
    // The first two lines may be a title and a size.
    let body = &sample[sample.len().saturating_sub(1).min(2)..];
    let numeric_count = body.iter().filter(|line| split_words(line).any(is_number)).count();
    if options.open.is_some()
        || 2 * numeric_count < body.len().max(1)
        || !body.iter().any(|line| line.contains(is_gap))
    {
        return false;
    }

    let is_size = |line: &&str| parse_size_line(line).is_some_and(|size| size.iter().any(|&side| side > 1));
    let mut rows = lines.skip_while(|line| has_text(line)).peekable();
    rows.next_if(is_size);
    let mut cells = rows.flat_map(split_words);
    if options.terminals {
        // No terminal has a sign or a decimal point.
        return cells.any(|cell| cell.contains(['-', '.']) && is_number(cell));
    }
    let is_symbol = |cell: &str| {
        let mut symbols = [&options.blocked, &options.required].into_iter().flatten();
        matches!(cell, "0" | "1" | "#") || (cell.len() == 1 && symbols.any(|symbols| symbols.contains(cell)))
    };
    options.blocked.as_deref() == Some("none") && options.required.is_none() || !cells.all(is_symbol)
}

/// Whether most lines are three or more fields, with names among them and no symbol of a map.
fn is_table_of_names(text: &str, options: &MapFormat) -> bool {
    let is_name = |word: &str| word.contains(char::is_alphabetic) && !is_number(word);
    let is_record = |line: &&&str| {
        let mut words = split_words(line);
        let has_long_name =
            line.contains(SEPARATORS) && words.clone().any(|word| word.len() > 2 && is_name(word));
        let has_name_and_number = words.clone().any(is_name) && words.clone().any(is_number);
        (has_long_name || has_name_and_number)
            && !words.clone().any(|word| matches!(word, "." | "#"))
            && words.nth(2).is_some()
    };
    let sample = Vec::from_iter(split_nonblank_lines(text).take(SAMPLE_LINE_COUNT));
    !options.terminals && !options.has_symbols() && 2 * sample.iter().filter(is_record).count() > sample.len()
}

/// Extends the `error` of a detected grid if `text` could be an adjacency list of numbered vertices.
pub fn add_adjacency_hint(error: Error, text: &str, options: &MapFormat) -> Error {
    if options.format != Format::Detect || error.kind() != ErrorKind::Input {
        return error;
    }
    let sample = Vec::from_iter(
        split_nonblank_lines(text).filter(|line| !line.starts_with('#')).take(SAMPLE_LINE_COUNT),
    );
    let vertices = HashSet::from_iter(sample.iter().filter_map(|line| split_words(line).next()));
    let words = sample.iter().flat_map(|line| split_words(line));
    let neighbour_count = words.clone().count() - sample.len();
    let unlisted_count = words.clone().filter(|word| !vertices.contains(word)).count();
    // Other messages already offer a list of edges for lines of equal length up to 3.
    let is_edge_list =
        [2, 3].iter().any(|&length| sample.iter().all(|line| split_words(line).count() == length));
    let could_be_adjacency_list = vertices.len() == sample.len()
        && !is_edge_list
        && words.clone().all(|word| word.parse::<u64>().is_ok())
        && (sample.len() == SAMPLE_LINE_COUNT || 2 * unlisted_count < neighbour_count);
    if !could_be_adjacency_list {
        return error;
    }
    error.with_hint(message![
        "add ",
        Format::Adjacency.to_argument(),
        " if each line is a vertex and its neighbours"
    ])
}

/// Whether `text` is near enough to a map that the map parser's errors describe it.
fn is_map(context: &Context, text: &str) -> bool {
    let options = context.options;
    let rows: Vec<&str> = split_nonblank_lines(text).take(SAMPLE_LINE_COUNT).collect();
    let symbols = || rows.iter().flat_map(|row| row.chars()).filter(|&symbol| !is_gap(symbol));
    let usual_count = symbols().filter(|symbol| ".#*01".contains(*symbol)).count();
    let is_graph6 = rows.first().is_some_and(|row| graph::is_graph6(row));
    let widths = || rows.iter().map(|row| row.trim().chars().count());
    let is_rectangular =
        widths().filter(|&width| Some(width) == widths().next_back()).count() * 2 > rows.len().max(2);
    options.has_symbols()
        || 3 * usual_count >= symbols().count()
        || (is_rectangular && !is_graph6)
        || (options.terminals && symbols().all(|symbol| symbol.is_alphanumeric() || ".#".contains(symbol)))
        || map::parse_map(context, text).is_ok()
}
