//! Planar embedding by the left-right test of de Fraysseix and Rosenstiehl, as described by Brandes ("The Left-Right
//! Planarity Test", 2009), whose terms this module uses.
//!
//! A depth-first search orients the edges. The graph is planar exactly when each back edge can be assigned to the
//! left or the right of the tree so that no two interlacing ones are on the same side.

use crate::csr::CsrLists;
use crate::graph::Vertex;

type EdgeIndex = usize;

const UNVISITED: usize = usize::MAX;

/// Each vertex's neighbours in cyclic order, or `None` if the graph, which must be simple, is not planar.
pub fn find_embedding(neighbours: &CsrLists) -> Option<CsrLists> {
    let vertex_count = neighbours.len();
    if neighbours.element_count() / 2 > 3 * vertex_count {
        return None;
    }
    let mut forest = DfsForest::build(neighbours);
    let is_left = SideSolver::assign_sides(&forest)?;
    for outgoing in &mut forest.outgoing {
        outgoing.sort_by_key(|&edge| {
            forest.edges[edge].nesting_depth() as i64 * if is_left[edge] { -1 } else { 1 }
        });
    }

    // A back edge returns next to the tree edge whose subtree it starts in, so it is listed under that edge's target.
    let mut left_returns = vec![Vec::new(); vertex_count];
    let mut right_returns = vec![Vec::new(); vertex_count];
    let mut current_children = vec![0; vertex_count];
    for event in forest.traverse() {
        let Event::Enter(edge) = event else { continue };
        let OrientedEdge { source, target, .. } = forest.edges[edge];
        if forest.is_tree_edge(edge) {
            current_children[source] = target;
        } else {
            let returns = if is_left[edge] { &mut left_returns } else { &mut right_returns };
            returns[current_children[target]].push(source as Vertex);
        }
    }
    let mut embedding = CsrLists::default();
    for (outgoing, parent_edge) in forest.outgoing.iter().zip(&forest.parent_edges) {
        let mut rotation = Vec::from_iter(parent_edge.map(|edge| forest.edges[edge].source as Vertex));
        for &edge in outgoing {
            let target = forest.edges[edge].target;
            if forest.is_tree_edge(edge) {
                rotation.extend(left_returns[target].iter().rev());
                rotation.push(target as Vertex);
                rotation.extend(right_returns[target].iter().rev());
            } else {
                rotation.push(target as Vertex);
            }
        }
        embedding.push(rotation);
    }
    Some(embedding)
}

#[derive(Clone, Copy)]
struct OrientedEdge {
    source: usize,
    target: usize,
    source_height: usize,
    /// The minimum height to which this edge or a back edge from its subtree returns, at most `source_height`.
    lowpoint: usize,
    second_lowpoint: usize,
}

impl OrientedEdge {
    /// Edges with a smaller depth must be embedded further out.
    fn nesting_depth(self) -> usize {
        2 * self.lowpoint + usize::from(self.second_lowpoint < self.source_height) + 1
    }
}

enum Event {
    Enter(EdgeIndex),
    Exit(EdgeIndex),
}

struct DfsForest {
    edges: Vec<OrientedEdge>,
    parent_edges: Vec<Option<EdgeIndex>>,
    /// Each vertex's outgoing edges, sorted by nesting depth.
    outgoing: Vec<Vec<EdgeIndex>>,
}

impl DfsForest {
    fn build(neighbours: &CsrLists) -> Self {
        let vertex_count = neighbours.len();
        let outgoing = vec![Vec::new(); vertex_count];
        let mut forest = Self { edges: Vec::new(), parent_edges: vec![None; vertex_count], outgoing };
        let mut heights = vec![UNVISITED; vertex_count];
        let mut stack = Vec::new();
        for root in 0..vertex_count {
            if heights[root] == UNVISITED {
                heights[root] = 0;
                stack.push((root, neighbours.get(root).iter()));
            }
            while let Some(&mut (source, ref mut remaining_neighbours)) = stack.last_mut() {
                let Some(target) = remaining_neighbours.next().map(|&target| target as usize) else {
                    stack.pop();
                    if let Some(parent_edge) = forest.parent_edges[source] {
                        forest.propagate_lowpoints(parent_edge);
                    }
                    continue;
                };
                let height = heights[source];
                if heights[target] == UNVISITED {
                    heights[target] = height + 1;
                    forest.parent_edges[target] = Some(forest.add_edge(source, target, height, height));
                    stack.push((target, neighbours.get(target).iter()));
                } else if heights[target] + 1 < height {
                    let back_edge = forest.add_edge(source, target, height, heights[target]);
                    forest.propagate_lowpoints(back_edge);
                }
            }
        }
        for outgoing in &mut forest.outgoing {
            outgoing.sort_by_key(|&edge| forest.edges[edge].nesting_depth());
        }
        forest
    }

