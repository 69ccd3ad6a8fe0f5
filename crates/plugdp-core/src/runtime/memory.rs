//! The memory limit, and the error for exceeding it.

use std::sync::OnceLock;

use super::system_memory;
pub use super::units::format_bytes;
use crate::error::{Cause, Error, Message, Result};
use crate::message;

/// Usage below this is assumed to fit the default limit, which saves querying the system.
const ALWAYS_AVAILABLE_BYTES: usize = 16 << 20;

/// The memory of the process that no reservation accounts for.
const PROCESS_BYTES: usize = 5 << 20;

/// A memory limit, of which the caller uses a fixed part.
pub struct MemoryBudget {
    /// `None` selects `default_limit`.
    explicit_limit: Option<u64>,
    default_limit: OnceLock<u64>,
    caller_bytes: usize,
}

impl MemoryBudget {
    /// `limit` is lowered if it exceeds an rlimit, where a failed allocation would abort the process.
    pub fn new(limit: Option<u64>, caller_bytes: usize) -> Self {
        Self { explicit_limit: system_memory::cap_limit(limit), default_limit: OnceLock::new(), caller_bytes }
    }

    /// The limit, if it is explicit or has already been queried.
    pub fn cached_limit(&self) -> Option<u64> {
        self.explicit_limit.or(self.default_limit.get().copied())
    }

    /// The limit. The default is queried on first use.
    pub fn limit_bytes(&self) -> u64 {
        let query_default = || system_memory::query_default_limit(u64::MAX);
        self.explicit_limit.unwrap_or_else(|| *self.default_limit.get_or_init(query_default))
    }

    /// `bytes` plus allocator fragmentation, the caller's memory and the rest of the process.
    pub fn with_overhead(&self, bytes: usize) -> u64 {
        bytes.saturating_add(bytes / 8).saturating_add(self.caller_bytes + PROCESS_BYTES) as u64
    }

    /// Whether `bytes` plus overhead is within the limit.
    pub fn fits(&self, bytes: usize) -> bool {
        (self.explicit_limit.is_none() && bytes.saturating_add(self.caller_bytes) < ALWAYS_AVAILABLE_BYTES)
            || self.with_overhead(bytes) <= self.limit_bytes()
    }

    /// Fails unless `bytes` [fit](Self::fits). `get_hint` says how to avoid the error.
    pub fn check_memory(&self, bytes: usize, get_hint: impl FnOnce() -> Message) -> Result<()> {
        if self.fits(bytes) {
            Ok(())
        } else {
            Err(self.limit_error("at least", self.with_overhead(bytes), get_hint()))
        }
    }

    /// The error for a run that needs `required_bytes`, overhead included. `qualifier` says how exact that is, such as
    /// "at least" or "about".
    #[cold]
    pub fn limit_error(&self, qualifier: &str, required_bytes: u64, hint: Message) -> Error {
        let limit_bytes = self.limit_bytes();
        let text = format!(
            "memory limit exceeded: limit {}{}, {qualifier} {} required; ",
            format_bytes(limit_bytes),
            system_memory::format_rlimits(),
            format_bytes(required_bytes)
        );
        Error::too_large(message![text, hint]).with_cause(Cause::MemoryLimit { limit_bytes, required_bytes })
    }
}

/// The first hint for a sweep that is too large.
pub fn format_width_hint(frontier_width: usize) -> String {
    format!("memory grows exponentially with the frontier width ({frontier_width}), so reduce the width")
}

/// An empty vector with a capacity of `word_count`. Unlike `Vec::with_capacity`, it fails instead of aborting.
pub fn try_allocate_words(word_count: usize) -> Result<Vec<u64>> {
    let mut words = Vec::new();
    words.try_reserve_exact(word_count).map_err(|_| {
        let size = format_bytes((word_count as u64).saturating_mul(8));
        Error::too_large(format!("out of memory: failed to allocate {size}; reduce the frontier width"))
    })?;
    Ok(words)
}

/// Returns freed memory to the system. glibc keeps it in the arena of the allocating thread, which the threads of the
/// next sweep may not reuse, so several passes would peak a quarter higher than one.
pub fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is glibc's signature. The function takes any argument on any thread, and touches only free memory.
        #[expect(unsafe_code)]
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
