//! Loads the input blocks of a batch from the old groups into the lanes of their registers.

use fearless_simd::Simd;

use super::buffer::Buffer;
use super::indices::{Batch, InputSource, Port, PortTable};
use crate::arithmetic::widen;
use crate::interpreter::KernelContext;
use crate::simd::{dispatch, prefetch};
use crate::transpose::{MAX_TILE_SIDE, transpose_into_lanes};
use crate::word::Word;

/// The values of an old group, which begin at the `u64` with index `start` in `buffer`.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub buffer: Buffer<'a>,
    pub start: usize,
}

/// How a layer stores its values.
#[derive(Clone, Copy, Default)]
pub struct ValueFormat {
    pub words_per_value: usize,
    /// Whether each word is stored as a `u32`.
    pub fits_u32: bool,
}

impl ValueFormat {
    /// The number of `u64` that store `value_count` values.
    #[inline]
    pub fn count_stored_words(self, value_count: usize) -> usize {
        let word_count = value_count * self.words_per_value;
        if self.fits_u32 { word_count.div_ceil(2) } else { word_count }
    }

    /// The number of groups that fit `lane_count` lanes of 64 bits. Two share a lane only in a vector.
    pub fn get_group_capacity(self, lane_count: usize) -> usize {
        if self.fits_u32 && lane_count > 1 { 2 * lane_count } else { lane_count }
    }

    /// The stored form of `words`.
    pub fn pack(self, words: &[u64]) -> Vec<u64> {
        if !self.fits_u32 {
            return words.to_vec();
        }
        let mut stored_words = vec![0; words.len().div_ceil(2)];
        for (stored, &word) in bytemuck::cast_slice_mut(&mut stored_words).iter_mut().zip(words) {
            *stored = word as u32;
        }
        stored_words
    }

    /// The words of the `value_count` values in `stored_words`.
    pub fn unpack(self, stored_words: &[u64], value_count: usize) -> Vec<u64> {
        if !self.fits_u32 {
            return stored_words.to_vec();
        }
        let words: &[u32] = &bytemuck::cast_slice(stored_words)[..value_count * self.words_per_value];
        words.iter().map(|&word| word.into()).collect()
    }
}

/// The prefetch distance, in inputs. Only short blocks get many lanes, and they take less time to load.
const fn get_prefetch_distance(lane_count: usize) -> usize {
    if lane_count > MAX_TILE_SIDE { 16 } else { 3 }
}

/// Copies each input block from `sources`, which have `old_words_per_value` words of type `T` per value.
#[inline(never)]
pub fn gather_inputs<T: Word, const L: usize>(
    context: &KernelContext,
    batch: &Batch,
    port_table: &PortTable,
    sources: &[Source],
    old_words_per_value: usize,
    vectors: &mut [[T; L]],
) {
    let program = batch.program;
    let inputs = &batch.indices.inputs[..];
    let ports = &port_table.ports[..];
    let lane_offsets = port_table.lane_offsets.as_chunks::<L>().0;
    let words_per_value = context.words_per_value;
    let old_len = old_words_per_value / context.arithmetic.coefficient_count;
    let new_len = words_per_value / context.arithmetic.coefficient_count;
    let locate_input = |input: &InputSource| {
        let Source { buffer, start } = sources[input.old_group as usize];
        let port = ports[input.port as usize];
        let lane_offsets = &lane_offsets[input.port as usize];
        InputBlocks { buffer, start: start * T::PER_U64 + port.start, lane_offsets, port }
    };
    dispatch!(simd => {
        for (index, (input, &register)) in inputs.iter().zip(&program.program.inputs).enumerate() {
            if let Some(later_input) = inputs.get(index + get_prefetch_distance(L)) {
                locate_input(later_input).prefetch::<T>(simd);
            }
            let Some(register) = register else { continue };
            let block = &mut vectors[program.get_word_range(register, words_per_value)];
            let blocks = locate_input(input);
            let block_len = blocks.port.block_len;
            blocks.load::<T>(simd, &mut block[..block_len]);
            // Both the block and its values may have grown since the old group was stored.
            if block.len() > block_len {
                widen(block.as_flattened_mut(), block_len / old_len, old_len * L, new_len * L);
            }
        }
    });
}

/// The blocks of one input, for all lanes.
struct InputBlocks<'a, const L: usize> {
    buffer: Buffer<'a>,
    start: usize,
    lane_offsets: &'a [usize; L],
    port: Port,
}

impl<const L: usize> InputBlocks<'_, L> {
    #[inline(always)]
    fn prefetch<T: Word>(&self, simd: impl Simd) {
        let Port { block_len, span_len, .. } = self.port;
        // Short blocks in a short span share cache lines, so the span is prefetched as a whole.
        let is_dense = span_len <= L * 2 * MAX_TILE_SIDE;
        let (offsets, len) =
            if is_dense { (&[0][..], span_len) } else { (&self.lane_offsets[..], block_len) };
        if len > 0 {
            for offset in offsets {
                prefetch(simd.level(), self.buffer.slice_from::<T>(self.start + offset), len);
            }
        }
    }

    /// Sets `vectors[i][lane]` to word `i` of the lane's block.
    #[inline(always)]
    fn load<T: Word>(&self, simd: impl Simd, vectors: &mut [[T; L]]) {
        if (1..MAX_TILE_SIDE).contains(&vectors.len())
            && let Some(span) = self.buffer.slice_from::<T>(self.start).get(..self.port.span_len)
        {
            match vectors.len() {
                1 if self.port.is_consecutive => load_consecutive::<T, L, 1>(span, vectors),
                2 if self.port.is_consecutive => load_consecutive::<T, L, 2>(span, vectors),
                3 if self.port.is_consecutive => load_consecutive::<T, L, 3>(span, vectors),
                4 if self.port.is_consecutive => load_consecutive::<T, L, 4>(span, vectors),
                _ => {
                    for (index, vector) in vectors.iter_mut().enumerate() {
                        for (word, offset) in vector.iter_mut().zip(self.lane_offsets) {
                            *word = span[offset + index];
                        }
                    }
                }
            }
            return;
        }
        // Each iteration ends at the next page boundary of any lane.
        let mut loaded_len = 0;
        while loaded_len < vectors.len() {
            let mut rows = [&[][..]; L];
            let mut len = vectors.len() - loaded_len;
            for (row, offset) in rows.iter_mut().zip(self.lane_offsets) {
                *row = self.buffer.slice_from::<T>(self.start + offset + loaded_len);
                len = len.min(row.len());
            }
            transpose_into_lanes(simd, rows, &mut vectors[loaded_len..][..len]);
            loaded_len += len;
        }
    }
}

/// Loads `L` consecutive blocks of `N` words. With `N` constant, this compiles to a few shuffles.
#[inline(always)]
fn load_consecutive<T: Word, const L: usize, const N: usize>(span: &[T], vectors: &mut [[T; L]]) {
    let blocks: [[_; N]; L] = *span.as_chunks().0.first_chunk().expect("span has L blocks of N words");
    for (index, vector) in vectors[..N].iter_mut().enumerate() {
        for (word, block) in vector.iter_mut().zip(&blocks) {
            *word = block[index];
        }
    }
}
