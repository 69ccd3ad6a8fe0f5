//! The Python dictionary of attributes that NetworkX writes after an edge.

use crate::parse::records::MAX_BRACKETED_BYTES;

/// The keys and values of `text`, as its substrings, if it is a dictionary such as `{'weight': 2}`.
pub fn parse_dictionary(text: &str) -> Option<Vec<(&str, &str)>> {
    let body = text.trim_end().strip_circumfix('{', '}').filter(|body| body.len() < MAX_BRACKETED_BYTES)?;
    let mut quote = None;
    let mut depth = 0_usize;
    let is_top_level_comma = |character| {
        match (quote, character) {
            (Some(opening), _) if character == opening => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return character == ',' && depth == 0,
        }
        false
    };
    let entries = body.split(is_top_level_comma).filter(|entry| !entry.trim().is_empty());
    entries
        .map(|entry| entry.split_once(':').map(|(key, value)| (unwrap_literal(key), unwrap_literal(value))))
        .collect()
}

/// Removes quotes, and a constructor of one argument such as `np.float64(2.5)` or `Decimal('2.5')`.
fn unwrap_literal(text: &str) -> &str {
    let text = text.trim();
    let argument = text.strip_suffix(')').and_then(|call| call.split_once('(')).map(|(_, argument)| argument);
    argument.filter(|argument| !argument.contains(',')).unwrap_or(text).trim_matches(['\'', '"'])
}
