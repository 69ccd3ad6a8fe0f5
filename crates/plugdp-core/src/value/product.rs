//! The product of two values, which is the value of the union of their partial solutions.

use plugdp_kernel::{Arithmetic, LIMB_BITS, NumberType, RoundUpFloat, SET_WORD_BITS, ScaledFloat, StateArc};

use super::accumulator::Accumulator;
use super::array::ValueArray;
use super::max_plus::MaxPlus;
use crate::modulus::Modulus;

/// Products are added once they have this many words, while they are still in cache.
const MAX_PENDING_WORDS: usize = 1 << 13;

/// Sums of products of values.
pub struct ProductSums {
    arithmetic: Arithmetic,
    /// A [`RoundUpFloat`] stands for its number divided by 2 to this power.
    scale_bits: u64,
    words_per_number: usize,
    sums: ValueArray,
    /// The products of coefficients that are not added yet, and the coefficient of `sums` for each.
    products: Vec<u64>,
    arcs: Vec<StateArc>,
}

impl ProductSums {
    /// The words per value that any sum of products of values from `factors` needs.
    pub fn count_words(value: &dyn Accumulator, factors: [&ValueArray; 2], term_count: usize) -> usize {
        let factor_bits: u32 = factors.iter().map(|values| values.find_max_bit_length(value)).sum();
        value
            .get_words_per_value(factor_bits + term_count.bit_width() + value.coefficient_count().bit_width())
    }

    pub fn new(value: &dyn Accumulator, words_per_value: usize) -> Self {
        Self {
            arithmetic: value.arithmetic(),
            scale_bits: find_scale_bits(value),
            words_per_number: words_per_value / value.coefficient_count(),
            sums: ValueArray { words_per_value, words: Vec::new() },
            products: Vec::new(),
            arcs: Vec::new(),
        }
    }

    /// Adds `a * b` to the sum at `index`.
    #[inline]
    pub fn add_product(&mut self, index: u32, a: &[u64], b: &[u64]) {
        let word_count = (index as usize + 1) * self.sums.words_per_value;
        if word_count > self.sums.words.len() {
            self.sums.words.resize(word_count, 0);
        }
        let coefficient_count = self.arithmetic.coefficient_count;
        if coefficient_count == 1 {
            self.push_product(index, a, b);
        } else {
            let list_terms = |value| list_nonzero_coefficients(value, coefficient_count);
            for (a_degree, a) in list_terms(a) {
                for (b_degree, b) in
                    list_terms(b).take_while(|(degree, _)| a_degree + degree < coefficient_count)
                {
                    self.push_product(index * coefficient_count as u32 + (a_degree + b_degree) as u32, a, b);
                }
            }
        }
    }

