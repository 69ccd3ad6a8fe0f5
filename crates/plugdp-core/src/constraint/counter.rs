//! The smallest counter that decides whether a growing sum ends in a [`CountRange`].

use super::range::CountRange;

/// Maps each count to a *state*, such that counts with equal states stay equivalent whatever is added to them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RangeCounter {
    pub range: CountRange,
    /// Each count below this is its own state.
    threshold: usize,
    /// The number of states from `threshold` on: 0 if the range ends there, 2 if the parity matters, and otherwise 1.
    period: usize,
}

impl RangeCounter {
    pub fn new(range: CountRange) -> Self {
        let threshold = range.find_threshold(usize::MAX - 2);
        let period = match [threshold, threshold + 1].map(|count| range.contains(count)) {
            [false, false] => 0,
            [true, true] => 1,
            _ => 2,
        };
        Self { range, threshold, period }
    }

    /// The state of `count`, or `None` if it exceeds the range. A state is a count that has itself as its state.
    #[inline]
    pub fn reduce(&self, count: usize) -> Option<usize> {
        if count < self.threshold {
            return Some(count);
        }
        (self.period > 0).then(|| self.threshold + ((count - self.threshold) & (self.period - 1)))
    }

    pub fn bit_count(&self) -> u32 {
        (self.threshold + self.period).saturating_sub(1).bit_width()
    }

    /// A number that the state of every allowed count reaches.
    pub fn find_min_state(&self) -> usize {
        self.range.find_min().map_or(0, |min_count| min_count.min(self.threshold))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_states_are_allowed_exactly_if_sums_of_counts_are() {
        for text in ["0", "3", "2..", "..4", "odd", "1,5..", "even,3", "0.."] {
            let range: CountRange = text.parse().unwrap();
            let counter = RangeCounter::new(range.clone());
            for (a, b) in (0..9).flat_map(|a| (0..9).map(move |b| (a, b))) {
                let state = counter.reduce(a).zip(counter.reduce(b)).and_then(|(a, b)| counter.reduce(a + b));
                assert_eq!(state.is_some_and(|state| range.contains(state)), range.contains(a + b), "{text}");
                assert!(state.is_none_or(|state| state >> counter.bit_count() == 0), "{text}");
                assert!(!range.contains(a + b) || state >= Some(counter.find_min_state()), "{text}");
            }
        }
    }
}
