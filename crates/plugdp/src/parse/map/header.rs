//! Separates titles and a size line from the rows of a map.

use plugdp_core::error::{Parameter, Result};
use plugdp_core::message;

use super::rows::Row;
use super::symbols::SymbolTable;
use crate::parse::context::Context;
use crate::parse::layout::{check_single_board, parse_size_line, size_mismatch_error};
use crate::parse::options::{Format, header_hint};

/// Advances `rows` past the lines that cannot be rows: titles, and a size that matches the rows below it.
pub fn skip_header<'a, R>(context: &Context, mut rows: R, symbols: &SymbolTable) -> Result<R>
where
    R: DoubleEndedIterator<Item = Row<'a>> + Clone,
{
    let options = context.options;
    let Some(width) = rows.clone().next_back().map(Row::len) else { return Ok(rows) };
    if options.header == Some(true) {
        rows.next();
    }
    let mut has_size_line = false;
    if options.header != Some(false) {
        let is_title = |row: Row| is_prose(row, symbols, options.accepts_any_symbol());
        while rows.clone().next().is_some_and(|row| row.len() != width && is_title(row)) {
            rows.next();
        }
        has_size_line = starts_with_size_line(context, rows.clone(), width, symbols)?;
        if has_size_line {
            rows.next();
        }
        if let Some(row) = rows.clone().next().filter(|&row| !options.accepts_any_symbol() && is_title(row)) {
            let message = message![
                "this line has words, not the cells of a map; add ",
                Parameter::Header.with_flag(true),
                " if it is a title, name its symbols with ",
                Parameter::Open,
                ", ",
                Parameter::Blocked,
                " or ",
                Parameter::Required,
                ", or for a graph add ",
                Parameter::Format
            ];
            return Err(context.source.error_at(row.text, message));
        }
    }
    if !has_size_line {
        check_single_board(&context.source, rows.clone().map(|row| row.text))?;
    }
    Ok(rows)
}

/// A mistyped row repeats one or two unknown symbols among its cells, and a row of terminals has no words.
fn is_prose(row: Row, symbols: &SymbolTable, accepts_any_symbol: bool) -> bool {
    let characters = || row.with_word_symbols(false).symbols();
    let mut unknown_symbols = Vec::new();
    for symbol in characters().filter(|text| symbols.lookup(text).is_none()) {
        if unknown_symbols.len() < 3 && !unknown_symbols.contains(&symbol) {
            unknown_symbols.push(symbol);
        }
    }
    let letter_count = characters().filter(|text| text.starts_with(char::is_alphabetic)).count();
    let cell_count = characters().skip(1).filter(|text| matches!(*text, "." | "#")).count();

    let is_capitalized = |word: &str| {
        let mut letters = word.chars();
        word.len() > 2 && letters.next().is_some_and(char::is_uppercase) && letters.all(char::is_lowercase)
    };
    let has_spaces = !row.has_word_symbols && row.text.trim().contains(' ');
    let has_words = has_spaces
        || row.text.trim_start().starts_with("# ") && letter_count > row.len()
        || row.text.split(|character: char| !character.is_alphanumeric()).any(is_capitalized);
    letter_count > 1
        && letter_count > 2 * cell_count
        && unknown_symbols.len() == 3
        && (has_words || !accepts_any_symbol)
}

/// Whether the first of `rows` is the size of the others. One that can only be a size, and is wrong, is an error.
fn starts_with_size_line<'a>(
    context: &Context,
    rows: impl Iterator<Item = Row<'a>> + Clone,
    width: usize,
    symbols: &SymbolTable,
) -> Result<bool> {
    let Some(row) = rows.clone().next() else { return Ok(false) };
    let Some(declared) = parse_size_line(row.text) else { return Ok(false) };
    let has_terminals = context.options.terminals;
    let height = rows.clone().count() - 1;
    let is_full_width = row.len() == width;
    let is_match = declared == [height, width] || declared == [width, height];

    let count_occurrences =
        |text| rows.clone().flat_map(Row::symbols).filter(|&symbol| symbol == text).count();
    let could_be_terminals =
        has_terminals && is_full_width && row.symbols().all(|symbol| count_occurrences(symbol) == 2);
    let could_be_cells = (context.options.symbols && is_full_width && !is_match)
        || row.symbols().all(|symbol| matches!(symbol, "0" | "1") || symbols.lookup(symbol).is_some());

    if could_be_terminals && is_match && declared[0] == declared[1] {
        if context.is_split {
            return Ok(true);
        }
        let message = message!["this line could be the size or a pair of terminals; ", header_hint()];
        Err(context.source.ambiguity_at(row.text, message))
    } else if is_match {
        Ok(!(could_be_terminals || (could_be_cells && is_full_width)))
    } else if could_be_cells || (is_full_width && (has_terminals || width > 2)) || height == 0 {
        Ok(false)
    } else if rows.clone().all(|row| parse_size_line(row.text).is_some()) {
        let message = message![
            "these lines hold numbers; add ",
            Format::Grid.to_argument(),
            " if they are a column of weights"
        ];
        Err(context.source.ambiguity_at(row.text, message))
    } else {
        Err(size_mismatch_error(&context.source, row.text, declared, [height, width]))
    }
}
