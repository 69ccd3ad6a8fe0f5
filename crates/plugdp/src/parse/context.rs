//! What every parser is given.

use std::ops::Range;

use plugdp_core::error::{Parameter, Result};
use plugdp_core::message;
use plugdp_core::runtime::memory::MemoryBudget;

use super::options::MapFormat;
use crate::text::Source;

/// The text, the options and the memory limit of one input.
pub struct Context<'a> {
    pub source: Source<'a>,
    pub options: &'a MapFormat,
    /// Whether the text was split at size lines, so that each board is known to begin with one.
    pub is_split: bool,
    budget: MemoryBudget,
}

impl<'a> Context<'a> {
    pub fn new(text: &'a str, options: &'a MapFormat) -> Self {
        Self {
            source: Source::new(text),
            options,
            is_split: false,
            budget: MemoryBudget::new(options.memory, text.len()),
        }
    }

    /// Fails unless an input of `byte_count` bytes fits in the memory limit of `options`.
    pub fn check_input_memory(options: &MapFormat, byte_count: usize) -> Result<()> {
        Context::new("", options).check_memory(byte_count)
    }

    /// Fails unless `required_bytes` fit in the memory limit beside the text.
    pub fn check_memory(&self, required_bytes: usize) -> Result<()> {
        self.budget.check_memory(required_bytes, || {
            message!["that is just to read the input, so raise ", Parameter::Memory]
        })
    }

    /// The byte ranges of `substrings` within the text.
    pub fn collect_ranges<'b>(&self, substrings: impl Iterator<Item = &'b str>) -> Result<Vec<Range<usize>>> {
        let mut ranges = Vec::new();
        for substring in substrings {
            if ranges.len() == ranges.capacity() {
                self.check_memory(2 * size_of_val(&ranges[..]))?;
            }
            let start = self.source.offset_of(substring);
            ranges.push(start..start + substring.len());
        }
        Ok(ranges)
    }
}
