//! Runs a program on one lane with several threads, for a group that is too large to leave to one.
//!
//! A *sum* is consecutive operations with the same target register. Each task computes one range of that register, and
//! only reads the others. Every value receives its operands in the order of the program, whatever the ranges are.

use std::ops::Range;
use std::sync::Mutex;

use crate::arithmetic::NumberLoop;
use crate::interpreter::KernelContext;
use crate::number::{Lanes, Number, TransitionWeight, add_shifted, as_lanes};
use crate::program::{BoundProgram, Op, Register};

/// The number of consecutive pairs of a map that a task skips together if none has a target in its range.
const CHUNK_PAIRS: usize = 64;

/// How the sums of a program are divided among threads.
#[derive(Clone, Copy)]
pub struct Parallelism<'a> {
    pub max_task_count: usize,
    pub min_task_words: usize,
    /// Calls its second argument once for each task, on any thread. It may stop early to cancel the program.
    pub run_tasks: &'a dyn Fn(usize, &(dyn Fn() + Sync)),
}

/// For each map, the lowest and highest target of each complete chunk. Maps only grow, so these stay valid.
#[derive(Default)]
pub struct TargetBounds(Vec<Vec<[u32; 2]>>);

impl TargetBounds {
    fn extend(&mut self, context: &KernelContext, program: &BoundProgram) {
        self.0.resize_with(context.maps.len(), Vec::new);
        for &map_id in program.map_ids {
            let bounds = &mut self.0[map_id as usize];
            let chunks = &context.maps[map_id as usize].as_chunks::<CHUNK_PAIRS>().0[bounds.len()..];
            let widen = |[min, max]: [u32; 2], &[_, to]: &[u32; 2]| [min.min(to), max.max(to)];
            bounds.extend(chunks.iter().map(|chunk| chunk.iter().fold([u32::MAX, 0], widen)));
        }
    }
}

/// As [`run_program`](crate::interpreter::run_program), for a program without transposed maps.
pub fn run_program_in_parallel(
    context: &KernelContext,
    program: &BoundProgram,
    words: &mut [[u64; 1]],
    parallelism: Parallelism,
    bounds: &mut TargetBounds,
) {
    bounds.extend(context, program);
    let bounds = &*bounds;
    let words_per_value = context.words_per_value;
    for ops in program.program.ops.chunk_by(|a, b| a.get_target() == b.get_target()) {
        let word_range = program.get_word_range(ops[0].get_target(), words_per_value);
        let (before, rest) = words.split_at_mut(word_range.start);
        let (target, after) = rest.split_at_mut(word_range.len());
        let sum = Sum { context, program, bounds, ops, before, after, word_range };
        let task_count = (target.len() / parallelism.min_task_words).clamp(1, parallelism.max_task_count);
        let range_len = (target.len() / words_per_value).div_ceil(task_count).max(1);
        let ranges = target.chunks_mut(range_len * words_per_value).enumerate();
        let range_count = ranges.len();
        let ranges = Mutex::new(ranges);
        (parallelism.run_tasks)(range_count, &|| {
            let range = ranges.lock().expect("no thread panics while it takes a range").next();
            let (index, target) = range.expect("there is one range for each task");
            let start = index * range_len;
            let values = start..start + target.len() / words_per_value;
            context
                .arithmetic
                .run_loop::<1>(words_per_value, SumTask { sum: &sum, values, target: as_lanes(target) });
        });
    }
}

struct Sum<'a> {
    context: &'a KernelContext<'a>,
    program: &'a BoundProgram<'a>,
    bounds: &'a TargetBounds,
    ops: &'a [Op],
    /// The words of the target register, and those around it.
    word_range: Range<usize>,
    before: &'a [[u64; 1]],
    after: &'a [[u64; 1]],
}

impl Sum<'_> {
    /// `register` must not be the target.
    fn get_block(&self, register: Register) -> &[[u64; 1]] {
        let Range { start, end } = self.program.get_word_range(register, self.context.words_per_value);
        match start.checked_sub(self.word_range.end) {
            Some(offset) => &self.after[offset..][..end - start],
            None => &self.before[start..end],
        }
    }
}

struct SumTask<'a> {
    sum: &'a Sum<'a>,
    /// The indices in the target register of the values in `target`.
    values: Range<usize>,
    target: &'a [Lanes<1>],
}

impl NumberLoop for SumTask<'_> {
    #[inline(never)]
    fn run<N: Number>(self, number: N) {
        let Sum { context, program, ops, .. } = *self.sum;
        let words_per_value = context.words_per_value;
        let get_range = |register| &self.sum.get_block(register)[self.values.start * words_per_value..];
        let copy = |from| self.target.iter().zip(get_range(from)).for_each(|(to, &word)| to.set(word));
        for &op in ops {
            match op {
                Op::Clear { .. } => self.target.iter().for_each(|to| to.set([0])),
                Op::Copy { from, .. } => copy(from),
                Op::Add { to, a, b } => {
                    if a != to {
                        copy(a);
                    }
                    let sums = self.target.chunks_exact(number.word_count());
                    for (sum, operand) in sums.zip(get_range(b).chunks_exact(number.word_count())) {
                        number.add(sum, sum, operand);
                    }
                }
                Op::Scatter { from, args, .. } => {
                    let args = program.program.scatter_args[args as usize];
                    debug_assert!(!args.is_transposed);
                    let weight =
                        args.weight.map_or(TransitionWeight::UNIT, |index| context.weights[index as usize]);
                    if context.is_one_number(number, &weight) {
                        let add = |sum: &_, operand: &_| number.add_weighted::<1>(sum, operand, &weight);
                        self.scatter(from, args.map, number.word_count(), add);
                    } else {
                        let add = |sum: &_, operand: &_| add_shifted::<1>(number, sum, operand, &weight);
                        self.scatter(from, args.map, words_per_value, add);
                    }
                }
            }
        }
    }
}

impl SumTask<'_> {
    /// Calls `add` with the target and the source value of each pair of `map` whose target is in this task.
    #[inline(always)]
    fn scatter(
        &self,
        from: Register,
        map: Option<u32>,
        value_len: usize,
        add: impl Fn(&[Lanes<1>], &[[u64; 1]]),
    ) {
        let Sum { context, program, bounds, .. } = *self.sum;
        let Range { start, end } = self.values;
        let target = self.target;
        let source = self.sum.get_block(from);
        let Some(map) = map else {
            let operands = source[start * value_len..].chunks_exact(value_len);
            return target.chunks_exact(value_len).zip(operands).for_each(|(sum, operand)| add(sum, operand));
        };
        let bounds = &bounds.0[program.map_ids[map as usize] as usize];
        for (index, chunk) in context.get_map(program, map).chunks(CHUNK_PAIRS).enumerate() {
            if bounds.get(index).is_some_and(|&[min, max]| (max as usize) < start || min as usize >= end) {
                continue;
            }
            for &[from, to] in chunk {
                let offset = (to as usize).wrapping_sub(start);
                if offset < end - start {
                    add(
                        &target[offset * value_len..][..value_len],
                        &source[from as usize * value_len..][..value_len],
                    );
                }
            }
        }
    }
}
