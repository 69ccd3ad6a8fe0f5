//! GML: nested lists of keys and values, with one `graph` of `node` and `edge` lists.

use std::borrow::Cow;

use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;

use super::attributes::{X_NAMES, Y_NAMES};
use super::builder::GraphBuilder;
use crate::text::{Source, to_nfc};

/// Whether the lines open a `graph` list, with its bracket on the same line or the next.
pub fn is_declared<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> bool {
    let next_lines = lines.clone().skip(1).chain([""]);
    lines.zip(next_lines).any(|(line, next_line)| match line.strip_prefix("graph").map(str::trim_start) {
        Some("") => next_line.starts_with('['),
        rest => rest.is_some_and(|rest| rest.starts_with('[')),
    })
}

pub fn parse_gml<'a>(builder: &mut GraphBuilder<'_, 'a>, text: &'a str) -> Result<()> {
    let mut lexer = Lexer { source: &builder.context.source, remaining: text };
    let mut graph_list = None;
    while let Some((key, value)) = lexer.next_entry(false)? {
        if key == "graph" && value == "[" && graph_list.replace(lexer).is_some() {
            return Err(builder.error_at(key, "a second graph; give one in each file"));
        }
        lexer.skip_value(value)?;
    }
    let graph_list = graph_list.ok_or_else(|| {
        Error::input(message!["there is no `graph [`; give GML, or another ", Parameter::Format])
    })?;
    builder.graph.has_generated_names = true;
    // An edge may precede its endpoints, or the key `directed`, so the nodes take a pass of their own.
    parse_elements(builder, graph_list, "node", parse_node)?;
    parse_elements(builder, graph_list, "edge", parse_edge)
}

/// Calls `parse_element` on each list called `name`, with its key, and a lexer that it must advance past the list.
fn parse_elements<'s, 'a>(
    builder: &mut GraphBuilder,
    mut lexer: Lexer<'s, 'a>,
    name: &str,
    parse_element: fn(&mut GraphBuilder, &mut Lexer<'s, 'a>, &'a str) -> Result<()>,
) -> Result<()> {
    while let Some((key, value)) = lexer.next_entry(true)? {
        match (key, value) {
            ("directed", _) if value != "[" => builder.is_directed_by_default = decode_string(value) != "0",
            (_, "[") if key == name => parse_element(builder, &mut lexer, key)?,
            _ => lexer.skip_value(value)?,
        }
    }
    Ok(())
}

fn parse_node<'a>(builder: &mut GraphBuilder, lexer: &mut Lexer<'_, 'a>, node_key: &'a str) -> Result<()> {
    let vertex = builder.graph.vertex_count();
    let mut id = None;
    let mut coordinates = [None; 2];
    while let Some((key, value)) = lexer.next_entry(true)? {
        match (key, value) {
            ("graphics", "[") => {
                while let Some((key, value)) = lexer.next_entry(true)? {
                    if let Some(axis) = ["x", "y"].iter().position(|&name| name == key) {
                        coordinates[axis] = value.parse().ok();
                    }
                    lexer.skip_value(value)?;
                }
            }
            (_, "[") => lexer.skip_value(value)?,
            ("id", _) => set_once(builder, &mut id, key, value)?,
            ("label", _) => builder.graph.labels.push((vertex as u32, decode_string(value).into_owned())),
            _ if X_NAMES.iter().any(|name| name.eq_ignore_ascii_case(key)) => {
                coordinates[0] = value.parse().ok()
            }
            _ if Y_NAMES.iter().any(|name| name.eq_ignore_ascii_case(key)) => {
                coordinates[1] = value.parse().ok().map(|y: f64| -y)
            }
            _ => builder.vertex_attributes.set_attribute(
                key,
                vertex,
                decode_string(value).trim(),
                lexer.source,
                value,
            )?,
        }
    }
    let id = id.ok_or_else(|| builder.error_at(node_key, "this node has no `id`; add one"))?;
    builder.declare_vertex(&decode_string(id), id)?;
    builder.push_point(coordinates[0].zip(coordinates[1]).map(<[f64; 2]>::from));
    Ok(())
}

