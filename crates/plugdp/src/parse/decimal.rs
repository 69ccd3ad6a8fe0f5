//! The syntax of numbers, with decimal points or decimal commas.

use std::borrow::Cow;

use plugdp_core::error::Result;

use crate::text::ambiguity_error;

const SIGNS: [char; 3] = ['-', '−', '+'];

/// Whether `text` is a finite decimal number, with either decimal mark and an optional exponent.
pub fn is_number(text: &str) -> bool {
    let (integer_length, rest) = skip_digits(text.trim_prefix(SIGNS).as_bytes());
    let (fraction_length, rest) = match rest {
        [b'.' | b',', fraction @ ..] => skip_digits(fraction),
        _ => (0, rest),
    };
    let has_valid_exponent = match rest {
        [] => true,
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => {
            matches!(skip_digits(exponent), (1.., []))
        }
        _ => false,
    };
    integer_length + fraction_length > 0 && has_valid_exponent
}

/// The number of leading digits, and the bytes after them.
fn skip_digits(bytes: &[u8]) -> (usize, &[u8]) {
    let length = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (length, &bytes[length..])
}

/// Whether `text` is what spreadsheets, data frames and languages write for a missing value.
pub fn is_missing_value(text: &str) -> bool {
    const WORDS: [&str; 11] =
        ["NA", "<NA>", "N/A", "#N/A", "NaN", "inf", "-inf", "null", "None", "nil", "missing"];
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
        || (text.starts_with('#') && text.ends_with(['!', '?']))
}

/// The decimal mark of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DecimalMark(char);

impl DecimalMark {
    pub const POINT: Self = Self('.');

    /// The first mark in `numbers` that cannot be a thousands separator, or else the usual one for `separator`.
    pub fn detect<'a>(numbers: impl Iterator<Item = &'a str>, separator: Option<char>) -> Self {
        let mut unambiguous = numbers.filter(|text| !could_have_thousands(text)).filter_map(find_mark);
        Self(unambiguous.next().unwrap_or(if separator == Some(';') { ',' } else { '.' }))
    }

    /// Fails if `text` is a number with the other mark.
    pub fn check(self, text: &str) -> Result<()> {
        let is_other_mark = |byte| matches!(byte, b'.' | b',') && char::from(byte) != self.0;
        if !text.bytes().any(is_other_mark) || !is_number(text) {
            return Ok(());
        }
        Err(ambiguity_error(format!(
            "`{text}` could have a decimal mark or a thousands separator; use one decimal mark throughout, and no separator"
        )))
    }

    /// Converts a number to a decimal point. Any other text is returned unchanged.
    pub fn convert_to_point(self, text: &str) -> Result<Cow<'_, str>> {
        self.check(text)?;
        Ok(if find_mark(text) == Some(',') { text.replace(',', ".").into() } else { text.into() })
    }
}

fn find_mark(text: &str) -> Option<char> {
    text.bytes().find(|byte| matches!(byte, b'.' | b',')).filter(|_| is_number(text)).map(char::from)
}

fn could_have_thousands(text: &str) -> bool {
    text.trim_prefix(SIGNS).split_once(['.', ',']).is_some_and(|(integer, fraction)| {
        let is_group = fraction.len() == 3 && fraction.bytes().all(|byte| byte.is_ascii_digit());
        is_group && (1..=3).contains(&integer.len()) && integer != "0"
    })
}
