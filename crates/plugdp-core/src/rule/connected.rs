//! Edge sets that connect the required vertices.

use super::definition::{Move, Rule};
use super::edge_subsets::{EdgeChoices, IncidenceTracking, merge_copies};
use super::join::{Branch, Join};
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

const CONNECTED: u32 = 1;

/// Edge sets in which the required vertices are in one component. Eliminating a required vertex tags its component,
/// and exactly one tagged component may close.
pub struct Connected {
    pub tracking: IncidenceTracking,
}

impl Rule for Connected {
    fn shape(&self) -> Shape {
        self.tracking.shape(1)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let is_required = step.sites[0].role == Role::Required;
        if is_required && marks.counters == CONNECTED {
            return;
        }
        let choices = EdgeChoices::new(step, marks, self.tracking, |role| self.tracking.is_untracked(role));
        if choices.is_auxiliary() {
            return choices.emit_auxiliary_moves(false, emit);
        }
        choices.for_each_subset(|subset| {
            let link = |fate| Link { tag: is_required.into(), ..Link::new(subset.sites, fate) };
            emit(subset.to_move(marks.counters, link(Fate::OpenOrSealed)));
            if marks.counters != CONNECTED {
                emit(subset.to_move(CONNECTED, link(Fate::SealedTagged)));
            }
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        counters == CONNECTED
    }

    fn describe(&self, counters: u32) -> String {
        if counters == CONNECTED { "connected" } else { "" }.into()
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Connected {
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        Some(branches[0].counters + branches[1].counters).filter(|&closed_count| closed_count <= CONNECTED)
    }

    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        merge_copies(marks, false, emit);
    }
}
