//! A growable array of values, whose words per value increase as its counts grow.

use plugdp_kernel::{StateArc, TransitionWeight, widen};

use super::accumulator::Accumulator;

/// Consecutive values with an equal number of words.
#[derive(Clone, Debug, Default)]
pub struct ValueArray {
    pub words_per_value: usize,
    pub words: Vec<u64>,
}

impl ValueArray {
    /// An array with the one value `words`.
    pub fn from_value(words: Vec<u64>) -> Self {
        Self { words_per_value: words.len(), words }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len().checked_div(self.words_per_value).unwrap_or(0)
    }

    pub fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.words_per_value..][..self.words_per_value]
    }

    /// Appends `value`, which may have any number of words in each of its `coefficient_count` coefficients.
    #[inline]
    pub fn push(&mut self, coefficient_count: usize, value: &[u64]) {
        self.widen(coefficient_count, value.len());
        let start = self.words.len();
        self.words.extend(value.iter().copied());
        if value.len() < self.words_per_value {
            self.words.resize(start + self.words_per_value, 0);
            let old_len = value.len() / coefficient_count;
            widen(
                &mut self.words[start..],
                coefficient_count,
                old_len,
                self.words_per_value / coefficient_count,
            );
        }
    }

    /// Gives every value at least `words_per_value` words.
    #[inline]
    fn widen(&mut self, coefficient_count: usize, words_per_value: usize) {
        if words_per_value > self.words_per_value {
            let len = self.len();
            self.words.resize(len * words_per_value, 0);
            let old_len = self.words_per_value / coefficient_count;
            widen(&mut self.words, len * coefficient_count, old_len, words_per_value / coefficient_count);
            self.words_per_value = words_per_value;
        }
    }

    /// The bit length of the largest count, or 0 if values have a fixed size.
    pub fn find_max_bit_length(&self, accumulator: &dyn Accumulator) -> u32 {
        accumulator.arithmetic().find_max_bit_length(&self.words, self.words_per_value)
    }

    /// Sets `sums` to `sum_count` zeros, and adds these values into them along `arcs`.
    pub fn sum_along_arcs(
        &mut self,
        accumulator: &dyn Accumulator,
        arcs: &[StateArc],
        get_weight: &dyn Fn(u32) -> TransitionWeight,
        sum_count: usize,
        sums: &mut Self,
    ) {
        let arithmetic = accumulator.arithmetic();
        self.widen(arithmetic.coefficient_count, arithmetic.get_words_per_value(0));
        let bit_length = self.find_max_bit_length(accumulator);
        let get_words_per_sum =
            |fan_in: usize| arithmetic.get_words_per_value(bit_length + fan_in.next_power_of_two().ilog2());
        // The number of arcs bounds the fan-in. The exact fan-in is only computed if it may save a word.
        if get_words_per_sum(arcs.len()) > self.words_per_value {
            let mut fan_ins = vec![0; sum_count];
            for arc in arcs {
                fan_ins[arc.to as usize] += 1;
            }
            self.widen(
                arithmetic.coefficient_count,
                get_words_per_sum(fan_ins.into_iter().max().unwrap_or(0)),
            );
        }
        sums.words_per_value = self.words_per_value;
        sums.words.clear();
        sums.words.resize(sum_count * self.words_per_value, 0);
        self.accumulate_arcs(accumulator, arcs, get_weight, &mut sums.words);
    }

    /// Adds these values along `arcs` into `sums`, which has as many words per value.
    pub fn accumulate_arcs(
        &mut self,
        accumulator: &dyn Accumulator,
        arcs: &[StateArc],
        get_weight: &dyn Fn(u32) -> TransitionWeight,
        sums: &mut [u64],
    ) {
        let get_weight = (accumulator.weight_cache_key() != 0).then_some(get_weight);
        accumulator.arithmetic().accumulate_arcs(
            arcs,
            get_weight,
            self.words_per_value,
            &mut self.words,
            sums,
        );
    }

    /// As [`Self::accumulate_arcs`], without weights.
    pub fn add_along_arcs(&mut self, accumulator: &dyn Accumulator, arcs: &[StateArc], sums: &mut [u64]) {
        accumulator.arithmetic().accumulate_arcs(arcs, None, self.words_per_value, &mut self.words, sums);
    }

    pub fn size_bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }
}
