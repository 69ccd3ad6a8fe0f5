//! Decodes the URLs of puzz.link, pzv.jp and their mirrors. The query holds the whole puzzle:
//!
//! ```text
//!     https://puzz.link/p?NAME/[FLAGS/]COLUMNS/ROWS/DATA
//! ```

use plugdp::Result;

use super::clue::Clue;
use super::genre::Genre;
use super::genres::GENRES;
use super::grid::Grid;
use super::token::Token;

const PREFIXES: [&str; 4] = ["https://", "http://", "puzz.link/", "pzv.jp/"];
const REMEDY: &str = "copy the whole URL again, such as https://puzz.link/p?slither/3/2/dh7";

/// The only flag that leaves the rules unchanged: it draws clues on a grey background.
const DISPLAY_FLAG: &str = "b";

pub fn is_url(text: &str) -> bool {
    PREFIXES.iter().any(|prefix| text.trim_start().starts_with(prefix))
}

pub fn decode_url<'a>(genre: &Genre, line: Token<'a>) -> Result<Grid<'a>> {
    let url = line.with_text(line.text.trim());
    let Some((_, query)) = url.text.split_once('?') else {
        return Err(url.to_end().make_error(format!("this URL has no `?` with a puzzle after it; {REMEDY}")));
    };
    // Sites that relay a link append parameters of their own.
    let query = url.with_text(query.split(['&', '#']).next().unwrap_or(query).trim_end_matches('/'));
    let mut fields = query.text.split('/').map(|field| url.with_text(field)).peekable();
    check_name(genre, fields.next().unwrap_or(query))?;
    while let Some(flags) = fields.next_if(|field| field.text.starts_with(char::is_alphabetic)) {
        if flags.text != DISPLAY_FLAG {
            let message = format!(
                "{} selects a variant, which is not supported; use the standard rules",
                flags.quote()
            );
            return Err(flags.make_error(message));
        }
    }
    let mut take_side = |name: &str| {
        let field = fields.next().unwrap_or(query.to_end());
        let side = field.text.parse();
        Grid::check_side(
            side.map_err(|_| field.make_error(format!("expected the number of {name}; {REMEDY}")))?,
            field,
        )
    };
    let col_count = take_side("columns")?;
    let row_count = take_side("rows")?;
    let cells = match fields.next() {
        Some(data) => decode_data(genre, data, row_count * col_count)?,
        None => vec![(Clue::Empty, query.to_end()); row_count * col_count],
    };
    match fields.next() {
        Some(field) => Err(field.make_error(format!("{} follows the last cell; {REMEDY}", field.quote()))),
        None => Ok(Grid { row_count, col_count, cells }),
    }
}

fn check_name(genre: &Genre, field: Token) -> Result<()> {
    // These affixes select the site's editor or player.
    let name = field.text.trim_start_matches("m+").trim_end_matches("_edit").trim_end_matches("_play");
    let message = match GENRES.iter().find(|other| other.url_names.contains(&name)) {
        Some(other) if other.name == genre.name => return Ok(()),
        Some(other) => format!("this is a {0} URL; use `plugdp puzzle {0}`", other.name),
        None => format!(
            "{} is not a supported puzzle; give a puzz.link or pzv.jp URL with one of {}",
            field.quote(),
            GENRES.map(|other| other.url_names[0]).join(", ")
        ),
    };
    Err(field.make_error(message))
}

fn decode_data<'a>(genre: &Genre, data: Token<'a>, cell_count: usize) -> Result<Vec<(Clue, Token<'a>)>> {
    let mut characters = data.text.chars();
    let mut cells = Vec::new();
    while !characters.as_str().is_empty() {
        let rest = characters.as_str();
        let clues = (genre.decode_cells)(&mut characters);
        let code = data.with_text(&rest[..rest.len() - characters.as_str().len()]);
        let reject = |cause: &str| code.make_error(format!("{} {cause}; {REMEDY}", code.quote()));
        let clues = clues.ok_or_else(|| reject(&format!("is not a {} code", genre.name)))?;
        // The last code may be padded with empty cells.
        let remaining_count = cell_count - cells.len();
        if remaining_count == 0 || clues.iter().skip(remaining_count).any(|clue| *clue != Clue::Empty) {
            return Err(reject("follows the last cell"));
        }
        cells.extend(clues.into_iter().take(remaining_count).map(|clue| (clue, code)));
    }
    if cells.len() < cell_count {
        let message = format!("the URL ends after {} of {cell_count} cells; {REMEDY}", cells.len());
        return Err(data.to_end().make_error(message));
    }
    Ok(cells)
}
