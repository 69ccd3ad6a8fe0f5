"""Exact counting, optimising and sampling of paths, loops, tilings and more, on boards and sparse graphs.

Construct a problem from a family and keyword options, and run a query on it:

>>> import plugdp
>>> plugdp.cycle("8x8", cover=True).count()
4638576
"""

from ._answers import Best, Forecast, Heat, Importance, Recurrence, Reliability, Solution
from ._board import Board
from ._families import (
    cells,
    coloring,
    connected,
    cycle,
    edges,
    forest,
    independent,
    links,
    loops,
    matching,
    partition,
    path,
    plugs,
    region,
    reliability,
    tiling,
    tree,
)
from ._native import VERSION, Cache, Cell, InputError, TooLargeError
from ._parts import combine
from ._plugs import Move
from ._problem import Problem

__version__ = VERSION

__all__ = [
    "Best",
    "Board",
    "Cache",
    "Cell",
    "Forecast",
    "Heat",
    "Importance",
    "InputError",
    "Move",
    "Problem",
    "Recurrence",
    "Reliability",
    "Solution",
    "TooLargeError",
    "cells",
    "coloring",
    "combine",
    "connected",
    "cycle",
    "edges",
    "forest",
    "independent",
    "links",
    "loops",
    "matching",
    "partition",
    "path",
    "plugs",
    "region",
    "reliability",
    "tiling",
    "tree",
]
