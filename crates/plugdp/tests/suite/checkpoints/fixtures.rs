//! The counts whose checkpoints are in `data/version-1`, as `NAME.SWEEP.checkpoint`.
//!
//! Commit 02f4c2e saved each when it was cancelled at 30% of its progress. Never regenerate these files: they
//! test that later releases read what that one wrote.

use plugdp::{Board, Graph, Lattice, Place, Problem, Result, Share};

#[derive(Clone, Copy)]
pub enum Query {
    Count,
    CountMod(u64),
    BySize,
    BySizeMod(u64),
    /// The part of this index, from 1, among `PART_COUNT`.
    Part(usize),
}

pub const PART_COUNT: usize = 2;

impl Query {
    /// Returns the answer as text, so that all queries have one result type.
    pub fn run(self, problem: &Problem) -> Result<String> {
        Ok(match self {
            Self::Count => problem.count()?.to_string(),
            Self::CountMod(modulus) => problem.count_mod(modulus)?.to_string(),
            Self::BySize => format!("{:?}", problem.count_by_size()?),
            Self::BySizeMod(modulus) => format!("{:?}", problem.count_by_size_mod(modulus)?),
            Self::Part(index) => {
                let share = Share { index, of: PART_COUNT, residue_bits: 32, by_size: true };
                problem.count_part(share)?.to_string()
            }
        })
    }
}

/// The problem of the `part-N` fixtures and of `loops.parts`.
pub fn build_partitioned_problem() -> Problem {
    plugdp::loops(Board::new(4, 12))
}

/// The generalized Petersen graph GP(15, 2), which is not planar.
fn build_petersen_graph() -> Board {
    let edges = (0..15).flat_map(|i| [(i, (i + 1) % 15), (i, 15 + i), (15 + i, 15 + (i + 2) % 15)]);
    Graph::from_edges(edges).into()
}

pub fn list_fixtures() -> Vec<(&'static str, Problem, Query)> {
    let corner_paths = plugdp::path(Board::new(4, 12)).start(Place::TopLeft).end(Place::BottomRight);
    let links = plugdp::links(Board::new(5, 12)).pair((0, 0), (4, 10)).pair((0, 3), (3, 11));
    let trominoes = plugdp::tiling(Board::new(4, 9)).tiles("tromino".parse().unwrap());
    vec![
        ("cycle", plugdp::cycle(Board::new(6, 13)).cover(), Query::Count),
        ("cycle-hex", plugdp::cycle(Board::new(4, 14).lattice(Lattice::Hex)), Query::Count),
        ("cycle-graph", plugdp::cycle(build_petersen_graph()), Query::Count),
        ("loops", plugdp::loops(Board::new(5, 12)).loops(2), Query::CountMod(1_000_003)),
        ("path", corner_paths, Query::BySize),
        ("path-free-ends", plugdp::path(Board::new(4, 14)), Query::CountMod((1 << 61) - 1)),
        ("links", links, Query::Count),
        ("tiling", trominoes, Query::Count),
        ("matching", plugdp::matching(Board::new(4, 12)), Query::BySizeMod(1_000_003)),
        ("independent", plugdp::independent(Board::new(5, 12)), Query::BySize),
        ("tree", plugdp::tree(Board::new(4, 14)), Query::CountMod(998_244_353)),
        // The totals exceed one limb before this sweep is cancelled.
        ("forest", plugdp::forest(Board::new(4, 40).block((1, 3))), Query::Count),
        ("connected", plugdp::connected(Board::new(4, 14)), Query::Count),
        ("region", plugdp::region(Board::new(3, 14)), Query::BySize),
        ("part-1", build_partitioned_problem(), Query::Part(1)),
        ("part-2", build_partitioned_problem(), Query::Part(2)),
    ]
}
