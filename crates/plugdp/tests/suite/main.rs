//! The library's tests, through its public interface only. One binary, so that it is linked once.

mod algebraic_solvers;
mod brute_force;
mod case;
mod checkpoints;
mod clusters;
mod colorings;
mod combinations;
mod components;
mod constraints;
mod corner_cases;
mod custom;
mod determinants;
mod diagonals;
mod factors;
mod forecasts;
#[cfg(feature = "gpu")]
mod gpu;
mod graphs;
mod importance;
mod induced_links;
mod invariance;
mod joins;
mod limits;
mod many_pairs;
mod naive;
mod parse;
mod path_solvers;
mod pictures;
mod plugs;
mod published;
mod reliability;
mod residues;
mod routes;
mod searches;
mod sizes;
mod solution_components;
mod solutions;
mod solutions_at_scale;
mod statistics;
mod strips;
mod symmetry;
mod tiles;
mod traces;

use std::path::PathBuf;

use plugdp::{Board, Cause, Family, Lattice, Parameter, Place, Problem, Settings, Sweep};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use case::Case;

fn parse_board(text: &str) -> Board {
    Board::parse(text).unwrap()
}

fn settings_for_sweep(sweep: Sweep) -> Settings {
    Settings { sweep: Some(sweep), ..Settings::default() }
}

fn corner_paths(side: usize) -> Problem {
    plugdp::path(Board::new(side, side)).start(Place::TopLeft).end(Place::BottomRight)
}

/// The families whose solutions are determined by the cells and edges that they use.
fn list_uncolored_families() -> impl Iterator<Item = Family> + Clone {
    Family::NAMES.iter().map(|&(_, family)| family).filter(|&family| family != Family::Coloring)
}

/// Those among them that both sweeps support.
fn list_block_families() -> impl Iterator<Item = Family> + Clone {
    list_uncolored_families().filter(|&family| family != Family::Partition)
}

/// The linear sweeps that support `family`.
fn list_linear_sweeps(family: Family) -> Vec<Sweep> {
    let has_blocks = list_block_families().any(|other| other == family);
    has_blocks.then_some(Sweep::Block).into_iter().chain([Sweep::Hashed]).collect()
}

/// The joined sweep, unless it rejects `problem`.
fn find_joined_sweep(problem: &Problem) -> Option<Sweep> {
    match problem.clone().settings(settings_for_sweep(Sweep::Joined)).order() {
        Err(error) if error.cause() == Cause::InapplicableOption(Parameter::Sweep) => None,
        _ => Some(Sweep::Joined),
    }
}

/// The sweeps that support `problem`, which is of `family`.
fn list_sweeps(family: Family, problem: &Problem) -> Vec<Sweep> {
    list_linear_sweeps(family).into_iter().chain(find_joined_sweep(problem)).collect()
}

/// A few small cases of every family of the block sweep, on every lattice and on graphs.
fn random_cases(seeds: u64) -> impl Iterator<Item = Case> {
    let of_family = move |family: Family| {
        (0..seeds).flat_map(move |seed| {
            let rng = &mut ChaCha8Rng::seed_from_u64(seed);
            let boards = Lattice::NAMES.map(|(_, lattice)| Case::random(rng, family, lattice, 15));
            boards.into_iter().chain([Case::random_graph(rng, family, 15)])
        })
    };
    list_block_families().flat_map(of_family)
}

/// A path with no file at it.
fn fresh_temp_path(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_file(&path);
    path
}

/// The count, which both sweeps must agree on.
#[track_caller]
fn count_with_both_sweeps(problem: Problem) -> String {
    let [block, hashed] = [Sweep::Block, Sweep::Hashed]
        .map(|sweep| problem.clone().settings(settings_for_sweep(sweep)).count().unwrap());
    assert_eq!(block, hashed, "the sweeps disagree");
    block.to_string()
}
