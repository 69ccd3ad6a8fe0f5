"""`bool(problem)` and `solution in problem`."""

import plugdp
import pytest


def test_bool_is_whether_a_solution_exists():
    assert plugdp.cycle("4x4", cover=True)
    assert not plugdp.cycle("5x5", cover=True)
    assert not plugdp.cycle("1x9")
    assert plugdp.matching("1x1")


def test_bool_is_true_for_a_multiple_of_the_modulus():
    # A star with 31 leaves has 2^31 - 1 non-empty edge sets.
    assert plugdp.forest([(0, leaf) for leaf in range(1, 32)], min_size=1)


def test_contains_does_not_list_the_solutions():
    problem = plugdp.cycle("10x10", cover=True)
    assert problem.sample(seed=1)[0] in problem
    assert "a cycle" not in problem


WHEEL = [(0, 1), (1, 2), (2, 3), (3, 0), (0, 4), (1, 4), (2, 4), (0, 1)]
FAMILIES = [
    "cycle",
    "loops",
    "path",
    "tiling",
    "matching",
    "independent",
    "tree",
    "forest",
    "connected",
    "region",
]


def assert_contains_matches_listing(problem, candidates):
    solutions = set(problem)
    for candidate in candidates:
        assert (candidate in problem) == (candidate in solutions), (problem, candidate.cells, candidate.edges)


@pytest.mark.parametrize(("board", "cell"), [("2x3", (0, 1)), (WHEEL, 4)])
def test_contains_matches_listing_across_families(board, cell):
    candidates = [
        solution for family in FAMILIES for solution in plugdp.Problem(family, board).sample(4, seed=1)
    ]
    for family in FAMILIES:
        for options in ({}, {"cover": True}, {"require": [cell]}, {"min_size": 2, "max_size": 3}):
            assert_contains_matches_listing(plugdp.Problem(family, board, **options), candidates)


def test_contains_respects_every_option():
    paths = list(plugdp.path("2x3", min_size=0))
    for board in ("S..\n..E", ".#.\n..o", [[1, 2, 3, 4], [5, 6, 7, 8]], "2x2", [("a", "b")]):
        assert_contains_matches_listing(plugdp.path(board), paths)
    assert_contains_matches_listing(plugdp.path("2x3", start=(0, 1), end=(0, 1)), paths)
    assert_contains_matches_listing(plugdp.links("A.A\n..."), paths)
    assert_contains_matches_listing(plugdp.links("A.A\nB.B"), paths)
    assert_contains_matches_listing(plugdp.loops("4x4", no_nesting=True), plugdp.loops("4x4", cover=True))
    assert_contains_matches_listing(plugdp.loops("4x4", loops=2), plugdp.loops("4x4", cover=True))
    tilings = list(plugdp.tiling("2x3", tiles=["domino", "l-tromino", "2x2"]))
    assert_contains_matches_listing(plugdp.tiling("2x3", tiles=["domino", "2x2"]), tilings)


def test_contains_sweeps_only_the_solution():
    cycle = plugdp.cycle("10x10", cover=True).sample(seed=1)[0]
    assert cycle in plugdp.cycle("60x60")
    assert cycle not in plugdp.cycle("60x60", require=[(10, 10)])
