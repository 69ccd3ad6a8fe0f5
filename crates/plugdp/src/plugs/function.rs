//! A plug function with its plugs as IDs, which is how Rust closures and other languages supply one.

use plugdp_core::constraint::CountRange;
use plugdp_core::error::Result;

use super::cell::CellAttributes;
use super::connectivity::Connectivity;
use crate::weight::Weight;

/// The plugs that enter or leave a cell. A square has 0 as the third.
pub type PlugIds = [u32; 3];

/// One choice at a cell: the plugs that leave it, and optionally a weight, a label and increments of counters.
///
/// An array of plugs converts to a move with nothing else.
///
/// ```
/// # use plugdp::*;
/// let corner = PlugMove::new([1, 1]).weight(3).label("L").increment("corners", 1);
/// assert_ne!(corner, [1, 1].into());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct PlugMove<P, const N: usize> {
    pub(super) plugs: [P; N],
    pub(super) weight: Option<Weight>,
    pub(super) label: Option<String>,
    pub(super) increments: Vec<(String, u32)>,
}

impl<P, const N: usize> PlugMove<P, N> {
    /// The move in which `plugs` leave the cell.
    pub fn new(plugs: [P; N]) -> Self {
        Self { plugs, weight: None, label: None, increments: Vec::new() }
    }

    /// Adds `weight` to the weight of the solution, or is a factor of a [weighted](crate::Problem::weighted) one.
    pub fn weight(self, weight: impl Into<Weight>) -> Self {
        Self { weight: Some(weight.into()), ..self }
    }

    /// Uses the cell, and shows `label` on it. [`Problem::labels`](crate::Problem::labels) lists the labels.
    pub fn label(self, label: impl ToString) -> Self {
        Self { label: Some(label.to_string()), ..self }
    }

    /// Adds `amount` to the [counter](super::PlugRule::counter) with `name`.
    pub fn increment(mut self, name: impl Into<String>, amount: u32) -> Self {
        self.increments.push((name.into(), amount));
        self
    }

    pub(super) fn map_plugs(self, convert: impl FnOnce([P; N]) -> PlugIds) -> PlugMove<u32, 3> {
        let Self { plugs, weight, label, increments } = self;
        PlugMove { plugs: convert(plugs), weight, label, increments }
    }
}

impl<P, const N: usize> From<[P; N]> for PlugMove<P, N> {
    fn from(plugs: [P; N]) -> Self {
        Self::new(plugs)
    }
}

/// The result of one call.
pub struct Reply {
    /// The set of the attributes of the cell that the call read.
    pub read_attributes: u16,
    /// A function stops once it has more than [`Self::MAX_MOVES`].
    pub moves: Vec<PlugMove<u32, 3>>,
}

impl Reply {
    /// The limit on the moves of one call.
    pub const MAX_MOVES: usize = 1 << 16;
}

/// What the library knows about the plug with an ID.
#[derive(Clone, Debug)]
pub struct PlugValue {
    /// The plug as its user would write it.
    pub text: String,
    /// Whether the edge that the plug crosses belongs to the solution.
    pub is_edge: bool,
}

/// A function whose plugs are IDs. The ID 0 is no plug.
pub trait PlugFunction: Send + Sync {
    /// The number of plugs that it takes, or `None` if it checks that itself.
    fn find_arity(&self) -> Option<usize>;

    /// The most inputs that [`Self::call`] gets at once.
    fn max_batch_len(&self) -> usize {
        1
    }

    /// Calls the function with the first `arity` plugs of each of `inputs`, or of a non-empty prefix of them.
    /// If the call `is_speculative`, those plugs may be unable to reach the cell, and the query may survive a failure.
    ///
    /// # Errors
    /// If the function fails.
    fn call(
        &self,
        cell: &CellAttributes,
        arity: usize,
        inputs: &[PlugIds],
        is_speculative: bool,
    ) -> Result<Vec<Reply>>;

    /// The plug with `id`, which is 0, one of [`PlugOptions::values`], or from a reply.
    fn describe_plug(&self, id: u32) -> PlugValue;
}

/// The options of a plug rule. [`PlugRule`](super::PlugRule) documents them.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "they are those of `PlugRule`")]
pub struct PlugOptions {
    pub connectivity: Option<Connectivity>,
    pub counters: Vec<(String, CountRange)>,
    pub values: Option<Vec<u32>>,
}
