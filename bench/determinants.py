#!/usr/bin/env python3
"""Times spanning trees and domino tilings against FLINT and NetworkX, on one thread.

PEER_PYTHON names a Python that has python-flint and networkx. Without it, the references are skipped.
A reference runs this script with the name of its function and the argument of that.
"""

import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import GENERATED_DIRECTORY, PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_once, measure_repeatedly

MAX_WEIGHT = 1_000_000


def list_grid_edges(side: int) -> Iterator[tuple[int, int]]:
    for vertex in range(side * side):
        if vertex % side + 1 < side:
            yield vertex, vertex + 1
        if vertex + side < side * side:
            yield vertex, vertex + side


def count_trees_with_flint(argument: str) -> Callable[[], int]:
    import flint

    side = int(argument)
    laplacian = [[0] * side**2 for _ in range(side**2)]
    for edge in list_grid_edges(side):
        for a, b in edge, edge[::-1]:
            laplacian[a][a] += 1
            laplacian[a][b] = -1
    matrix = flint.fmpz_mat([row[1:] for row in laplacian[1:]])
    return lambda: int(matrix.det())


def count_dominoes_with_flint(argument: str) -> Callable[[], int]:
    """The rows of the matrix are the black cells, and its columns the white ones. The side must be even."""
    import flint

    side = int(argument)
    matrix = flint.fmpz_mat(side**2 // 2, side**2 // 2)
    for a, b in list_grid_edges(side):
        black, white = (a, b) if (a // side + a) % 2 == 0 else (b, a)
        matrix[black // 2, white // 2] = -1 if b == a + side and a % 2 == 1 else 1
    return lambda: abs(int(matrix.det()))


def weigh_minimum_tree_with_networkx(path: str) -> Callable[[], int]:
    """Reading the file is timed, as it is for plugdp."""
    import networkx

    return lambda: int(networkx.minimum_spanning_tree(networkx.read_weighted_edgelist(path)).size("weight"))


REFERENCES = {
    function.__name__: function
    for function in (count_trees_with_flint, count_dominoes_with_flint, weigh_minimum_tree_with_networkx)
}


def run_reference(name: str, argument: str) -> None:
    compute = REFERENCES[name](argument)
    start_time = time.perf_counter()
    print(compute(), f"seconds={time.perf_counter() - start_time}")


def write_weighted_grid(side: int) -> str:
    rng = random.Random(side)
    path = f"{GENERATED_DIRECTORY}/weighted-grid-{side}.edges"
    Path(path).write_text(
        "".join(f"{a} {b} {rng.randint(1, MAX_WEIGHT)}\n" for a, b in list_grid_edges(side))
    )
    return path


def print_case(name: str, arguments: str, peer: str = "", *reference_arguments: str) -> None:
    run = measure_repeatedly([PLUGDP, *arguments.split(), "--threads", "1"], 1, 2)
    if not peer or "PEER_PYTHON" not in os.environ:
        print_row(name, run, "", "", "")
        return
    reference = measure_once([os.environ["PEER_PYTHON"], __file__, *reference_arguments], 1)
    # The output of `count` and of `best` ends with the answer.
    actual = re.findall(r"\d+", run.output[-100_000:])[-1]
    expected = reference.output.split()[0]
    if actual != expected:
        sys.exit(f"{name}: plugdp gave {actual}, but {peer} gave {expected}")
    print_row(name, run, peer, reference, f"{reference.seconds / run.seconds:.3g}x")


def main() -> None:
    prepare_workspace()
    print_header("Case", "plugdp", "Reference", "Reference run", "Speed")
    print_case("spanning trees 30x30", "count tree 30x30 --cover", "FLINT", "count_trees_with_flint", "30")
    print_case("dominoes 50x50", "count tiling 50x50", "FLINT", "count_dominoes_with_flint", "50")
    print_case("spanning trees 100x100", "count tree 100x100 --cover")
    print_case("dominoes 100x100", "count tiling 100x100")
    print_case("spanning trees 100x500", "count tree 100x500 --cover")
    print_case("spanning trees 300x300, modular", "count tree 300x300 --cover --mod 1000000007")
    path = write_weighted_grid(1000)
    name = "minimum spanning tree 1000x1000"
    print_case(name, f"best tree {path} --cover --min", "NetworkX", "weigh_minimum_tree_with_networkx", path)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        run_reference(*sys.argv[1:])
    else:
        main()
