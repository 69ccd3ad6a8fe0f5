//! The data records of an edge list, without blank lines and comments.

use plugdp_core::error::Result;

use super::column_names::find_endpoint_pairs;
use crate::parse::context::Context;
use crate::parse::decimal::is_number;
use crate::parse::records::{Field, MAX_SAMPLE_BYTES, RecordReader, detect_separator};

/// The fields of one record, up to the last that is not empty. There is at least one.
pub type Record<'a> = Vec<Field<'a>>;

/// A longer record is no edge, and only its beginning is needed to tell so.
const MAX_SAMPLED_FIELD_COUNT: usize = 1000;

const COMMENT_MARKS: [char; 2] = ['#', '%'];

pub fn detect_edge_separator(text: &str) -> Option<char> {
    detect_separator(
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(COMMENT_MARKS)),
    )
}

pub struct DataReader<'a, 's> {
    context: &'s Context<'a>,
    records: RecordReader<'a, 's>,
    separator: Option<char>,
    has_read_data: bool,
    /// Whether a comment above the data says that the edges are directed, as SNAP and KONECT write.
    pub has_directed_comment: bool,
}

impl<'a, 's> DataReader<'a, 's> {
    pub fn new(context: &'s Context<'a>, text: &'a str, separator: Option<char>) -> Self {
        let records = RecordReader::new(context, text, separator);
        Self { context, records, separator, has_read_data: false, has_directed_comment: false }
    }

    /// Replaces `record` by the next one, or returns false at the end of the text.
    pub fn read_record(&mut self, record: &mut Record<'a>) -> Result<bool> {
        loop {
            let first_byte = self.records.remaining().bytes().find(|byte| !matches!(byte, b' ' | b'\t'));
            if first_byte.is_some_and(|byte| COMMENT_MARKS.contains(&byte.into())) {
                let comment = self.records.take_line().trim_start();
                if let Some(header) = self.parse_commented_header(comment) {
                    *record = header;
                    self.has_read_data = true;
                    return Ok(true);
                }
                self.check_comment(comment)?;
                continue;
            }
            if !self.records.read_record(record)? {
                return Ok(false);
            }
            // Between spaces, no name has one unquoted, so a lone `#` after both endpoints begins a comment.
            if self.separator.is_none()
                && let Some(index) = record.iter().skip(2).position(|field| field.raw == "#")
            {
                record.truncate(index + 2);
            }
            while record.pop_if(|field| field.text.is_empty()).is_some() {}
            if !record.is_empty() {
                self.has_read_data = true;
                return Ok(true);
            }
        }
    }

    /// Up to `max_count` further records, as far as the first malformed one, or [`MAX_SAMPLE_BYTES`].
    pub fn read_sample(mut self, max_count: usize) -> Vec<Record<'a>> {
        let mut record = Record::new();
        let mut sample = Vec::new();
        let min_remaining_bytes = self.records.remaining().len().saturating_sub(MAX_SAMPLE_BYTES);
        while sample.len() < max_count
            && self.records.remaining().len() >= min_remaining_bytes
            && self.read_record(&mut record) == Ok(true)
        {
            sample.push(record[..record.len().min(MAX_SAMPLED_FIELD_COUNT)].to_vec());
        }
        sample
    }

    /// NumPy and graph-tool write the header as a comment directly above the data. It matters only if there are
    /// columns beside the endpoints.
    fn parse_commented_header(&self, comment: &'a str) -> Option<Record<'a>> {
        let next_line = self.records.remaining().lines().next()?.trim_start();
        if self.has_read_data
            || self.context.options.header == Some(false)
            || next_line.starts_with(COMMENT_MARKS)
        {
            return None;
        }
        let parse_line = |line| {
            let mut record = Record::new();
            RecordReader::new(self.context, line, self.separator).read_record(&mut record).ok()?;
            (3..=MAX_SAMPLED_FIELD_COUNT).contains(&record.len()).then_some(record)
        };
        let header = parse_line(&comment[1..])?;
        let next = parse_line(next_line)?;
        // In prose, as in `source to target`, the two words are apart.
        let has_endpoints =
            || matches!(find_endpoint_pairs(&header)[..], [[first, second]] if first + 1 == second);
        let has_numbers = next.iter().any(|field| is_number(&field.text));
        (header.len() == next.len() && has_numbers && has_endpoints()).then_some(header)
    }

    fn check_comment(&mut self, comment: &'a str) -> Result<()> {
        let has_word = |expected: &str| {
            comment
                .split(|character: char| !character.is_alphabetic())
                .any(|word| word.eq_ignore_ascii_case(expected))
        };
        if !self.has_read_data && (has_word("directed") || has_word("asym")) && !has_word("undirected") {
            self.has_directed_comment = true;
        }
        let text = &comment[1..];
        let could_be_name = text.starts_with(char::is_alphanumeric)
            || text.starts_with(|character| Some(character) == self.separator);
        if could_be_name && (self.has_read_data || text.contains('#') || text.starts_with([',', ';'])) {
            let message = "this could be a comment or an edge; put a space after the mark, or quote the name";
            return Err(self.context.source.ambiguity_at(comment, message));
        }
        Ok(())
    }
}
