//! Orders a planar graph so that links never cross: the eliminated part stays a disc, bounded by the frontier.

use crate::csr::CsrLists;
use crate::graph::Vertex;
use crate::plan::Order;

/// A link pattern has no more positions.
const MAX_FRONTIER_WIDTH: usize = 64;

/// Follows `preferred_order` as closely as possible. `embedding` has each vertex's neighbours in cyclic order.
/// Returns `None` if the boundary exceeds `MAX_FRONTIER_WIDTH`.
pub fn find_shelling_order(embedding: &CsrLists, preferred_order: &[Vertex]) -> Option<Order> {
    let vertex_count = preferred_order.len();
    let mut priorities = vec![0; vertex_count];
    for (position, &vertex) in preferred_order.iter().enumerate() {
        priorities[vertex as usize] = position;
    }

    // A vertex's parent is the first vertex to touch it. On the boundary, the children replace their parent.
    let mut parents = vec![None; vertex_count];
    let mut children = vec![Vec::new(); vertex_count];
    let mut is_on_boundary = vec![false; vertex_count];
    let mut roots = Vec::new();
    let mut vertices = Vec::new();
    for &root in preferred_order {
        if parents[root as usize].is_some() {
            continue;
        }
        parents[root as usize] = Some(root);
        roots.push(root);
        let mut boundary = vec![root];
        while !boundary.is_empty() {
            let length = boundary.len();
            if length > MAX_FRONTIER_WIDTH {
                return None;
            }
            let has_chord = |index: usize| {
                let adjacent = [boundary[(index + 1) % length], boundary[(index + length - 1) % length]];
                let mut neighbours = embedding.get(boundary[index] as usize).iter();
                neighbours.any(|other| is_on_boundary[*other as usize] && !adjacent.contains(other))
            };
            let index =
                (0..length).min_by_key(|&index| (has_chord(index), priorities[boundary[index] as usize]))?;
            let vertex = boundary[index];
            let neighbours = embedding.get(vertex as usize);

            let parent_index = neighbours.iter().position(|&other| Some(other) == parents[vertex as usize]);
            let (before_parent, from_parent) = neighbours.split_at(parent_index.unwrap_or(0));
            for &neighbour in from_parent.iter().chain(before_parent) {
                if parents[neighbour as usize].is_none() {
                    parents[neighbour as usize] = Some(vertex);
                    is_on_boundary[neighbour as usize] = true;
                    children[vertex as usize].push(neighbour);
                }
            }
            boundary.splice(index..=index, children[vertex as usize].iter().copied());
            is_on_boundary[vertex as usize] = false;
            vertices.push(vertex);
        }
    }

    // Preorder indices in that forest sort every boundary consistently.
    let mut sort_keys = vec![0; vertex_count];
    let mut stack = roots;
    for key in 0.. {
        let Some(vertex) = stack.pop() else { break };
        sort_keys[vertex as usize] = key;
        stack.extend(&children[vertex as usize]);
    }
    Some(Order { vertices, frontier_sort_keys: sort_keys, line_starts: vec![0] })
}
