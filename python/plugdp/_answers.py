"""Query results. A cell is `(row, col)`, or `(row, col, layer)` in a box, or a graph's own vertex."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from ._attributes import DEFAULT_ATTRIBUTE, Attribute
from ._numbers import Weight

if TYPE_CHECKING:
    from ._native import Solution as NativeSolution
    from ._problem_base import ProblemBase


class Solution:
    """One solution: an immutable value that prints as a picture, and displays as one in Jupyter."""

    __slots__ = ("_native", "_problem")

    def __init__(self, problem: ProblemBase, native: NativeSolution) -> None:
        self._problem = problem
        self._native = native

    @property
    def weight(self) -> Weight:
        """The sum over its cells and edges, or its size if nothing has a weight."""
        return self._problem._built.board.codec.decode(self._native.weight)

    @property
    def cells(self) -> tuple[Any, ...]:
        """For paths and loops they are in traversal order, a path's from its start."""
        return tuple(map(self._problem._built.get_cell, self._native.cells))

    @property
    def edges(self) -> tuple[tuple[Any, Any], ...]:
        """Pairs of cells, in the same order."""
        get_cell = self._problem._built.get_cell
        return tuple([(get_cell(a), get_cell(b)) for a, b in self._native.edges])

    @property
    def edge_ids(self) -> tuple[int, ...]:
        """On a graph, the index of each edge in the graph, which distinguishes parallel edges."""
        return tuple(self._native.edge_ids)

    @property
    def tiles(self) -> tuple[tuple[Any, ...], ...]:
        """For a tiling, the cells of each tile."""
        return tuple(tuple(map(self._problem._built.get_cell, tile)) for tile in self._native.tiles)

    @property
    def colors(self) -> dict[Any, int]:
        """For a coloring, the color of each cell, from 1."""
        return dict(zip(self.cells, self._native.colors, strict=False))

    @property
    def labels(self) -> dict[Any, Any]:
        """For `plugs`, the label of each cell whose move has one."""
        labels = self._problem._built.labels
        return {cell: labels[color - 1] for cell, color in self.colors.items() if color and labels}

    @property
    def components(self) -> tuple[tuple[Any, ...], ...]:
        """The cells of each connected piece. For `edges`, `forest` and `partition`, a lone cell is one."""
        components = self._problem._built.picture.find_components(self._native)
        return tuple(tuple(map(self._problem._built.get_cell, component)) for component in components)

    def to_networkx(self) -> Any:
        """Its cells and edges as a `networkx.Graph`, or a `MultiGraph` if two edges are parallel.

        Weights are in the attribute `weight`, and also in the NetworkX attribute or column they came from.
        Colors are in the attribute `color`.
        """
        import networkx

        edges = self.edges
        graph = networkx.Graph() if len(set(map(frozenset, edges))) == len(edges) else networkx.MultiGraph()
        board = self._problem._built.board
        cell_weights, edge_weights = self._problem._built.native.collect_weights(self._native)

        def make_data(weight: str | None, attribute: Attribute | None) -> dict[Any, Weight]:
            names = [DEFAULT_ATTRIBUTE] if attribute is None else [DEFAULT_ATTRIBUTE, attribute.name]
            return {} if weight is None else dict.fromkeys(names, board.codec.decode(weight))

        graph.add_nodes_from(
            (cell, make_data(weight, board.weights.vertex_attribute))
            for cell, weight in zip_longest(self.cells, cell_weights)
        )
        graph.add_edges_from(
            (u, v, make_data(weight, board.weights.edge_attribute))
            for (u, v), weight in zip_longest(edges, edge_weights)
        )
        networkx.set_node_attributes(graph, self.colors, "color")
        return graph

    def svg(self) -> str:
        """A drawing, as an SVG document."""
        return self._problem._built.draw_solution(self._native, "svg")

    def dot(self) -> str:
        """A drawing, for Graphviz."""
        return self._problem._built.draw_solution(self._native, "dot")

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self._problem._built.draw_solution(self._native, "text").rstrip("\n")

    def __repr__(self) -> str:
        return f"<plugdp.Solution of weight {self.weight}, with {len(self._native.cells)} cells>"

    def _to_tuple(self) -> tuple[object, ...]:
        return self.weight, self.cells, self.edges, self.edge_ids, self.tiles, tuple(self._native.colors)

    def __eq__(self, other: object) -> bool:
        return self._to_tuple() == other._to_tuple() if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._to_tuple())

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self._problem, self._native)


@dataclass(frozen=True)
class Best:
    """The best solutions, best first, and the number of solutions with the optimal weight."""

    solutions: tuple[Solution, ...]
    ties: int

    @property
    def weight(self) -> Weight:
        return self.solutions[0].weight


@dataclass(frozen=True)
class Heat:
    """The fraction of solutions that use each cell and edge. It prints and displays as a picture."""

    cells: dict[Any, float]
    edges: list[tuple[Any, Any, float]]
    """Each edge's endpoints and its fraction, as NetworkX takes weighted edges."""
    _pictures: dict[str, str] = field(repr=False, compare=False)

    def svg(self) -> str:
        """A drawing, as an SVG document."""
        return self._pictures["svg"]

    def dot(self) -> str:
        """A drawing, for Graphviz."""
        return self._pictures["dot"]

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self._pictures["text"].rstrip("\n")


@dataclass(frozen=True)
class Recurrence:
    """The minimal linear recurrence of a series. It prints as an equation."""

    coefficients: tuple[int, ...]
    """The coefficients of a(n-1), a(n-2) and so on."""
    valid_from: int
    generating_function: str
    """The sum of a(n) x^n from n = 1, as `sympy.sympify` reads it."""
    _equation: str = field(repr=False)

    def __str__(self) -> str:
        return self._equation


@dataclass(frozen=True)
class Forecast:
    """The estimated cost of a count. It prints as the command's `plan` does."""

    width: int
    states: float
    memory_bytes: float
    seconds: float
    basis: str
    """The accuracy of the estimate: `"close"`, `"estimate"` or `"bound"`."""
    residue_bits: int | None
    """The bit length of the residues, or `None` if big integers fit in memory."""
    passes: int
    fits: bool
    _text: str = field(repr=False, compare=False)
    device_memory_bytes: float | None = None
    """The peak memory on the GPU, or `None` if the count runs on the CPU."""
    residues_per_sweep: int = 1
    joins: int = 0
    """The number of joins of branches; 0 for one linear sweep."""
    solver: str | None = None
    """The name of the algorithm that replaces the sweep, if one does. `width` and `states` are then 0."""

    def __str__(self) -> str:
        return self._text.rstrip("\n")


class Reliability(NamedTuple):
    """Each probability is summed separately, so the smaller keeps its precision.

    A probability below about 2.2e-308, which a `float` cannot represent, is a `Decimal`.
    """

    connected: float | Decimal
    cut: float | Decimal


class Importance(NamedTuple):
    """A `Reliability`, and for each edge, the reliability when it survives minus that when it fails."""

    connected: float | Decimal
    cut: float | Decimal
    edges: list[tuple[Any, Any, float | Decimal]]
    """Each edge's endpoints and its importance, as NetworkX takes weighted edges."""
