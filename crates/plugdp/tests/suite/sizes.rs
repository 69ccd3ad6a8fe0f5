//! Counts by size, bounds on the size, and the reasons for a count of 0.

use plugdp::{
    BigUint, Board, Lattice, Problem, Sweep, cycle, independent, links, matching, path, tiling, tree,
};

use crate::{corner_paths, parse_board, settings_for_sweep};

fn list_counts_by_size(problem: Problem) -> Vec<(usize, u64)> {
    problem
        .count_by_size()
        .unwrap()
        .into_iter()
        .map(|(size, count)| (size, count.try_into().unwrap()))
        .collect()
}

#[test]
fn count_by_size_matches_known_distributions() {
    let kings = [1, 36, 520, 3920, 16834, 42368, 62266, 51504, 21792, 3600];
    assert_eq!(
        list_counts_by_size(independent(Board::new(6, 6).lattice(Lattice::King))),
        Vec::from_iter((0..).zip(kings))
    );
    let paths = [70, 224, 510, 956, 1586, 2224, 2106, 732, 104];
    assert_eq!(list_counts_by_size(corner_paths(5)), Vec::from_iter((8..).step_by(2).zip(paths)));
}

#[test]
fn size_bounds_match_the_distribution_above_64_bits() {
    let problem = corner_paths(11);
    let by_size = problem.count_by_size().unwrap();
    assert_eq!(by_size.values().sum::<BigUint>(), problem.count().unwrap());
    for (min, max) in [(0, 24), (23, 500), (50, 70), (117, 500), (22, 118)] {
        let expected: BigUint = by_size.range(min..=max).map(|(_, count)| count).sum();
        assert_eq!(problem.clone().min_size(min).max_size(max).count(), Ok(expected), "{min} to {max}");
    }
}

#[test]
fn max_size_makes_wide_boards_tractable() {
    // The shortest paths are the choices of 29 steps down among 58.
    assert_eq!(corner_paths(30).max_size(58).count(), Ok(30_067_266_499_541_040_u64.into()));
    let small_cycles = cycle(Board::new(40, 40)).max_size(6).settings(settings_for_sweep(Sweep::Hashed));
    assert_eq!(list_counts_by_size(small_cycles), [(4, 39 * 39), (6, 2 * 39 * 38)]);
    assert_eq!(list_counts_by_size(independent(Board::new(60, 60)).max_size(1)), [(0, 1), (1, 3600)]);
}

#[test]
fn obstacle_detects_infeasibility_without_a_sweep() {
    // None of the large boards could be swept.
    let tiles = |names: &str| names.parse().unwrap();
    let reasons = [
        (path(Board::new(7, 7)).cover().start((3, 0)).end((3, 6)), "colour balance"),
        (cycle(Board::new(99, 99)).cover(), "needs 4901 cells of one colour, but its 4900 of the other"),
        (tiling(Board::new(80, 80).block((0, 0)).block((79, 79))), "colour balance"),
        (tiling(Board::new(100, 100)).tiles(tiles("tromino")), "area: the board has 10000 open cells"),
        (
            matching(parse_board("...#.\n###..")).cover(),
            "area: the component that contains 0,0 has 3 open cells",
        ),
        (tiling(parse_board("..#.\n..#.\n###.\n###.")).tiles(tiles("2x2")), "no tile fits over 0,3"),
        (cycle(parse_board("..#.\n..##")).cover(), "the required cell 0,3 is cut off"),
        (cycle(parse_board("...\n..#")).cover(), "0,2 is a dead end"),
        (tree(parse_board("o.#.o")), "0,0 and 0,4 are cut off from each other"),
        (links(parse_board("..#..")).pair((0, 0), (0, 4)), "cut off from each other"),
        (independent(parse_board("oo")), "are neighbours"),
        (corner_paths(50).max_size(97), "no solution is smaller than 98"),
        (tree(Board::new(90, 90)).min_size(8100), "no solution is larger than 8099"),
    ];
    for (problem, reason) in reasons {
        assert_eq!(problem.count(), Ok(BigUint::ZERO));
        let actual = problem.obstacle().unwrap().unwrap();
        assert!(actual.contains(reason), "{actual}");
    }
    assert_eq!(cycle(Board::new(4, 4)).cover().obstacle(), Ok(None));
}

#[test]
fn count_by_size_mod_includes_sizes_with_residue_zero() {
    let problems = [
        cycle(Board::new(4, 20)),
        cycle(Board::new(4, 20)).min_size(70),
        cycle(Board::new(5, 5)).min_size(7).max_size(12),
        cycle(Board::new(4, 4)).cover(),
        cycle(Board::new(3, 3)).cover(),
        corner_paths(12).max_size(24),
        path(Board::new(6, 6)).start((0, 0)).max_size(4),
        independent(Board::new(4, 4)),
    ];
    for (index, problem) in problems.into_iter().enumerate() {
        let counts = problem.count_by_size().unwrap();
        for (modulus, sweep) in [(1, Sweep::Block), (2, Sweep::Block), (2, Sweep::Hashed), (3, Sweep::Hashed)]
        {
            let expected =
                counts.iter().map(|(&size, count)| (size, u64::try_from(count % modulus).unwrap()));
            let actual =
                problem.clone().settings(settings_for_sweep(sweep)).count_by_size_mod(modulus).unwrap();
            assert_eq!(Vec::from_iter(actual), Vec::from_iter(expected), "problem {index} modulo {modulus}");
        }
    }
}
