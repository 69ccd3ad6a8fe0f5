//! The solutions of a linked rule whose components are induced subgraphs.

use super::definition::{Move, Outlook, Rule};
use super::marks::Marks;
use super::shape::Shape;
use crate::cell::Cell;
use crate::plan::Step;

/// The same moves, with `Shape::separates_components`. The inner rule must meet the conditions stated there.
pub struct Induced<R>(pub R);

impl<R: Rule> Rule for Induced<R> {
    fn shape(&self) -> Shape {
        Shape { separates_components: true, sparse: true, ..self.0.shape() }
    }

    fn label(&self, cell: Cell) -> u32 {
        self.0.label(cell)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        self.0.moves(step, marks, emit);
    }

    fn accepts(&self, counters: u32) -> bool {
        self.0.accepts(counters)
    }

    fn describe(&self, counters: u32) -> String {
        self.0.describe(counters)
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        self.0.items_to_come(state)
    }
}
