//! Where one map or grid ends and the next begins: size lines and blank lines.

use std::ops::Range;

use plugdp_core::error::{Error, Result};

use super::context::Context;
use crate::text::{SEPARATORS, Source};

/// Whether `character` may stand between two cells.
pub fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == '"' || SEPARATORS.contains(&character)
}

pub fn split_nonblank_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().filter(|line| !line.chars().all(is_gap))
}

pub fn split_words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_gap).filter(|word| !word.is_empty())
}

/// Whether `line` has two letters or more, apart from those of exponents.
pub fn has_text(line: &str) -> bool {
    line.chars()
        .filter(|character| character.is_alphabetic() && !matches!(character, 'e' | 'E'))
        .nth(1)
        .is_some()
}

/// Parses a line of two whole numbers, or of one for a square.
pub fn parse_size_line(line: &str) -> Option<[usize; 2]> {
    let mut numbers =
        split_words(line).flat_map(|word| word.split(['x', 'X', '×'])).filter(|word| !word.is_empty());
    let first = numbers.next()?.parse().ok()?;
    let second = numbers.next().map_or(Some(first), |word| word.parse().ok())?;
    numbers.next().is_none().then_some([first, second])
}

/// The byte range of each board, if the text is boards that each follow their size line: two or more, or as many as
/// a leading line says. Otherwise the result is empty.
pub fn split_sized_boards(context: &Context) -> Result<Vec<Range<usize>>> {
    let lines = split_nonblank_lines(context.source.text);
    let ranges = find_board_ranges(context, lines.clone())?;
    if ranges.len() > 1 {
        return Ok(ranges);
    }

    let mut lines = lines.skip_while(|line| is_title_between_boards(line));
    let Some(count_line) = lines.next().map(str::trim) else { return Ok(Vec::new()) };
    let Ok(declared_count) = count_line.parse::<usize>() else { return Ok(Vec::new()) };
    let ranges = find_board_ranges(context, lines)?;
    match ranges.len() {
        count if count == declared_count => Ok(ranges),
        0 | 1 => Ok(Vec::new()),
        count => {
            let message = format!(
                "this line says {declared_count} boards, but the file has {count}; correct or remove it"
            );
            Err(context.source.error_at(count_line, message))
        }
    }
}

/// The result is empty unless all `lines` belong to boards below size lines. Titles and comments may precede a size
/// line, and the size `0 0` ends the text, as in contest inputs.
fn find_board_ranges<'a>(
    context: &Context,
    lines: impl Iterator<Item = &'a str>,
) -> Result<Vec<Range<usize>>> {
    let source = &context.source;
    let mut lines = lines.peekable();
    let mut is_well_formed = true;
    let boards = std::iter::from_fn(|| {
        let size_line = lines.find(|line| !is_title_between_boards(line))?;
        if parse_size_line(size_line) == Some([0, 0]) && lines.peek().is_none() {
            return None;
        }
        let height = lines.peek().and_then(|first_row| compute_height(size_line, first_row));
        let last_row = height.and_then(|height| lines.nth(height.checked_sub(1)?));
        is_well_formed = last_row.is_some();
        last_row.map(|row| &source.text[source.offset_of(size_line)..source.offset_of(row) + row.len()])
    });
    let ranges = context.collect_ranges(boards)?;
    Ok(if is_well_formed { ranges } else { Vec::new() })
}

/// A row of terminals has letters too, but it is not spaced as prose is.
fn is_title_between_boards(line: &str) -> bool {
    let is_word = |word: &str| word.chars().filter(|character| character.is_alphabetic()).count() > 2;
    line.trim().contains(' ') && !line.contains(" . ") && line.split(' ').any(is_word)
}

/// The number on `size_line` that is not the width of `first_row`. Files give the two in either order.
fn compute_height(size_line: &str, first_row: &str) -> Option<usize> {
    let [first, second] = parse_size_line(size_line)?;
    let word_count = split_words(first_row).count();
    if parse_size_line(first_row).is_some() && word_count >= split_words(size_line).count() {
        return None;
    }
    let character_count = first_row.trim().chars().count();
    let symbol_count = first_row.chars().filter(|&character| !is_gap(character)).count();
    // A single word is a row of unspaced symbols.
    let widths = [word_count, character_count, symbol_count].into_iter().skip(usize::from(word_count == 1));
    for width in widths {
        if width == second {
            return Some(first);
        }
        if width == first {
            return Some(second);
        }
    }
    None
}

/// Fails if blank lines divide `rows` into two or more blocks of several rows, which could be separate boards.
/// Each row is a substring of `source`.
pub fn check_single_board<'a>(source: &Source, rows: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut row_count = 0;
    let mut previous_line = None;
    // The first row of each block of two rows or more, as far as the second such block.
    let mut block_starts = Vec::new();
    let mut block_start = None;
    for row in rows {
        let line = source.locate(row).line.get();
        if previous_line.is_none_or(|previous| line > previous + 1) {
            block_start = Some(row);
        } else if block_starts.len() < 2 {
            block_starts.extend(block_start.take());
        }
        previous_line = Some(line);
        row_count += 1;
    }
    let Some(second_block) = block_starts.get(1) else { return Ok(()) };
    Err(source.ambiguity_at(
        second_block,
        format!(
            "after a blank line, this could begin a second board; if all {row_count} rows are one board, remove the \
             blank line, and otherwise put a size line such as `3x4` above each board"
        ),
    ))
}

pub fn size_mismatch_error(
    source: &Source,
    size_line: &str,
    declared: [usize; 2],
    actual: [usize; 2],
) -> Error {
    let [declared, actual] = [declared, actual].map(|[rows, cols]| format!("{rows}x{cols}"));
    source.error_at(
        size_line,
        format!("this line says {declared}, but the board below is {actual}; correct or remove it"),
    )
}
