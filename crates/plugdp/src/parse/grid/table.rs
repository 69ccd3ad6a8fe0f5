//! The rows and fields of a grid, before any is classified as a header or a cell.

use plugdp_core::error::Result;

use crate::board::{Board, cell_limit_error};
use crate::parse::context::Context;
use crate::parse::layout::{has_text, parse_size_line};
use crate::parse::options::MapFormat;
use crate::parse::records::{Field, RecordReader, detect_separator, split_first_line};

pub struct Table<'a> {
    /// Without blank lines, and without the rows of empty fields at the end.
    pub rows: Vec<Row<'a>>,
    pub separator: Option<char>,
}

pub struct Row<'a> {
    pub line: &'a str,
    /// Up to the last that is not empty.
    pub fields: Vec<Field<'a>>,
    /// With the empty fields at the end.
    pub field_count: usize,
}

impl<'a> Table<'a> {
    pub const BYTES_PER_FIELD: usize = size_of::<Field>();

    pub fn read(context: &Context<'a>, text: &'a str) -> Result<Self> {
        // A title or a size line may be separated differently from the rows.
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let mut body = lines.skip_while(|line| has_text(line)).peekable();
        let size_line =
            body.next_if(|line| parse_size_line(line).is_some()).filter(|_| body.peek().is_none());
        let separator = detect_separator(body.chain(size_line));

        let mut reader = RecordReader::new(context, text, separator);
        let mut rows = Vec::new();
        let mut fields = Vec::new();
        let mut stored_count = 0;
        loop {
            let (line, _) = split_first_line(reader.remaining());
            if !reader.read_record(&mut fields)? {
                break;
            }
            let field_count = fields.len();
            while fields.pop_if(|field| field.text.is_empty()).is_some() {}
            if fields.is_empty() && field_count <= 1 && !line.contains('"') {
                continue;
            }
            // Twice the limit leaves room for headers and labels.
            stored_count += fields.len().max(1);
            if stored_count > 2 * Board::MAX_CELLS {
                return Err(cell_limit_error());
            }
            context.check_memory(stored_count * Self::BYTES_PER_FIELD + 2 * size_of_val(&rows[..]))?;
            rows.push(Row { line, fields: fields.clone(), field_count });
        }
        while rows.pop_if(|row| row.is_empty()).is_some() {}
        Ok(Self { rows, separator })
    }
}

impl Row<'_> {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    /// The text of field `index`, or the empty string.
    pub fn get(&self, index: usize) -> &str {
        self.fields.get(index).map_or("", |field| &field.text)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|field| &*field.text)
    }
}

/// The number of columns, up to the last that is not empty.
pub fn measure_width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.fields.len()).max().unwrap_or(0)
}

pub fn is_blocked(text: &str, options: &MapFormat) -> bool {
    let blocked = options.blocked.as_deref().filter(|&blocked| blocked != "none");
    matches!(text, "" | "#") || blocked.is_some_and(|blocked| blocked.eq_ignore_ascii_case(text))
}
