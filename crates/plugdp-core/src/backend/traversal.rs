//! The operations that the reconstruction of solutions needs from a table of values.

use std::ops::{ControlFlow, Range};

use ethnum::I256;

use super::marginals::MarginalAccumulator;
use super::tape::{MarginalSink, State};
use crate::error::Result;
use crate::rule::Choice;

/// What a partial solution leaves to be decided. Only its table can read it, and the default is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub state: State,
    pub degree: usize,
}

/// The score of a choice at a position in the plan.
pub type ScoreFunction<'a> = &'a dyn Fn(usize, &Choice) -> I256;

/// An extension of a partial solution through one window, with at least one completion.
///
/// The *value* of a node is the sum over the completions of its current branch. It is never zero.
pub struct Extension<'a> {
    pub node: Node,
    /// The outcome of each decision. They identify the extension, as long as the table exists.
    pub decisions: &'a [u32],
    /// The sum of the scores of its choices.
    pub score: I256,
    /// The value of what remains of the current branch.
    pub backward_value: &'a [u64],
    /// At a join: the value of the other branch, which is completed later.
    pub sibling_value: Option<&'a [u64]>,
    /// The value of `node`. It is `backward_value`, unless the current branch is complete.
    pub node_value: &'a [u64],
    /// Returns the choice of a decision within the window, with its position in the plan.
    pub find_choice: &'a dyn Fn(usize) -> Option<(usize, &'a Choice)>,
}

pub type VisitExtension<'v> = &'v mut dyn FnMut(&Extension) -> ControlFlow<()>;

/// A solution is a sequence of *decisions*, which are grouped into windows. A linear plan has one for each step.
pub trait Traversal {
    fn windows(&self) -> &[Range<usize>];

    /// The words of the sum over all solutions. They are all 0 if there is no solution. Cached layers must leave
    /// `headroom_bytes` free.
    fn compute_total(&mut self, headroom_bytes: usize) -> Result<&[u64]>;

    /// Prepares to extend `nodes` through `window`.
    fn load_window(
        &mut self,
        window: usize,
        nodes: &mut dyn Iterator<Item = &Node>,
        headroom_bytes: usize,
    ) -> Result<()>;

    /// Visits the extensions of one of the loaded nodes, always in the same order, until `visit` breaks.
    fn for_each_extension(
        &mut self,
        window: usize,
        node: &Node,
        get_score: ScoreFunction,
        visit: VisitExtension,
    ) -> ControlFlow<()>;

    /// Visits each choice of the solution with `decisions`, with its position in the plan.
    fn for_each_choice(&self, decisions: &[u32], visit: &mut dyn FnMut(usize, &Choice));

    /// Emits the sums of `accumulator` for each choice.
    fn accumulate_products(&mut self, accumulator: &MarginalAccumulator, sink: MarginalSink) -> Result<()>;
}
