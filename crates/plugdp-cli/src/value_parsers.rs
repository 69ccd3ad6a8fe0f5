//! Parsers for option values. clap prefixes their errors with the option and the rejected value.

use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::format_library_error;

/// Parses a library enum, whose `names` clap lists in the help and in suggestions.
pub fn enum_value_parser<T>(names: &[(&'static str, T)]) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = plugdp::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names.iter().map(|&(name, _)| name)).try_map(|name| parse_library_value(&name))
}

pub fn parse_library_value<T: FromStr<Err = plugdp::Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| format_library_error(&error))
}

pub fn parse_columns(text: &str) -> Result<[String; 2], String> {
    let columns = Vec::from_iter(text.split(',').map(String::from));
    columns.try_into().map_err(|_| "expected two comma-separated names or numbers, such as 2,3".into())
}

pub fn parse_positive_seconds(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds @ 0.001..=1e6) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds from 0.001 to 1000000, such as 2.5".into()),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { parse_positive_seconds(text) }
}

/// Parses a size such as `500M` or `8G` into bytes.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    parse_size::Config::new()
        .with_binary()
        .parse_size(text)
        .map_err(|_| "write a size such as 500M or 8G".into())
}
