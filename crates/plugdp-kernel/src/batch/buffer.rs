//! Access to the memory in which layers store their values.

use fearless_simd::Level;

use crate::simd::prefetch;
use crate::word::Word;

/// The number of `u64` in a full page.
pub const PAGE_WORDS: usize = 2048;

#[derive(Clone, Copy)]
pub enum Buffer<'a> {
    /// Every page but the last has [`PAGE_WORDS`] words.
    Paged(&'a [Vec<u64>]),
    Contiguous(&'a [u64]),
}

impl<'a> Buffer<'a> {
    /// The stored words from `index` to the end of its page.
    #[inline(always)]
    pub(crate) fn slice_from<T: Word>(self, index: usize) -> &'a [T] {
        let page_len = PAGE_WORDS * T::PER_U64;
        let (page, offset) = match self {
            Self::Paged(pages) => (&pages[index / page_len][..], index % page_len),
            Self::Contiguous(words) => (words, index),
        };
        &bytemuck::cast_slice(page)[offset..]
    }
}

/// Writes `bytes` from the byte with `index`.
pub fn write_to_pages(pages: &mut [Vec<u64>], mut index: usize, bytes: &[u8]) {
    const PAGE_BYTES: usize = PAGE_WORDS * size_of::<u64>();
    let mut remaining = bytes;
    while !remaining.is_empty() {
        let (chunk, rest) = remaining.split_at(remaining.len().min(PAGE_BYTES - index % PAGE_BYTES));
        let page = bytemuck::cast_slice_mut(&mut pages[index / PAGE_BYTES]);
        page[index % PAGE_BYTES..][..chunk.len()].copy_from_slice(chunk);
        index += chunk.len();
        remaining = rest;
    }
    // The destination of this lane's next chunk is fetched while the other lanes are written.
    if let Some(page) = pages.get(index / PAGE_BYTES) {
        prefetch(Level::new(), &bytemuck::cast_slice::<_, u8>(page)[index % PAGE_BYTES..], bytes.len());
    }
}
