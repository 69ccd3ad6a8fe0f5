//! The contest problems. Each descriptor parses a case into a library query, and generates random cases.

mod cells;
mod common;
mod loops;
mod paths;
mod trip;

use super::contest::ContestProblem;

/// In the order of the tutorial.
pub const CONTEST_PROBLEMS: [&ContestProblem; 15] = [
    &cells::POJ2411,
    &cells::HDU1565,
    &cells::HDU2167,
    &loops::HDU1693,
    &loops::ZOJ3466,
    &loops::URAL1519,
    &loops::FZU1977,
    &loops::HDU1964,
    &loops::HDU4285,
    &paths::POJ1739,
    &paths::HDU3377,
    &paths::ZOJ3213,
    &paths::POJ3133,
    &trip::NOI2010_TRIP,
    &paths::ZOJ3256,
];
