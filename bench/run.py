#!/usr/bin/env python3
"""Builds plugdp, times it against each reference, checks that the answers agree, and prints a Markdown table.

Usage: bench/run.py [PATTERN]

PATTERN selects the cases whose name or reference matches it.
A reference whose environment variable is not set is skipped; see docs/benchmarks.md.
"""

import functools
import math
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cases
from cases import Case
from graphs import write_input_graphs
from harness import PLUGDP, RELEASE_DIRECTORY, prepare_workspace, print_header, print_row
from measure import Measurement, measure_repeatedly, measure_with_timeout

# A short run, of plugdp or of a reference, repeats until the total reaches this time.
REPEAT_SECONDS = 3.0
TIMEOUT_SECONDS = 60

# The time of `BASELINE loops 22 22` on the machine of the recorded times.
RECORDED_BASELINE_SECONDS = 1.3


def measure_plugdp(arguments: str, thread_count: int) -> Measurement:
    command = [PLUGDP, *arguments.split(), "--threads", str(thread_count)]
    return measure_repeatedly(command, thread_count, REPEAT_SECONDS)


def measure_fastest(
    commands: Iterable[list[str]], thread_count: int, *, merge_stderr: bool = False
) -> Measurement | None:
    """Returns the fastest of `commands`. A command is killed once it is slower than an earlier one."""
    fastest = None
    for command in commands:
        timeout = fastest.seconds + 0.2 if fastest else TIMEOUT_SECONDS
        measurement = measure_with_timeout(command, thread_count, timeout, merge_stderr=merge_stderr)
        if measurement and (fastest is None or measurement.seconds < fastest.seconds):
            fastest = measurement
    return fastest


def measure_graphillion(case: Case, python: str) -> Measurement | None:
    if "--directed" in case.arguments:
        # Graphillion's breadth-first order fails on a directed graph.
        orders = [order for order in cases.GRAPHILLION_ORDERS if order != "bfs"]
    elif ".edges" in case.arguments:
        # A graph has no rows to sort by, so it gets Graphillion's default order.
        orders = ["greedy"]
    elif ".txt" in case.arguments:
        orders = cases.MAP_ORDERS + cases.GRAPHILLION_ORDERS
    else:
        orders = cases.GRAPHILLION_ORDERS
    commands = ([python, "query_graphillion.py", order, *case.arguments.split()] for order in orders)
    return measure_fastest(commands, case.thread_count)


def write_tdzdd_inputs(case: Case) -> Iterator[Path]:
    """Yields a file of adjacency lists in plugdp's vertex order, and then one in the reverse order."""
    _, family, graph_file = case.arguments.split()
    vertex_order = subprocess.check_output([PLUGDP, "order", family, graph_file], text=True).split()
    edges = [line.split() for line in Path(graph_file).read_text().splitlines()]
    input_file = Path(graph_file).with_suffix(".dat")
    for is_reversed in [False, True]:
        names = vertex_order[::-1] if is_reversed else vertex_order
        indices = {name: index for index, name in enumerate(names)}
        adjacency: list[list[int]] = [[] for _ in names]
        for u, v in sorted(sorted((indices[a], indices[b]), reverse=is_reversed) for a, b in edges):
            adjacency[u].append(v + 1)
        input_file.write_text("".join(" ".join(map(str, neighbours)) + "\n" for neighbours in adjacency))
        yield input_file


def measure_tdzdd(case: Case, program: str) -> Measurement | None:
    commands = ([program, "-t", "cycle", "-nored", "-count", str(file)] for file in write_tdzdd_inputs(case))
    if (fastest := measure_fastest(commands, 1, merge_stderr=True)) is None:
        return None
    return replace(fastest, output=" ".join(re.findall(r"(?m)^ +#solution = (\d+)", fastest.output)))


@functools.cache
def measure_slowdown() -> float:
    """Returns the factor by which this machine is slower than that of the recorded times."""
    if (program := os.environ.get(cases.BASELINE)) is None:
        return 1.0
    baseline = measure_repeatedly([program, "loops", "22", "22"], 1, REPEAT_SECONDS)
    return baseline.seconds / RECORDED_BASELINE_SECONDS


def measure_reference(case: Case) -> Measurement | None:
    program = os.environ.get(case.reference)
    match case.reference:
        case cases.ONE_THREAD:
            return measure_plugdp(case.arguments, 1)
        case cases.EXACT_COUNT | cases.UNWEIGHTED_COUNT | cases.EQUIVALENT_BOARD:
            return measure_plugdp(case.reference_arguments, case.thread_count)
        case cases.RECORDED:
            return Measurement(case.recorded_answer, case.recorded_seconds * measure_slowdown(), math.nan)
        case cases.TDZDD if program:
            return measure_tdzdd(case, program)
        case cases.GRAPHILLION if program:
            return measure_graphillion(case, program)
        case cases.XCOVER if program:
            command = [program, "query_xcover.py", *case.reference_arguments.split()]
            return measure_repeatedly(command, case.thread_count, REPEAT_SECONDS)
        case cases.CUSTOM_RULE:
            program = str(RELEASE_DIRECTORY / "examples/dominating_sets")
        case cases.COLORING_LOOP:
            program = str(RELEASE_DIRECTORY / "examples/colorings")
        case cases.SQUARING:
            program = str(RELEASE_DIRECTORY / "examples/squaring")
    if not program:
        return None
    return measure_repeatedly([program, *case.reference_arguments.split()], case.thread_count, REPEAT_SECONDS)


def check_answer(case: Case, actual: str, expected: str) -> None:
    is_other_query = case.reference in (cases.EXACT_COUNT, cases.UNWEIGHTED_COUNT)
    if not expected or is_other_query or case.arguments.startswith("sample"):
        return
    if actual != expected and not ("." in actual and math.isclose(float(actual), float(expected))):
        sys.exit(f"{case.name}: plugdp returned {actual}, but {case.reference} returned {expected}")


def run_case(case: Case) -> None:
    write_input_graphs(case.arguments)
    plugdp = measure_plugdp(case.arguments, case.thread_count)
    cells = [case.name, case.thread_count, plugdp, case.reference]
    if (reference := measure_reference(case)) is None:
        print_row(*cells, "", "", "")
        return
    check_answer(case, plugdp.answer, reference.answer)
    speedup = f"{reference.seconds / plugdp.seconds:.3g}x"
    if case.reference == cases.RECORDED:
        print_row(*cells, f"{reference.seconds:.3g} s", speedup, "")
    else:
        print_row(*cells, reference, speedup, f"{plugdp.mebibytes / reference.mebibytes:.2f}x")


def main() -> None:
    pattern = re.compile(sys.argv[1] if len(sys.argv) > 1 else "", re.IGNORECASE)
    prepare_workspace("squaring", "colorings", "dominating_sets")
    print_header("Case", "Threads", "plugdp", "Reference", "Reference run", "Speedup", "Memory ratio")
    for case in cases.CASES + cases.CONSTRAINT_CASES:
        if pattern.search(f"{case.name} {case.reference}"):
            run_case(case)


if __name__ == "__main__":
    main()
