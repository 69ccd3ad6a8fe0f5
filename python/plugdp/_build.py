"""Builds the library's board from a `Board`, for one family."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from . import _native, _rows
from ._attributes import (
    DEFAULT_ATTRIBUTE,
    Attribute,
    Selection,
    select_named,
    select_probabilities,
    select_weights,
)
from ._board import Board
from ._graph import Graph
from ._native import InputError
from ._numbers import LabelCodec, WeightCodec, format_decimal
from ._options import NO_WEIGHT, FileContents, ParseOptions
from ._parse import ParseArguments, make_arguments

# The families whose solutions have no edges, and so ignore edge weights.
VERTEX_FAMILIES = ("cells", "coloring", "independent", "region")


@dataclass(frozen=True)
class BuildContext:
    """The parameters of a problem that affect how its board is built."""

    family: str
    lattice: str
    codec: WeightCodec | None = None
    """Overrides the codec that the weights would select."""

    def make_arguments(self, options: ParseOptions, file: str | None = None) -> ParseArguments:
        return make_arguments(options, file, self.lattice, self.family)

    def select_codec(self, weights: Sequence[Any]) -> WeightCodec:
        return self.codec or WeightCodec.from_weights(weights)


@dataclass(frozen=True)
class BuiltBoard:
    native: _native.Board
    codec: WeightCodec = WeightCodec()
    weights: Selection = field(default_factory=Selection)
    """The attributes in use, for a graph that is not from a file."""


def build_board(board: Board, context: BuildContext) -> BuiltBoard:
    if board._size is not None:
        return build_sized(board._size, board._options)
    if board._graph is not None:
        return build_graph(board._graph, board._options, context)
    if board._rows is not None:
        return build_rows(board._rows, board._options, context)
    return build_file(board, context)


def build_sized(size: str, options: ParseOptions) -> BuiltBoard:
    options.check_supported("a size", "weight")
    options.check_value("a size", "weight", NO_WEIGHT)
    if (native := _native.Board.parse_size(size)) is None:
        raise InputError(f"`{size}` is not a size; write rows x columns, such as 6x8")
    return BuiltBoard(native)


def build_file(board: Board, context: BuildContext) -> BuiltBoard:
    arguments = context.make_arguments(board._options, board._file)
    if board._entry is None:
        native = _native.Board.read(board._text, arguments)
    else:
        native = board._entry.parse_board(arguments)
    vertex_weights = board._options.vertex_weights
    weights = [weight for _, weight in vertex_weights] if isinstance(vertex_weights, tuple) else []
    # The file's own weights cannot be scaled, so only the type of a sum follows `vertex_weights`.
    return BuiltBoard(native, WeightCodec(WeightCodec.from_weights(weights).exact_type))


def build_rows(rows: _rows.Rows, options: ParseOptions, context: BuildContext) -> BuiltBoard:
    options.check_supported("rows of cells", "format", "open", "blocked", "required", "weight")
    options.check_value("rows of cells", "format", "map", "grid")
    options.check_value("rows of cells", "weight", NO_WEIGHT)
    if _rows.detect_format(rows, options, has_terminals=context.family == "links") == "map":
        arguments = context.make_arguments(replace(options, format="map"))
        return BuiltBoard(_native.Board.read(_rows.format_map(rows, options.blocked), arguments))

    options.check_supported("a grid of weights", "format", "blocked", "weight")
    rows = _rows.mask_blocked(rows, options.blocked)
    if options.weight == NO_WEIGHT:
        symbols = tuple(tuple(None if cell is None else "." for cell in row) for row in rows)
        return build_rows(symbols, ParseOptions(format="map"), context)
    cells = tuple(cell for row in rows for cell in row)
    codec = context.select_codec(cells)
    native = _native.Board.read(
        _rows.format_grid(rows, codec), context.make_arguments(ParseOptions(format="grid"))
    )
    return BuiltBoard(native, codec)


def build_graph(graph: Graph, options: ParseOptions, context: BuildContext) -> BuiltBoard:
    options.check_supported("a graph", "format", "weight", "directed", "parallel_edges", "vertex_weights")
    options.check_value("a graph", "format", "edges")
    if graph.may_have_keys and options.weight is None and options.format is None:
        raise InputError(
            "the third items of these edges could be weights or a multigraph's keys; "
            'add weight="weight" if they are weights, or weight="none" if they are keys'
        )
    selection = select_attributes(graph, options, context.family)
    vertex_weights = get_values(selection.vertex_attribute, len(graph.vertices))
    edge_weights = get_values(selection.edge_attribute, len(graph.edges))
    names = list(graph.assign_names().values())
    is_directed = graph.is_directed if options.directed is None else options.directed
    parallel_edges = options.parallel_edges
    # Without their directions, two opposite edges could be one.
    if parallel_edges is None and not graph.may_be_mirrored and not graph.is_directed:
        parallel_edges = "keep"

    def build_native(codec: WeightCodec) -> _native.Board:
        encode = encode_probability if context.family == "reliability" else codec.encode
        vertices = list(zip(names, map(encode, vertex_weights), strict=True))
        edges = zip(graph.edges, map(encode, edge_weights), strict=True)
        named_edges = [(names[u], names[v], weight) for (u, v), weight in edges]
        return _native.Board.from_graph(vertices, named_edges, parallel_edges, is_directed)

    codec = context.select_codec(vertex_weights + edge_weights)
    try:
        return BuiltBoard(build_native(codec), codec, selection)
    except InputError:
        if codec.scale != 1:
            # An error about parallel edges quotes their weights, so raise it for the unscaled ones.
            build_native(LabelCodec())
        raise


def encode_probability(probability: Any) -> str | None:
    return None if probability is None else format_decimal(probability)


def get_values(attribute: Attribute | None, count: int) -> tuple[Any, ...]:
    return (None,) * count if attribute is None else attribute.values


def select_attributes(graph: Graph, options: ParseOptions, family: str) -> Selection:
    """Selects the attributes that `family` uses under the options `weight` and `vertex_weights`."""
    uses_edges = family not in VERTEX_FAMILIES
    vertex_attributes = graph.vertex_attributes if options.vertex_weights is None else ()
    if options.weight == NO_WEIGHT:
        selection = Selection()
    elif options.weight is not None:
        selection = select_named(vertex_attributes, graph.edge_attributes, options.weight)
        if graph.edges and selection == Selection():
            available = [attribute.name for attribute in (*graph.edge_attributes, *vertex_attributes)]
            raise InputError(
                f"no edge or node has the attribute {options.weight!r}; "
                f'give one of {available} or weight="none"'
            )
    elif family == "reliability":
        selection = select_probabilities(vertex_attributes, graph.edge_attributes)
    else:
        selection = select_weights(vertex_attributes, graph.edge_attributes, uses_edges=uses_edges)
    if options.vertex_weights is not None:
        selection = replace(selection, vertex_attribute=map_vertex_weights(graph, options.vertex_weights))
    return selection if uses_edges else replace(selection, edge_attribute=None)


def map_vertex_weights(graph: Graph, vertex_weights: FileContents | Iterable[tuple[Any, Any]]) -> Attribute:
    if isinstance(vertex_weights, FileContents):
        raise InputError(
            f"vertex_weights={vertex_weights.name!r} is a path, but the graph is not from a file; "
            "give a mapping"
        )
    weights = dict(vertex_weights)
    vertices = set(graph.vertices)
    for vertex in weights:
        if vertex not in vertices:
            raise InputError(f"vertex_weights has {vertex!r}, which is not a vertex of the graph; remove it")
    return Attribute(DEFAULT_ATTRIBUTE, tuple(map(weights.get, graph.vertices)), is_numeric=True)
