//! The batch executor: loads registers, runs the program and stores the results.

use std::collections::TryReserveError;

use super::gather::{Source, ValueFormat, gather_inputs};
use super::indices::{Batch, BlockLayout, PortTable};
use crate::interpreter::{KernelContext, run_program};
use crate::parallel::{Parallelism, TargetBounds, run_program_in_parallel};
use crate::products::ProductSums;
use crate::program::BoundProgram;
use crate::simd::dispatch;
use crate::transpose::{MAX_TILE_SIDE, transpose_into_lanes, transpose_into_rows};
use crate::word::Word;

/// The supported numbers of 64-bit lanes, in ascending order.
pub const LANE_COUNTS: [usize; 5] = [1, 2, 4, 8, MAX_LANES];
pub const MAX_LANES: usize = 32;

const CACHE_LINE_WORDS: usize = 8;

/// The words of each group that are transposed at a time, so that they stay in the L1 cache until they are stored.
const TRANSPOSE_CHUNK_WORDS: usize = 128;

/// The values of the new groups of a batch, one contiguous buffer for each group.
pub struct GroupValues<'a> {
    pub buffers: &'a [&'a [u64]],
    pub layout: BlockLayout<'a>,
}

/// The direction in which values flow through a window, with their sources and destinations.
pub enum Direction<'a> {
    /// From the old groups to the new groups.
    Forward {
        sources: &'a [Source<'a>],
        /// The new groups have words of the same type.
        source_format: ValueFormat,
        /// Applies to a batch of one lane.
        parallelism: Option<Parallelism<'a>>,
        /// Receives the index of a group, a byte offset, and the bytes of its output registers from that offset.
        store: &'a mut dyn FnMut(usize, usize, &[u8]),
    },
    /// From the new groups to the old groups. The inputs of the program are the blocks of `backward_values`.
    Backward {
        backward_values: GroupValues<'a>,
        /// For each output of the program, an index into [`GatherIndices::inputs`](crate::GatherIndices::inputs).
        target_inputs: &'a [u32],
        old_groups: &'a mut [Box<[u64]>],
    },
    /// Both at once. The inputs of the program are the gathered blocks, and then those of `backward_values`. Its
    /// first outputs are the blocks of `new_groups`, which have the layout of `backward_values`.
    ForwardBackward {
        sources: &'a [Source<'a>],
        backward_values: GroupValues<'a>,
        new_groups: &'a mut [Box<[u64]>],
        products: ProductSums<'a>,
    },
}

/// The working memory of one thread, for one set of index maps.
#[derive(Default)]
pub struct Scratch {
    words: Vec<u64>,
    port_table: PortTable,
    target_bounds: TargetBounds,
}

impl Scratch {
    pub fn size_bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }
}

/// Runs `batch`, and returns the maximum bit length of the counts in its output registers.
///
/// # Errors
/// Fails if `scratch` cannot grow to hold the registers.
pub fn execute_batch(
    context: &KernelContext,
    batch: &Batch,
    direction: Direction,
    scratch: &mut Scratch,
) -> Result<u32, TryReserveError> {
    let words_per_lane = TRANSPOSE_CHUNK_WORDS + batch.program.scratch_len() * context.words_per_value;
    let word_count = CACHE_LINE_WORDS + words_per_lane * batch.lane_count;
    if scratch.words.len() < word_count {
        // Freeing first avoids both a copy and holding two allocations.
        scratch.words = Vec::new();
        scratch.words.try_reserve_exact(word_count)?;
        scratch.words.resize(word_count, 0);
    }
    let execute = match batch.lane_count {
        1 => execute_in_lanes::<1, 2>,
        2 => execute_in_lanes::<2, 4>,
        4 => execute_in_lanes::<4, 8>,
        8 => execute_in_lanes::<8, 16>,
        MAX_LANES => execute_in_lanes::<MAX_LANES, { 2 * MAX_LANES }>,
        lane_count => panic!("lane_count is {lane_count}, expected one of {LANE_COUNTS:?}"),
    };
    Ok(execute(context, batch, direction, scratch))
}

