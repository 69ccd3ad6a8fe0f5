//! Parses sets of tiles, from drawings or from names.

mod drawing;
mod names;

use std::str::FromStr;

use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;

use crate::board::Tiles;
use crate::text::decode;

impl Tiles {
    /// Parses shapes drawn one below another, with blank lines between. One symbol, such as `#`, marks the
    /// cells of a shape, and `.` or a space the gaps. A line of dashes starts the next layer of a polycube, and a title
    /// such as `hook:` directly above a shape is its name.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Tiles::parse("##\n")?, Tiles::default());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no shape, or one is empty, disconnected or exceeds a limit. The error has the position.
    pub fn parse(text: &str) -> Result<Self> {
        let drawings = drawing::parse_drawings(text)?;
        let mut tiles = Self::from_shapes(drawings.iter().map(|(_, shape)| shape.clone()))?;
        for (name, shape) in drawings {
            if let Some(name) = name {
                tiles.shapes_by_name.entry(name).or_default().push(shape);
            }
        }
        Ok(tiles)
    }

    /// Reads drawn shapes from the bytes of a file: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(Tiles::read(b"##\r\n")?, Tiles::default());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::parse`], and if the bytes are not such text.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::parse(&decode(bytes, Self::MAX_BYTES)?)
    }

    /// The shapes of this set that have `name` in a drawing, or else among the built-in names.
    pub(crate) fn select_by_name(&self, name: &str, is_fixed: bool) -> Result<Self> {
        let drawn_shapes = self.shapes_by_name.get(&name.to_lowercase()).cloned();
        let shapes = drawn_shapes.or_else(|| names::find_shapes(name).ok()).unwrap_or_default();
        self.intersect(&shapes, is_fixed).ok_or_else(|| {
            Error::input(message![
                "no shape in ",
                Parameter::Tiles,
                format!(
                    " is named `{name}`; use its built-in name, such as domino, l-tromino or 2x2, or write `{name}:` \
                     above its drawing"
                ),
            ])
        })
    }
}

/// Parses names separated by commas: `monomino`, `domino`, `tromino`, `tetromino`, `pentomino`, `soma`, one shape
/// such as `l-tromino` or `x-pentomino`, or a rectangle or box such as `2x2`.
impl FromStr for Tiles {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        let mut shapes = Vec::new();
        for name in names.split(',') {
            shapes.extend(names::find_shapes(name.trim())?);
        }
        Self::from_shapes(shapes)
    }
}
