//! Orders for tree-like graphs, which finish each subtree of an elimination tree before they start the next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashSet;

use crate::csr::CsrLists;
use crate::graph::Vertex;

/// A graph whose elimination reaches a higher degree is not tree-like.
const MAX_ELIMINATION_DEGREE: usize = 40;

/// The minimum-degree heuristic: repeatedly eliminates a vertex of minimum degree, and makes its neighbours a clique.
/// Returns that order nested, or `None` if the graph is not tree-like.
pub fn find_min_degree_order(neighbours: &CsrLists) -> Option<Vec<Vertex>> {
    let mut adjacency: Vec<HashSet<Vertex>> =
        neighbours.iter().map(|list| list.iter().copied().collect()).collect();
    let mut queue: BinaryHeap<_> =
        adjacency.iter().zip(0..).map(|(set, vertex)| Reverse((set.len(), vertex))).collect();
    let mut order = Vec::new();
    let mut elimination_degrees = vec![usize::MAX; adjacency.len()];
    while let Some(Reverse((degree, vertex))) = queue.pop() {
        let is_eliminated = elimination_degrees[vertex as usize] != usize::MAX;
        if is_eliminated || degree != adjacency[vertex as usize].len() {
            continue;
        }
        if degree > MAX_ELIMINATION_DEGREE {
            return None;
        }
        let clique = std::mem::take(&mut adjacency[vertex as usize]);
        for &member in &clique {
            let set = &mut adjacency[member as usize];
            set.remove(&vertex);
            set.extend(clique.iter().filter(|&&other| other != member));
            queue.push(Reverse((set.len(), member)));
        }
        elimination_degrees[vertex as usize] = degree;
        order.push(vertex);
    }
    Some(nest_subtrees(neighbours, &order, &elimination_degrees))
}

/// Returns a postorder of the elimination tree of `order` that visits the widest child first, as in Sethi-Ullman
/// numbering. A finished subtree keeps its boundary on the frontier, so a tree needs at most a logarithmic width.
/// `widths` has the frontier width that each vertex needs without its descendants.
pub fn nest_subtrees(neighbours: &CsrLists, order: &[Vertex], widths: &[usize]) -> Vec<Vertex> {
    // A union-find forest with path compression over the eliminated vertices. A root is its own ancestor.
    let mut ancestors: Vec<Option<Vertex>> = vec![None; order.len()];
    let mut children = vec![Vec::new(); order.len()];
    let mut subtree_widths = widths.to_vec();
    for &vertex in order {
        let children = &mut children[vertex as usize];
        ancestors[vertex as usize] = Some(vertex);
        for &neighbour in neighbours.get(vertex as usize) {
            let mut current = neighbour;
            while let Some(ancestor) = ancestors[current as usize]
                && ancestor != vertex
            {
                ancestors[current as usize] = Some(vertex);
                if ancestor == current {
                    children.push(current);
                }
                current = ancestor;
            }
        }
        children.sort_by_key(|&child| Reverse(subtree_widths[child as usize]));
        for (finished_count, &child) in children.iter().take(2).enumerate() {
            let width = subtree_widths[child as usize] + finished_count;
            subtree_widths[vertex as usize] = width.max(subtree_widths[vertex as usize]);
        }
    }

    let mut stack: Vec<Vertex> =
        order.iter().copied().filter(|&vertex| ancestors[vertex as usize] == Some(vertex)).collect();
    let mut postorder = Vec::with_capacity(order.len());
    while let Some(vertex) = stack.pop() {
        postorder.push(vertex);
        stack.extend(&children[vertex as usize]);
    }
    postorder.reverse();
    postorder
}
