//! Runs a program on registers of `L` lanes. All additions of the block sweep happen here.

use crate::arithmetic::{Arithmetic, NumberLoop};
use crate::number::{Lanes, Number, TransitionWeight, add_shifted, as_lanes};
use crate::program::{BoundProgram, IndexMap, Op, ScatterArgs};
use crate::simd::dispatch;

/// The data that all programs of one window share.
pub struct KernelContext<'a> {
    pub arithmetic: Arithmetic,
    pub words_per_value: usize,
    pub weights: Vec<TransitionWeight>,
    pub maps: &'a [IndexMap],
}

impl KernelContext<'_> {
    /// Whether a value with `weight` is added as one `number`, rather than as a polynomial. A polynomial with a single
    /// coefficient still drops the operand if its degree rises.
    #[inline(always)]
    pub(crate) fn is_one_number<N: Number>(&self, number: N, weight: &TransitionWeight) -> bool {
        (N::IS_WHOLE_VALUE || self.words_per_value == number.word_count())
            && !(N::CAN_BE_COEFFICIENT && weight.degree_shift > 0)
    }

    #[inline(always)]
    pub(crate) fn get_map(&self, program: &BoundProgram, map: u32) -> &[[u32; 2]] {
        &self.maps[program.map_ids[map as usize] as usize]
    }
}

pub fn run_program<const L: usize>(
    context: &KernelContext,
    program: &BoundProgram,
    vectors: &mut [[u64; L]],
) {
    let interpreter = Interpreter { context, program, registers: as_lanes(vectors) };
    context.arithmetic.run_loop::<L>(context.words_per_value, interpreter);
}

struct Interpreter<'a, const L: usize> {
    context: &'a KernelContext<'a>,
    program: &'a BoundProgram<'a>,
    registers: &'a [Lanes<L>],
}

impl<const L: usize> NumberLoop for Interpreter<'_, L> {
    #[inline(never)]
    fn run<N: Number>(self, number: N) {
        let Self { context, program, registers } = self;
        if N::IS_VECTORIZED {
            dispatch!(_ => run_ops(number, context, program, registers));
        } else {
            run_ops(number, context, program, registers);
        }
    }
}

#[inline(always)]
fn run_ops<N: Number, const L: usize>(
    number: N,
    context: &KernelContext,
    program: &BoundProgram,
    registers: &[Lanes<L>],
) {
    let word_count = number.word_count();
    let words_per_value = if N::IS_WHOLE_VALUE { word_count } else { context.words_per_value };
    let program = *program;
    let get_block = |register| &registers[program.get_word_range(register, words_per_value)];
    for &op in &program.program.ops {
        match op {
            Op::Clear { to } => get_block(to).iter().for_each(|to| to.set([0; L])),
            Op::Copy { to, from } => {
                get_block(to).iter().zip(get_block(from)).for_each(|(to, from)| to.set(from.get()));
            }
            // Polynomials add by coefficient, so a block of polynomials is just a longer block of numbers.
            Op::Add { to, a, b } => {
                let get_numbers = |register| get_block(register).chunks_exact(word_count);
                for ((to, a), b) in get_numbers(to).zip(get_numbers(a)).zip(get_numbers(b)) {
                    number.add(to, a, b);
                }
            }
            Op::Scatter { to, from, args } => {
                let ScatterArgs { map, weight, is_transposed } = program.program.scatter_args[args as usize];
                let scatter = Scatter {
                    to: get_block(to),
                    from: get_block(from),
                    pairs: map.map(|map| context.get_map(&program, map)),
                    is_transposed,
                    weight: weight.map_or(TransitionWeight::UNIT, |index| context.weights[index as usize]),
                };
                if context.is_one_number(number, &scatter.weight) {
                    scatter.add_numbers(number);
                } else {
                    scatter.add_polynomials(number, words_per_value);
                }
            }
        }
    }
}

/// An [`Op::Scatter`] with its operands resolved.
struct Scatter<'a, const L: usize> {
    to: &'a [Lanes<L>],
    from: &'a [Lanes<L>],
    pairs: Option<&'a [[u32; 2]]>,
    is_transposed: bool,
    weight: TransitionWeight,
}

