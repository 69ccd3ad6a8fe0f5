"""Converts NetworkX's graphs and edge views, without importing NetworkX."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from ._graph import Graph


def is_networkx_graph(source: object) -> bool:
    return hasattr(source, "is_directed") and hasattr(source, "nodes")


def is_networkx_view(source: object) -> bool:
    return type(source).__module__ == "networkx.classes.reportviews"


def convert_graph(graph: Any) -> Graph:
    converted = Graph.from_edges(graph.edges(data=True), dict(graph.nodes(data=True)), is_plain_list=False)
    return replace(converted, is_directed=graph.is_directed())


def convert_edge_view(view: Any, vertices: Mapping[Hashable, Any]) -> Graph:
    """Converts `graph.edges` or `graph.edges(...)`. A multigraph's keys are removed."""
    class_name = type(view).__name__
    if "Edge" not in class_name:
        raise TypeError(f"a {class_name} is not a graph; give the graph or graph.edges")
    if isinstance(view, Mapping) and callable(view):
        view = view(data=True)
    elif getattr(view, "keys", False):
        view = (edge[:2] + edge[3:] for edge in view)
    converted = Graph.from_edges(view, vertices, is_plain_list=False)
    return replace(converted, is_directed=class_name.startswith(("In", "Out")))
