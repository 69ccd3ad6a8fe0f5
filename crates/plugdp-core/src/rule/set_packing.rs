//! Matchings and tilings.

use super::choice::Choice;
use super::definition::{Move, Rule};
use super::join::{Join, unite_marks};
use super::link::Link;
use super::marks::Marks;
use super::shape::Shape;
use crate::graph::Role;
use crate::plan::{Site, Step};

/// Sets of disjoint items that cover the required vertices. A vertex has mark 1 if an earlier item covers it.
pub struct SetPacking;

impl Rule for SetPacking {
    fn shape(&self) -> Shape {
        Shape::marks(2)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let mut emit_if_coverable = |choice, covered: u128| {
            let mut sites = step.sites.iter().enumerate();
            if sites.all(|(index, site)| covered >> index & 1 == 1 || can_stay_uncovered(site, covered)) {
                emit(Move { choice, marks: marks.with_set(covered), link: None });
            }
        };

        let covered = marks.as_set();
        emit_if_coverable(Choice::vertex(covered & 1 == 1), covered);
        for (index, &item) in step.items.iter().enumerate() {
            if item & covered == 0 {
                emit_if_coverable(Choice::new(true, [index]), covered | item);
            }
        }
    }

    fn as_join(&self) -> Option<&dyn Join> {
        Some(self)
    }
}

impl Join for SetPacking {
    fn join_marks(&self, _: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        if marks.get(0) & marks.get(1) == 0 {
            emit(unite_marks(marks), None);
        }
    }
}

/// Whether `site` is optional, or a later item that avoids the `covered` sites can cover it. Most placements of large
/// tiles leave a hole that no tile fills, and this prunes them several lines early.
#[inline]
fn can_stay_uncovered(site: &Site, covered: u128) -> bool {
    site.role == Role::Optional
        || match &site.remaining_item_masks {
            Some(item_masks) => item_masks.iter().any(|mask| mask & covered == 0),
            None => site.items_left > 0,
        }
}
