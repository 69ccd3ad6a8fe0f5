"""Directed graphs, sets of ends and stops."""

import pickle

import networkx as nx
import plugdp
import pytest
from plugdp import Board, InputError


@pytest.mark.parametrize("seed", range(5))
def test_directed_paths_and_cycles_match_networkx(seed):
    graph = nx.gnm_random_graph(8, 24, seed=seed, directed=True)
    paths = {tuple(path.cells) for path in plugdp.path(graph, start=0, end=7)}
    assert paths == set(map(tuple, nx.all_simple_paths(graph, 0, 7)))
    assert plugdp.cycle(graph).count() == sum(1 for _ in nx.simple_cycles(graph))


def test_views_and_multigraphs_keep_their_directions():
    graph = nx.DiGraph([(0, 1), (1, 2), (0, 2)])
    for source in (graph.edges, graph.in_edges, graph.edges(data="weight"), nx.MultiDiGraph(graph).edges):
        assert plugdp.cycle(source).count() == 0
        assert plugdp.cycle(source, directed=False).count() == 1
    multigraph = nx.MultiDiGraph([(0, 1), (0, 1), (1, 0)])
    assert plugdp.cycle(multigraph).count() == 2
    assert plugdp.cycle(multigraph, parallel_edges="merge").count() == 1
    with pytest.raises(InputError, match="keys"):
        plugdp.cycle(list(multigraph.edges), directed=True)


def test_directed_keyword_applies_to_graphs_only():
    assert plugdp.cycle([("a", "b"), ("b", "a")], directed=True).count() == 1
    assert plugdp.cycle(Board.parse("a b\nb c\na c\n", directed=True)).count() == 0
    with pytest.raises(InputError, match="directed="):
        plugdp.cycle("3x3", directed=True)
    with pytest.raises(InputError, match="parallel_edges="):
        plugdp.tree(nx.cycle_graph(3).to_directed(), directed=False)


def test_ends_are_cells_or_collections():
    for start in ({(0, 0), (1, 0)}, [[0, 0], [1, 0]], ["top-left", "1,0"]):
        assert plugdp.path("3x4", start=start, end=[2, 3]).count() == 71
    grid = nx.grid_2d_graph(3, 4)
    assert plugdp.path(grid, start=[(0, 0), (1, 0)], end=(2, 3)).count() == 71
    assert plugdp.path([(frozenset("ab"), "a")], start=frozenset("ab")).count() == 1
    with pytest.raises(InputError, match="empty"):
        plugdp.path("3x4", start=set())


def test_routes_survive_pickling():
    graph = nx.grid_2d_graph(3, 3).to_directed()
    paths = plugdp.path(graph, start=(0, 0), end=(2, 2), via=[(2, 0), (0, 2)])
    (path,) = pickle.loads(pickle.dumps(paths))
    assert path.cells[2::4] == ((2, 0), (0, 2))
    assert path in paths
