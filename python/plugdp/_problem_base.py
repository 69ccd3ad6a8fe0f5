"""Constructs a problem from its keywords or from a pickle."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Set
from typing import TYPE_CHECKING, Any

from . import _native
from ._board import Board
from ._built_problem import BuiltProblem
from ._constraints import (
    CellFormatter,
    Constraints,
    CountRange,
    Each,
    encode_cells,
    encode_constraints,
    encode_each,
    encode_pairs,
    format_range,
    make_cell_formatter,
)
from ._definition import ProblemDefinition, TileSources, encode_tiles
from ._detect import to_board
from ._factors import Factor, encode_factor
from ._native import InputError
from ._numbers import Weight, format_decimal, normalize_scalar, validate_uint
from ._options import ParseKeywords
from ._plugs import PlugRule

if TYPE_CHECKING:
    from typing_extensions import Unpack


def encode_ends(name: str, value: Any, board: Board, format_cell: CellFormatter) -> list[str]:
    """Returns the cells of the keyword `name`, whose `value` is one cell or a collection of them."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [format_cell(value)]
    graph = board._graph
    if graph is not None and (
        isinstance(value, tuple) or (isinstance(value, Hashable) and value in graph.vertices)
    ):
        return [format_cell(value)]
    elements = [*value]
    if not elements:
        raise InputError(f"{name}={value!r} is empty; give at least one cell, or omit it")
    is_ordered = graph is None and not isinstance(value, Set)
    if is_ordered and not any(isinstance(element, Iterable) for element in elements):
        return [format_cell(elements)]
    return sorted(map(format_cell, elements))


class ProblemBase:
    """A problem without its queries."""

    def __init__(
        self,
        family: str,
        board: Any,
        /,
        *,
        cover: bool = False,
        require: Iterable[Any] = (),
        min_size: int | None = None,
        max_size: int | None = None,
        min_weight: Weight | None = None,
        max_weight: Weight | None = None,
        start: Any = None,
        end: Any = None,
        via: Iterable[Any] = (),
        pairs: Iterable[tuple[Any, Any]] = (),
        loops: int | None = None,
        no_nesting: bool = False,
        tiles: TileSources | None = None,
        fixed: bool = False,
        tile_count: Each = (),
        colors: int | None = None,
        vertex_p: Any = None,
        forbid: Iterable[Any] = (),
        require_edge: Iterable[tuple[Any, Any]] = (),
        forbid_edge: Iterable[tuple[Any, Any]] = (),
        each: Each = (),
        induced: bool = False,
        constraints: Constraints = (),
        components: CountRange | None = None,
        root: Iterable[Any] = (),
        connect: Iterable[Any] = (),
        component_size: CountRange | None = None,
        component_weight: CountRange | None = None,
        weighted: bool = False,
        fugacity: Factor | None = None,
        component_fugacity: Factor | None = None,
        lattice: str = "square",
        wrap: str = "none",
        cache: _native.Cache | None = None,
        _plug_rule: PlugRule | None = None,
        **parse_keywords: Unpack[ParseKeywords],
    ) -> None:
        source = to_board(board, parse_keywords)
        format_cell = make_cell_formatter(source)
        spec: dict[str, Any] = {
            "require": encode_cells(require, format_cell),
            "pairs": encode_pairs("pairs", pairs, format_cell),
        }
        # Serializing the defaults too would measurably slow a loop over many small problems.
        for name, flag in (
            ("cover", cover),
            ("no_nesting", no_nesting),
            ("fixed", fixed),
            ("induced", induced),
            ("weighted", weighted),
        ):
            if flag:
                spec[name] = True
        for name, cell in ("start", start), ("end", end):
            if cell is not None:
                spec[name] = encode_ends(name, cell, source, format_cell)
        for name, cells in ("via", via), ("forbid", forbid), ("root", root), ("connect", connect):
            if encoded_cells := encode_cells(cells, format_cell):
                spec[name] = encoded_cells
        for name, counts in (
            ("components", components),
            ("component_size", component_size),
            ("component_weight", component_weight),
        ):
            if counts is not None:
                spec[name] = format_range(counts)
        for name, number in (
            ("min_size", min_size),
            ("max_size", max_size),
            ("loops", loops),
            ("colors", colors),
        ):
            if number is not None:
                spec[name] = validate_uint(name, number)
        if vertex_p is not None:
            spec["vertex_p"] = format_decimal(normalize_scalar(vertex_p))
        for name, weight in ("min_weight", min_weight), ("max_weight", max_weight):
            if weight is not None:
                spec[name] = str(normalize_scalar(weight))
        for name, factor in ("fugacity", fugacity), ("component_fugacity", component_fugacity):
            if factor is not None:
                spec[name] = encode_factor(name, factor)
        if tiles is not None:
            spec["tiles"] = encode_tiles(tiles)
        for name, edges in ("require_edge", require_edge), ("forbid_edge", forbid_edge):
            if encoded_edges := encode_pairs(name, edges, format_cell):
                spec[name] = encoded_edges
        if tile_count:
            spec["tile_count"] = encode_each(tile_count)
        if each:
            spec["each"] = encode_each(each)
        if constraints:
            spec["constraints"] = encode_constraints(constraints, format_cell)
        self._built = BuiltProblem(ProblemDefinition(family, source, lattice, wrap, spec, _plug_rule), cache)

    def __getstate__(self) -> tuple[Any, ...]:
        return tuple(self._built.definition)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._built = BuiltProblem(ProblemDefinition.from_state(state), None)

    def __repr__(self) -> str:
        return f"<plugdp.Problem: {self._built.definition.family} on {self._built.definition.board!r}>"
