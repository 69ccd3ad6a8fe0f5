//! Finds the header of an edge list, and in it the endpoint columns.

use plugdp_core::error::{Cause, Error, Parameter, Result};
use plugdp_core::message;

use super::column_names::find_endpoint_pairs;
use super::reader::Record;
use crate::parse::context::Context;
use crate::parse::decimal::is_number;
use crate::parse::graph::attributes::is_weight_or_probability_name;
use crate::parse::records::Field;

/// The number of leading records in which a header is sought, with one more to compare it to.
pub const LEADING_RECORD_COUNT: usize = 5;

/// Where the edges begin, and which columns hold their endpoints.
pub struct Layout {
    /// The number of records above the edges: titles, and then the header if there is one.
    pub skipped_count: usize,
    pub header: Option<HeaderKind>,
    pub endpoints: [usize; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeaderKind {
    ColumnNames,
    /// The numbers of vertices and edges, as in contests.
    Size,
}

/// `records` are the leading records, of which there is at least one. What this assumes of the lines that it
/// skips is verified against the whole graph in [`super::ambiguity`].
pub fn find_layout(context: &Context, records: &[Record]) -> Result<Layout> {
    let options = context.options;
    let candidate_count = records.len().min(LEADING_RECORD_COUNT - 1);
    let header_index = match options.header {
        Some(false) => None,
        Some(true) => Some(0),
        None => (0..candidate_count)
            .find(|&index| is_header(context, &records[index..]) && !shares_names(&records[..=index])),
    };
    if let Some(index) = header_index
        && (options.header.is_none() || !is_size_record(&records[0]))
    {
        let endpoints = select_endpoints(context, &records[index], records.get(index + 1))?;
        return Ok(Layout { skipped_count: index + 1, header: Some(HeaderKind::ColumnNames), endpoints });
    }

    let title_count = match options.header {
        None => count_titles_above_numbers(records),
        Some(_) => 0,
    };
    let first = &records[title_count];
    // Above weighted edges, two fields cannot be an edge.
    let is_above_weights =
        options.header.is_none() && records.get(title_count + 1).is_some_and(|next| next.len() == 3);
    let has_size_line = is_size_record(first) && (header_index.is_some() || is_above_weights);
    let margin = first.iter().take_while(|field| field.text.is_empty()).count();
    let endpoints = match &options.columns {
        Some(columns) => resolve_columns(columns, None)?,
        None => [margin, margin + 1],
    };
    Ok(Layout {
        skipped_count: title_count + usize::from(has_size_line),
        header: has_size_line.then_some(HeaderKind::Size),
        endpoints,
    })
}

/// Whether `record` counts from 0, as pandas labels columns that have no names.
pub fn is_default_header(record: &[Field]) -> bool {
    record.iter().zip(0..).all(|(field, number)| field.text.parse() == Ok(number))
}

/// Two whole numbers, other than the `0,1` with which pandas labels two columns.
pub fn is_size_record(record: &[Field]) -> bool {
    matches!(record, [vertex_count, edge_count]
        if vertex_count.text.parse::<usize>().is_ok_and(|count| count > 0) && edge_count.text.parse::<usize>().is_ok())
}

/// Whether the first of `records` names the endpoint columns, or is words above columns of numbers.
fn is_header(context: &Context, records: &[Record]) -> bool {
    let record = &records[0];
    if let Some(columns) = &context.options.columns
        && columns.iter().any(|column| column.parse::<usize>().is_err())
    {
        return resolve_columns(columns, Some(record)).is_ok();
    }
    // pandas leaves the corner above its index empty.
    let has_empty_corner =
        record[0].text.is_empty() && records.get(1).is_some_and(|next| !next[0].text.is_empty());
    if has_empty_corner && is_default_header(&record[1..]) {
        return true;
    }
    if record.iter().any(|field| is_number(&field.text)) {
        return false;
    }
    let Some(next) = records.get(1).filter(|next| next.len() == record.len() && next.len() > 2) else {
        return !find_endpoint_pairs(record).is_empty()
            || (record.len() == 2 && record.iter().any(is_weight_heading));
    };
    let names_above_numbers =
        || record.iter().zip(next).filter(|(_, below)| is_number(&below.text)).map(|(name, _)| &name.text);
    !find_endpoint_pairs(record).is_empty()
        || names_above_numbers().count() > 1
        || names_above_numbers().any(|name| is_weight_or_probability_name(name))
}

/// A single `w` or `p` is more likely to be a vertex.
fn is_weight_heading(field: &Field) -> bool {
    field.text.len() > 1 && is_weight_or_probability_name(&field.text)
}

/// Whether the last of `records` has a field that is an endpoint in an earlier one, and so is an edge.
fn shares_names(records: &[Record]) -> bool {
    let Some((last, earlier)) = records.split_last() else { return false };
    let mut earlier_endpoints = earlier.iter().filter(|record| record.len() == 2).flatten();
    last.len() == 2 && earlier_endpoints.any(|field| last.iter().any(|other| other.text == field.text))
}

/// The number of leading lines of words, not shaped like an edge, above numbered vertices.
fn count_titles_above_numbers(records: &[Record]) -> usize {
    let is_edge_shaped =
        |record: &Record| record.len() == 2 || (record.len() == 3 && is_number(&record[2].text));
    let is_title = |record: &&Record| {
        !is_edge_shaped(record) && record.iter().take(2).all(|field| !is_number(&field.text))
    };
    let title_count = records.iter().take_while(is_title).count();
    let is_numeric = |record: &Record| record.len() > 1 && record.iter().all(|field| is_number(&field.text));
    if records.get(title_count).is_some_and(is_numeric) { title_count } else { 0 }
}

fn select_endpoints(
    context: &Context,
    header: &[Field],
    first_record: Option<&Record>,
) -> Result<[usize; 2]> {
    if let Some(columns) = &context.options.columns {
        return resolve_columns(columns, Some(header))
            .map_err(|error| error.at_position(context.source.locate(header[0].raw)));
    }
    let is_title = first_record.is_some_and(|record| record.len() <= 3 && record.len() != header.len());
    let message = match (&find_endpoint_pairs(header)[..], header) {
        (&[endpoints], _) => return Ok(endpoints),
        ([], [a, b]) if is_weight_heading(a) || is_weight_heading(b) => {
            let message = "this header has a weight and only one end; add the other end";
            return Err(context.source.error_at(header[0].raw, message));
        }
        ([], [a, _, weight]) if !a.text.is_empty() && is_weight_or_probability_name(&weight.text) => {
            return Ok([0, 1]);
        }
        ([], _) if header.len() <= 2 || is_title || (header.len() == 3 && is_default_header(header)) => {
            return Ok([0, 1]);
        }
        _ => {
            message![
                "this header does not say which columns are the ends; name the two with ",
                Parameter::Columns,
                ", such as ",
                Parameter::Columns.with_number("1,2")
            ]
        }
    };
    Err(context.source.ambiguity_at(header[0].raw, message))
}

/// The indices of the columns that `columns` gives by name or by number.
fn resolve_columns(columns: &[String; 2], header: Option<&[Field]>) -> Result<[usize; 2]> {
    let names = Vec::from_iter(header.unwrap_or_default().iter().map(|field| field.text.to_lowercase()));
    let resolve = |column: &str, excluded: Option<usize>| {
        let name = column.trim().to_lowercase();
        let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        by_number
            .or_else(|| (0..names.len()).find(|&index| names[index] == name && Some(index) != excluded))
            .ok_or_else(|| {
                Error::input(message![
                    Parameter::Columns,
                    format!(
                        " names `{column}`, which no header has; give a column's name, or its number from 1"
                    )
                ])
            })
    };
    let first = resolve(&columns[0], None)?;
    let second = resolve(&columns[1], Some(first))?;
    if first == second {
        let number = first + 1;
        return Err(Error::input(message![
            Parameter::Columns,
            format!(" names column {number} twice; give two different columns")
        ])
        .with_cause(Cause::InvalidValue(Parameter::Columns)));
    }
    Ok([first, second])
}
