//! Splits the lines of a map into symbols, however they are spaced or separated.

use plugdp_core::error::Result;

use crate::parse::layout::is_gap;
use crate::text::{SEPARATORS, Source};

/// A line with at least one symbol.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub text: &'a str,
    /// Whether a symbol runs to the next gap, rather than being one character.
    pub has_word_symbols: bool,
    /// Separator characters that are symbols in this map.
    reserved: &'a str,
}

/// The lines of `text` that are not blank, with symbols of one character.
pub fn split_rows<'a>(text: &'a str, reserved: &'a str) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone {
    let rows = text.lines().map(move |text| Row { text, has_word_symbols: false, reserved });
    rows.filter(|row| row.symbols().next().is_some())
}

impl<'a> Row<'a> {
    pub fn with_word_symbols(self, has_word_symbols: bool) -> Self {
        Self { has_word_symbols, ..self }
    }

    fn is_gap(self, character: char) -> bool {
        is_gap(character) && !self.reserved.contains(character)
    }

    /// Each symbol, after the gap that precedes it.
    fn gaps_and_symbols(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut remaining = self.text;
        std::iter::from_fn(move || {
            let (gap, rest) = remaining.split_at(remaining.find(|character| !self.is_gap(character))?);
            let length = match self.has_word_symbols {
                true => rest.find(|character| self.is_gap(character)).unwrap_or(rest.len()),
                false => rest.ceil_char_boundary(1),
            };
            remaining = &rest[length..];
            Some((gap, &rest[..length]))
        })
    }

    /// Each is a substring of the line.
    pub fn symbols(self) -> impl Iterator<Item = &'a str> {
        self.gaps_and_symbols().map(|(_, symbol)| symbol)
    }

    pub fn len(self) -> usize {
        self.symbols().count()
    }

    /// The number of empty fields before the first symbol.
    pub fn indent(self) -> usize {
        self.gaps_and_symbols().next().map_or(0, |(gap, _)| gap.matches(SEPARATORS).count())
    }

    /// Rejects an empty field between symbols, or more than `indent` before them: skipping it would shift the rest.
    pub fn check_no_empty_field(self, source: &Source, indent: usize) -> Result<()> {
        for (index, (gap, symbol)) in self.gaps_and_symbols().enumerate() {
            if gap.matches(SEPARATORS).count() > if index == 0 { indent } else { 1 } {
                let message =
                    "an empty field comes before this cell; give every cell a symbol, such as `.` or `#`";
                return Err(source.error_at(symbol, message));
            }
        }
        Ok(())
    }
}
