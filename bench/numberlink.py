#!/usr/bin/env python3
"""Counts the solutions of published Numberlink puzzles, and prints the times in a Markdown table.

Usage: NUMBERLINK_PUZZLES=FILE [NUMLIN=PROGRAM] bench/numberlink.py

FILE is `puzzles/janko` of thomasahle/numberlink. PROGRAM runs semiexp/numlin on the puzz.link URL in its
argument, and prints the number of solutions that use every cell, up to 2. Each puzzle runs in its own
process, on one thread.
"""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_with_timeout

TIMEOUT_SECONDS = 60

# These puzzles have two solutions, and every other has one.
AMBIGUOUS_NUMBERS = frozenset({156, 177, 198})

# In the other two, a path of the second solution runs beside itself.
AMBIGUOUS_INDUCED_NUMBERS = frozenset({156})

# A URL encodes a run of empty cells as one letter from `g` to `z`.
MAX_RUN_LENGTH = 20


@dataclass(frozen=True)
class Puzzle:
    number: int
    rows: list[str]

    def list_pair_arguments(self) -> list[str]:
        cells_by_symbol: dict[str, list[str]] = defaultdict(list)
        for row, symbols in enumerate(self.rows):
            for match in re.finditer("[^.]", symbols):
                cells_by_symbol[match[0]].append(f"{row},{match.start()}")
        return [f"--pair={':'.join(cells)}" for cells in cells_by_symbol.values()]

    def format_size(self) -> str:
        return f"{len(self.rows)}x{len(self.rows[0])}"

    def format_url(self) -> str:
        cells = "".join(self.rows)
        symbols = sorted(set(cells) - {"."})

        def encode_token(match: re.Match[str]) -> str:
            if match[0].startswith("."):
                return chr(ord("f") + len(match[0]))
            clue = symbols.index(match[0]) + 1
            return f"{clue:x}" if clue < 16 else f"-{clue:02x}"

        body = re.sub(rf"\.{{1,{MAX_RUN_LENGTH}}}|.", encode_token, cells)
        return f"https://puzz.link/p?numlin/{len(self.rows[0])}/{len(self.rows)}/{body}"


@dataclass(frozen=True)
class Solver:
    title: str
    build_command: Callable[[Puzzle], list[str]]
    ambiguous_numbers: frozenset[int]


def read_puzzles(path: Path) -> Iterator[Puzzle]:
    """Each puzzle is a line with its width and height, and then its rows."""
    lines = iter(
        line for line in map(str.strip, path.read_text().splitlines()) if line and not line.startswith("#")
    )
    for number, header in enumerate(lines, 1):
        _, height = map(int, header.split())
        yield Puzzle(number, [next(lines) for _ in range(height)])


def build_count_command(option: str, puzzle: Puzzle) -> list[str]:
    arguments = [puzzle.format_size(), *puzzle.list_pair_arguments(), "--cover", option]
    return [PLUGDP, "count", "links", *arguments, "--threads=1", "--quiet"]


def build_puzzle_command(puzzle: Puzzle) -> list[str]:
    return [PLUGDP, "puzzle", "numberlink", puzzle.format_url(), "--count", "--threads=1", "--quiet"]


def measure_seconds(solver: Solver, puzzle: Puzzle) -> float:
    """Returns `TIMEOUT_SECONDS` if `solver` runs for that long. Exits if it prints a wrong count."""
    command = solver.build_command(puzzle)
    measurement = measure_with_timeout(command, 1, TIMEOUT_SECONDS)
    if measurement is None:
        return TIMEOUT_SECONDS
    expected = "2" if puzzle.number in solver.ambiguous_numbers else "1"
    if measurement.answer != expected:
        sys.exit(
            f"puzzle {puzzle.number}: expected {expected}, got {measurement.answer} from {' '.join(command)}"
        )
    return measurement.seconds


def format_times(seconds: list[float]) -> str:
    qualifier = "over " if max(seconds) >= TIMEOUT_SECONDS else ""
    return f"{qualifier}{sum(seconds):.3g} s, slowest {qualifier}{max(seconds):.3g} s"


def main() -> None:
    if "NUMBERLINK_PUZZLES" not in os.environ:
        sys.exit(__doc__)
    puzzles = list(read_puzzles(Path(os.environ["NUMBERLINK_PUZZLES"])))
    solvers = [
        Solver("`--each face=..2`", partial(build_count_command, "--each=face=..2"), AMBIGUOUS_NUMBERS),
        Solver("`--induced`", partial(build_count_command, "--induced"), AMBIGUOUS_INDUCED_NUMBERS),
        Solver("`puzzle numberlink`", build_puzzle_command, AMBIGUOUS_INDUCED_NUMBERS),
    ]
    if "NUMLIN" in os.environ:
        numlin = os.path.abspath(os.environ["NUMLIN"])
        solvers.append(Solver("numlin", lambda puzzle: [numlin, puzzle.format_url()], AMBIGUOUS_NUMBERS))
    prepare_workspace()

    puzzles_by_size: dict[str, list[Puzzle]] = defaultdict(list)
    for puzzle in sorted(puzzles, key=lambda puzzle: len("".join(puzzle.rows))):
        puzzles_by_size[puzzle.format_size()].append(puzzle)
    all_seconds: dict[Solver, list[float]] = defaultdict(list)
    print_header("Size", "Puzzles", *(solver.title for solver in solvers))
    for size, group in puzzles_by_size.items():
        for solver in solvers:
            all_seconds[solver] += [measure_seconds(solver, puzzle) for puzzle in group]
        print_row(size, len(group), *(format_times(all_seconds[solver][-len(group) :]) for solver in solvers))
    print_row("all", len(puzzles), *map(format_times, all_seconds.values()))


if __name__ == "__main__":
    main()
