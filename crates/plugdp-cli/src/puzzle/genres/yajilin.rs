//! Yajilin: one loop through empty cells. The other empty cells are shaded, and no two of them are adjacent. An arrow
//! counts the shaded cells from it to the border.

use std::str::Chars;

use plugdp::{Cell, Constraint, Place, Problem, Result};

use super::codes::{decode_empty_run, take_hex};
use crate::puzzle::clue::{Clue, Direction};
use crate::puzzle::genre::{Genre, Layout};
use crate::puzzle::grid::Grid;

pub const GENRE: Genre = Genre {
    name: "yajilin",
    assumption: None,
    layout: Layout::ShadedCentres,
    cell_syntax: "a number and one of U, D, L and R such as `2L`, `#` for a blocked cell",
    parse_clue,
    has_arrows: true,
    url_names: &["yajilin", "yajirin"],
    decode_cells,
    build_problem,
};

fn parse_clue(text: &str) -> Option<Clue> {
    match &*text.to_lowercase() {
        "#" | "x" => Some(Clue::Blocked),
        "?" => Some(Clue::Unknown),
        arrow => Direction::ALL.into_iter().find_map(|direction| {
            let symbols = direction.get_symbols();
            let count = arrow.strip_suffix(symbols).or(arrow.strip_prefix(symbols))?;
            if count == "?" { Some(Clue::Unknown) } else { Some(Clue::Arrow(count.parse().ok()?, direction)) }
        }),
    }
}

fn decode_cells(data: &mut Chars) -> Option<Vec<Clue>> {
    let (direction_code, digit_count) = match data.next()? {
        letter @ 'a'..='z' => return Some(decode_empty_run(letter, 'a')),
        '+' => return Some(vec![Clue::Blocked]),
        '-' => (data.next()?.to_digit(5)?, 3),
        // The code is that of the direction, plus 5 if the count has two digits.
        digit => digit.to_digit(10).map(|code| (code % 5, 1 + code as usize / 5))?,
    };
    if let Some(rest) = data.as_str().strip_prefix('.') {
        *data = rest.chars();
        return Some(vec![Clue::Unknown]);
    }
    let count = take_hex(data, digit_count)?;
    // A number without a direction constrains nothing.
    let direction = direction_code.checked_sub(1).map(|index| Direction::ALL[index as usize]);
    Some(vec![direction.map_or(Clue::Number(count), |direction| Clue::Arrow(count, direction))])
}

fn build_problem(grid: &Grid) -> Result<Problem> {
    let is_empty = |&cell: &Cell| *grid.get_clue(cell) == Clue::Empty;
    let mut constraints = Vec::new();
    for (cell, clue) in grid.iter_clues() {
        if is_empty(&cell) {
            let neighbours =
                [Direction::Right, Direction::Down].map(|direction| grid.iter_ray(cell, direction).next());
            constraints.extend(neighbours.into_iter().flatten().filter(is_empty).map(|neighbour| {
                Constraint::count([cell, neighbour].map(Place::from), [], 1..)
                    .named(format!("the rule that {cell} and {neighbour} are not both shaded"))
            }));
            continue;
        }
        let name = grid.format_clue_name(cell);
        constraints.push(Constraint::count([cell.into()], [], 0).named(&name));
        if let &Clue::Arrow(shaded_count, direction) = clue {
            let ray = Vec::from_iter(grid.iter_ray(cell, direction).filter(is_empty));
            // If `shaded_count` is too high, this count is impossible. The unused `cell` keeps the list non-empty.
            let used_count = ray.len().checked_sub(shaded_count).unwrap_or(ray.len() + 1);
            let cells = ray.into_iter().chain([cell]).map(Place::from);
            constraints.push(Constraint::count(cells, [], used_count).named(name));
        }
    }
    Ok(plugdp::cycle(grid.build_board(|_| false)).constraints(constraints))
}
