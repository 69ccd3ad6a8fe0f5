//! Sets of allowed counts.

use std::fmt;
use std::ops::{RangeFrom, RangeInclusive, RangeToInclusive};
use std::str::FromStr;

use crate::error::{Error, Result};

/// A set of counts. It parses from `3`, `1..3` (inclusive), `..3`, `1..`, `odd`, `even`, or several joined by commas.
///
/// ```
/// # use plugdp::*;
/// let range: CountRange = "0,3..".parse()?;
/// assert!(range.contains(0) && !range.contains(2) && range.contains(99));
/// assert_eq!("1..3".parse(), Ok(CountRange::from(1..=3)));
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CountRange {
    /// The first and last count of each interval. An unbounded one ends at `usize::MAX`.
    intervals: Vec<[usize; 2]>,
    /// Whether it has all even counts, and whether it has all odd ones.
    has_parity: [bool; 2],
}

impl CountRange {
    /// Whether `count` is in the set. [`CountRange`] has an example.
    pub fn contains(&self, count: usize) -> bool {
        self.has_parity[count % 2]
            || self.intervals.iter().any(|&[first, last]| (first..=last).contains(&count))
    }

    /// The set of `count - offset` for each count of at least `offset`.
    pub(crate) fn subtract(&self, offset: usize) -> Self {
        let shift = |&[first, last]: &[usize; 2]| {
            let last = if last == usize::MAX { last } else { last.checked_sub(offset)? };
            Some([first.saturating_sub(offset), last])
        };
        let has_parity = [0, 1].map(|parity| self.has_parity[(parity + offset) % 2]);
        Self { intervals: self.intervals.iter().filter_map(shift).collect(), has_parity }
    }

    #[doc(hidden)]
    pub fn has_parity(&self) -> bool {
        self.has_parity.contains(&true)
    }

    /// The remainder modulo 2 that all counts have, if there is one.
    #[doc(hidden)]
    pub fn find_common_parity(&self) -> Option<usize> {
        let parity = self.find_min()? % 2;
        let has_other_parity = |&[first, last]: &[usize; 2]| first < last || first % 2 != parity;
        (!self.has_parity[1 - parity] && !self.intervals.iter().any(has_other_parity)).then_some(parity)
    }

    /// The least count, or `None` if the set is empty.
    #[doc(hidden)]
    pub fn find_min(&self) -> Option<usize> {
        let parities = (0..2).filter(|&count| self.has_parity[count]);
        self.intervals.iter().map(|&[first, _]| first).chain(parities).min()
    }

    /// The greatest count, or `None` if the set is infinite. It is 0 if the set is empty.
    #[doc(hidden)]
    pub fn find_max(&self) -> Option<usize> {
        let max_count = self.intervals.iter().map(|&[_, last]| last).max().unwrap_or(0);
        (max_count < usize::MAX && !self.has_parity()).then_some(max_count)
    }

    /// The counts that are also in `counts`. If the set has a parity, that must be a single count.
    #[doc(hidden)]
    #[must_use]
    pub fn intersect(&self, counts: RangeInclusive<usize>) -> Self {
        let (low, high) = counts.into_inner();
        let mut intervals =
            Vec::from_iter(self.intervals.iter().map(|&[first, last]| [first.max(low), last.min(high)]));
        intervals.retain(|[first, last]| first <= last);
        if low == high && self.contains(low) {
            intervals = vec![[low, high]];
        }
        Self { intervals, has_parity: [false; 2] }
    }

    /// A set with the same counts up to `max_count`, and no bound above it.
    #[doc(hidden)]
    #[must_use]
    pub fn simplify(&self, max_count: usize) -> Self {
        let intervals = self.intervals.iter().filter(|&&[first, _]| first <= max_count);
        let extend = |&[first, last]: &[usize; 2]| [first, if last >= max_count { usize::MAX } else { last }];
        Self { intervals: intervals.map(extend).collect(), has_parity: self.has_parity }
    }