    fn add_edge(&mut self, source: usize, target: usize, source_height: usize, lowpoint: usize) -> EdgeIndex {
        let edge = self.edges.len();
        self.edges.push(OrientedEdge {
            source,
            target,
            source_height,
            lowpoint,
            second_lowpoint: source_height,
        });
        self.outgoing[source].push(edge);
        edge
    }

    fn is_tree_edge(&self, edge: EdgeIndex) -> bool {
        self.parent_edges[self.edges[edge].target] == Some(edge)
    }

    /// Merges the lowpoints of `edge` into those of its source's parent edge.
    fn propagate_lowpoints(&mut self, edge: EdgeIndex) {
        let OrientedEdge { source, lowpoint, second_lowpoint, .. } = self.edges[edge];
        let Some(parent_edge) = self.parent_edges[source] else { return };
        let parent = &mut self.edges[parent_edge];
        let heights = [parent.lowpoint, parent.second_lowpoint, lowpoint, second_lowpoint];
        parent.lowpoint = parent.lowpoint.min(lowpoint);
        parent.second_lowpoint = heights
            .into_iter()
            .filter(|&height| height > parent.lowpoint)
            .fold(parent.source_height, usize::min);
    }

    /// Enters each edge, traverses its subtree if it is a tree edge, and exits it.
    fn traverse(&self) -> impl Iterator<Item = Event> {
        let roots = (0..self.outgoing.len()).filter(|&vertex| self.parent_edges[vertex].is_none());
        let mut stack =
            Vec::from_iter(roots.flat_map(|root| &self.outgoing[root]).rev().copied().map(Event::Enter));
        std::iter::from_fn(move || {
            let event = stack.pop()?;
            if let Event::Enter(edge) = event {
                stack.push(Event::Exit(edge));
                if self.is_tree_edge(edge) {
                    stack.extend(
                        self.outgoing[self.edges[edge].target].iter().rev().copied().map(Event::Enter),
                    );
                }
            }
            Some(event)
        })
    }
}

/// Back edges that must be on the same side, as a list from `high` to `low` through `SideSolver::references`.
#[derive(Clone, Copy)]
struct Interval {
    low: EdgeIndex,
    high: EdgeIndex,
}

/// A left and a right interval that must be on opposite sides.
type ConflictPair = [Option<Interval>; 2];

struct SideSolver<'a> {
    edges: &'a [OrientedEdge],
    conflict_pairs: Vec<ConflictPair>,
    /// Each edge is on the same side as its reference, or on the right if it has none, unless `is_flipped`.
    references: Vec<Option<EdgeIndex>>,
    is_flipped: Vec<bool>,
}

impl<'a> SideSolver<'a> {
    /// Whether each edge is on the left, or `None` if the constraints are contradictory.
    fn assign_sides(forest: &'a DfsForest) -> Option<Vec<bool>> {
        let edge_count = forest.edges.len();
        let mut solver = Self {
            edges: &forest.edges,
            conflict_pairs: Vec::new(),
            references: vec![None; edge_count],
            is_flipped: vec![false; edge_count],
        };
        let mut stack_bottoms = vec![0; edge_count];
        let mut lowpoint_edges = Vec::from_iter(0..edge_count);
        for event in forest.traverse() {
            match event {
                Event::Enter(edge) => stack_bottoms[edge] = solver.conflict_pairs.len(),
                Event::Exit(edge) => {
                    if forest.is_tree_edge(edge) {
                        solver.trim_back_edges(edge);
                    } else {
                        solver.conflict_pairs.push([None, Some(Interval { low: edge, high: edge })]);
                    }
                    let OrientedEdge { source, source_height, lowpoint, .. } = forest.edges[edge];
                    if let Some(parent_edge) = forest.parent_edges[source]
                        && lowpoint < source_height
                    {
                        if forest.outgoing[source][0] == edge {
                            lowpoint_edges[parent_edge] = lowpoint_edges[edge];
                        } else {
                            solver.add_constraints(edge, lowpoint_edges[parent_edge], stack_bottoms[edge])?;
                        }
                    }
                }
            }
        }

        for edge in 0..edge_count {
            let chain = Vec::from_iter(std::iter::successors(Some(edge), |&edge| solver.references[edge]));
            for &[edge, reference] in chain.array_windows().rev() {
                solver.is_flipped[edge] ^= solver.is_flipped[reference];
                solver.references[edge] = None;
            }
        }
        Some(solver.is_flipped)
    }

    /// Puts `lower` below `upper`, on the same side.
    fn merge_intervals(&mut self, upper: Option<Interval>, lower: Option<Interval>) -> Option<Interval> {
        let (Some(upper), Some(lower)) = (upper, lower) else { return upper.or(lower) };
        self.references[upper.low] = Some(lower.high);
        Some(Interval { low: lower.low, high: upper.high })
    }

