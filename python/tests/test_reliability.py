"""Failing vertices, and the importance of edges."""

import networkx as nx
import plugdp
import pytest


def test_vertex_p_equals_an_attribute_on_the_nodes():
    relay = nx.path_graph(3)
    assert plugdp.reliability(relay, 0.9, vertex_p=0.5, require=[0, 2]) == (0.405, 0.595)
    relay.nodes[1]["p"] = 0.5
    assert plugdp.reliability(relay, 0.9, require=[0, 2]) == (0.405, 0.595)
    with pytest.raises(plugdp.InputError, match="vertex_p"):
        plugdp.reliability(relay, 0.9, vertex_p=0.5)


def test_importance_is_the_difference_of_two_reliabilities():
    graph = nx.petersen_graph()
    nx.set_edge_attributes(graph, 0.8, "p")
    result = plugdp.reliability(graph, require=[0, 7], vertex_p=0.9, importance=True, threads=1)
    assert len(result.edges) == len(graph.edges)
    for u, v, importance in result.edges:
        reliabilities = []
        for p in 0, 1:
            changed = graph.copy()
            changed.edges[u, v]["p"] = p
            reliabilities.append(float(plugdp.reliability(changed, require=[0, 7], vertex_p=0.9).connected))
        assert importance == pytest.approx(reliabilities[1] - reliabilities[0], abs=1e-11)
