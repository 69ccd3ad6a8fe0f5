"""Determines what column names mean, by the library's rule for files.

Each function parses a table with those names and a row of distinct markers, and finds which marker was read.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from . import _native
from ._native import InputError
from ._options import NO_WEIGHT, ParseOptions
from ._parse import format_csv, make_arguments


def make_markers(count: int) -> list[str]:
    """Returns distinct numbers that are valid as vertex names, weights and probabilities."""
    return [f"0.{index}1" for index in range(count)]


def find_endpoint_columns(names: Sequence[Hashable]) -> list[int] | None:
    """Returns the indices of the two endpoint columns, or `None` if `names` do not identify them."""
    # The integer labels that pandas assigns by default say nothing about the columns.
    if not any(isinstance(name, str) for name in names):
        return None
    markers = make_markers(len(names))
    arguments = make_arguments(ParseOptions(format="edges", header=True, weight=NO_WEIGHT))
    try:
        vertices = _native.Board.read(format_csv([names, markers]), arguments).vertex_names
    except InputError:
        return None
    return None if vertices is None else list(map(markers.index, vertices))


def find_value_column(names: tuple[str, ...], *, is_probability: bool) -> int | None:
    """Returns the index of the numeric column of weights or probabilities, or `None` if none could be.

    Raises `InputError` if `names` do not determine it.
    """
    markers = make_markers(len(names))
    table = format_csv([["source", "target", *names], ["u", "v", *markers]])
    arguments = make_arguments(ParseOptions(format="edges", header=True, columns=(1, 2)))
    board = _native.Board.read(table, arguments)
    problem = _native.Problem("connected", board, "{}", None, None)
    settings = _native.RunSettings(1, None, None)
    value = problem.reliability(settings, None)[0] if is_probability else problem.optimum(settings, True)
    return markers.index(value) if value in markers else None
