//! A simple path that visits its stops in order.
//!
//! The stops cut the path into *segments*, which are disjoint paths as in [`Links`](super::Links):
//!
//! ```text
//!     start ───────▶ stop 0 ───────▶ stop 1 ───────▶ end
//!          segment 0       segment 1       segment 2
//! ```
//!
//! A stop ends two segments, but a move updates only one component. So a plan eliminates each stop after its other
//! neighbours, and the step of a neighbour ends the segment with the edge between them.

use super::definition::{Move, Rule};
use super::degree_two::{DegreeRequirement, EdgeSelection, MARKS_BY_DIRECTIONS, for_each_edge_selection};
use super::link::{Fate, Link};
use super::links::FIRST_PAIR_TAG;
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::{Direction, Role};
use crate::plan::Step;

/// A stop is never an endpoint, so its mark is even: the mask of the directions of its edges, shifted by this.
const STOP_MARK_SHIFT: u32 = 1;

/// A component that reaches an end of a segment gets the tag of that segment. The counters are the mask of the
/// directions at the path's ends so far: outgoing for its start, and incoming for its end.
pub struct Via {
    /// At least 2, so that an undirected path visits them in order in only one direction.
    pub stop_count: u8,
    /// Whether the path may start or end at a vertex that is not a terminal.
    pub has_free_end: bool,
}

impl Via {
    /// The maximum `stop_count`, at which every tag has a segment.
    pub const MAX_STOPS: usize = (Link::MAX_TAG - FIRST_PAIR_TAG) as usize;
}

impl Rule for Via {
    fn shape(&self) -> Shape {
        let mark_count = (Direction::ALL_MASK << STOP_MARK_SHIFT) + 1;
        Shape { sparse: true, ..Shape::linked(mark_count, Direction::ALL_MASK.bit_width()) }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let is_stop = |site: usize| find_stop(step, site).is_some();
        let stop_sites = (0..step.sites.len()).filter(|&site| is_stop(site));
        let degree_marks = stop_sites.clone().fold(marks, |marks, site| {
            let directions = marks.get(site) >> STOP_MARK_SHIFT;
            let is_directed = step.directions.is_some();
            marks.with(
                site,
                if is_directed { MARKS_BY_DIRECTIONS[directions as usize] } else { directions.count_ones() },
            )
        });
        let requirement =
            DegreeRequirement { min_degree: if self.has_free_end { 1 } else { 2 }, checks_later_sites: true };

        for_each_edge_selection(step, degree_marks, requirement, |selection| {
            let marks = stop_sites
                .clone()
                .fold(selection.marks, |new_marks, site| new_marks.with(site, marks.get(site)));
            let mut candidates = vec![Candidate { step, marks, segment: None, has_whole_segment: false }];
            for edge in selection.choice.items.iter().map(|&edge| usize::from(edge)) {
                if is_stop(0) || is_stop(step.far_end(edge)) {
                    let directions = step.direction(edge).map_or(Direction::ALL_MASK, Direction::to_mask);
                    branch(&mut candidates, directions, |candidate, direction| {
                        candidate.add_edge(edge, direction)
                    });
                }
            }
            if selection.degree == 1 {
                branch(&mut candidates, selection.end_directions, |candidate, direction| {
                    candidate.add_path_end(direction, self.stop_count)
                });
            }
            for candidate in candidates {
                emit(candidate.to_move(&selection));
            }
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        counters == Direction::ALL_MASK
    }
}

fn find_stop(step: &Step, site: usize) -> Option<u8> {
    if let Role::Stop(index) = step.sites[site].role { Some(index) } else { None }
}

/// Replaces each of `candidates` by its legal extensions in the mask `directions`.
fn branch<'a>(
    candidates: &mut Vec<Candidate<'a>>,
    directions: u32,
    extend: impl Fn(Candidate<'a>, Direction) -> Option<Candidate<'a>>,
) {
    for candidate in std::mem::take(candidates) {
        let allowed = Direction::ALL.into_iter().filter(|direction| directions & direction.to_mask() != 0);
        candidates.extend(allowed.filter_map(|direction| extend(candidate, direction)));
    }
}

/// A move under construction. Each method takes a direction at the eliminated vertex, and fails on a conflict.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    step: &'a Step,
    marks: Marks,
    /// The segment of which exactly one end has been added, if any.
    segment: Option<u8>,
    /// Whether both ends of a segment have been added. The move then touches no endpoint.
    has_whole_segment: bool,
}

impl Candidate<'_> {
    /// Adds an edge to a stop.
    fn add_edge(self, edge: usize, direction: Direction) -> Option<Self> {
        let far_end = self.step.far_end(edge);
        assert!(
            find_stop(self.step, far_end).is_some(),
            "a plan eliminates a stop after its other neighbours"
        );
        self.attach(0, direction)?.attach(far_end, direction.reverse())
    }

    /// Makes the eliminated vertex the start or the end. If it is a stop, the segment beyond it is empty.
    fn add_path_end(mut self, direction: Direction, stop_count: u8) -> Option<Self> {
        if self.marks.counters & direction.to_mask() != 0 {
            return None;
        }
        self.marks.counters |= direction.to_mask();
        let segment = if direction == Direction::Outgoing { 0 } else { stop_count };
        self.attach(0, direction.reverse())?.add_segment_end(segment)
    }

    /// If `site` is a stop, ends its segment in `direction`.
    fn attach(mut self, site: usize, direction: Direction) -> Option<Self> {
        let Some(index) = find_stop(self.step, site) else { return Some(self) };
        let mark = self.marks.get(site);
        let mask = direction.to_mask() << STOP_MARK_SHIFT;
        if mark & mask != 0 {
            return None;
        }
        self.marks = self.marks.with(site, mark | mask);
        self.add_segment_end(index + u8::from(direction == Direction::Outgoing))
    }

    /// Two consecutive ends are connected within the step, so they must be those of one segment.
    fn add_segment_end(self, segment: u8) -> Option<Self> {
        match self.segment {
            None => Some(Self { segment: Some(segment), ..self }),
            Some(other) if other == segment => Some(Self { segment: None, has_whole_segment: true, ..self }),
            Some(_) => None,
        }
    }

    fn to_move(self, selection: &EdgeSelection) -> Move {
        let tag = self.segment.map_or(0, |segment| FIRST_PAIR_TAG + segment);
        let link = Link { tag, ..Link::new(selection.sites, Fate::Paired) };
        let link = (selection.changes_links() && !self.has_whole_segment).then_some(link);
        Move { choice: selection.choice.clone(), marks: self.marks, link }
    }
}
