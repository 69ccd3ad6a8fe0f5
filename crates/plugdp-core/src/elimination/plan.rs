//! The tree of fronts of a matrix, which is the same for every modulus, and its cost.

use std::mem::take;
use std::ops::Range;

use num_bigint::BigInt;

use super::matrix::{SparseMatrix, Symmetry, Term};
use super::minimum_degree::{Supernode, find_supernodes};
use crate::csr::CsrLists;
use crate::error::Result;
use crate::runtime::settings::Settings;

/// The unit of work is one product in a dot product. These are the costs of assembling and reducing an entry of a
/// front, of inverting a pivot, and of starting a front.
const ENTRY_WORK: f64 = 10.0;
const PIVOT_WORK: f64 = 300.0;
const FRONT_WORK: f64 = 200.0;

/// Rows are identified by their *position* in the order of elimination.
pub(super) struct FrontPlan {
    pub pivots: Range<u32>,
    /// The later rows that the elimination changes, in ascending order.
    pub boundary: Vec<u32>,
    pub child_count: usize,
    /// The terms in the columns `pivots`, on or below the diagonal.
    pub terms: Vec<Term>,
}

impl FrontPlan {
    pub fn estimate_work(&self) -> f64 {
        estimate_work(self.pivots.len(), self.boundary.len())
    }
}

pub struct EliminationPlan {
    pub symmetry: Symmetry,
    pub(super) coefficients: Vec<BigInt>,
    /// The row of the matrix at each position.
    pub(super) rows: Vec<u32>,
    /// In postorder, so the Schur complements form a stack.
    pub(super) fronts: Vec<FrontPlan>,
    /// The cost of one elimination in which no row is delayed: its products, and the most ring elements in memory.
    pub work: f64,
    pub peak_element_count: usize,
}

impl EliminationPlan {
    pub fn new(matrix: &SparseMatrix, settings: &Settings) -> Result<Self> {
        let off_diagonal = matrix.terms.iter().filter(|term| term.row != term.column);
        let arcs = off_diagonal.flat_map(|term| [[term.row, term.column], [term.column, term.row]]);
        let neighbours = CsrLists::from_pairs(matrix.size, arcs).to_deduplicated();
        let supernodes = sort_in_postorder(amalgamate(find_supernodes(&neighbours, settings)?));

        let mut rows = Vec::with_capacity(matrix.size);
        let mut positions = vec![0; matrix.size];
        let mut front_indices = vec![0; matrix.size];
        let mut fronts = Vec::with_capacity(supernodes.len());
        for supernode in &supernodes {
            let start = rows.len() as u32;
            for &row in &supernode.vertices {
                positions[row as usize] = rows.len() as u32;
                front_indices[rows.len()] = fronts.len();
                rows.push(row);
            }
            let pivots = start..rows.len() as u32;
            fronts.push(FrontPlan { pivots, boundary: Vec::new(), child_count: 0, terms: Vec::new() });
        }
        for term in &matrix.terms {
            let [row, column] = [term.row, term.column].map(|index| positions[index as usize]);
            let is_negated = term.is_negated ^ (row < column && matrix.symmetry == Symmetry::Skew);
            let term = Term { row: row.max(column), column: row.min(column), is_negated, ..*term };
            fronts[front_indices[term.column as usize]].terms.push(term);
        }
        for (index, supernode) in supernodes.iter().enumerate() {
            let ([.., front], later_fronts) = fronts.split_at_mut(index + 1) else { unreachable!() };
            front.boundary.extend(front.terms.iter().map(|term| term.row));
            front.boundary.retain(|&position| position >= front.pivots.end);
            front.boundary.sort();
            front.boundary.dedup();
            front.boundary.shrink_to_fit();
            if supernode.parent > index {
                let parent = &mut later_fronts[supernode.parent - index - 1];
                parent.boundary.extend(&front.boundary);
                parent.child_count += 1;
            }
        }
        Ok(Self {
            symmetry: matrix.symmetry,
            coefficients: matrix.list_coefficients(),
            rows,
            work: fronts.iter().map(FrontPlan::estimate_work).sum(),
            peak_element_count: matrix.coefficient_indices.len() + find_peak_element_count(&fronts),
            fronts,
        })
    }
}

