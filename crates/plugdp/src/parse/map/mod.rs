//! Parses a map: a line for each row, and a symbol for each cell.

mod header;
mod rows;
mod symbols;
mod terminals;

use plugdp_core::error::{Error, Result};

use rows::{Row, split_rows};
use symbols::SymbolTable;
pub use symbols::ambiguous_mask_error;
use terminals::{Terminals, find_separator_terminals};

use super::context::Context;
use crate::board::{Board, Cell, Feature, Lattice, Symbol, cell_limit_error};
use crate::text::Source;

pub fn parse_map(context: &Context, text: &str) -> Result<Board> {
    let Context { source, options, .. } = context;
    let mut symbols = SymbolTable::new(options)?;
    let mut reserved = symbols.custom_symbols();
    if options.terminals {
        reserved += &find_separator_terminals(text);
    }
    let rows = split_rows(text, &reserved);
    let has_word_symbols = options.terminals
        && rows.clone().next_back().is_some_and(|row| row.with_word_symbols(true).len() > 1);
    let rows =
        header::skip_header(context, rows.map(|row| row.with_word_symbols(has_word_symbols)), &symbols)?;
    let Some(first_row) = rows.clone().next() else {
        return Err(Error::input("the map is empty; draw a line for each row, with `.` for an open cell"));
    };
    let all_symbols = || rows.clone().flat_map(Row::symbols);
    // A plug function can read 0s and 1s, unless an option names one of them.
    let keeps_digits = options.symbols && ["0", "1"].iter().all(|digit| symbols.lookup(digit).is_none());
    let is_mask =
        !options.terminals && !keeps_digits && all_symbols().all(|symbol| matches!(symbol, "0" | "1"));
    if is_mask && all_symbols().any(|symbol| symbols.lookup(symbol).is_none()) {
        symbols
            .define_mask_digits(options)
            .map_err(|error| error.at_position(source.locate(first_row.text)))?;
    }

    let height = rows.clone().count();
    let is_triangular = options.lattice == Lattice::Triangle && first_row.len() == 1;
    let width = if is_triangular { height } else { first_row.len() };
    if height.saturating_mul(width) > Board::MAX_CELLS {
        return Err(cell_limit_error());
    }
    let indent = rows.clone().map(Row::indent).min().unwrap_or(0);
    let mut board = Board::new(height, width).lattice(options.lattice);
    let mut terminals = Terminals::default();
    let mut endpoints = Vec::new();
    let mut default_blocked_cells = Vec::new();
    for (row_index, row) in rows.enumerate() {
        row.check_no_empty_field(source, indent)?;
        for (col, symbol) in row.symbols().enumerate().take(width) {
            let meaning = symbols.lookup(symbol);
            if options.symbols && symbol != "." && meaning != Some(Some(Feature::Blocked)) {
                context
                    .check_memory((board.features.len() + board.symbols.len()) * Board::BYTES_PER_ENTRY)?;
                let symbols =
                    symbol.chars().map(|character| Symbol { character, has_meaning: meaning.is_some() });
                board.symbols.extend(symbols.map(|symbol| (Cell::from((row_index, col)), symbol)));
            }
            let feature = match meaning {
                Some(None) => continue,
                None if options.symbols => continue,
                Some(Some(feature)) => feature,
                None if options.terminals && is_terminal_symbol(symbol) => {
                    Feature::Terminal(terminals.insert(symbol))
                }
                None => return Err(source.error_at(symbol, symbols.describe_unknown(symbol))),
            };
            if matches!(feature, Feature::Start | Feature::End) {
                check_first_endpoint(source, &endpoints, feature, symbol)?;
                endpoints.push((feature, symbol));
            }
            if symbol == "#" && default_blocked_cells.len() < 3 {
                default_blocked_cells.push(symbol);
            }
            context.check_memory(board.features.len() * Board::BYTES_PER_ENTRY)?;
            board.features.insert(Cell::from((row_index, col)), feature);
        }
        check_row_length(source, row, if is_triangular { row_index + 1 } else { width }, first_row)?;
    }
    terminals.check_paired(source)?;
    terminals.check_punctuation(context, &default_blocked_cells)?;
    board.pair_names = terminals.names();
    Ok(board)
}

/// A word, or a single visible character.
fn is_terminal_symbol(symbol: &str) -> bool {
    symbol.chars().all(char::is_alphanumeric)
        || (symbol.chars().count() == 1 && !symbol.contains(char::is_control))
}

fn check_first_endpoint(
    source: &Source,
    endpoints: &[(Feature, &str)],
    feature: Feature,
    symbol: &str,
) -> Result<()> {
    let Some((_, earlier)) = endpoints.iter().find(|&&(other, _)| other == feature) else { return Ok(()) };
    let name = if feature == Feature::Start { "start" } else { "end" };
    let line = source.locate(earlier).line;
    Err(source.error_at(symbol, format!("a second {name}, after the one on line {line}; keep one")))
}

fn check_row_length(source: &Source, row: Row, expected_count: usize, first_row: Row) -> Result<()> {
    let actual_count = row.len();
    if actual_count == expected_count {
        return Ok(());
    }
    let message = format!(
        "this row has {actual_count} cells where line {} calls for {expected_count}; draw every cell with a symbol, \
         not a space, and remove any line that is not a row",
        source.locate(first_row.text).line
    );
    Err(match row.symbols().nth(expected_count) {
        Some(extra_symbol) => source.error_at(extra_symbol, message),
        None => source.error_after(row.symbols().last().unwrap_or(row.text), message),
    })
}
