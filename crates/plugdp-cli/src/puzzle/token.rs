//! Substrings of the input that know their position.

use plugdp::Error;

/// The most characters of a token that an error quotes.
const MAX_QUOTED_LEN: usize = 20;

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub line: &'a str,
    pub line_number: usize,
}

impl<'a> Token<'a> {
    /// The token for `text`, which must be a substring of the same line.
    pub fn with_text(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    /// The empty token that follows this one.
    pub fn to_end(self) -> Self {
        self.with_text(&self.text[self.text.len()..])
    }

    pub fn quote(self) -> String {
        let len = self.text.floor_char_boundary(MAX_QUOTED_LEN);
        format!("`{}{}`", &self.text[..len], if len < self.text.len() { "…" } else { "" })
    }

    /// An input error at the start of this token.
    pub fn make_error(self, message: impl Into<String>) -> Error {
        let offset = self.text.as_ptr().addr() - self.line.as_ptr().addr();
        Error::input(message.into()).at(self.line_number, self.line[..offset].chars().count() + 1)
    }
}
