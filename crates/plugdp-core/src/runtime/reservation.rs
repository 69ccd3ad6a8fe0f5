//! Memory reservations. The owner of a large allocation keeps one beside it, and every memory check counts them all.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::run::Runtime;
use crate::error::Result;

/// Bytes that count against the memory limit of a [`Runtime`] until the reservation is dropped.
///
/// Threads may share one. An update costs two atomic operations. A failed update is still recorded, since the
/// memory may already be allocated.
pub struct Reservation<'a> {
    runtime: &'a Runtime<'a>,
    bytes: AtomicUsize,
}

impl Runtime<'_> {
    /// Reserves `bytes`, or fails as [`Self::check_memory`] does.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation<'_>> {
        self.check_memory(bytes)?;
        let reservation = Reservation::new(self);
        reservation.resize_unchecked(bytes);
        Ok(reservation)
    }
}

impl<'a> Reservation<'a> {
    /// A reservation of 0 bytes.
    pub fn new(runtime: &'a Runtime<'a>) -> Self {
        Self { runtime, bytes: AtomicUsize::new(0) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Sets the size to `bytes`, and fails as [`Runtime::check_memory`] does.
    pub fn resize(&self, bytes: usize) -> Result<()> {
        self.resize_unchecked(bytes);
        self.runtime.check_memory(0)
    }

    /// Sets the size to `bytes`, and leaves it to the next check to enforce the limit.
    pub fn resize_unchecked(&self, bytes: usize) {
        let old_bytes = self.bytes.swap(bytes, Relaxed);
        self.runtime.reserved_bytes.fetch_add(bytes.wrapping_sub(old_bytes), Relaxed);
    }

    /// Adds `bytes`, and fails as [`Runtime::check_memory`] does.
    pub fn grow(&self, bytes: usize) -> Result<()> {
        self.runtime.reserved_bytes.fetch_add(bytes, Relaxed);
        self.bytes.fetch_add(bytes, Relaxed);
        self.runtime.check_memory(0)
    }

    /// Releases `bytes`, which must not exceed the size.
    pub fn shrink(&self, bytes: usize) {
        let old_bytes = self.bytes.fetch_sub(bytes, Relaxed);
        debug_assert!(bytes <= old_bytes, "cannot release {bytes} bytes of a reservation of {old_bytes}");
        self.runtime.reserved_bytes.fetch_sub(bytes, Relaxed);
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.resize_unchecked(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::{Cause, Message};
    use crate::runtime::settings::Settings;

    const MIB: usize = 1 << 20;

    #[test]
    fn reservations_share_the_limit_until_dropped() {
        let settings = Settings { memory: Some(100 << 20), ..Settings::default() };
        let runtime = Runtime::new(&settings, 0, &Message::default);
        let first = runtime.reserve(48 * MIB).unwrap();
        let error = runtime.reserve(48 * MIB).err().unwrap();
        // The overhead is an eighth, plus 5 MiB.
        assert_eq!(error.cause(), Cause::MemoryLimit { limit_bytes: 100 << 20, required_bytes: 113 << 20 });
        assert_eq!(runtime.reserved_bytes(), 48 * MIB);

        first.resize(8 * MIB).unwrap();
        let second = runtime.reserve(48 * MIB).unwrap();
        assert!(first.grow(40 * MIB).is_err());
        drop(first);
        second.shrink(MIB);
        assert_eq!(runtime.reserved_bytes(), 47 * MIB);
    }
}
