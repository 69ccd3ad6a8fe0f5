//! Random access to a sequence of layers in which each is computed from the one before.
//!
//! If all layers fit in memory, all are cached. Otherwise evenly spaced ones are, and the interval between two of
//! those is recomputed on demand, recursively, in the remaining memory.

use crate::error::Result;
use crate::runtime::{Reservation, Runtime};

#[derive(Clone, Copy, Debug)]
pub struct LayerCacheParameters {
    /// The temporary memory for computing a layer, as a multiple of the largest layer.
    pub working_layer_count: usize,
    /// One call caches at most the free memory divided by this, which leaves the rest for recomputation.
    pub memory_divisor: usize,
    /// Beyond both of these, page faults cost more time than recomputing layers.
    pub max_cached_bytes: usize,
    pub max_cached_layer_count: usize,
    /// Left free for small temporary buffers.
    pub margin_bytes: usize,
}

impl Default for LayerCacheParameters {
    fn default() -> Self {
        Self {
            working_layer_count: 1,
            memory_divisor: 2,
            max_cached_bytes: 3 << 29,
            max_cached_layer_count: 12,
            margin_bytes: 4 << 20,
        }
    }
}

struct CachedLayer<T> {
    index: usize,
    layer: T,
    bytes: usize,
}

pub struct RecomputingLayerCache<'a, T> {
    /// In ascending order of index, starting at 0.
    entries: Vec<CachedLayer<T>>,
    max_layer_bytes: usize,
    reservation: Reservation<'a>,
    runtime: &'a Runtime<'a>,
    parameters: LayerCacheParameters,
}

impl<'a, T> RecomputingLayerCache<'a, T> {
    /// The memory of `first_layer` must be negligible.
    pub fn new(first_layer: T, runtime: &'a Runtime<'a>, parameters: LayerCacheParameters) -> Self {
        Self {
            entries: vec![CachedLayer { index: 0, layer: first_layer, bytes: 0 }],
            max_layer_bytes: 0,
            reservation: Reservation::new(runtime),
            runtime,
            parameters,
        }
    }

    /// The layer at `index`, which the latest [`Self::load`] must have returned.
    pub fn get(&self, index: usize) -> &T {
        match self.entries.binary_search_by_key(&index, |entry| entry.index) {
            Ok(position) => &self.entries[position].layer,
            Err(_) => panic!("layer {index} is not loaded"),
        }
    }

    /// Returns the layer at `index`, and computes it if necessary. Cached layers leave `headroom_bytes` free.
    ///
    /// `compute_next` receives an index and its layer, and returns the next layer and its size in bytes.
    pub fn load(
        &mut self,
        index: usize,
        headroom_bytes: usize,
        mut compute_next: impl FnMut(usize, &T) -> Result<(T, usize)>,
    ) -> Result<&T> {
        let prefix_len = self.entries.partition_point(|entry| entry.index <= index);
        let start_index = self.entries[prefix_len - 1].index;
        if start_index == index {
            return Ok(&self.entries[prefix_len - 1].layer);
        }
        self.evict(0, |_, index| index > start_index);
        // Each call leaves the requested layer in the cache, so those must be thinned out too.
        while self.entries.len() > 2 && !self.has_working_memory(headroom_bytes) {
            self.evict(1, |position, index| position % 2 == 1 && index != start_index);
        }

        let prefix_len = self.entries.len();
        let prefix_bytes = self.reservation.bytes();
        let mut spacing = 1;
        for current_index in start_index..index {
            let last_position = self.entries.len() - 1;
            let (layer, bytes) = compute_next(current_index, &self.entries[last_position].layer)?;
            self.max_layer_bytes = self.max_layer_bytes.max(bytes);
            self.evict(last_position, |_, index| !(index - start_index).is_multiple_of(spacing));
            while self.entries.len() > prefix_len
                && !self.may_cache(self.reservation.bytes() - prefix_bytes, headroom_bytes)
            {
                spacing *= 2;
                self.evict(prefix_len, |_, index| !(index - start_index).is_multiple_of(spacing));
            }
            self.entries.push(CachedLayer { index: current_index + 1, layer, bytes });
            self.reservation.resize_unchecked(self.reservation.bytes() + bytes);
        }
        Ok(self.get(index))
    }

    /// Drops the entries from `first_position` on for which `predicate(position, index)` is true.
    fn evict(&mut self, first_position: usize, predicate: impl Fn(usize, usize) -> bool) {
        let mut position = first_position;
        let evicted = self.entries.extract_if(first_position.., |entry| {
            position += 1;
            predicate(position - 1, entry.index)
        });
        self.reservation.shrink(evicted.map(|entry| entry.bytes).sum());
    }

    /// Whether a layer can be computed with `extra_bytes` to spare.
    fn has_working_memory(&self, extra_bytes: usize) -> bool {
        let working_bytes = self.parameters.working_layer_count * self.max_layer_bytes;
        self.runtime.fits(extra_bytes + working_bytes + self.parameters.margin_bytes)
    }

    /// Whether one call may keep the `cached_bytes` that it has reserved.
    fn may_cache(&self, cached_bytes: usize, headroom_bytes: usize) -> bool {
        let LayerCacheParameters { max_cached_bytes, max_cached_layer_count, memory_divisor, .. } =
            self.parameters;
        cached_bytes <= max_cached_bytes.max(max_cached_layer_count * self.max_layer_bytes)
            && self.has_working_memory(headroom_bytes + (memory_divisor - 1) * cached_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Message;
    use crate::runtime::settings::Settings;

    /// Loads 100 layers of 1 MiB in reverse order, and returns how many were computed.
    fn count_computed_layers(limit_bytes: u64) -> usize {
        let settings = Settings { memory: Some(limit_bytes), ..Settings::default() };
        let runtime = Runtime::new(&settings, 0, &Message::default);
        let mut cache = RecomputingLayerCache::new(0, &runtime, LayerCacheParameters::default());
        let mut computed_count = 0;
        for index in (0..=100).rev() {
            let layer = cache.load(index, 0, |index, &layer| {
                runtime.check_memory(1 << 20)?;
                computed_count += 1;
                Ok((layer + 2 * index + 1, 1 << 20))
            });
            assert_eq!(layer, Ok(&(index * index)));
        }
        computed_count
    }

    #[test]
    fn load_recomputes_layers_only_to_stay_within_the_limit() {
        assert_eq!(count_computed_layers(1 << 30), 100);
        assert!((101..400).contains(&count_computed_layers(40 << 20)));
    }
}
