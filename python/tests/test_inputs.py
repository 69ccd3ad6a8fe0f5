"""Weights, NetworkX, pandas and NumPy inputs: each is read exactly or rejected."""

import pickle
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import plugdp
import pytest
from plugdp import Board, InputError

TRIANGLE = [("a", "b", 4), ("b", "c", 1), ("a", "c", 7)]


def make_triangle(attribute="weight"):
    graph = nx.Graph()
    graph.add_weighted_edges_from(TRIANGLE, attribute)
    return graph


def find_min_weight(source, **options):
    return plugdp.path(source, start="a", end="c", **options).optimum(min=True)


def test_networkx_weight_is_the_default():
    graph = make_triangle()
    sources = [graph, graph.edges, graph.edges(data=True), list(graph.edges(data=True))]
    for source in [*sources, Board.from_networkx(graph)]:
        assert find_min_weight(source) == 5
        assert find_min_weight(source, weight=None) == find_min_weight(source, weight="none") == 1
    assert find_min_weight(Board.from_networkx(graph, None)) == 1
    nx.set_node_attributes(graph, {"a": 10, "b": 20, "c": 30}, "weight")
    assert find_min_weight(graph) == 47
    assert plugdp.independent(graph).optimum(max=True) == 30


def test_other_attributes_follow_the_rule_for_files():
    assert find_min_weight(make_triangle("Length")) == 5
    problem = plugdp.path(make_triangle("hours"), start="a", end="c")
    assert problem.count() == len(list(problem)) == 2
    for query in (problem.best, problem.optimum):
        with pytest.raises(InputError, match="weight='hours'.*weight=\"none\""):
            query(min=True)
    assert find_min_weight(make_triangle("hours"), weight="hours") == 5
    assert find_min_weight(make_triangle("hours"), weight="none") == 1
    assert find_min_weight(make_triangle("id")) == 1
    assert find_min_weight([("a", "c", {"name": "A1", "length": "2.5"})]) == 2.5
    with pytest.raises(InputError, match="'cost', 'length'"):
        find_min_weight([("a", "c", {"cost": 1, "length": 2})])
    assert plugdp.independent(make_triangle("hours")).optimum(max=True) == 1
    assert plugdp.matching(nx.complete_bipartite_graph(2, 3)).optimum(max=True) == 2


def test_reliability_prefers_probabilities_to_weights():
    assert plugdp.reliability(nx.Graph([(0, 1, {"weight": 0.5, "p": 0.75})])).connected == 0.75
    assert plugdp.reliability(nx.Graph([(0, 1, {"weight": 0.5})])).connected == 0.5
    for name in ("failure", "length"):
        with pytest.raises(InputError, match=f"'{name}'"):
            plugdp.reliability(nx.Graph([(0, 1, {name: 0.5})]))
    unreliable = nx.path_graph(2)
    unreliable.nodes[0]["p"] = 0.5
    with pytest.raises(InputError, match="all are required"):
        plugdp.reliability(unreliable, 0.9)
    assert plugdp.reliability([(0, 1, 1 - Fraction(1, 3 * 10**30))]).cut == 3.33333333333e-31
    assert plugdp.reliability([(0, 1)], Fraction(1, 4)) == (0.25, 0.75)


def test_unrelated_attributes_are_not_pickled():
    graph = make_triangle()
    graph.edges["a", "b"].update(callback=lambda: 0, shape=np.eye(2))
    assert pickle.loads(pickle.dumps(plugdp.cycle(graph))).optimum(min=True) == 12


def test_to_networkx_keeps_weights():
    graph = make_triangle("hours")
    graph.nodes["b"]["hours"] = Fraction(1, 3)
    result = plugdp.path(graph, start="a", end="c", weight="hours").best(min=True).solutions[0].to_networkx()
    assert list(result.edges(data="weight")) == list(result.edges(data="hours")) == TRIANGLE[:2]
    assert dict(result.nodes(data="weight")) == {"a": 0, "b": Fraction(1, 3), "c": 0}
    cells = plugdp.path([[2, 3, -9, 1]]).best(max=True).solutions[0].to_networkx()
    assert dict(cells.nodes(data="weight")) == {(0, 0): 2, (0, 1): 3}
    parsed = plugdp.path("source,target,length\na,b,4\nb,c,1.5\n", cover=True).sample()[0].to_networkx()
    assert list(parsed.edges(data="weight")) == [("a", "b", 4), ("b", "c", 1.5)]
    parallel = plugdp.cycle([(0, 1, 5), (0, 1, 2)]).sample()[0].to_networkx()
    assert sorted(weight for _, _, weight in parallel.edges(data="weight")) == [2, 5]


