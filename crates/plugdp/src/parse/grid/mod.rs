//! Parses a grid of numbers: the weights of a board's cells.

mod header;
mod table;

use foldhash::HashMap;
use plugdp_core::error::{Cause, Error, ErrorKind, Parameter, Result};
use plugdp_core::message;

use table::{Row, Table};

use super::context::Context;
use super::decimal::DecimalMark;
use super::layout::check_single_board;
use super::map::ambiguous_mask_error;
use super::options::Format;
use crate::board::{Board, CellWeights, Feature, Lattice, WeightGrid, cell_limit_error};
use crate::weight::Weight;

/// This many distinct texts are parsed and stored only once.
const MAX_SHARED_VALUES: usize = 1 << 14;

pub fn parse_grid(context: &Context, text: &str) -> Result<Board> {
    let table = Table::read(context, text)?;
    let body = header::find_body(context, &table.rows)?;
    if body.rows.is_empty() {
        return Err(Error::input("the grid is empty; write a line of numbers for each row"));
    }
    if !body.has_size_line {
        check_single_board(&context.source, body.rows.iter().map(|row| row.line))?;
    }
    let mut board = build_board(context, body.rows, table.separator)?;
    let is_mask =
        context.options.format == Format::Detect && check_detected_grid(context, &board, &body.rows[0])?;
    if is_mask || context.options.ignores_weights() {
        board.cell_weights = CellWeights::default();
    }
    Ok(board)
}

/// An empty field is a blocked cell, so leading empty rows and columns count, and keep the coordinates of the rest.
fn build_board(context: &Context, rows: &[Row], separator: Option<char>) -> Result<Board> {
    let Context { source, options, .. } = context;
    let width = table::measure_width(rows);
    let cell_count = rows.len().saturating_mul(width);
    if cell_count > Board::MAX_CELLS {
        return Err(cell_limit_error());
    }
    context.check_memory(
        cell_count * (Board::BYTES_PER_ENTRY.max(WeightGrid::BYTES_PER_CELL) + Table::BYTES_PER_FIELD),
    )?;
    let mark =
        DecimalMark::detect(rows.iter().flat_map(|row| &row.fields).map(|field| &*field.text), separator);
    for (option, value) in [(Parameter::Blocked, &options.blocked), (Parameter::Required, &options.required)]
    {
        // A comma could be a decimal mark, and a space could be part of a word for a missing value.
        let is_cell =
            |value: &str| rows.iter().flat_map(Row::texts).any(|text| text.eq_ignore_ascii_case(value));
        if let Some(value) =
            value.as_deref().filter(|value| value.contains([',', ';', ' ']) && !is_cell(value))
        {
            return Err(Error::input(message![
                "in a grid of weights, ",
                option,
                format!(" takes one value, and no cell holds `{value}`")
            ])
            .with_cause(Cause::InvalidValue(option)));
        }
    }
    let parse_value = |text: &str| text.replace(',', ".").parse::<Weight>();
    let blocked_value = options.blocked.as_deref().and_then(|text| parse_value(text).ok());
    let required_value =
        options.required.as_deref().filter(|&text| text != "none").map(parse_value).transpose();
    let required_value = required_value.map_err(|error| {
        Error::input(message![
            "in a grid of weights, ",
            Parameter::Required,
            format!(" takes the value of the required cells, and {error}")
        ])
    })?;
    if let Some(value) = required_value.filter(|&value| Some(value) == blocked_value) {
        return Err(Error::input(format!("`{value}` is given two meanings; name it in one option only")));
    }

    let mut board = Board::new(rows.len(), width).lattice(options.lattice);
    let mut grid = WeightGrid::new(rows.len(), width);
    let mut value_indices: HashMap<&str, usize> = HashMap::default();
    for (row_index, row) in rows.iter().enumerate() {
        let expected_count =
            if options.lattice == Lattice::Triangle { width.min(row_index + 1) } else { width };
        if row.field_count < expected_count {
            let hint = "write `#` for a blocked cell, and remove any line that is not a row";
            let message = format!("this row has {} of {expected_count} fields; {hint}", row.field_count);
            return Err(source.error_after(row.line.trim_end(), message));
        }
        for col in 0..expected_count {
            let cell = (row_index, col);
            let Some(field) = row.fields.get(col).filter(|field| !table::is_blocked(&field.text, options))
            else {
                board = board.block(cell);
                continue;
            };
            let value_index = value_indices.get(&*field.text).copied().unwrap_or(grid.values.len());
            if value_index == grid.values.len() {
                let weight = parse_weight(&field.text, mark, row_index == 0);
                grid.values.push(weight.map_err(|error| error.at_position(source.locate(field.raw)))?);
                if value_index < MAX_SHARED_VALUES {
                    value_indices.insert(&field.text, value_index);
                }
            }
            let weight = grid.values[value_index];
            if Some(weight) == blocked_value {
                board = board.block(cell);
            } else {
                grid.assign(cell, value_index);
            }
            if Some(weight) == required_value {
                board.features.insert(cell.into(), Feature::Required);
            }
        }
    }
    board.cell_weights = grid.into();
    Ok(board)
}

fn parse_weight(text: &str, mark: DecimalMark, is_first_row: bool) -> Result<Weight> {
    mark.convert_to_point(text)?.parse().map_err(|error: Error| {
        if error.kind() != ErrorKind::Input {
            return error;
        }
        let hint = if is_first_row {
            message!["add ", Parameter::Header.with_flag(true), " if this line is one"]
        } else {
            message!["remove any labels"]
        };
        Error::input(message![
            format!("{error}; write one such as -1.5, or `#` for a blocked cell, and "),
            hint
        ])
    })
}

/// Fails if the numbers have a second reading. Returns whether they are a mask of 0s and 1s, which are no weights.
fn check_detected_grid(context: &Context, board: &Board, first_row: &Row) -> Result<bool> {
    let blocked = context.options.blocked.as_deref();
    let [height, width, _] = board.sides();
    let weights = &board.cell_weights;
    let is_bit = |weight: &Weight| [0.into(), 1.into()].contains(weight);
    let is_mask = weights.iter().all(|(_, weight)| is_bit(&weight))
        && blocked.is_none_or(|text| text.parse().is_ok_and(|value| is_bit(&value)));
    let is_full = board.features.is_empty() && blocked.is_none();
    let is_symmetric = || {
        weights.iter().all(|(cell, weight)| match cell.row == cell.col {
            true => weight == 0.into(),
            false => weights.get((cell.col, cell.row).into()) == Some(weight),
        })
    };
    let message = if is_mask && blocked.is_none() {
        return Err(ambiguous_mask_error().at_position(context.source.locate(first_row.line)));
    } else if is_full && matches!(width, 2 | 3) {
        message![
            format!("{width} columns of numbers could be a grid of weights or a list of edges; add "),
            Format::Grid.to_argument(),
            " or ",
            Format::Edges.to_argument()
        ]
    } else if is_full && height == width && height > 3 && is_symmetric() {
        message![
            "a symmetric table with a zero diagonal could be a grid of weights or the matrix of a \
             graph; add ",
            Format::Grid.to_argument(),
            ", or save the graph as a list of edges"
        ]
    } else {
        return Ok(is_mask);
    };
    Err(context.source.ambiguity_at(first_row.line, message))
}
