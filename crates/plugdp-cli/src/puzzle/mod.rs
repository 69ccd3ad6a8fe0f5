//! Pencil puzzles: reads their clues, states them as constraints through the public library, and draws the result.

mod clue;
mod genre;
mod genres;
mod grid;
mod outcome;
mod reader;
mod svg;
mod text;
mod token;
mod url;

pub use genre::Genre;
pub use genres::GENRES;
pub use grid::Grid;
pub use outcome::Outcome;
pub use reader::{MAX_INPUT_BYTES, read_grid, split_puzzles};
pub use svg::render_svg;
pub use text::render_text;
pub use url::is_url;
