"""A graph on arbitrary hashable vertices, with the attributes that could be its weights."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._attributes import Attribute, collect_attributes
from ._native import InputError


@dataclass(frozen=True)
class Graph:
    vertices: tuple[Hashable, ...]
    edges: tuple[tuple[int, int], ...]
    """Pairs of indices into `vertices`."""
    vertex_attributes: tuple[Attribute, ...] = ()
    edge_attributes: tuple[Attribute, ...] = ()
    may_be_mirrored: bool = False
    """Whether the source could list each edge once from each endpoint."""
    may_have_keys: bool = False
    """Whether the `weight` attribute came from triples, which could be a multigraph's `(u, v, key)`."""
    is_directed: bool = False

    @classmethod
    def from_edges(
        cls, edges: Iterable[Sequence[Any]], vertices: Mapping[Hashable, Any], *, is_plain_list: bool
    ) -> Graph:
        """Builds a graph from `(u, v)` or `(u, v, data)`.

        `data` and the values of `vertices` are each a weight, `None` or a mapping of attributes.
        """
        indices = {vertex: index for index, vertex in enumerate(vertices)}
        endpoints = []
        edge_data = []
        for edge in edges:
            if isinstance(edge, str | bytes) or len(edge) not in (2, 3):
                raise InputError(f"{edge!r} is not an edge; give (u, v) or (u, v, weight)")
            u, v, *data = edge
            endpoints.append((indices.setdefault(u, len(indices)), indices.setdefault(v, len(indices))))
            edge_data.append(data[0] if data else None)
        return cls(
            vertices=tuple(indices),
            edges=tuple(endpoints),
            vertex_attributes=collect_attributes([vertices.get(vertex) for vertex in indices]),
            edge_attributes=collect_attributes(edge_data),
            may_be_mirrored=is_plain_list,
            may_have_keys=is_plain_list and matches_multigraph_keys(endpoints, edge_data),
        )

    def assign_names(self) -> dict[Hashable, str]:
        """Returns each vertex's name in drawings and messages. Names are distinct even after NFC."""
        vertices_by_name: dict[str, Hashable] = {}
        for vertex in self.vertices:
            name = unicodedata.normalize("NFC", str(vertex))
            while name in vertices_by_name:
                name += f"#{len(vertices_by_name)}"
            vertices_by_name[name] = vertex
        return {vertex: name for name, vertex in vertices_by_name.items()}


def matches_multigraph_keys(edges: Sequence[tuple[int, int]], values: Sequence[Any]) -> bool:
    """Whether `values` number the edges between each two vertices from 0, as NetworkX's keys do."""

    def matches(groups: Iterable[Hashable]) -> bool:
        counts: Counter[Hashable] = Counter()
        for group, value in zip(groups, values, strict=True):
            if type(value) is not int or value != counts[group]:
                return False
            counts[group] += 1
        return True

    # A directed multigraph numbers each direction separately.
    return bool(edges) and (matches(map(frozenset, edges)) or matches(edges))
