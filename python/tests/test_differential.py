"""Differential tests on random small graphs, against NetworkX and Graphillion."""

import itertools
import math
import random

import networkx as nx
import plugdp
import pytest
from graphillion import GraphSet


@pytest.fixture(params=range(25))
def graph(request):
    rng = random.Random(request.param)
    graph = nx.gnm_random_graph(8, rng.randrange(8, 15), seed=rng)
    graph.add_edges_from(
        (vertex, rng.randrange(vertex)) for vertex in range(1, 8) if not nx.has_path(graph, vertex, 0)
    )
    for _, _, data in graph.edges(data=True):
        data["length"] = rng.uniform(1, 1000)
        data["survival"] = rng.random()
    return graph


def normalize_edge_sets(solutions):
    return sorted(sorted(map(sorted, edges)) for edges in solutions)


def test_paths_match_networkx(graph):
    for max_size in (None, 3):
        problem = plugdp.path(graph, start=0, end=7, max_size=max_size)
        expected = sorted(map(tuple, nx.all_simple_paths(graph, 0, 7, max_size)))
        assert sorted(path.cells for path in problem) == expected
        assert problem.count() == len(expected)
    shortest = plugdp.path(graph, start=0, end=7, weight="length").best(min=True)
    assert math.isclose(shortest.weight, nx.shortest_path_length(graph, 0, 7, "length"), rel_tol=1e-13)


def test_cycles_match_networkx(graph):
    expected = (itertools.pairwise([*cycle, cycle[0]]) for cycle in nx.simple_cycles(graph))
    assert normalize_edge_sets(cycle.edges for cycle in plugdp.cycle(graph)) == normalize_edge_sets(expected)


def test_spanning_trees_match_networkx(graph):
    trees = plugdp.tree(graph, cover=True, weight="length")
    assert trees.count() == sum(1 for _ in nx.SpanningTreeIterator(graph))
    minimum_tree = trees.best(min=True).solutions[0].to_networkx()
    assert normalize_edge_sets([minimum_tree.edges]) == normalize_edge_sets(
        [nx.minimum_spanning_tree(graph, "length").edges]
    )


def test_families_match_graphillion(graph):
    GraphSet.set_universe(list(graph.edges))
    families = [
        (plugdp.cycle(graph, cover=True), GraphSet.cycles(is_hamilton=True)),
        (plugdp.path(graph), GraphSet.paths()),
        (plugdp.matching(graph), GraphSet.matchings()),
        (plugdp.tiling(graph), GraphSet.perfect_matchings()),
        (plugdp.forest(graph), GraphSet.graphs(no_loop=True)),
    ]
    for problem, expected in families:
        assert normalize_edge_sets(solution.edges for solution in problem) == normalize_edge_sets(expected)

    probabilities = {(a, b): survival for a, b, survival in graph.edges(data="survival")}
    for terminals in ([0, 7], [1, 2, 5], list(graph)):
        connected, cut = plugdp.reliability(graph, require=terminals, weight="survival")
        assert math.isclose(connected, GraphSet.reliability(probabilities, terminals), rel_tol=1e-9)
        assert math.isclose(connected + cut, 1)
