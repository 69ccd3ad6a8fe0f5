//! Reads a file of constraints, each of which is a JSON object.

use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;
use plugdp_core::runtime::memory::MemoryBudget;
use serde::Deserialize;
use serde_json::Value;

use super::definition::Constraint;
use crate::text::decode;

/// The peak memory of reading, for each byte of a file of short constraints.
const BYTES_PER_FILE_BYTE: usize = 26;

/// A constraint as a file has it, where a cell or a count need not be a string.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = r#"an object such as {"cells": [[0, 0], [0, 1]], "count": "1"}"#)]
struct Record {
    #[serde(default)]
    cells: Vec<Value>,
    #[serde(default)]
    edges: Vec<[Value; 2]>,
    count: Option<Value>,
    allowed: Option<Vec<String>>,
}

impl Constraint<String> {
    /// The maximum size of a file of constraints, in bytes.
    pub const MAX_FILE_BYTES: usize = 64 << 20;

    /// Fails unless [`Self::read_all`] can read a file of `byte_count` bytes within `memory`, as in `Settings`.
    #[doc(hidden)]
    pub fn check_file_memory(byte_count: usize, memory: Option<u64>) -> Result<()> {
        MemoryBudget::new(memory, 0).check_memory(byte_count * BYTES_PER_FILE_BYTE, || {
            message!["that is just to read the constraints, so list fewer, or raise ", Parameter::Memory]
        })
    }

    /// The constraints in `bytes`, for [`ProblemSpec::constraints`](crate::ProblemSpec::constraints). Each is a JSON
    /// object, usually on a line of its own, and is named by `file_name` and that line. If the file is one array of such
    /// objects, the name has the index instead.
    ///
    /// ```
    /// # use plugdp::*;
    /// let constraints = Constraint::read_all(br#"{"cells": [[0, 0], [1, 1]], "count": "odd"}"#, "odd.jsonl")?;
    /// let spec = ProblemSpec { constraints, ..ProblemSpec::default() };
    /// assert_eq!(Problem::from_spec(Family::Cells, Board::new(2, 2), spec)?.count()?, 8_u8.into());
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file has no constraint, or anything else.
    pub fn read_all(bytes: &[u8], file_name: &str) -> Result<Vec<Self>> {
        let text = decode(bytes, Self::MAX_FILE_BYTES).map_err(|error| error.in_file(file_name))?;
        let records =
            if text.trim_start().starts_with('[') { read_array(&text) } else { read_sequence(&text) };
        let records = records.map_err(|error| to_input_error(&error).in_file(file_name))?;
        if records.is_empty() {
            return Err(
                Error::input("it has no constraint; write a JSON object on each line").in_file(file_name)
            );
        }
        let to_constraint = |(location, Record { cells, edges, count, allowed })| Self {
            cells: cells.iter().map(to_text).collect(),
            edges: edges.iter().map(|edge| edge.each_ref().map(to_text)).collect(),
            count: count.as_ref().map(to_text),
            allowed,
            name: Some(format!("{file_name}{location}")),
        };
        Ok(records.into_iter().map(to_constraint).collect())
    }
}

/// The elements of one array, each with its location: `[0]`, `[1]` and so on.
fn read_array(text: &str) -> serde_json::Result<Vec<(String, Record)>> {
    Ok((0..).map(|index| format!("[{index}]")).zip(serde_json::from_str::<Vec<Record>>(text)?).collect())
}

/// Consecutive objects, each with its location: a colon and its first line.
fn read_sequence(text: &str) -> serde_json::Result<Vec<(String, Record)>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let mut records = Vec::new();
    let mut line = 1;
    let mut counted_len = 0;
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted_len..start].matches('\n').count();
        counted_len = start;
        let Some(record) = stream.next() else { return Ok(records) };
        records.push((format!(":{line}"), record?));
    }
}

/// An array stands for its elements joined by commas, as in the cell `2,3` and the range `0,2`.
fn to_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(elements) => Vec::from_iter(elements.iter().map(to_text)).join(","),
        _ => value.to_string(),
    }
}

fn to_input_error(error: &serde_json::Error) -> Error {
    let text = error.to_string();
    let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
    Error::input(format!(
        "{cause}; write each constraint as one JSON object, with `cells` or `edges`, and `count` or `allowed`"
    ))
    .at(error.line(), error.column().max(1))
}
