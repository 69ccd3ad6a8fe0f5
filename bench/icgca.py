#!/usr/bin/env python3
"""Counts the paths of the 150 instances of ICGCA 2023, and prints the times in a Markdown table.

Usage: TLDC_REPOSITORY=DIRECTORY bench/icgca.py [PATTERN [TIMEOUT_SECONDS [THREADS]]]

DIRECTORY is a checkout of raki123/TL-DC at commit 5099dcc, which has the instances and that solver's results.
PATTERN selects the instances whose name, such as `one-084`, matches it.
The defaults are 600 s and two threads.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_with_timeout

DEFAULT_TIMEOUT_SECONDS = 600
DEFAULT_THREAD_COUNT = 2

# Times are recorded in whole seconds, so shorter ones are not compared.
MIN_COMPARED_SECONDS = 2
MAX_SLOWDOWN = 2

# The exit status of plugdp for a count that is too large.
TOO_LARGE_STATUS = 3


@dataclass(frozen=True)
class Instance:
    name: str
    path: Path
    expected_answer: str | None
    recorded_seconds: int | None


def read_results(path: Path) -> dict[int, list[str]]:
    """Each line has an instance's number and, if it was solved, its answer. Some files then have its time."""
    rows = map(str.split, path.read_text().splitlines())
    return {int(row[0]): row[1:] for row in rows if len(row) > 1 and row[1].isdigit()}


def read_instances(repository: Path) -> Iterator[Instance]:
    """Takes TL;DC's best time among its strategies, but only its final answer, since some overflow."""
    for kind, directory_name in [("one", "one_pair"), ("all", "all_pairs")]:
        results_directory = repository / "results" / directory_name
        final_results = read_results(next(results_directory.glob("*results_final")))
        all_results = list(map(read_results, results_directory.iterdir()))
        for path in sorted((repository / "instances" / directory_name).glob("*.col")):
            number = int(path.stem)
            seconds = [int(field) for results in all_results for field in results.get(number, [])[1:]]
            answer = final_results[number][0] if number in final_results else None
            yield Instance(f"{kind}-{path.stem}", path, answer, min(seconds, default=None))


def measure_instance(instance: Instance, timeout: float, thread_count: int) -> float | None:
    """Prints a row, and returns the time or `None` if there is no answer. Exits if the answer is wrong."""
    command = [PLUGDP, "count", "path", str(instance.path), f"--threads={thread_count}", "--quiet"]
    recorded_time = "" if instance.recorded_seconds is None else f"{instance.recorded_seconds} s"
    try:
        measurement = measure_with_timeout(command, thread_count, timeout)
    except subprocess.CalledProcessError as error:
        if error.returncode != TOO_LARGE_STATUS:
            raise
        print_row(instance.name, "too large", recorded_time, "")
        return None
    if measurement is None:
        print_row(instance.name, f"over {timeout:g} s", recorded_time, "")
        return None
    if instance.expected_answer not in (None, measurement.answer):
        sys.exit(f"{instance.name}: expected {instance.expected_answer}, got {measurement.answer}")
    suffix = ", not recorded" if instance.expected_answer is None else ""
    print_row(instance.name, measurement, recorded_time, measurement.answer + suffix)
    return measurement.seconds


def main() -> None:
    if "TLDC_REPOSITORY" not in os.environ or len(sys.argv) > 4:
        sys.exit(__doc__)
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    timeout = float(sys.argv[2]) if len(sys.argv) > 2 else DEFAULT_TIMEOUT_SECONDS
    thread_count = int(sys.argv[3]) if len(sys.argv) > 3 else DEFAULT_THREAD_COUNT
    repository = Path(os.environ["TLDC_REPOSITORY"]).resolve()
    instances = [instance for instance in read_instances(repository) if re.search(pattern, instance.name)]
    prepare_workspace()

    solved_count = 0
    slow_names = []
    print_header("Instance", "plugdp", "TL;DC", "Answer")
    for instance in instances:
        seconds = measure_instance(instance, timeout, thread_count)
        solved_count += seconds is not None
        recorded_seconds = instance.recorded_seconds or 0
        is_slow = seconds is None or seconds > MAX_SLOWDOWN * recorded_seconds
        if is_slow and recorded_seconds >= MIN_COMPARED_SECONDS:
            slow_names.append(instance.name)
    print(f"\nSolved: {solved_count} of {len(instances)}.")
    print(f"Unsolved or over {MAX_SLOWDOWN}x slower than TL;DC: {', '.join(slow_names) or 'none'}.")


if __name__ == "__main__":
    main()
