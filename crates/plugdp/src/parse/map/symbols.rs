//! What the symbols of a map mean.

use plugdp_core::error::{Error, Message, Parameter, Result};
use plugdp_core::message;

use crate::board::Feature;
use crate::parse::options::MapFormat;
use crate::text::ambiguity_error;

pub fn ambiguous_mask_error() -> Error {
    ambiguity_error(message![
        "a map of only 0s and 1s is ambiguous; say which is a wall with ",
        Parameter::Blocked.with_text("0"),
        ", ",
        Parameter::Blocked.with_text("1"),
        " or ",
        Parameter::Blocked.with_text("none")
    ])
}

/// What each symbol means. `None` is a plain open cell.
pub struct SymbolTable {
    /// The user's own symbols, which come before the defaults.
    custom: Vec<(char, Option<Feature>)>,
    defaults: Vec<(char, Option<Feature>)>,
    is_case_sensitive: bool,
}

impl SymbolTable {
    pub fn new(format: &MapFormat) -> Result<Self> {
        let defaults =
            vec![('S', Some(Feature::Start)), ('E', Some(Feature::End)), ('T', Some(Feature::End))];
        let mut table = Self { custom: Vec::new(), defaults, is_case_sensitive: format.accepts_any_symbol() };
        let options = [
            (&format.open, '.', None),
            (&format.blocked, '#', Some(Feature::Blocked)),
            (&format.required, 'o', Some(Feature::Required)),
        ];
        for (symbols, default, meaning) in options {
            let Some(symbols) = symbols else {
                table.defaults.push((default, meaning));
                continue;
            };
            if symbols.trim().is_empty() {
                return Err(Error::input("a blank cannot be a symbol; give a visible one, or the word none"));
            }
            for symbol in symbols.chars().filter(|symbol| symbols != "none" && !symbol.is_whitespace()) {
                if table
                    .custom
                    .iter()
                    .any(|&(other, other_meaning)| other == symbol && other_meaning != meaning)
                {
                    return Err(Error::input(format!(
                        "`{symbol}` is given two meanings; name it in one option only"
                    )));
                }
                table.custom.push((symbol, meaning));
            }
        }
        table.defaults.retain(|(symbol, _)| !(format.accepts_any_symbol() && symbol.is_alphabetic()));
        Ok(table)
    }

    /// The symbols that the user chose.
    pub fn custom_symbols(&self) -> String {
        self.custom.iter().map(|&(symbol, _)| symbol).collect()
    }

    /// Completes the table for a map of 0s and 1s: the digit that no option names is the opposite of the one that is named.
    pub fn define_mask_digits(&mut self, format: &MapFormat) -> Result<()> {
        let other = match (self.lookup("0").or(self.lookup("1")), format.blocked.as_deref()) {
            (Some(Some(Feature::Blocked)), _) | (_, Some("none")) => None,
            (Some(None), _) => Some(Feature::Blocked),
            _ => return Err(ambiguous_mask_error()),
        };
        self.defaults.extend([('0', other), ('1', other)]);
        Ok(())
    }

    /// The meaning of a symbol. One that is repeated to line up with longer terminals, as `..`, is the same.
    pub fn lookup(&self, text: &str) -> Option<Option<Feature>> {
        let symbol = text.chars().next().filter(|&first| text.chars().all(|other| other == first))?;
        if symbol.is_alphanumeric() && symbol != '0' && text.len() > symbol.len_utf8() {
            return None;
        }
        let mut all_symbols = self.custom.iter().chain(&self.defaults);
        let exact = self.custom.iter().find(|(known, _)| *known == symbol);
        let found = exact.or_else(|| {
            all_symbols.find(|(known, _)| {
                *known == symbol || (!self.is_case_sensitive && known.eq_ignore_ascii_case(&symbol))
            })
        });
        found.map(|&(_, meaning)| meaning)
    }

    pub fn describe_unknown(&self, text: &str) -> Message {
        let example = |meaning, name| {
            let mut symbols = self.custom.iter().chain(&self.defaults).map(|(symbol, _)| symbol.to_string());
            symbols
                .find(|symbol| self.lookup(symbol) == Some(meaning))
                .map(|symbol| format!("`{symbol}` for {name}, "))
        };
        let examples =
            [(None, "open"), (Some(Feature::Blocked), "blocked"), (Some(Feature::Required), "required")];
        let examples: String =
            examples.into_iter().filter_map(|(meaning, name)| example(meaning, name)).collect();
        let text = text.escape_debug();
        message![
            format!("unknown cell `{text}`; use {examples}or name it with "),
            Parameter::Open,
            ", ",
            Parameter::Blocked,
            " or ",
            Parameter::Required
        ]
    }
}
