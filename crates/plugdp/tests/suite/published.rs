//! Counts that others have published, each with its source.

use plugdp::{Board, Place, Problem, Wrap};

/// Columns: what is counted, lattice, size in cells, value, source.
const VALUES: &str = include_str!("../data/published.tsv");

fn build_problem(kind: &str, lattice: &str, size: &str) -> Problem {
    let board: Board = size.parse().unwrap();
    let board = match lattice {
        "cylinder" => board.wrap(Wrap::Cols),
        "torus" => board.wrap(Wrap::Both),
        "grid" | "box" => board,
        name => board.lattice(name.parse().unwrap()),
    };
    let from_corner = |board| plugdp::path(board).start(Place::TopLeft);
    match kind {
        "cycle" => plugdp::cycle(board),
        "ham-cycle" => plugdp::cycle(board).cover(),
        "two-factor" => plugdp::loops(board).cover(),
        "corner-path" => from_corner(board).end(Place::BottomRight),
        "ham-path" => plugdp::path(board).cover(),
        "ham-path-opposite" => from_corner(board).end(Place::BottomRight).cover(),
        "ham-path-adjacent" => from_corner(board).end(Place::BottomLeft).cover(),
        "ham-path-from-corner" => from_corner(board).cover(),
        "matching" => plugdp::matching(board),
        "perfect-matching" => plugdp::tiling(board),
        "independent-set" => plugdp::independent(board),
        "spanning-tree" => plugdp::tree(board).cover(),
        "spanning-forest" => plugdp::forest(board),
        "connected-spanning" => plugdp::connected(board),
        "connected-induced" => plugdp::region(board),
        tiles => plugdp::tiling(board).tiles(tiles.strip_prefix("tiling-").unwrap().parse().unwrap()),
    }
}

#[test]
fn count_matches_published_values() {
    let rows: Vec<Vec<&str>> =
        VALUES.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() > 40);
    for row in rows {
        let problem = build_problem(row[0], row[1], row[2]);
        assert_eq!(problem.count().unwrap().to_string(), row[3], "{row:?}");
        // A solver may have replaced the sweep.
        if matches!(row[..2], ["perfect-matching" | "spanning-tree", "grid"]) {
            let swept = problem.settings(crate::settings_for_sweep(plugdp::Sweep::Block));
            assert_eq!(swept.count().unwrap().to_string(), row[3], "{row:?}");
        }
    }
}
