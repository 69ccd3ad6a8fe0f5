//! Reports where the components of a linked rule close, and bounds their number.

use std::sync::Arc;

use super::definition::{Move, Outlook, Rule};
use super::join::{Branch, Join};
use super::link::{Fate, Link};
use super::marks::Marks;
use super::shape::Shape;
use crate::cell::Cell;
use crate::constraint::RangeCounter;
use crate::plan::{Site, Step};

/// The solutions of `inner` whose number of components is in a range, with `Choice::closes_component` set. The low bits
/// of the counters are the state of `counter`, and the others are the counters of `inner`.
///
/// `inner` must have no tags, and every link with sites must be part of a component.
pub struct ComponentCount {
    pub inner: Arc<dyn Rule>,
    pub counter: RangeCounter,
    /// What a trace calls the components.
    pub plural_noun: &'static str,
}

impl ComponentCount {
    /// The state of `counter`, and the counters of `inner`.
    fn split_counters(&self, counters: u32) -> [u32; 2] {
        let inner_counters = counters.unbounded_shr(self.counter.bit_count());
        [counters ^ self.pack_counters(0, inner_counters), inner_counters]
    }

    fn get_inner_join(&self) -> &dyn Join {
        self.inner.as_join().expect("`as_join` checks that the inner rule has a join")
    }

    fn pack_counters(&self, count: u32, inner_counters: u32) -> u32 {
        inner_counters.unbounded_shl(self.counter.bit_count()) | count
    }
}

impl Rule for ComponentCount {
    fn shape(&self) -> Shape {
        let max_components = self.counter.range.find_max().map(|count| count as u32);
        let shape = self.inner.shape();
        Shape { counter_bits: shape.counter_bits + self.counter.bit_count(), max_components, ..shape }
    }

    fn label(&self, cell: Cell) -> u32 {
        self.inner.label(cell)
    }

    fn moves(&self, step: &Step, marks: Marks, emit: &mut dyn FnMut(Move)) {
        let [count, inner_counters] = self.split_counters(marks.counters);
        let next_count = self.counter.reduce(count as usize + 1);
        self.inner.moves(step, marks.with_counters(inner_counters), &mut |mut rule_move| {
            let inner_counters = rule_move.marks.counters;
            rule_move.marks.counters = self.pack_counters(count, inner_counters);
            let Some(link) = rule_move.link.filter(|link| link.sites != 0) else { return emit(rule_move) };
            // Every component closes at some point, so none may exist once the count is at its maximum.
            let Some(next_count) = next_count else { return };
            if link.fate.allows_open() {
                emit(Move { link: Some(Link { fate: Fate::Open, ..link }), ..rule_move.clone() });
            }
            let fate = match link.fate {
                Fate::Open => return,
                _ if self.counter.reduce(next_count + 1).is_none() => Fate::Last,
                Fate::OpenOrSealed => Fate::Sealed,
                fate => fate,
            };
            rule_move.choice.closes_component = true;
            rule_move.marks.counters = self.pack_counters(next_count as u32, inner_counters);
            emit(Move { link: Some(Link { fate, ..link }), ..rule_move });
        });
    }

    fn accepts(&self, counters: u32) -> bool {
        let [count, inner_counters] = self.split_counters(counters);
        self.counter.range.contains(count as usize) && self.inner.accepts(inner_counters)
    }

    fn describe(&self, counters: u32) -> String {
        match self.split_counters(counters) {
            [0, inner_counters] => self.inner.describe(inner_counters),
            [count, inner_counters] => {
                format!("{}: {count} {}", self.plural_noun, self.inner.describe(inner_counters)).trim().into()
            }
        }
    }

    fn items_to_come(&self, state: &Outlook) -> u32 {
        let [_, counters] = self.split_counters(state.counters);
        self.inner.items_to_come(&Outlook { counters, ..*state })
    }

    fn as_join(&self) -> Option<&dyn Join> {
        // A merge has no choice in which to report a closed component, and only those of edge subsets close none.
        self.inner.as_join().filter(|_| self.inner.shape().enumerates_edge_subsets).and(Some(self))
    }
}

impl Join for ComponentCount {
    fn join_counters(&self, branches: [Branch; 2]) -> Option<u32> {
        let counters = branches.map(|branch| self.split_counters(branch.counters));
        let count = self.counter.reduce((counters[0][0] + counters[1][0]) as usize)?;
        let inner_branches = [0, 1].map(|side| Branch { counters: counters[side][1], ..branches[side] });
        Some(self.pack_counters(count as u32, self.get_inner_join().join_counters(inner_branches)?))
    }

    fn join_marks(&self, site: &Site, marks: Marks, emit: &mut dyn FnMut(Marks, Option<Link>)) {
        let [count, inner_counters] = self.split_counters(marks.counters);
        self.get_inner_join().join_marks(site, marks.with_counters(inner_counters), &mut |marks, link| {
            emit(marks.with_counters(self.pack_counters(count, marks.counters)), link);
        });
    }
}
