"""Determines which kind of board or graph an arbitrary Python value describes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _dataframe, _native, _networkx
from ._board import Board
from ._native import InputError
from ._numbers import normalize_scalar, to_list
from ._options import ParseKeywords, ParseOptions


def to_board(source: Any, keywords: ParseKeywords) -> Board:
    """Converts the first argument of a family, and applies `keywords` to it."""
    format = keywords.get("format")
    if not _dataframe.is_dataframe(source) or format in ("map", "grid"):
        return detect_board(source, format)._apply_keywords(keywords)
    columns = ParseOptions().apply_keywords({"columns": keywords.get("columns")}).columns
    graph = _dataframe.convert_to_graph(source, {}, columns, is_edge_list=format == "edges")
    return Board(_graph=graph)._apply_keywords({**keywords, "columns": None})


def detect_board(source: Any, format: str | None) -> Board:
    if isinstance(source, Board):
        return source
    if isinstance(source, str):
        return detect_string(source)
    if isinstance(source, os.PathLike):
        return Board.read(source)
    if _networkx.is_networkx_graph(source):
        return Board.from_networkx(source)
    if _networkx.is_networkx_view(source):
        return Board.from_edges(source)
    if _dataframe.is_dataframe(source):
        return Board.from_rows(source)
    if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
        raise TypeError(
            f"a {type(source).__name__} is not a board; give a size, a map, a path, rows, edges or a graph"
        )
    items = to_list(source)
    if isinstance(source, tuple) and items and not any(isinstance(item, Iterable) for item in items):
        return Board.sized(*items)
    if not is_edge_list(items, format):
        return Board.from_rows(items)
    if hasattr(source, "mask") and any(None in item[:2] for item in items):
        raise InputError("an endpoint of an edge is masked; remove its row")
    return Board.from_edges(items)


def detect_string(source: str) -> Board:
    """Distinguishes a size, the text of a file, and a path."""
    if "\n" not in source and _native.Board.parse_size(source):
        return Board(_size=source)
    # A single line is a row of a map if it has only the default symbols.
    is_text = "\n" in source or not source.strip(".#oOSsEeTt ")
    return Board.parse(source) if is_text else Board.read(source)


def is_edge_list(items: list[Any], format: str | None) -> bool:
    """Whether `items` are edges rather than rows. Raises `InputError` if they could be either."""
    if format is not None:
        return format == "edges" and not any(isinstance(item, str) for item in items)
    if not all(isinstance(item, tuple | list) and len(item) in (2, 3) for item in items):
        return False
    cells = [normalize_scalar(cell) for item in items for cell in item]
    if any(isinstance(cell, str) and cell in ".#" for cell in cells):
        return False
    if all(isinstance(item, tuple) for item in items):
        return True
    if None in cells or all(cell in (0, 1) for cell in cells):
        return False
    raise InputError(
        'this could be a grid of weights or a list of edges; add format="grid" or format="edges"'
    )
