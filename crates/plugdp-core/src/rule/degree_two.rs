//! The edge choices of paths and cycles. A mark is the vertex's degree so far, so degree 1 is an endpoint.
//!
//! ```text
//!                     open      extend     start      stop      unchanged
//!     mark of v        0          1          0          1        0 or 2
//!     new edges        2          1          1          0          0
//!                      v──b    ───v          v       ───v
//!                      │          │          │
//!                      a          a          a
//! ```
//!
//! In a directed graph a vertex has at most one edge in each direction, so degree 1 has two marks: 1 if the edge is
//! incoming, and 3 if it is outgoing. Every component is then consistently directed, whatever the link pattern.

use super::choice::Choice;
use super::definition::Move;
use super::end_label::decode_end_label;
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::{Direction, Role};
use crate::plan::{Site, Step};

/// The marks are the degrees 0, 1 and 2.
pub const MARK_COUNT: u32 = 3;

const FULL: u32 = 2;

/// In a directed graph, the mark for each mask of the directions that a vertex's edges have.
pub const MARKS_BY_DIRECTIONS: [u32; 4] = [0, 1, 3, FULL];
const DIRECTIONS_BY_MARK: [u32; 4] =
    [0, Direction::Incoming.to_mask(), Direction::ALL_MASK, Direction::Outgoing.to_mask()];

/// The shape of a rule with these marks.
pub fn build_shape(is_directed: bool, counter_bits: u32) -> Shape {
    Shape::linked(MARK_COUNT + u32::from(is_directed), counter_bits)
}

fn get_degree(mark: u32) -> u32 {
    DIRECTIONS_BY_MARK[mark as usize].count_ones()
}

/// The marks after `site` gains an edge, if it can. `direction` is `None` in an undirected graph.
fn add_edge(marks: Marks, site: usize, direction: Option<Direction>) -> Option<Marks> {
    let mark = marks.get(site);
    let directions = DIRECTIONS_BY_MARK[mark as usize];
    match direction.map(Direction::to_mask) {
        None if mark != FULL => Some(marks.with(site, mark + 1)),
        Some(mask) if directions & mask == 0 => {
            Some(marks.with(site, MARKS_BY_DIRECTIONS[(directions | mask) as usize]))
        }
        _ => None,
    }
}

/// The degree that required vertices must reach. A terminal always has degree 1.
#[derive(Clone, Copy)]
pub struct DegreeRequirement {
    pub min_degree: u32,
    /// Whether to reject a choice as soon as a later site cannot reach its minimum degree.
    pub checks_later_sites: bool,
}

impl DegreeRequirement {
    /// No path may end at a required vertex.
    pub const DEGREE_TWO: Self = Self { min_degree: 2, checks_later_sites: true };

    /// Whether `site` may have `mark`. Its remaining edges are considered only if it `is_checked`.
    #[inline]
    fn allows_mark(self, site: &Site, mark: u32, is_directed: bool, is_checked: bool) -> bool {
        !(mark == FULL && matches!(site.role, Role::Terminal(_)))
            && (!is_checked || self.is_satisfiable(site, mark, is_directed))
    }

    #[inline]
    fn allows_marks(self, step: &Step, marks: Marks) -> bool {
        step.sites.iter().enumerate().all(|(index, site)| {
            self.allows_mark(
                site,
                marks.get(index),
                step.directions.is_some(),
                index == 0 || self.checks_later_sites,
            )
        })
    }

    /// The marks after a join merges the two copies of `site`, if it can still have a legal degree.
    pub fn merge_copies(self, site: &Site, marks: Marks, is_directed: bool) -> Option<Marks> {
        let directions = [0, 1].map(|copy| DIRECTIONS_BY_MARK[marks.get(copy) as usize]);
        let mark = match is_directed {
            true if directions[0] & directions[1] == 0 => {
                MARKS_BY_DIRECTIONS[(directions[0] | directions[1]) as usize]
            }
            false if marks.get(0) + marks.get(1) <= FULL => marks.get(0) + marks.get(1),
            _ => return None,
        };
        self.allows_mark(site, mark, is_directed, self.checks_later_sites).then(|| marks.with(1, mark))
    }

