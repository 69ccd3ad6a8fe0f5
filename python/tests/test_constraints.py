"""The keywords that constrain a problem, and `where`."""

import pickle

import networkx as nx
import plugdp
import pytest


def test_each_accepts_text_lists_and_mappings():
    forms = ["degree=0,2", ["degree=even", "degree=..2"], {"degree": [0, 2]}, {"degree": range(0, 3, 2)}]
    assert {plugdp.edges("4x4", each=each).count() for each in forms} == {plugdp.loops("4x4").count()}
    assert plugdp.cells("3x3", each={"row": 1, "col": range(2)}).count() == 6


def test_cells_and_edges_are_named_as_in_the_graph():
    graph = nx.grid_2d_graph(3, 3)
    options = {"forbid": [(0, 0)], "require_edge": [((1, 1), (1, 2))], "forbid_edge": [((2, 0), (2, 1))]}
    solutions = list(plugdp.cycle(graph, **options))
    assert len(solutions) == plugdp.cycle("3x3", **options).count() == 2
    assert all((0, 0) not in solution.cells for solution in solutions)
    assert plugdp.cycle(graph, induced=True).count() == len(list(nx.chordless_cycles(graph)))


def test_where_returns_a_new_problem_that_pickles():
    sets = plugdp.cells("2x2")
    odd = sets.where(cells=[(0, 0), (1, 1)], count="odd")
    narrowed = odd.where(cells=["top-right"], edges=[((0, 0), (0, 1))], allowed=[(1, 1), "00"])
    assert [problem.count() for problem in (sets, odd, narrowed)] == [16, 8, 6]
    assert pickle.loads(pickle.dumps(narrowed)).count() == 6
    assert sum(solution in narrowed for solution in sets) == 6


def test_constraints_come_from_a_file_or_mappings(tmp_path):
    path = tmp_path / "clues.jsonl"
    path.write_text('{"cells": [[0, 0], [1, 1]], "count": 1}\n{"cells": [[0, 1]], "count": "2-3"}\n')
    with pytest.raises(plugdp.InputError, match=r"clues.jsonl:2: `2-3` is not a range"):
        plugdp.cells("2x2", constraints=path).count()
    path.write_text('{"cells": [[0, 0], [1, 1]], "count": 1}\n')
    assert plugdp.cells("2x2", constraints=path).count() == 8
    assert plugdp.cells("2x2", constraints=[{"cells": [(0, 0), (1, 1)], "count": 1}]).count() == 8


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"each": "size=3"}, "unknown scope `size`"),
        ({"require_edge": [((0, 0), (2, 2))]}, "there is no edge 0,0:2,2"),
        ({"forbid_edge": ["0,0"]}, "forbid_edge= must be a list of pairs"),
        ({"constraints": [{"cells": [(0, 0)]}]}, "constraint 1: give exactly one"),
        ({"constraints": [{"cell": [(0, 0)], "count": 1}]}, "constraints= has {'cell'"),
        ({"constraints": {"cells": [(0, 0)], "count": 1}}, "a list of mappings"),
    ],
)
def test_invalid_constraints_raise_input_errors(options, message):
    with pytest.raises(plugdp.InputError, match=message):
        plugdp.cycle("3x3", **options).count()
