//! The statistics of a solution that can serve as the degree of a polynomial.

use crate::graph::Role;
use crate::plan::Step;
use crate::rule::Choice;

/// A count that is additive over the steps of a solution. Checkpoints store the discriminants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DegreeMetric {
    /// The chosen items.
    Items,
    /// The used vertices.
    Vertices,
    /// The items that are not chosen.
    UnchosenItems,
    /// The vertices that are not used.
    UnusedVertices,
    /// The components. The rule must report where they close.
    Components,
    /// The tallies of the graph whose conditions hold.
    Tallies,
}

impl DegreeMetric {
    pub(super) const ALL: [Self; 6] = [
        Self::Items,
        Self::Vertices,
        Self::UnchosenItems,
        Self::UnusedVertices,
        Self::Components,
        Self::Tallies,
    ];

    /// The bit that stands for this metric in a set.
    pub(super) fn to_bit(self) -> u32 {
        1 << self as u32
    }

    /// The degree that `choice` adds at `step`.
    pub fn get_degree(self, step: &Step, choice: &Choice) -> usize {
        match self {
            Self::Items => choice.items.len(),
            Self::Vertices => choice.vertex.into(),
            Self::Components => choice.closes_component.into(),
            Self::Tallies => choice.tally.into(),
            Self::UnchosenItems => step.items.len() - choice.items.len(),
            Self::UnusedVertices => (!choice.vertex && step.sites[0].role != Role::Interlude).into(),
        }
    }
}
