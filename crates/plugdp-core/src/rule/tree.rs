//! Edge sets that form one component: trees, and connected spanning subgraphs.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::edge_subsets::{EdgeChoices, IncidenceTracking, merge_copies};
use super::join::{Branch, Join, join_finished};
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

const FINISHED: u32 = 1;

/// Edge sets that form one component, which contains every required vertex. Only the last component may close, and
/// no vertex may be used afterwards.
#[derive(Debug)]
pub struct Tree {
    /// If false, the component may have cycles.
    pub is_acyclic: bool,
    /// Whether an optional vertex with no edge is a solution. A required one is, unless it is tracked.
    pub allows_single_vertex: bool,
    pub tracking: IncidenceTracking,
    /// Whether every vertex is required. It affects speed only.
    pub is_spanning: bool,
}

impl Tree {
    /// A tree with at least one edge. Unless `tracking` covers the required vertices, there must be none.
    pub fn with_edges(tracking: IncidenceTracking) -> Self {
        Self { is_acyclic: true, allows_single_vertex: false, tracking, is_spanning: false }
    }
}

impl Rule for Tree {
    fn shape(&self) -> Shape {
        Shape { growth: if self.is_spanning { 1.0 } else { 2.0 }, ..self.tracking.shape(1) }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        if marks.counters == FINISHED {
            if step.sites.iter().all(|site| site.role != Role::Required) {
                emit(Move { choice: Choice::default(), marks, link: None });
            }
            return;
        }
        let choices = EdgeChoices::new(step, marks, self.tracking, |role| role == Role::Required);
        if choices.is_auxiliary() {
            return choices.emit_auxiliary_moves(self.is_acyclic, emit);
        }
        let link = |sites, fate| Link { acyclic: self.is_acyclic, ..Link::new(sites, fate) };
        choices.for_each_subset(|mut subset| {
            if !subset.choice.vertex {
                emit(subset.to_move(0, link(0, Fate::Sealed)));
                if self.allows_single_vertex {
                    subset.choice.vertex = true;
                    emit(subset.to_move(FINISHED, link(subset.sites, Fate::Last)));
                }
            } else if !(self.is_acyclic && subset.has_parallel_edges()) {
                emit(subset.to_move(0, link(subset.sites, Fate::Open)));
                emit(subset.to_move(FINISHED, link(subset.sites, Fate::Last)));
            }
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        counters == FINISHED
    }

    fn describe(&self, counters: u32) -> String {
        if counters == FINISHED { "finished" } else { "" }.into()
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Tree {
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        join_finished(branches, FINISHED)
    }

    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        merge_copies(marks, self.is_acyclic, emit);
    }
}
