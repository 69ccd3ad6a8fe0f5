//! A matrix whose Pfaffian is the sum over the perfect matchings of a planar graph, with the right sign.
//!
//! Put the vertices on a circle, and draw each edge as a chord outside it. If every entry above the diagonal is 1, a
//! matching has the sign (-1)^crossings in the Pfaffian. Dragging an edge across a vertex that is not one of its ends
//! changes the parity of the crossings of every perfect matching with that edge, so negating its entry makes up for it.
//!
//! Now let the circle enclose a depth-first tree of the embedding, and meet the vertices in preorder. To reach its
//! position in the embedding, each end of a chord is dragged across the descendants of its vertex that the search
//! numbers before it scans that end. No edges cross in the embedding, so then every matching is positive.

use num_bigint::BigInt;

use super::matrix::{SparseMatrix, Symmetry, get_edge_weight};
use crate::graph::{Hypergraph, Vertex};
use crate::order::find_embedding;

const UNVISITED: u32 = u32::MAX;

/// Each item of `graph` must be an edge between two vertices, whose weight is in `weights`. Returns `None` if the
/// graph is not planar.
pub fn build_kasteleyn_matrix(graph: &Hypergraph, weights: &[BigInt]) -> Option<SparseMatrix> {
    let embedding = find_embedding(&graph.neighbours().to_deduplicated())?;
    // The neighbours of a vertex in cyclic order, from the one after its parent.
    let list_neighbours = |vertex: Vertex, parent: Vertex| {
        let rotation = embedding.get(vertex as usize);
        let index = rotation.iter().position(|&neighbour| neighbour == parent);
        let (before, after) =
            index.map_or((&[][..], rotation), |index| (&rotation[..index], &rotation[index + 1..]));
        after.iter().chain(before)
    };
    let mut numbers = vec![UNVISITED; embedding.len()];
    let mut next_number = 0;
    let sort_ends = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    // The sign of an edge is stored with its end of lower degree, so all lookups take linear time on a planar graph.
    let find_arc = |mut ends: [Vertex; 2]| {
        ends.sort_by_key(|&vertex| (embedding.get(vertex as usize).len(), vertex));
        let index = embedding.get(ends[0] as usize).iter().position(|&neighbour| neighbour == ends[1]);
        embedding.get_offset(ends[0] as usize) + index.expect("the embedding has every edge")
    };
    let mut is_negated = vec![false; embedding.element_count()];
    let mut stack = Vec::new();
    for root in 0..embedding.len() as Vertex {
        if numbers[root as usize] == UNVISITED {
            numbers[root as usize] = next_number;
            next_number += 1;
            stack.push((root, list_neighbours(root, root)));
        }
        while let Some(&mut (vertex, ref mut neighbours)) = stack.last_mut() {
            let Some(&neighbour) = neighbours.next() else {
                stack.pop();
                continue;
            };
            let descendants = numbers[vertex as usize] + 1..next_number;
            let crossed_count =
                descendants.len() - usize::from(descendants.contains(&numbers[neighbour as usize]));
            is_negated[find_arc([vertex, neighbour])] ^= crossed_count % 2 == 1;
            if numbers[neighbour as usize] == UNVISITED {
                numbers[neighbour as usize] = next_number;
                next_number += 1;
                stack.push((neighbour, list_neighbours(neighbour, vertex)));
            }
        }
    }

    let mut matrix = SparseMatrix::new(Symmetry::Skew, embedding.len());
    for (index, edge) in graph.items().enumerate() {
        let ends = [edge[0], edge[1]];
        let entry = sort_ends(ends.map(|vertex| numbers[vertex as usize]));
        matrix.add_term(entry, get_edge_weight(weights, index), is_negated[find_arc(ends)]);
    }
    Some(matrix)
}
