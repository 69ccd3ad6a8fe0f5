"""Conversion of inputs and results."""

import copy
import itertools
import json
import math
import pickle
import subprocess
import sys
import xml.etree.ElementTree as ET
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import plugdp
import pytest
from plugdp import Board

MAP_WITH_HOLES = """
............
............
..##........
..##....##..
............
............
.....##.....
............
..#.........
..#.....##..
........##..
............
"""


def test_count_and_sample_on_a_map():
    cycles = plugdp.cycle(MAP_WITH_HOLES, cover=True)
    assert cycles.count() == 66022194006
    assert [len(cycle.edges) for cycle in cycles.sample(3, seed=1)] == [MAP_WITH_HOLES.count(".")] * 3


def test_all_representations_of_a_board_are_equivalent(tmp_path):
    file = tmp_path / "map.txt"
    file.write_bytes(b"##..\r\n....\r\n....\r\n....\r\n")
    blocked_mask = np.zeros((4, 4), dtype=int)
    blocked_mask[0, :2] = 1
    lines = file.read_text().split()
    boards = [
        file,
        str(file),
        file.read_text(),
        Board.read(file),
        Board.parse("**..\n....\n....\n....", blocked="*"),
        lines,
        file.read_text().splitlines(keepends=True),
        Board.from_rows(blocked_mask.astype(float), blocked=np.True_),
        [list(line) for line in lines],
        Board.from_rows(blocked_mask, blocked=1),
        Board.from_rows(blocked_mask == 1, blocked=True),
        np.where(blocked_mask, np.nan, 2.5),
        [[None if is_blocked else 7 for is_blocked in row] for row in blocked_mask],
    ]
    assert [plugdp.cycle(board, cover=True).count() for board in boards] == [2] * len(boards)
    assert plugdp.cycle(blocked_mask, blocked=1, cover=True).count() == 2
    assert {plugdp.cycle(size).count() for size in ["3x4", (3, 4), Board.sized(3, 4)]} == {40}


def test_rows_supply_integer_and_float_weights():
    assert plugdp.path([[2, 3, 9, 1]], start=(0, 0)).best(max=True).weight == 15
    assert plugdp.independent([[2, 2], [5, 1], [1, 3]], format="grid").optimum(max=True) == 10
    assert plugdp.independent([[4], [9], [4]]).optimum(max=True) == 9
    weights = np.random.default_rng(0).normal(size=(5, 5)) * 100
    best = plugdp.region(weights).best(max=True).solutions[0]
    assert math.isclose(best.weight, sum(weights[cell] for cell in best.cells), rel_tol=1e-13)


def test_rows_are_distinguished_from_edges_and_maps():
    assert plugdp.region(["10 20 30 40", "50 60 70 80"]).optimum(max=True) == 360
    assert (
        plugdp.cycle([tuple("...")] * 3).count() == plugdp.cycle(nx.grid_2d_graph(3, 3).edges).count() == 13
    )
    assert plugdp.region(Board.from_rows([[1, 2], [2, 3]])).optimum(max=True) == 8
    assert plugdp.cycle([[1 / 3, 100, 200, 300], [1, 2, 3, 4]], blocked=1 / 3).count() == 3
    assert plugdp.region([[np.int64(10**5), 1 / 3, Decimal(2), Fraction(1, 2)]]).optimum(
        min=True
    ) == pytest.approx(1 / 3)
    with pytest.raises(ValueError, match="blocked="):
        plugdp.cycle(np.eye(4))


def test_any_hashable_is_a_vertex():
    a, b, c, d = 1, "1", (0, 1), frozenset("x")
    paths = plugdp.path([(a, b), (b, c), (a, c), (c, d)], start=b, end=d)
    assert {path.cells for path in paths} == {(b, c, d), (b, a, c, d)}
    assert paths.heat().cells == {a: 0.5, b: 1, c: 1, d: 1}
    assert (
        plugdp.cycle(nx.grid_2d_graph(6, 6), require=[(0, 0)]).count()
        == plugdp.cycle("6x6", require=["top-left"]).count()
    )
    assert plugdp.independent(nx.empty_graph(70)).count() == 2**70


def test_edge_ids_distinguish_parallel_edges():
    graph = nx.MultiGraph([(0, 1, {"w": 5}), (0, 1, {"w": 2}), (0, 1, {"w": 3})])
    best = plugdp.cycle(graph, weight="w").best(min=True, top=3)
    assert [(cycle.weight, sorted(cycle.edge_ids)) for cycle in best.solutions] == [
        (5, [1, 2]),
        (7, [0, 1]),
        (8, [0, 2]),
    ]
    assert best.solutions[0].to_networkx().number_of_edges() == 2


