"""Runs one query through the Python package, for `survey.py`, and prints the elapsed time.

Usage: query.py QUERY FAMILY FILE-OR-SIZE LATTICE [--OPTION[=VALUE]]...
"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import plugdp


def parse_vertex(name: str) -> object:
    return tuple(map(int, name.split(","))) if "," in name else name


def parse_options(options: list[str]) -> dict[str, Any]:
    """Converts the command's options to keywords."""
    keywords: dict[str, Any] = {}
    for option in options:
        name, _, value = option.removeprefix("--").partition("=")
        match name := name.replace("-", "_").replace("pair", "pairs"):
            case "pairs" | "require_edge":
                keywords.setdefault(name, []).append(tuple(map(parse_vertex, value.split(":"))))
            case "via" | "root" | "connect":
                keywords.setdefault(name, []).append(parse_vertex(value))
            case "start" | "end":
                keywords[name] = parse_vertex(value)
            case "each" | "tile_count":
                keywords[name] = dict([value.split("=")])
            case "fugacity":
                keywords[name] = float(value)
            case _:
                keywords[name] = int(value) if value.isdigit() else value or True
    return keywords


def draw_cycle(_: object, left: int, up: int) -> Iterator[tuple[int, int]]:
    yield from [[(0, 0), (1, 1)], [(1, 0), (0, 1)], [(0, 0)]][left + up]


start_time = time.perf_counter()
query, family, source, lattice, *options = sys.argv[1:]
board = Path(source) if Path(source).suffix else source
if family == "plugs":
    problem = plugdp.plugs(board, draw_cycle, connectivity="cycle")
else:
    problem = plugdp.Problem(family, board, lattice=lattice, **parse_options(options))
queries: dict[str, Callable[[], object]] = {
    "count": lambda: print(problem.count()),
    "weighted": lambda: print(problem.count()),
    "mod": lambda: print(problem.count(mod=1_000_000_007)),
    "by-size": lambda: problem.count(by_size=True),
    "by-turns": lambda: problem.count_by("turns"),
    "symmetry": lambda: print(problem.count(up_to_symmetry=True)),
    "plan": problem.plan,
    "order": problem.order,
    "best": lambda: problem.best(max=True),
    "least": lambda: problem.best(min=True),
    "sample": lambda: problem.sample(10, seed=1),
    "list": lambda: list(problem.list(10)),
    "heat": problem.heat,
    "series": lambda: problem.series(16),
    "trace": problem.trace,
    "reliability": lambda: plugdp.reliability(board, 0.9, lattice=lattice),
}
queries[query]()
print(f"seconds={time.perf_counter() - start_time}")