/// The entries on or below the diagonal of a square matrix of `size` rows.
pub(super) fn count_triangle_entries(size: usize) -> usize {
    size * (size + 1) / 2
}

/// The elements of a front with its two panels, and of its Schur complement if that has `boundary_size` rows.
pub(super) fn count_front_elements(pivot_count: usize, boundary_size: usize) -> usize {
    let size = pivot_count + boundary_size;
    count_triangle_entries(size) + 2 * size * pivot_count + count_triangle_entries(boundary_size)
}

fn estimate_work(pivot_count: usize, boundary_size: usize) -> f64 {
    let size = pivot_count + boundary_size;
    let products = ((size as f64).powi(3) - (boundary_size as f64).powi(3)) / 6.0;
    products + ENTRY_WORK * count_triangle_entries(size) as f64 + PIVOT_WORK * pivot_count as f64 + FRONT_WORK
}

fn find_peak_element_count(fronts: &[FrontPlan]) -> usize {
    let mut stack = Vec::new();
    let mut stacked_count = 0;
    let mut peak_count = 0;
    for front in fronts {
        peak_count =
            peak_count.max(stacked_count + count_front_elements(front.pivots.len(), front.boundary.len()));
        stacked_count -= stack.drain(stack.len() - front.child_count..).sum::<usize>();
        stacked_count += *stack.push_mut(count_triangle_entries(front.boundary.len()));
    }
    peak_count
}

/// Empties each supernode into its parent if one larger front takes less work.
fn amalgamate(mut supernodes: Vec<Supernode>) -> Vec<Supernode> {
    let root = supernodes.len() - 1;
    for index in 0..root {
        let parent_index = supernodes[index].parent;
        let [child, parent] =
            supernodes.get_disjoint_mut([index, parent_index]).expect("a parent follows its child");
        let separate_work = estimate_work(child.vertices.len(), child.boundary_size)
            + estimate_work(parent.vertices.len(), parent.boundary_size);
        if estimate_work(child.vertices.len() + parent.vertices.len(), parent.boundary_size) < separate_work {
            parent.vertices.extend(take(&mut child.vertices));
        }
    }
    for index in (0..root).rev() {
        let parent = &supernodes[supernodes[index].parent];
        if parent.vertices.is_empty() {
            supernodes[index].parent = parent.parent;
        }
    }
    supernodes
}

/// Drops the empty supernodes other than the root, which have no children, and renumbers the rest.
fn sort_in_postorder(supernodes: Vec<Supernode>) -> Vec<Supernode> {
    let root = supernodes.len() - 1;
    let non_roots = (0..root).filter(|&index| !supernodes[index].vertices.is_empty());
    let mut subtree_sizes = vec![1; supernodes.len()];
    for index in non_roots.clone() {
        subtree_sizes[supernodes[index].parent] += subtree_sizes[index];
    }
    // The subtree of a supernode ends with it, and is allotted to its children from that end.
    let mut new_indices = vec![subtree_sizes[root] - 1; supernodes.len()];
    let mut free_ends = new_indices.clone();
    for index in non_roots.rev() {
        let parent = supernodes[index].parent;
        new_indices[index] = free_ends[parent] - 1;
        free_ends[index] = new_indices[index];
        free_ends[parent] -= subtree_sizes[index];
    }
    let mut numbered = Vec::from_iter(supernodes.into_iter().enumerate());
    numbered.retain(|(index, supernode)| *index == root || !supernode.vertices.is_empty());
    numbered.sort_unstable_by_key(|&(index, _)| new_indices[index]);
    let renumber =
        |(_, supernode): (_, Supernode)| Supernode { parent: new_indices[supernode.parent], ..supernode };
    numbered.into_iter().map(renumber).collect()
}
