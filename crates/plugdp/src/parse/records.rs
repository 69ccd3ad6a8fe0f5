//! Splits delimited text into records and fields.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};
use plugdp_core::error::Result;

use super::context::Context;
use super::decimal::is_number;
use crate::board::{Board, cell_limit_error};
use crate::text::SEPARATORS;

/// The number of leading lines from which the separator and the format are detected.
pub const SAMPLE_LINE_COUNT: usize = 1000;

/// A sample has fewer lines if they exceed this length.
pub const MAX_SAMPLE_BYTES: usize = 1 << 18;

/// The maximum number of fields in a record, which bounds its memory. A row of a grid may be the whole board.
const MAX_FIELD_COUNT: usize = Board::MAX_CELLS + 1;

/// The maximum number of fields that are read without a check of the memory limit.
const MAX_PLAIN_FIELD_COUNT: usize = 64;

/// The maximum length in bytes of a Python tuple or dictionary that is read as one field.
pub const MAX_BRACKETED_BYTES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// The field as written: a substring of the source.
    pub raw: &'a str,
    /// The field without quotes and surrounding whitespace.
    pub text: Cow<'a, str>,
}

impl Field<'_> {
    pub fn is_quoted(&self) -> bool {
        self.raw.starts_with('"')
    }
}

/// Reads CSV with any separator, or fields separated by runs of whitespace.
///
/// A Python tuple or dictionary, as NetworkX writes it without quotes, is one field.
pub struct RecordReader<'a, 's> {
    context: &'s Context<'a>,
    remaining: &'a str,
    separator: Option<char>,
    /// Built on the first quoted field.
    csv_reader: Option<Box<csv_core::Reader>>,
}

impl<'a, 's> RecordReader<'a, 's> {
    /// `text` must be a substring of the source. With no `separator`, whitespace separates.
    pub fn new(context: &'s Context<'a>, text: &'a str, separator: Option<char>) -> Self {
        Self { context, remaining: text, separator, csv_reader: None }
    }

    pub fn remaining(&self) -> &'a str {
        self.remaining
    }

    /// Consumes the next line, and returns it without its terminator.
    pub fn take_line(&mut self) -> &'a str {
        let (line, rest) = split_first_line(self.remaining);
        self.remaining = rest;
        line
    }

    /// Replaces `fields` by the next record, or returns false at the end of the text.
    pub fn read_record(&mut self, fields: &mut Vec<Field<'a>>) -> Result<bool> {
        fields.clear();
        if self.remaining.is_empty() {
            return Ok(false);
        }
        if self.try_read_plain_record(fields) {
            return Ok(true);
        }
        fields.clear();
        loop {
            self.skip_padding();
            let is_at_line_end = self.remaining.is_empty() || self.remaining.starts_with('\n');
            if self.separator.is_some() || !is_at_line_end {
                if fields.len() == MAX_FIELD_COUNT {
                    return Err(cell_limit_error());
                }
                if fields.len() == fields.capacity() {
                    // The vector is about to double, and a quoted field has an allocation of its own.
                    self.context.check_memory(4 * size_of_val(&fields[..]))?;
                }
                fields.push(self.read_field()?);
                self.skip_padding();
            }
            if self.remaining.is_empty() || self.remaining.starts_with('\n') {
                self.remaining = self.remaining.trim_prefix('\n');
                return Ok(true);
            }
            if self.separator.is_some() {
                self.remaining = &self.remaining[1..];
            }
        }
    }

    /// The fast path of [`Self::read_record`], for a short record without padding, quotes, brackets, empty fields or
    /// non-ASCII text. On any other record it consumes nothing and returns false, though it may have added `fields`.
    fn try_read_plain_record(&mut self, fields: &mut Vec<Field<'a>>) -> bool {
        let delimiter = self.separator.unwrap_or(' ') as u8;
        let is_field_end = |byte: u8| byte == delimiter || !(b')'..=b'z').contains(&byte);
        let mut text = self.remaining;
        while fields.len() < MAX_PLAIN_FIELD_COUNT
            && let Some(length @ 1..) = text.bytes().position(is_field_end)
        {
            let (raw, rest) = text.split_at(length);
            fields.push(Field { raw, text: Cow::Borrowed(raw) });
            let terminator_length = match rest.as_bytes() {
                [byte, ..] if *byte == delimiter => {
                    text = &rest[1..];
                    continue;
                }
                [b'\n', ..] => 1,
                [b'\r', b'\n', ..] => 2,
                _ => break,
            };
            self.remaining = &rest[terminator_length..];
            return true;
        }
        false
    }

    fn is_padding(&self, character: char) -> bool {
        character.is_whitespace() && character != '\n' && Some(character) != self.separator
    }

    fn skip_padding(&mut self) {
        self.remaining = self.remaining.trim_start_matches(|character| self.is_padding(character));
    }

    fn is_field_end(&self, character: char) -> bool {
        self.separator
            .map_or(character.is_whitespace(), |separator| character == separator || character == '\n')
    }

    fn starts_with_field_end(&self, text: &str) -> bool {
        let mut characters =
            text.chars().skip_while(|&character| self.separator.is_some() && self.is_padding(character));
        characters.next().is_none_or(|character| self.is_field_end(character))
    }

    /// Reads up to, but not including, the separator or line terminator.
    fn read_field(&mut self) -> Result<Field<'a>> {
        let text = self.remaining;
        let bracketed_length = match text.as_bytes().first() {
            Some(b'"') => return self.read_quoted_field(),
            Some(b'(' | b'{') => {
                measure_bracketed(text).filter(|&length| self.starts_with_field_end(&text[length..]))
            }
            _ => None,
        };
        let length = bracketed_length
            .or_else(|| text.find(|character| self.is_field_end(character)))
            .unwrap_or(text.len());
        let (raw, rest) = text.split_at(length);
        self.remaining = rest;
        Ok(Field { raw, text: Cow::Borrowed(raw.trim_end()) })
    }

    fn read_quoted_field(&mut self) -> Result<Field<'a>> {
        let text = self.remaining;
        let delimiter = self.separator.unwrap_or(' ') as u8;
        // The reader takes one delimiter, so it is shown only the field when any whitespace may end that.
        let input = match self.separator {
            Some(_) => text,
            None => &text[..measure_quoted(text)],
        };
        let reader = self.csv_reader.get_or_insert_with(|| {
            Box::new(ReaderBuilder::new().delimiter(delimiter).terminator(Terminator::Any(b'\n')).build())
        });
        reader.reset();

        let mut unquoted = Vec::new();
        let mut length = 0;
        loop {
            let mut chunk = [0; 256];
            let (result, read_count, written_count) =
                reader.read_field(&input.as_bytes()[length..], &mut chunk);
            unquoted.extend_from_slice(&chunk[..written_count]);
            length += read_count;
            if !matches!(result, ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull) {
                // The reader also consumes the terminator, if there is one.
                length -= usize::from(read_count > 0);
                break;
            }
        }
        let (raw, rest) = text.split_at(length);
        // CSV readers accept a stray quote, and then take the following records for part of this field.
        if !raw.trim_end().ends_with('"') || raw.matches('"').count() % 2 == 1 {
            let message = "this quote is not closed at the end of a field; close it, and write a quote within it as \"\"";
            return Err(self.context.source.error_at(text, message));
        }
        self.remaining = rest;
        Ok(Field { raw, text: Cow::Owned(String::from_utf8_lossy(&unquoted).trim().into()) })
    }
}

