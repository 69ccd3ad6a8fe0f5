//! Montgomery arithmetic modulo eight primes at once, one in each SIMD lane.

use bytemuck::cast;
use fearless_simd::{Simd, SimdBase, SimdFrom, u32x8, u64x4};

use crate::simd::dispatch;

/// A residue for each prime, times 2^32.
pub type LaneResidues = [u32; PrimeLanes::COUNT];

/// A 64-bit sum holds this many products of two residues.
const MAX_UNREDUCED_PRODUCTS: usize = 1 << (64 - 2 * PrimeLanes::BITS);

const LOW_HALF: u64 = u32::MAX as u64;

/// The product of eight prime fields.
pub struct PrimeLanes {
    primes: [u32; Self::COUNT],
    /// Minus the inverse of each prime, modulo 2^32.
    negated_inverses: [u32; Self::COUNT],
    /// 2^32 and 2^64 modulo each prime.
    one: LaneResidues,
    radix: LaneResidues,
}

impl PrimeLanes {
    pub const COUNT: usize = 8;
    pub const BITS: u32 = 28;

    /// `primes` must be odd and below `2^BITS`. They may repeat.
    pub fn new(primes: [u32; Self::COUNT]) -> Self {
        // Each of Newton's steps doubles the number of correct bits, which starts at 3.
        let invert = |prime: u32| {
            (0..4).fold(prime, |inverse, _| {
                inverse.wrapping_mul(2_u32.wrapping_sub(prime.wrapping_mul(inverse)))
            })
        };
        let reduce_power =
            |exponent: u32| primes.map(|prime| ((1_u128 << exponent) % u128::from(prime)) as u32);
        Self {
            primes,
            negated_inverses: primes.map(|prime| invert(prime).wrapping_neg()),
            one: reduce_power(32),
            radix: reduce_power(64),
        }
    }

    pub fn one(&self) -> LaneResidues {
        self.one
    }

    /// The Montgomery form of plain `residues`.
    pub fn encode(&self, residues: [u32; Self::COUNT]) -> LaneResidues {
        self.multiply(residues, self.radix)
    }

    pub fn decode(&self, residues: LaneResidues) -> [u32; Self::COUNT] {
        self.multiply(residues, [1; Self::COUNT])
    }

    #[inline]
    pub fn add(&self, a: LaneResidues, b: LaneResidues) -> LaneResidues {
        std::array::from_fn(|lane| {
            // SSE2 has a signed comparison, but no unsigned minimum.
            let sum = a[lane] + b[lane];
            sum - if sum.cast_signed() < self.primes[lane].cast_signed() { 0 } else { self.primes[lane] }
        })
    }

    #[inline]
    pub fn negate(&self, a: LaneResidues) -> LaneResidues {
        std::array::from_fn(|lane| if a[lane] == 0 { 0 } else { self.primes[lane] - a[lane] })
    }

    pub fn multiply(&self, a: LaneResidues, b: LaneResidues) -> LaneResidues {
        let mut product = [LaneResidues::default()];
        self.add_multiple(&mut product, a, &[b]);
        product[0]
    }

    /// By Fermat's little theorem. Returns `None` if a lane is 0.
    pub fn invert(&self, a: LaneResidues) -> Option<LaneResidues> {
        if a.contains(&0) {
            return None;
        }
        Some(dispatch!(simd => {
            let vectors = Vectors::new(simd, self);
            let one = vectors.load(&self.one);
            let mut exponents = vectors.primes - u64x4::splat(simd, 2 << 32 | 2);
            let mut square = vectors.load(&a);
            let mut power = one;
            for _ in 0..Self::BITS {
                let bits = exponents & u64x4::splat(simd, 1 << 32 | 1);
                let mask = (bits << 32) - bits;
                power = vectors.multiply(power, one ^ ((one ^ square) & mask));
                square = vectors.multiply(square, square);
                exponents >>= 1;
            }
            store(power)
        }))
    }

    /// Adds `factor` times each of `terms` to `sums`.
    pub fn add_multiple(&self, sums: &mut [LaneResidues], factor: LaneResidues, terms: &[LaneResidues]) {
        dispatch!(simd => {
            let vectors = Vectors::new(simd, self);
            let factor = vectors.load(&factor);
            for (sum, term) in sums.iter_mut().zip(terms) {
                let product = vectors.multiply(factor, vectors.load(term));
                *sum = store(vectors.reduce_once(vectors.load(sum) + product));
            }
        })
    }

    /// Adds to each of `sums` the dot product of `vector` with a row of `matrix`. The rows start `stride` apart.
    pub fn add_dots(
        &self,
        sums: &mut [LaneResidues],
        vector: &[LaneResidues],
        matrix: &[LaneResidues],
        stride: usize,
    ) {
        dispatch!(simd => {
            let vectors = Vectors::new(simd, self);
            for (chunk_index, chunk) in vector.chunks(MAX_UNREDUCED_PRODUCTS).enumerate() {
                let mut start = chunk_index * MAX_UNREDUCED_PRODUCTS;
                for sum in sums.iter_mut() {
                    let dot = vectors.compute_dot(chunk, &matrix[start..][..chunk.len()]);
                    *sum = store(vectors.reduce_once(vectors.load(sum) + dot));
                    start += stride;
                }
            }
        })
    }
}