/// `L` lanes of 64 bits are also `HALVES` lanes of 32 bits.
fn execute_in_lanes<const L: usize, const HALVES: usize>(
    context: &KernelContext,
    batch: &Batch,
    direction: Direction,
    scratch: &mut Scratch,
) -> u32 {
    let Scratch { words, port_table, target_bounds } = scratch;
    let program = &batch.program;
    let words_per_value = context.words_per_value;
    let padding = (words.as_ptr().addr() / size_of::<u64>()).wrapping_neg() % CACHE_LINE_WORDS;
    let (staging, words) = words[padding..].split_at_mut(TRANSPOSE_CHUNK_WORDS * L);
    let vectors = &mut words.as_chunks_mut::<L>().0[..program.scratch_len() * words_per_value];

    let format = match direction {
        Direction::Forward { source_format, .. } => source_format,
        _ => ValueFormat { words_per_value, fits_u32: false },
    };
    let locate_blocks =
        if format.fits_u32 { PortTable::locate_blocks::<HALVES> } else { PortTable::locate_blocks::<L> };
    locate_blocks(port_table, batch, format.words_per_value);
    if let Direction::Forward { sources, .. } | Direction::ForwardBackward { sources, .. } = direction {
        if format.fits_u32 {
            let halves: &mut [[u32; HALVES]] = bytemuck::cast_slice_mut(vectors);
            gather_inputs(context, batch, port_table, sources, format.words_per_value, halves);
        } else {
            gather_inputs(context, batch, port_table, sources, format.words_per_value, vectors);
        }
    }
    if let Direction::Backward { backward_values, .. } | Direction::ForwardBackward { backward_values, .. } =
        &direction
    {
        load_groups(backward_values, program, words_per_value, vectors);
    }

    if let Direction::Forward { parallelism: Some(parallelism), .. } = direction
        && L == 1
    {
        let words = vectors.as_flattened_mut().as_chunks_mut().0;
        run_program_in_parallel(context, program, words, parallelism, target_bounds);
    } else {
        run_program(context, program, vectors);
    }
    let outputs = &vectors[..program.output_len() * words_per_value];
    let max_bit_length = context.arithmetic.find_max_bit_length_in_lanes(outputs, words_per_value);

    let group_count = batch.groups.len();
    let get_output =
        |output: usize| &outputs[program.get_word_range(program.program.outputs[output], words_per_value)];
    match direction {
        Direction::Forward { store, .. } if format.fits_u32 => {
            store_bytes::<u32, HALVES>(bytemuck::cast_slice(outputs), group_count, staging, store);
        }
        Direction::Forward { store, .. } => store_bytes(outputs, group_count, staging, store),
        Direction::Backward { target_inputs, old_groups, .. } => {
            for (output, &input) in target_inputs.iter().enumerate() {
                let source = batch.indices.inputs[input as usize];
                let port = source.port as usize;
                let span = &mut old_groups[source.old_group as usize][port_table.ports[port].start..];
                let lane_offsets = &port_table.lane_offsets.as_chunks::<L>().0[port];
                store_block(get_output(output), group_count, staging, |lane, offset, words| {
                    span[lane_offsets[lane] + offset..][..words.len()].copy_from_slice(words);
                });
            }
        }
        Direction::ForwardBackward {
            backward_values: GroupValues { layout, .. },
            new_groups,
            products,
            ..
        } => {
            for output in 0..layout.registers.len() {
                let start = layout.get_value_range(output).start * words_per_value;
                store_block(get_output(output), group_count, staging, |lane, offset, words| {
                    new_groups[lane][start + offset..][..words.len()].copy_from_slice(words);
                });
            }
            products.accumulate(context, program, outputs, group_count);
        }
    }
    max_bit_length
}

/// Loads the blocks of `groups` into the last inputs of `program`.
#[inline(never)]
fn load_groups<const L: usize>(
    groups: &GroupValues,
    program: &BoundProgram,
    words_per_value: usize,
    vectors: &mut [[u64; L]],
) {
    let inputs = &program.program.inputs;
    let inputs = &inputs[inputs.len() - groups.layout.registers.len()..];
    let buffers: [_; L] = std::array::from_fn(|lane| groups.buffers[lane.min(groups.buffers.len() - 1)]);
    dispatch!(simd => {
        for (block, &register) in inputs.iter().enumerate() {
            let Some(register) = register else { continue };
            let start = groups.layout.get_value_range(block).start * words_per_value;
            let rows = buffers.map(|buffer| &buffer[start..]);
            transpose_into_lanes(simd, rows, &mut vectors[program.get_word_range(register, words_per_value)]);
        }
    });
}

/// Calls `store(lane, offset, words)` for the first `lane_count` lanes of each chunk of `vectors`.
#[inline(always)]
fn store_chunks<T: Word, const L: usize>(
    vectors: &[[T; L]],
    lane_count: usize,
    staging: &mut [u64],
    mut store: impl FnMut(usize, usize, &[T]),
) {
    let staging = bytemuck::cast_slice_mut(staging);
    for (index, chunk) in vectors.chunks(TRANSPOSE_CHUNK_WORDS).enumerate() {
        transpose_into_rows(chunk, staging, TRANSPOSE_CHUNK_WORDS);
        for (lane, row) in staging.chunks(TRANSPOSE_CHUNK_WORDS).take(lane_count).enumerate() {
            store(lane, index * TRANSPOSE_CHUNK_WORDS, &row[..chunk.len()]);
        }
    }
}

