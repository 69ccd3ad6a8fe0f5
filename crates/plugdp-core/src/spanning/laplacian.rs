//! Kirchhoff's theorem: the sum over the spanning trees is the determinant of the Laplacian without one vertex.

use std::f64::consts::E;

use num_bigint::BigInt;

use super::multigraph::Multigraph;
use crate::csr::CsrLists;
use crate::elimination::{CountingMatrix, SparseMatrix, Symmetry, get_edge_weight};
use crate::graph::{Vertex, find_biconnected_components};

/// Biconnected components share a matrix until it has this many rows, so that the many small ones share the fixed
/// costs of a determinant, and the large ones need no primes for each other's digits.
const MIN_MATRIX_SIZE: usize = 64;

/// Matrices whose determinants multiply to the sum, over the forests that span every component of `graph`, of the
/// product of their `weights`. Such a forest is a spanning tree of each biconnected component.
pub fn build_laplacians(graph: &Multigraph, weights: &[BigInt]) -> Vec<CountingMatrix> {
    let arcs = graph.edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
    let neighbours = CsrLists::from_pairs(graph.vertex_count, arcs);
    let components = find_biconnected_components(&neighbours, 0..graph.vertex_count as Vertex);
    // A vertex has a row in the one component that does not list it last. That follows the others that contain it.
    let mut home_components = vec![u32::MAX; graph.vertex_count];
    for (index, component) in (0..).zip(&components) {
        component[..component.len() - 1].iter().for_each(|&vertex| home_components[vertex as usize] = index);
    }
    let non_loops = (0..).zip(&graph.edges).filter(|(_, [a, b])| a != b);
    let pairs =
        non_loops.map(|(edge, &[a, b])| [home_components[a as usize].min(home_components[b as usize]), edge]);
    let component_edges = CsrLists::from_pairs(components.len(), pairs);

    let mut laplacians: Vec<CountingMatrix> = Vec::new();
    let mut rows = vec![0; graph.vertex_count];
    for (component, edges) in components.iter().zip(component_edges.iter()) {
        if matches!(edges, &[edge] if *get_edge_weight(weights, edge as usize) == BigInt::ONE) {
            continue;
        }
        let CountingMatrix { matrix, count_bits } = match laplacians.last_mut() {
            Some(last) if last.matrix.size < MIN_MATRIX_SIZE => last,
            _ => laplacians.push_mut(CountingMatrix {
                matrix: SparseMatrix::new(Symmetry::Symmetric, 0),
                count_bits: 0.0,
            }),
        };
        let (&root, vertices) = component.split_last().expect("a component has an edge");
        let first_row = matrix.size;
        for &vertex in vertices {
            rows[vertex as usize] = matrix.size as u32;
            matrix.size += 1;
        }
        let mut degrees = vec![0; vertices.len()];
        for &edge in edges {
            let weight = get_edge_weight(weights, edge as usize);
            let ends = graph.edges[edge as usize];
            let end_rows = ends.map(|end| rows[end as usize]);
            for (_, row) in ends.into_iter().zip(end_rows).filter(|&(end, _)| end != root) {
                matrix.add_term([row, row], weight, false);
                degrees[row as usize - first_row] += 1;
            }
            if !ends.contains(&root) {
                matrix.add_term(end_rows, weight, true);
            }
        }
        *count_bits += bound_tree_count_bits(&degrees, edges.len());
    }
    laplacians
}

/// `degrees` are those of all vertices but the root. A tree gives each of those an edge to its parent. It is also
/// determined by the k of the m edges that it omits, and there are at most `(e * m / k)^k` choices of those.
fn bound_tree_count_bits(degrees: &[u32], edge_count: usize) -> f64 {
    let omitted_count = (edge_count - degrees.len()).max(1) as f64;
    let parent_bits: f64 = degrees.iter().map(|&degree| f64::from(degree).log2()).sum();
    parent_bits.min(omitted_count * (E * edge_count as f64 / omitted_count).log2())
}
