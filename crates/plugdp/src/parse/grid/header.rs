//! Separates titles, a header, a size line and labels from the rows of a grid.

use plugdp_core::error::{Message, Parameter, Result};
use plugdp_core::message;

use super::table::{Row, is_blocked, measure_width};
use crate::parse::context::Context;
use crate::parse::decimal::{is_missing_value, is_number};
use crate::parse::graph::is_graph_column_name;
use crate::parse::layout::{has_text, parse_size_line, size_mismatch_error};
use crate::parse::options::{Format, MapFormat, header_hint};

/// The rows that hold cells.
pub struct Body<'r, 'a> {
    pub rows: &'r [Row<'a>],
    pub has_size_line: bool,
}

pub fn find_body<'r, 'a>(context: &Context, mut rows: &'r [Row<'a>]) -> Result<Body<'r, 'a>> {
    let options = context.options;
    let width = rows.last().map_or(0, |row| row.field_count);
    let mut header = None;
    while let Some(index) = rows.iter().position(|row| !row.is_empty()) {
        let is_header = match options.header {
            Some(true) if header.is_none() => true,
            Some(false) => false,
            _ => is_text_row(&rows[index], width, options),
        };
        // Empty rows below a title only set it apart. Below a header of all columns, they are blocked cells.
        if is_header || header.is_some_and(|header: &Row| header.fields.len() < width) {
            rows = &rows[index..];
        }
        if !is_header {
            break;
        }
        header = rows.split_off_first();
    }

    let has_size_line = options.header != Some(false) && starts_with_size_line(context, rows)?;
    if has_size_line {
        return Ok(Body { rows: &rows[1..], has_size_line });
    }
    // R leaves out the heading of the column of row names.
    let header =
        header.filter(|header| header.fields.len() > 1 && header.fields.len() + 1 >= measure_width(rows));
    if let Some(first_row) = rows.first()
        && let Some(message) = find_label_ambiguity(options, header, rows)
    {
        return Err(context.source.ambiguity_at(first_row.line, message));
    }
    Ok(Body { rows, has_size_line })
}

/// Whether `row` is a title or a header: it has words, and cannot be a row of `width` cells with mistyped values.
fn is_text_row(row: &Row, width: usize, options: &MapFormat) -> bool {
    // NumPy writes its header as a comment.
    let texts = row.texts().skip(usize::from(row.get(0) == "#")).filter(|text| !text.is_empty());
    let is_value =
        |text: &&str| resembles_number(text) || is_missing_value(text) || is_blocked(text, options);
    let text_count = texts.clone().count();
    let value_count = texts.clone().filter(is_value).count();
    let first_text = texts.clone().next();
    let is_one_symbol = text_count > 1 && texts.clone().all(|text| Some(text) == first_text);
    has_text(row.line)
        && !is_one_symbol
        && (value_count == 0 || (row.field_count != width && 2 * value_count <= text_count))
}

/// Whether `text` is a number, perhaps with a unit, or with letters typed for 0 and 1.
fn resembles_number(text: &str) -> bool {
    let has_digit = text.contains(|character: char| character.is_ascii_digit());
    (has_digit && is_number(&text.replace(['O', 'o', 'l', 'I'], "0")))
        || (text.starts_with(|character: char| character.is_ascii_digit()) && !text.contains(' '))
}

fn starts_with_size_line(context: &Context, rows: &[Row]) -> Result<bool> {
    let Some((first_row, body)) = rows.split_first() else { return Ok(false) };
    let Some(declared) = parse_size_line(first_row.line) else { return Ok(false) };
    let height = body.len();
    let width = measure_width(body);
    let number_count = first_row.texts().filter(|text| is_number(text)).count();
    let could_be_row =
        height == 0 || number_count == width || (number_count > 0 && first_row.field_count >= width);
    let is_match = declared == [height, width] || declared == [width, height];
    match (is_match, could_be_row) {
        (true, false) => Ok(true),
        (false, true) => Ok(false),
        (true, true) => Err(context.source.ambiguity_at(
            first_row.line,
            message![
                "this line could be the size or a row; ",
                header_hint(),
                ", and for a graph ",
                Format::Edges.to_argument()
            ],
        )),
        (false, false) => {
            Err(size_mismatch_error(&context.source, first_row.line, declared, [height, width]))
        }
    }
}

