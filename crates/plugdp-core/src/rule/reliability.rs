//! Every set of working edges and vertices, classified by whether it connects the required vertices.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::edge_subsets::{EdgeChoices, IncidenceTracking, merge_copies};
use super::join::{Branch, Join};
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

// The counter is the number of closed components with a required vertex, or `DISCONNECTED` once the outcome is
// certain and the link pattern is cleared.
const NONE_CLOSED: u32 = 0;
const ONE_CLOSED: u32 = 1;
const TWO_CLOSED: u32 = 2;
const DISCONNECTED: u32 = 3;

/// Accepts the edge sets that connect. The others also reach the last layer, so that their probability is a sum
/// rather than a difference.
///
/// Once a component with a required vertex is closed, no edge affects the outcome. Each later step has one choice,
/// with `Choice::vertex` set, that stands for all subsets of its edges, and removes the endpoints among its sites.
///
/// Whether a [fallible](Self::FALLIBLE) vertex works is decided by the first step that touches it. One that fails is no
/// endpoint. `Choice::label` is the mask of the sites that have failed, and a choice stands for both outcomes of each
/// edge at such a site.
pub struct Reliability {
    /// Whether every vertex is required, so that components need no tag.
    pub is_spanning: bool,
    /// Whether it accepts the edge sets that do not connect, instead of those that do.
    pub accepts_cuts: bool,
    pub has_fallible_vertices: bool,
}

impl Reliability {
    /// The [`Site::label`] of a vertex that may fail. It must not be required.
    pub const FALLIBLE: u32 = 1;

    /// Whether the step of `site` decides if its vertex works.
    pub(crate) fn decides_vertex(site: &Site) -> bool {
        site.label == Self::FALLIBLE && site.touches == 0
    }

    /// Whether `choice` has one outcome of `step.items[edge]`, instead of standing for both.
    pub(crate) fn decides_edge(step: &Step, choice: &Choice, edge: usize) -> bool {
        !choice.vertex && step.items[edge] & u128::from(choice.label) == 0
    }

    /// The moves for every subset of the step's edges, as if all its sites worked.
    fn emit_edge_moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let choices = EdgeChoices::new(step, marks, IncidenceTracking::None, |_| true);
        if choices.is_auxiliary() {
            return choices.emit_auxiliary_moves(false, emit);
        }
        let tag = u8::from(step.sites[0].role == Role::Required && !self.is_spanning);
        let outcomes: &[_] = if self.is_spanning {
            &[(Fate::Open, NONE_CLOSED), (Fate::Last, ONE_CLOSED), (Fate::Early, DISCONNECTED)]
        } else {
            &[(Fate::OpenOrSealed, NONE_CLOSED), (Fate::SealedTagged, ONE_CLOSED)]
        };
        choices.for_each_subset(|mut subset| {
            subset.choice.vertex = false;
            for &(fate, counters) in outcomes {
                emit(subset.to_move(counters, Link { tag, ..Link::new(subset.sites, fate) }));
            }
        });
    }
}

impl Rule for Reliability {
    fn shape(&self) -> Shape {
        IncidenceTracking::None.shape(DISCONNECTED.bit_width())
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let is_required = step.sites[0].role == Role::Required;
        if marks.counters != NONE_CLOSED {
            let mut emit_move = |fate, counters| {
                let link = Some(Link::new(marks.as_set() as u64, fate));
                let marks = marks.with_set(0).with_counters(counters);
                emit(Move { choice: Choice::vertex(true), marks, link });
            };
            if is_required || marks.counters != ONE_CLOSED {
                emit_move(Fate::Forgotten, DISCONNECTED);
            } else {
                emit_move(Fate::OpenOrSealed, ONE_CLOSED);
                emit_move(Fate::SealedTagged, TWO_CLOSED);
            }
            return;
        }
        let find_sites = |predicate: &dyn Fn(usize, &Site) -> bool| -> u128 {
            step.sites
                .iter()
                .enumerate()
                .map(|(index, site)| u128::from(predicate(index, site)) << index)
                .sum()
        };
        let failed_earlier = find_sites(&|index, site| site.touches > 0 && marks.get(index) == 0);
        let undecided = find_sites(&|_, site| Self::decides_vertex(site));
        for failing in (0..=undecided).filter(|sites| sites & !undecided == 0) {
            let failed = failed_earlier | failing;
            self.emit_edge_moves(step, marks, &mut |Move { choice, marks, link }| {
                if choice.items.iter().all(|&edge| step.items[usize::from(edge)] & failed == 0) {
                    let marks = marks.with_set(marks.as_set() & !failed);
                    emit(Move { choice: choice.with_label(failed as u32), marks, link });
                }
            });
        }
    }

    fn accepts(&self, counters: u32) -> bool {
        (counters > ONE_CLOSED) == self.accepts_cuts
    }

    fn as_join(&self) -> Option<&dyn Join> {
        // Each branch would decide a shared vertex by itself.
        if self.has_fallible_vertices { None } else { Some(self) }
    }
}

impl Join for Reliability {
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        Some((branches[0].counters + branches[1].counters).min(DISCONNECTED))
    }

    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        if marks.counters == DISCONNECTED {
            return emit(marks.with_set(0), Some(Link::new(0b11, Fate::Forgotten)));
        }
        merge_copies(marks, false, emit);
    }
}
