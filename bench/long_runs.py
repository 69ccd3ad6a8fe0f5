#!/usr/bin/env python3
"""Compares forecasts with measured counts, and two MPI ranks with one process, in Markdown tables.

Usage: bench/long_runs.py [PATTERN]

PATTERN selects the counts whose arguments match it; those for MPI end in "mpi".
"""

import json
import re
import subprocess
import sys
import time

from cases import CORNERS, MOD
from graphs import write_input_graphs
from harness import GENERATED_DIRECTORY, PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_repeatedly

FORECAST_CASES = [
    f"path 18x18 {CORNERS}",
    f"path 18x18 {CORNERS} --memory 200M",
    f"path 19x19 {CORNERS} {MOD}",
    "path 15x19",
    "path 11x12 --by-size",
    "cycle 18x23",
    "cycle 20x20 --cover",
    "cycle 15x120",
    "cycle 14x16 --lattice hex",
    "cycle 14x15 --lattice triangular --cover",
    "cycle 26x36 --lattice honeycomb",
    "cycle 17x17 --lattice triangle",
    "cycle 17x19 --wrap cols",
    "path boards/holes-15.txt",
    "loops 25x26 --cover",
    "tiling 26x28 --sweep block",
    "matching 22x25",
    "independent 31x33",
    "tree 13x15 --cover --sweep block",
    "forest 13x13",
    "connected 13x14",
    "region 14x15",
    "links boards/links-13.txt",
    "tiling 10x10 --tiles pentomino",
    "cycle 10x12 --lattice king",
    "cycle 8x9 --cover --wrap both",
    f"cycle {GENERATED_DIRECTORY}/planar-400.edges",
    f"cycle {GENERATED_DIRECTORY}/cubic-104.edges",
]
MPI_CASES = [f"path 20x20 {CORNERS} {MOD}", "cycle 19x19"]


def compare_forecast(arguments: str) -> None:
    write_input_graphs(arguments)
    start_time = time.perf_counter()
    forecast = json.loads(subprocess.check_output([PLUGDP, "plan", *arguments.split(), "--json"]))
    plan_seconds = time.perf_counter() - start_time
    actual = measure_repeatedly([PLUGDP, "count", *arguments.split(), "-q"], 2, total_seconds=1)
    print_row(
        f"`{arguments}`",
        actual,
        forecast["basis"],
        f"{forecast['memory_bytes'] / 2**20 / actual.mebibytes:.2f}x",
        f"{forecast['seconds'] / actual.seconds:.2f}x",
        f"{plan_seconds:.2f} s",
    )


def compare_rank_counts(arguments: str) -> None:
    command = [PLUGDP, "count", *arguments.split(), "--threads", "1"]
    one_process = measure_repeatedly(command, 1, total_seconds=10)
    two_ranks = measure_repeatedly(["mpirun", "-n", "2", *command], 1, total_seconds=10)
    if one_process.answer != two_ranks.answer:
        sys.exit(f"{arguments}: one process returned {one_process.answer}, but two ranks {two_ranks.answer}")
    speedup = one_process.seconds / two_ranks.seconds
    memory_ratio = two_ranks.mebibytes / one_process.mebibytes
    print_row(f"`{arguments}`", one_process, two_ranks, f"{speedup:.2f}x", f"{memory_ratio:.2f}x")


def main() -> None:
    pattern = re.compile(sys.argv[1] if len(sys.argv) > 1 else "")
    prepare_workspace(features="mpi")
    print_header("Count", "Measured run", "Basis", "Memory forecast", "Time forecast", "`plan` takes")
    for arguments in filter(pattern.search, FORECAST_CASES):
        compare_forecast(arguments)
    print_header("Count", "One process", "Each of two ranks", "Speedup", "Memory ratio")
    for arguments in MPI_CASES:
        if pattern.search(f"{arguments} mpi"):
            compare_rank_counts(arguments)


if __name__ == "__main__":
    main()