/// The first line of `text` without its terminator, and the lines after it.
pub fn split_first_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_once('\n').unwrap_or((text, &text[text.len()..]));
    (line.trim_suffix('\r'), rest)
}

/// The length of `text` up to the first whitespace outside quotes.
fn measure_quoted(text: &str) -> usize {
    let mut is_quoted = false;
    let is_end = |character: char| {
        is_quoted ^= character == '"';
        !is_quoted && character.is_whitespace()
    };
    text.find(is_end).unwrap_or(text.len())
}

/// The length of the balanced brackets at the start of `text`, if they close on the same line.
fn measure_bracketed(text: &str) -> Option<usize> {
    // A field that opens a bracket again before this one closes ends the search, which keeps reading linear.
    const MAX_DEPTH: usize = 8;
    let mut depth = 0;
    let mut quote = None;
    for (offset, byte) in text.bytes().enumerate().take(MAX_BRACKETED_BYTES) {
        match (quote, byte) {
            (_, b'\n') => return None,
            (Some(opening), _) if byte == opening => quote = None,
            (Some(_), _) => {}
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') if depth == MAX_DEPTH => return None,
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') if depth == 1 => return Some(offset + 1),
            (None, b')' | b']' | b'}') => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The separator that splits the most of `lines`, unless whitespace splits more. A title, a name or a note may
/// contain another one.
pub fn detect_separator<'a>(lines: impl Iterator<Item = &'a str>) -> Option<char> {
    let mut sample_bytes = 0;
    let is_in_sample = |line: &&str| {
        let has_room = sample_bytes < MAX_SAMPLE_BYTES;
        sample_bytes += line.len();
        has_room
    };
    let lines: Vec<&str> = lines.take(SAMPLE_LINE_COUNT).take_while(is_in_sample).map(str::trim).collect();
    let is_split_by = |line: &str, separator: char| {
        has_bare_character(line, |character| character == separator)
            && !(separator == ',' && has_only_decimal_comma(line))
    };
    let count_split = |separator| lines.iter().filter(|line| is_split_by(line, separator)).count();
    let (split_count, separator) = SEPARATORS
        .into_iter()
        .rev()
        .map(|separator| (count_split(separator), separator))
        .max_by_key(|entry| entry.0)?;
    let spaced_count = lines
        .iter()
        .filter(|line| !is_split_by(line, separator) && has_bare_character(line, char::is_whitespace))
        .count();
    (split_count >= spaced_count.max(1)).then_some(separator)
}

/// Whether a character of `line` outside quotes and brackets satisfies `predicate`.
fn has_bare_character(line: &str, predicate: impl Fn(char) -> bool) -> bool {
    let mut is_quoted = false;
    let mut depth = 0_usize;
    line.chars().any(|character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '(' | '{' if !is_quoted => depth += 1,
            ')' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        !is_quoted && depth == 0 && predicate(character)
    })
}

/// Whether `line` has the form `a b 1,5`.
fn has_only_decimal_comma(line: &str) -> bool {
    let is_last_number = |word: &str| line.ends_with(word) && word.contains(',') && is_number(word);
    line.split_whitespace().nth(2).is_some_and(is_last_number) && line.matches(',').count() == 1
}
