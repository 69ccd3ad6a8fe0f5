use num_bigint::BigUint;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::{BidirectionalParameters, PathCounter, StopReason};
use crate::error::Message;
use crate::graph::{Hypergraph, Role, Vertex};
use crate::runtime::Runtime;
use crate::runtime::settings::Settings;

type Edge = [Vertex; 2];

fn build_graph(edges: &[Edge]) -> Hypergraph {
    let vertex_count = edges.iter().flatten().fold(2, |count, &vertex| count.max(vertex as usize + 1));
    let mut graph = Hypergraph::new(vec![Role::Optional; vertex_count]);
    for edge in edges {
        graph.add_item(edge);
    }
    graph
}

/// Vertices with the same one of `class_count` random labels are twins, unless parallel edges connect them.
fn generate_edges(rng: &mut ChaCha8Rng, vertex_count: usize, class_count: usize) -> Vec<Edge> {
    let classes = Vec::from_iter((0..vertex_count).map(|_| rng.random_range(0..class_count)));
    let multiplicities =
        Vec::from_iter((0..class_count.pow(2)).map(|_| *[0, 0, 0, 0, 1, 1, 1, 1, 2].choose(rng).unwrap()));
    let mut edges = Vec::new();
    for b in 0..vertex_count {
        for a in 0..b {
            let index = class_count * classes[a].min(classes[b]) + classes[a].max(classes[b]);
            edges.extend(vec![[a as Vertex, b as Vertex]; multiplicities[index]]);
        }
    }
    edges
}

/// Adds 1 to `counts[length]` for `path` and each of its extensions, if it ends at `end` or that is `None`.
fn enumerate_paths(edges: &[Edge], path: &mut Vec<Vertex>, end: Option<Vertex>, counts: &mut [u64]) {
    let last = path[path.len() - 1];
    counts[path.len() - 1] += u64::from(end.is_none_or(|end| end == last));
    if path.len() == counts.len() {
        return;
    }
    for &[a, b] in edges.iter().filter(|edge| edge.contains(&last)) {
        let next = a + b - last;
        if !path.contains(&next) {
            path.push(next);
            enumerate_paths(edges, path, end, counts);
            path.pop();
        }
    }
}

/// Checks every length limit up to `max_edges` against enumeration.
fn check_counts(edges: &[Edge], terminals: &[Vertex], max_edges: usize) {
    let graph = build_graph(edges);
    let mut counts = vec![0; max_edges + 1];
    for start in 0..graph.roles.len() as Vertex {
        if terminals.first().is_none_or(|&terminal| terminal == start) {
            enumerate_paths(edges, &mut vec![start], terminals.get(1).copied(), &mut counts);
        }
    }
    let direction_count = if terminals.is_empty() { 2 } else { 1 };

    let default = BidirectionalParameters::default();
    let recursive = BidirectionalParameters { max_masked_states: 0, min_merged_states: 0, ..default };
    let parallel = BidirectionalParameters { max_masked_states: 5, min_thread_work: 20, ..default };
    let settings = Settings { threads: 3.try_into().ok(), ..Settings::default() };
    let runtime = Runtime::new(&settings, 0, &Message::default);
    for parameters in [default, recursive, parallel] {
        let mut counter = PathCounter::new(&graph, terminals, &runtime, parameters).unwrap();
        for limit in 0..=max_edges {
            let expected = counts[..=limit].iter().skip(1).sum::<u64>() / direction_count;
            assert_eq!(
                counter.count_paths(limit, u64::MAX, &|_| {}),
                Ok(expected.into()),
                "limit = {limit}, terminals = {terminals:?}, {parameters:?}, edges = {edges:?}"
            );
        }
    }
    assert_eq!(runtime.reserved_bytes(), 0);
}

#[test]
fn count_paths_matches_enumeration_on_random_multigraphs() {
    for seed in 0..90 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let vertex_count = rng.random_range(2..9);
        let class_count = *[2, 4, 30].choose(rng).unwrap();
        let edges = generate_edges(rng, vertex_count, class_count);
        check_counts(&edges, &[0, 1][..seed as usize % 3], vertex_count);
    }
}

#[test]
fn count_paths_matches_enumeration_when_multisets_overflow() {
    let mut edges = Vec::from_iter((0..44).map(|vertex| [vertex, (vertex + 1) % 44]));
    edges.extend([[3, 25], [10, 38]]);
    check_counts(&edges, &[], 43);
}

/// OEIS A007764 has 8,512 corner-to-corner paths on 5 by 5 vertices.
#[test]
fn count_paths_matches_the_published_grid_count_with_equal_work_on_any_threads() {
    let edges = Vec::from_iter((0..20).flat_map(|index| {
        let left = index + index / 4;
        [[index, index + 5], [left, left + 1]]
    }));
    let work_by_thread_count = [1, 4].map(|thread_count| {
        let settings = Settings { threads: thread_count.try_into().ok(), ..Settings::default() };
        let runtime = Runtime::new(&settings, 0, &Message::default);
        let parameters = BidirectionalParameters { min_thread_work: 100, ..Default::default() };
        let mut counter = PathCounter::new(&build_graph(&edges), &[0, 24], &runtime, parameters).unwrap();
        assert_eq!(counter.count_paths(24, u64::MAX, &|_| {}), Ok(8512_u32.into()));
        counter.spent_work()
    });
    assert_eq!(work_by_thread_count[0], work_by_thread_count[1]);
}

#[test]
fn count_paths_switches_to_big_integers() {
    let edges = Vec::from_iter((0..700).map(|index| [index / 10, index / 10 + 1]));
    let settings = Settings::default();
    let runtime = Runtime::new(&settings, 0, &Message::default);
    let mut counter = PathCounter::new(&build_graph(&edges), &[0, 70], &runtime, Default::default()).unwrap();
    assert_eq!(counter.count_paths(70, u64::MAX, &|_| {}), Ok(BigUint::from(10_u8).pow(70)));
}

#[test]
fn count_paths_stops_at_the_work_and_memory_limits() {
    let graph = build_graph(&generate_edges(&mut ChaCha8Rng::seed_from_u64(0), 40, 200));
    for (memory, work_budget, expected) in
        [(1 << 30, 1000, StopReason::WorkLimit), (6 << 20, u64::MAX, StopReason::MemoryLimit)]
    {
        let settings = Settings { memory: Some(memory), threads: 4.try_into().ok(), ..Settings::default() };
        let runtime = Runtime::new(&settings, 0, &Message::default);
        let mut counter = PathCounter::new(&graph, &[0, 1], &runtime, Default::default()).unwrap();
        assert_eq!(counter.count_paths(20, work_budget, &|_| {}), Err(expected));
        assert_eq!(runtime.reserved_bytes(), 0);
    }
}
