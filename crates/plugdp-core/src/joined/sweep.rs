//! Runs the operations of a tree forwards.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::pairs::PairSource;
use crate::backend::{FinalStates, SweepContext};
use crate::error::Result;
use crate::hashed::{HashedParameters, Shard, Worker};
use crate::plan::{JoinOp, JoinTree, TreeOp};
use crate::runtime::Reservation;
use crate::runtime::statistics::WindowStatistics;
use crate::state::bits::Bits;
use crate::state::packing::Packing;
use crate::value::{Accumulator, ProductSums, StateArc, ValueArray};

/// The words of the products in one task of a join. Tasks do not depend on the threads, so neither does rounding.
const WORDS_PER_TASK: usize = 1 << 18;

/// The sums of a task are merged afterwards, so it needs many more pairs than a side has states, up to a maximum.
const MIN_TASK_PAIRS_PER_STATE: usize = 16;
const MAX_PAIRS_PER_TASK: usize = 1 << 22;

/// The measured peak memory of a layer that grows, as a multiple of its size.
const GROWTH_MARGIN: usize = 3;

/// The counters and the value of each state after the last operation of `tree`.
pub fn compute_final_states(
    context: SweepContext,
    tree: &JoinTree,
    value: &dyn Accumulator,
) -> Result<FinalStates> {
    match context.packing.state_words() {
        ..=2 => collect_final_states::<2>(context, tree, value),
        3..=4 => collect_final_states::<4>(context, tree, value),
        _ => collect_final_states::<{ Packing::MAX_STATE_WORDS }>(context, tree, value),
    }
}

fn collect_final_states<const W: usize>(
    context: SweepContext,
    tree: &JoinTree,
    value: &dyn Accumulator,
) -> Result<FinalStates> {
    let layers = compute_layers::<W>(context, tree, value, false, &Reservation::new(context.runtime))?;
    let Shard { states, values } = &layers[layers.len() - 1];
    let to_final_state = |(index, &state)| (context.packing.counters(state), values.get(index).to_vec());
    Ok(states.iter().enumerate().map(to_final_state).collect())
}

/// The layer after each operation, which `reservation` covers. Unless it `keeps_layers`, all but the last are empty.
pub fn compute_layers<const W: usize>(
    context: SweepContext,
    tree: &JoinTree,
    value: &dyn Accumulator,
    keeps_layers: bool,
    reservation: &Reservation,
) -> Result<Vec<Shard<W>>> {
    let runtime = context.runtime;
    let mut worker = Worker::new(context, value, HashedParameters::default());
    let mut layers: Vec<Shard<W>> = Vec::new();
    let mut next_position = 0;
    for (index, op) in tree.ops.iter().enumerate() {
        let steps = next_position..context.plan.sequence.len().min(next_position + 1);
        let input_ops = match op {
            TreeOp::Fork => vec![],
            TreeOp::Step(_) => vec![index - 1],
            TreeOp::Join(join) => vec![join.left_op, index - 1],
        };
        // An observer sees the inputs of an operation in advance, since a join may take far longer than all before it.
        runtime.report_statistics(|| WindowStatistics {
            position: next_position,
            step_count: input_ops.iter().map(|&op| layers[op].states.len()).product(),
            state_count: layers.last().map_or(1, |layer| layer.states.len()) as f64,
            other_bytes: (reservation.bytes() + GROWTH_MARGIN * layers.last().map_or(0, Shard::bytes)) as f64,
            ..WindowStatistics::default()
        })?;
        let layer = match op {
            TreeOp::Fork => Shard::initial(if index == 0 { value.one() } else { value.branch_one() }),
            &TreeOp::Step(position) => {
                runtime.report_progress(&steps, 1.0);
                next_position += 1;
                worker.load_shard(&layers[index - 1]);
                worker.run_step(position, None)?;
                let mut layer = worker.unload_shard();
                if value.has_degree_bound() {
                    layer.retain(|_, words| words.iter().any(|&word| word != 0));
                }
                layer
            }
            TreeOp::Join(join) => {
                let sides = [&layers[join.left_op], &layers[index - 1]];
                join_layers(context, value, join, sides, &steps)?
            }
        };
        let words_per_number = layer.values.words_per_value / value.coefficient_count();
        runtime.set_value_bits(if words_per_number > 1 { 64 * words_per_number } else { 0 });
        reservation.grow(layer.bytes())?;
        for op in input_ops.into_iter().filter(|_| !keeps_layers) {
            reservation.shrink(std::mem::take(&mut layers[op]).bytes());
        }
        layers.push(layer);
    }
    Ok(layers)
}