/// Explains why a row or a column of the non-empty `rows` could be labels, or the table a list of records.
fn find_label_ambiguity(options: &MapFormat, header: Option<&Row>, rows: &[Row]) -> Option<Message> {
    let first_row = &rows[0];
    let width = measure_width(rows);
    let is_declared_grid = options.format == Format::Grid;
    let column_counts_from =
        |rows: &[Row], start| rows.len() > 1 && counts_from(start, rows.iter().map(|row| row.get(0)));
    let is_index_column = |rows: &[Row]| column_counts_from(rows, 0) || column_counts_from(rows, 1);

    if let Some(header) = header {
        if !is_declared_grid && is_record_header(header, rows) {
            return Some(message![
                "under this header, the table could be a list of edges or a grid of weights; name \
                     the two endpoint columns with ",
                Parameter::Columns,
                ", or add ",
                Format::Grid.to_argument()
            ]);
        }
        let heading = header.get(0).to_lowercase();
        let is_unnamed =
            heading.is_empty() || heading.starts_with("unnamed: ") || header.field_count + 1 == width;
        let is_filled = rows.iter().all(|row| !row.get(0).is_empty());
        let has_index_heading =
            ["id", "index", "row", "no", "#"].contains(&&*heading) && header.field_count == width;
        let has_labels = match is_unnamed {
            true if header.field_count + 1 == width => {
                is_index_column(rows) || first_row.line.starts_with('"')
            }
            true => is_filled,
            false => is_index_column(rows) && (has_index_heading || (!is_declared_grid && rows.len() > 2)),
        };
        return has_labels.then(|| {
            "the first column looks like labels; remove it, or remove the header if it holds weights".into()
        });
    }

    let row_counts_from = |skipped_count, start| counts_from(start, first_row.texts().skip(skipped_count));
    if first_row.get(0).is_empty()
        && width > 2
        && (row_counts_from(1, 0) || row_counts_from(1, 1))
        && is_index_column(&rows[1..])
    {
        Some(
            "the first row and column look like labels; remove them, or write `#` in the corner if they are weights".into(),
        )
    } else if is_declared_grid || options.header == Some(false) {
        None
    } else if first_row.fields.len() > 2 && rows.len() > 1 && row_counts_from(0, 0) {
        Some(message![
            "this row looks like the columns' labels; add ",
            Parameter::Header.with_flag(true),
            " if it is, or ",
            Parameter::Header.with_flag(false),
            " if it holds weights"
        ])
    } else if width > 3
        && ((rows.len() > 2 && column_counts_from(rows, 0))
            || (rows.len() > 3 && column_counts_from(rows, 1)))
    {
        Some(message![
            "the first column looks like row numbers; remove it, or add ",
            Format::Grid.to_argument(),
            " if it holds weights, or name the two endpoint columns of a list of edges with ",
            Parameter::Columns
        ])
    } else {
        None
    }
}

/// Whether the columns hold different quantities, two of which could be the endpoints of edges.
fn is_record_header(header: &Row, rows: &[Row]) -> bool {
    let names = || header.texts().filter(|name| !name.is_empty());
    let get_stem =
        |name: &'_ str| name.trim_end_matches(|character: char| character.is_ascii_digit()).to_owned();
    let first_stem = names().next().map(get_stem);
    let is_serial = names().all(|name| name.chars().count() == 1 || Some(get_stem(name)) == first_stem);
    let is_integer_column = |&column: &usize| rows.iter().all(|row| row.get(column).parse::<u64>().is_ok());
    let has_two_integer_columns = || (0..header.fields.len()).filter(is_integer_column).nth(1).is_some();
    (names().any(is_graph_column_name) || (!is_serial && rows.len() > header.fields.len()))
        && has_two_integer_columns()
}

fn counts_from<'a>(start: usize, texts: impl Iterator<Item = &'a str>) -> bool {
    texts.zip(start..).all(|(text, number)| text.parse() == Ok(number))
}
