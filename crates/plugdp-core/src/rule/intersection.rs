//! The solutions that two rules have in common.

use std::sync::Arc;

use super::definition::{Move, Outlook, Rule};
use super::marks::Marks;
use super::shape::Shape;
use crate::cell::Cell;
use crate::plan::Step;

/// Pairs each move of `base` with each move of `condition` that chooses the same vertex and items.
///
/// `base` has the links and must ignore the labels, which are those of `condition`. Its mark is the low digit of a mark, in an even radix, so that odd marks
/// are still its endpoints. Its counters are the low bits.
pub struct Intersection {
    base: Arc<dyn Rule>,
    condition: Arc<dyn Rule>,
    base_shape: Shape,
    condition_shape: Shape,
    radix: u32,
}

impl Intersection {
    /// Panics if `condition` is linked.
    pub fn new(base: Arc<dyn Rule>, condition: Arc<dyn Rule>) -> Self {
        let base_shape = base.shape();
        let condition_shape = condition.shape();
        assert!(!condition_shape.linked, "a state has one link pattern, so `condition` must not be linked");
        Self { base, condition, base_shape, condition_shape, radix: Self::find_radix(base_shape) }
    }

    /// The factor of the mark of `condition` within a mark.
    pub fn find_radix(base_shape: Shape) -> u32 {
        base_shape.marks.next_multiple_of(2)
    }

    /// The counters of `base` and of `condition`.
    fn split_counters(&self, counters: u32) -> [u32; 2] {
        let condition_counters = counters >> self.base_shape.counter_bits;
        [counters ^ condition_counters << self.base_shape.counter_bits, condition_counters]
    }
}

impl Rule for Intersection {
    fn shape(&self) -> Shape {
        let Self { base_shape, condition_shape, .. } = *self;
        Shape {
            marks: self.radix.saturating_mul(condition_shape.marks),
            counter_bits: base_shape.counter_bits + condition_shape.counter_bits,
            // Both marks follow from the same choices, so they rarely vary independently.
            growth: base_shape.growth.max(condition_shape.growth),
            first_touch_marks: condition_shape.first_touch_marks,
            sparse: base_shape.sparse || condition_shape.sparse,
            enumerates_edge_subsets: false,
            ..base_shape
        }
    }

    fn key(&self) -> Option<String> {
        Some(format!("{:?} and {:?}", self.base.key()?, self.condition.key()?))
    }

    fn label(&self, cell: Cell) -> u32 {
        self.condition.label(cell)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let [base_counters, condition_counters] = self.split_counters(marks.counters);
        let mut base_marks = Marks::new(self.base_shape.mark_bits(), base_counters);
        let mut condition_marks = Marks::new(self.condition_shape.mark_bits(), condition_counters);
        for index in 0..step.sites.len() {
            base_marks = base_marks.with(index, marks.get(index) % self.radix);
            condition_marks = condition_marks.with(index, marks.get(index) / self.radix);
        }
        let mut base_moves = Vec::new();
        self.base.moves(step, base_marks, &mut |base_move| base_moves.push(base_move));
        self.condition.moves(step, condition_marks, &mut |Move { choice, marks: next_marks, .. }| {
            for base_move in base_moves.iter().filter(|base_move| base_move.choice.has_same_elements(&choice))
            {
                let counters = next_marks.counters << self.base_shape.counter_bits | base_move.marks.counters;
                let marks = (1..step.sites.len()).fold(marks.with_counters(counters), |marks, site| {
                    marks.with(site, next_marks.get(site) * self.radix + base_move.marks.get(site))
                });
                emit(Move { choice: choice.clone(), marks, link: base_move.link });
            }
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        let [base_counters, condition_counters] = self.split_counters(counters);
        self.base.accepts(base_counters) && self.condition.accepts(condition_counters)
    }

    fn describe(&self, counters: u32) -> String {
        let [base_counters, condition_counters] = self.split_counters(counters);
        format!("{} {}", self.base.describe(base_counters), self.condition.describe(condition_counters))
            .trim()
            .into()
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        let [counters, _] = self.split_counters(state.counters);
        self.base.items_to_come(&Outlook { counters, ..*state })
    }
}
