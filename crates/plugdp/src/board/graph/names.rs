//! Interned vertex names.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use plugdp_core::graph::Vertex;

/// A name of up to this many bytes is its own key, which saves two cache misses on each lookup.
const MAX_INLINE_BYTES: usize = 11;

/// The length and the bytes of a name, or for a longer name, `u8::MAX` and its hash. With its index it takes 16 bytes.
type Key = (u32, u32, u32);

/// The table of numbers grows to at most this many entries for each name, which bounds its memory.
const MAX_NUMBERS_PER_NAME: usize = 16;

const NO_INDEX: Vertex = Vertex::MAX;

/// Distinct strings, indexed in insertion order and stored in one buffer.
#[derive(Clone, Debug, Default)]
pub struct NameTable {
    buffer: String,
    end_offsets: Vec<usize>,
    /// The index of each name that is a small number. Lookups are bound by cache misses, and this is compact.
    indices_by_number: Vec<Vertex>,
    /// The key and the index of every other name.
    entries: HashTable<(Key, Vertex)>,
    hasher: RandomState,
}

impl NameTable {
    pub fn len(&self) -> usize {
        self.end_offsets.len()
    }

    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |previous| self.end_offsets[previous]);
        &self.buffer[start..self.end_offsets[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn find(&self, name: &str) -> Option<Vertex> {
        self.find_number(parse_canonical_number(name)).or_else(|| self.find_key(self.compute_key(name), name))
    }

    /// Finds some of `names`, with `None` for those that are absent or that only [`Self::find`] can find. The keys
    /// are computed in a loop of their own, so that the cache misses of consecutive lookups overlap.
    pub fn find_batch<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Vec<Option<Vertex>> {
        if 2 * self.entries.len() < self.len() {
            let numbers = Vec::from_iter(names.map(parse_canonical_number));
            return numbers.into_iter().map(|number| self.find_number(number)).collect();
        }
        let keys = Vec::from_iter(names.clone().map(|name| self.compute_key(name)));
        keys.into_iter().zip(names).map(|(key, name)| self.find_key(key, name)).collect()
    }

    fn find_number(&self, number: Option<usize>) -> Option<Vertex> {
        self.indices_by_number.get(number?).copied().filter(|&index| index != NO_INDEX)
    }

    #[inline]
    fn find_key(&self, key: Key, name: &str) -> Option<Vertex> {
        let is_match = |&(entry_key, index): &(Key, Vertex)| {
            entry_key == key && (name.len() <= MAX_INLINE_BYTES || self.get(index as usize) == name)
        };
        self.entries.find(self.hasher.hash_one(key), is_match).map(|&(_, index)| index)
    }

    /// Returns the index of `name`, appending it if it is new.
    pub fn intern(&mut self, name: &str) -> Vertex {
        let number = parse_canonical_number(name);
        if let Some(index) = self.find_number(number) {
            return index;
        }
        let key = self.compute_key(name);
        if let Some(index) = self.find_key(key, name) {
            return index;
        }
        let index = self.len() as Vertex;
        self.buffer.push_str(name);
        self.end_offsets.push(self.buffer.len());
        match number.filter(|&number| number < MAX_NUMBERS_PER_NAME * self.len()) {
            Some(number) => {
                self.indices_by_number.resize(self.indices_by_number.len().max(number + 1), NO_INDEX);
                self.indices_by_number[number] = index;
            }
            None => {
                let hasher = &self.hasher;
                self.entries
                    .insert_unique(hasher.hash_one(key), (key, index), |&(key, _)| hasher.hash_one(key));
            }
        }
        index
    }

    pub fn allocated_bytes(&self) -> usize {
        self.buffer.capacity()
            + size_of::<usize>() * self.end_offsets.capacity()
            + size_of::<Vertex>() * self.indices_by_number.capacity()
            + self.entries.allocation_size()
    }

    fn compute_key(&self, name: &str) -> Key {
        let (content, tag) = match name.len() {
            length @ ..=MAX_INLINE_BYTES => {
                (name.bytes().fold(0, |bits, byte| bits << 8 | u128::from(byte)), length as u8)
            }
            _ => (self.hasher.hash_one(name).into(), u8::MAX),
        };
        let bits = content << 8 | u128::from(tag);
        (bits as u32, (bits >> 32) as u32, (bits >> 64) as u32)
    }
}

/// The value of `name` if it is up to 9 digits without a leading zero, so that no other name has that value.
fn parse_canonical_number(name: &str) -> Option<usize> {
    if !(1..=9).contains(&name.len()) || (name.len() > 1 && name.starts_with('0')) {
        return None;
    }
    name.bytes()
        .try_fold(0, |number, byte| byte.is_ascii_digit().then(|| 10 * number + usize::from(byte - b'0')))
}

impl PartialEq for NameTable {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for NameTable {}
