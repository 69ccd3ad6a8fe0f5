//! Packed states.

use std::hash::{Hash, Hasher};
use std::ops::{BitAnd, BitOr, Not};

/// `W` words of marks, followed in the hashed sweep by the link pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bits<const W: usize>([u64; W]);

impl<const W: usize> Bits<W> {
    pub const ZERO: Self = Self([0; W]);

    /// The `len` bits from `start`, which lie within one word.
    pub fn field(self, start: u32, len: u32) -> u32 {
        (u64::from_le(self.0[start as usize / 64]) >> (start % 64) & ((1 << len) - 1)) as u32
    }

    /// These bits, with `value` or-ed in at `start`.
    #[must_use]
    pub fn with(mut self, start: u32, value: u32) -> Self {
        self.0[start as usize / 64] |= (u64::from(value) << (start % 64)).to_le();
        self
    }

    /// `words`, truncated or padded with zeros.
    pub fn from_words(words: &[u64]) -> Self {
        Self(std::array::from_fn(|word| words.get(word).copied().unwrap_or(0)))
    }

    /// These bits, truncated or padded with zeros.
    pub fn resized<const N: usize>(self) -> Bits<N> {
        Bits::from_words(&self.0)
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn count_ones(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The indices of the set bits, in ascending order.
    #[inline]
    pub fn iter_ones(self) -> impl Iterator<Item = usize> {
        (0..W).flat_map(move |word| iter_set_bits(u64::from_le(self.0[word])).map(move |bit| 64 * word + bit))
    }

    /// Words are little-endian on every machine, so bit `i` is in byte `i / 8`.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

impl<const W: usize> Default for Bits<W> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const W: usize> Hash for Bits<W> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        for word in self.0 {
            hasher.write_u64(word);
        }
    }
}

impl<const W: usize> BitAnd for Bits<W> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> BitOr for Bits<W> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> Not for Bits<W> {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// The positions of the set bits in `set`, in ascending order.
#[inline(always)]
pub fn iter_set_bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = set.lowest_one().map(|position| position as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
