//! Reads a file of puzzles. Each is a URL on one line, or rows of cells between blank lines.

use plugdp::{Error, Result};

use super::clue::Clue;
use super::genre::Genre;
use super::grid::Grid;
use super::token::Token;
use super::url::{decode_url, is_url};

pub const MAX_INPUT_BYTES: usize = 16 << 20;

/// The first of these that a grid has is its empty cell. The others may be labels.
const EMPTY_SYMBOLS: [&str; 5] = [".", "·", "-", "_", ""];

/// In order of precedence.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

/// How the cells of a row are separated.
#[derive(Clone, Copy)]
enum Separator {
    Delimiter(char),
    Whitespace,
    Nothing,
}

/// The lines of each puzzle in `text`. There is at least one puzzle, and each has a line.
pub fn split_puzzles(text: &str) -> Result<Vec<Vec<Token<'_>>>> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let lines = lines.zip(1..).map(|(line, line_number)| Token { text: line, line, line_number });
    let mut puzzles: Vec<Vec<Token>> = Vec::new();
    let mut has_ended = true;
    for line in lines.filter(|line| !is_comment(line.text)) {
        if line.text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            return Err(line.make_error("this is not UTF-8 text; save it as plain text or CSV, in UTF-8"));
        }
        if line.text.starts_with("pzprv3") {
            return Err(line.make_error("this is a pzprv3 file; export the puzzle as a URL, and give that"));
        }
        // A line of tabs is a row of empty cells.
        if line.text.trim().is_empty() && !line.text.contains('\t') {
            has_ended |=
                !matches!(puzzles.last().map(Vec::as_slice), Some(&[line]) if parse_size(line).is_some());
            continue;
        }
        match puzzles.last_mut() {
            Some(puzzle) if !has_ended && !is_url(line.text) => puzzle.push(line),
            _ => puzzles.push(vec![line]),
        }
        has_ended = is_url(line.text);
    }
    // Otherwise a double-spaced grid would be read as many puzzles.
    if puzzles.len() > 1
        && let Some(lines) = puzzles.iter().find(|lines| lines.len() == 1 && !is_url(lines[0].text))
    {
        return Err(lines[0].make_error(
            "this line stands alone, and blank lines separate puzzles; remove them, or start a comment with `# `",
        ));
    }
    if puzzles.is_empty() {
        return Err(Error::input("it has no puzzle; write a line for each row, or a puzz.link URL"));
    }
    Ok(puzzles)
}

/// A row may start with a blocked cell, so a comment also needs a word, and has no empty cell. A Markdown fence and
/// Excel's hint of the delimiter are comments too.
fn is_comment(line: &str) -> bool {
    if line.starts_with("```") || line.strip_prefix("sep=").is_some_and(|rest| rest.len() == 1) {
        return true;
    }
    let is_word = |word: &str| word.chars().filter(|character| character.is_alphabetic()).count() > 1;
    line.trim_start().strip_prefix("# ").is_some_and(|comment| {
        comment.split_whitespace().any(is_word) && !comment.split_whitespace().any(|word| word == ".")
    })
}

/// Parses the `lines` of one puzzle from [`split_puzzles`].
pub fn read_grid<'a>(genre: &Genre, lines: &[Token<'a>]) -> Result<Grid<'a>> {
    let first_line = lines[0];
    if is_url(first_line.text) {
        return decode_url(genre, first_line);
    }
    let Some([a, b]) = parse_size(first_line).filter(|_| lines.len() > 1) else {
        return read_rows(genre, lines);
    };
    let grid = read_rows(genre, &lines[1..])?;
    let Grid { row_count, col_count, .. } = grid;
    let is_size = [[a, b], [b, a]].contains(&[row_count, col_count]);
    // With two columns, the line may be a row.
    match (is_size, read_rows(genre, lines)) {
        (true, Err(_)) => Ok(grid),
        (false, Ok(grid)) => Ok(grid),
        (true, Ok(_)) => Err(first_line
            .make_error("this line may be the size or the first row; remove it, or write the size above it")),
        (false, Err(_)) => Err(first_line.make_error(format!(
            "the size is {a} by {b}, but {row_count} rows of {col_count} cells follow; correct or remove it"
        ))),
    }
}