    /// Puts the return edges of `edge`, which are on the stack from `stack_bottom`, on one side, and those of its
    /// earlier siblings that interlace them on the other. `lowpoint_edge` is the lowest return edge of the parent edge.
    /// Returns `None` if that is impossible.
    fn add_constraints(
        &mut self,
        edge: EdgeIndex,
        lowpoint_edge: EdgeIndex,
        stack_bottom: usize,
    ) -> Option<()> {
        let edges = self.edges;
        let mut left = None;
        let mut right = None;
        for [first, second] in self.conflict_pairs.split_off(stack_bottom).into_iter().rev() {
            let interval = first.xor(second)?;
            if edges[interval.low].lowpoint > edges[lowpoint_edge].lowpoint {
                right = self.merge_intervals(right, Some(interval));
            } else {
                self.references[interval.low] = Some(lowpoint_edge);
            }
        }
        let conflicts = |interval: Option<Interval>| {
            interval.is_some_and(|interval| edges[interval.high].lowpoint > edges[edge].lowpoint)
        };
        while let Some([first, second]) =
            self.conflict_pairs.pop_if(|pair| pair.iter().copied().any(conflicts))
        {
            let [conflicting, other] = if conflicts(first) { [first, second] } else { [second, first] };
            if conflicts(other) {
                return None;
            }
            right = self.merge_intervals(right, other);
            left = self.merge_intervals(left, conflicting);
        }
        if left.is_some() || right.is_some() {
            self.conflict_pairs.push([left, right]);
        }
        Some(())
    }

    /// Removes the back edges that return to the source of `tree_edge`.
    fn trim_back_edges(&mut self, tree_edge: EdgeIndex) {
        let edges = self.edges;
        let OrientedEdge { source, source_height, lowpoint, .. } = edges[tree_edge];
        let min_lowpoint =
            |pair: &ConflictPair| pair.iter().flatten().map(|interval| edges[interval.low].lowpoint).min();
        while let Some([left, _]) =
            self.conflict_pairs.pop_if(|pair| min_lowpoint(pair) == Some(source_height))
        {
            if let Some(left) = left {
                self.is_flipped[left.low] = true;
            }
        }
        let Some(pair) = self.conflict_pairs.last_mut() else { return };
        for side in 0..2 {
            let Some(Interval { low, high }) = pair[side] else { continue };
            let mut members = std::iter::successors(Some(high), |&edge| self.references[edge]);
            pair[side] =
                members.find(|&edge| edges[edge].target != source).map(|high| Interval { low, high });
            if pair[side].is_none() {
                self.references[low] = pair[1 - side].map(|opposite| opposite.low);
                self.is_flipped[low] = true;
            }
        }
        if lowpoint < source_height {
            let highest_edges = pair.iter().flatten().map(|interval| interval.high);
            self.references[tree_edge] = highest_edges.max_by_key(|&edge| edges[edge].lowpoint);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::prelude::*;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    fn count_faces(embedding: &CsrLists) -> usize {
        let mut unvisited_darts = BTreeSet::new();
        for (source, rotation) in (0..).zip(embedding.iter()) {
            unvisited_darts.extend(rotation.iter().map(|&target| [source, target]));
        }
        let mut face_count = 0;
        while let Some(&(mut dart)) = unvisited_darts.first() {
            while unvisited_darts.remove(&dart) {
                let [source, target] = dart;
                let rotation = embedding.get(target as usize);
                let index = rotation.iter().position(|&neighbour| neighbour == source).unwrap();
                dart = [target, rotation[(index + 1) % rotation.len()]];
            }
            face_count += 1;
        }
        face_count
    }

    /// Adds every edge that keeps the graph planar, in random order. Only correct verdicts end in a triangulation, and
    /// only a correct embedding satisfies Euler's formula.
    #[test]
    fn find_embedding_accepts_exactly_the_planar_graphs() {
        for seed in 0..60 {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let vertex_count = 5 + seed as u32 % 20;
            let mut edges: Vec<_> = (1..vertex_count).map(|b| [rng.random_range(0..b), b]).collect();
            let mut candidates: Vec<_> =
                (0..vertex_count).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
            candidates.retain(|edge| !edges.contains(edge));
            candidates.shuffle(rng);
            for edge in candidates {
                edges.push(edge);
                edges.shuffle(rng);
                let arcs = edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
                match find_embedding(&CsrLists::from_pairs(vertex_count as usize, arcs)) {
                    Some(embedding) => {
                        assert_eq!(
                            vertex_count as usize + count_faces(&embedding),
                            edges.len() + 2,
                            "{edges:?}"
                        )
                    }
                    None => edges.retain(|&other| other != edge),
                }
            }
            assert_eq!(edges.len() as u32, 3 * vertex_count - 6);
        }
    }
}
