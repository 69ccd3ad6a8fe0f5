"""The picklable definition of a problem, from which the library's problem is built."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._board import Board
from ._options import read_file
from ._plugs import FunctionAdapter, PlugRule
from ._statistics import WEIGHT_BOUNDS, scale_weight_bounds

TileSources: TypeAlias = "str | os.PathLike[str] | Iterable[str | os.PathLike[str]]"

# Serde represents bytes as a list of integers.
SPEC_ENCODER = json.JSONEncoder(default=list, check_circular=False)


class ProblemDefinition(NamedTuple):
    """Stored pickles depend on the order of these fields."""

    family: str
    board: Board
    lattice: str
    wrap: str
    spec: dict[str, Any]
    """The fields of the library's `ProblemSpec`. A missing field has its default."""
    plug_rule: PlugRule | None = None

    @classmethod
    def from_state(cls, state: tuple[Any, ...]) -> ProblemDefinition:
        """Restores a pickled definition. Version 0.1 has four positional groups instead of `spec`."""
        family, board, lattice, wrap, *groups = state
        return cls(family, board, lattice, wrap, *([migrate_spec(*groups)] if len(groups) == 4 else groups))

    def has_weight_bound(self) -> bool:
        return any(name in self.spec for name in WEIGHT_BOUNDS)

    def remove_weight_bounds(self) -> ProblemDefinition:
        return self._replace(
            spec={name: value for name, value in self.spec.items() if name not in WEIGHT_BOUNDS}
        )

    def build_native(
        self,
        board: _native.Board,
        cache: _native.Cache | None = None,
        scale: int = 1,
        adapter: FunctionAdapter | None = None,
    ) -> _native.Problem:
        """`scale` is the factor by which the weights of `board` were multiplied."""
        family = "connected" if self.family == "reliability" else self.family
        spec_json = SPEC_ENCODER.encode(scale_weight_bounds(self.spec, scale))
        return _native.Problem(
            family, board.with_topology(self.lattice, self.wrap), spec_json, cache, adapter
        )


def encode_tiles(tiles: TileSources) -> dict[str, Any]:
    """Returns the library's `TileSpec` for a path, a drawing, names, or several of those."""
    if isinstance(tiles, os.PathLike):
        return {"drawing": read_file(tiles, _native.MAX_TILE_FILE_BYTES)}
    if isinstance(tiles, str):
        return {"drawing": tiles.encode()} if "\n" in tiles or "#" in tiles else {"names": tiles}
    return {"union": [*map(encode_tiles, tiles)]}


def migrate_spec(
    cell_names: tuple[list[str], ...],
    flags: tuple[bool, ...],
    limits: tuple[int | None, ...],
    tiles: tuple[bool, bytes] | None,
) -> dict[str, Any]:
    require, start, end, terminals = cell_names
    names = ("cover", "no_nesting", "fixed", "min_size", "max_size", "loops")
    spec: dict[str, Any] = dict(zip(names, flags + limits, strict=True))
    pairs = list(zip(terminals[::2], terminals[1::2], strict=True))
    spec.update(require=require, start=next(iter(start), None), end=next(iter(end), None), pairs=pairs)
    if tiles is not None:
        is_drawing, data = tiles
        spec["tiles"] = {"drawing": data} if is_drawing else {"names": data.decode()}
    return spec
