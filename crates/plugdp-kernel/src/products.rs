//! Inner products of forward and backward values, which count the solutions that use a transition.

use crate::arithmetic::NumberType;
use crate::interpreter::KernelContext;
use crate::number::{RoundUpFactor, RoundUpFloat, ScaledFloat};
use crate::program::{BoundProgram, Register};
use crate::simd::dispatch;

/// The inner product of two blocks of probabilities, or of [`RoundUpFloat`] polynomials. Backward polynomials are in descending order
/// of degree.
#[derive(Clone, Copy)]
pub struct Product {
    pub forward: Register,
    pub backward: Register,
    /// The map from forward indices to backward indices. `None` is the identity map.
    pub map: Option<u32>,
    /// The index of the transition in [`KernelContext::weights`] and [`ProductSums::sums`].
    pub transition: u32,
}

/// Products to evaluate after a program has run, and their destination.
pub struct ProductSums<'a> {
    pub products: &'a [Product],
    /// Products of [`RoundUpFloat`] values include their transition's factor, and are in units of `2^exponent`.
    /// Neither holds for probabilities.
    pub exponent: i64,
    pub sums: &'a mut [ScaledFloat],
}

impl ProductSums<'_> {
    /// Adds the products in the first `used_lane_count` lanes of `vectors` to the sums.
    #[inline(never)]
    pub(crate) fn accumulate<const L: usize>(
        self,
        context: &KernelContext,
        program: &BoundProgram,
        vectors: &[[u64; L]],
        used_lane_count: usize,
    ) {
        if matches!(context.arithmetic.number_type, NumberType::Float | NumberType::WideFloat) {
            return self.accumulate_probabilities(context, program, vectors, used_lane_count);
        }
        let len = context.words_per_value;
        dispatch!(_ => {
            for product in self.products {
                let forward = &vectors[program.get_word_range(product.forward, len)];
                let backward = &vectors[program.get_word_range(product.backward, len)];
                let weight = &context.weights[product.transition as usize];
                let shift = weight.degree_shift;
                let factor = RoundUpFactor::from_words(weight.factor);
                // Without its factor, a product may overflow.
                if factor.significand == 0.0 {
                    continue;
                }
                let exponent = self.exponent - factor.exponent;
                let pairs = product.map.map(|map| context.get_map(program, map));
                let mut sums = [0.0; L];
                match pairs {
                    None if len == 1 && shift == 0 => {
                        for (forward, backward) in forward.iter().zip(backward) {
                            add_product(&mut sums, forward, backward, exponent);
                        }
                    }
                    Some(pairs) if len == 1 && shift == 0 => {
                        for &[from, to] in pairs {
                            add_product(&mut sums, &forward[from as usize], &backward[to as usize], exponent);
                        }
                    }
                    _ => {
                        for index in 0..pairs.map_or(forward.len() / len, <[_]>::len) {
                            let [from, to] = pairs.map_or([index as u32; 2], |pairs| pairs[index]);
                            let forward = &forward[from as usize * len..][..len];
                            let backward = &backward[to as usize * len..][..len];
                            for (forward, backward) in forward.iter().zip(backward.iter().rev().skip(shift)) {
                                add_product(&mut sums, forward, backward, exponent);
                            }
                        }
                    }
                }
                self.sums[product.transition as usize] +=
                    ScaledFloat::new(factor.significand * sums[..used_lane_count].iter().sum::<f64>(), 0);
            }
        });
    }

    fn accumulate_probabilities<const L: usize>(
        self,
        context: &KernelContext,
        program: &BoundProgram,
        vectors: &[[u64; L]],
        used_lane_count: usize,
    ) {
        let len = context.words_per_value;
        for product in self.products {
            let [forward, backward] = [product.forward, product.backward]
                .map(|register| &vectors[program.get_word_range(register, len)]);
            let sum = &mut self.sums[product.transition as usize];
            let mut lane_sums = [0.0; L];
            let mut add_pair = |[from, to]: [usize; 2]| {
                if len == 1 {
                    for lane in 0..L {
                        lane_sums[lane] +=
                            f64::from_bits(forward[from][lane]) * f64::from_bits(backward[to][lane]);
                    }
                    return;
                }
                for lane in 0..used_lane_count {
                    let read = |block: &[[u64; L]], index: usize| {
                        ScaledFloat::from_words([block[2 * index][lane], block[2 * index + 1][lane]])
                    };
                    *sum += read(forward, from).multiply(read(backward, to));
                }
            };
            match product.map {
                Some(map) => context
                    .get_map(program, map)
                    .iter()
                    .for_each(|pair| add_pair(pair.map(|index| index as usize))),
                None => (0..forward.len() / len).for_each(|index| add_pair([index; 2])),
            }
            *sum += ScaledFloat::new(lane_sums[..used_lane_count].iter().sum(), 0);
        }
    }
}

#[inline(always)]
fn add_product<const L: usize>(sums: &mut [f64; L], a: &[u64; L], b: &[u64; L], exponent: i64) {
    for lane in 0..L {
        sums[lane] += RoundUpFloat::multiply_scaled(a[lane], b[lane], exponent);
    }
}
