//! Records: sequences of 64-bit words, as stored in a checkpoint or sent to another process.

use std::fmt::Display;

use num_bigint::BigUint;

use crate::error::{Error, Parameter, Result};
use crate::message;

/// Encodes a record by appending fields to its words.
#[derive(Clone, Default)]
pub struct RecordEncoder(pub Vec<u64>);

impl RecordEncoder {
    /// Writes one word for each size, with no length prefix.
    pub fn write_sizes(&mut self, sizes: impl IntoIterator<Item = usize>) {
        self.0.extend(sizes.into_iter().map(|size| size as u64));
    }

    /// Writes the word count, and then `words`.
    pub fn write_list(&mut self, words: impl IntoIterator<Item = impl Into<u64>>) {
        let prefix_index = self.0.len();
        self.0.push(0);
        self.0.extend(words.into_iter().map(Into::into));
        self.0[prefix_index] = (self.0.len() - prefix_index - 1) as u64;
    }

    /// Writes the byte count, and then `bytes`, padded with zeros to a whole word.
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.write_sizes([bytes.len()]);
        let start = self.0.len();
        self.0.resize(start + bytes.len().div_ceil(8), 0);
        bytemuck::cast_slice_mut(&mut self.0[start..])[..bytes.len()].copy_from_slice(bytes);
    }

    /// Writes `number` as little-endian bytes.
    pub fn write_biguint(&mut self, number: &BigUint) {
        self.write_bytes(&number.to_bytes_le());
    }
}

/// Decodes a record by consuming fields from its remaining words.
pub struct RecordDecoder<'a>(pub &'a [u64]);

impl<'a> RecordDecoder<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn read_words(&mut self, word_count: usize) -> Result<&'a [u64]> {
        let remaining = self.0.len();
        let words = self.0.split_off(..word_count);
        words
            .ok_or_else(|| invalid_field("remaining word count", remaining, format!("at least {word_count}")))
    }

    pub fn read_sizes<const N: usize>(&mut self) -> Result<[usize; N]> {
        let words = self.read_words(N)?;
        Ok(std::array::from_fn(|index| words[index] as usize))
    }

    pub fn read_list(&mut self) -> Result<&'a [u64]> {
        let [word_count] = self.read_sizes()?;
        self.read_words(word_count)
    }

    pub fn read_u32_list(&mut self) -> Result<Vec<u32>> {
        let to_u32 = |&word| u32::try_from(word).map_err(|_| invalid_field("list element", word, "32 bits"));
        self.read_list()?.iter().map(to_u32).collect()
    }

    pub fn read_bytes(&mut self) -> Result<&'a [u8]> {
        let [byte_count] = self.read_sizes()?;
        Ok(&bytemuck::cast_slice(self.read_words(byte_count.div_ceil(8))?)[..byte_count])
    }

    pub fn read_biguint(&mut self) -> Result<BigUint> {
        self.read_bytes().map(BigUint::from_bytes_le)
    }
}

/// The error for a decoded `field` whose value is `actual`. `expected` is a value or describes a range.
pub fn invalid_field(field: &str, actual: impl Display, expected: impl Display) -> Error {
    Error::input(message![
        format!("invalid checkpoint: {field} is {actual}, expected {expected}; "),
        "resume with the version of plugdp that wrote it, or set ",
        Parameter::Checkpoint,
        " to another file"
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decoder_reads_what_the_encoder_wrote() {
        let number = BigUint::from(3_u8).pow(50);
        let mut encoder = RecordEncoder::default();
        encoder.write_list([7_u32, 8]);
        encoder.write_biguint(&number);
        let mut decoder = RecordDecoder(&encoder.0);
        assert_eq!(decoder.read_u32_list(), Ok(vec![7, 8]));
        assert_eq!(decoder.read_biguint(), Ok(number));
        assert!(decoder.is_empty());
    }

    #[test]
    fn decoder_errors_name_the_field_and_its_value() {
        let truncated = RecordDecoder(&[3, 1]).read_list().unwrap_err().to_string();
        assert!(truncated.contains("remaining word count is 1, expected at least 3"), "{truncated}");
        let overflowed = RecordDecoder(&[1, 1 << 32]).read_u32_list().unwrap_err().to_string();
        assert!(overflowed.contains("list element is 4294967296"), "{overflowed}");
    }
}
