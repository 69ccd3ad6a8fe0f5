//! An append-only set of link patterns of one length, each with its index.

use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

/// The most endpoints in a pattern.
pub const MAX_PATTERN_LEN: usize = 64;

const MAX_PATTERN_WORDS: usize = MAX_PATTERN_LEN / 8;

/// A pattern in `N` little-endian words, padded with zeros.
pub type PatternWords<const N: usize> = [u64; N];

/// Evaluates `$body` with the constant `$n` set to a number of words that holds `$len` bytes.
macro_rules! with_word_count {
    ($len:expr, $n:ident => $body:expr) => {
        match $len {
            ..=16 => {
                const $n: usize = 2;
                $body
            }
            17..=32 => {
                const $n: usize = 4;
                $body
            }
            _ => {
                const $n: usize = 8;
                $body
            }
        }
    };
}

pub(super) use with_word_count;

/// The words in which the first `len` bytes are all ones.
#[inline(always)]
pub fn mask_bytes<const N: usize>(len: usize) -> PatternWords<N> {
    std::array::from_fn(|word| !u64::MAX.unbounded_shl(8 * len.saturating_sub(8 * word) as u32))
}

/// The pattern at the start of `bytes`, which must have `8 * N` bytes. `mask` is from [`mask_bytes`].
#[inline(always)]
pub fn load_pattern<const N: usize>(bytes: &[u8], mask: PatternWords<N>) -> PatternWords<N> {
    let words = bytes[..8 * N].as_chunks().0;
    std::array::from_fn(|word| u64::from_le_bytes(words[word]) & mask[word])
}

/// Zero words do not contribute, so the hash does not depend on `N`.
#[inline(always)]
fn hash_pattern<const N: usize>(pattern: PatternWords<N>) -> u64 {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    pattern.into_iter().rev().fold(0, |hash, word| {
        let (low, high) = (hash ^ word).carrying_mul(MULTIPLIER, 0);
        low ^ high
    })
}

/// A pattern has one byte for each endpoint, and refers to endpoints by rank. The methods with `N` require that `N`
/// words hold one.
pub struct PatternTable {
    pub pattern_len: usize,
    /// The patterns, and then [`MAX_PATTERN_LEN`] bytes of padding, so that each can be loaded as whole words.
    bytes: Vec<u8>,
    indices: HashTable<u32>,
}

impl PatternTable {
    pub fn new(pattern_len: usize) -> Self {
        let mut table = Self { pattern_len, bytes: vec![0; MAX_PATTERN_LEN], indices: HashTable::new() };
        if pattern_len == 0 {
            table.intern_bytes(&[]);
        }
        table
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// The memory of the patterns and their hash table entries, with capacity for as many again.
    pub fn size_bytes(&self) -> usize {
        2 * self.len() * (self.pattern_len + 5)
    }

    /// The concatenated patterns at `indices`.
    pub fn get_bytes(&self, indices: Range<usize>) -> &[u8] {
        &self.bytes[indices.start * self.pattern_len..indices.end * self.pattern_len]
    }

    pub fn find_bytes(&self, pattern: &[u8]) -> Option<u32> {
        with_word_count!(pattern.len(), N => self.find(pad_pattern::<N>(pattern), mask_bytes(self.pattern_len)))
    }

    pub fn intern_bytes(&mut self, pattern: &[u8]) -> u32 {
        self.intern(pad_pattern::<MAX_PATTERN_WORDS>(pattern), mask_bytes(self.pattern_len))
    }

    /// The index that `pattern` most probably has. If it is `None`, the table does not have `pattern`.
    #[inline(always)]
    pub fn find_candidate<const N: usize>(&self, pattern: PatternWords<N>) -> Option<u32> {
        self.indices.find(hash_pattern(pattern), |_| true).copied()
    }

    /// Here and below, `mask` is `mask_bytes(self.pattern_len)`.
    #[inline(always)]
    pub fn get<const N: usize>(&self, index: u32, mask: PatternWords<N>) -> PatternWords<N> {
        load_pattern(&self.bytes[index as usize * self.pattern_len..], mask)
    }

    #[inline]
    pub fn find<const N: usize>(&self, pattern: PatternWords<N>, mask: PatternWords<N>) -> Option<u32> {
        self.indices.find(hash_pattern(pattern), |&index| self.get(index, mask) == pattern).copied()
    }

    #[inline]
    pub fn intern<const N: usize>(&mut self, pattern: PatternWords<N>, mask: PatternWords<N>) -> u32 {
        let len = self.len();
        if len == self.indices.capacity() {
            self.grow_indices(mask);
        }
        let get = |&index: &u32| load_pattern(&self.bytes[index as usize * self.pattern_len..], mask);
        match self.indices.entry(
            hash_pattern(pattern),
            |index| get(index) == pattern,
            |index| hash_pattern(get(index)),
        ) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                entry.insert(len as u32);
                let words = pattern.map(u64::to_le_bytes);
                self.bytes[len * self.pattern_len..][..8 * N].copy_from_slice(words.as_flattened());
                self.bytes.resize(self.bytes.len() + self.pattern_len, 0);
                len as u32
            }
        }
    }

    /// Rebuilds the hash table in the order of the patterns. Its own rehashing would read them at random.
    #[cold]
    fn grow_indices<const N: usize>(&mut self, mask: PatternWords<N>) {
        let len = self.len() as u32;
        self.indices = HashTable::new();
        let mut indices = HashTable::with_capacity((2 * len as usize).max(1));
        let hash = |&index: &u32| hash_pattern(self.get(index, mask));
        for index in 0..len {
            indices.insert_unique(hash(&index), index, hash);
        }
        self.indices = indices;
    }
}

fn pad_pattern<const N: usize>(pattern: &[u8]) -> PatternWords<N> {
    let mut bytes = [0; MAX_PATTERN_LEN];
    bytes[..pattern.len()].copy_from_slice(pattern);
    load_pattern(&bytes, [u64::MAX; N])
}