    #[inline]
    fn push_product(&mut self, to: u32, a: &[u64], b: &[u64]) {
        let sum = &mut self.sums.words[to as usize * self.words_per_number..][..self.words_per_number];
        match self.arithmetic.number_type {
            NumberType::BigCount => return add_count_product(a, b, sum),
            // Most products lose to the sum so far, and their tie counts may be long.
            NumberType::MaxPlusCount { limb_count } => {
                let scores = [&*sum, a, b].map(|words| MaxPlus::decode_score(&words[..limb_count]));
                if matches!(scores, [Some(sum), Some(a), Some(b)] if a + b < sum) {
                    return;
                }
            }
            _ => {}
        }
        let start = self.products.len();
        self.products.resize(start + self.words_per_number, 0);
        multiply(self.arithmetic.number_type, self.scale_bits, a, b, &mut self.products[start..]);
        self.arcs.push(StateArc { from: self.arcs.len() as u32, to, transition: 0 });
        if self.products.len() >= MAX_PENDING_WORDS {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let arithmetic = Arithmetic::from(self.arithmetic.number_type);
        arithmetic.accumulate_arcs(
            &self.arcs,
            None,
            self.words_per_number,
            &mut self.products,
            &mut self.sums.words,
        );
        self.products.clear();
        self.arcs.clear();
    }

    pub fn size_bytes(&self) -> usize {
        self.sums.size_bytes()
    }

    /// The sums up to the highest index that was used.
    pub fn finish(mut self) -> ValueArray {
        self.flush();
        self.sums
    }
}

/// If the values are [`RoundUpFloat`]s, the exponent of the power of 2 that stands for 1.
pub fn find_scale_bits(value: &dyn Accumulator) -> u64 {
    RoundUpFloat::get_bit_length(value.branch_one()[0]).saturating_sub(1)
}

fn list_nonzero_coefficients(
    value: &[u64],
    coefficient_count: usize,
) -> impl Iterator<Item = (usize, &[u64])> {
    value
        .chunks(value.len() / coefficient_count)
        .enumerate()
        .filter(|(_, words)| words.iter().any(|&word| word != 0))
}

/// `product` must be zero, and long enough.
#[inline]
fn multiply(number_type: NumberType, scale_bits: u64, a: &[u64], b: &[u64], product: &mut [u64]) {
    match number_type {
        NumberType::BigCount => add_count_product(a, b, product),
        NumberType::Residue { modulus } | NumberType::WeightedResidue { modulus } => {
            product[0] = Modulus(modulus).multiply(a[0], b[0]);
        }
        NumberType::RoundUpFloat | NumberType::WeightedRoundUpFloat => {
            product[0] = RoundUpFloat::multiply_words(a[0], b[0], scale_bits);
        }
        NumberType::Float => product[0] = (f64::from_bits(a[0]) * f64::from_bits(b[0])).to_bits(),
        NumberType::WideFloat => {
            product.copy_from_slice(&ScaledFloat::decode(a).multiply(ScaledFloat::decode(b)).to_words());
        }
        NumberType::MaxPlus { limb_count } | NumberType::MaxPlusCount { limb_count } => {
            let (score, count) = product.split_at_mut(limb_count);
            MaxPlus::add_scores(&a[..limb_count], &b[..limb_count], score);
            add_count_product(&a[limb_count..], &b[limb_count..], count);
        }
        NumberType::DegreeSet { .. } => add_degree_sets(a, b, product),
    }
}

/// Adds `a * b` to `sum`, which must be long enough.
#[inline]
fn add_count_product(a: &[u64], b: &[u64], sum: &mut [u64]) {
    let [a, b] =
        [a, b].map(|limbs| &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |index| index + 1)]);
    let [short, long] = if a.len() < b.len() { [a, b] } else { [b, a] };
    for (offset, &factor) in short.iter().enumerate() {
        let mut carry = 0;
        let mut add_term = |limb: &mut u64, term: u128| {
            let total = term + u128::from(*limb + carry);
            *limb = total as u64 & ((1 << LIMB_BITS) - 1);
            carry = (total >> LIMB_BITS) as u64;
            carry
        };
        let (low_limbs, high_limbs) = sum[offset..].split_at_mut(long.len());
        for (limb, &other) in low_limbs.iter_mut().zip(long) {
            add_term(limb, u128::from(factor) * u128::from(other));
        }
        for limb in high_limbs {
            if add_term(limb, 0) == 0 {
                break;
            }
        }
    }
}

/// The set of the sums of a degree from each.
fn add_degree_sets(a: &[u64], b: &[u64], sums: &mut [u64]) {
    for degree in (0..a.len() * SET_WORD_BITS)
        .filter(|degree| a[degree / SET_WORD_BITS] >> (degree % SET_WORD_BITS) & 1 == 1)
    {
        let mut carry = 0;
        for (sum, word) in sums[degree / SET_WORD_BITS..].iter_mut().zip(b) {
            let shifted = word << (degree % SET_WORD_BITS) | carry;
            *sum |= shifted & ((1 << SET_WORD_BITS) - 1);
            carry = shifted >> SET_WORD_BITS;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::BigCount;

    #[test]
    fn products_of_counts_carry_through_every_limb() {
        let full_limb = (1 << LIMB_BITS) - 1;
        let values = [vec![0, 0], vec![1], vec![full_limb; 3], vec![0, full_limb, 0], vec![full_limb, 5]];
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
            let mut sums = ProductSums::new(&BigCount, 7);
            sums.add_product(1, a, b);
            sums.add_product(1, b, a);
            assert_eq!(BigCount.decode(sums.finish().get(1)), BigCount.decode(a) * BigCount.decode(b) * 2_u8);
        }
    }
}
