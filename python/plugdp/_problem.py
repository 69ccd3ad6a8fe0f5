"""The queries on a family of solutions on one board."""

from __future__ import annotations

import builtins
import secrets
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _native
from ._answers import Best, Forecast, Heat, Recurrence, Solution
from ._built_problem import BuiltProblem
from ._constraints import CountRange, encode_constraint, make_cell_formatter
from ._factors import FACTOR_OPTIONS, Count
from ._native import InputError
from ._numbers import Weight, validate_optional_uint, validate_uint
from ._problem_base import ProblemBase
from ._settings import (
    CountSettings,
    DeviceSettings,
    Settings,
    make_count_settings,
    make_device_settings,
    make_run_settings,
)
from ._statistics import CountTable, decode_table, list_statistics

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A prime, so that a non-zero count is unlikely to be a multiple of it.
EXISTENCE_MODULUS = 2**31 - 1


def is_max_goal(min: bool, max: bool) -> bool:
    if bool(min) == bool(max):
        raise InputError(f"min={min!r} and max={max!r} select no goal; give either min=True or max=True")
    return bool(max)


class Problem(ProblemBase):
    """The solutions of one family on one board or graph. `plugdp.cycle` and the like construct one.

    Iterating over it lists the solutions lazily. Every query takes `threads`, `memory` and `progress`.
    """

    def where(
        self,
        *,
        cells: Iterable[Any] = (),
        edges: Iterable[tuple[Any, Any]] = (),
        count: CountRange | None = None,
        allowed: Iterable[str | Iterable[int]] | None = None,
    ) -> Problem:
        """A new problem, whose solutions also use `count` of these `cells` and `edges`.

        Instead of `count`, `allowed` lists the valid rows, with a 0 or 1 for each cell and then each edge.
        """
        spec = self._built.definition.spec
        format_cell = make_cell_formatter(self._built.definition.board)
        constraint = encode_constraint(format_cell, cells=cells, edges=edges, count=count, allowed=allowed)
        return self._with_spec({**spec, "constraints": [*spec.get("constraints", ()), constraint]})

    def _with_spec(self, spec: dict[str, Any]) -> Problem:
        problem = Problem.__new__(Problem)
        problem._built = BuiltProblem(self._built.definition._replace(spec=spec), self._built.cache)
        return problem

    def __bool__(self) -> bool:
        """Whether there is a solution. It costs a modular count, and an exact count if that gives 0."""
        spec = self._built.definition.spec
        if any(name in spec for name in FACTOR_OPTIONS):
            return bool(self._with_spec({name: spec[name] for name in spec if name not in FACTOR_OPTIONS}))
        return self.count(mod=EXISTENCE_MODULUS) != 0 or self.count() != 0

    def __contains__(self, solution: object) -> bool:
        """Whether `solution` equals one of the solutions. Only its own subgraph is swept."""
        if not isinstance(solution, Solution):
            return False
        if solution._problem is self:
            return True
        coordinates = {cell: self._built.to_coordinates(cell) for cell in solution.cells}
        if () in coordinates.values():
            return False
        match = self._built.native.find_solution(
            make_run_settings(),
            [*coordinates.values()],
            [(coordinates[u], coordinates[v]) for u, v in solution.edges],
            [[coordinates[cell] for cell in tile] for tile in solution.tiles],
            solution._native,
        )
        return match is not None and Solution(self, match) == solution

    def _wrap_solutions(self, solutions: Iterable[_native.Solution]) -> Iterator[Solution]:
        # Unlike a generator, a map can be resumed after an exception.
        return map(partial(Solution, self), solutions)

    @overload
    def count(
        self,
        *,
        mod: int | None = None,
        by_size: Literal[False] = False,
        up_to_symmetry: bool = False,
        **settings: Unpack[CountSettings],
    ) -> Count: ...

    @overload
    def count(
        self,
        *,
        mod: int | None = None,
        by_size: Literal[True],
        up_to_symmetry: bool = False,
        **settings: Unpack[CountSettings],
    ) -> dict[int, Count]: ...

    @overload
    def count(
        self,
        *,
        mod: int | None = None,
        by_size: bool,
        up_to_symmetry: bool = False,
        **settings: Unpack[CountSettings],
    ) -> Count | dict[int, Count]: ...

    def count(
        self,
        *,
        mod: int | None = None,
        by_size: bool = False,
        up_to_symmetry: bool = False,
        **settings: Unpack[CountSettings],
    ) -> Count | dict[int, Count]:
        """The exact number of solutions, or that modulo `mod`. With `by_size`, a count for each size.

        With `up_to_symmetry`, solutions that a rotation or reflection maps to one another count once.
        With factors, it is the sum of their products: an `int`, or a `Decimal` if it has a fraction.
        """
        modulus = validate_optional_uint("mod", mod)
        counts: Count | dict[int, Count] = self._built.native.count(
            make_count_settings(**settings), bool(by_size), [], modulus, bool(up_to_symmetry)
        )
        return counts

    def count_by(
        self,
        *statistics: str,
        mod: int | None = None,
        up_to_symmetry: bool = False,
        **settings: Unpack[CountSettings],
    ) -> CountTable:
        """A count for each tuple of values of `statistics` that occurs, or for each value of a single one.

        The statistics are "size", "weight", "components", "turns" and "boundary".
        """
        names = list_statistics(statistics)
        codecs = self._built.select_codecs(names)
        modulus = validate_optional_uint("mod", mod)
        rows = self._built.native.count(
            make_count_settings(**settings), False, names, modulus, bool(up_to_symmetry)
        )
        return decode_table(rows, codecs)

    def count_part(
        self,
        index: int,
        of: int,
        *,
        residue_bits: int = 63,
        by_size: bool = False,
        by: str | Iterable[str] = (),
        **settings: Unpack[CountSettings],
    ) -> str:
        """Part `index` of the residues, numbered from 1: a line of JSON, for `plugdp.combine`."""
        part_spec = f"{validate_uint('index', index)}/{validate_uint('of', of)}"
        bit_count = validate_uint("residue_bits", residue_bits, maximum=2**32 - 1)
        names = list_statistics(by)
        if names and any(codec.scale != 1 for codec in self._built.select_codecs(names)):
            raise InputError(
                'a part with by="weight" needs decimal weights; give integers, floats or short decimals'
            )
        return self._built.native.count_part(
            make_count_settings(**settings), part_spec, bit_count, bool(by_size), names
        )

    def plan(
        self,
        *,
        mod: int | None = None,
        by_size: bool = False,
        by: str | Iterable[str] = (),
        **settings: Unpack[DeviceSettings],
    ) -> Forecast:
        """Estimates the cost of `count` or `count_by` with the same arguments. It takes about a second."""
        modulus = validate_optional_uint("mod", mod)
        names = (["size"] if by_size else []) + list_statistics(by)
        fields, solver = self._built.native.plan(make_device_settings(**settings), modulus, names)
        return Forecast(*fields, solver)

    def optimum(self, *, min: bool = False, max: bool = False, **settings: Unpack[Settings]) -> Weight | None:
        """The minimum or maximum weight, or `None` if there is no solution. It costs about one count."""
        self._built.check_weights()
        weight = self._built.native.optimum(make_run_settings(**settings), is_max_goal(min, max))
        return None if weight is None else self._built.board.codec.decode(weight)

    def best(
        self, *, min: bool = False, max: bool = False, top: int = 1, **settings: Unpack[Settings]
    ) -> Best | None:
        """The `top` solutions of minimum or maximum weight, or `None` if there is no solution."""
        self._built.check_weights()
        top = validate_uint("top", top, 1)
        if (
            best := self._built.native.best(make_run_settings(**settings), is_max_goal(min, max), top)
        ) is None:
            return None
        solutions, tie_count = best
        return Best(tuple(self._wrap_solutions(solutions)), tie_count)

    def sample(
        self, n: int = 1, *, seed: int | None = None, **settings: Unpack[Settings]
    ) -> builtins.list[Solution]:
        """`n` solutions, exactly uniform or in proportion to their factors, or none if none exists.

        `seed` is as in the command.
        """
        seed = secrets.randbits(64) if seed is None else validate_uint("seed", seed)
        stream = self._built.native.sample(make_run_settings(**settings), validate_uint("n", n), seed)
        return [*self._wrap_solutions(stream)]

    def list(self, limit: int | None = None, **settings: Unpack[Settings]) -> Iterator[Solution]:
        """The solutions, lazily, in an order that depends only on the problem."""
        limit = validate_optional_uint("limit", limit)
        return self._wrap_solutions(self._built.native.iter_solutions(make_run_settings(**settings), limit))

    def __iter__(self) -> Iterator[Solution]:
        return self.list()

    def heat(self, **settings: Unpack[Settings]) -> Heat | None:
        """The fraction of solutions that use each cell and edge, or `None` if there is no solution."""
        if (heat := self._built.native.heat(make_run_settings(**settings))) is None:
            return None
        get_cell = self._built.get_cell
        return Heat(
            {get_cell(index): fraction for index, fraction in heat.cells},
            [(get_cell(a), get_cell(b), fraction) for (a, b), fraction in heat.edges],
            {format: self._built.picture.draw_heat(heat, format) for format in ("text", "svg", "dot")},
        )

    def series(
        self, terms: int = 10, *, mod: int | None = None, **settings: Unpack[Settings]
    ) -> builtins.list[Count]:
        """The counts for n = 1, 2, 3 and so on, on a board such as `"6xn"` or `"nxn"`."""
        return self._built.native.series(
            make_run_settings(**settings),
            [],
            validate_uint("terms", terms),
            validate_optional_uint("mod", mod),
        )

    def series_by(
        self, *statistics: str, terms: int = 10, mod: int | None = None, **settings: Unpack[Settings]
    ) -> builtins.list[CountTable]:
        """As `series`, with the table of `count_by` for each n."""
        names = list_statistics(statistics)
        codecs = self._built.select_codecs(names)
        tables = self._built.native.series(
            make_run_settings(**settings),
            names,
            validate_uint("terms", terms),
            validate_optional_uint("mod", mod),
        )
        return [decode_table(rows, codecs) for rows in tables]

    def recurrence(self, **settings: Unpack[Settings]) -> Recurrence:
        """The minimal linear recurrence of a strip's series. It is proven, not guessed."""
        coefficients, valid_from, function, equation = self._built.native.recurrence(
            make_run_settings(**settings)
        )
        return Recurrence(tuple(coefficients), valid_from, function, equation)

    def order(self, **settings: Unpack[Settings]) -> builtins.list[Any]:
        """The cells or vertices in the order in which a count sweeps them."""
        return [*map(self._built.get_cell, self._built.native.order(make_run_settings(**settings)))]

    def trace(self, **settings: Unpack[Settings]) -> str:
        """A small board's sweep, cell by cell, as text."""
        return self._built.native.trace(make_run_settings(**settings))

    def obstacle(self) -> str | None:
        """The reason why there is no solution, if an infeasibility check finds one."""
        return self._built.native.obstacle()
