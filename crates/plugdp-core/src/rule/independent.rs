//! Independent sets.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::join::{Join, unite_marks};
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

/// Sets of pairwise non-adjacent vertices. A vertex has mark 1 if it has a chosen neighbour.
pub struct Independent;

impl Rule for Independent {
    fn shape(&self) -> Shape {
        // No two adjacent marks of a row are set, so the state counts are Fibonacci numbers.
        Shape { growth: 1.62, ..Shape::marks(2) }
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        if step.sites[0].role != Role::Required {
            emit(Move { choice: Choice::vertex(false), marks, link: None });
        }
        if marks.get(0) == 0 && step.sites[1..].iter().all(|site| site.role != Role::Required) {
            let excluded = step.items.iter().fold(marks.as_set(), |excluded, item| excluded | item);
            emit(Move { choice: Choice::vertex(true), marks: marks.with_set(excluded), link: None });
        }
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for Independent {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        emit(unite_marks(marks), None);
    }
}
