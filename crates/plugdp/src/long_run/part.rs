//! A count in parts, for job arrays: each part is a subset of the residues, stored as one line of JSON.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;
use serde_json::{Value, json};

use super::request::{Counts, Share};
use crate::problem::factors::{MAX_SUM_BITS, SumBound};
use crate::statistic::column::Column;
use crate::weight::Weight;

/// The JSON key that identifies a part. Its value is the version.
const VERSION_KEY: &str = "plugdp_part";
const VERSION: u64 = 1;

/// No count within the limits on boards has more bits.
const MAX_BIT_BOUND: u64 = 1 << 28;

/// The result of [`Problem::count_part`](crate::Problem::count_part). It displays as one line of JSON, and parses from that.
///
/// ```
/// let part = plugdp::cycle(plugdp::Board::new(4, 4)).count_part("1/2".parse()?)?;
/// assert_eq!(part.to_string().parse(), Ok(part));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub(crate) fingerprint: u128,
    pub(crate) share: Share,
    /// Empty unless it is part of a count by statistics.
    pub(crate) columns: Vec<Column>,
    pub(crate) bound: SumBound,
    /// Each modulus, with the counts modulo it.
    pub(crate) residues: Vec<(u64, Counts)>,
}

pub(super) fn no_part_error(reason: &str) -> Error {
    Error::input(message![reason, "; give the output of a finished count with ", Parameter::Part])
}

impl Part {
    /// The parts in a file, one to a line. Other lines are skipped, so a job's log is valid input.
    ///
    /// ```
    /// let part = plugdp::cycle(plugdp::Board::new(4, 4)).count_part("1/2".parse()?)?;
    /// assert_eq!(plugdp::Part::read_all(format!("job 7\n{part}\n").as_bytes())?, [part]);
    /// # Ok::<(), plugdp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a part is damaged, or if there is none.
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let marker = format!(r#""{VERSION_KEY}":"#);
        let mut parts = Vec::new();
        for (line_number, line) in (1..).zip(text.lines()).filter(|(_, line)| line.contains(&marker)) {
            // Launchers may prefix each line with a rank or a timestamp.
            let json = &line[line.find('{').unwrap_or(0)..];
            parts.push(json.parse().map_err(|error: Error| error.at(line_number, 1))?);
        }
        if parts.is_empty() { Err(no_part_error("there is no part here")) } else { Ok(parts) }
    }

    pub(super) fn format_name(&self) -> String {
        format!("part {}/{}", self.share.index, self.share.of)
    }

    fn from_json(json: &Value) -> Result<Self> {
        let by_size = json["residues"][0]["by_size"].is_object();
        let share = Share {
            index: read_field(json, "part", |value| value.as_u64()?.try_into().ok())?,
            of: read_field(json, "of", |value| value.as_u64()?.try_into().ok())?,
            residue_bits: read_field(json, "residue_bits", |value| value.as_u64()?.try_into().ok())?,
            by_size,
        };
        let residues = read_field(json, "residues", Value::as_array)?;
        let columns = match json.get("by") {
            None => Vec::new(),
            Some(_) => read_field(json, "by", |value| value.as_array()?.iter().map(read_column).collect())?,
        };
        let table_key = select_table_key(share, &columns);
        Ok(Self {
            columns,
            fingerprint: read_field(json, "problem", |value| u128::from_str_radix(value.as_str()?, 16).ok())?,
            share: share.validate()?,
            bound: SumBound {
                bit_bound: read_field(json, "bound_bits", |value| {
                    value.as_u64().filter(|&bits| bits <= MAX_BIT_BOUND)
                })?,
                scale: read_field(json, "scale", |value| match value.as_u64() {
                    Some(scale) => (scale <= MAX_SUM_BITS).then_some(Some(scale as u32)),
                    None => value.is_null().then_some(None),
                })?,
            },
            residues: residues
                .iter()
                .map(|residue| read_residue(residue, table_key))
                .collect::<Result<_>>()?,
        })
    }
}