/// Distinct states, numbered in the order of their first occurrence.
#[derive(Default)]
pub struct StateIndex<const W: usize> {
    pub states: Vec<Bits<W>>,
    indices: HashTable<u32>,
}

fn hash_state<const W: usize>(state: &Bits<W>) -> u64 {
    FixedState::with_seed(4).hash_one(state)
}

impl<const W: usize> StateIndex<W> {
    #[inline]
    pub fn find(&self, state: Bits<W>) -> Option<u32> {
        self.indices.find(hash_state(&state), |&index| self.states[index as usize] == state).copied()
    }

    #[inline]
    pub fn intern(&mut self, state: Bits<W>) -> u32 {
        self.find(state).unwrap_or_else(|| {
            let index = self.states.len() as u32;
            self.states.push(state);
            self.indices
                .insert_unique(hash_state(&state), index, |&index| hash_state(&self.states[index as usize]));
            index
        })
    }

    fn size_bytes(&self) -> usize {
        self.states.capacity() * size_of::<Bits<W>>() + self.indices.allocation_size()
    }
}

/// The join of `sides`. Its progress is reported as part of `steps`.
fn join_layers<const W: usize>(
    context: SweepContext,
    value: &dyn Accumulator,
    op: &JoinOp,
    sides: [&Shard<W>; 2],
    steps: &Range<usize>,
) -> Result<Shard<W>> {
    let runtime = context.runtime;
    let [left_count, right_count] = sides.map(|side| side.states.len());
    let source_bytes = PairSource::<W>::count_bytes(left_count + right_count);
    let reservation = runtime.reserve(source_bytes)?;
    let source = PairSource::new(context, op, sides);
    // A pair can become several states, but each only once.
    let words_per_value = ProductSums::count_words(
        value,
        sides.map(|side| &side.values),
        left_count.saturating_mul(right_count),
    );
    let sum_rows = |rows: Range<usize>| {
        let mut index = StateIndex::default();
        let mut sums = ProductSums::new(value, words_per_value);
        source.for_each_pair(rows, |[left, right], state| {
            sums.add_product(
                index.intern(state),
                sides[0].values.get(left as usize),
                sides[1].values.get(right as usize),
            );
        });
        (index, sums.finish())
    };

    let min_pair_count = (MIN_TASK_PAIRS_PER_STATE * left_count.max(right_count)).min(MAX_PAIRS_PER_TASK);
    let task_pair_count = WORDS_PER_TASK.div_ceil(words_per_value).max(min_pair_count);
    let tasks = Vec::from_iter(source.split_rows(task_pair_count));
    let Some((first_rows, tasks)) = tasks.split_first() else { return Ok(Shard::default()) };
    let (mut index, mut sums) = sum_rows(first_rows.clone());
    let thread_count = runtime.select_thread_count(tasks.len());
    for (batch_index, batch) in tasks.chunks(4 * thread_count).enumerate() {
        runtime.report_progress(steps, (4 * thread_count * batch_index) as f64 / tasks.len() as f64);
        let mut results =
            Vec::from_iter(batch.iter().map(|_| (StateIndex::default(), ValueArray::default())));
        runtime.for_each_parallel(
            &mut vec![(); thread_count],
            batch.iter().zip(&mut results),
            |(), (rows, result)| {
                *result = sum_rows(rows.clone());
                reservation.grow(result.0.size_bytes() + result.1.size_bytes())
            },
        )?;
        for (StateIndex { states, .. }, mut terms) in results {
            let to_arc = |(state, from)| StateArc { from, to: index.intern(state), transition: 0 };
            let arcs = Vec::from_iter(states.into_iter().zip(0..).map(to_arc));
            sums.words.resize(index.states.len() * words_per_value, 0);
            terms.add_along_arcs(value, &arcs, &mut sums.words);
        }
        reservation.resize(source_bytes + GROWTH_MARGIN * (index.size_bytes() + sums.size_bytes()))?;
    }
    Ok(Shard { states: index.states, values: sums })
}
