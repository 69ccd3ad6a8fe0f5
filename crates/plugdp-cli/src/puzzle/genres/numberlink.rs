//! Numberlink: disjoint paths that join equal labels.

use std::collections::BTreeMap;
use std::str::Chars;

use plugdp::{Cell, Problem, Result};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::codes::{decode_empty_run, take_hex};
use crate::puzzle::clue::Clue;
use crate::puzzle::genre::{Genre, Layout};
use crate::puzzle::grid::Grid;

pub const GENRE: Genre = Genre {
    name: "numberlink",
    assumption: Some(("links --cover --induced", "the paths use every cell, and no path touches itself")),
    layout: Layout::Centres,
    cell_syntax: "a label of up to 8 printable characters, `#` for a blocked cell",
    parse_clue,
    has_arrows: false,
    url_names: &["numlin", "numberlink"],
    decode_cells,
    build_problem,
};

const MAX_LABEL_WIDTH: usize = 8;

fn parse_clue(text: &str) -> Option<Clue> {
    // Control and formatting characters have no width, and XML forbids U+FFFE and U+FFFF.
    let is_printable =
        |character: char| character.width() > Some(0) && !matches!(character, '\u{fffe}' | '\u{ffff}');
    match text {
        "#" => Some(Clue::Blocked),
        _ if text.width() <= MAX_LABEL_WIDTH && text.chars().all(is_printable) => {
            Some(Clue::Label(text.into()))
        }
        _ => None,
    }
}

fn decode_cells(data: &mut Chars) -> Option<Vec<Clue>> {
    let number = match data.next()? {
        letter @ 'g'..='z' => return Some(decode_empty_run(letter, 'g')),
        '.' => return Some(vec![Clue::Unknown]),
        '-' => take_hex(data, 2)?,
        '+' => take_hex(data, 3)?,
        digit => digit.to_digit(16)? as usize,
    };
    Some(vec![Clue::Label(number.to_string())])
}

fn build_problem(grid: &Grid) -> Result<Problem> {
    let mut cells_by_label = BTreeMap::<_, Vec<Cell>>::new();
    for (cell, clue) in grid.iter_clues() {
        match clue {
            Clue::Label(label) => cells_by_label.entry(label).or_default().push(cell),
            Clue::Unknown => {
                return Err(grid.make_error(cell, format!("the label at {cell} is hidden; give it a number")));
            }
            _ => {}
        }
    }
    if cells_by_label.is_empty() {
        return Err(
            grid.make_error((0, 0).into(), "there is no label; put one on both ends of each path".into())
        );
    }
    let mut problem = plugdp::links(grid.build_board(|clue| *clue == Clue::Blocked)).cover().induced();
    for (label, cells) in cells_by_label {
        let (cell, cause) = match cells[..] {
            [a, b] => {
                problem = problem.pair(a, b);
                continue;
            }
            [_, _, third, ..] => (third, format!("{} times", cells.len())),
            _ => (cells[0], "once".into()),
        };
        let message =
            format!("the label `{label}` appears {cause}; write each label twice, and `.` for an empty cell");
        return Err(grid.make_error(cell, message));
    }
    Ok(problem)
}
