//! The parts that the URL codes of several genres share.

use std::str::Chars;

use crate::puzzle::clue::Clue;

/// Consumes a hexadecimal number of `digit_count` digits.
pub fn take_hex(data: &mut Chars, digit_count: usize) -> Option<usize> {
    (0..digit_count).try_fold(0, |number, _| Some(16 * number + data.next()?.to_digit(16)? as usize))
}

/// A run of empty cells, in which the letter `first` stands for one, the next letter for two, and so on.
pub fn decode_empty_run(letter: char, first: char) -> Vec<Clue> {
    vec![Clue::Empty; (first..=letter).count()]
}

/// Consumes one character, whose `digit_count` digits in base `clues.len()` are indices into `clues`.
pub fn take_packed_cells(data: &mut Chars, clues: &[Clue], digit_count: u32) -> Option<Vec<Clue>> {
    let base = clues.len() as u32;
    let code = data.next()?.to_digit(base.pow(digit_count))?;
    let get_clue = |exponent| clues[(code / base.pow(exponent) % base) as usize].clone();
    Some((0..digit_count).rev().map(get_clue).collect())
}