/// The constants of [`PrimeLanes`] in registers. Each 64-bit element packs an even lane and an odd lane.
struct Vectors<S: Simd> {
    simd: S,
    primes: u64x4<S>,
    negated_inverses: u64x4<S>,
    one: u64x4<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn new(simd: S, lanes: &PrimeLanes) -> Self {
        Self {
            simd,
            primes: load(simd, &lanes.primes),
            negated_inverses: load(simd, &lanes.negated_inverses),
            one: load(simd, &lanes.one),
        }
    }

    #[inline(always)]
    fn load(&self, lanes: &LaneResidues) -> u64x4<S> {
        load(self.simd, lanes)
    }

    #[inline(always)]
    fn multiply(&self, a: u64x4<S>, b: u64x4<S>) -> u64x4<S> {
        self.reduce(multiply_low(a, b), multiply_low(a >> 32, b >> 32))
    }

    #[inline(always)]
    fn compute_dot(&self, left: &[LaneResidues], right: &[LaneResidues]) -> u64x4<S> {
        let mut even = u64x4::splat(self.simd, 0);
        let mut odd = even;
        for (a, b) in left.iter().zip(right) {
            let a = self.load(a);
            let b = self.load(b);
            even += multiply_low(a, b);
            odd += multiply_low(a >> 32, b >> 32);
        }
        // Replacing 2^32 by its residue brings a sum below `2^32 * prime`.
        self.reduce(
            multiply_low(even >> 32, self.one) + (even & LOW_HALF),
            multiply_low(odd >> 32, self.one >> 32) + (odd & LOW_HALF),
        )
    }

    /// Montgomery's reduction: divides numbers below `2^32 * prime` by 2^32, and packs them.
    #[inline(always)]
    fn reduce(&self, even: u64x4<S>, odd: u64x4<S>) -> u64x4<S> {
        let even = even + multiply_low(multiply_low(even, self.negated_inverses), self.primes);
        let odd = odd + multiply_low(multiply_low(odd, self.negated_inverses >> 32), self.primes >> 32);
        self.reduce_once((even >> 32) | odd)
    }

    /// Reduces lanes that are below twice their prime.
    #[inline(always)]
    fn reduce_once(&self, packed: u64x4<S>) -> u64x4<S> {
        let lanes = u32x8::simd_from(self.simd, store(packed));
        let primes = u32x8::simd_from(self.simd, store(self.primes));
        self.load(&self.simd.min_u32x8(lanes, lanes - primes).into())
    }
}

/// The full products of the low halves.
#[inline(always)]
fn multiply_low<S: Simd>(a: u64x4<S>, b: u64x4<S>) -> u64x4<S> {
    (a & LOW_HALF) * (b & LOW_HALF)
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &LaneResidues) -> u64x4<S> {
    u64x4::simd_from(simd, cast::<_, [u64; 4]>(*lanes))
}

#[inline(always)]
fn store<S: Simd>(packed: u64x4<S>) -> LaneResidues {
    cast::<[u64; 4], _>(packed.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRIMES: [u32; 8] = [268_435_399, 268_435_367, 3, 5, 65_537, 268_435_361, 134_217_757, 268_435_399];

    #[test]
    fn add_dots_is_exact_for_long_rows_of_the_largest_residue() {
        let lanes = PrimeLanes::new(PRIMES);
        let largest = PRIMES.map(|prime| prime - 1);
        for length in [0, 1, 255, 256, 257, 1000] {
            let row = vec![largest; length];
            let mut sums = [largest];
            lanes.add_dots(&mut sums, &row, &row, length);
            let expected =
                (0..length).fold(largest, |sum, _| lanes.add(sum, lanes.multiply(largest, largest)));
            assert_eq!(sums, [expected], "length = {length}");
        }
    }

    #[test]
    fn multiply_and_invert_match_plain_arithmetic() {
        let lanes = PrimeLanes::new(PRIMES);
        for number in [1, 2, 7_777_777, u32::MAX - 1] {
            let encoded = lanes.encode(PRIMES.map(|prime| number % prime));
            let expected = PRIMES.map(|prime| (u64::from(number).pow(2) % u64::from(prime)) as u32);
            assert_eq!(lanes.decode(lanes.multiply(encoded, encoded)), expected);
            assert_eq!(lanes.multiply(encoded, lanes.invert(encoded).unwrap()), lanes.one());
        }
        assert_eq!(lanes.invert(lanes.encode([1, 1, 0, 1, 1, 1, 1, 1])), None);
    }
}
