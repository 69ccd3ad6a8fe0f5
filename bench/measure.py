"""Runs one program, and measures its time and peak memory."""

import os
import re
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

FIRST_NUMBER_PATTERN = r"-?\d\S*"
MAX_RUN_COUNT = 25


@dataclass(frozen=True)
class Measurement:
    output: str
    seconds: float
    mebibytes: float

    @property
    def answer(self) -> str:
        match = re.search(FIRST_NUMBER_PATTERN, self.output)
        return match[0] if match else ""

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.mebibytes:.0f} MiB"


def measure_with_timeout(
    command: Sequence[str], thread_count: int, timeout: float, *, merge_stderr: bool = False
) -> Measurement | None:
    """Returns `None` if `command` runs for `timeout` seconds. Raises `CalledProcessError` if it fails.

    A program that times itself ends its output with `seconds=...`.
    """
    environment = {**os.environ, "OMP_NUM_THREADS": str(thread_count)}
    stderr = subprocess.STDOUT if merge_stderr else None
    start_time = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=stderr, text=True, env=environment
    ) as process:
        assert process.stdout is not None
        timer = threading.Timer(timeout, process.kill)
        timer.daemon = True
        timer.start()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        timer.cancel()
    if status != 0:
        if seconds >= timeout:
            return None
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    if match := re.search(r"\bseconds=(\S+)\s*\Z", output):
        seconds = float(match[1])
    return Measurement(output, seconds, usage.ru_maxrss / 1024)


def measure_once(command: Sequence[str], thread_count: int) -> Measurement:
    measurement = measure_with_timeout(command, thread_count, threading.TIMEOUT_MAX)
    assert measurement is not None
    return measurement


def summarize_runs(runs: Sequence[Measurement]) -> Measurement:
    """Returns the minimum time and the maximum memory of `runs`."""
    return replace(min(runs, key=lambda run: run.seconds), mebibytes=max(run.mebibytes for run in runs))


def measure_repeatedly(command: Sequence[str], thread_count: int, total_seconds: float) -> Measurement:
    """Repeats `command` until the runs take `total_seconds`, at most `MAX_RUN_COUNT` times."""
    runs: list[Measurement] = []
    while len(runs) < MAX_RUN_COUNT and sum(run.seconds for run in runs) < total_seconds:
        runs.append(measure_once(command, thread_count))
    return summarize_runs(runs)
