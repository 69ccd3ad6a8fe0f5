"""One function for each family. Each takes anything that converts to a `Board`, and the command's options."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from ._answers import Importance, Reliability
from ._constraints import Constraints, CountRange, Each, format_range
from ._definition import TileSources
from ._factors import Factor
from ._native import Cache, InputError
from ._numbers import Weight, decode_probability, format_decimal, normalize_scalar
from ._options import ParseKeywords
from ._plugs import PlugFunction, PlugRule
from ._problem import Problem
from ._settings import Settings, make_run_settings

if TYPE_CHECKING:
    from typing_extensions import Unpack

Probability: TypeAlias = float | str | Decimal | Fraction


class BoardOptions(ParseKeywords, total=False):
    require: Iterable[Any]
    lattice: str
    wrap: str


class ReliabilityOptions(BoardOptions, Settings, total=False):
    vertex_p: Probability | None


class Options(BoardOptions, total=False):
    cover: bool
    min_size: int | None
    max_size: int | None
    min_weight: Weight | None
    max_weight: Weight | None
    forbid: Iterable[Any]
    require_edge: Iterable[tuple[Any, Any]]
    forbid_edge: Iterable[tuple[Any, Any]]
    each: Each
    induced: bool
    constraints: Constraints
    weighted: bool
    fugacity: Factor | None
    cache: Cache | None


class ComponentOptions(Options, total=False):
    components: CountRange | None
    root: Iterable[Any]
    connect: Iterable[Any]
    component_size: CountRange | None
    component_weight: CountRange | None
    component_fugacity: Factor | None


class LoopsOptions(ComponentOptions, total=False):
    loops: int | None
    no_nesting: bool


class PathOptions(Options, total=False):
    start: Any
    end: Any
    via: Iterable[Any]


class LinksOptions(Options, total=False):
    pairs: Iterable[tuple[Any, Any]]


class TilingOptions(Options, total=False):
    tiles: TileSources | None
    fixed: bool
    tile_count: Each


def cycle(board: Any, /, **options: Unpack[Options]) -> Problem:
    """One simple cycle."""
    return Problem("cycle", board, **options)


def loops(board: Any, /, **options: Unpack[LoopsOptions]) -> Problem:
    """Disjoint cycles: any number, including zero, or exactly `loops`."""
    return Problem("loops", board, **options)


def path(board: Any, /, **options: Unpack[PathOptions]) -> Problem:
    """One simple path, from `start` to `end` through `via` in order. An end is a cell, a set or omitted."""
    return Problem("path", board, **options)


def links(board: Any, /, **options: Unpack[LinksOptions]) -> Problem:
    """Disjoint paths, one for each of `pairs` or each letter on the map, and no cycle."""
    return Problem("links", board, **options)


def tiling(board: Any, /, **options: Unpack[TilingOptions]) -> Problem:
    """An exact cover of the open cells by `tiles`: names, drawings and paths. By default, dominoes."""
    return Problem("tiling", board, **options)


def plugs(
    board: Any,
    function: PlugFunction,
    /,
    *,
    connectivity: Literal["cycle", "path", "loops", "tree", "components"] | None = None,
    counters: Mapping[str, CountRange] | None = None,
    is_edge: Callable[[Any], object] | None = None,
    values: Iterable[Hashable] | None = None,
    **options: Unpack[ComponentOptions],
) -> Problem:
    """A move for each open cell. `function(cell, left, up)` yields each as `right, down` or as a `Move`.

    Plugs are hashable values, and only 0 may cross a border. On a hex board the function takes `up_left`,
    `up` and `up_right`, and yields `down_left`, `down` and `down_right`.

    The plugs that satisfy `is_edge`, by default all but 0, are edges, whose form `connectivity` restricts.
    `counters` has the range of each counter. `values` are plugs that can circle a wrapped board although
    no move starts them.
    """
    if not callable(function):
        raise TypeError(f"{function!r} is not a function; give one that takes a cell and its plugs")
    if not isinstance(counters, Mapping | None):
        raise TypeError(f"counters={counters!r} is not a mapping; give the range of each counter by its name")
    if reserved := {"weight", "label"}.intersection(counters or ()):
        raise InputError(f"a move's `{min(reserved)}` is not a counter; rename it, or use max_weight=")
    ranges = tuple((name, format_range(counts)) for name, counts in (counters or {}).items())
    rule = PlugRule(function, connectivity, ranges, is_edge, None if values is None else tuple(values))
    return Problem("plugs", board, _plug_rule=rule, **options)


def matching(board: Any, /, **options: Unpack[Options]) -> Problem:
    """A set of edges that share no cell, possibly empty."""
    return Problem("matching", board, **options)


def independent(board: Any, /, **options: Unpack[Options]) -> Problem:
    """A set of pairwise non-adjacent cells, possibly empty."""
    return Problem("independent", board, **options)


def tree(board: Any, /, **options: Unpack[Options]) -> Problem:
    """One tree; with `cover`, a spanning tree."""
    return Problem("tree", board, **options)


def forest(board: Any, /, **options: Unpack[ComponentOptions]) -> Problem:
    """An acyclic set of edges, possibly empty."""
    return Problem("forest", board, **options)


def connected(board: Any, /, **options: Unpack[Options]) -> Problem:
    """Any edge set that connects the required cells, or all cells if none is required."""
    return Problem("connected", board, **options)


def region(board: Any, /, **options: Unpack[Options]) -> Problem:
    """A non-empty connected set of cells."""
    return Problem("region", board, **options)


def cells(board: Any, /, **options: Unpack[ComponentOptions]) -> Problem:
    """Any set of cells, which is useful with constraints."""
    return Problem("cells", board, **options)


def edges(board: Any, /, **options: Unpack[ComponentOptions]) -> Problem:
    """Any set of edges, which is useful with constraints."""
    return Problem("edges", board, **options)


def partition(board: Any, /, **options: Unpack[ComponentOptions]) -> Problem:
    """All open cells, split into unlabelled connected sets."""
    return Problem("partition", board, **options)


def coloring(board: Any, /, colors: int, **options: Unpack[Options]) -> Problem:
    """One of `colors` colors for each open cell, different for neighbours."""
    return Problem("coloring", board, colors=colors, **options)


@overload
def reliability(
    board: Any,
    /,
    p: Probability | None = None,
    *,
    importance: Literal[False] = False,
    **options: Unpack[ReliabilityOptions],
) -> Reliability: ...


@overload
def reliability(
    board: Any,
    /,
    p: Probability | None = None,
    *,
    importance: Literal[True],
    **options: Unpack[ReliabilityOptions],
) -> Importance: ...


def reliability(
    board: Any,
    /,
    p: Probability | None = None,
    *,
    importance: bool = False,
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Callable[[float], object] | None = None,
    **options: Any,
) -> Reliability | Importance:
    """The probabilities that the vertices in `require` (by default, all) stay connected, and are cut.

    Each edge survives with probability `p`, and each other vertex with `vertex_p`, or else with its own. Near
    1, a float has fewer digits than a `str`, `Decimal` or `Fraction`. With `importance`, the result also has
    the importance of each edge.
    """
    settings = make_run_settings(threads, memory, progress)
    problem = Problem("reliability", board, **options)
    if p is None:
        problem._built.check_weights()
    probability = None if p is None else format_decimal(normalize_scalar(p))
    if not importance:
        return Reliability(*map(decode_probability, problem._built.native.reliability(settings, probability)))
    connected, cut, edges = problem._built.native.importance(settings, probability)
    return Importance(
        decode_probability(connected),
        decode_probability(cut),
        [
            (problem._built.get_cell(a), problem._built.get_cell(b), decode_probability(text))
            for a, b, text in edges
        ],
    )
