"""Converts the keywords that constrain a problem to the text of the library's `ProblemSpec`."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._board import Board
from ._native import InputError
from ._options import read_file

CountRange: TypeAlias = "int | str | Iterable[int]"
"""A count, the command's text such as `"1..3"` or `"odd"`, or the allowed counts, such as `range(1, 4)`."""

Each: TypeAlias = "str | Iterable[str] | Mapping[str, CountRange]"
Constraints: TypeAlias = "str | os.PathLike[str] | Iterable[Mapping[str, Any]]"
CellFormatter: TypeAlias = Callable[[Any], str]

CONSTRAINT_KEYS = frozenset({"cells", "edges", "count", "allowed"})


def make_cell_formatter(board: Board) -> CellFormatter:
    """Returns a function that gives the library's text for a cell or a vertex of `board`."""
    names = {} if board._graph is None else board._graph.assign_names()

    def format_cell(cell: Any) -> str:
        if board._graph is None and not isinstance(cell, str) and isinstance(cell, Iterable):
            return ",".join(map(str, cell))
        return names.get(cell, str(cell))

    return format_cell


def format_range(counts: CountRange) -> str:
    if isinstance(counts, str):
        return counts
    if isinstance(counts, range) and counts.step == 1 and counts:
        return f"{counts[0]}..{counts[-1]}"
    return ",".join(
        str(operator.index(count)) for count in (counts if isinstance(counts, Iterable) else [counts])
    )


def encode_each(each: Each) -> list[str]:
    if isinstance(each, Mapping):
        return [f"{scope}={format_range(counts)}" for scope, counts in each.items()]
    return [each] if isinstance(each, str) else [*each]


def encode_cells(cells: Iterable[Any], format_cell: CellFormatter) -> list[str]:
    return [format_cell(cell) for cell in ([cells] if isinstance(cells, str) else cells)]


def encode_pairs(keyword: str, pairs: Iterable[Any], format_cell: CellFormatter) -> list[list[str]]:
    encoded = [encode_cells(pair, format_cell) if isinstance(pair, Iterable) else [] for pair in pairs]
    if any(len(pair) != 2 for pair in encoded):
        raise InputError(f"{keyword}= must be a list of pairs of cells, such as [((0, 0), (0, 1))]")
    return encoded


def encode_constraint(
    format_cell: CellFormatter,
    /,
    *,
    cells: Iterable[Any] = (),
    edges: Iterable[tuple[Any, Any]] = (),
    count: CountRange | None = None,
    allowed: Iterable[str | Iterable[int]] | None = None,
) -> dict[str, Any]:
    def format_row(row: str | Iterable[int]) -> str:
        return row if isinstance(row, str) else "".join(str(operator.index(digit)) for digit in row)

    rows = [allowed] if isinstance(allowed, str) else allowed
    return {
        "cells": encode_cells(cells, format_cell),
        "edges": encode_pairs("edges", edges, format_cell),
        "count": None if count is None else format_range(count),
        "allowed": None if rows is None else [*map(format_row, rows)],
    }


def encode_constraints(constraints: Constraints, format_cell: CellFormatter) -> list[Any]:
    if isinstance(constraints, str | os.PathLike):
        return [*json.loads(_native.read_constraints(read_file(constraints), os.fspath(constraints)))]
    encoded = []
    for constraint in constraints:
        if not isinstance(constraint, Mapping) or not constraint.keys() <= CONSTRAINT_KEYS:
            raise InputError(
                f"constraints= has {constraint!r}; give a file, or a list of mappings with `cells` or "
                "`edges`, and `count` or `allowed`"
            )
        encoded.append(encode_constraint(format_cell, **constraint))
    return encoded
