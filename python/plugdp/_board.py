"""`Board`: an immutable, picklable description of a board or a graph."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from . import _dataframe, _networkx
from ._graph import Graph
from ._numbers import to_list
from ._options import ParseKeywords, ParseOptions, read_file
from ._parse import FileEntry, MultiBoardFile
from ._rows import Rows, normalize_rows

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Board:
    """A board or a graph. Every family also takes what these constructors take, without the `Board`."""

    # The source is `_size`, `_entry`, `_rows` or `_graph` if one is set, and otherwise `_text`.
    _size: str | None = None
    _text: bytes = field(default=b"", repr=False)
    _file: str | None = None
    _entry: FileEntry | None = field(default=None, repr=False)
    _rows: Rows | None = field(default=None, repr=False)
    _graph: Graph | None = field(default=None, repr=False)
    _options: ParseOptions = ParseOptions()

    def __post_init__(self) -> None:
        if not isinstance(self._text, bytes) or not isinstance(self._size, str | None):
            raise TypeError(
                "construct a Board with a class method, such as Board.sized(6, 8) or Board.parse(text)"
            )

    def __repr__(self) -> str:
        kind = "of cells" if self._graph is None else "of a graph"
        return f"<plugdp.Board {self._size or self._file or kind}>"

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state if "_options" in state else migrate_state(state))

    @classmethod
    def sized(cls, *sides: int | str) -> Board:
        """An open board of rows, columns and optionally layers. For a series, a side may be `"n"`."""
        return cls(_size="x".join(map(str, sides)))

    @classmethod
    def parse(cls, text: str, **options: Unpack[ParseKeywords]) -> Board:
        """A map, a grid of weights or a graph in a file format. The family that receives it validates it."""
        return cls(_text=text.encode())._apply_keywords(options)

    @classmethod
    def read(cls, path: str | os.PathLike[str], **options: Unpack[ParseKeywords]) -> Board:
        """As `parse`, from the file at `path`."""
        return cls(_text=read_file(path), _file=os.fspath(path))._apply_keywords(options)

    @classmethod
    def read_all(cls, path: str | os.PathLike[str], **options: Unpack[ParseKeywords]) -> list[Board]:
        """Every board of the file at `path`: graphs in graph6 or sparse6, or maps with size lines.

        An error within one board is raised by the family that receives that board.
        """
        name = os.fspath(path)
        file = MultiBoardFile(read_file(path))
        parse_options = ParseOptions().apply_keywords(options)
        count = file.count_boards(parse_options, name)
        return [
            cls(_file=name, _entry=FileEntry(file, index, count), _options=parse_options)
            for index in range(count)
        ]

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[Any]], *, blocked: Any = None) -> Board:
        """Rows of map symbols or weights, a NumPy array, or the values of a DataFrame.

        A cell is blocked if it is `None`, NaN, masked or equal to `blocked`.
        """
        table = _dataframe.convert_to_rows(rows) if _dataframe.is_dataframe(rows) else to_list(rows)
        if all(isinstance(row, str) for row in table):
            return cls.parse("\n".join(str(row).rstrip("\r\n") for row in table), blocked=blocked)
        return cls(_rows=normalize_rows(table))._apply_keywords({"blocked": blocked})

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Sequence[Any]],
        vertices: Iterable[Hashable] | Mapping[Hashable, Any] = (),
        *,
        columns: Sequence[Hashable] | None = None,
    ) -> Board:
        """A graph of `(u, v)` or `(u, v, weight)`, a NetworkX edge view, or a DataFrame of edges.

        `vertices` adds vertices, or maps them to weights. `columns` are a DataFrame's endpoint columns.
        """
        weights = dict(vertices) if isinstance(vertices, Mapping) else dict.fromkeys(vertices)
        options = ParseOptions().apply_keywords({"columns": columns})
        if _dataframe.is_dataframe(edges):
            return cls(_graph=_dataframe.convert_to_graph(edges, weights, options.columns, is_edge_list=True))
        if _networkx.is_networkx_view(edges):
            return cls(_graph=_networkx.convert_edge_view(edges, weights), _options=options)
        return cls(_graph=Graph.from_edges(edges, weights, is_plain_list=True), _options=options)

    @classmethod
    def from_networkx(cls, graph: Any, weight: str | None | EllipsisType = ...) -> Board:
        """A NetworkX graph or multigraph, directed or not.

        `weight` names the attribute of its edges or nodes, by default `"weight"`. `None` disables weights.
        """
        board = cls(_graph=_networkx.convert_graph(graph))
        return board if isinstance(weight, EllipsisType) else board._apply_keywords({"weight": weight})

    def _apply_keywords(self, keywords: ParseKeywords) -> Board:
        options = self._options.apply_keywords(keywords)
        return self if options is self._options else replace(self, _options=options)


def migrate_state(state: dict[str, Any]) -> dict[str, Any]:
    """Converts the pickled fields of a version 0.1 `Board`, and keeps their meaning in that version."""

    def migrate_weight(weight: Any) -> Any:
        # Stored solutions hold unscaled sums, which were returned as floats.
        if isinstance(weight, Fraction):
            return float(weight)
        return str(weight) if isinstance(weight, Decimal) else weight

    options = ParseOptions(state["_format"], *state["_symbols"])
    graph = None
    if state["_vertices"] is not None:
        vertices = [vertex for vertex, _ in state["_vertices"]]
        graph = Graph.from_edges(
            [(vertices[u], vertices[v], migrate_weight(weight)) for u, v, weight in state["_edges"]],
            {vertex: migrate_weight(weight) for vertex, weight in state["_vertices"]},
            is_plain_list=False,
        )
    if graph is not None or state["_size"] is not None:
        options = ParseOptions()
    unchanged = {name: state[name] for name in ("_size", "_text", "_file", "_rows")}
    return {**unchanged, "_graph": graph, "_options": options}
