//! A cache of plans and compiled windows that several sweeps share.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex};

use foldhash::fast::FixedState;

use crate::error::Result;

const MAX_ENTRY_BYTES: usize = 4 << 20;

/// The limit on all entries that are not in use.
const MAX_TOTAL_BYTES: usize = 8 << 20;

/// Stores plans and compiled steps for later problems of the same family.
///
/// On a small board, compilation takes most of the time, so many small problems are several times faster if they
/// share a cache. It holds at most a few megabytes for each thread that uses it, and changes no
/// answer. Clones share their contents.
///
/// ```
/// use plugdp::{Board, Cache};
/// let cache = Cache::default();
/// let count_without = |col| plugdp::cycle(Board::new(5, 5).block((0, col))).cover().cache(&cache).count();
/// assert_eq!([count_without(0)?, count_without(1)?], [20_u8.into(), 0_u8.into()]);
/// # Ok::<(), plugdp::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Cache {
    /// From the least recently used to the most.
    entries: Arc<Mutex<Vec<Entry>>>,
}

struct Entry {
    rule_key: Vec<u8>,
    key: [usize; 2],
    value: Box<dyn Any + Send>,
    bytes: usize,
}

/// The entries of a cache for one rule.
pub struct RuleCache {
    cache: Cache,
    rule_key: Vec<u8>,
}

impl Cache {
    /// Rules with the same `rule_key` must have the same moves.
    #[doc(hidden)]
    pub fn for_rule(&self, rule_key: Vec<u8>) -> RuleCache {
        RuleCache { cache: self.clone(), rule_key }
    }
}

impl RuleCache {
    /// Removes an entry, so that the calling thread has exclusive use of it.
    pub fn take<T: Any>(&self, key: [usize; 2]) -> Option<T> {
        let mut entries = self.cache.entries.lock().ok()?;
        let is_match =
            |entry: &Entry| entry.key == key && entry.rule_key == self.rule_key && entry.value.is::<T>();
        let index = entries.iter().rposition(is_match)?;
        Some(*entries.remove(index).value.downcast().ok()?)
    }

    /// The cached output for `input`, or else the result of `compute`. `bytes` is the size of the entry.
    pub fn get_or_insert_with<I, T>(
        &self,
        input: I,
        bytes: usize,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T>
    where
        I: Any + Send + Hash + Eq,
        T: Any + Send + Clone,
    {
        let key = [FixedState::with_seed(0).hash_one(&input) as usize, 0];
        let output = match self.take::<(I, T)>(key) {
            Some((cached_input, output)) if cached_input == input => output,
            _ => compute()?,
        };
        self.insert(key, (input, output.clone()), bytes);
        Ok(output)
    }

    /// Inserts an entry of `bytes` unless it is too large, and evicts the least recently used ones.
    pub fn insert(&self, key: [usize; 2], value: impl Any + Send, bytes: usize) {
        if bytes > MAX_ENTRY_BYTES {
            return;
        }
        let Ok(mut entries) = self.cache.entries.lock() else { return };
        entries.push(Entry { rule_key: self.rule_key.clone(), key, value: Box::new(value), bytes });
        while entries.iter().map(|entry| entry.bytes).sum::<usize>() > MAX_TOTAL_BYTES {
            entries.remove(0);
        }
    }
}
