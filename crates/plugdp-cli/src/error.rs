//! The command's errors and exit statuses.

use std::fmt::Display;

use plugdp::{Argument, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExitStatus {
    NoSolution,
    /// The program of `judge --against` failed a test.
    TestFailed,
    InvalidInput,
    TooLarge,
    Fault,
    Interrupted,
}

impl ExitStatus {
    pub fn to_code(self) -> u8 {
        match self {
            Self::NoSolution | Self::TestFailed => 1,
            Self::InvalidInput => 2,
            Self::TooLarge => 3,
            Self::Fault => 4,
            Self::Interrupted => 130,
        }
    }
}

pub struct CliError {
    pub status: ExitStatus,
    /// The complete line for standard error.
    pub message: String,
}

impl CliError {
    pub fn new(status: ExitStatus, description: impl Display) -> Self {
        Self { status, message: format!("error: {description}") }
    }

    pub fn invalid_input(description: impl Display) -> Self {
        Self::new(ExitStatus::InvalidInput, description)
    }
}

impl From<plugdp::Error> for CliError {
    fn from(error: plugdp::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::TooLarge => ExitStatus::TooLarge,
            ErrorKind::Cancelled => ExitStatus::Interrupted,
            ErrorKind::Fault => ExitStatus::Fault,
            _ => ExitStatus::InvalidInput,
        };
        Self::new(status, format_library_error(&error))
    }
}

/// Formats `error` with its options written as flags. Its `Display` would write them as Rust names.
pub fn format_library_error(error: &plugdp::Error) -> String {
    error.format_with(Argument::to_flag)
}
