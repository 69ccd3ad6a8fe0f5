//! Adjacency lists: a line for each vertex, with its name, an optional colon, and its neighbours.

use foldhash::HashSet;

use plugdp_core::error::{Error, Result};
use plugdp_core::message;

use super::builder::GraphBuilder;
use super::name_shape::{NameShape, classify_name};
use crate::parse::layout::{parse_size_line, split_words};
use crate::parse::options::Format;
use crate::parse::records::{RecordReader, SAMPLE_LINE_COUNT, detect_separator};
use crate::text::ambiguity_error;

fn split_data_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The name before the colon and the neighbours after it. A colon with no space after it is part of a name, unless
/// it is the only one.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let only_colon = || line.split_once(':').filter(|(_, rest)| !rest.contains(':')).map(|(name, _)| name);
    let name = line.split_once(": ").map(|(name, _)| name).or(line.strip_suffix(':')).or_else(only_colon)?;
    (!name.contains('{')).then(|| (name.trim_end(), &line[name.len() + 1..]))
}

/// Whether the lines have the form `v: a b`, with neighbours that have lines of their own.
pub fn is_adjacency_list(text: &str) -> bool {
    let lines = split_data_lines(text).take(SAMPLE_LINE_COUNT);
    let Some(rows) = lines.map(split_at_colon).collect::<Option<Vec<_>>>() else { return false };
    let neighbours = rows.iter().flat_map(|(_, neighbours)| neighbours.split([' ', ',', ';']));
    let is_listed = |neighbour: &str| rows.iter().any(|&(name, _)| name == neighbour);
    rows.iter().all(|(name, _)| !name.contains('"')) && neighbours.take(SAMPLE_LINE_COUNT).any(is_listed)
}

pub fn parse_adjacency_list<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    builder.merges_mirrored_edges = true;
    let lines = split_data_lines(text);
    let has_colons = lines.clone().take(SAMPLE_LINE_COUNT).all(|line| split_at_colon(line).is_some());
    let split_line = |line| split_at_colon(line).filter(|_| has_colons);
    let lists = lines.clone().map(|line| split_line(line).map_or(line, |(_, neighbours)| neighbours));
    let separator = detect_separator(lists);

    let mut has_line = Vec::new();
    let mut fields = Vec::new();
    for line in lines.clone() {
        let (name, list) = match split_line(line) {
            Some((name, list)) => (Some(name), list),
            None if has_colons => return Err(missing_colon_error(builder, line)),
            None => (None, line),
        };
        RecordReader::new(builder.context, list, separator).read_record(&mut fields)?;
        fields.retain(|field| !field.text.is_empty());
        let (vertex, neighbours) = match (name, fields.split_first()) {
            (Some(name), _) => (builder.intern_vertex(name.trim_matches('"'), name)?, &fields[..]),
            (None, Some((first, neighbours))) => (builder.intern_vertex(&first.text, first.raw)?, neighbours),
            (None, None) => continue,
        };
        has_line.resize(builder.graph.vertex_count(), false);
        if std::mem::replace(&mut has_line[vertex as usize], true) {
            let name = builder.graph.names.get(vertex as usize);
            let message = message![
                format!("a second line for `{name}`; give one graph with a line for each vertex, or add "),
                Format::Edges.to_argument()
            ];
            return Err(builder.error_at(line, message));
        }
        if name.is_none()
            && fields.iter().any(|field| field.raw.ends_with(':') && !field.raw.starts_with('{'))
        {
            let other_line = lines.clone().find(|line| split_at_colon(line).is_none());
            return Err(missing_colon_error(builder, other_line.unwrap_or(line)));
        }
        for field in neighbours {
            if field.raw.starts_with(['[', '{']) || field.raw.ends_with([']', '}', ',']) {
                return Err(builder.error_at(
                    field.raw,
                    "this name has a bracket or a comma; list bare neighbours, or quote it, \
                     and convert NetworkX's multi-line form with `write_edgelist`",
                ));
            }
            let neighbour = builder.intern_vertex(&field.text, field.raw)?;
            builder.add_edge([vertex, neighbour])?;
        }
    }
    if builder.graph.vertex_count() == 0 {
        return Err(Error::input("the list is empty; write a line for each vertex, with its neighbours"));
    }
    check_neighbours_without_lines(builder, &has_line)?;
    let first_line = lines.clone().next().expect("a vertex has a line");
    check_not_title(builder, first_line)?;
    check_not_title(builder, lines.last().unwrap_or(first_line))?;
    check_not_size_line(builder, first_line)
}

fn missing_colon_error(builder: &GraphBuilder, line: &str) -> Error {
    builder.error_at(line, "this line has no colon, unlike the others; write `v: a b`, or remove it")
}

/// A neighbour without a line of its own could be a word of a title, a note or a longer name, or an arrow. It is a
/// vertex only if it continues a series of names, such as numbers.
fn check_neighbours_without_lines(builder: &GraphBuilder, has_line: &[bool]) -> Result<()> {
    let filter_names = |expected: bool| {
        let flags = has_line.iter().copied().chain(std::iter::repeat(false));
        builder.graph.names.iter().zip(flags).filter(move |&(_, flag)| flag == expected).map(|(name, _)| name)
    };
    let shapes =
        HashSet::from_iter(filter_names(true).map(classify_name).filter(|&shape| shape != NameShape::Word));
    filter_names(false).find(|name| !shapes.contains(&classify_name(name))).map_or(Ok(()), |name| {
        Err(ambiguity_error(format!(
            "the neighbour `{name}` has no line of its own; add one if it is a vertex, quote a name that has a \
             space, and remove any title, note or weight"
        )))
    })
}

/// A `line` that is one bare name, unlike all others and used by no edge, could be a title or a footer.
fn check_not_title(builder: &GraphBuilder, line: &str) -> Result<()> {
    let graph = &builder.graph;
    let Some(vertex) = graph.names.find(line) else { return Ok(()) };
    let is_alike = |name: &str| name != line && classify_name(name) == classify_name(line);
    if graph.edges.is_empty()
        || graph.edges.as_flattened().contains(&vertex)
        || graph.names.iter().any(is_alike)
    {
        return Ok(());
    }
    Err(builder
        .ambiguity_at(line, "this line could be a title, a footer or a vertex; remove it, or quote the name"))
}

/// The first `line` must not be `VERTICES` or `VERTICES EDGES` for the lines below it.
fn check_not_size_line(builder: &GraphBuilder, line: &str) -> Result<()> {
    let Some([vertex_count, _]) = parse_size_line(line) else { return Ok(()) };
    let graph = &builder.graph;
    let name_count = split_words(line).count();
    let is_unused =
        graph.edges.iter().skip(name_count - 1).flatten().all(|&vertex| vertex as usize >= name_count);
    if vertex_count > 0 && is_unused && graph.vertex_count().checked_sub(name_count) == Some(vertex_count) {
        let message =
            "this line could be the size of the graph or a vertex; remove it, or move it to the end";
        return Err(builder.ambiguity_at(line, message));
    }
    Ok(())
}
