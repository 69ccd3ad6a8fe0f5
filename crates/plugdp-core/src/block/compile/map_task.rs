//! Maps a range of source patterns through a pattern update.
//!
//! Updates write single bytes, and lookups read whole words and miss the cache. Each stage is therefore a loop of its
//! own over all patterns, so that no iteration waits for another.

use std::ops::Range;

use plugdp_kernel::{IndexMap, MapId};

use super::pattern_table::{
    MAX_PATTERN_LEN, PatternTable, PatternWords, load_pattern, mask_bytes, with_word_count,
};
use crate::state::bits::iter_set_bits;
use crate::state::pattern_update::{PatternUpdate, flag_links_from};

/// The target index of a pair whose image is not interned yet.
const UNRESOLVED: u32 = u32::MAX;

/// The number of ranges of targets by which pairs are sorted.
const BUCKET_COUNT: usize = 64;

/// Its methods must be called in the order of their definitions. It can then be loaded again.
#[derive(Default)]
pub struct MapTask {
    pub map_id: MapId,
    /// Its positions are ranks among the old endpoints and `inserted`.
    update: Option<PatternUpdate>,
    /// The positions that are inserted before the update, and those that are removed after it.
    inserted: u64,
    removed: u64,
    source_len: usize,
    source_indices: Range<usize>,
    /// A padded copy, because the source table may grow while the images are computed.
    source_bytes: Vec<u8>,
    /// One for each source pattern that `update` accepts.
    pairs: IndexMap,
    /// The words of the target pattern of each pair, and later of each unresolved pair.
    images: Vec<u64>,
    sort_buffer: IndexMap,
}

impl MapTask {
    /// The memory of the buffers, for patterns of typical length.
    pub const BYTES_PER_PATTERN: usize = 48;

    /// The positions of `update` are ranks among the old and the new endpoints together.
    pub fn load(
        &mut self,
        map_id: MapId,
        update: Option<PatternUpdate>,
        source: &PatternTable,
        indices: Range<usize>,
    ) {
        let in_place_update = update.and_then(PatternUpdate::to_in_place);
        let resizing_update = update.filter(|_| in_place_update.is_none());
        self.map_id = map_id;
        self.update = in_place_update.or(update);
        self.inserted = resizing_update.map_or(0, PatternUpdate::added_endpoints);
        self.removed = resizing_update.map_or(0, |update| update.closes);
        self.source_len = source.pattern_len;
        self.source_bytes.clear();
        self.source_bytes.extend_from_slice(source.get_bytes(indices.clone()));
        self.source_bytes.extend([0; MAX_PATTERN_LEN]);
        self.source_indices = indices;
    }

    pub fn compute_images(&mut self) {
        with_word_count!(self.get_expanded_len(), N => self.compute_image_words::<N>());
    }

    /// Resolves the pairs whose images are in `target`.
    pub fn find_images(&mut self, target: &PatternTable) {
        with_word_count!(self.get_expanded_len(), N => self.find_image_words::<N>(target));
    }

    /// Sorts the pairs roughly by target, so that a thread that owns a range of targets can skip most other pairs. Pairs
    /// with equal targets keep their order. It may be omitted.
    pub fn sort_pairs(&mut self, target: &PatternTable) {
        let shift = (target.len() / BUCKET_COUNT).bit_width();
        let get_bucket = |&[_, to]: &[u32; 2]| (to as usize >> shift).min(BUCKET_COUNT);
        let mut offsets = [0; BUCKET_COUNT + 1];
        self.pairs.iter().for_each(|pair| offsets[get_bucket(pair)] += 1);
        let mut end = 0;
        for offset in &mut offsets {
            let len = std::mem::replace(offset, end);
            end += len;
        }
        self.sort_buffer.resize(end, [0; 2]);
        for pair in &self.pairs {
            let offset = &mut offsets[get_bucket(pair)];
            self.sort_buffer[*offset] = *pair;
            *offset += 1;
        }
        std::mem::swap(&mut self.pairs, &mut self.sort_buffer);
    }