def test_dataframe_of_edges_is_a_graph():
    frame = pd.DataFrame(TRIANGLE, columns=["source", "target", "weight"])
    assert find_min_weight(frame) == find_min_weight(frame[["weight", "target", "source"]]) == 5
    assert find_min_weight(Board.from_edges(frame)) == 5
    assert find_min_weight(pd.DataFrame(TRIANGLE), format="edges") == 5
    assert find_min_weight(pd.DataFrame(TRIANGLE), columns=(0, 1), weight=2) == 5
    frame.columns = ["left", "right", "hours"]
    assert find_min_weight(frame, columns=("left", "right"), weight="hours") == 5
    assert find_min_weight(frame, columns=(1, 2), weight=None) == 1
    with pytest.raises(InputError, match="'hours'"):
        find_min_weight(frame, columns=(1, 2))
    numeric_frame = pd.DataFrame({"from": [1, 2], "to": [2, 3], "cost": np.float32([0.1, 0.2])})
    longest = plugdp.path(numeric_frame).best(max=True).solutions[0]
    assert (longest.weight, repr(longest.cells)) == (0.3, "(1, 2, 3)")


def test_dataframe_is_a_grid_only_on_request():
    frame = pd.DataFrame([[1, 2, 3, 4], [5, pd.NA, 7, 8]])
    for ambiguous in (frame, frame.iloc[:1, :3], frame.set_axis(list("wxyz"), axis=1)):
        with pytest.raises(InputError, match='columns=.*format="grid"'):
            plugdp.region(ambiguous)
    assert plugdp.region(frame, format="grid").optimum(max=True) == 30
    assert plugdp.region(Board.from_rows(frame)).optimum(max=True) == 30


def test_fractions_and_decimals_stay_exact():
    for weights in (
        [Fraction(1, 3), Fraction(1, 7), 2],
        [Fraction(1), Fraction(2), 3],
        [Decimal("0.1"), Decimal("0.2"), 3],
        [Decimal("0.1000000000000000056"), Decimal("0.2"), 3],
    ):
        edges = [(index, index + 1, weight) for index, weight in enumerate(weights)]
        for problem in (plugdp.path(edges), plugdp.region([weights], format="grid")):
            solution = pickle.loads(pickle.dumps(problem.best(max=True).solutions[0]))
            for total in (problem.optimum(max=True), solution.weight):
                assert (total, type(total)) == (sum(weights), type(weights[0]))
    assert plugdp.region([(0, 1, Fraction(1, 3))]).optimum(max=True) == 2


def test_floats_are_not_rounded():
    edges = [(0, 1, 3e-20), (1, 2, 1e-20), (2, 3, 1000.0)]
    assert plugdp.path(edges).optimum(min=True) == 1e-20


def test_drawings_show_unscaled_weights():
    problem = plugdp.region([[Fraction(1, 3), Fraction(1, 2), -1, -1]])
    svg = problem.best(max=True).solutions[0].svg()
    assert all(f">{label}<" in svg for label in ("0.333333", "0.5", "0.833333"))


def test_masked_cells_are_blocked():
    mask = np.zeros((3, 4), dtype=bool)
    mask[0, 0] = True
    expected = plugdp.cycle("#...\n....\n....").count()
    for dtype in (int, float, np.float32):
        array = np.ma.array(np.full((3, 4), 5, dtype=dtype), mask=mask)
        for source in (array, list(array), [list(row) for row in array]):
            assert plugdp.cycle(source).count() == expected
    assert (
        plugdp.cycle(np.ma.array(np.full((3, 4), "#"), mask=mask), open="#", blocked="*").count() == expected
    )
    assert plugdp.region(np.ma.array(np.zeros((3, 4)), mask=mask), blocked=1).optimum(max=True) == 11


