//! The initial orders of a search: straight sweeps in several directions, and one order for tree-like graphs.
//!
//! Distances from landmark vertices serve as coordinates. On a grid, the distance from one corner gives diagonals,
//! and the sum of the distances from two adjacent corners gives rows.

use std::cmp::Reverse;
use std::iter::once_with;

use foldhash::HashSet;

use super::elimination::find_min_degree_order;
use crate::csr::CsrLists;
use crate::graph::{Vertex, breadth_first_search, compute_distances};

const MAX_LANDMARK_COUNT: usize = 6;
const LANDMARK_SEARCH_ROUNDS: usize = 8;

/// The signs with which the distances from two landmarks are added.
const DIRECTIONS: [[i64; 2]; 3] = [[1, 1], [1, -1], [-1, -1]];

/// Lazily generates orders of a connected graph, the most promising first.
pub fn generate_initial_orders(neighbours: &CsrLists) -> impl Iterator<Item = Vec<Vertex>> {
    let breadth_first = once_with(|| {
        let source = find_farthest_vertex(neighbours, &compute_distances(neighbours, 0));
        breadth_first_search(neighbours, source, &mut vec![u32::MAX; neighbours.len()])
    });
    let min_degree = once_with(|| find_min_degree_order(neighbours)).flatten();
    let straight = once_with(|| generate_straight_orders(compute_landmark_distances(neighbours))).flatten();
    breadth_first.chain(min_degree).chain(straight)
}

/// One order for each direction and each ordered pair of landmarks.
fn generate_straight_orders(landmark_distances: Vec<Vec<u32>>) -> impl Iterator<Item = Vec<Vertex>> {
    let landmark_count = landmark_distances.len();
    let pair_count = landmark_count * landmark_count;
    (0..DIRECTIONS.len() * pair_count).map(move |index| {
        let [first_sign, second_sign] = DIRECTIONS[index / pair_count];
        let first = &landmark_distances[index % pair_count / landmark_count];
        let second = &landmark_distances[index % landmark_count];
        let tie_breaker = &landmark_distances[(index + 1) % landmark_count];
        let mut order = Vec::from_iter(0..first.len() as Vertex);
        order.sort_by_cached_key(|&vertex| {
            let vertex = vertex as usize;
            let coordinate = first_sign * i64::from(first[vertex]) + second_sign * i64::from(second[vertex]);
            (coordinate, first[vertex], tie_breaker[vertex])
        });
        order
    })
}

/// The distances from each landmark. Landmarks are the ends of double sweeps from well-separated seed vertices.
fn compute_landmark_distances(neighbours: &CsrLists) -> Vec<Vec<u32>> {
    let mut landmarks = Vec::new();
    let mut nearest_seed_distances = compute_distances(neighbours, 0);
    for _ in 0..LANDMARK_SEARCH_ROUNDS {
        let seed = find_farthest_vertex(neighbours, &nearest_seed_distances);
        let seed_distances = compute_distances(neighbours, seed);
        let landmark = find_farthest_vertex(neighbours, &seed_distances);
        landmarks
            .extend([landmark, find_farthest_vertex(neighbours, &compute_distances(neighbours, landmark))]);
        for (nearest, distance) in nearest_seed_distances.iter_mut().zip(seed_distances) {
            *nearest = distance.min(*nearest);
        }
    }
    let mut seen = HashSet::default();
    landmarks.retain(|&landmark| seen.insert(landmark));
    landmarks
        .into_iter()
        .take(MAX_LANDMARK_COUNT)
        .map(|landmark| compute_distances(neighbours, landmark))
        .collect()
}

/// Breaks ties by minimum degree, which selects a corner of a grid.
fn find_farthest_vertex(neighbours: &CsrLists, distances: &[u32]) -> Vertex {
    (0..neighbours.len())
        .max_by_key(|&vertex| (distances[vertex], Reverse(neighbours.get(vertex).len())))
        .unwrap_or(0) as Vertex
}
