#!/usr/bin/env python3
"""Times plans with joins on real networks, on one thread.

`PACE_DIRECTORY` is a clone of PACE-challenge/SteinerTree-PACE-2018-instances, and `MATPOWER_DIRECTORY` one of
MATPOWER/matpower. `NUMPY_PYTHON` is a Python that has NumPy. The cases of an unset variable are skipped.
"""

import csv
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from harness import GENERATED_DIRECTORY, PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_once, measure_repeatedly, measure_with_timeout

STEINER_TIMEOUT = 10


def read_treewidth(path: Path) -> int:
    """That of the decomposition which comes with an instance. plugdp finds its own."""
    header = next(line for line in path.read_text().splitlines() if line.startswith("s td"))
    return int(header.split()[3]) - 1


def time_steiner_trees(directory: Path, max_treewidth: int) -> None:
    rows = csv.reader((directory / "track2.csv").read_text().splitlines())
    optima = {name.strip(): optimum.strip() for name, optimum in rows}
    times: dict[int, list[float]] = defaultdict(list)
    for path in sorted((directory / "Track2").glob("*.gr")):
        if (treewidth := read_treewidth(path)) > max_treewidth:
            continue
        command = [PLUGDP, "best", "tree", str(path), "--min", "--threads", "1", "--quiet"]
        try:
            run = measure_with_timeout(command, 1, STEINER_TIMEOUT)
        except subprocess.CalledProcessError:
            run = None
        if run and run.answer != optima[path.name]:
            sys.exit(f"{path.name}: plugdp gave {run.answer}, but the optimum is {optima[path.name]}")
        times[treewidth].append(run.seconds if run else float("inf"))
    print_header("Treewidth", "Instances", f"Within {STEINER_TIMEOUT} s", "Median", "Slowest")
    for treewidth, seconds in sorted(times.items()):
        solved_count = sum(time < STEINER_TIMEOUT for time in seconds)
        summary = [median(seconds), max(seconds)]
        cells = [f"{time:.3g} s" if time < STEINER_TIMEOUT else "timeout" for time in summary]
        print_row(treewidth, len(seconds), solved_count, *cells)


def write_branches(directory: Path, case: str) -> str:
    """Converts the branches of a MATPOWER case to an edge list, and returns its path."""
    table = (directory / f"data/{case}.m").read_text().split("mpc.branch = [")[1].split("];")[0]
    path = Path(GENERATED_DIRECTORY) / f"{case}.edges"
    path.write_text("".join(" ".join(row.split()[:2]) + "\n" for row in table.strip().splitlines()))
    return str(path)


def time_power_grids(directory: Path, numpy_python: str) -> None:
    print_header("Case", "plugdp", "Bucket elimination", "Speedup")
    for case in "case1354pegase", "case2869pegase":
        path = write_branches(directory, case)
        actual = measure_repeatedly([PLUGDP, "count", "independent", path, "--threads", "1"], 1, 3)
        expected = measure_repeatedly([numpy_python, "bucket_elimination.py", path], 1, 3)
        if actual.answer != expected.answer:
            sys.exit(f"{case}: plugdp gave {actual.answer}, but the baseline gave {expected.answer}")
        print_row(f"independent sets, {case}", actual, expected, f"{expected.seconds / actual.seconds:.3g}x")
    path = write_branches(directory, "case1354pegase")
    run = measure_once([PLUGDP, "reliability", path, "--p", "0.99", "--threads", "1"], 1)
    print_row("all-terminal reliability, case1354pegase", run, "", "")


def main() -> None:
    prepare_workspace()
    if directory := os.environ.get("MATPOWER_DIRECTORY"):
        time_power_grids(Path(directory), os.environ.get("NUMPY_PYTHON", sys.executable))
    if directory := os.environ.get("PACE_DIRECTORY"):
        time_steiner_trees(Path(directory), int(sys.argv[1]) if sys.argv[1:] else 8)


if __name__ == "__main__":
    main()