def test_every_option_is_passed_to_the_library():
    assert plugdp.loops("4x4", cover=True, loops=2, no_nesting=True).count() == 6
    assert plugdp.links("2x2", pairs=[((0, 0), (1, 1))]).count() == 2
    assert plugdp.links("AB.\n.AB").count() == 1
    assert plugdp.tiling("2x3", tiles=["domino", "2x2"]).count() == 5
    assert plugdp.tiling("2x2", tiles="##", fixed=True).count() == 1
    assert plugdp.cycle("6x6", lattice="knight", cover=True).count() == 9862
    assert plugdp.cycle("4x4", wrap="both", cover=True, cache=plugdp.Cache()).count(mod=1000) == 344
    assert plugdp.cycle("3x3", min_size=5, max_size=7).count(by_size=True) == {6: 4}
    assert plugdp.matching((2, 2, 2), cover=True).sample(1)[0].cells[-1] == (1, 1, 1)
    assert plugdp.cycle("5x5", cover=True).obstacle().startswith("colour balance")
    assert plugdp.reliability([(1, 2), (1, 2)], "0.99999999999999999999").cut == 1e-40


def test_counts_are_exact_at_any_size():
    previous = current = 1
    for _ in range(30000):
        previous, current = current, previous + current
    assert plugdp.tiling("2x30000").count() == previous
    assert plugdp.tiling("2xn").series(5) == [1, 2, 3, 5, 8]
    assert plugdp.tiling("3xn").recurrence().coefficients == (0, 4, 0, -1)


@pytest.mark.parametrize(
    "problem", [plugdp.tiling("4x4", tiles="tetromino"), plugdp.cycle(nx.petersen_graph())]
)
def test_solutions_are_immutable_hashable_and_picklable(problem):
    first, second = problem.list(2)
    restored = pickle.loads(pickle.dumps(first))
    assert first == restored == copy.deepcopy(first) != second
    assert len({first, restored, second}) == 2
    assert (str(restored), restored.tiles, restored.edges) == (str(first), first.tiles, first.edges)
    assert ET.fromstring(first._repr_svg_()).tag.endswith("svg")
    assert pickle.loads(pickle.dumps(problem.heat())).svg() == problem.heat()._repr_svg_()
    with pytest.raises(AttributeError):
        first.weight = 0


def test_best_returns_every_solution_in_order_for_a_large_top():
    problem = plugdp.cycle("4x5")
    best = problem.best(min=True, top=10**6)
    assert set(best.solutions) == set(problem)
    assert [cycle.weight for cycle in best.solutions] == sorted(cycle.weight for cycle in problem)
    assert best.ties == 12


@pytest.mark.parametrize(
    "problem",
    [
        plugdp.path("3x4", start=(0, 0), end=(2, 3), require=[(1, 1)], min_size=6, max_size=9),
        plugdp.links("3x3", pairs=[((0, 0), (2, 2))], cover=True),
        plugdp.loops("4x4", loops=2, no_nesting=True),
        plugdp.tiling("2x4", tiles="##", fixed=True),
    ],
)
def test_pickle_preserves_every_option(problem):
    assert list(pickle.loads(pickle.dumps(problem))) == list(problem)


def test_listing_is_lazy():
    assert len(list(itertools.islice(plugdp.cycle("12x12"), 5))) == 5
    assert list(plugdp.cycle("12x12").list(0)) == list(plugdp.cycle("1x9")) == []


def test_installed_command_matches_the_api(tmp_path):
    command = [Path(sys.executable).with_name("plugdp"), "sample", "cycle", "6x6", "--seed", "7", "--json"]
    output = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert [tuple(cell) for cell in output["cells"]] == list(plugdp.cycle("6x6").sample(seed=7)[0].cells)

    process = subprocess.run(
        [command[0], "count", "path", "3x3", "--start", "9,9"], capture_output=True, text=True
    )
    with pytest.raises(ValueError) as error:
        plugdp.path("3x3", start=(9, 9)).count()
    assert (process.returncode, process.stderr) == (2, f"error: {error.value}\n")


def test_numpy_networkx_and_pandas_are_not_imported():
    script = "import sys, plugdp; plugdp.cycle([(0, 1), (0, 1)]).count()"
    script += "; assert not {'numpy', 'networkx', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_reliability_below_the_float_range_is_a_decimal():
    connected, cut = plugdp.reliability("1x1000", 0.4)
    assert abs(connected / Decimal("0.4") ** 999 - 1) < 1e-10
    assert (cut, type(cut)) == (1, float)
    assert repr(plugdp.reliability("1x2", 0)) == "Reliability(connected=0.0, cut=1.0)"
