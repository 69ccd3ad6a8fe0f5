#!/usr/bin/env python3
"""Times counts on a GPU against the same counts on all CPU threads, and against oneesan-gpu.

Usage: [GPU_PLUGDP=PATH] [ONEESAN_GPU=PATH] bench/gpu.py [PATTERN]

PATTERN selects the cases whose name matches it. `GPU_PLUGDP` is a build with the `gpu` feature; without it,
one is built. `ONEESAN_GPU` is a program that takes the side of the board minus 1, runs that solver modulo
4294967291, and passes on its `residue=` and `wall_s=` fields.
"""

import json
import os
import re
import sys
from dataclasses import dataclass

from cases import CORNERS
from harness import PLUGDP, prepare_workspace, print_header, print_row
from measure import Measurement, measure_once, measure_repeatedly

RESIDUE = "--mod 4294967291"
REPEAT_SECONDS = 3


@dataclass(frozen=True)
class GpuCase:
    name: str
    arguments: str
    has_cpu_run: bool = True
    oneesan_size: int | None = None


CASES = [
    GpuCase("start-up: corner paths 10x10, one residue", f"path 10x10 {CORNERS} {RESIDUE}"),
    GpuCase("corner paths 21x21, one residue", f"path 21x21 {CORNERS} {RESIDUE}", oneesan_size=20),
    GpuCase("corner paths 23x23, one residue", f"path 23x23 {CORNERS} {RESIDUE}", False, oneesan_size=22),
    GpuCase("corner paths 24x24, one residue", f"path 24x24 {CORNERS} {RESIDUE}", False),
    GpuCase("corner paths 21x21", f"path 21x21 {CORNERS}"),
    GpuCase("king-graph cycles 12x12", "cycle 12x12 --lattice king"),
    GpuCase("dominoes 32x32", "tiling 32x32 --sweep block"),
    GpuCase("Hamiltonian cycles 24x24", "cycle 24x24 --cover"),
]


def time_oneesan(size: int, expected: Measurement) -> str:
    program = os.environ.get("ONEESAN_GPU")
    if program is None:
        return ""
    run = measure_repeatedly([program, str(size)], 1, REPEAT_SECONDS)
    fields = dict(re.findall(r"\b(residue|wall_s)=(\S+)", run.output))
    if fields["residue"] != expected.answer:
        sys.exit(f"oneesan-gpu has {fields['residue']} for n = {size}, and plugdp has {expected.answer}")
    return (
        f"{run.seconds:.3g} s, {run.seconds / expected.seconds:.2g}x; {float(fields['wall_s']):.3g} s timed"
    )


def run_case(program: str, case: GpuCase) -> None:
    thread_count = os.cpu_count() or 1
    arguments = case.arguments.split()
    plan = measure_once([program, "plan", *arguments, "--device", "gpu", "--json"], thread_count)
    forecast = json.loads(plan.output)
    gpu_run = measure_repeatedly(
        [program, "count", *arguments, "--device", "gpu"], thread_count, REPEAT_SECONDS
    )
    cpu_cell = ""
    if case.has_cpu_run:
        cpu_run = measure_repeatedly([program, "count", *arguments], thread_count, REPEAT_SECONDS)
        if cpu_run.answer != gpu_run.answer:
            sys.exit(f"{case.name}: the GPU has {gpu_run.answer}, and the CPU has {cpu_run.answer}")
        cpu_cell = f"{cpu_run.seconds:.3g} s, {cpu_run.seconds / gpu_run.seconds:.2g}x"
    print_row(
        case.name,
        gpu_run,
        f"{forecast['seconds']:.3g} s, {forecast['device_memory_bytes'] / 2**30:.3g} GiB",
        cpu_cell,
        "" if case.oneesan_size is None else time_oneesan(case.oneesan_size, gpu_run),
        gpu_run.answer[:12],
    )


def main() -> None:
    pattern = sys.argv[1] if len(sys.argv) > 1 else ""
    program = os.environ.get("GPU_PLUGDP")
    if program is None:
        prepare_workspace(features="plugdp-cli/gpu")
    print_header("Case", "GPU", "Forecast", "CPU", "oneesan-gpu", "First digits")
    for case in CASES:
        if re.search(pattern, case.name):
            run_case(program or PLUGDP, case)


if __name__ == "__main__":
    main()
