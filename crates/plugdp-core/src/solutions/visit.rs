//! The callback that receives solutions.

use std::ops::ControlFlow;

use crate::backward::Selection;

/// Receives a solution, and breaks or returns the number of bytes that it retains.
pub type VisitSolution<'a> = &'a mut dyn FnMut(&Selection) -> ControlFlow<(), usize>;
