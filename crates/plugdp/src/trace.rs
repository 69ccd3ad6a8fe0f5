//! The states of a sweep at each step, for teaching and debugging.

use std::fmt;

use num_bigint::BigUint;

use crate::board::Cell;

/// The states of a sweep after each open cell, in reading order. It displays as a table for each cell.
///
/// ```
/// # use plugdp::*;
/// let trace = tiling(Board::new(2, 2)).trace()?;
/// assert!(trace.to_string().ends_with("solutions: 2\n"));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trace {
    /// One for each open cell.
    pub steps: Vec<TracedStep>,
    /// The number of solutions.
    pub count: BigUint,
}

/// The sweep just after one cell.
///
/// ```
/// # use plugdp::*;
/// let trace = tiling(Board::new(2, 2)).trace()?;
/// assert_eq!((trace.steps[0].cell, trace.steps[0].states.len()), ((0, 0).into(), 2));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TracedStep {
    /// The cell just decided.
    pub cell: Cell,
    /// The board, with the frontier positions numbered from 0.
    pub picture: String,
    /// Sorted by their text.
    pub states: Vec<TracedState>,
}

/// One state, and the number of partial solutions that reach it.
///
/// ```
/// # use plugdp::*;
/// let trace = tiling(Board::new(2, 2)).trace()?;
/// assert_eq!(trace.steps[3].states[0].count, 2_u8.into());
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct TracedState {
    /// A symbol for each frontier position, with spaces between.
    pub plugs: String,
    /// The rest of the state, or the empty string.
    pub note: String,
    /// The number of partial solutions.
    pub count: BigUint,
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for step in &self.steps {
            write_step(f, step)?;
        }
        writeln!(f, "solutions: {}", self.count)
    }
}

/// Writes the picture, with the table of states to its right.
fn write_step(f: &mut fmt::Formatter<'_>, step: &TracedStep) -> fmt::Result {
    let TracedStep { cell, picture, states } = step;
    let noun = if states.len() == 1 { "state" } else { "states" };
    writeln!(f, "after {cell}: {} {noun}", states.len())?;
    let picture_width = picture.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let plugs_width = states.iter().map(|state| state.plugs.len()).max().unwrap_or(0);
    let count_width = states.iter().map(|state| state.count.to_string().len()).max().unwrap_or(0);
    let mut picture_lines = picture.lines();
    for row in 0..states.len().max(picture.lines().count()) {
        let mut line = format!("  {:picture_width$}", picture_lines.next().unwrap_or(""));
        if let Some(TracedState { plugs, note, count }) = states.get(row) {
            line += &format!("    {plugs:plugs_width$}  {count:>count_width$}  {note}");
        }
        writeln!(f, "{}", line.trim_end())?;
    }
    writeln!(f)
}
