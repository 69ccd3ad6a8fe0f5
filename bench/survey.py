#!/usr/bin/env python3
"""Times every query on every kind and shape of problem, through each interface, as tab-separated rows.

Usage: bench/survey.py [PATTERN [SEED]]

PATTERN selects the rows whose "kind shape query interface" matches it. SEED determines the holes, weights
and graphs. Run it with a Python that has a release build of plugdp.
"""

import itertools
import re
import subprocess
import sys

from family_inputs import MIN_WIDTH, Input, generate_input, list_queries, scale_width
from harness import PLUGDP, RELEASE_DIRECTORY, prepare_workspace
from measure import Measurement, measure_once, measure_with_timeout
from survey_kinds import ALL_SHAPES, KINDS

INTERFACES = ["command", "Rust", "Python"]
THREAD_COUNT = 2
TIMEOUT_SECONDS = 10

# The large input is the narrowest whose first query takes longer than this.
LARGE_INPUT_SECONDS = 0.06
MAX_SWEEP_WIDTH = 28
MAX_BOARD_WIDTH = 300

# Generating a graph takes quadratic time or more.
MAX_GRAPH_WIDTH = 16

# A shorter run is repeated with warm caches.
WARM_UP_SECONDS = 0.02


def make_command(problem: Input, query: str, interface: str) -> list[str]:
    if interface == "command":
        return [PLUGDP, *problem.make_arguments(query)]
    is_rust = interface == "Rust"
    program = [str(RELEASE_DIRECTORY / "examples/query")] if is_rust else [sys.executable, "query.py"]
    return [*program, query, problem.family, problem.source, problem.lattice, *problem.options]


def try_measure(command: list[str]) -> Measurement | None:
    """Returns `None` if `command` fails or times out."""
    try:
        measurement = measure_with_timeout(command, THREAD_COUNT, TIMEOUT_SECONDS)
    except subprocess.CalledProcessError:
        return None
    if measurement and measurement.seconds < WARM_UP_SECONDS:
        return measure_once(command, THREAD_COUNT)
    return measurement


def list_interfaces(kind: str) -> list[str]:
    """The command has no plug functions."""
    return INTERFACES[1:] if KINDS[kind].family == "plugs" else INTERFACES


def find_large_width(kind: str, shape: str, seed: str) -> int:
    query = KINDS[kind].queries[0]
    width = MIN_WIDTH
    while True:
        # The time of a solver is polynomial, so its inputs are hundreds wide.
        width += 1 if width < MAX_SWEEP_WIDTH else width // 4
        problem = generate_input(kind, shape, width, seed).adapt_to_query(query)
        measurement = try_measure(make_command(problem, query, list_interfaces(kind)[0]))
        is_widest = width >= (MAX_GRAPH_WIDTH if shape == "graph" else MAX_BOARD_WIDTH)
        if is_widest or measurement is None or measurement.seconds > LARGE_INPUT_SECONDS:
            return width


def print_measurement(problem: Input, kind: str, shape: str, query: str, interface: str) -> None:
    run = try_measure(make_command(problem.adapt_to_query(query), query, interface))
    figures = [f"{run.seconds:.4g}", f"{run.mebibytes:.0f}"] if run else ["no answer"]
    print(kind, shape, problem.width, query, interface, *figures, sep="\t", flush=True)


def main() -> None:
    pattern = re.compile(sys.argv[1] if len(sys.argv) > 1 else "")
    seed = sys.argv[2] if len(sys.argv) > 2 else ""
    prepare_workspace("query")
    print("kind", "shape", "width", "query", "interface", "seconds", "MiB", sep="\t")
    for kind, shape in itertools.product(KINDS, ALL_SHAPES):
        selected = [
            (query, interface)
            for query, interface in itertools.product(list_queries(kind, shape), list_interfaces(kind))
            if shape in KINDS[kind].shapes and pattern.search(f"{kind} {shape} {query} {interface}")
        ]
        if not selected:
            continue
        for width in [MIN_WIDTH, find_large_width(kind, shape, seed)]:
            for query, interface in selected:
                problem = generate_input(kind, shape, scale_width(width, query), seed)
                print_measurement(problem, kind, shape, query, interface)


if __name__ == "__main__":
    main()
