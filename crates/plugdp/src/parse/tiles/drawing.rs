//! Parses drawn shapes.

use std::collections::BTreeSet;

use plugdp_core::error::{Error, Result};

use crate::board::Tiles;
use crate::board::tiles::Shape;
use crate::parse::layout::is_gap;
use crate::text::{SEPARATORS, Source, normalize_text};

/// The symbols for a position that is not a cell, beside a space.
const EMPTY_SYMBOLS: [char; 4] = ['.', '0', '_', '-'];

/// The shapes in `text`, of which there is at least one. A title directly above a shape is its name, in lowercase.
pub fn parse_drawings(text: &str) -> Result<Vec<(Option<String>, Shape)>> {
    let text = normalize_text(text);
    let source = Source::new(&text);
    let lines = Vec::from_iter(text.lines());
    let mut shapes = Vec::new();
    for block in lines.split(|line| line.chars().all(is_gap)) {
        let (titles, rows) = block.split_at(block.iter().take_while(|line| is_title(line)).count());
        if !rows.is_empty() {
            let name =
                titles.last().map(|title| trim_title(title).trim_end_matches(':').trim().to_lowercase());
            shapes.push((name, parse_shape(&source, rows)?));
        }
    }
    if shapes.is_empty() {
        return Err(Error::input(
            "no tile is drawn here; draw each with `#` for its cells, and a blank line between",
        ));
    }
    Ok(shapes)
}

pub fn area_limit_error(area: usize) -> Error {
    Error::too_large(format!(
        "too large: a tile may have {} cells, and this has {area}; use a smaller one",
        Tiles::MAX_CELLS
    ))
}

/// A drawing uses one symbol, so a line is a title if it has three different letters, or a word and then a colon.
fn is_title(line: &str) -> bool {
    let letters = line.chars().filter(|character| character.is_alphabetic()).flat_map(char::to_lowercase);
    let is_label =
        trim_title(line).strip_suffix(':').is_some_and(|name| name.contains(char::is_alphanumeric));
    is_label || BTreeSet::from_iter(letters).len() > 2
}

fn trim_title(line: &str) -> &str {
    line.trim_matches(is_gap)
}

/// A line of dashes starts the next layer, unless dashes are also the gaps of other lines.
fn split_layers<'a>(lines: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let is_separator = |line: &&str| line.trim().chars().all(|character| character == '-');
    if lines.iter().any(|line| line.contains('-') && !is_separator(line)) {
        return vec![lines];
    }
    lines.split(is_separator).collect()
}

fn parse_shape(source: &Source, lines: &[&str]) -> Result<Shape> {
    let layers = split_layers(lines);
    let rows = layers.concat();
    // A space is an empty position, unless fields are separated, or empty positions are drawn and all symbols are spaced.
    let contains_any = |symbols: &[char]| rows.iter().any(|line| line.trim().contains(symbols));
    let has_fields = contains_any(&SEPARATORS);
    let is_spaced =
        rows.iter().flat_map(|line| line.split_whitespace()).all(|word| word.chars().count() == 1);
    let is_padded = contains_any(&EMPTY_SYMBOLS) && is_spaced;

    let mut cells = Shape::new();
    // The rest of the line from each cell, for the positions of errors.
    let mut tokens = Vec::new();
    let mut first_symbol = None;
    let numbered_rows = (0..)
        .zip(layers)
        .flat_map(|(layer, lines)| (0..).zip(lines).map(move |(row, line)| (layer, row, line)));
    for (layer, row, line) in numbered_rows {
        let mut col = 0;
        for (offset, character) in line.char_indices().filter(|&(_, character)| character != '"') {
            if !is_gap(character) && !EMPTY_SYMBOLS.contains(&character) {
                let token = &line[offset..];
                let symbol = *first_symbol.get_or_insert(character);
                if !symbol.eq_ignore_ascii_case(&character) {
                    let message = format!(
                        "`{character}` is a second symbol in a tile drawn with `{symbol}`; use `.` for a gap, and \
                         leave a blank line between tiles"
                    );
                    return Err(source.error_at(token, message));
                }
                if cells.last() == Some(&[row, col, layer]) {
                    let message = "two cells share one field; separate all cells or none, and draw tiles one below \
                                   another";
                    return Err(source.error_at(token, message));
                }
                cells.push([row, col, layer]);
                tokens.push(token);
            }
            let ends_column = if has_fields {
                SEPARATORS.contains(&character)
            } else {
                !(is_padded && character.is_whitespace())
            };
            col += isize::from(ends_column);
        }
    }

    let Some(symbol) = first_symbol else {
        return Err(source.error_at(lines[0], "this tile is empty; draw its cells with `#`"));
    };
    if cells.len() == 1 && symbol.is_alphanumeric() {
        let message = format!(
            "`{symbol}` alone could be a label or a tile of one cell; remove it, or draw that tile as `#`"
        );
        return Err(source.ambiguity_at(tokens[0], message));
    }
    if cells.len() > Tiles::MAX_CELLS {
        return Err(area_limit_error(cells.len()).at_position(source.locate(tokens[0])));
    }
    if let Some(index) = find_disconnected_cell(&cells) {
        let message = "this tile is disconnected: this cell shares no side with the rest; draw cells without spaces \
                       between them, and tiles one below another with a blank line between";
        return Err(source.error_at(tokens[index], message));
    }
    Ok(cells)
}

/// The index of the first cell that is not in the component of cell 0.
fn find_disconnected_cell(cells: &Shape) -> Option<usize> {
    let mut stack = vec![0];
    let mut unvisited = Vec::from_iter(1..cells.len());
    while let Some(index) = stack.pop() {
        let is_adjacent = |other: &mut usize| {
            cells[index].iter().zip(cells[*other]).map(|(a, b)| a.abs_diff(b)).sum::<usize>() == 1
        };
        stack.extend(unvisited.extract_if(.., is_adjacent));
    }
    unvisited.first().copied()
}
