"""Pickles written by version 0.1.0 must still load. Never regenerate the files in `data`."""

import pickle
from pathlib import Path

import plugdp
import pytest


def load_pickle(name):
    return pickle.loads((Path(__file__).parent / "data" / f"{name}-0.1.0.pickle").read_bytes())


@pytest.mark.parametrize("name", ["board", "tiling", "graph", "networkx", "grid", "fractions", "zeros"])
def test_stored_solutions_and_problems_load(name):
    stored = load_pickle("solutions")[name]
    solution = stored["solution"]
    problem = stored["problem"]
    attributes = (solution.weight, solution.cells, solution.edges, solution.edge_ids, solution.tiles)
    assert attributes == stored["attributes"]
    assert str(solution) == stored["text"]
    assert solution.svg().startswith("<svg")
    assert problem.count() == stored["count"]
    assert problem.optimum(max=True) == solution.weight
    assert solution in problem
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_stored_boards_and_results_load():
    stored = load_pickle("results")
    assert plugdp.cycle(stored["board"]).count() == 1
    assert (stored["best"].weight, stored["best"].ties, len(stored["best"].solutions)) == (8, 5, 2)
    assert stored["heat"] == plugdp.cycle("2x3").heat()
    assert stored["recurrence"].coefficients == (1, 1)
    assert stored["forecast"].width == 4
    assert stored["reliability"] == (0.9477, 0.0523)
