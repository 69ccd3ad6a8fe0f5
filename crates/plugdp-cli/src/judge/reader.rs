//! A tokeniser for judge inputs. Each `expected` parameter describes the next token, for error messages.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use plugdp::Board;

use super::grid::Grid;

#[derive(Debug)]
pub struct ParseError {
    /// In bytes from the start of the input.
    pub offset: usize,
    pub message: String,
}

#[derive(Clone)]
pub struct Reader<'a> {
    text: &'a str,
    /// The unread suffix of `text`.
    remaining: &'a str,
    last_token_offset: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, remaining: text, last_token_offset: 0 }
    }

    pub fn next_token_offset(&self) -> usize {
        self.text.len() - self.remaining.trim_start().len()
    }

    pub fn is_at_eof(&self) -> bool {
        self.remaining.trim_start().is_empty()
    }

    /// Whether only whitespace follows the last token on its line.
    pub fn is_at_line_end(&self) -> bool {
        let mut characters = self.remaining.chars();
        characters
            .find(|&character| is_line_end(character) || !character.is_whitespace())
            .is_none_or(is_line_end)
    }

    /// An error at the last token.
    pub fn make_error(&self, message: String) -> ParseError {
        ParseError { offset: self.last_token_offset, message }
    }

    /// An error for `token`, the last one read, which does not match `expected`.
    pub fn make_mismatch_error(&self, token: &str, expected: &str) -> ParseError {
        let excerpt: String = token.chars().take(30).flat_map(char::escape_debug).collect();
        self.make_error(format!("expected {expected}, and found `{excerpt}`"))
    }

    /// Skips whitespace, and reads up to the first delimiter.
    fn read_until(
        &mut self,
        expected: &str,
        is_delimiter: impl Fn(char) -> bool,
    ) -> Result<&'a str, ParseError> {
        let remaining = self.remaining.trim_start();
        if remaining.is_empty() {
            let message = format!("the input ends where {expected} should be; it may be truncated");
            return Err(ParseError { offset: self.text.trim_end().len(), message });
        }
        self.last_token_offset = self.text.len() - remaining.len();
        let (token, suffix) = remaining.split_at(remaining.find(is_delimiter).unwrap_or(remaining.len()));
        self.remaining = suffix;
        Ok(token.trim_end())
    }

    pub fn read_token(&mut self, expected: &str) -> Result<&'a str, ParseError> {
        self.read_until(expected, char::is_whitespace)
    }

    /// Reads the rest of the current line or, if that is blank, the next non-blank line.
    pub fn read_line(&mut self, expected: &str) -> Result<&'a str, ParseError> {
        self.read_until(expected, is_line_end)
    }

    pub fn read_number<T: FromStr + PartialOrd + Display>(
        &mut self,
        expected: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, ParseError> {
        let token = self.read_token(expected)?;
        match token.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => {
                let expected = format!("{expected}, from {} to {}", range.start(), range.end());
                Err(self.make_mismatch_error(token, &expected))
            }
        }
    }

    /// Reads the numbers of rows and of columns.
    pub fn read_size(&mut self) -> Result<(usize, usize), ParseError> {
        let rows = self.read_number("the number of rows", 1..=Board::MAX_CELLS)?;
        let cols = self.read_number("the number of columns", 1..=Board::MAX_CELLS / rows)?;
        Ok((rows, cols))
    }

    /// Reads a grid of `symbols`, in either case, with one token per row.
    pub fn read_map(&mut self, rows: usize, cols: usize, symbols: &str) -> Result<Grid<char>, ParseError> {
        let expected = format!("a row of {cols} of the symbols {symbols}");
        let mut values = Vec::new();
        for _ in 0..rows {
            let token = self.read_token(&expected)?;
            let row = token.chars().map(|symbol| symbol.to_ascii_uppercase());
            if token.len() != cols || !row.clone().all(|symbol| symbols.contains(symbol)) {
                return Err(self.make_mismatch_error(token, &expected));
            }
            values.extend(row);
        }
        Ok(Grid { rows, cols, values })
    }

    /// Reads a grid of numbers. Rows may share a line or span several, but a row that spans lines and ends in the
    /// middle of one indicates a missing or extra number.
    pub fn read_number_grid(
        &mut self,
        rows: usize,
        cols: usize,
        range: RangeInclusive<i64>,
    ) -> Result<Grid<i64>, ParseError> {
        let mut values = Vec::new();
        for _ in 0..rows {
            let offset = self.next_token_offset();
            for _ in 0..cols {
                values.push(self.read_number("a cell's number", range.clone())?);
            }
            if !self.is_at_line_end() && self.text[offset..self.last_token_offset].contains(is_line_end) {
                let message = format!("a row has {cols} numbers, and this one has more or fewer");
                return Err(ParseError { offset, message });
            }
        }
        Ok(Grid { rows, cols, values })
    }

    /// Reads `bit_count` binary digits, with or without whitespace between them.
    pub fn read_bits(&mut self, expected: &str, bit_count: usize) -> Result<Vec<bool>, ParseError> {
        let mut bits = Vec::new();
        while bits.len() < bit_count {
            let token = self.read_token(expected)?;
            bits.extend(token.chars().map(|digit| digit == '1'));
            if bits.len() > bit_count || token.contains(|digit| digit != '0' && digit != '1') {
                return Err(
                    self.make_mismatch_error(token, &format!("{expected}, {bit_count} digits 0 or 1 in all"))
                );
            }
        }
        Ok(bits)
    }
}

/// Formats the byte `offset` in `text` as `line:column`, both from 1.
pub fn format_position(text: &str, offset: usize) -> String {
    let prefix = text[..offset].replace("\r\n", "\n");
    let line = prefix.matches(is_line_end).count() + 1;
    let column = prefix.chars().rev().take_while(|&character| !is_line_end(character)).count() + 1;
    format!("{line}:{column}")
}

fn is_line_end(character: char) -> bool {
    character == '\n' || character == '\r'
}
