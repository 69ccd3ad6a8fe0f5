"""Converts pandas DataFrames, without importing pandas."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ._attributes import DEFAULT_ATTRIBUTE, make_attribute
from ._columns import find_endpoint_columns
from ._graph import Graph
from ._native import InputError
from ._numbers import has_narrow_floats, to_list


def is_dataframe(source: object) -> bool:
    """Whether `source` is a table with named columns, from any library."""
    return hasattr(source, "columns")


def extract_columns(frame: Any) -> list[list[Any]]:
    """Returns the values of each column, with `None` where one is missing."""
    if not hasattr(frame, "iloc"):
        raise TypeError(f"a {type(frame).__name__} that is not from pandas is unsupported; use to_pandas()")
    return [extract_values(frame.iloc[:, index]) for index in range(len(frame.columns))]


def extract_values(column: Any) -> list[Any]:
    pairs = zip(
        to_list(column.to_numpy() if has_narrow_floats(column) else column), column.isna(), strict=True
    )
    return [None if is_missing else value for value, is_missing in pairs]


def convert_to_rows(frame: Any) -> list[tuple[Any, ...]]:
    return list(zip(*extract_columns(frame), strict=True))


def convert_to_graph(
    frame: Any, vertices: Mapping[Hashable, Any], columns: Sequence[Hashable] | None, *, is_edge_list: bool
) -> Graph:
    """Converts a table with one edge in each row.

    `columns` are the endpoint columns. `is_edge_list` is whether the caller has ruled out a grid.
    """
    values = extract_columns(frame)
    labels = list(frame.columns)
    if columns is not None:
        endpoint_indices = [find_column(labels, column) for column in columns]
    elif is_edge_list and labels in ([0, 1], [0, 1, 2]):
        endpoint_indices = [0, 1]
        labels[2:] = [DEFAULT_ATTRIBUTE] * len(labels[2:])
    elif (detected_indices := find_endpoint_columns(labels)) is not None:
        endpoint_indices = detected_indices
    else:
        raise InputError(
            f"the DataFrame's columns {labels} do not identify the endpoints of edges; "
            'add columns=(u, v), or format="grid" if it is a grid of weights'
        )
    if endpoint_indices[0] == endpoint_indices[1]:
        raise InputError(f"columns={columns!r} names one column twice; give two different columns")
    for index in endpoint_indices:
        if None in values[index]:
            row_label = frame.index[values[index].index(None)]
            raise InputError(f"row {row_label} has no vertex in column {labels[index]!r}; fill or drop it")
    edges = zip(*(values[index] for index in endpoint_indices), strict=True)
    attributes = (
        make_attribute(label, values[index])
        for index, label in enumerate(labels)
        if index not in endpoint_indices
    )
    graph = Graph.from_edges(edges, vertices, is_plain_list=True)
    return replace(graph, edge_attributes=tuple(filter(None, attributes)))


def find_column(labels: list[Hashable], column: Hashable) -> int:
    """Returns the index of a label, or of a number from 1 if no label is an integer."""
    if labels.count(column) == 1:
        return labels.index(column)
    has_integer_labels = any(isinstance(label, int) for label in labels)
    if isinstance(column, int) and not has_integer_labels and 1 <= column <= len(labels):
        return column - 1
    raise InputError(f"the DataFrame has no unique column {column!r}; its columns are {labels}")