    /// Adds the other images to `target`, and returns all pairs.
    pub fn intern_images(&mut self, target: &mut PatternTable) -> &[[u32; 2]] {
        with_word_count!(self.get_expanded_len(), N => {
            let mask = mask_bytes::<N>(target.pattern_len);
            let unresolved_pairs = self.pairs.iter_mut().filter(|[_, to]| *to == UNRESOLVED);
            for ([_, to], &image) in unresolved_pairs.zip(self.images.as_chunks().0) {
                *to = target.intern(image, mask);
            }
        });
        &self.pairs
    }

    fn get_expanded_len(&self) -> usize {
        self.source_len + self.inserted.count_ones() as usize
    }

    fn compute_image_words<const N: usize>(&mut self) {
        self.images.resize(N * self.source_indices.len(), 0);
        let images = self.images.as_chunks_mut::<N>().0;
        let mask = mask_bytes(self.source_len);
        for (index, image) in images.iter_mut().enumerate() {
            *image = load_pattern(&self.source_bytes[index * self.source_len..], mask);
        }
        for (len, position) in (self.source_len..).zip(iter_set_bits(self.inserted)) {
            insert_position(images, len, position);
        }

        self.pairs.resize(images.len(), [0; 2]);
        let pair_count = apply_update(self.update, images, self.source_indices.start as u32, &mut self.pairs);
        self.pairs.truncate(pair_count);
        for (index, &[from, _]) in self.pairs.iter().enumerate() {
            images[index] = images[from as usize - self.source_indices.start].map(u64::from_le);
        }

        for (removed_count, position) in iter_set_bits(self.removed).enumerate() {
            remove_position(&mut images[..self.pairs.len()], position - removed_count);
        }
    }

    fn find_image_words<const N: usize>(&mut self, target: &PatternTable) {
        let images = self.images.as_chunks_mut::<N>().0;
        for ([_, to], &image) in self.pairs.iter_mut().zip(&*images) {
            *to = target.find_candidate(image).unwrap_or(UNRESOLVED);
        }
        let mask = mask_bytes(target.pattern_len);
        let mut unresolved_count = 0;
        for (index, [_, to]) in self.pairs.iter_mut().enumerate() {
            let image = images[index];
            if *to != UNRESOLVED && target.get(*to, mask) != image {
                *to = target.find(image, mask).unwrap_or(UNRESOLVED);
            }
            if *to == UNRESOLVED {
                images[unresolved_count] = image;
                unresolved_count += 1;
            }
        }
    }
}

/// Updates `patterns`, whose indices begin at `first_index`, and leaves their bytes in memory order. Writes a pair for
/// each one that `update` accepts, and returns their number.
#[inline(never)]
fn apply_update<const N: usize>(
    update: Option<PatternUpdate>,
    patterns: &mut [PatternWords<N>],
    first_index: u32,
    pairs: &mut [[u32; 2]],
) -> usize {
    let mut pair_count = 0;
    for (pattern, from) in patterns.iter_mut().zip(first_index..) {
        *pattern = pattern.map(u64::to_le);
        pairs[pair_count] = [from, UNRESOLVED];
        pair_count +=
            usize::from(update.is_none_or(|update| update.apply(bytemuck::cast_slice_mut(pattern))));
    }
    pair_count
}

/// Inserts a zero byte at `position` into `patterns` of `len` bytes.
fn insert_position<const N: usize>(patterns: &mut [PatternWords<N>], len: usize, position: usize) {
    let pattern_mask = mask_bytes::<N>(len);
    let low_mask = mask_bytes::<N>(position);
    for pattern in patterns {
        let mut carry = 0;
        for index in 0..N {
            let word = pattern[index] + (flag_links_from(pattern[index], position) & pattern_mask[index]);
            let high_bytes = word & !low_mask[index];
            pattern[index] = word & low_mask[index] | high_bytes << 8 | carry;
            carry = high_bytes >> 56;
        }
    }
}

