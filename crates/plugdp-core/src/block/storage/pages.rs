//! The memory of a layer's values: pages of equal size, which pass from old partitions to new ones. Any page can
//! replace any other, so a sweep needs little more memory than its largest layer, and seldom calls the allocator.

use std::sync::{Mutex, MutexGuard};

use plugdp_kernel::PAGE_WORDS;

use crate::error::Result;
use crate::runtime::memory::try_allocate_words;
use crate::runtime::{Reservation, Runtime};

/// A buffer of at most this many words has one short page, because a sparse layer has many such buffers.
const MAX_SHORT_PAGE_WORDS: usize = PAGE_WORDS / 4;

/// The number of pages that an allocator takes from the pool at a time.
const REFILL_PAGE_COUNT: usize = 8;

pub type Page = Vec<u64>;

/// The free pages of a sweep.
pub struct PagePool<'a> {
    free_pages: Mutex<Vec<Page>>,
    /// Covers all full pages, free or in use.
    reservation: Reservation<'a>,
}

impl<'a> PagePool<'a> {
    pub fn new(runtime: &'a Runtime<'a>) -> Self {
        Self { free_pages: Mutex::default(), reservation: Reservation::new(runtime) }
    }

    pub fn release_buffers(&self, buffers: Vec<PagedBuffer>) {
        for buffer in buffers {
            self.release_pages(buffer.pages);
        }
    }

    /// Short pages are dropped.
    pub fn release_pages(&self, mut pages: Vec<Page>) {
        pages.retain(|page| page.len() == PAGE_WORDS);
        if !pages.is_empty() {
            self.lock_free_pages().append(&mut pages);
        }
    }

    /// The memory of all full pages, free or in use.
    pub fn allocated_bytes(&self) -> usize {
        self.reservation.bytes()
    }

    fn lock_free_pages(&self) -> MutexGuard<'_, Vec<Page>> {
        self.free_pages.lock().expect("a thread panicked while it held the page pool")
    }
}

/// One thread's cache of free pages, which return to the pool on drop.
pub struct PageAllocator<'a> {
    pub pool: &'a PagePool<'a>,
    local_pages: Vec<Page>,
}

impl<'a> PageAllocator<'a> {
    pub fn new(pool: &'a PagePool<'a>) -> Self {
        Self { pool, local_pages: Vec::new() }
    }

    /// A page of `word_count` words, at most [`PAGE_WORDS`], with arbitrary contents.
    pub fn allocate(&mut self, word_count: usize) -> Result<Page> {
        if word_count < PAGE_WORDS {
            return Ok(vec![0; word_count]);
        }
        if self.local_pages.is_empty() {
            let mut free_pages = self.pool.lock_free_pages();
            let start = free_pages.len().saturating_sub(REFILL_PAGE_COUNT);
            self.local_pages.extend(free_pages.drain(start..));
        }
        if let Some(page) = self.local_pages.pop() {
            return Ok(page);
        }
        self.pool.reservation.grow(PAGE_WORDS * size_of::<u64>())?;
        let mut page = try_allocate_words(PAGE_WORDS)?;
        page.resize(PAGE_WORDS, 0);
        Ok(page)
    }
}

impl Drop for PageAllocator<'_> {
    fn drop(&mut self) {
        if let Ok(mut free_pages) = self.pool.free_pages.lock() {
            free_pages.append(&mut self.local_pages);
        }
    }
}

/// A growable array of words in pages.
#[derive(Default)]
pub struct PagedBuffer {
    pub pages: Vec<Page>,
    pub len: usize,
}

impl PagedBuffer {
    /// The lengths of the pages of a buffer with `len` words.
    pub fn get_page_lengths(len: usize) -> impl ExactSizeIterator<Item = usize> {
        let page_len = if len <= MAX_SHORT_PAGE_WORDS { len } else { PAGE_WORDS };
        std::iter::repeat_n(page_len, len.div_ceil(PAGE_WORDS))
    }

    /// Appends `word_count` words with arbitrary contents, and returns the index of the first.
    pub fn grow(&mut self, word_count: usize, allocator: &mut PageAllocator) -> Result<usize> {
        let old_len = self.len;
        self.len += word_count;
        if self.len <= MAX_SHORT_PAGE_WORDS {
            self.pages.resize_with(1, Vec::new);
            self.pages[0].resize(self.len, 0);
            return Ok(old_len);
        }
        if let Some(short_page) = self.pages.first_mut().filter(|page| page.len() < PAGE_WORDS) {
            let mut page = allocator.allocate(PAGE_WORDS)?;
            page[..old_len].copy_from_slice(short_page);
            *short_page = page;
        }
        while self.pages.len() * PAGE_WORDS < self.len {
            self.pages.push(allocator.allocate(PAGE_WORDS)?);
        }
        Ok(old_len)
    }

    pub fn try_clone(&self, allocator: &mut PageAllocator) -> Result<Self> {
        let mut clone = Self::default();
        clone.grow(self.len, allocator)?;
        for (target, source) in clone.pages.iter_mut().zip(&self.pages) {
            target[..source.len()].copy_from_slice(source);
        }
        Ok(clone)
    }

    /// Appends the `len` words from index `start` to `words`.
    pub fn read_into(&self, start: usize, len: usize, words: &mut Vec<u64>) {
        let end = start + len;
        let mut index = start;
        while index < end {
            let page = &self.pages[index / PAGE_WORDS][index % PAGE_WORDS..];
            words.extend_from_slice(&page[..page.len().min(end - index)]);
            index += page.len();
        }
    }
}
