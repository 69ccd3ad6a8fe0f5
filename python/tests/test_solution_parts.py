"""The colors and components of solutions."""

import pickle

import networkx as nx
import plugdp
import pytest


def test_colorings_of_a_graph_are_proper_and_distinct():
    graph = nx.petersen_graph()
    problem = plugdp.coloring(graph, 3)
    solutions = set(problem)
    assert len(solutions) == problem.count() == 120
    for solution in solutions:
        colors = solution.colors
        assert all(colors[u] != colors[v] for u, v in graph.edges)
        assert dict(solution.to_networkx().nodes(data="color")) == colors


def test_colors_survive_pickling_and_decide_membership():
    solution = next(
        solution for solution in plugdp.coloring("2x2", colors=3) if 3 in solution.colors.values()
    )
    restored = pickle.loads(pickle.dumps(solution))
    assert (restored, str(restored)) == (solution, str(solution))
    assert solution in plugdp.coloring("2x2", colors=4)
    assert solution not in plugdp.coloring("2x2", colors=2)
    assert solution not in plugdp.cells("2x2")


@pytest.mark.parametrize("family", ["edges", "forest", "partition", "loops", "cells", "matching", "tree"])
def test_components_match_networkx(family):
    graph = nx.grid_2d_graph(3, 4)
    for board in "3x4", graph:
        for solution in plugdp.Problem(family, board).sample(20, seed=1):
            subgraph = graph.subgraph(solution.cells) if family == "cells" else solution.to_networkx()
            if family in ("edges", "forest"):
                subgraph.add_nodes_from(graph)
            expected = sorted(map(sorted, nx.connected_components(subgraph)))
            assert sorted(map(sorted, solution.components)) == expected
            assert pickle.loads(pickle.dumps(solution)).components == solution.components