/// Removes the byte at `position`, which no other byte may link to.
fn remove_position<const N: usize>(patterns: &mut [PatternWords<N>], position: usize) {
    let low_mask = mask_bytes::<N>(position);
    for pattern in patterns {
        let mut carry = 0;
        for index in (0..N).rev() {
            let word = pattern[index] - flag_links_from(pattern[index], position + 1);
            pattern[index] = word & low_mask[index] | (word >> 8 | carry) & !low_mask[index];
            carry = word << 56;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::seq::IteratorRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::rule::{Fate, Link};
    use crate::state::pattern_update::move_endpoints;

    /// A random pattern on `endpoints`, with a byte for each of 64 positions.
    fn create_pattern(rng: &mut ChaCha8Rng, endpoints: u64) -> [u8; 64] {
        let mut pattern = [0; 64];
        let mut remaining = endpoints;
        for high_tag in 2.. {
            let Some(first) = remaining.lowest_one() else { break };
            let sites = remaining & rng.random::<u64>() & rng.random::<u64>() | 1 << first;
            let tag = if sites.is_power_of_two() { high_tag } else { rng.random_range(0..2) };
            assert!(
                PatternUpdate::new(Link { tag, ..Link::new(sites, Fate::Open) }, 0, sites)
                    .apply(&mut pattern)
            );
            remaining &= !sites;
        }
        pattern
    }

    /// The bytes of `endpoints`, with positions replaced by ranks.
    fn compact_pattern(pattern: &[u8], endpoints: u64) -> Vec<u8> {
        let mut output = vec![0; endpoints.count_ones() as usize];
        let moves = Vec::from_iter(iter_set_bits(endpoints).zip(0..));
        move_endpoints(pattern, moves.into_iter(), &mut output);
        output
    }

    #[test]
    fn map_task_matches_the_update_of_uncompacted_patterns_at_every_length() {
        for seed in 0..630 {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let len = seed as usize % 63 + 2;
            let mut choose = |set: u64, max_count: usize| -> u64 {
                let count = rng.random_range(0..=max_count);
                iter_set_bits(set).sample(rng, count).into_iter().map(|position| 1 << position).sum()
            };
            let all_positions = u64::MAX >> (64 - len);
            let added = choose(all_positions, 2);
            let old_endpoints = all_positions & !added;
            let joins = choose(old_endpoints, 3);
            let new_endpoints = all_positions & !choose(joins, 2);
            let link = Link::new(joins | choose(added, 2), Fate::OpenOrSealed);
            let update = PatternUpdate::new(link, old_endpoints, new_endpoints);
            // The component of a high tag has one endpoint.
            let is_single = (new_endpoints & link.sites).count_ones() <= 1 && joins.count_ones() <= 1;

            let mut source = PatternTable::new(old_endpoints.count_ones() as usize);
            let mut expected = Vec::new();
            for _ in 0..20 {
                let mut pattern = create_pattern(rng, old_endpoints);
                if !is_single && iter_set_bits(joins).any(|position| pattern[position] >= 128) {
                    continue;
                }
                let from = source.intern_bytes(&compact_pattern(&pattern, old_endpoints));
                if update.apply(&mut pattern) {
                    expected.push((from, compact_pattern(&pattern, new_endpoints)));
                }
            }
            expected.sort();
            expected.dedup();

            // The first round interns the images, and the second finds them.
            let mut target = PatternTable::new(new_endpoints.count_ones() as usize);
            let mut task = MapTask::default();
            for _ in 0..2 {
                task.load(0, Some(update), &source, 0..source.len());
                task.compute_images();
                task.find_images(&target);
                task.sort_pairs(&target);
                let pairs = task.intern_images(&mut target).iter();
                let mut actual = Vec::from_iter(
                    pairs.map(|&[from, to]| (from, target.get_bytes(to as usize..to as usize + 1).to_vec())),
                );
                actual.sort();
                assert_eq!(actual, expected, "seed = {seed}");
            }
            let distinct_images =
                std::collections::BTreeSet::from_iter(expected.iter().map(|(_, image)| image));
            assert!(target.pattern_len == 0 || target.len() == distinct_images.len(), "seed = {seed}");
        }
    }
}