    /// Parses `text`, with `parse_bound` for each number in it.
    #[doc(hidden)]
    pub fn parse_with(text: &str, parse_bound: impl Fn(&str) -> Option<usize>) -> Result<Self> {
        let parse_interval = |part: &str| {
            let Some((first, last)) = part.split_once("..").filter(|(_, last)| !last.starts_with('.')) else {
                return parse_bound(part).map(|count| [count; 2]);
            };
            let parse_or = |bound: &str, default| {
                if bound.is_empty() { Some(default) } else { parse_bound(bound.trim()) }
            };
            Some([parse_or(first, 0)?, parse_or(last, usize::MAX)?])
        };
        let mut range = Self { intervals: Vec::new(), has_parity: [false; 2] };
        for part in text.split(',').map(str::trim) {
            if let Some(parity) = ["even", "odd"].iter().position(|name| name.eq_ignore_ascii_case(part)) {
                range.has_parity[parity] = true;
                continue;
            }
            let Some([first, last]) = parse_interval(part) else {
                return Err(Error::input(format!(
                    "`{text}` is not a range; with numbers from 0, write 3, 1..3, ..3, 1.., odd or even, or several joined by commas"
                )));
            };
            if first > last {
                let swapped = Vec::from_iter(part.rsplit("..").map(str::trim)).join("..");
                return Err(Error::input(format!("the range `{part}` is empty; write {swapped}")));
            }
            range.intervals.push([first, last]);
        }
        Ok(range)
    }

    /// A count from which only the parity matters, among the counts up to `max_count`.
    #[doc(hidden)]
    pub fn find_threshold(&self, max_count: usize) -> usize {
        let bounds = self.intervals.iter().flat_map(|&[first, last]| [first, last.saturating_add(1)]);
        bounds.filter(|&bound| bound <= max_count).max().unwrap_or(0)
    }
}

impl From<usize> for CountRange {
    fn from(count: usize) -> Self {
        (count..=count).into()
    }
}

impl From<RangeInclusive<usize>> for CountRange {
    fn from(range: RangeInclusive<usize>) -> Self {
        Self { intervals: vec![[*range.start(), *range.end()]], has_parity: [false; 2] }
    }
}

impl From<RangeToInclusive<usize>> for CountRange {
    fn from(range: RangeToInclusive<usize>) -> Self {
        (0..=range.end).into()
    }
}

impl From<RangeFrom<usize>> for CountRange {
    fn from(range: RangeFrom<usize>) -> Self {
        (range.start..=usize::MAX).into()
    }
}

impl FromStr for CountRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_with(text, |bound| bound.parse().ok())
    }
}

impl fmt::Display for CountRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_interval = |&[first, last]: &[usize; 2]| match (first, last) {
            _ if first == last => first.to_string(),
            (_, usize::MAX) => format!("{first}.."),
            (0, _) => format!("..{last}"),
            _ => format!("{first}..{last}"),
        };
        let parities = ["even", "odd"].into_iter().zip(self.has_parity).filter(|&(_, is_set)| is_set);
        let parts = self.intervals.iter().map(format_interval).chain(parities.map(|(name, _)| name.into()));
        f.write_str(&Vec::from_iter(parts).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn from_str_accepts_each_form_and_rejects_others() {
        for text in ["3", "1..3", "..3", "1..", "odd", "0,2..4,even"] {
            assert_eq!(text.parse::<CountRange>().unwrap().to_string(), text);
        }
        assert_eq!(" 1 .. 3 , ODD".parse::<CountRange>().unwrap().to_string(), "1..3,odd");
        for text in ["", "1,", "-1", "1-3", "1...3", "1..=3", "3..1", "1.5", "99999999999999999999"] {
            assert!(text.parse::<CountRange>().is_err(), "{text}");
        }
    }

    #[test]
    fn subtract_and_find_threshold_preserve_membership() {
        for text in ["2", "1..3,7", "4..", "odd,2", "..20"] {
            let range: CountRange = text.parse().unwrap();
            let threshold = range.find_threshold(12);
            for count in 0..=12 {
                assert_eq!(range.subtract(3).contains(count), range.contains(count + 3), "{text}");
                assert!(
                    count < threshold + 2 || range.contains(count) == range.contains(count - 2),
                    "{text}"
                );
            }
        }
    }
}
