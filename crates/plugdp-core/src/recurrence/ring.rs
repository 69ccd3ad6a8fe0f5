//! Polynomial arithmetic over the integers or over residues. Polynomials list their coefficients from degree 0.

use num_bigint::BigInt;

use crate::modulus::Modulus;

/// A quotient of polynomials whose denominator has the constant term 1.
pub struct RationalFunction<T> {
    pub numerator: Vec<T>,
    pub denominator: Vec<T>,
}

pub trait Ring: Sync {
    /// Its default is zero.
    type Element: Clone + Default + Send + Sync;

    fn negate_element(&self, element: &Self::Element) -> Self::Element;

    /// The dot product of `a` and the reverse of `b`.
    fn dot_reversed(&self, a: &[Self::Element], b: &[Self::Element]) -> Self::Element;

    /// The approximate number of machine multiplications in a product with `element`.
    fn multiplication_cost(&self, element: &Self::Element) -> usize;

    /// The coefficients of `degrees` in the product of `a` and `b`.
    fn multiply_polynomials(
        &self,
        a: &[Self::Element],
        b: &[Self::Element],
        degrees: impl Iterator<Item = usize>,
    ) -> Vec<Self::Element> {
        let compute_coefficient = |degree: usize| {
            let start = (degree + 1).saturating_sub(b.len());
            let end = a.len().min(degree + 1);
            if start >= end {
                return Self::Element::default();
            }
            self.dot_reversed(&a[start..end], &b[degree + 1 - end..=degree - start])
        };
        degrees.map(compute_coefficient).collect()
    }
}

impl Ring for Modulus {
    type Element = u64;

    fn negate_element(&self, &element: &u64) -> u64 {
        self.negate(element)
    }

    fn dot_reversed(&self, a: &[u64], b: &[u64]) -> u64 {
        self.dot(a.iter().zip(b.iter().rev()))
    }

    fn multiplication_cost(&self, _element: &u64) -> usize {
        1
    }
}

pub struct Integers;

impl Ring for Integers {
    type Element = BigInt;

    fn negate_element(&self, element: &BigInt) -> BigInt {
        -element
    }

    fn dot_reversed(&self, a: &[BigInt], b: &[BigInt]) -> BigInt {
        a.iter().zip(b.iter().rev()).map(|(a, b)| a * b).sum()
    }

    fn multiplication_cost(&self, element: &BigInt) -> usize {
        (element.bits() as usize / 64 + 4).pow(2)
    }
}
