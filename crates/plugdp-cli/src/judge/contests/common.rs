//! Limits and output formats that several contest problems share.

/// The sum of such weights over the largest board stays within the library's range.
pub const MAX_WEIGHT: i64 = 1_000_000_000_000;

pub fn format_plain_answer(_case_number: usize, answer: &str) -> String {
    answer.into()
}

pub fn format_numbered_answer(case_number: usize, answer: &str) -> String {
    format!("Case {case_number}: {answer}")
}
