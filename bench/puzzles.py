#!/usr/bin/env python3
"""Times proofs that published Slitherlink puzzles are unique, against CP-SAT. Both use one thread.

Usage: SLITHERLINK_PUZZLES=PATH ORTOOLS_PYTHON=PATH bench/puzzles.py [PUZZLES_PER_SIZE]

`SLITHERLINK_PUZZLES` is a file, or a directory of files, with puzz.link URLs anywhere in the text. One such
directory is `assets/data/Slitherlink` in github.com/SmilingWayne/puzzlekit-dataset. `ORTOOLS_PYTHON` is a
Python that has the package `ortools`.
"""

import os
import re
import sys
from pathlib import Path
from statistics import geometric_mean

from harness import PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_with_timeout

# Columns and rows, as in a URL.
SIZES = [(10, 10), (18, 10), (15, 15), (24, 14), (30, 20), (36, 20)]
DEFAULT_PUZZLES_PER_SIZE = 10

# A run that reaches this timeout counts as taking exactly this long.
TIMEOUT_SECONDS = 60.0


def get_path(variable: str) -> Path:
    if variable not in os.environ:
        sys.exit(f"{variable} is not set\n\n{__doc__}")
    return Path(os.environ[variable]).absolute()


def read_text(path: Path) -> str:
    paths = sorted(path.iterdir()) if path.is_dir() else [path]
    return "\n".join(file.read_text(errors="replace") for file in paths if file.is_file())


def time_puzzle(puzzle: str, python: Path) -> tuple[float, float]:
    """Returns the seconds of plugdp and of CP-SAT, and exits if they disagree."""
    url = f"https://puzz.link/p?slither/{puzzle}"
    commands = [
        [PLUGDP, "puzzle", "slitherlink", url, "--count", "--threads", "1"],
        [str(python), "slitherlink_cpsat.py", puzzle],
    ]
    runs = [measure_with_timeout(command, 1, TIMEOUT_SECONDS) for command in commands]
    if len({min(int(run.answer), 2) for run in runs if run}) > 1:
        sys.exit(f"plugdp and CP-SAT disagree on {url}")
    plugdp_seconds, cpsat_seconds = (run.seconds if run else TIMEOUT_SECONDS for run in runs)
    return plugdp_seconds, cpsat_seconds


def print_summary(title: str, times: list[tuple[float, float]]) -> None:
    columns = list(zip(*times, strict=True))
    cells = [f"{geometric_mean(column):.3g} s, at most {max(column):.3g} s" for column in columns]
    ratio = geometric_mean(cpsat_seconds / plugdp_seconds for plugdp_seconds, cpsat_seconds in times)
    print_row(title, len(times), *cells, f"{ratio:.3g}x")


def main() -> None:
    puzzles_per_size = int(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_PUZZLES_PER_SIZE
    text = read_text(get_path("SLITHERLINK_PUZZLES"))
    python = get_path("ORTOOLS_PYTHON")
    prepare_workspace()
    print_header("Size", "Puzzles", "plugdp", "CP-SAT", "Ratio of geometric means")
    all_times = []
    for col_count, row_count in SIZES:
        puzzles = re.findall(rf"\bslither/({col_count}/{row_count}/[0-9a-z.]+)", text)[:puzzles_per_size]
        if times := [time_puzzle(puzzle, python) for puzzle in puzzles]:
            print_summary(f"{col_count}x{row_count}", times)
            all_times += times
    if not all_times:
        sys.exit("SLITHERLINK_PUZZLES has no URL of a puzzle with one of the sizes in `SIZES`")
    print_summary("all", all_times)


if __name__ == "__main__":
    main()