@pytest.mark.parametrize(
    ("cell", "blocked"),
    [
        (Decimal("2.50"), 2.5),
        (2.5, "2.50"),
        (Fraction(1, 3), Fraction(1, 3)),
        (np.float32(0.1), 0.1),
        (-1, Decimal("-1.0")),
        (float("inf"), float("inf")),
    ],
)
def test_blocked_compares_values(cell, blocked):
    assert plugdp.region([[2, 3, cell, 4]], blocked=blocked).optimum(max=True) == 5


def test_blocked_is_compared_before_scaling():
    assert plugdp.region([[Fraction(1, 2), Fraction(3, 2), 3, 1]], blocked=3).optimum(max=True) == 2
    assert plugdp.region([[0, 0, Decimal("1.0"), 0]], blocked=1.0).optimum(max=True) == 2


def test_node_views_are_rejected():
    with pytest.raises(TypeError, match="NodeView"):
        plugdp.cycle(nx.grid_2d_graph(2, 2).nodes)


def test_multigraph_keys_are_not_weights():
    graph = nx.MultiGraph([(0, 1), (0, 1), (1, 2)])
    for view in (
        graph.edges,
        graph.edges(),
        graph.edges([0, 1], keys=True),
        graph.edges(keys=True, data=True),
    ):
        assert plugdp.cycle(view).optimum(max=True) == 2
        assert plugdp.cycle(Board.from_edges(view)).optimum(max=True) == 2
    with pytest.raises(InputError, match="multigraph's keys"):
        plugdp.cycle(list(graph.edges))
    assert plugdp.cycle(list(graph.edges), weight="none").optimum(max=True) == 2
    assert plugdp.cycle(list(graph.edges), weight="weight").optimum(max=True) == 1


def test_mirrored_edges_need_parallel_edges():
    graph = make_triangle().to_directed()
    for source in (list(graph.edges(data="weight")), nx.to_pandas_edgelist(graph)):
        with pytest.raises(InputError, match="parallel_edges="):
            plugdp.cycle(source)
        assert [cycle.weight for cycle in plugdp.cycle(source, parallel_edges="merge")] == [12]
        assert plugdp.cycle(source, parallel_edges="keep").count() == 11


def test_vertices_that_are_equal_under_nfc_stay_distinct():
    composed, decomposed = "\u00e9", "e\u0301"
    paths = plugdp.path([(composed, "x"), ("x", decomposed)], start=decomposed, end=composed)
    assert [path.cells for path in paths] == [(decomposed, "x", composed)]


@pytest.mark.parametrize(
    ("source", "options", "expected_message"),
    [
        ("3x3", {"weight": "hours"}, "weight"),
        ("3x3", {"format": "edges"}, "format"),
        (TRIANGLE, {"header": True}, "header= does not apply"),
        (TRIANGLE, {"columns": (1, 2)}, "columns= does not apply"),
        (TRIANGLE, {"vertex_weights": {"z": 1}}, "z"),
        (TRIANGLE, {"parallel_edges": "drop"}, "keep, merge"),
        (make_triangle(), {"format": "grid"}, "format='grid' does not apply"),
        ([[1, 2, 3, 4]], {"parallel_edges": "keep"}, "parallel_edges= does not apply"),
        ([(0, 1, 2), (1, 0, 3)], {"parallel_edges": "merge"}, "values 2 and 3"),
        ([(0, 1, Fraction(1, 2)), (1, 0, Fraction(1, 4))], {"parallel_edges": "merge"}, "0.5 and 0.25"),
        (pd.DataFrame({"source": [1, None], "target": [2, 3]}), {}, "row 1 has no vertex"),
        (pd.DataFrame(TRIANGLE), {"columns": (2, 3)}, "no unique column 3"),
    ],
)
def test_invalid_options_are_rejected(source, options, expected_message):
    with pytest.raises(InputError, match=expected_message):
        plugdp.cycle(source, **options)
