"""The library's problem for a definition, and the conversion of its cells, weights and labels."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from . import _native
from ._build import BuildContext, build_board
from ._definition import ProblemDefinition
from ._native import InputError
from ._numbers import LabelCodec, WeightCodec
from ._plugs import FunctionAdapter


class BuiltProblem:
    def __init__(self, definition: ProblemDefinition, cache: _native.Cache | None) -> None:
        self.definition = definition
        self.cache = cache
        self.board = build_board(definition.board, BuildContext(definition.family, definition.lattice))
        codec = self.board.codec
        self._adapter = None
        if definition.plug_rule is not None:
            if codec.scale != 1:
                raise InputError("plugs need decimal weights; give integers, floats or short decimals")
            self._adapter = FunctionAdapter(definition.plug_rule, codec)
        self.native = definition.build_native(self.board.native, cache, codec.scale, self._adapter)
        if definition.has_weight_bound() or "weighted" in definition.spec:
            self.check_weights()
        if "weighted" in definition.spec and codec.scale != 1:
            raise InputError("weighted=True needs decimal weights; give integers, floats or short decimals")

    def to_coordinates(self, cell: Any) -> tuple[int, ...]:
        """Returns the library's row, column and layer for `cell`, or `()` if it cannot be a cell here."""
        if (indices := self._vertex_indices) is not None:
            return (indices[cell], 0, 0) if cell in indices else ()
        if not isinstance(cell, tuple) or len(cell) not in (2, 3):
            return ()
        is_in_range = all(isinstance(index, int) and 0 <= index < 1 << 32 for index in cell)
        return (*cell, 0)[:3] if is_in_range else ()

    @cached_property
    def _vertex_indices(self) -> dict[Any, int] | None:
        """The index of each vertex, or `None` if the board is not a graph."""
        names = self.board.native.vertex_names
        return None if names is None else {self.get_cell(index): index for index in range(len(names))}

    @cached_property
    def get_cell(self) -> Callable[[int], Any]:
        """Maps a row-major index to its cell or vertex."""
        if (graph := self.definition.board._graph) is not None:
            return graph.vertices.__getitem__
        if (names := self.board.native.vertex_names) is not None:
            return names.__getitem__
        _, col_count, layer_count = self.board.native.sides
        if layer_count == 1:
            return lambda index: divmod(index, col_count)
        return lambda index: (*divmod(index // layer_count, col_count), index % layer_count)

    @cached_property
    def labels(self) -> list[Any]:
        """The label of each color from 1. It is empty unless the problem has a plug function."""
        adapter = self._adapter
        return [] if adapter is None else [adapter.labels[text] for text in self.native.list_labels()]

    @cached_property
    def picture(self) -> _native.Picture:
        """Its weights are approximate if those of `native` are scaled."""
        if self.board.codec.scale == 1:
            return self.native.build_picture()
        definition = self.definition.remove_weight_bounds()
        context = BuildContext(definition.family, definition.lattice, LabelCodec())
        return definition.build_native(build_board(definition.board, context).native).build_picture()

    def draw_solution(self, solution: _native.Solution, format: str) -> str:
        codec = self.board.codec
        if codec.scale != 1:
            _, lists, colors = solution.__getnewargs__()
            solution = _native.Solution(LabelCodec().encode(codec.decode(solution.weight)), lists, colors)
        return self.picture.draw_solution(solution, format)

    def check_weights(self) -> None:
        """Raises `InputError` if the attribute that holds the weights is ambiguous."""
        if (ambiguity := self.board.weights.ambiguity) is not None:
            raise InputError(ambiguity)

    def select_codecs(self, statistics: Iterable[str]) -> list[WeightCodec]:
        """Returns the codec for the values of each statistic. Raises `InputError` if there is none."""
        if "weight" in statistics:
            self.check_weights()
        if not (codecs := [self.board.codec if name == "weight" else WeightCodec() for name in statistics]):
            raise InputError('there is no statistic to count by; give at least one, such as "size"')
        return codecs