fn parse_edge<'a>(builder: &mut GraphBuilder, lexer: &mut Lexer<'_, 'a>, edge_key: &'a str) -> Result<()> {
    let edge = builder.graph.edges.len();
    let mut ids = [None; 2];
    let mut is_directed = None;
    while let Some((key, value)) = lexer.next_entry(true)? {
        match (key, value) {
            (_, "[") => lexer.skip_value(value)?,
            ("source", _) => set_once(builder, &mut ids[0], key, value)?,
            ("target", _) => set_once(builder, &mut ids[1], key, value)?,
            ("directed", _) => is_directed = Some(decode_string(value) != "0"),
            _ => builder.edge_attributes.set_attribute(
                key,
                edge,
                decode_string(value).trim(),
                lexer.source,
                value,
            )?,
        }
    }
    let [Some(source_id), Some(target_id)] = ids else {
        return Err(builder.error_at(edge_key, "this edge lacks its `source` or its `target`; add it"));
    };
    let [source, target] =
        [source_id, target_id].map(|id| builder.find_declared_vertex(&decode_string(id), id));
    builder.record_direction(is_directed, edge_key)?;
    builder.add_edge([source?, target?]).map(drop)
}

fn set_once<'a>(builder: &GraphBuilder, slot: &mut Option<&'a str>, key: &str, value: &'a str) -> Result<()> {
    slot.replace(value)
        .map_or(Ok(()), |_| Err(builder.error_at(key, format!("a second `{key}` in one list; keep one"))))
}

/// Removes the quotes of a string, and expands the character references that writers use.
fn decode_string(value: &str) -> Cow<'_, str> {
    let text = value.strip_circumfix('"', '"').unwrap_or(value);
    let Some((prefix, rest)) = text.split_once('&') else { return text.into() };
    let mut decoded = String::from(prefix);
    for part in rest.split('&') {
        let reference =
            part.split_once(';').and_then(|(name, suffix)| Some((decode_reference(name)?, suffix)));
        let (character, suffix) = reference.unwrap_or(('&', part));
        decoded.push(character);
        decoded.push_str(suffix);
    }
    to_nfc(&decoded).into_owned().into()
}

fn decode_reference(name: &str) -> Option<char> {
    let code = match name {
        "amp" => return Some('&'),
        "quot" => return Some('"'),
        "apos" => return Some('\''),
        "lt" => return Some('<'),
        "gt" => return Some('>'),
        _ => name.strip_prefix('#')?,
    };
    char::from_u32(
        code.strip_prefix('x').map_or(code.parse(), |digits| u32::from_str_radix(digits, 16)).ok()?,
    )
}

#[derive(Clone, Copy)]
struct Lexer<'s, 'a> {
    source: &'s Source<'s>,
    remaining: &'a str,
}

impl<'a> Lexer<'_, 'a> {
    /// A bracket, a string with its quotes, or a word.
    fn next_token(&mut self) -> Result<Option<&'a str>> {
        let mut text = self.remaining.trim_start();
        while text.starts_with('#') {
            text = text[text.find('\n').unwrap_or(text.len())..].trim_start();
        }
        let length = match text.as_bytes().first() {
            None => return Ok(None),
            Some(b'[' | b']') => 1,
            Some(b'"') => {
                2 + text[1..]
                    .find('"')
                    .ok_or_else(|| self.source.error_at(text, "this quote is not closed; close it"))?
            }
            Some(_) => text
                .find(|character: char| character.is_whitespace() || matches!(character, '[' | ']' | '"'))
                .unwrap_or(text.len()),
        };
        self.remaining = &text[length..];
        Ok(Some(&text[..length]))
    }

    fn expect_token(&mut self) -> Result<&'a str> {
        self.next_token()?.ok_or_else(|| {
            self.source.error_at(self.remaining, "the text ends within a list; the file may be truncated")
        })
    }

    /// The next key and the first token of its value. Returns `None` at the end of the list, or of the text.
    fn next_entry(&mut self, is_in_list: bool) -> Result<Option<(&'a str, &'a str)>> {
        let key = if is_in_list {
            Some(self.expect_token()?).filter(|&token| token != "]")
        } else {
            self.next_token()?
        };
        let Some(key) = key else { return Ok(None) };
        if !key.starts_with(|character: char| character.is_alphabetic() || character == '_') {
            return Err(self
                .source
                .error_at(key, "a GML key is expected here; quote a value that has a space"));
        }
        match self.expect_token()? {
            "]" => Err(self.source.error_at(key, format!("the key `{key}` has no value; add one"))),
            value => Ok(Some((key, value))),
        }
    }

    /// Consumes the rest of the value that begins with `first_token`.
    fn skip_value(&mut self, first_token: &str) -> Result<()> {
        let mut depth = usize::from(first_token == "[");
        while depth > 0 {
            match self.expect_token()? {
                "[" => depth += 1,
                "]" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}
