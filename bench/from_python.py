"""Times the Python package against the command, Graphillion and NetworkX, and prints a Markdown table.

Run it with a Python that has those two packages and a release build of plugdp.
"""

import random
import subprocess
import sys
import time
from collections.abc import Callable

import networkx as nx
import plugdp
from graphillion import GraphSet
from harness import PLUGDP, print_header, print_row


def time_call(function: Callable[[], int]) -> tuple[float, int]:
    start_time = time.perf_counter()
    answer = function()
    return time.perf_counter() - start_time, answer


def compare_times(
    name: str,
    run_plugdp: Callable[[], int],
    reference: str,
    run_reference: Callable[[], int],
    run_count: int = 1,
) -> None:
    plugdp_seconds = reference_seconds = float("inf")
    for _ in range(run_count):
        seconds, actual = time_call(run_plugdp)
        plugdp_seconds = min(plugdp_seconds, seconds)
        seconds, expected = time_call(run_reference)
        reference_seconds = min(reference_seconds, seconds)
        if actual != expected:
            sys.exit(f"{name}: plugdp returned {actual}, but {reference} returned {expected}")
    speedup = reference_seconds / plugdp_seconds
    print_row(name, f"{plugdp_seconds:.3g} s", reference, f"{reference_seconds:.3g} s", f"{speedup:.3g}x")


def generate_small_maps() -> list[str]:
    rng = random.Random(1)
    maps: dict[str, None] = {}
    while len(maps) < 10_000:
        blocked_cells = rng.sample(range(25), rng.randrange(1, 6))
        symbols = "".join("#" if cell in blocked_cells else "." for cell in range(25))
        maps["".join(symbols[start : start + 5] + "\n" for start in range(0, 25, 5))] = None
    return list(maps)


def count_cycles_with_graphillion(text: str) -> int:
    # A row has six characters, with its newline.
    edges = [(a, b) for a in range(30) for b in (a + 1, a + 6) if text[a] + text[b : b + 1] == ".."]
    GraphSet.set_universe(edges)
    return int(GraphSet.cycles().len())


def main() -> None:
    print_header("Case", "plugdp", "Reference", "Reference run", "Speedup")
    corner_paths = plugdp.path("18x18", start="top-left", end="bottom-right")
    arguments = ["count", "path", "18x18", "--start", "top-left", "--end", "bottom-right"]
    compare_times(
        "corner paths 18x18",
        corner_paths.count,
        "the command",
        lambda: int(subprocess.check_output([PLUGDP, *arguments])),
        run_count=3,
    )

    maps = generate_small_maps()
    compare_times(
        "cycles on 10,000 different 5x5 maps",
        lambda: sum(plugdp.cycle(text).count() for text in maps),
        "Graphillion",
        lambda: sum(map(count_cycles_with_graphillion, maps)),
        run_count=2,
    )

    grid = nx.grid_2d_graph(6, 6)
    compare_times(
        "the cells of all corner paths 6x6",
        lambda: sum(len(path.cells) for path in plugdp.path(grid, start=(0, 0), end=(5, 5))),
        "NetworkX",
        lambda: sum(map(len, nx.all_simple_paths(grid, (0, 0), (5, 5)))),
    )


if __name__ == "__main__":
    main()