/// Like [`store_chunks`], in bytes.
#[inline(always)]
fn store_bytes<T: Word, const L: usize>(
    vectors: &[[T; L]],
    lane_count: usize,
    staging: &mut [u64],
    store: &mut dyn FnMut(usize, usize, &[u8]),
) {
    store_chunks(vectors, lane_count, staging, |lane, offset, words| {
        store(lane, offset * size_of::<T>(), bytemuck::cast_slice(words));
    });
}

/// Like [`store_chunks`], but a block that is shorter than a tile is stored word by word.
#[inline(always)]
fn store_block<const L: usize>(
    vectors: &[[u64; L]],
    lane_count: usize,
    staging: &mut [u64],
    mut store: impl FnMut(usize, usize, &[u64]),
) {
    if vectors.len() >= MAX_TILE_SIDE {
        return store_chunks(vectors, lane_count, staging, store);
    }
    for lane in 0..lane_count.min(L) {
        for (offset, vector) in vectors.iter().enumerate() {
            store(lane, offset, &[vector[lane]]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arithmetic::NumberType;
    use crate::batch::{Buffer, GatherIndices, InputSource, PAGE_WORDS, write_to_pages};
    use crate::compiler::Dataflow;

    /// Runs the identity program on `group_count` groups, each of which takes one block of an old group.
    fn check_gather(
        lane_count: usize,
        group_count: usize,
        block_len: usize,
        fits_u32: bool,
        is_reversed: bool,
    ) {
        // The old group crosses a page boundary if it has more than a few values.
        let start = PAGE_WORDS - 20;
        let old_values = Vec::from_iter(1..=(group_count * block_len) as u64);
        let mut pages = vec![vec![0; PAGE_WORDS]; 5];
        let source_format = ValueFormat { words_per_value: 1, fits_u32 };
        write_to_pages(&mut pages, 8 * start, bytemuck::cast_slice(&source_format.pack(&old_values)));
        let mut registers = Vec::from_iter(0..group_count as u32);
        if is_reversed {
            registers.reverse();
        }
        let offsets = Vec::from_iter((0..=group_count).map(|block| (block * block_len) as u32));

        let mut dataflow = Dataflow::default();
        let input = dataflow.add_input(0);
        // The new block has one more value than the old one, and each value has one more word.
        let new_offsets = [0, block_len as u32 + 1];
        let batch = Batch {
            program: BoundProgram {
                program: &dataflow.compile(&[input]),
                offsets: &new_offsets,
                map_ids: &[],
            },
            indices: &GatherIndices {
                port_groups: vec![0],
                inputs: vec![InputSource { old_group: 0, port: 0 }],
                source_blocks: (0..group_count as u32).collect(),
            },
            groups: 0..group_count,
            lane_count,
            get_old_layout: &|_| BlockLayout { registers: &registers, offsets: &offsets },
        };
        let number_type =
            if fits_u32 { NumberType::DegreeSet { word_count: 2 } } else { NumberType::BigCount };
        let context = KernelContext {
            arithmetic: number_type.into(),
            words_per_value: 2,
            weights: Vec::new(),
            maps: &[],
        };
        let mut actual = vec![Vec::new(); group_count];
        let direction = Direction::Forward {
            sources: &[Source { buffer: Buffer::Paged(&pages), start }],
            source_format,
            parallelism: None,
            store: &mut |lane, offset, bytes| {
                assert_eq!(offset, actual[lane].len());
                actual[lane].extend_from_slice(bytes);
            },
        };
        let max_bit_length = execute_batch(&context, &batch, direction, &mut Scratch::default()).unwrap();

        assert_eq!(max_bit_length, if fits_u32 { 0 } else { old_values.len().bit_width() });
        for (actual, &register) in actual.iter().zip(&registers) {
            let block = &old_values[register as usize * block_len..][..block_len];
            let expected = Vec::from_iter(block.iter().chain(&[0]).flat_map(|&value| [value, 0]));
            let expected = source_format.pack(&expected);
            assert_eq!(
                actual,
                bytemuck::cast_slice::<_, u8>(&expected),
                "lane_count = {lane_count}, block_len = {block_len}"
            );
        }
    }

    #[test]
    fn execute_batch_gathers_and_widens_blocks_across_pages() {
        for lane_count in LANE_COUNTS {
            for block_len in [1, 2, 3, 4, 5, 8, 13, 100] {
                for (fits_u32, capacity) in [(false, lane_count), (true, 2 * lane_count)] {
                    for group_count in [capacity, capacity / 2 + 1] {
                        check_gather(lane_count, group_count, block_len, fits_u32, false);
                        check_gather(lane_count, group_count, block_len, fits_u32, true);
                    }
                }
            }
        }
    }
}
