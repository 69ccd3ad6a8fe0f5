//! Selects the columns of weights and probabilities, by the same names in every format.

use foldhash::HashMap;
use plugdp_core::error::{Error, Parameter, Result};
use plugdp_core::message;

use crate::board::Graph;
use crate::board::graph::{Attributes, NumberColumn};
use crate::parse::decimal::{DecimalMark, is_number};
use crate::parse::options::MapFormat;
use crate::text::Source;

/// A GraphML default is copied to every edge, so the length of a number is limited.
const MAX_NUMBER_BYTES: usize = 1000;

/// The maximum number of distinct attribute names, which bounds the time of each memory check.
const MAX_COLUMN_COUNT: usize = 10_000;

pub const X_NAMES: [&str; 3] = ["x", "longitude", "lon"];
pub const Y_NAMES: [&str; 3] = ["y", "latitude", "lat"];

/// The names of columns that identify a row. They may hold numbers, but never weights.
const IDENTIFIER_NAMES: [&str; 7] = ["", "id", "index", "key", "label", "name", "unnamed:0"];

/// Lower case, without spaces, underscores, hyphens, and a unit as in `Distance (km)`.
pub fn normalize_column_name(name: &str) -> String {
    let without_unit = name.split(['(', '[']).next().unwrap_or(name);
    without_unit.to_lowercase().replace([' ', '_', '-'], "")
}

pub fn is_weight_or_probability_name(name: &str) -> bool {
    let name = normalize_column_name(name);
    Graph::WEIGHT_NAMES.contains(&&*name) || Graph::PROBABILITY_NAMES.contains(&&*name)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A weight that serves as a probability too: the requested column, an unnamed one, or `weight`.
    Value,
    /// A weight that cannot be a probability.
    Cost,
    Probability,
    /// Listed in an error if it is numeric and a query finds no column.
    Unrecognized,
    Ignored,
}

struct Column {
    name: String,
    role: Role,
    numbers: NumberColumn,
    /// The number of values that are numbers, minus the number that are not.
    numeric_balance: isize,
}

/// Receives every attribute of the edges, or of the vertices, and stores those that a query can read.
pub struct AttributeCollector<'a> {
    options: &'a MapFormat,
    columns: Vec<Column>,
    indices_by_name: HashMap<String, usize>,
}

impl<'a> AttributeCollector<'a> {
    pub fn new(options: &'a MapFormat) -> Self {
        Self { options, columns: Vec::new(), indices_by_name: HashMap::default() }
    }

    /// Adds a column of a table, and returns its index. `weight` may select it by `name` or by `number`.
    pub fn add_table_column(&mut self, name: &str, number: Option<usize>) -> usize {
        let normalized = normalize_column_name(name);
        let role = match self.options.weight.as_deref() {
            _ if self.options.ignores_weights() => Role::Ignored,
            Some(requested) if requested.trim().to_lowercase() == name.to_lowercase() => Role::Value,
            Some(requested) if number.is_some() && requested.parse().ok() == number => Role::Value,
            Some(_) => Role::Ignored,
            None if Graph::WEIGHT_NAMES[..2].contains(&&*normalized) => Role::Value,
            None if Graph::WEIGHT_NAMES.contains(&&*normalized) => Role::Cost,
            None if Graph::PROBABILITY_NAMES.contains(&&*normalized) => Role::Probability,
            None if [&IDENTIFIER_NAMES[..], &X_NAMES, &Y_NAMES].concat().contains(&&*normalized) => {
                Role::Ignored
            }
            None => Role::Unrecognized,
        };
        self.columns.push(Column {
            name: name.into(),
            role,
            numbers: NumberColumn::default(),
            numeric_balance: 0,
        });
        self.columns.len() - 1
    }

    /// The index of the column of the attribute `name`, which is added if it is new.
    pub fn intern_column(&mut self, name: &str) -> Result<usize> {
        if let Some(&column) = self.indices_by_name.get(name) {
            return Ok(column);
        }
        if self.columns.len() == MAX_COLUMN_COUNT {
            return Err(Error::too_large(format!(
                "too large: the limit is {MAX_COLUMN_COUNT} names of attributes"
            )));
        }
        let column = self.add_table_column(name, None);
        self.indices_by_name.insert(name.into(), column);
        Ok(column)
    }

    /// Whether the values of `column` are stored.
    pub fn is_selected(&self, column: usize) -> bool {
        !matches!(self.columns[column].role, Role::Unrecognized | Role::Ignored)
    }

