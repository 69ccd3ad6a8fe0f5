//! The data that is stored with each component of a link pattern, in the hashed sweep.

use super::bits::Bits;
use super::districts::DistrictUpdate;
use super::measures::MeasureUpdate;
use super::packing::Packing;
use super::pattern_update::PatternUpdate;
use super::separation::SeparationUpdate;
use crate::plan::Step;
use crate::rule::{Marks, Move};

/// What one move does to each kind of data that the states have.
#[derive(Debug, Default)]
pub struct ComponentUpdate {
    districts: Option<DistrictUpdate>,
    pub measures: Option<MeasureUpdate>,
    separation: Option<SeparationUpdate>,
}

impl ComponentUpdate {
    /// `pattern_update` is that of the move from `old_marks`. Returns `None` if the move is invalid in every state.
    pub fn new(
        packing: &Packing,
        step: &Step,
        old_marks: Marks,
        rule_move: &Move,
        pattern_update: Option<PatternUpdate>,
    ) -> Option<Self> {
        let mut update = Self::default();
        if step.partition.is_some() {
            update.districts = Some(DistrictUpdate::new(step, &rule_move.choice, pattern_update)?);
        }
        if !step.measures.is_empty() {
            update.measures = Some(MeasureUpdate::new(packing, step, old_marks, rule_move));
        }
        if packing.shape.separates_components {
            update.separation = Some(SeparationUpdate::new(step, &rule_move.choice));
        }
        Some(update)
    }

    /// A quick test that the move must pass, before the link pattern of `state` is updated.
    #[inline]
    pub fn applies_to<const W: usize>(&self, packing: &Packing, state: &Bits<W>) -> bool {
        self.districts.as_ref().is_none_or(|update| update.applies_to(packing, state))
    }

    /// Appends each valid completion of `successor`, which is `state` with new marks and a new link pattern.
    /// It leaves the sums to the caller.
    pub fn append_successors<const W: usize>(
        &self,
        packing: &Packing,
        step: &Step,
        state: &Bits<W>,
        mut successor: Bits<W>,
        successors: &mut Vec<Bits<W>>,
    ) {
        let is_valid = self.districts.as_ref().is_none_or(|update| update.apply(packing, &mut successor))
            && self.separation.as_ref().is_none_or(|update| update.apply(packing, state, &mut successor));
        match &self.districts {
            _ if !is_valid => {}
            Some(update) => update.append_assignments(packing, step, state, successor, successors),
            None => successors.push(successor),
        }
    }
}
