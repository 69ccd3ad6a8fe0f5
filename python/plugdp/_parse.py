"""Passes the text of a file, with its options, to the library's parsers."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from . import _native
from ._native import InputError
from ._numbers import format_decimal
from ._options import FileContents, ParseOptions


class ParseArguments(NamedTuple):
    """`ParseOptions` in the types that the native module extracts, and the context of one parse."""

    file: str | None
    format: str | None
    open: str | None
    blocked: str | None
    required: str | None
    columns: tuple[str, ...] | None
    weight: str | None
    header: bool | None
    directed: bool | None
    parallel_edges: str | None
    vertex_weights: tuple[str, bytes] | None
    lattice: str
    terminals: bool
    symbols: bool


def make_arguments(
    options: ParseOptions, file: str | None = None, lattice: str = "square", family: str | None = None
) -> ParseArguments:
    converted = {
        "columns": None if options.columns is None else tuple(map(str, options.columns)),
        "weight": None if options.weight is None else str(options.weight),
        "vertex_weights": encode_vertex_weights(options),
        # An older pickle lacks this field, which then has only the default of its class.
        "directed": options.directed,
    }
    context = {"file": file, "lattice": lattice, "terminals": family == "links", "symbols": family == "plugs"}
    return ParseArguments(**{**vars(options), **converted, **context})


def encode_vertex_weights(options: ParseOptions) -> tuple[str, bytes] | None:
    """Returns the name and the contents of a table of `options.vertex_weights`."""
    weights = options.vertex_weights
    if weights is None:
        return None
    if isinstance(weights, FileContents):
        return weights.name, weights.data
    rows = [(vertex, format_exactly(weight)) for vertex, weight in weights]
    return "vertex_weights", format_csv([("vertex", "weight"), *rows])


def format_exactly(weight: Any) -> str:
    text = format_decimal(weight)
    if isinstance(weight, Fraction) and Fraction(text) != weight:
        raise InputError(f"vertex_weights has {weight}, but the weights of a file are decimals; rescale them")
    return text


def format_csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode()


class MultiBoardFile:
    """A file of many boards, which its `Board`s share so that it is not parsed once for each."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.cache: dict[ParseArguments, list[_native.Board | Exception]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return MultiBoardFile, (self.data,)

    def parse_boards(self, arguments: ParseArguments) -> list[_native.Board | Exception]:
        if (boards := self.cache.get(arguments)) is None:
            boards = self.cache[arguments] = _native.Board.read_all(self.data, arguments)
        return boards

    def count_boards(self, options: ParseOptions, file: str) -> int:
        try:
            return len(self.parse_boards(make_arguments(options, file)))
        except InputError:
            # The family is not known yet, and only `links` accepts a map with terminals.
            return len(self.parse_boards(make_arguments(options, file, family="links")))


@dataclass(frozen=True)
class FileEntry:
    """The board at `index` among the `count` boards of `file`."""

    file: MultiBoardFile
    index: int
    count: int

    def parse_board(self, arguments: ParseArguments) -> _native.Board:
        boards = self.file.parse_boards(arguments)
        if len(boards) != self.count:
            raise InputError(
                f"with these options the file has {len(boards)} boards, not {self.count}; "
                "pass the options to Board.read_all"
            )
        if isinstance(board := boards[self.index], Exception):
            raise board
        return board
