//! Parses maps, grids of weights, graphs and tiles.
//!
//! No line, column or value is dropped or reinterpreted on a guess. Where a text has two reasonable readings, the
//! error names the cause and the option or edit that selects one.

mod context;
mod decimal;
mod detect;
mod graph;
mod grid;
mod layout;
mod map;
mod options;
mod records;
mod tiles;

use std::borrow::Cow;
use std::ops::Range;

use plugdp_core::error::Result;

use context::Context;
pub use options::{Format, MapFormat, ParallelEdges, VertexWeights};

use crate::board::Board;
use crate::text::{decode, normalize_text};

impl MapFormat {
    /// Reads one board from the bytes of a file: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(MapFormat::default().read(b"..\r\n..\r\n")?, Board::new(2, 2));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::parse`], and if the bytes are not such text.
    pub fn read(&self, bytes: &[u8]) -> Result<Board> {
        self.parse(&decode(bytes, Self::MAX_BYTES)?)
    }

    /// Parses one board, in time and memory linear in the length of `text`.
    ///
    /// ```
    /// # use plugdp::*;
    /// let error = MapFormat::default().parse("..\n.\n").unwrap_err();
    /// assert!(error.to_string().starts_with("line 2, column 2: this row has 1 cells"));
    /// ```
    ///
    /// # Errors
    /// If `text` is malformed or ambiguous, holds several boards, or exceeds [`Self::memory`]. The error has the
    /// position.
    pub fn parse(&self, text: &str) -> Result<Board> {
        let boards = Boards::new(self, normalize_text(text))?;
        if let [_, second, ..] = &boards.ranges[..] {
            let message = format!("this is the second of {} boards or graphs; use `read_all`", boards.len());
            return Err(boards.context().source.error_at(&boards.text[second.clone()], message));
        }
        boards.parse_board(0)
    }

    /// Reads a file of one or more boards: graphs in graph6 or sparse6, or maps that each follow a size line.
    ///
    /// ```
    /// # use plugdp::*;
    /// let format = MapFormat::default();
    /// let boards: Vec<Board> = format.read_all(b"1 2\n..\n2 3\n...\n...\n")?.collect::<Result<_>>()?;
    /// assert_eq!(boards, [Board::new(1, 2), Board::new(2, 3)]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::read`]. An error within one board is an item of the iterator.
    pub fn read_all<'a>(&'a self, bytes: &'a [u8]) -> Result<Boards<'a>> {
        Context::check_input_memory(self, bytes.len())?;
        let text = match decode(bytes, Self::MAX_BYTES)? {
            Cow::Borrowed(text) => normalize_text(text),
            Cow::Owned(text) => Cow::Owned(normalize_text(&text).into_owned()),
        };
        Boards::new(self, text)
    }

    /// Parses a size such as `6x8`, on [`Self::lattice`]. Returns `None` if `text` is not a size.
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(MapFormat::default().parse_size("6x8")?, Some(Board::new(6, 8)));
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option is set that applies only to files.
    pub fn parse_size(&self, text: &str) -> Result<Option<Board>> {
        let Ok(board) = text.parse::<Board>() else { return Ok(None) };
        self.check_applicable(None)?;
        Ok(Some(board.lattice(self.lattice)))
    }
}

/// The boards of one file, from [`MapFormat::read_all`]. There is at least one, and each is parsed on demand.
pub struct Boards<'a> {
    options: &'a MapFormat,
    format: Format,
    text: Cow<'a, str>,
    /// The byte range of each board.
    ranges: Vec<Range<usize>>,
    is_split: bool,
    next_index: usize,
}

impl<'a> Boards<'a> {
    fn new(options: &'a MapFormat, text: Cow<'a, str>) -> Result<Self> {
        let mut context = Context::new(&text, options);
        context.check_memory(0)?;
        let mut ranges = Vec::new();
        if matches!(options.format, Format::Detect | Format::Map | Format::Grid) {
            ranges = layout::split_sized_boards(&context)?;
        }
        let is_split = !ranges.is_empty();
        context.is_split = is_split;
        let format =
            detect::detect_format(&context, ranges.first().map_or(&text, |range| &text[range.clone()]))?;
        options.check_applicable(Some(format))?;
        if matches!(format, Format::Graph6 | Format::Sparse6) {
            ranges = context.collect_ranges(graph::split_graph6(&text))?;
        }
        if ranges.is_empty() {
            ranges.push(0..text.len());
        }
        Ok(Self { options, format, text, ranges, is_split, next_index: 0 })
    }

    fn context(&self) -> Context<'_> {
        let mut context = Context::new(&self.text, self.options);
        context.is_split = self.is_split;
        context
    }

    fn parse_board(&self, index: usize) -> Result<Board> {
        let context = self.context();
        let text = &self.text[self.ranges[index].clone()];
        match self.format {
            Format::Map => map::parse_map(&context, text),
            Format::Grid => grid::parse_grid(&context, text)
                .map_err(|error| detect::add_adjacency_hint(error, text, self.options)),
            format => {
                Ok(Board::from(graph::parse_graph(&context, text, format)?).lattice(self.options.lattice))
            }
        }
    }
}

impl Iterator for Boards<'_> {
    type Item = Result<Board>;

    fn next(&mut self) -> Option<Self::Item> {
        let index = self.next_index;
        if index == self.ranges.len() {
            return None;
        }
        self.next_index += 1;
        Some(self.parse_board(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let remaining_count = self.ranges.len() - self.next_index;
        (remaining_count, Some(remaining_count))
    }
}

impl ExactSizeIterator for Boards<'_> {}

impl Board {
    /// Reads a map, a grid of weights or a graph, in the default [`MapFormat`].
    ///
    /// ```
    /// # use plugdp::*;
    /// assert_eq!(cycle(Board::parse("..#\n...\n")?).count()?, 1_u32.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`MapFormat::parse`].
    pub fn parse(text: &str) -> Result<Self> {
        MapFormat::default().parse(text)
    }
}