fn read_field<'a, T>(object: &'a Value, key: &str, parse: impl Fn(&'a Value) -> Option<T>) -> Result<T> {
    let value = &object[key];
    parse(value)
        .ok_or_else(|| Error::input(format!("this part is damaged: `{key}` is {value}; count it again")))
}

/// The JSON key of the counts for one modulus, or `None` if there is only one count.
fn select_table_key(share: Share, columns: &[Column]) -> Option<&'static str> {
    if share.by_size { Some("by_size") } else { (!columns.is_empty()).then_some("by_key") }
}

fn read_column(json: &Value) -> Option<Column> {
    let read_weight = |key: &str| Weight::from_str_exact(json[key].as_str()?).ok();
    let column = Column {
        statistic: json["statistic"].as_str()?.parse().ok()?,
        origin: read_weight("origin")?,
        unit: read_weight("unit")?,
        level_count: json["levels"].as_u64()?.try_into().ok()?,
    };
    column.compute_value(column.level_count.checked_sub(1)?).map(|_| column)
}

fn write_column(Column { statistic, origin, unit, level_count }: &Column) -> Value {
    json!({
        "statistic": statistic.to_string(),
        "origin": origin.to_string(),
        "unit": unit.to_string(),
        "levels": level_count,
    })
}

fn read_residue(json: &Value, table_key: Option<&str>) -> Result<(u64, Counts)> {
    let parse_decimal = |value: &Value| value.as_str()?.parse::<u64>().ok();
    let modulus = read_field(json, "modulus", parse_decimal)?;
    let parse_count =
        |value: &Value| parse_decimal(value).filter(|&count| count < modulus).map(BigUint::from);
    let mut counts = if let Some(table_key) = table_key {
        read_field(json, table_key, |value| {
            value.as_object()?.iter().map(|(key, count)| key.parse().ok().zip(parse_count(count))).collect()
        })?
    } else {
        Counts::from([(0, read_field(json, "count", parse_count)?)])
    };
    counts.retain(|_, count| *count != BigUint::ZERO);
    Ok((modulus, counts))
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fingerprint, share, columns, bound: SumBound { bit_bound, scale }, residues } = self;
        let Share { index, of, residue_bits, .. } = share;
        let residues = Value::from_iter(residues.iter().map(|(modulus, counts)| {
            let modulus = modulus.to_string();
            if let Some(table_key) = select_table_key(*share, columns) {
                let entries = counts.iter().map(|(key, count)| (key.to_string(), count.to_string()));
                json!({"modulus": modulus, table_key: Value::from_iter(entries)})
            } else {
                json!({"modulus": modulus, "count": counts.values().sum::<BigUint>().to_string()})
            }
        }));
        write!(f, r#"{{"{VERSION_KEY}":{VERSION},"problem":"{fingerprint:032x}","part":{index},"of":{of},"#)?;
        if !columns.is_empty() {
            write!(f, r#""by":{},"#, Value::from_iter(columns.iter().map(write_column)))?;
        }
        if let Some(scale) = scale {
            write!(f, r#""scale":{scale},"#)?;
        }
        write!(f, r#""bound_bits":{bit_bound},"residue_bits":{residue_bits},"residues":{residues}}}"#)
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains(VERSION_KEY) {
            return Err(no_part_error("this is not a part"));
        }
        let json: Value = serde_json::from_str(text).map_err(|error| {
            Error::input(format!("this part is damaged or truncated: {error}; count it again"))
        })?;
        match read_field(&json, VERSION_KEY, |value| value.as_u64().filter(|&version| version >= VERSION))? {
            VERSION => Self::from_json(&json),
            version => Err(Error::input(format!(
                "this part is from a later release of plugdp: its version is {version}; combine it with that release"
            ))),
        }
    }
}
