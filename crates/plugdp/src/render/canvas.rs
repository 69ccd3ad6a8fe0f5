//! A grid of characters, on which lines combine into box-drawing characters.

use std::fmt::Write;
use std::num::NonZeroU8;

/// A row and a column. Either may be negative, within the margin.
pub type CanvasPosition = [isize; 2];

/// The directions in which a line can leave a position, as bits.
const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// Indexed by a set of directions.
const BOX_CHARACTERS: [char; 16] =
    [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];

/// The rows and columns on every side that hold outlines, labels and edges that leave the board.
const MARGIN: CanvasPosition = [4, 8];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Glyph {
    /// Drawn instead of `directions`.
    character: Option<char>,
    directions: u8,
    /// Both colours index a terminal's 256-colour palette. Without its black, a glyph fits in 8 bytes.
    foreground: Option<NonZeroU8>,
    background: Option<NonZeroU8>,
}

pub struct Canvas {
    glyphs: Vec<Glyph>,
    width: usize,
}

impl Canvas {
    /// A blank canvas for the positions up to `max_position`, inclusive.
    pub fn new(max_position: CanvasPosition) -> Self {
        let [height, width] = [0, 1].map(|axis| (max_position[axis] + 2 * MARGIN[axis] + 1) as usize);
        Self { glyphs: vec![Glyph::default(); height * width], width }
    }

    fn to_index(&self, [row, col]: CanvasPosition) -> usize {
        (row + MARGIN[0]) as usize * self.width + (col + MARGIN[1]) as usize
    }

    fn glyph_mut(&mut self, position: CanvasPosition) -> &mut Glyph {
        let index = self.to_index(position);
        &mut self.glyphs[index]
    }

    /// Writes `text` centred on a position, truncated to the width of the margin.
    pub fn write_text(&mut self, [row, col]: CanvasPosition, text: &str, colour: Option<u8>) {
        let characters = text.chars().take(MARGIN[1] as usize);
        let first_col = col - characters.clone().count() as isize / 2;
        for (character, col) in characters.zip(first_col..) {
            let glyph = self.glyph_mut([row, col]);
            glyph.character = match (glyph.character, character) {
                (Some('╱' | '╳'), '╲') | (Some('╲' | '╳'), '╱') => Some('╳'),
                _ => Some(character),
            };
            glyph.foreground = colour.and_then(NonZeroU8::new);
        }
    }

    pub fn fill_if_blank(&mut self, position: CanvasPosition, colour: u8) {
        let glyph = self.glyph_mut(position);
        if *glyph == Glyph::default() {
            glyph.background = NonZeroU8::new(colour);
        }
    }

    /// `from` and `to` must share a row or a column.
    pub fn draw_line(&mut self, from: CanvasPosition, to: CanvasPosition, colour: Option<u8>) {
        self.visit_line(from, to, |glyph, directions| {
            glyph.directions |= directions;
            glyph.foreground = colour.and_then(NonZeroU8::new).or(glyph.foreground);
        });
    }

    pub fn erase_line(&mut self, from: CanvasPosition, to: CanvasPosition) {
        self.visit_line(from, to, |glyph, directions| glyph.directions &= !directions);
    }

    /// Calls `visit` with each glyph of a line, and the directions in which the line leaves it.
    fn visit_line(
        &mut self,
        from: CanvasPosition,
        to: CanvasPosition,
        mut visit: impl FnMut(&mut Glyph, u8),
    ) {
        let (stride, backward, forward) =
            if from[0] == to[0] { (1, LEFT, RIGHT) } else { (self.width, UP, DOWN) };
        let first = self.to_index(from.min(to));
        let last = self.to_index(from.max(to));
        let mut index = first;
        while index <= last {
            let directions =
                if index > first { backward } else { 0 } | if index < last { forward } else { 0 };
            visit(&mut self.glyphs[index], directions);
            index += stride;
        }
    }

    /// The number of directions in which lines leave `position`.
    pub fn count_directions(&self, position: CanvasPosition) -> u32 {
        self.glyphs[self.to_index(position)].directions.count_ones()
    }

    /// The canvas without its blank margins, with ANSI escape codes if `has_colour`.
    pub fn render(&self, has_colour: bool) -> String {
        let is_visible = |glyph: &Glyph| {
            glyph.character.is_some() || glyph.directions != 0 || (has_colour && glyph.background.is_some())
        };
        let rows = self.glyphs.chunks(self.width);
        let start = rows.clone().filter_map(|row| row.iter().position(is_visible)).min().unwrap_or(0);
        let mut text = String::with_capacity(2 * self.glyphs.len());
        for row in rows {
            let end = row.iter().rposition(is_visible).map_or(start, |last| last + 1);
            for glyph in &row[start..end] {
                let character = glyph.character.unwrap_or(BOX_CHARACTERS[usize::from(glyph.directions)]);
                if !has_colour || glyph.foreground.or(glyph.background).is_none() {
                    text.push(character);
                    continue;
                }
                if let Some(colour) = glyph.foreground {
                    let _ = write!(text, "\x1b[38;5;{colour}m");
                }
                if let Some(colour) = glyph.background {
                    let _ = write!(text, "\x1b[48;5;{colour}m");
                }
                text.push(character);
                text += "\x1b[0m";
            }
            text.push('\n');
        }
        text.trim_matches('\n').to_owned() + "\n"
    }
}
