//! The numeric attributes of a graph's edges or vertices.

use std::str::FromStr;

use plugdp_core::error::{Error, Position, Result};

/// The attributes of all edges, or of all vertices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attributes {
    pub weights: NumberColumn,
    pub probabilities: NumberColumn,
    /// Whether `weights` is declared as a cost or a length, and so cannot stand for missing `probabilities`.
    pub has_cost_weights: bool,
    /// The file's numeric columns, which an error lists when a query finds no column for its purpose.
    pub numeric_column_names: Vec<String>,
}

impl Attributes {
    /// The column that a reliability query reads. It may be empty.
    pub fn probability_column(&self) -> &NumberColumn {
        if self.probabilities.is_empty() && !self.has_cost_weights {
            &self.weights
        } else {
            &self.probabilities
        }
    }

    pub fn format_column_names(&self) -> String {
        Vec::from_iter(self.numeric_column_names.iter().map(|name| format!("`{name}`"))).join(", ")
    }

    pub fn allocated_bytes(&self) -> usize {
        self.weights.allocated_bytes() + self.probabilities.allocated_bytes()
    }
}

/// Numbers by edge or vertex index, as text: the query decides whether they parse as weights or probabilities.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NumberColumn {
    buffer: String,
    entries: Vec<Option<Entry>>,
    /// The file that the positions refer to.
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    start: usize,
    end: usize,
    position: Option<Position>,
}

impl NumberColumn {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn set(&mut self, index: usize, text: &str, position: Option<Position>) {
        if self.entries.len() <= index {
            self.entries.resize(index + 1, None);
        }
        let start = self.buffer.len();
        self.buffer.push_str(text);
        self.entries[index] = Some(Entry { start, end: self.buffer.len(), position });
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        self.entries.get(index)?.map(|entry| &self.buffer[entry.start..entry.end])
    }

    /// The index and the text of each entry that is set.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &str)> {
        (0..self.entries.len()).filter_map(|index| Some((index, self.get(index)?)))
    }

    pub fn parse<T: FromStr<Err = Error>>(&self, index: usize) -> Result<Option<T>> {
        self.get(index).map(str::parse).transpose().map_err(|error| self.locate_error(index, error))
    }

    /// Adds the file and the position of entry `index` to `error`.
    pub fn locate_error(&self, index: usize, mut error: Error) -> Error {
        if let Some(Some(Entry { position: Some(position), .. })) = self.entries.get(index) {
            error = error.at_position(*position);
        }
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }

    /// Both marks are one byte long, so the entries keep their offsets.
    pub fn replace_decimal_commas(&mut self) {
        self.buffer = self.buffer.replace(',', ".");
    }

    /// Removes the entries whose flag in `is_retained` is false, and reindexes the others.
    pub fn retain(&mut self, is_retained: &[bool]) {
        let mut flags = is_retained.iter();
        self.entries.retain(|_| flags.next() == Some(&true));
    }

    pub fn allocated_bytes(&self) -> usize {
        self.buffer.capacity() + size_of::<Option<Entry>>() * self.entries.capacity()
    }
}
