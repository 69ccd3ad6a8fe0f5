//! Boards that are large enough to be swept along diagonals.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use plugdp::{Board, Goal, Settings, forest, matching, tiling, tree};

fn settings_for_threads(thread_count: usize) -> Settings {
    Settings { threads: NonZeroUsize::new(thread_count), ..Settings::default() }
}

#[test]
fn count_does_not_depend_on_the_threads_that_share_a_group() {
    let [serial, parallel] = [1, 3].map(|thread_count| {
        forest(Board::new(11, 11)).settings(settings_for_threads(thread_count)).count().unwrap()
    });
    assert_eq!(serial, parallel);
}

#[test]
fn heat_has_the_symmetry_of_the_board_and_the_edge_count_of_a_spanning_tree() {
    let heat = tree(Board::new(10, 10)).cover().heat().unwrap().unwrap();
    assert!((heat.edges.iter().map(|(_, marginal)| marginal).sum::<f64>() - 99.0).abs() < 1e-6);
    for ([a, b], marginal) in &heat.edges {
        let mirrored = [a, b].map(|cell| (9 - cell.row, cell.col).into());
        let (_, expected) =
            heat.edges.iter().find(|(edge, _)| mirrored.iter().all(|cell| edge.contains(cell))).unwrap();
        assert!((marginal - expected).abs() < 1e-6, "edge = {a} {b}");
    }
}

#[test]
fn sample_returns_tilings_that_cover_the_board() {
    for sample in tiling(Board::new(20, 20)).sample(3, 1).unwrap() {
        assert_eq!(sample.tiles.len(), 200);
        assert_eq!(BTreeSet::from_iter(sample.tiles.iter().flatten()).len(), 400);
    }
}

#[test]
fn best_finds_a_perfect_matching() {
    let best = matching(Board::new(18, 18)).best(Goal::Max, 1).unwrap().unwrap();
    let edges = &best.solutions[0].edges;
    assert_eq!(edges.len(), 162);
    assert_eq!(BTreeSet::from_iter(edges.iter().flatten()).len(), 324);
}
