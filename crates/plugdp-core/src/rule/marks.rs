//! The part of a state that a rule reads and writes in one step.
//!
//! ```text
//!     . . . .      sites = [v, a, b], with 2 bits for each mark
//!     . v b f
//!     f a          packed = 0b 10 00 01    the marks of the vertices f are not visible
//!                               b  a  v
//! ```

use crate::plan::Step;

/// The marks of a step's sites, and the counters.
///
/// The [module's example](crate::rule) shows it in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marks {
    packed: u128,
    mark_bits: u32,
    /// The part of the state that belongs to no vertex.
    pub counters: u32,
}

impl Marks {
    /// The maximum total bit width of one step's marks.
    pub(crate) const CAPACITY_BITS: u32 = u128::BITS;

    pub(crate) fn new(mark_bits: u32, counters: u32) -> Self {
        Self { packed: 0, mark_bits, counters }
    }

    /// The mark of `step.sites[site]`.
    #[inline]
    pub fn get(self, site: usize) -> u32 {
        (self.packed >> (site as u32 * self.mark_bits)) as u32 & (u32::MAX >> (32 - self.mark_bits))
    }

    /// A copy in which `step.sites[site]` has `mark`. Panics if `mark` exceeds the bit width of the rule's marks.
    #[must_use]
    #[inline]
    pub fn with(self, site: usize, mark: u32) -> Self {
        if u64::from(mark) >> self.mark_bits != 0 {
            panic_on_mark_overflow(site, mark, self.mark_bits);
        }
        let changed_bits = u128::from(self.get(site) ^ mark) << (site as u32 * self.mark_bits);
        Self { packed: self.packed ^ changed_bits, ..self }
    }

    /// The mask of the sites of `step` whose marks are odd.
    #[inline]
    pub(crate) fn find_endpoints(self, step: &Step) -> u64 {
        (0..step.sites.len()).map(|site| u64::from(self.get(site) & 1) << site).sum()
    }

    /// The mask of the sites whose mark is 1, for a rule with one-bit marks.
    #[inline]
    pub(crate) fn as_set(self) -> u128 {
        debug_assert_eq!(self.mark_bits, 1);
        self.packed
    }

    /// The inverse of [`Self::as_set`].
    #[must_use]
    #[inline]
    pub(crate) fn with_set(self, site_mask: u128) -> Self {
        debug_assert_eq!(self.mark_bits, 1);
        Self { packed: site_mask, ..self }
    }

    /// A copy with `counters`.
    #[must_use]
    #[inline]
    pub fn with_counters(self, counters: u32) -> Self {
        Self { counters, ..self }
    }
}

#[cold]
fn panic_on_mark_overflow(site: usize, mark: u32, mark_bits: u32) -> ! {
    panic!(
        "mark = {mark} at site {site} is too large for the rule's shape: Shape::marks needs only {mark_bits} bits"
    )
}
