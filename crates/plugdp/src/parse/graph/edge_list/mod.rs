//! Edge lists: a record of `u v`, `u -> v` or `u v weight` for each edge, or a table with a header. A name alone is a
//! vertex.

mod ambiguity;
mod column_names;
mod dictionary;
mod header;
mod reader;
mod table;

use plugdp_core::error::{Error, Result};

use ambiguity::{Observations, check_unambiguous};
use column_names::find_endpoint_pairs;
pub use column_names::is_graph_column_name;
use dictionary::parse_dictionary;
use header::{HeaderKind, LEADING_RECORD_COUNT, find_layout};
use reader::{DataReader, Record, detect_edge_separator};
use table::{EdgeTable, is_arrow_at};

use super::builder::GraphBuilder;
use crate::parse::context::Context;
use crate::parse::decimal::is_number;
use crate::parse::records::{Field, SAMPLE_LINE_COUNT};

fn read_sample<'a>(context: &Context<'a>, text: &'a str, max_count: usize) -> Vec<Record<'a>> {
    DataReader::new(context, text, detect_edge_separator(text)).read_sample(max_count)
}

/// Whether a leading line names two endpoint columns.
pub fn has_edge_header<'a>(context: &Context<'a>, text: &'a str) -> bool {
    // Single letters could as well be the terminals of a map, or the column labels of a grid.
    let is_header = |record: &Record| {
        record.iter().any(|field| field.text.len() > 1) && !find_endpoint_pairs(record).is_empty()
    };
    read_sample(context, text, LEADING_RECORD_COUNT - 1).iter().any(is_header)
}

/// Whether most lines are edges between names that are not numbers.
pub fn has_named_edges<'a>(context: &Context<'a>, text: &'a str) -> bool {
    let sample = read_sample(context, text, SAMPLE_LINE_COUNT);
    let is_name = |field: &Field| !is_number(&field.text) && field.text.contains(char::is_alphanumeric);
    let is_edge = |record: &&Record| match &record[..] {
        [.., last] if record.len() > 2 && parse_dictionary(&last.text).is_some() => true,
        _ if is_arrow_at(record, 1) => true,
        [a, b] => is_name(a) || is_name(b),
        [a, b, weight] => (is_name(a) || is_name(b)) && !is_name(weight),
        _ => false,
    };
    let is_map_symbol =
        |field: &Field| !field.text.is_empty() && field.text.trim_matches(['.', '#']).is_empty();
    !sample.iter().flatten().any(is_map_symbol) && 2 * sample.iter().filter(is_edge).count() > sample.len()
}

pub fn parse_edge_list<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    let context = builder.context;
    let separator = detect_edge_separator(text);
    builder.separator = separator;
    let open_reader = || DataReader::new(context, text, separator);
    let empty_error = || Error::input("the list is empty; write a line of two names for each edge");

    let mut reader = open_reader();
    let mut record = Record::new();
    if !reader.read_record(&mut record)? {
        return Err(empty_error());
    }
    builder.is_directed_by_default = reader.has_directed_comment;
    let mut leading_records = open_reader().read_sample(LEADING_RECORD_COUNT);
    // Below a header, or with `columns`, an arrow may have a column of its own.
    if context.options.columns.is_none() && is_arrow_at(&record, 1) {
        for record in leading_records.iter_mut().filter(|record| is_arrow_at(record, 1)) {
            record.remove(1);
        }
    }
    let layout = find_layout(context, &leading_records)?;
    let header = layout.header.map(|kind| (kind, &leading_records[layout.skipped_count - 1]));
    if let Some((HeaderKind::Size, size)) = header {
        declare_numbered_vertices(builder, size, open_reader(), layout.skipped_count)?;
    }

    let column_names =
        header.filter(|&(kind, _)| kind == HeaderKind::ColumnNames).map(|(_, record)| &record[..]);
    let mut table = EdgeTable::new(builder, &layout, column_names, leading_records.get(layout.skipped_count));
    let mut observations = Observations {
        layout: &layout,
        leading_records: &leading_records,
        lone_names: Vec::new(),
        last_edge_field: None,
        has_unquoted_leading_zero: false,
    };
    for record_index in 0.. {
        if record_index >= layout.skipped_count {
            table.add_record(builder, &mut record, &mut observations)?;
        }
        if !reader.read_record(&mut record)? {
            break;
        }
    }
    table.flush_edges(builder, &mut observations)?;
    if builder.graph.vertex_count() == 0 {
        return Err(empty_error());
    }
    table.check_no_row_labels(builder)?;
    check_unambiguous(builder, &observations)
}

/// Checks the `size` line against the records below it, and adds the vertices, from 0 if an edge has one.
fn declare_numbered_vertices(
    builder: &mut GraphBuilder,
    size: &[Field],
    mut reader: DataReader,
    skipped_count: usize,
) -> Result<()> {
    let vertex_count = builder.parse_count(size[0].raw.trim().trim_matches('"'))?;
    let mut record = Record::new();
    for _ in 0..skipped_count {
        reader.read_record(&mut record)?;
    }
    let mut edge_count = 0_usize;
    let mut first_number = 1;
    let mut last_number = 0;
    while reader.read_record(&mut record)? {
        edge_count += 1;
        for field in record.iter().take(2) {
            let number = field.text.parse().unwrap_or(usize::MAX);
            first_number = first_number.min(number);
            last_number = last_number.max(number);
        }
    }
    let end = vertex_count.saturating_add(first_number);
    if size[1].text.parse() != Ok(edge_count) || last_number >= end {
        let message = format!(
            "this line says {vertex_count} vertices and {} edges, which is not what follows; correct or remove it",
            size[1].text
        );
        return Err(builder.error_at(size[0].raw, message));
    }
    builder.add_numbered_vertices(first_number..end)
}
