//! The value of a dense matrix modulo any number, by Euclid's algorithm, which needs no inverse.

use super::front::Triangle;
use super::matrix::Symmetry;
use crate::error::Result;
use crate::modulus::Modulus;
use crate::runtime::Runtime;

/// The determinant or the Pfaffian of `triangle`, whose entries have the residues that `get_residue` returns.
pub fn evaluate_dense<E>(
    triangle: &Triangle<E>,
    get_residue: impl Fn(&E) -> u64,
    symmetry: Symmetry,
    modulus: Modulus,
    runtime: &Runtime,
) -> Result<u64> {
    // The determinant of A is the Pfaffian of the matrix that has A[i][j] at (2i, 2j + 1).
    let size = triangle.positions.len() * if symmetry == Symmetry::Skew { 1 } else { 2 };
    let _reservation = runtime.reserve(size * size * size_of::<u64>())?;
    let mut rows = vec![vec![0; size]; size];
    let mut set_entry = |row: usize, column: usize, residue: u64| {
        rows[row][column] = residue;
        rows[column][row] = modulus.negate(residue);
    };
    for row in 0..triangle.positions.len() {
        for (column, residue) in triangle.get_row(row).iter().map(&get_residue).enumerate() {
            if symmetry == Symmetry::Skew {
                set_entry(row, column, residue);
            } else {
                set_entry(2 * row, 2 * column + 1, residue);
                set_entry(2 * column, 2 * row + 1, residue);
            }
        }
    }
    compute_pfaffian(rows, modulus, runtime)
}

/// Clears the last row but for one entry, by operations on pairs of a row and a column, and expands along it.
fn compute_pfaffian(mut rows: Vec<Vec<u64>>, modulus: Modulus, runtime: &Runtime) -> Result<u64> {
    let mut pfaffian = 1 % modulus.0;
    while let Some(mut last_row) = rows.pop() {
        let Some(pivot) = rows.len().checked_sub(1) else { return Ok(0) };
        for other in 0..pivot {
            runtime.check_cancelled()?;
            while last_row[other] != 0 {
                if last_row[pivot] == 0 || last_row[other] < last_row[pivot] {
                    last_row.swap(pivot, other);
                    rows.swap(pivot, other);
                    rows.iter_mut().for_each(|row| row.swap(pivot, other));
                    pfaffian = modulus.negate(pfaffian);
                    continue;
                }
                let factor = modulus.negate(last_row[other] / last_row[pivot]);
                last_row[other] %= last_row[pivot];
                let (before, pivot_rows) = rows.split_at_mut(pivot);
                modulus.add_multiple(&mut before[other], factor, &pivot_rows[0][..=pivot]);
                rows[other][other] = 0;
                for index in 0..=pivot {
                    rows[index][other] = modulus.negate(rows[other][index]);
                }
            }
        }
        pfaffian = modulus.multiply(pfaffian, modulus.negate(last_row[pivot]));
        rows.pop();
    }
    Ok(pfaffian)
}
