#!/usr/bin/env python3
"""Times this build of the command against another build, and checks that their outputs are equal.

Usage: OTHER_PLUGDP=PATH bench/compare.py [PATTERN]

PATTERN selects the cases whose name matches it. The exit status is 1 if an output differs or a case is more
than 5% slower.
"""

import os
import re
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from subprocess import CalledProcessError

from cases import CASES, Case
from family_inputs import generate_input, list_queries, scale_width
from graphs import write_input_graphs
from harness import PLUGDP, prepare_workspace, print_header, print_row
from measure import Measurement, measure_once, summarize_runs
from survey_kinds import FAMILIES

MAX_TIME_RATIO = 1.05
INVALID_INPUT_STATUS = 2

# One round of a case repeats for this long.
ROUND_SECONDS = 0.3

# A case above `MAX_TIME_RATIO` gets more rounds, until this time after the start.
DEADLINE_SECONDS = 330
MAX_EXTRA_ROUND_COUNT = 20

# These cases take seconds each, and a smaller case runs the same code.
SLOW_CASE_PATTERN = re.compile("pentomino|11xn|40 terms|10x[24]0000|corner paths 18x18, modular")

# At these widths a count takes tens of milliseconds.
FAMILY_WIDTHS = {
    "cycle": 13,
    "loops": 16,
    "path": 11,
    "links": 11,
    "tiling": 17,
    "matching": 15,
    "independent": 21,
    "tree": 8,
    "forest": 9,
    "connected": 10,
    "region": 9,
}


@dataclass
class Comparison:
    case: Case
    other_program: str
    runs: list[Measurement] = field(default_factory=list)
    other_runs: list[Measurement] = field(default_factory=list)

    def run_round(self) -> None:
        """Runs the builds in the order A B B A, which cancels a linear drift in the machine's speed."""
        thread_count = self.case.thread_count
        arguments = [*self.case.arguments.split(), "--threads", str(thread_count)]
        builds = [(PLUGDP, self.runs), (self.other_program, self.other_runs)]
        end_time = time.monotonic() + ROUND_SECONDS
        while time.monotonic() < end_time:
            for program, runs in builds + builds[::-1]:
                runs.append(measure_once([program, *arguments], thread_count))

    def run_first_round(self) -> bool:
        """Returns `False` if the other build rejects the arguments, as it does if it lacks a feature."""
        try:
            self.run_round()
        except CalledProcessError as error:
            if self.other_runs or not self.runs or error.returncode != INVALID_INPUT_STATUS:
                raise
            print(f"skipped {self.case.name}: the other build rejects it", file=sys.stderr)
            return False
        return True

    @property
    def time_ratio(self) -> float:
        return summarize_runs(self.runs).seconds / summarize_runs(self.other_runs).seconds

    @property
    def is_slower(self) -> bool:
        return self.time_ratio > MAX_TIME_RATIO

    @property
    def outputs_differ(self) -> bool:
        # The output of `plan` is an estimate, with a time that depends on the machine's load.
        is_deterministic = not self.case.arguments.startswith("plan")
        return is_deterministic and len({run.output for run in self.runs + self.other_runs}) > 1

    def print_result(self) -> None:
        print_row(
            self.case.name,
            self.case.thread_count,
            summarize_runs(self.runs),
            summarize_runs(self.other_runs),
            f"{self.time_ratio:.3f}",
            "output differs" if self.outputs_differ else "slower" if self.is_slower else "",
        )


def generate_family_cases() -> Iterator[Case]:
    """Yields every query on every family."""
    for family in FAMILIES:
        for query in list_queries(family, "square"):
            problem = generate_input(family, "square", scale_width(FAMILY_WIDTHS[family], query), "")
            arguments = problem.adapt_to_query(query).make_arguments(query)
            yield Case(f"{family}, {query}", " ".join(arguments), 2)


def main() -> None:
    if "OTHER_PLUGDP" not in os.environ:
        sys.exit("OTHER_PLUGDP is not set; set it to the path of the other build's `plugdp`")
    other_program = os.path.abspath(os.environ["OTHER_PLUGDP"])
    pattern = re.compile(sys.argv[1] if len(sys.argv) > 1 else "", re.IGNORECASE)
    prepare_workspace()
    deadline = time.monotonic() + DEADLINE_SECONDS

    benchmark_cases = [case for case in CASES if not SLOW_CASE_PATTERN.search(case.name)]
    for case in benchmark_cases:
        write_input_graphs(case.arguments)
    cases = [*benchmark_cases, *generate_family_cases()]
    comparisons = [Comparison(case, other_program) for case in cases if pattern.search(case.name)]
    if not comparisons:
        sys.exit(f"no case matches the pattern {pattern.pattern!r}")

    comparisons = [comparison for comparison in comparisons if comparison.run_first_round()]
    if not comparisons:
        sys.exit("the other build rejects every case")
    # Noise only adds time, so more runs bring both minima closer to the true times.
    for comparison in comparisons * MAX_EXTRA_ROUND_COUNT:
        if comparison.is_slower and time.monotonic() < deadline:
            comparison.run_round()

    print_header("Case", "Threads", "This build", "Other build", "Time ratio", "Failure")
    for comparison in comparisons:
        comparison.print_result()
    ratios = [comparison.time_ratio for comparison in comparisons]
    failure_count = sum(comparison.is_slower or comparison.outputs_differ for comparison in comparisons)
    print(f"\nTime ratio: geometric mean {statistics.geometric_mean(ratios):.3f}, maximum {max(ratios):.3f}.")
    print(f"{failure_count} of {len(comparisons)} cases failed.")
    sys.exit(1 if failure_count else 0)


if __name__ == "__main__":
    main()
