//! Every family, on random small boards of every lattice and on multigraphs, against the naive count.

use std::sync::LazyLock;

use plugdp::{Cache, Family, Goal, Lattice, Settings};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::case::Case;
use crate::{list_sweeps, naive, settings_for_sweep};

const CASE_COUNT: u64 = 100;

/// All cases share it, so each runs against entries that other families and boards inserted.
pub static CACHE: LazyLock<Cache> = LazyLock::new(Cache::default);

/// Checks one case with every sweep and counting query, and returns its count.
fn check_case(case: &Case) -> u64 {
    let by_size = naive::count_by_size(case);
    let count: u64 = by_size.values().sum();
    let sweeps = list_sweeps(case.family, &case.to_problem());
    for settings in sweeps.iter().copied().map(settings_for_sweep).chain([Settings::default()]) {
        let sweep = settings.sweep;
        let problem = case.to_problem().settings(settings);
        assert_eq!(problem.count(), Ok(count.into()), "{sweep:?} on {case:?}");
        assert_eq!(problem.count_mod(6), Ok(count % 6), "{sweep:?} on {case:?}");
        let expected = by_size.iter().map(|(&size, &count)| (size, count.into())).collect();
        assert_eq!(problem.count_by_size(), Ok(expected), "{sweep:?} on {case:?}");
        assert_eq!(problem.count_by_size_mod(1 << 63).as_ref(), Ok(&by_size), "{sweep:?} on {case:?}");
    }
    let cached = case.to_problem().settings(settings_for_sweep(sweeps[0])).cache(&CACHE);
    assert_eq!(cached.count(), Ok(count.into()), "cached {case:?}");
    for (goal, size) in [(Goal::Min, by_size.keys().min()), (Goal::Max, by_size.keys().max())] {
        assert_eq!(cached.optimum(goal), Ok(size.map(|&size| (size as i64).into())), "cached {case:?}");
    }
    count
}

fn check_random_cases(family: Family, max_edges: usize) {
    for (_, lattice) in Lattice::NAMES {
        let cases = (0..CASE_COUNT)
            .map(|seed| Case::random(&mut ChaCha8Rng::seed_from_u64(seed), family, lattice, max_edges));
        let solvable_count = cases.filter(|case| check_case(case) > 0).count();
        assert!(solvable_count >= 5, "only {solvable_count} cases on {lattice:?} have a solution");
    }
    let graphs = (0..3 * CASE_COUNT)
        .map(|seed| Case::random_graph(&mut ChaCha8Rng::seed_from_u64(seed), family, max_edges.min(16)));
    assert!(graphs.filter(|case| check_case(case) > 0).count() >= 30);
}

macro_rules! families {
    ($($name:ident: $family:ident, $max_edges:literal;)*) => {$(
        #[test]
        fn $name() {
            check_random_cases(Family::$family, $max_edges);
        }
    )*};
}

families! {
    cycles: Cycle, 25;
    loops: Loops, 25;
    paths: Path, 22;
    links: Links, 22;
    tilings: Tiling, 34;
    matchings: Matching, 28;
    independent_sets: Independent, 28;
    trees: Tree, 15;
    forests: Forest, 15;
    connecting_sets: Connected, 15;
    regions: Region, 28;
    cell_sets: Cells, 20;
    edge_sets: Edges, 13;
    partitions: Partition, 13;
}

#[test]
fn no_nesting_excludes_nested_loops() {
    // Random small boards are too small to nest. These are just large enough, with corners cut to keep them quick.
    let boards = [
        (Lattice::Square, (4, 5, 1), vec![]),
        (Lattice::Triangular, (4, 4, 1), vec![(0, 3, 0), (3, 0, 0)]),
        (Lattice::Hex, (4, 4, 1), vec![(3, 0, 0)]),
    ];
    for (lattice, sides, blocked) in boards {
        let mut case = Case::plain(Family::Loops, lattice, sides);
        case.blocked = case.cells.extract_if(.., |cell| blocked.contains(cell)).collect();
        for loops in [None, Some(2), Some(3)] {
            let [all, unnested] =
                [false, true].map(|no_nesting| check_case(&Case { loops, no_nesting, ..case.clone() }));
            assert!(unnested < all || loops == Some(3), "nothing nests on {lattice:?}");
        }
    }
}
