//! The `Rule` trait.

use super::choice::Choice;
use super::join::Join;
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::cell::Cell;
use crate::graph::Vertex;
use crate::plan::Step;

/// The definition of a family. Each solution must correspond to exactly one sequence of moves.
///
/// A sweep panics if a move's marks or counters exceed the [`Shape`], or if a site stops being an endpoint without
/// being in the move's [`Link`].
///
/// The [module's example](crate::rule) shows it in use.
pub trait Rule: Send + Sync {
    /// The layout of the states. The initial state has all marks and counters at 0.
    fn shape(&self) -> Shape;

    /// A name that no rule with other moves has, so it must include every parameter and change with the code. A rule
    /// with a key can use a cache and checkpoints.
    ///
    /// It is also counted on strips of any length, if its labels repeat along them. They are compared on the first
    /// 4,000,000 cells, and must continue in the same way.
    fn key(&self) -> Option<String> {
        None
    }

    /// The data about a cell that the moves need, which they read as [`Site::label`](super::Site::label). Steps with
    /// equal labels share their compiled work, so fewer distinct labels are faster.
    fn label(&self, _cell: Cell) -> u32 {
        0
    }

    /// Calls `emit` for every legal move from `marks`. The moves must depend on `step` and `marks` only.
    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move));

    /// Whether a final state with these counters is a solution.
    fn accepts(&self, _counters: u32) -> bool {
        true
    }

    /// Formats `counters` for `Problem::trace`.
    fn describe(&self, counters: u32) -> String {
        if counters == 0 { String::new() } else { counters.to_string() }
    }

    /// A lower bound on the number of items that any completion of the state chooses. If the size of a solution is
    /// bounded, the sweep may prune states with it, so an overestimate loses solutions.
    fn items_to_come(&self, _state: &Outlook) -> u32 {
        0
    }

    /// How to combine the branches of a graph. A rule without a join always takes one linear sweep.
    fn as_join(&self) -> Option<&dyn Join> {
        None
    }
}

/// One transition through a step.
///
/// The [module's example](crate::rule) shows it in use.
#[derive(Clone, Debug)]
pub struct Move {
    /// What the move adds to the solution.
    pub choice: Choice,
    /// The marks and counters after the step. The mark of the eliminated vertex is discarded.
    pub marks: Marks,
    /// The update of the link pattern. It is required if a site stops being an endpoint.
    pub link: Option<Link>,
}

/// A read-only view of a state between two steps, for [`Rule::items_to_come`].
///
/// Unlike [`Marks`], it covers the whole frontier, and identifies vertices by their index in the graph.
#[non_exhaustive]
pub struct Outlook<'a> {
    /// The state's counters.
    pub counters: u32,
    /// The endpoints: the frontier vertices whose marks are odd.
    pub ends: &'a [Vertex],
    /// Returns whether an earlier step eliminated a vertex.
    pub has_left: &'a dyn Fn(Vertex) -> bool,
}