    /// Sets the value of edge or vertex `index`. `token` is its position in `source`.
    pub fn set_value(
        &mut self,
        column: usize,
        index: usize,
        text: &str,
        source: &Source,
        token: &str,
    ) -> Result<()> {
        if self.is_selected(column) && self.columns[column].numbers.is_empty() {
            self.limit_stored_columns(column);
        }
        let is_selected = self.is_selected(column);
        let Column { name, numbers, numeric_balance, .. } = &mut self.columns[column];
        *numeric_balance += if is_number(text) { 1 } else { -1 };
        if !is_selected {
            return Ok(());
        }
        if text.len() > MAX_NUMBER_BYTES {
            return Err(source.error_at(
                token,
                format!("this `{name}` is not a number of at most {MAX_NUMBER_BYTES} characters"),
            ));
        }
        if numbers.get(index).is_some_and(|earlier| earlier != text) {
            return Err(source.error_at(token, format!("a second `{name}` for one edge or vertex; keep one")));
        }
        numbers.set(index, text, Some(source.locate(token)));
        Ok(())
    }

    /// Deselects `column` if two others with its role have values. Two already make the role ambiguous, and storing
    /// thousands would exceed the memory limit between two checks.
    fn limit_stored_columns(&mut self, column: usize) {
        let role = self.columns[column].role;
        if self.columns.iter().filter(|other| other.role == role && !other.numbers.is_empty()).count() == 2 {
            self.columns[column].role = Role::Unrecognized;
        }
    }

    /// As [`Self::set_value`], for the column of the attribute `name`.
    pub fn set_attribute(
        &mut self,
        name: &str,
        index: usize,
        text: &str,
        source: &Source,
        token: &str,
    ) -> Result<()> {
        let column = self.intern_column(name)?;
        self.set_value(column, index, text, source, token)
    }

    /// As [`Self::set_attribute`], for a format whose syntax requires a number at `token`.
    pub fn set_number(&mut self, name: &str, index: usize, source: &Source, token: &str) -> Result<()> {
        check_number(source, token, token)?;
        self.set_attribute(name, index, token, source, token)
    }

    pub fn allocated_bytes(&self) -> usize {
        self.columns.iter().map(|column| column.numbers.allocated_bytes()).sum()
    }

    /// Fails if `weight` names a column that no edge or vertex has.
    pub fn check_requested_column(collectors: [&Self; 2]) -> Result<()> {
        let options = collectors[0].options;
        let Some(requested) = options.weight.as_deref().filter(|_| !options.ignores_weights()) else {
            return Ok(());
        };
        let columns = collectors.iter().flat_map(|collector| &collector.columns);
        if columns.clone().any(|column| !column.numbers.is_empty()) {
            return Ok(());
        }
        let numeric = columns.filter(|column| column.numeric_balance > 0);
        let choices = String::from_iter(numeric.map(|column| format!("`{}`, ", column.name)));
        Err(Error::input(message![
            Parameter::Weight,
            format!(
                " is `{requested}`, but no column or attribute of that name has values; use \
                 {choices}`none`"
            )
        ]))
    }

    pub fn finish(mut self, separator: Option<char>) -> Result<Attributes> {
        let is_listed = |column: &&Column| column.role != Role::Ignored && column.numeric_balance > 0;
        let numeric_column_names =
            self.columns.iter().filter(is_listed).map(|column| column.name.clone()).collect();
        self.columns.retain(|column| !column.numbers.is_empty());

        let texts = self.columns.iter().flat_map(|column| column.numbers.iter()).map(|(_, text)| text);
        let mark = DecimalMark::detect(texts, separator);
        for Column { numbers, .. } in &mut self.columns {
            for (index, text) in numbers.iter() {
                mark.check(text).map_err(|error| numbers.locate_error(index, error))?;
            }
            if mark != DecimalMark::POINT {
                numbers.replace_decimal_commas();
            }
        }

        let has_probabilities = self.columns.iter().any(|column| column.role == Role::Probability);
        let probabilities = self.take_only_column(Role::Probability);
        let has_values = self.columns.iter().any(|column| column.role == Role::Value);
        let weights = self.take_only_column(if has_values { Role::Value } else { Role::Cost });
        Ok(Attributes {
            weights,
            probabilities,
            has_cost_weights: has_probabilities || !has_values,
            numeric_column_names,
        })
    }

    /// The values of the column with `role`. They are empty if there is none, or if there are several to choose from.
    fn take_only_column(&mut self, role: Role) -> NumberColumn {
        let mut matches = self.columns.iter_mut().filter(|column| column.role == role);
        match (matches.next(), matches.next()) {
            (Some(column), None) => std::mem::take(&mut column.numbers),
            _ => NumberColumn::default(),
        }
    }
}

/// Fails unless `text`, which is at `token` in `source`, is a number.
pub fn check_number(source: &Source, text: &str, token: &str) -> Result<()> {
    if is_number(text) {
        return Ok(());
    }
    Err(source.error_at(
        token,
        format!("`{text}` is not a number; write a weight such as 2.5, and quote a name that has a space"),
    ))
}
