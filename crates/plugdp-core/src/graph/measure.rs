//! Conditions on the sum of vertex weights in each component of a solution.

use std::sync::Arc;

use crate::constraint::RangeCounter;

/// A quantity that adds up when components merge, such as their size or their number of roots.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Measure {
    /// The weight of each vertex.
    pub weights: Vec<u32>,
    pub bound: Arc<MeasureBound>,
}

impl Measure {
    /// The most measures on one graph.
    pub const MAX_COUNT: usize = 4;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MeasureBound {
    /// The sum in every component is in a range. Its states must fit 32 bits.
    Each(RangeCounter),
    /// At most one component has a sum above 0.
    Single,
}

impl MeasureBound {
    /// The bits that store a component's sum. It is a power of two, so that no sum straddles a word.
    pub fn bit_count(&self) -> u32 {
        match self {
            Self::Each(counter) => counter.bit_count().next_power_of_two(),
            Self::Single => 1,
        }
    }
}
