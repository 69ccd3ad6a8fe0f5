#!/usr/bin/env python3
"""Compares the default choice of plan and back end with every forced one, on random problems.

Usage: selection.py [CASE_COUNT [SEED]]. It prints each case whose default is over `MAX_RATIO` times the best.
"""

import os
import random
import resource
import subprocess
import sys
from pathlib import Path

from harness import GENERATED_DIRECTORY, PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_with_timeout

MIN_SECONDS = 0.2
MAX_RATIO = 3
TIMEOUT = 3

# Each family, with about the board side at which it takes a second.
SIDES = {
    "cycle": 16,
    "path": 14,
    "loops": 22,
    "tiling": 24,
    "matching": 21,
    "independent": 30,
    "tree": 11,
    "forest": 12,
    "connected": 12,
    "region": 13,
}
LATTICE_SCALES = {"square": 1, "hex": 0.85, "triangular": 0.8, "king": 0.65, "honeycomb": 1.5, "knight": 0.4}
TILES = ["tromino", "tetromino", "1x4", "1x3,2x2", "1x7", "2x3", "1x1,2x2"]


def write_input(suffix: str, lines: list[str], index: int) -> str:
    path = Path(GENERATED_DIRECTORY) / f"selection-{index}.{suffix}"
    path.write_text("\n".join(lines) + "\n")
    return str(path)


def generate_edges(rng: random.Random, side: int) -> list[str]:
    """A subgraph of a k-tree, which branches unless each clique is among the last few."""
    width = max(3, round(side * rng.uniform(0.25, 0.7)))
    history = rng.choice([1, 4, 1000])
    cliques = [[*range(width)]]
    edges = [(vertex - 1, vertex) for vertex in range(1, width)]
    for vertex in range(width, rng.choice([60, 150, 400])):
        clique = rng.sample(rng.choice(cliques[-history:]), width)
        edges += [(other, vertex) for other in clique[: rng.randint(2, 3)]]
        cliques.append([*clique[:-1], vertex])
    return [f"v{a} v{b}" for a, b in edges]


def generate_case(rng: random.Random, index: int) -> list[str]:
    family, side = rng.choice([*SIDES.items()])
    options = rng.choice([[], ["--mod", "1000000007"]])
    if family in ("cycle", "loops", "path", "tree") and rng.random() < 0.3:
        options.append("--cover")
    elif family != "tiling" and rng.random() < 0.35:
        options += ["--max-size", str(rng.choice([2, 3, 5, 8, 12, 20]))]
        side = round(side * rng.uniform(1, 1.8))
    verb = rng.choice(["count", "count", "count", "sample"])
    if verb == "sample":
        options = [*options[2 if "--mod" in options else 0 :], "--seed", "1"]
    if rng.random() < 0.3:
        return [verb, family, write_input("edges", generate_edges(rng, side), index), *options]
    lattice, scale = rng.choice([("square", 1), rng.choice([*LATTICE_SCALES.items()])])
    options += ["--lattice", lattice]
    if family == "tiling" and lattice == "square" and rng.random() < 0.6:
        options += ["--tiles", rng.choice(TILES)]
        scale *= 0.5
    if rng.random() < 0.2:
        options += ["--wrap", "both"]
        scale *= 0.5
    hole_fraction = rng.choice([0, 0, 0.05, 0.2, 0.3])
    rows = 2 * round(side * scale * rng.uniform(0.4, 0.55) * (1 + 4 * hole_fraction))
    cols = rows + rng.choice([0, 0, 4, 30])
    if not hole_fraction:
        return [verb, family, f"{rows}x{cols}", *options]
    lines = ["".join(rng.choices(".#", [1 - hole_fraction, hole_fraction], k=cols)) for _ in range(rows)]
    return [verb, family, write_input("txt", lines, index), *options]


def measure_cpu_seconds(arguments: list[str], timeout: float) -> float:
    """It is infinite if the command fails or times out."""
    command = [os.environ.get("OTHER_PLUGDP", PLUGDP), *arguments, "--threads", "1", "--memory", "2G"]
    start_seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    try:
        if not measure_with_timeout(command, 1, timeout, merge_stderr=True):
            return float("inf")
    except subprocess.CalledProcessError:
        return float("inf")
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - start_seconds


def main() -> None:
    prepare_workspace()
    case_count, seed = map(int, [*sys.argv[1:], *["100", "0"][len(sys.argv) - 1 :]])
    print_header("Case", "Default", "Best", "Its time")
    slow_count = miss_count = 0
    for index in range(seed * case_count, (seed + 1) * case_count):
        arguments = generate_case(random.Random(index), index)
        default_seconds = measure_cpu_seconds(arguments, TIMEOUT)
        if default_seconds < MIN_SECONDS:
            continue
        max_seconds = min(default_seconds, TIMEOUT) / MAX_RATIO
        best_seconds, best_sweep = min(
            (measure_cpu_seconds([*arguments, "--sweep", sweep], max_seconds), sweep)
            for sweep in ("block", "hashed", "joined")
        )
        slow_count += 1
        if best_seconds < max_seconds:
            miss_count += 1
            print_row(" ".join(arguments), f"{default_seconds:.3g} s", best_sweep, f"{best_seconds:.3g} s")
    print(f"\n{miss_count} of the {slow_count} cases over {MIN_SECONDS} s are {MAX_RATIO}x off the best")


if __name__ == "__main__":
    main()
