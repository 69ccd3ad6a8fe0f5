//! The edge choices of trees, forests and connected subgraphs, in which a vertex may have any degree.
//!
//! ```text
//!     mark 0b00    in no component yet
//!     mark 0b01    an endpoint: in a component, possibly by itself
//!     mark 0b11    an endpoint that has a chosen edge, where that is tracked
//! ```

use super::choice::Choice;
use super::definition::Move;
use super::join::unite_marks;
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::Step;

const IN_COMPONENT: u32 = 0b01;
const HAS_EDGE: u32 = 0b11;

/// Which vertices record whether they have a chosen edge. Each one on the frontier doubles the state count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IncidenceTracking {
    /// No vertex: either none is required, or connecting the required ones gives each an edge.
    None,
    /// The required vertices, which must have an edge.
    RequiredOnly,
    /// Every vertex, so that `Choice::vertex` is exact.
    All,
}

impl IncidenceTracking {
    /// Whether a vertex with `role` has the same mark with and without an edge. A tracked vertex should stay out of
    /// the pattern until it has an edge, or most values of each block would be zero.
    pub(super) fn is_untracked(self, role: Role) -> bool {
        self.mark_with_edge(role) == IN_COMPONENT
    }

    /// The shape of a rule in which each untracked frontier vertex is an endpoint.
    pub(super) fn shape(self, counter_bits: u32) -> Shape {
        let max_mark = if self == Self::None { IN_COMPONENT } else { HAS_EDGE };
        let growth = if self == Self::All { 2.0 } else { 1.0 };
        Shape { growth, enumerates_edge_subsets: true, ..Shape::linked(max_mark + 1, counter_bits) }
    }

    fn mark_with_edge(self, role: Role) -> u32 {
        match (self, role) {
            (Self::All, _) | (Self::RequiredOnly, Role::Required) => HAS_EDGE,
            _ => IN_COMPONENT,
        }
    }
}

/// One subset of the edges of the eliminated vertex.
pub struct EdgeSubset {
    pub choice: Choice,
    marks: Marks,
    /// The site mask of the eliminated vertex and the other ends of the chosen edges.
    pub sites: u64,
}

impl EdgeSubset {
    /// Parallel edges form a cycle that `Link::acyclic` cannot detect.
    pub fn has_parallel_edges(&self) -> bool {
        self.sites.count_ones() as usize <= self.choice.items.len()
    }

    pub fn to_move(&self, counters: u32, link: Link) -> Move {
        Move { choice: self.choice.clone(), marks: self.marks.with_counters(counters), link: Some(link) }
    }
}

/// The edge choices of one step from one assignment of marks.
pub struct EdgeChoices<'a> {
    step: &'a Step,
    marks: Marks,
    tracking: IncidenceTracking,
}

impl<'a> EdgeChoices<'a> {
    /// A vertex whose role satisfies `is_always_endpoint` is a component by itself from its first touch. It then has
    /// the same state as one whose chosen edges all lead to eliminated vertices, which keeps the state count low.
    /// Where the auxiliary bits tell those two apart anyway, it enters the pattern only with an edge or at its next touch.
    pub fn new(
        step: &'a Step,
        mut marks: Marks,
        tracking: IncidenceTracking,
        is_always_endpoint: impl Fn(Role) -> bool,
    ) -> Self {
        // The districts of a partition need every frontier vertex in the pattern.
        let is_deferred = |site: usize| step.partition.is_none() && step.records_edge_to(site);
        for (index, site) in step.sites.iter().enumerate() {
            if site.role != Role::Interlude && is_always_endpoint(site.role) && !is_deferred(index) {
                marks = set_mark_bits(marks, index, IN_COMPONENT);
            }
        }
        Self { step, marks, tracking }
    }

    /// Whether the step eliminates an [auxiliary vertex](Role::Interlude).
    pub fn is_auxiliary(&self) -> bool {
        self.step.sites[0].role == Role::Interlude
    }

    /// Emits the two moves of an auxiliary step: without and with the edge between sites 1 and 2.
    pub fn emit_auxiliary_moves(&self, acyclic: bool, emit: &mut dyn FnMut(Move)) {
        emit(Move { choice: Choice::default(), marks: self.marks, link: None });
        let link = Link { acyclic, ..Link::new(0b110, Fate::Open) };
        emit(Move {
            choice: Choice::new(false, [0]),
            marks: self.add_edge(self.marks, 1, 2),
            link: Some(link),
        });
    }

    /// Visits each subset of the step's edges that does not leave a required vertex unused.
    pub fn for_each_subset(&self, mut visit: impl FnMut(EdgeSubset)) {
        let role = self.step.sites[0].role;
        let edge_count = self.step.items.len();
        for edge_mask in 0..1_u64 << edge_count {
            let edges = (0..edge_count).filter(|edge| edge_mask >> edge & 1 == 1);
            let mut marks = self.marks;
            let mut sites = 1;
            for site in edges.clone().map(|edge| self.step.far_end(edge)) {
                marks = self.add_edge(marks, 0, site);
                sites |= 1 << site;
            }
            let is_used = marks.get(0) == self.tracking.mark_with_edge(role);
            if is_used || role != Role::Required {
                visit(EdgeSubset { choice: Choice::new(is_used, edges), marks, sites });
            }
        }
    }

    #[inline(always)]
    fn add_edge(&self, marks: Marks, first_site: usize, second_site: usize) -> Marks {
        let mark = |site: usize| self.tracking.mark_with_edge(self.step.sites[site].role);
        let marks = set_mark_bits(marks, first_site, mark(first_site));
        set_mark_bits(marks, second_site, mark(second_site))
    }
}

/// Merges the two copies of a vertex in a join, and their components.
pub fn merge_copies(marks: Marks, acyclic: bool, emit: &mut dyn FnMut(Marks, Option<Link>)) {
    let link = Link { acyclic, ..Link::new(0b11, Fate::Open) };
    emit(unite_marks(marks), (marks.get(0) != 0).then_some(link));
}

fn set_mark_bits(marks: Marks, site: usize, bits: u32) -> Marks {
    marks.with(site, marks.get(site) | bits)
}