    /// Whether the remaining edges of `site` can give it a legal degree.
    fn is_satisfiable(self, site: &Site, mark: u32, is_directed: bool) -> bool {
        let min_degree = match site.role {
            Role::Optional | Role::Interlude if is_directed && mark != 0 => self.min_degree,
            Role::Optional | Role::Interlude => 0,
            Role::Required | Role::Stop(_) => self.min_degree,
            Role::Terminal(_) => 1,
        };
        let max_degree = if is_directed {
            (DIRECTIONS_BY_MARK[mark as usize] | u32::from(site.remaining_directions)).count_ones()
        } else {
            mark + u32::from(site.items_left)
        };
        min_degree <= max_degree
    }
}

/// One choice of edges at the eliminated vertex.
pub struct EdgeSelection {
    pub choice: Choice,
    pub marks: Marks,
    /// The final degree of the eliminated vertex.
    pub degree: u32,
    /// If that degree is 1, the mask of the directions in which a path can traverse the vertex's edge. It is not empty.
    pub end_directions: u32,
    /// The site mask of the eliminated vertex and the other ends of the chosen edges.
    pub sites: u64,
}

impl EdgeSelection {
    /// Whether a path starts, grows or ends at the eliminated vertex.
    pub fn changes_links(&self) -> bool {
        self.degree == 1 || !self.choice.items.is_empty()
    }

    #[inline]
    pub fn to_move(&self, counters: u32, link: Option<Link>) -> Move {
        Move { choice: self.choice.clone(), marks: self.marks.with_counters(counters), link }
    }
}

/// Visits each choice of edges after which every site can still have a legal degree.
pub fn for_each_edge_selection(
    step: &Step,
    marks: Marks,
    requirement: DegreeRequirement,
    mut visit: impl FnMut(EdgeSelection),
) {
    if step.sites[0].role == Role::Interlude {
        return for_each_auxiliary_selection(step, marks, requirement, &mut visit);
    }
    let is_directed = step.directions.is_some();
    let initial_degree = get_degree(marks.get(0));
    let select_edges = |edges: &[usize]| {
        let mut marks = marks;
        let mut sites = 1;
        for &edge in edges {
            let far_end = step.far_end(edge);
            let direction = step.direction(edge);
            marks = add_edge(add_edge(marks, 0, direction)?, far_end, direction.map(Direction::reverse))?;
            sites |= 1_u64.unbounded_shl(far_end as u32);
        }
        let degree = get_degree(marks.get(0));
        let mut end_directions = decode_end_label(step.sites[0].label);
        if is_directed {
            end_directions &= DIRECTIONS_BY_MARK[marks.get(0) as usize];
        }
        let is_legal = (degree != 1 || end_directions != 0) && requirement.allows_marks(step, marks);
        is_legal.then(|| {
            let choice = Choice::new(degree > 0, edges.iter().copied());
            EdgeSelection { choice, marks, degree, end_directions, sites }
        })
    };
    let mut visit_if_legal = |edges: &[usize]| {
        if let Some(selection) = select_edges(edges) {
            visit(selection);
        }
    };

    visit_if_legal(&[]);
    if initial_degree == 2 {
        return;
    }
    for second in 0..step.items.len() {
        visit_if_legal(&[second]);
        if initial_degree == 0 {
            for first in 0..second {
                visit_if_legal(&[first, second]);
            }
        }
    }
}

/// An [auxiliary vertex](Role::Interlude) is the midpoint of an edge from site 1 to site 2.
fn for_each_auxiliary_selection(
    step: &Step,
    marks: Marks,
    requirement: DegreeRequirement,
    visit: &mut dyn FnMut(EdgeSelection),
) {
    let direction = step.directions.is_some().then_some(Direction::Outgoing);
    let marks_with_edge =
        add_edge(marks, 1, direction).and_then(|marks| add_edge(marks, 2, direction.map(Direction::reverse)));
    for (marks, edge, degree) in [(Some(marks), None, 0), (marks_with_edge, Some(0), 2)] {
        if let Some(marks) = marks.filter(|&marks| requirement.allows_marks(step, marks)) {
            visit(EdgeSelection {
                choice: Choice::new(false, edge),
                marks,
                degree,
                end_directions: 0,
                sites: 0b110,
            });
        }
    }
}
