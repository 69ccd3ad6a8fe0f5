//! Runs a request on the selected back end, and sums its final states.

use std::ops::ControlFlow;

use super::backend_selection::{BackendSelector, SelectionParameters};
use super::checkpoint::take_saved_sweep;
use super::driver::{FinalStatesCallback, SweepOutcome, run_schedule};
use super::request::SweepRequest;
use crate::backend::checkpoint::SavedSweep;
use crate::backend::{FinalStates, SweepContext};
use crate::error::{ErrorKind, Result};
use crate::runtime::cluster::Communicator;
use crate::runtime::settings::Sweep;
use crate::value::{Accumulator, StateArc, TransitionWeight, ValueArray};
use crate::{block, hashed, joined};

/// The sum of `value` over the solutions.
pub fn sum_accepted<V: Accumulator>(request: SweepRequest, value: &V) -> Result<V::Output> {
    sum_by_acceptance(request, value).map(|[accepted, _]| accepted)
}

/// The sums of `value` over the sequences of moves that the rule accepts, and over those that it rejects.
pub fn sum_by_acceptance<V: Accumulator>(request: SweepRequest, value: &V) -> Result<[V::Output; 2]> {
    let final_states = compute_final_states(request, value)?;
    let accepted = sum_values(value, &final_states, &|counters| request.rule.accepts(counters));
    let rejected = sum_values(value, &final_states, &|counters| !request.rule.accepts(counters));
    Ok([value.decode(&accepted), value.decode(&rejected)])
}

/// The sum of each of `values` over the solutions, from one sweep. They must differ only in their moduli, which are
/// those of `request.device`. Without a device, there is one value.
pub fn sum_accepted_per_modulus<V: Accumulator>(
    request: SweepRequest,
    values: &[V],
) -> Result<Vec<V::Output>> {
    let final_states = compute_final_states(request, &values[0])?;
    let sum_residues = |(index, value): (usize, &V)| {
        let select_words = |words: &[u64]| words.chunks(words.len() / values.len()).nth(index).map(Vec::from);
        let states =
            final_states.iter().filter_map(|(counters, words)| Some((*counters, select_words(words)?)));
        value.decode(&sum_values(value, &states.collect(), &|counters| request.rule.accepts(counters)))
    };
    Ok(values.iter().enumerate().map(sum_residues).collect())
}

/// Whether the degree bound of `value` prunes so many states that the hashed sweep is faster than a device. It tries
/// that sweep, for a few seconds at most.
pub fn is_pruning_faster_than_device(request: SweepRequest, value: &dyn Accumulator) -> Result<bool> {
    request.with_context(value, |context| {
        let selector = BackendSelector::new(context, value.has_degree_bound());
        let Some(cpu_max_states) = selector.pruned_state_limit() else { return Ok(false) };
        let SelectionParameters { device_speedup, max_device_trial_states, .. } = selector.parameters;
        let max_states = (cpu_max_states / device_speedup).min(max_device_trial_states);
        match run_hashed_sweep(context, value, max_states, None, &mut |_| ControlFlow::Break(())) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(false),
            outcome => Ok(outcome? == SweepOutcome::Completed),
        }
    })
}

/// The sum of `value` over the solutions for each length of a strip, in ascending order, until `visit` breaks.
pub fn sum_accepted_per_length<V: Accumulator>(
    request: SweepRequest,
    value: &V,
    visit: &mut dyn FnMut(V::Output) -> ControlFlow<()>,
) -> Result<()> {
    run_sweep(request, value, &mut |final_states| {
        visit(value.decode(&sum_values(value, &final_states, &|counters| request.rule.accepts(counters))))
    })
}

/// The words of the sum over the `states` whose counters satisfy `predicate`.
fn sum_values(value: &dyn Accumulator, states: &FinalStates, predicate: &dyn Fn(u32) -> bool) -> Vec<u64> {
    let mut terms = ValueArray::default();
    for (_, words) in states.iter().filter(|(counters, _)| predicate(*counters)) {
        terms.push(value.coefficient_count(), words);
    }
    let arcs = Vec::from_iter((0..terms.len() as u32).map(|from| StateArc { from, to: 0, transition: 0 }));
    let mut sum = ValueArray::default();
    terms.sum_along_arcs(value, &arcs, &|_| TransitionWeight::UNIT, 1, &mut sum);
    sum.words
}

fn compute_final_states(request: SweepRequest, value: &dyn Accumulator) -> Result<FinalStates> {
    let mut final_states = FinalStates::new();
    run_sweep(request, value, &mut |states| {
        final_states = states;
        ControlFlow::Break(())
    })?;
    Ok(final_states)
}

fn run_sweep(
    request: SweepRequest,
    value: &dyn Accumulator,
    on_final_states: FinalStatesCallback,
) -> Result<()> {
    request.with_context(value, |context| {
        let result = if context.communicator.is_root() {
            run_as_root(context, value, request.start_message, on_final_states)
        } else {
            run_block_sweep(context, value, None, on_final_states)
        };
        result.map_err(|error| error.with_value_bits(context.runtime.value_bits()))
    })
}

/// Resumes the saved sweep if there is one, and otherwise selects a back end.
fn run_as_root(
    context: SweepContext,
    value: &dyn Accumulator,
    start_message: &[u64],
    on_final_states: FinalStatesCallback,
) -> Result<()> {
    if let Some(tree) = &context.plan.tree {
        let _ = on_final_states(joined::compute_final_states(context, tree, value)?);
        return Ok(());
    }
    let selector = BackendSelector::new(context, value.has_degree_bound());
    selector.check_transition_memory()?;
    let mut saved = take_saved_sweep(context)?;
    if context.device.is_some() {
        if saved.as_ref().is_none_or(|saved| saved.max_states.is_none()) {
            return run_block_sweep(context, value, saved, on_final_states);
        }
        context.runtime.settings.warn_cpu_fallback("resumes a hashed sweep");
    }
    let trial_state_limit = match &saved {
        Some(saved) => saved.max_states,
        None => selector.pruned_state_limit().or_else(|| selector.small_layer_state_limit()),
    };
    if let Some(max_states) = trial_state_limit
        && run_hashed_sweep(context, value, max_states, saved.take(), on_final_states)?
            == SweepOutcome::Completed
    {
        return Ok(());
    }
    if saved.is_none() && selector.select_backend()? == Sweep::Hashed {
        if !context.communicator.is_single_process() {
            context.runtime.settings.warn("this count takes the hashed sweep, which uses one process");
        }
        return run_hashed_sweep(context, value, usize::MAX, None, on_final_states).map(drop);
    }
    context.communicator.broadcast(start_message.to_vec())?;
    run_block_sweep(context, value, saved, on_final_states)
}

fn run_block_sweep(
    context: SweepContext,
    value: &dyn Accumulator,
    saved: Option<SavedSweep>,
    on_final_states: FinalStatesCallback,
) -> Result<()> {
    let backend = block::new_backend(context, value, saved, block::BlockParameters::default())?;
    run_schedule(context, backend, None, on_final_states).map(drop)
}

/// Runs the hashed sweep in this process alone.
pub fn run_hashed_sweep(
    context: SweepContext,
    value: &dyn Accumulator,
    max_states: usize,
    saved: Option<SavedSweep>,
    on_final_states: FinalStatesCallback,
) -> Result<SweepOutcome> {
    let context = SweepContext { communicator: Communicator::default(), ..context };
    let backend = hashed::new_backend(context, value, saved, hashed::HashedParameters::default())?;
    run_schedule(context, backend, Some(max_states), on_final_states)
}
