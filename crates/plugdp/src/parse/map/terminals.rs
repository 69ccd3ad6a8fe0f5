//! The pairs of terminals on a map.

use std::collections::BTreeMap;

use plugdp_core::error::{Parameter, Result};
use plugdp_core::message;

use crate::parse::context::Context;
use crate::parse::options::Format;
use crate::text::Source;

/// The separator characters that are terminals in `text`. Puzzles with many pairs run out of letters, and a true
/// separator would occur in every row.
pub fn find_separator_terminals(text: &str) -> String {
    let is_terminal = |&character: &char| {
        let rows = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.contains(' '));
        let occurrence_count: usize = rows.clone().map(|row| row.matches(character).count()).sum();
        occurrence_count == 2 && rows.clone().any(|row| !row.contains(character))
    };
    [',', ';', '"'].into_iter().filter(is_terminal).collect()
}

#[derive(Default)]
pub struct Terminals<'a> {
    pairs: BTreeMap<&'a str, Pair<'a>>,
}

struct Pair<'a> {
    index: usize,
    occurrence_count: usize,
    /// The first three occurrences, as substrings of the source.
    occurrences: Vec<&'a str>,
}

impl<'a> Terminals<'a> {
    /// Records an occurrence of `symbol`, and returns the index of its pair.
    pub fn insert(&mut self, symbol: &'a str) -> usize {
        let index = self.pairs.len();
        let pair =
            self.pairs.entry(symbol).or_insert(Pair { index, occurrence_count: 0, occurrences: Vec::new() });
        pair.occurrence_count += 1;
        if pair.occurrence_count <= 3 {
            pair.occurrences.push(symbol);
        }
        pair.index
    }

    /// The symbol of each pair, by index.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.pairs.len()];
        for (&name, pair) in &self.pairs {
            names[pair.index] = name.into();
        }
        names
    }

    /// Fails unless every symbol occurs twice.
    pub fn check_paired(&self, source: &Source) -> Result<()> {
        let unpaired = self.pairs.iter().filter(|(_, pair)| pair.occurrence_count != 2);
        let Some((name, pair)) =
            unpaired.max_by_key(|(_, pair)| (pair.occurrence_count, usize::MAX - pair.index))
        else {
            return Ok(());
        };
        let mut message = match pair.occurrence_count {
            1 => message![format!(
                "terminal `{name}` appears once; give it a partner, in the same letter case"
            )],
            count => message![
                format!(
                    "`{name}` appears {count} times, but a terminal appears twice; if it marks an empty \
                     cell, add "
                ),
                Parameter::Open.with_text(name)
            ],
        };
        if self.pairs.keys().all(|name| name.parse::<u64>().is_ok()) {
            message = message.append("; for weights, add ").append(Format::Grid.to_argument());
        } else if !is_alphanumeric(name) {
            message = message.append("; if a blocked one, add ").append(Parameter::Blocked.with_text(name));
        }
        Err(source.error_at(pair.occurrences[pair.occurrences.len() - 1], message))
    }

    /// Fails if a punctuation mark that occurs twice could as well be two blocked cells. `blocked_cells` are the
    /// first three occurrences of `#`.
    pub fn check_punctuation(&self, context: &Context, blocked_cells: &[&'a str]) -> Result<()> {
        let mut marks = self.pairs.iter().filter(|(name, _)| !is_alphanumeric(name));
        let symbol = match (marks.next(), marks.next(), blocked_cells) {
            _ if context.options.blocked.is_some() => return Ok(()),
            (Some(_), _, &[first, _]) => first,
            (Some((&"*", pair)), None, []) => pair.occurrences[0],
            _ => return Ok(()),
        };
        let message = message![
            format!("the two `{symbol}` could be blocked cells or a pair of terminals; add "),
            Parameter::Blocked.with_text(symbol),
            " or ",
            Parameter::Blocked.with_text("none")
        ];
        Err(context.source.ambiguity_at(symbol, message))
    }
}

fn is_alphanumeric(symbol: &str) -> bool {
    symbol.chars().all(char::is_alphanumeric)
}