impl<const L: usize> Scatter<'_, L> {
    /// The target value and the source value of `pair`.
    #[inline(always)]
    fn get_values(&self, pair: &[u32; 2], words_per_value: usize) -> (&[Lanes<L>], &[Lanes<L>]) {
        let source_start = pair[usize::from(self.is_transposed)] as usize * words_per_value;
        let target_start = pair[usize::from(!self.is_transposed)] as usize * words_per_value;
        (&self.to[target_start..][..words_per_value], &self.from[source_start..][..words_per_value])
    }

    #[inline(always)]
    fn add_numbers(&self, number: impl Number) {
        let word_count = number.word_count();
        if let Some(pairs) = self.pairs {
            for pair in pairs {
                let (sum, operand) = self.get_values(pair, word_count);
                number.add_weighted(sum, operand, &self.weight);
            }
        } else {
            for (sum, operand) in self.to.chunks_exact(word_count).zip(self.from.chunks_exact(word_count)) {
                number.add_weighted(sum, operand, &self.weight);
            }
        }
    }

    /// One loop serves both kinds of map, since the loop over the coefficients dominates.
    #[inline(always)]
    fn add_polynomials(&self, number: impl Number, words_per_value: usize) {
        let pair_count = self.pairs.map_or_else(|| self.from.len() / words_per_value, <[_]>::len);
        for index in 0..pair_count {
            let pair = self.pairs.map_or([index as u32; 2], |pairs| pairs[index]);
            let (sum, operand) = self.get_values(&pair, words_per_value);
            add_shifted(number, sum, operand, &self.weight);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::arithmetic::NumberType;
    use crate::compiler::{Dataflow, Node, Operand};
    use crate::parallel::{Parallelism, TargetBounds, run_program_in_parallel};

    const MODULUS: u64 = 1_000_003;
    const LANE_COUNT: usize = 2;

    /// A node as the scalar reference evaluates it. Its block type is its length.
    type Polynomials = Vec<Vec<u64>>;

    /// Evaluates `sum += operand` by the definition of [`Op::Scatter`]. Weight `i` multiplies by `x^i`.
    fn add_reference(sum: &mut Polynomials, operand: &Polynomials, args: ScatterArgs, maps: &[IndexMap]) {
        let identity = (0..operand.len() as u32).map(|index| [index; 2]).collect();
        for &[from, to] in args.map.map_or(&identity, |map| &maps[map as usize]) {
            let (from, to) = if args.is_transposed { (to, from) } else { (from, to) };
            let targets = sum[to as usize].iter_mut().skip(args.weight.unwrap_or(0) as usize);
            for (target, coefficient) in targets.zip(&operand[from as usize]) {
                *target = (*target + coefficient) % MODULUS;
            }
        }
    }

    /// With `is_parallel`, each lane runs by itself, in several tasks.
    fn check_random_dataflow(seed: u64, is_parallel: bool) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let coefficient_count = rng.random_range(1..4);
        let mut dataflow = Dataflow::default();
        let mut expected: Vec<Polynomials> = Vec::new();
        let mut maps: Vec<IndexMap> = Vec::new();
        for _ in 0..rng.random_range(1..6) {
            let len = rng.random_range(1..4);
            dataflow.add_input(len);
            let random_polynomial =
                |_| (0..coefficient_count).map(|_| rng.random_range(0..MODULUS)).collect();
            expected.push((0..len).map(random_polynomial).collect());
        }
        for _ in 0..rng.random_range(0..30) {
            let len = rng.random_range(1..4);
            let mut sum = vec![vec![0; coefficient_count]; len as usize];
            let mut operands = Vec::new();
            for _ in 0..rng.random_range(1..5) {
                let source = rng.random_range(0..expected.len());
                let source_len = expected[source].len() as u32;
                let weight = rng.random_bool(0.3).then(|| rng.random_range(0..3));
                let mut args =
                    ScatterArgs { map: None, weight, is_transposed: rng.random::<bool>() && !is_parallel };
                if source_len != len || rng.random_bool(0.2) {
                    let lens = if args.is_transposed { [len, source_len] } else { [source_len, len] };
                    args.map = Some(maps.len() as u32);
                    let pair_count = if is_parallel { rng.random_range(0..200) } else { 4 };
                    let map = maps.push_mut(
                        (0..pair_count).map(|_| lens.map(|len| rng.random_range(0..len))).collect(),
                    );
                    if is_parallel && rng.random() {
                        map.sort_by_key(|&[_, to]| to);
                    }
                }
                add_reference(&mut sum, &expected[source], args, &maps);
                operands.push(Operand { source: source as Node, args });
            }
            if dataflow.add_sum(len, &operands) as usize == expected.len() {
                expected.push(sum);
            }
        }
        let outputs: Vec<Node> = (0..4).map(|_| rng.random_range(0..expected.len() as Node)).collect();

        let program = dataflow.compile(&outputs);
        let mut offsets = vec![0];
        for len in &program.register_types {
            offsets.push(offsets[offsets.len() - 1] + len);
        }
        let map_ids = Vec::from_iter(0..maps.len() as u32);
        let bound = BoundProgram { program: &program, offsets: &offsets, map_ids: &map_ids };
        let context = KernelContext {
            arithmetic: Arithmetic {
                number_type: NumberType::Residue { modulus: MODULUS },
                coefficient_count,
            },
            words_per_value: coefficient_count,
            weights: (0..3)
                .map(|rise| TransitionWeight { degree_shift: rise, ..TransitionWeight::UNIT })
                .collect(),
            maps: &maps,
        };
        // By linearity, lane 1 stays twice lane 0.
        let to_vectors = |block: &Polynomials| -> Vec<[u64; LANE_COUNT]> {
            block.iter().flatten().map(|&word| [word, 2 * word % MODULUS]).collect()
        };
        let mut vectors = vec![[12_345; LANE_COUNT]; bound.scratch_len() * coefficient_count];
        for (block, &register) in expected.iter().zip(&program.inputs) {
            if let Some(register) = register {
                vectors[bound.get_word_range(register, coefficient_count)]
                    .copy_from_slice(&to_vectors(block));
            }
        }
        if is_parallel {
            let run_tasks =
                |task_count, run_task: &(dyn Fn() + Sync)| (0..task_count).for_each(|_| run_task());
            let mut bounds = TargetBounds::default();
            for lane in 0..LANE_COUNT {
                let parallelism =
                    Parallelism { max_task_count: 2 + lane, min_task_words: 1, run_tasks: &run_tasks };
                let mut words = Vec::from_iter(vectors.iter().map(|vector| [vector[lane]]));
                run_program_in_parallel(&context, &bound, &mut words, parallelism, &mut bounds);
                vectors.iter_mut().zip(words).for_each(|(vector, [word])| vector[lane] = word);
            }
        } else {
            run_program(&context, &bound, &mut vectors);
        }

        for (&node, &register) in outputs.iter().zip(&program.outputs) {
            assert!((register as usize) < program.output_register_count, "seed = {seed}");
            let actual = &vectors[bound.get_word_range(register, coefficient_count)];
            assert_eq!(actual, to_vectors(&expected[node as usize]), "seed = {seed}, node = {node}");
        }
    }

    #[test]
    fn compiled_programs_match_the_scalar_reference_on_random_dataflows() {
        (0..500).for_each(|seed| check_random_dataflow(seed, false));
    }

    #[test]
    fn parallel_programs_match_the_scalar_reference_on_random_dataflows() {
        (0..200).for_each(|seed| check_random_dataflow(seed, true));
    }

    #[test]
    fn compile_reuses_registers_and_omits_unused_nodes() {
        let args = ScatterArgs { map: None, weight: Some(0), is_transposed: false };
        let mut dataflow = Dataflow::default();
        let mut node = dataflow.add_input(0);
        let unused_input = dataflow.add_input(0);
        for _ in 0..10 {
            dataflow.add_sum(0, &[Operand { source: unused_input, args }]);
            node = dataflow.add_sum(0, &[Operand { source: node, args }]);
        }
        let program = dataflow.compile(&[node]);
        assert_eq!(program.inputs[unused_input as usize], None);
        assert_eq!(program.register_types.len(), 2);
        assert_eq!(program.scatter_args.len(), 10);
    }
}
