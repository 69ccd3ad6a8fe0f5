//! Sparse symmetric and skew-symmetric integer matrices.

use foldhash::HashMap;
use num_bigint::BigInt;

static ONE: BigInt = BigInt::ONE;

/// The *value* of a symmetric matrix is its determinant, and that of a skew-symmetric one is its Pfaffian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    Symmetric,
    Skew,
}

/// A term of the entry at `row` and `column`, which also stands for its mirror image.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub row: u32,
    pub column: u32,
    pub coefficient_index: u32,
    pub is_negated: bool,
}

pub struct SparseMatrix {
    pub symmetry: Symmetry,
    pub size: usize,
    pub(super) terms: Vec<Term>,
    /// The index of each distinct coefficient, so that each is reduced once for a modulus.
    pub(super) coefficient_indices: HashMap<BigInt, u32>,
}

/// A matrix whose value is a sum of at most `2^count_bits` products of its coefficients.
pub struct CountingMatrix {
    pub matrix: SparseMatrix,
    pub count_bits: f64,
}

impl SparseMatrix {
    pub fn new(symmetry: Symmetry, size: usize) -> Self {
        Self { symmetry, size, terms: Vec::new(), coefficient_indices: HashMap::default() }
    }

    /// Adds `coefficient`, or its negative, to one entry, and updates the mirror image of that entry.
    pub fn add_term(&mut self, [row, column]: [u32; 2], coefficient: &BigInt, is_negated: bool) {
        let next_index = self.coefficient_indices.len() as u32;
        let coefficient_index = self.coefficient_indices.get(coefficient).copied().unwrap_or_else(|| {
            self.coefficient_indices.insert(coefficient.clone(), next_index);
            next_index
        });
        self.terms.push(Term { row, column, coefficient_index, is_negated });
    }

    pub(super) fn list_coefficients(&self) -> Vec<BigInt> {
        let mut coefficients = vec![BigInt::ZERO; self.coefficient_indices.len()];
        for (coefficient, &index) in &self.coefficient_indices {
            coefficients[index as usize] = coefficient.clone();
        }
        coefficients
    }

    /// An upper bound on log2 of the magnitude of a product of coefficients that covers each row once. A coefficient
    /// covers one row of a determinant, and two rows of a Pfaffian.
    pub fn bound_product_bits(&self) -> f64 {
        let to_bits = |coefficient: &BigInt| match u64::try_from(coefficient.magnitude()) {
            Ok(magnitude) => (magnitude.max(1) as f64).log2(),
            Err(_) => coefficient.bits() as f64,
        };
        let coefficient_bits = Vec::from_iter(self.list_coefficients().iter().map(to_bits));
        let mut row_bits = vec![0.0_f64; self.size];
        for term in &self.terms {
            for index in [term.row as usize, term.column as usize] {
                row_bits[index] = row_bits[index].max(coefficient_bits[term.coefficient_index as usize]);
            }
        }
        row_bits.iter().sum::<f64>() / if self.symmetry == Symmetry::Skew { 2.0 } else { 1.0 }
    }
}

/// The weight of `edge`. If `weights` is empty, every edge weighs 1.
pub fn get_edge_weight(weights: &[BigInt], edge: usize) -> &BigInt {
    weights.get(edge).unwrap_or(&ONE)
}
