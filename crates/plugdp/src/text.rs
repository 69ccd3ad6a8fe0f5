//! Decodes and normalises input text, and maps its substrings to lines and columns.

use std::borrow::Cow;
use std::cell::Cell;
use std::num::NonZeroU32;

use plugdp_core::error::{Cause, Error, Message, Position, Result};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Field separators, in order of precedence: a file with semicolons may have decimal commas.
pub const SEPARATORS: [char; 3] = [';', '\t', ','];

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Line terminators other than `\n` and `\r\n`.
const RARE_TERMINATORS: [char; 6] = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Decodes UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8], max_bytes: usize) -> Result<Cow<'_, str>> {
    if bytes.len() > max_bytes {
        return Err(Error::too_large(format!(
            "too large: the limit for this file is {} MiB; split it or shorten it",
            max_bytes >> 20
        )));
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed || text.contains('\0') {
        let offset = text.find(['\0', char::REPLACEMENT_CHARACTER]).unwrap_or(0);
        let message = "this is not UTF-8 text; save it as plain text or CSV, in UTF-8";
        return Err(Source::new(&text).error_at(&text[offset..], message));
    }
    Ok(text)
}

pub fn to_nfc(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// Converts `text` to NFC with lines that [`str::lines`] splits, and keeps its line numbers. Removes Excel's
/// `sep=;` hint, and the byte-order marks that concatenated files have at the start of lines.
pub fn normalize_text(text: &str) -> Cow<'_, str> {
    let mut text = text.trim_start_matches(BYTE_ORDER_MARK);
    let first_line = text.split(['\r', '\n']).next().unwrap_or(text);
    if first_line.trim_matches('"').strip_prefix("sep=").is_some_and(|separator| separator.len() == 1) {
        text = &text[first_line.len()..];
    }
    let has_lone_return = text.contains('\r') && text.split('\r').skip(1).any(|rest| !rest.starts_with('\n'));
    let is_rare = |character| character == BYTE_ORDER_MARK || RARE_TERMINATORS[1..].contains(&character);
    let has_rare_character = if text.is_ascii() {
        text.contains('\u{b}') || text.contains('\u{c}')
    } else {
        text.contains(is_rare)
    };
    if !has_lone_return && !has_rare_character {
        return to_nfc(text);
    }
    let mut normalized = String::with_capacity(text.len() + 1);
    for line in text.lines().flat_map(|line| line.trim_end_matches('\r').split(RARE_TERMINATORS)) {
        normalized.push_str(&to_nfc(line.trim_start_matches(BYTE_ORDER_MARK)));
        normalized.push('\n');
    }
    Cow::Owned(normalized)
}

/// An error for a text that has two readings.
pub fn ambiguity_error(message: impl Into<Message>) -> Error {
    Error::input(message).with_cause(Cause::AmbiguousInput)
}

/// The whole text of an input. Parsers pass its substrings around, and it recovers their positions.
pub struct Source<'a> {
    pub text: &'a str,
    /// The latest byte offset located, so that locating ascending offsets takes linear time in total.
    cursor: Cell<(usize, Position)>,
}

impl<'a> Source<'a> {
    const START: (usize, Position) = (0, Position { line: NonZeroU32::MIN, column: 1 });

    pub fn new(text: &'a str) -> Self {
        Self { text, cursor: Cell::new(Self::START) }
    }

    /// The byte offset of `token`, which must be a substring of the text.
    pub fn offset_of(&self, token: &str) -> usize {
        token.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The position of the start of `token`, which must be a substring of the text.
    pub fn locate(&self, token: &str) -> Position {
        let offset = self.offset_of(token);
        let (start, mut position) = match self.cursor.get() {
            cursor @ (start, _) if start <= offset => cursor,
            _ => Self::START,
        };
        for &byte in &self.text.as_bytes()[start..offset] {
            let is_continuation_byte = byte & 0xc0 == 0x80;
            if byte == b'\n' {
                position = Position { line: position.line.saturating_add(1), column: 1 };
            } else if !is_continuation_byte {
                position.column = position.column.saturating_add(1);
            }
        }
        self.cursor.set((offset, position));
        position
    }

    /// An input error at the start of `token`.
    pub fn error_at(&self, token: &str, message: impl Into<Message>) -> Error {
        Error::input(message).at_position(self.locate(token))
    }

    /// An error for a text that has two readings at `token`.
    pub fn ambiguity_at(&self, token: &str, message: impl Into<Message>) -> Error {
        ambiguity_error(message).at_position(self.locate(token))
    }

    /// An input error just past the end of `token`.
    pub fn error_after(&self, token: &str, message: impl Into<Message>) -> Error {
        self.error_at(&token[token.len()..], message)
    }
}
