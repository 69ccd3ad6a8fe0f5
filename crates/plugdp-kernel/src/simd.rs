//! Run-time selection of the instruction set, and prefetching.

use fearless_simd::Level;

/// The hardware prefetcher takes over after this many consecutive bytes.
const MAX_PREFETCH_BYTES: usize = 1024;

/// Evaluates `$body` with the widest available instruction set, whose token is bound to `$simd`.
///
/// Unlike `fearless_simd::dispatch!`, this has no SSE4.2 level, which would add a third to the machine code.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        match fearless_simd::Level::new() {
            fearless_simd::Level::Avx512(token) => dispatch!(@level token, $simd => $body),
            fearless_simd::Level::Avx2(token) => dispatch!(@level token, $simd => $body),
            level => {
                let token = level.as_sse2().expect("x86-64 includes SSE2");
                dispatch!(@level token, $simd => $body)
            }
        }
    };
    (@level $token:ident, $simd:pat => $body:expr) => {
        fearless_simd::Simd::vectorize($token, #[inline(always)] || {
            let $simd = $token;
            $body
        })
    };
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! dispatch {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}

pub(crate) use dispatch;

/// Prefetches at most the first `len` of `words`. Only x86-64 has the instruction on stable Rust.
#[inline(always)]
pub fn prefetch(level: Level, words: &[impl bytemuck::Pod], len: usize) {
    let bytes: &[u8] = bytemuck::cast_slice(&words[..len.min(words.len())]);
    let bytes = &bytes[..bytes.len().min(MAX_PREFETCH_BYTES)];
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = level.as_sse2() {
        prefetch_lines(sse2, bytes);
    }
    let _ = (level, bytes);
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn prefetch_lines(_sse2: Sse2, bytes: &[u8]) {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        for line in bytes.chunks(64) {
            _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast());
        }
    }
);
