#!/usr/bin/env python3
"""Times the first solution of a list against xcover, and bounded optimisation against CP-SAT.

`XCOVER_PYTHON` and `ORTOOLS_PYTHON` are Pythons that have those packages.
"""

import os
import random
import sys
from pathlib import Path

from harness import GENERATED_DIRECTORY, PLUGDP, prepare_workspace, print_header, print_row
from measure import Measurement, measure_repeatedly, measure_with_timeout

TIMEOUT = 40


def write_weights(side: int, seed: int) -> str:
    rng = random.Random(seed)
    path = Path(GENERATED_DIRECTORY) / f"weights-{side}-{seed}.csv"
    rows = (",".join(str(rng.randint(-9, 9)) for _ in range(side)) for _ in range(side))
    path.write_text("\n".join(rows) + "\n")
    return str(path)


def print_comparison(name: str, actual: Measurement, reference: str, expected: Measurement | None) -> None:
    if expected is None:
        print_row(name, actual, reference, f"over {TIMEOUT} s", f"over {TIMEOUT / actual.seconds:.3g}x")
    else:
        print_row(name, actual, reference, expected, f"{expected.seconds / actual.seconds:.3g}x")


def main() -> None:
    prepare_workspace()
    print_header("Case", "plugdp", "Reference", "Reference run", "Speedup")
    if python := os.environ.get("XCOVER_PYTHON"):
        for side in "10", "20":
            command = [PLUGDP, "list", "tiling", f"{side}x{side}", "--tiles", "pentomino", "--limit", "1"]
            expected = measure_with_timeout([python, "query_xcover.py", side, side, "first"], 1, TIMEOUT)
            name = f"first pentomino tiling {side}x{side}"
            print_comparison(name, measure_repeatedly(command, 1, 2), "xcover", expected)
    if python := os.environ.get("ORTOOLS_PYTHON"):
        for seed in 4, 5, 6:
            path = write_weights(14, seed)
            actual = measure_repeatedly([PLUGDP, "best", "region", path, "--max"], 2, 2)
            expected = measure_with_timeout([python, "region_cpsat.py", path], 2, TIMEOUT)
            if expected and expected.answer != actual.answer:
                sys.exit(f"{path}: plugdp gave {actual.answer}, but CP-SAT gave {expected.answer}")
            print_comparison(f"heaviest region 14x14, seed {seed}", actual, "CP-SAT", expected)


if __name__ == "__main__":
    main()
