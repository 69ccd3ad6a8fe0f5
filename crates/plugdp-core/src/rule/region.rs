//! Sets of vertices, with their connected components.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::join::{Branch, Join, join_finished, unite_marks};
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

// A neighbour of a chosen vertex is an endpoint of that vertex's component, whether or not it is chosen itself.
// It is decided at its elimination, or earlier if a second component reaches it: the two merge only if it is chosen.
const UNDECIDED: u32 = 1;
const CHOSEN: u32 = 3;
const EXCLUDED: u32 = 5;

const FINISHED: u32 = 1;

/// Vertex sets, whose components are those of the subgraph that they induce.
pub struct Region {
    /// Whether there is exactly one component.
    pub is_connected: bool,
}

impl Rule for Region {
    fn shape(&self) -> Shape {
        // The marks almost determine the link pattern.
        let shape = Shape::linked(EXCLUDED + 1, self.is_connected.into());
        Shape { sparse: true, has_tentative_endpoints: true, ..shape }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let mut emit_moves = |is_chosen: bool, marks: Marks, sites: u64| {
            let choice = Choice::vertex(is_chosen);
            if sites == 0 {
                return emit(Move { choice, marks, link: None });
            }
            if !self.is_connected {
                return emit(Move { choice, marks, link: Some(Link::new(sites, Fate::OpenOrSealed)) });
            }
            emit(Move { choice: choice.clone(), marks, link: Some(Link::new(sites, Fate::Open)) });
            let marks = marks.with_counters(FINISHED);
            emit(Move { choice, marks, link: Some(Link::new(sites, Fate::Last)) });
        };
        if marks.get(0) != CHOSEN && step.sites[0].role != Role::Required {
            emit_moves(false, marks, u64::from(marks.get(0) != 0));
        }
        if marks.get(0) != EXCLUDED && marks.counters != FINISHED {
            for_each_neighbour_assignment(step, 1, marks, 1, &mut |marks, sites| {
                emit_moves(true, marks, sites)
            });
        }
    }

    fn accepts(&self, counters: u32) -> bool {
        counters == FINISHED || !self.is_connected
    }

    fn describe(&self, counters: u32) -> String {
        if counters == FINISHED { "finished" } else { "" }.into()
    }

    fn as_join(&self) -> Option<&dyn Join> {
        self.is_connected.then_some(self)
    }
}

impl Join for Region {
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        join_finished(branches, FINISHED)
    }

    fn join_marks(&self, site: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        let copies = [marks.get(0), marks.get(1)];
        if copies.contains(&0) {
            return emit(unite_marks(marks), (copies[0] != 0).then(|| Link::new(0b11, Fate::Open)));
        }
        if !copies.contains(&EXCLUDED) {
            emit(marks.with(1, CHOSEN), Some(Link::new(0b11, Fate::Open)));
        }
        if !copies.contains(&CHOSEN) && site.role != Role::Required {
            emit(marks.with(1, EXCLUDED), Some(Link::new(0b01, Fate::Open)));
        }
    }
}

/// Visits each assignment of marks to the neighbours of a chosen vertex, from `site` on, with the sites that it links.
fn for_each_neighbour_assignment(
    step: &Step,
    site: usize,
    marks: Marks,
    linked_sites: u64,
    visit: &mut dyn FnMut(Marks, u64),
) {
    let Some(neighbour) = step.sites.get(site) else { return visit(marks, linked_sites) };
    let next_marks: &[u32] = match marks.get(site) {
        0 => &[UNDECIDED],
        UNDECIDED if neighbour.role == Role::Required => &[CHOSEN],
        UNDECIDED => &[CHOSEN, EXCLUDED],
        decided => &[decided],
    };
    for &mark in next_marks {
        let linked_sites = linked_sites | u64::from(mark != EXCLUDED) << site;
        for_each_neighbour_assignment(step, site + 1, marks.with(site, mark), linked_sites, visit);
    }
}
