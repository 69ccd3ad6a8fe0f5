//! The model of a count, which is built at most once.

use std::cell::OnceCell;

use plugdp_core::error::Result;

use crate::problem::{Model, Problem};

/// Builds the model on first use, because a board that is counted by its recurrence may be too large for one.
pub struct LazyModel<'a> {
    pub problem: &'a Problem,
    model: OnceCell<Result<Model<'a>>>,
}

impl<'a> LazyModel<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, model: OnceCell::new() }
    }

    pub fn get(&self) -> Result<&Model<'a>> {
        self.model.get_or_init(|| Model::new(self.problem)).as_ref().map_err(Clone::clone)
    }
}