/// The two sides of a line such as `7 5` or `7x5`. Collections differ in which comes first.
fn parse_size(line: Token) -> Option<[usize; 2]> {
    let (a, b) = line.text.trim().split_once([' ', 'x', '×'])?;
    Some([a.parse().ok()?, b.trim_start_matches([' ', 'x', '×']).parse().ok()?])
}

fn read_rows<'a>(genre: &Genre, lines: &[Token<'a>]) -> Result<Grid<'a>> {
    let row_count = Grid::check_side(lines.len(), lines[lines.len() - 1])?;
    let separator = detect_separator(lines);
    let rows = Vec::from_iter(lines.iter().map(|&line| split_row(genre, line, separator)));
    let col_count = Grid::check_side(rows[0].len(), lines[0])?;
    let empty_symbol =
        EMPTY_SYMBOLS.into_iter().find(|&symbol| rows.iter().flatten().any(|token| token.text == symbol));
    let mut cells = Vec::new();
    for (line, tokens) in lines.iter().zip(&rows) {
        for &token in tokens.iter().take(col_count) {
            cells.push((parse_cell(genre, token, empty_symbol.unwrap_or("."))?, token));
        }
        if tokens.len() != col_count {
            return Err(tokens.get(col_count).unwrap_or(&line.to_end()).make_error(format!(
                "this row has {} cells, and line {} has {col_count}; write `.` for each empty cell, and separate \
                 the cells of every row alike",
                tokens.len(),
                lines[0].line_number
            )));
        }
    }
    Ok(Grid { row_count, col_count, cells })
}

fn detect_separator(lines: &[Token]) -> Separator {
    // A label appears only twice, and may be a delimiter. So may the indentation or the end of a line.
    let is_delimiter = |&delimiter: &char| {
        let is_padding =
            |line: &Token| !line.text.trim().contains(delimiter) && line.text.trim().contains('.');
        lines.iter().all(|line| line.text.contains(delimiter)) && !lines.iter().all(is_padding)
    };
    let spaced_count = lines.iter().filter(|line| line.text.trim().contains(char::is_whitespace)).count();
    match DELIMITERS.into_iter().find(is_delimiter) {
        Some(delimiter) => Separator::Delimiter(delimiter),
        None if 2 * spaced_count > lines.len() => Separator::Whitespace,
        None => Separator::Nothing,
    }
}

/// The cells of `line`. It stops after one more than [`Grid::MAX_SIDE`].
fn split_row<'a>(genre: &Genre, line: Token<'a>, separator: Separator) -> Vec<Token<'a>> {
    let cells: &mut dyn Iterator<Item = &str> = match separator {
        Separator::Delimiter(delimiter) => {
            &mut line.text.split(delimiter).map(|field| field.trim().trim_matches('"'))
        }
        Separator::Whitespace => &mut line.text.split_whitespace(),
        Separator::Nothing => &mut line
            .text
            .trim()
            .split_inclusive(|character: char| !(genre.has_arrows && character.is_ascii_digit())),
    };
    cells.take(Grid::MAX_SIDE + 1).map(|cell| line.with_text(cell)).collect()
}

fn parse_cell(genre: &Genre, token: Token, empty_symbol: &str) -> Result<Clue> {
    if token.text == empty_symbol {
        return Ok(Clue::Empty);
    }
    // Otherwise a delimiter at the end of each row would add a column.
    if token.text.trim().is_empty() {
        return Err(token.make_error(format!("this cell is blank; remove it, or write `{empty_symbol}`")));
    }
    // pandas writes a column of integers that has an empty cell as floats.
    let text =
        token.text.strip_suffix(".0").filter(|number| number.parse::<u32>().is_ok()).unwrap_or(token.text);
    (genre.parse_clue)(text).ok_or_else(|| {
        token.make_error(format!(
            "{} is not a {} cell; write {}, or `.` for every empty cell, and start a comment with `# `",
            token.quote(),
            genre.name,
            genre.cell_syntax
        ))
    })
}
