"""Conditions on components, and the power network of Graphillion's tutorial."""

import pickle
from pathlib import Path

import networkx as nx
import plugdp
import pytest

FEEDERS = Path(__file__).parents[2] / "crates/plugdp-cli/tests/transcripts/components.in/feeders.edges"
GENERATORS = [1, 9, 73, 81]


def test_component_keywords_take_numbers_ranges_and_text():
    assert plugdp.partition("4x4", component_size=4).count() == 117
    assert plugdp.partition("4x4", components=range(2, 3)).count() == 627
    assert plugdp.cells("4x4", connect=[(0, 0), "bottom-right"]).count() == 3828
    assert plugdp.partition([[1.5, 0.5, 0.5, 0.5]], component_weight="1.25..1.5").count() == 1
    with pytest.raises(plugdp.InputError, match="root="):
        plugdp.path("3x3", root=[(0, 0)]).count()


def test_pickle_keeps_the_component_options():
    problem = plugdp.forest("3x3", root=[(0, 0), (2, 2)], component_size="..5")
    assert pickle.loads(pickle.dumps(problem)).count() == problem.count() < plugdp.forest("3x3").count()


def test_reconfiguration_finds_the_nearest_safe_network():
    network = nx.read_edgelist(FEEDERS, nodetype=int)
    forests = plugdp.forest(network, root=GENERATORS)
    assert forests.count() == 21575876880
    current = next(forest for forest in forests.sample(50, seed=1) if max(map(len, forest.components)) > 24)
    closed_switches = {frozenset(edge) for edge in current.edges}
    for a, b, attributes in network.edges(data=True):
        attributes["weight"] = 1 if frozenset((a, b)) in closed_switches else -1

    safe_forests = plugdp.forest(network, root=GENERATORS, component_size="..24")
    assert safe_forests.count() == 39688560
    nearest = safe_forests.best(max=True).solutions[0]
    assert sorted(len(set(tree) & set(GENERATORS)) for tree in nearest.components) == [1, 1, 1, 1]
    assert max(map(len, nearest.components)) <= 24
    assert max(sample.weight for sample in safe_forests.sample(200, seed=1)) <= nearest.weight
    assert nearest.weight < len(closed_switches)
