//! Runs the checks of a step on the auxiliary bits of a state.

use super::bits::Bits;
use super::packing::Packing;
use crate::plan::{Check, Step};
use crate::rule::Choice;

/// The result of the checks of one step.
#[derive(Default)]
pub struct CheckOutcome<const W: usize> {
    pub auxiliary_bits: Bits<W>,
    /// The number of tallies that end at the step and hold.
    pub tally: u16,
}

/// The symbol that `check` reads from `choice`.
pub fn read_symbol(check: &Check, choice: &Choice) -> u64 {
    let is_true =
        |&index: &usize| check.variables[index].map_or(choice.vertex, |item| choice.items.contains(&item));
    check.layer.encode_symbol((0..check.variables.len()).filter(is_true))
}

/// Advances each check of `step` from `state` by its entry of `symbols`. Returns `None` if that violates a constraint.
#[inline]
pub fn run_checks<const W: usize>(
    packing: &Packing,
    step: &Step,
    state: Bits<W>,
    symbols: &[u64],
) -> Option<CheckOutcome<W>> {
    let mut outcome = CheckOutcome::default();
    for (check, &symbol) in step.checks.iter().zip(symbols) {
        let next_state = check.layer.find_next_state(packing.get_auxiliary(state, check.input), symbol)?;
        if check.ends_tally {
            outcome.tally += next_state as u16;
        } else {
            outcome.auxiliary_bits = packing.with_auxiliary(outcome.auxiliary_bits, check.output, next_state);
        }
    }
    Some(outcome)
}
