"""Builds the programs under test, and prints Markdown tables."""

import os
import subprocess
from pathlib import Path

BENCH_DIRECTORY = Path(__file__).resolve().parent
RELEASE_DIRECTORY = BENCH_DIRECTORY.parent / "target/release"
PLUGDP = str(RELEASE_DIRECTORY / "plugdp")

# Relative to `BENCH_DIRECTORY`, like every path in the arguments of a case.
GENERATED_DIRECTORY = "../target/graphs"


def prepare_workspace(*examples: str, features: str = "") -> None:
    """Builds the command and `examples`. Changes to `BENCH_DIRECTORY`."""
    os.chdir(BENCH_DIRECTORY)
    Path(GENERATED_DIRECTORY).mkdir(parents=True, exist_ok=True)
    build_command = ["cargo", "build", "--release", "--quiet"]
    subprocess.run([*build_command, f"--features={features}"], check=True, cwd=BENCH_DIRECTORY.parent)
    for example in examples:
        subprocess.run(
            [*build_command, "-p", "plugdp", "-p", "plugdp-bench", "--example", example], check=True
        )


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
