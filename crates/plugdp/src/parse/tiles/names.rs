//! The tiles and the sets of tiles that have names.

use plugdp_core::error::{Cause, Error, Parameter, Result};

use super::drawing::{area_limit_error, parse_drawings};
use crate::board::tiles::Shape;
use crate::board::{Board, Tiles};

/// Each shape, with `/` between its rows. A fixed tiling uses it as it is drawn here.
const NAMED_SHAPES: [(&str, &str); 24] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("i-tromino", "###"),
    ("l-tromino", "#./##"),
    ("i-tetromino", "####"),
    ("l-tetromino", "#./#./##"),
    ("o-tetromino", "##/##"),
    ("s-tetromino", ".##/##."),
    ("t-tetromino", "###/.#."),
    ("f-pentomino", ".##/##./.#."),
    ("i-pentomino", "#####"),
    ("l-pentomino", "#./#./#./##"),
    ("n-pentomino", ".#/.#/##/#."),
    ("p-pentomino", "##/##/#."),
    ("t-pentomino", "###/.#./.#."),
    ("u-pentomino", "#.#/###"),
    ("v-pentomino", "#../#../###"),
    ("w-pentomino", "#../##./.##"),
    ("x-pentomino", ".#./###/.#."),
    ("y-pentomino", ".#/##/.#/.#"),
    ("z-pentomino", "##./.#./.##"),
    ("a-tetracube", "##/#./--/.#/.."),
    ("b-tetracube", "##/#./--/../#."),
    ("p-tetracube", "##/#./--/#./.."),
];

/// Each is the set of the shapes whose names are a letter, a dash and this.
const SET_NAMES: [&str; 3] = ["tromino", "tetromino", "pentomino"];

const SOMA_SHAPE_NAMES: [&str; 7] =
    ["l-tromino", "l-tetromino", "s-tetromino", "t-tetromino", "a-tetracube", "b-tetracube", "p-tetracube"];

pub fn find_shapes(name: &str) -> Result<Vec<Shape>> {
    let lowercase_name = name.to_ascii_lowercase();
    let is_selected = |shape_name: &str| match &*lowercase_name {
        "soma" => SOMA_SHAPE_NAMES.contains(&shape_name),
        set_name if SET_NAMES.contains(&set_name) => shape_name.split('-').nth(1) == Some(set_name),
        other_name => shape_name == other_name,
    };
    let selected = NAMED_SHAPES.iter().filter(|(shape_name, _)| is_selected(shape_name));
    let drawings = Vec::from_iter(selected.map(|(_, rows)| rows.replace('/', "\n")));
    if !drawings.is_empty() {
        return Ok(parse_drawings(&drawings.join("\n\n"))?.into_iter().map(|(_, shape)| shape).collect());
    }

    let sides = name.parse::<Board>().map_or([0; 3], |board| board.sides());
    let [_, col_count, layer_count] = sides;
    let to_cell = |index: usize| {
        [index / layer_count / col_count, index / layer_count % col_count, index % layer_count]
            .map(usize::cast_signed)
    };
    match sides.into_iter().fold(1, usize::saturating_mul) {
        0 => Err(Error::input(format!(
            "unknown tile `{name}`; use monomino, domino, {}, soma, one shape such as l-tromino or x-pentomino, a \
             rectangle such as 2x2, or a file of drawn shapes that exists",
            SET_NAMES.join(", ")
        ))
        .with_cause(Cause::InvalidValue(Parameter::Tiles))),
        area if area > Tiles::MAX_CELLS => Err(area_limit_error(area)),
        area => Ok(vec![(0..area).map(to_cell).collect()]),
    }
}
