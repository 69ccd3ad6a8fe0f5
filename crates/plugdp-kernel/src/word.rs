//! The types in which layers store words.

use fearless_simd::{Simd, SimdBase, u32x8};

/// A stored word: a `u64`, or a `u32` if the arithmetic [fits one](crate::Arithmetic::fits_u32).
pub trait Word: bytemuck::Pod {
    /// The number of stored words in 64 bits.
    const PER_U64: usize = size_of::<u64>() / size_of::<Self>();

    /// It has at most [`MAX_TILE_SIDE`](crate::transpose::MAX_TILE_SIDE) words.
    type Vector<S: Simd>: SimdBase<S, Element = Self>;
}

impl Word for u64 {
    type Vector<S: Simd> = S::u64s;
}

impl Word for u32 {
    type Vector<S: Simd> = u32x8<S>;
}
