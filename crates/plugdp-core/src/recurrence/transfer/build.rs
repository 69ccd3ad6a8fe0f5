//! Builds the transfer matrix from the plan of a strip.

use std::ops::Range;

use num_bigint::BigInt;

use super::addition_program::AdditionProgram;
use super::explore::Explorer;
use super::factor_table::FactorTable;
use crate::backend::SweepContext;
use crate::error::Result;
use crate::runtime::Runtime;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::sweep::{BackendSelector, SweepRequest};
use crate::value::{Factors, Residue};

/// Linear maps to and from the states between two periods that are part of some solution.
pub struct TransferMatrix {
    /// From a scalar to the states.
    pub head: AdditionProgram,
    pub body: AdditionProgram,
    /// Each from the states to a scalar.
    pub tails: Vec<AdditionProgram>,
    /// The factors that the programs refer to by index.
    pub factors: Vec<BigInt>,
    /// The head and the first tail together multiply a weighted count by 10 to this power.
    pub end_scale: u64,
    /// Likewise for the body.
    pub body_scale: u64,
}

impl TransferMatrix {
    /// The largest supported state limit.
    pub const MAX_STATES: usize = 500_000;

    pub fn bytes(&self) -> usize {
        self.tails.iter().chain([&self.head, &self.body]).map(AdditionProgram::bytes).sum()
    }
}

/// Calls `work` with the transfer matrix of a strip, or returns `None` if that has more than `max_states`. There is one
/// tail for each of `tail_line_counts`, which count the lines beyond whole periods.
pub fn with_transfer_matrix<T>(
    request: SweepRequest,
    factors: Option<&Factors>,
    tail_line_counts: Range<usize>,
    max_states: usize,
    work: impl FnOnce(&TransferMatrix, &Runtime) -> Result<Option<T>>,
) -> Result<Option<T>> {
    request.with_context(&Residue::new(1)?, |context| {
        if BackendSelector::new(context, false).exceeds_state_limit(max_states)? {
            return Ok(None);
        }
        let factors = FactorTable::new(context.plan, factors);
        let transfer = match context.packing.state_words() {
            ..=3 => build_transfer::<3>(context, factors, tail_line_counts, max_states)?,
            _ => build_transfer::<{ Packing::MAX_STATE_WORDS }>(
                context,
                factors,
                tail_line_counts,
                max_states,
            )?,
        };
        transfer.map_or(Ok(None), |transfer| work(&transfer, context.runtime))
    })
}

fn build_transfer<const W: usize>(
    context: SweepContext,
    mut factors: FactorTable,
    tail_line_counts: Range<usize>,
    max_states: usize,
) -> Result<Option<TransferMatrix>> {
    let strip = context.plan.strip.expect("a transfer matrix requires Plan::strip");
    let body_positions = |line_count: usize| (0..line_count).flat_map(move |line| strip.body_line(line));
    let tail_positions = |line_count: usize| body_positions(line_count).chain(strip.tail(line_count));
    let end_scale = factors.sum_scales(strip.head().chain(tail_positions(tail_line_counts.start)));
    let body_scale = factors.sum_scales(body_positions(strip.period_lines));

    let mut head = Explorer::<W>::new(context, &mut strip.head(), max_states);
    head.add_input(Bits::ZERO);
    let Some(head_outputs) = head.expand_new_inputs(&mut factors)? else { return Ok(None) };
    let mut body = Explorer::new(context, &mut body_positions(strip.period_lines), max_states);
    let head_targets = Vec::from_iter(head_outputs.iter().map(|&state| Some(body.add_input(state))));
    let mut head = head.into_arcs();
    let reservation = context.runtime.reserve(head.bytes())?;

    // The outputs of one period are inputs of the next, so this iterates to a fixed point.
    let mut body_targets = Vec::new();
    loop {
        let Some(outputs) = body.expand_new_inputs(&mut factors)? else { return Ok(None) };
        if outputs.is_empty() {
            break;
        }
        for output in outputs {
            let input = context.packing.permute_slots(output, |slot| strip.previous_period_slot(slot));
            body_targets.push(Some(body.add_input(input)));
        }
    }
    let states = body.inputs().to_vec();
    let mut body = body.into_arcs();
    reservation.grow(body.bytes() + size_of_val(&states[..]))?;

    let mut tails = Vec::new();
    for line_count in tail_line_counts {
        let mut tail = Explorer::new(context, &mut tail_positions(line_count), max_states);
        for &state in &states {
            tail.add_input(state);
        }
        let Some(outputs) = tail.expand_new_inputs(&mut factors)? else { return Ok(None) };
        let mut tail = tail.into_arcs();
        let is_accepted = |state: Bits<W>| context.rule.accepts(context.packing.counters(state));
        tail.push_mapping(outputs.iter().map(|&state| is_accepted(state).then_some(0)), 1);
        reservation.grow(tail.bytes())?;
        tails.push(tail);
    }
    head.push_mapping(head_targets, states.len());
    body.push_mapping(body_targets, states.len());

    // The reversed graph and the programs are each about as large as the arcs.
    context.runtime.check_memory(2 * reservation.bytes())?;
    let is_live = body.find_live_states(&tails);
    Ok(Some(TransferMatrix {
        head: head.compile(&[true], &is_live),
        body: body.compile(&is_live, &is_live),
        tails: tails.iter().map(|tail| tail.compile(&is_live, &[true])).collect(),
        factors: factors.integers,
        end_scale,
        body_scale,
    }))
}
