//! A simple cycle or a simple path.

use super::choice::Choice;
use super::definition::{Move, Outlook, Rule};
use super::degree_two::{DegreeRequirement, build_shape, for_each_edge_selection};
use super::distance_bound::DistanceLowerBound;
use super::end_label::decode_end_label;
use super::join::{Branch, Join, join_finished};
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::{Direction, Role};
use crate::plan::{Site, Step};

// The counters are two 2-bit counts of the path's fixed ends, or `FINISHED` alone.
//
//     0b 00 0 01 01
//         │ │  │  ╰── ends at vertices other than terminals
//         │ │  ╰───── ends at terminals
//         │ ╰──────── finished
//         ╰────────── after one of two such free ends, the directions that the edge of the other cannot have
const FREE_END: u32 = 1;
const TERMINAL_END: u32 = 1 << 2;
const FINISHED: u32 = 1 << 4;
const EXCLUSION_SHIFT: u32 = 5;

/// Edge sets that form one component, with degree 1 at the ends of a path and degree 2 elsewhere.
///
/// Only the last component may close. A cycle closes when its two endpoints meet. A path can close only after both
/// of its ends are fixed.
pub struct PathOrCycle {
    /// The number of ends at vertices other than terminals. It is 0 for a cycle, which has no terminals either.
    pub free_end_count: u32,
    pub terminal_count: u32,
    /// Whether a path may have no edge.
    pub allows_single_vertex: bool,
    /// Whether [labels](super::encode_end_label) or directions can tell the start of a path from its end.
    pub has_end_labels: bool,
    pub is_directed: bool,
    pub lower_bound: DistanceLowerBound,
}

impl PathOrCycle {
    /// A simple cycle.
    pub fn cycle(is_directed: bool, lower_bound: DistanceLowerBound) -> Self {
        Self {
            free_end_count: 0,
            terminal_count: 0,
            allows_single_vertex: false,
            has_end_labels: false,
            is_directed,
            lower_bound,
        }
    }

    /// A simple undirected path with at least one edge, which may end anywhere.
    pub fn free_path() -> Self {
        Self { free_end_count: 2, ..Self::cycle(false, DistanceLowerBound::default()) }
    }

    fn get_requirement(&self) -> DegreeRequirement {
        DegreeRequirement {
            min_degree: if self.free_end_count > 0 { 1 } else { 2 },
            checks_later_sites: !self.allows_single_vertex,
        }
    }

    fn has_all_ends(&self, counters: u32) -> bool {
        counters == self.free_end_count * FREE_END + self.terminal_count * TERMINAL_END
    }

    /// The counters after the path ends at a vertex that is not a terminal, in one of `end_directions`.
    fn add_free_end(&self, counters: u32, end_directions: u32) -> Option<u32> {
        let remaining_count = self.free_end_count - counters % TERMINAL_END;
        if remaining_count == 0 || end_directions & !(counters >> EXCLUSION_SHIFT) == 0 {
            return None;
        }
        // The two ends need opposite directions, so one that has no choice excludes its own.
        let exclusions =
            if remaining_count == 2 && end_directions != Direction::ALL_MASK { end_directions } else { 0 };
        Some((counters % FINISHED + FREE_END) | exclusions << EXCLUSION_SHIFT)
    }
}

impl Rule for PathOrCycle {
    fn shape(&self) -> Shape {
        let max_counters =
            if self.has_end_labels { Direction::ALL_MASK << EXCLUSION_SHIFT } else { FINISHED };
        build_shape(self.is_directed, max_counters.bit_width())
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let is_terminal = matches!(step.sites[0].role, Role::Terminal(_));
        for_each_edge_selection(step, marks, self.get_requirement(), |selection| {
            if !selection.changes_links() {
                return emit(selection.to_move(marks.counters, None));
            }
            if marks.counters == FINISHED {
                return;
            }
            let end_counts = if selection.degree == 2 {
                marks.counters
            } else if is_terminal {
                marks.counters + TERMINAL_END
            } else if let Some(counters) = self.add_free_end(marks.counters, selection.end_directions) {
                counters
            } else {
                return;
            };
            emit(selection.to_move(end_counts, Some(Link::new(selection.sites, Fate::Open))));
            if self.has_all_ends(end_counts) {
                emit(selection.to_move(FINISHED, Some(Link::new(selection.sites, Fate::Last))));
            }
        });

        let has_no_other_terminal = self.terminal_count == u32::from(is_terminal);
        let can_be_both_ends = has_no_other_terminal
            && step.sites[0].role != Role::Interlude
            && decode_end_label(step.sites[0].label) == Direction::ALL_MASK;
        if self.allows_single_vertex && can_be_both_ends && marks.counters == 0 && marks.get(0) == 0 {
            let link = Some(Link::new(1, Fate::Last));
            emit(Move { choice: Choice::vertex(true), marks: marks.with_counters(FINISHED), link });
        }
    }

    fn accepts(&self, counters: u32) -> bool {
        counters == FINISHED
    }

    fn describe(&self, counters: u32) -> String {
        match counters % TERMINAL_END {
            _ if counters == FINISHED => "finished".into(),
            0 => String::new(),
            free_end_count => format!("free ends: {free_end_count}"),
        }
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        if self.allows_single_vertex || state.counters == FINISHED {
            return 0;
        }
        self.lower_bound.min_remaining_edges(state, self.free_end_count - state.counters % TERMINAL_END)
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for PathOrCycle {
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        let [a, b] = branches.map(|branch| branch.counters);
        if a == FINISHED || b == FINISHED {
            return join_finished(branches, FINISHED);
        }
        let free_end_count = a % TERMINAL_END + b % TERMINAL_END;
        if free_end_count > self.free_end_count || (a & b) >> EXCLUSION_SHIFT != 0 {
            return None;
        }
        let exclusions = if free_end_count == 2 { 0 } else { (a | b) >> EXCLUSION_SHIFT };
        Some((a % FINISHED + b % FINISHED) | exclusions << EXCLUSION_SHIFT)
    }

    fn join_marks(&self, site: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        let Some(merged) = self.get_requirement().merge_copies(site, marks, self.is_directed) else { return };
        if marks.get(0).is_multiple_of(2) {
            return emit(merged, None);
        }
        emit(merged, Some(Link::new(0b11, Fate::Open)));
        if self.has_all_ends(marks.counters) {
            emit(merged.with_counters(FINISHED), Some(Link::new(0b11, Fate::Last)));
        }
    }

    fn enumerates_edge_pairs(&self) -> bool {
        true
    }
}
