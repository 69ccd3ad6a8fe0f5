//! The `Join` trait: how a rule combines the states of two branches.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::plan::{Site, Step};

/// What a [`Join`] knows of the state of one branch, besides its marks.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// The state's counters.
    pub counters: u32,
    /// Whether any frontier vertex is an endpoint.
    pub has_endpoints: bool,
}

/// Lets the branches of a graph be swept separately, each from the initial state, and then be combined.
///
/// The two branches have no edge in common, but may share frontier vertices. Within a branch, [`Site::touches`] counts
/// only its own steps, and [`Site::items_left`] includes the edges of other branches.
///
/// ```
/// use plugdp::rule::{Join, Link, Marks, Site};
///
/// /// A mark is the parity of a degree.
/// struct Even;
///
/// impl Join for Even {
///     fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
///         emit(marks.with(1, marks.get(0) ^ marks.get(1)), None);
///     }
/// }
/// ```
pub trait Join {
    /// The counters of the union of two partial solutions, or `None` if no solution has both. The default adds them.
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        Some(branches[0].counters + branches[1].counters)
    }

    /// Merges the two copies of a shared vertex, which are sites 0 and 1, into site 1. It is a move that eliminates
    /// site 0 and chooses nothing. The counters are the joined ones.
    fn join_marks(&self, site: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>));

    /// Whether all components with tag 1 are one, as `Fate::Rooted` makes them.
    #[doc(hidden)]
    fn has_root(&self) -> bool {
        false
    }

    /// Whether the rule enumerates the pairs of a step's edges, and handles `Role::Interlude` in a plan with joins.
    #[doc(hidden)]
    fn enumerates_edge_pairs(&self) -> bool {
        false
    }
}

/// For a rule whose counters are `finished` once its only component is closed.
pub(super) fn join_finished(branches: [Branch; 2], finished: u32) -> Option<u32> {
    let is_empty = |branch: Branch| branch.counters == 0 && !branch.has_endpoints;
    match branches {
        [a, b] | [b, a] if a.counters == finished => is_empty(b).then_some(finished),
        [a, b] => Some(a.counters + b.counters),
    }
}

/// For marks that are sets.
pub(super) fn unite_marks(marks: Marks) -> Marks {
    marks.with(1, marks.get(0) | marks.get(1))
}

/// The merges of a rule with a [`Join`], as the moves of a step with two sites.
pub(crate) struct MergeRule(pub std::sync::Arc<dyn Rule>);

impl Rule for MergeRule {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let join = self.0.as_join().expect("only a rule with a join gets a plan with joins");
        join.join_marks(&step.sites[1], marks, &mut |marks, link| {
            emit(Move { choice: Choice::default(), marks, link })
        });
    }
}
