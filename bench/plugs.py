#!/usr/bin/env python3
"""Times plug functions against the built-in families and against plain hashed programs, on one thread.

Run it with a Python that has a release build of plugdp.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import plugdp
from harness import RELEASE_DIRECTORY, prepare_workspace, print_header, print_row
from measure import measure_repeatedly

MODULUS = 20110520
Moves = Iterator[tuple[int, int]]


def make_degree_function(*degrees: int, end_degree: int | None = None) -> Callable[..., Moves]:
    """Each cell has one of `degrees`, except that the first and the last have `end_degree`."""

    def choose_edges(cell: plugdp.Cell, left: int, up: int) -> Moves:
        is_end = not (cell.has_left or cell.has_up) or not (cell.has_right or cell.has_down)
        allowed = (end_degree,) if end_degree and is_end else degrees
        return (
            (right, down) for right, down in product((0, 1), (0, 1)) if left + up + right + down in allowed
        )

    return choose_edges


def place_ls(cell: object, left: int, up: int) -> Moves:
    if left == up == 0:
        yield from [(1, 0), (0, 1), (2, 2)]
    elif left == up == 1:
        yield 0, 0
    elif not (left and up):
        yield left, up
        yield (2 * up, 2 * left) if left + up == 1 else (0, 0)


def count_ls_in_python(side: int) -> int:
    """The program of `l_tiles.rs`, with the moves in a table."""
    moves = [[*place_ls(None, pair & 3, pair >> 2)] for pair in range(16)]
    layer = {0: 1}
    for row, col in product(range(side), repeat=2):
        if col == 0:
            layer = {profile << 2: count for profile, count in layer.items()}
        shift = 2 * col
        borders = (12 if col + 1 == side else 0) | (3 if row + 1 == side else 0)
        outputs = [[down | right << 2 for right, down in pairs] for pairs in moves]
        changes = [[(new ^ old) << shift for new in outputs[old] if not new & borders] for old in range(16)]
        next_layer: dict[int, int] = defaultdict(int)
        for profile, count in layer.items():
            for change in changes[profile >> shift & 15]:
                next_layer[profile ^ change] += count
        layer = {profile: count % MODULUS for profile, count in next_layer.items()}
    return layer.get(0, 0)


def time_call(function: Callable[[], int], run_count: int) -> tuple[float, int]:
    times = []
    for _ in range(run_count):
        start_time = time.perf_counter()
        answer = function()
        times.append(time.perf_counter() - start_time)
    return min(times), answer


def time_count(build_problem: Callable[[], plugdp.Problem], run_count: int) -> tuple[float, int]:
    return time_call(lambda: build_problem().count(mod=MODULUS, threads=1), run_count)


def print_comparison(
    name: str, actual: tuple[float, int], reference: str, expected: tuple[float, int]
) -> None:
    if actual[1] != expected[1]:
        sys.exit(f"{name}: the plug function gave {actual[1]}, but {reference} gave {expected[1]}")
    print_row(
        name, f"{actual[0]:.3g} s", reference, f"{expected[0]:.3g} s", f"{expected[0] / actual[0]:.3g}x"
    )


def main() -> None:
    prepare_workspace("l_tiles")
    print_header("Case", "Plug function", "Reference", "Reference run", "Speed")
    cases = [
        (
            "matchings 24x24",
            partial(plugdp.plugs, "24x24", make_degree_function(0, 1)),
            partial(plugdp.matching, "24x24"),
        ),
        (
            "loop covers 24x24",
            partial(plugdp.plugs, "24x24", make_degree_function(2)),
            partial(plugdp.loops, "24x24", cover=True),
        ),
        (
            "Hamiltonian cycles 20x20",
            partial(plugdp.plugs, "20x20", make_degree_function(2), connectivity="cycle"),
            partial(plugdp.cycle, "20x20", cover=True),
        ),
        (
            "corner paths 18x18",
            partial(plugdp.plugs, "18x18", make_degree_function(0, 2, end_degree=1), connectivity="path"),
            partial(plugdp.path, "18x18", start="top-left", end="bottom-right"),
        ),
    ]
    for name, build_plugs, build_family in cases:
        print_comparison(name, time_count(build_plugs, 2), "the family", time_count(build_family, 2))
    for side in 10, 13:
        name = f"L tiles {side}x{side}"
        actual = time_count(partial(plugdp.plugs, (side, side), place_ls), 5)
        run = measure_repeatedly([f"{RELEASE_DIRECTORY}/examples/l_tiles", str(side), str(MODULUS)], 1, 2)
        print_comparison(name, actual, "a hashed DP in Rust", (run.seconds, int(run.answer)))
        if side == 10:
            print_comparison(
                name, actual, "the same in Python", time_call(partial(count_ls_in_python, side), 3)
            )


if __name__ == "__main__":
    main()
