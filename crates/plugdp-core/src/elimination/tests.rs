//! Eliminations against expansions by minors, and against each other.

use num_bigint::BigInt;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::*;
use crate::error::Message;
use crate::modulus::Modulus;
use crate::runtime::Runtime;
use crate::runtime::settings::Settings;

const PRIMES: [u64; 10] = [3, 5, 7, 11, 13, 65_537, 268_435_399, 268_435_367, 268_435_361, 134_217_757];

/// A sparse matrix with small entries, so that many pivots are 0, and its dense form.
fn generate_matrix(rng: &mut ChaCha8Rng, symmetry: Symmetry, size: usize) -> (SparseMatrix, Vec<Vec<i64>>) {
    let mut matrix = SparseMatrix::new(symmetry, size);
    let mut dense = vec![vec![0; size]; size];
    let reach = rng.random_range(1..=size.max(1));
    for _ in 0..rng.random_range(size..=6 * size) {
        let row = rng.random_range(0..size);
        let column = (row + rng.random_range(0..=reach)) % size;
        let entry = rng.random_range(-2..=3_i64);
        if row != column || symmetry == Symmetry::Symmetric {
            matrix.add_term([row as u32, column as u32], &entry.abs().into(), entry < 0);
            dense[row][column] += entry;
            dense[column][row] =
                if symmetry == Symmetry::Skew { -dense[row][column] } else { dense[row][column] };
        }
    }
    (matrix, dense)
}

/// The determinant or the Pfaffian, by expansion along the first of the remaining rows.
fn expand(dense: &[Vec<i64>], symmetry: Symmetry, columns: &[usize]) -> i64 {
    let (row, columns) = match (symmetry, columns) {
        (_, []) => return 1,
        (Symmetry::Skew, [first, rest @ ..]) => (*first, rest),
        _ => (dense.len() - columns.len(), columns),
    };
    let terms = (0..columns.len()).filter(|&index| dense[row][columns[index]] != 0).map(|index| {
        let minor = expand(dense, symmetry, &[&columns[..index], &columns[index + 1..]].concat());
        (-1_i64).pow(index as u32) * dense[row][columns[index]] * minor
    });
    terms.sum()
}

#[test]
fn evaluate_matches_the_expansion_for_every_kind_of_modulus() {
    let settings = Settings::default();
    let runtime = Runtime::new(&settings, 0, &Message::default);
    let evaluator = Evaluator::new(&runtime, 1.0);
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (symmetry, max_size) = *[(Symmetry::Symmetric, 8), (Symmetry::Skew, 12)].choose(rng).unwrap();
        let size = rng.random_range(0..=max_size);
        let (matrix, dense) = generate_matrix(rng, symmetry, size);
        let expected = BigInt::from(expand(&dense, symmetry, &Vec::from_iter(0..size)));
        let plan = EliminationPlan::new(&matrix, &settings).unwrap();
        for modulus in [1, 2, 3, 8, 9, 125, 1_000_000_007, 1 << 63].map(Modulus) {
            let actual = evaluator.evaluate(&plan, modulus);
            assert_eq!(actual, Ok(modulus.reduce(&expected)), "seed = {seed}, {modulus:?}");
        }
        let residues = PRIMES.map(|prime| Modulus(prime).reduce(&expected));
        assert_eq!(evaluator.evaluate_for_primes(&plan, &PRIMES).unwrap(), residues, "seed = {seed}");
    }
}

#[test]
fn delayed_rows_give_the_value_of_one_dense_front() {
    let settings = Settings::default();
    let runtime = Runtime::new(&settings, 0, &Message::default);
    let evaluator = Evaluator::new(&runtime, 1.0);
    let mut nonzero_count = 0;
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let symmetry = *[Symmetry::Symmetric, Symmetry::Skew].choose(rng).unwrap();
        let (matrix, dense) = generate_matrix(rng, symmetry, 60);
        let plan = EliminationPlan::new(&matrix, &settings).unwrap();
        let entries = dense.iter().enumerate().flat_map(|(row, entries)| entries[..=row].to_vec()).collect();
        let triangle = front::Triangle { positions: (0..60).collect(), entries };
        let evaluate_densely = |modulus: Modulus| {
            let reduce = |&entry: &i64| modulus.reduce(&entry.into());
            euclid::evaluate_dense(&triangle, reduce, symmetry, modulus, &runtime).unwrap()
        };
        let expected = PRIMES.map(|prime| evaluate_densely(Modulus(prime)));
        assert_eq!(evaluator.evaluate_for_primes(&plan, &PRIMES).unwrap(), expected, "seed = {seed}");
        let prime_power = Modulus(3_u64.pow(39));
        assert_eq!(
            evaluator.evaluate(&plan, prime_power),
            Ok(evaluate_densely(prime_power)),
            "seed = {seed}"
        );
        nonzero_count += usize::from(expected[9] != 0);
    }
    assert!(nonzero_count >= 20, "nonzero_count = {nonzero_count}");
}
