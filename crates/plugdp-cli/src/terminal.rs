//! Diagnostics on standard error.

use std::io::{self, Write};

/// Prints `line`, which may quote file names and arguments. A write error has nowhere to be reported.
pub fn print_to_stderr(line: &str) {
    let _ = writeln!(io::stderr(), "{}", escape_control_characters(line));
}

/// Replaces each character that a terminal would interpret with its escape sequence, such as `\u{1b}`.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_debug());
        } else {
            escaped.push(character);
        }
    }
    escaped
}
