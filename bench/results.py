#!/usr/bin/env python3
"""Computes terms of OEIS sequences, and checks each one by a second computation.

Usage: bench/results.py A-NUMBER SIDE [OPTION]...

The check is `serpentine.rs`, modulo a prime, on the edges that this script lists. Each OPTION, such as
`--memory=8G`, goes to the first computation. The count of a torus is a sum of smaller ones, and its check is
the same sum on the other back end.
"""

import itertools
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass

from cases import CORNERS
from harness import PLUGDP, RELEASE_DIRECTORY, prepare_workspace, print_row

CHECK_MODULUS = 4294967291
LATTICE_OFFSETS = {
    "square": [(0, 1), (1, 0)],
    "triangular": [(0, 1), (1, 0), (1, 1)],
    "king": [(0, 1), (1, 0), (1, 1), (1, -1)],
}


@dataclass(frozen=True)
class Sequence:
    arguments: str
    """The family and its options."""
    lattice: str = "square"
    wrap: str = "none"


SEQUENCES = {
    "A001184": Sequence(f"path --cover {CORNERS}"),
    "A120443": Sequence("path --cover"),
    "A140518": Sequence(f"path {CORNERS}", "king"),
    "A145157": Sequence("path --cover --start top-left"),
    "A222202": Sequence("loops --cover"),
    "A234622": Sequence("cycle", "king"),
    "A268894": Sequence("path --cover", wrap="cols"),
    "A288033": Sequence("path", "king"),
    "A296527": Sequence("cycle", wrap="both"),
    "A308129": Sequence("path --cover", "king"),
    "A339854": Sequence("cycle --cover", "triangular"),
}


def format_edges(sequence: Sequence, side: int) -> str:
    lines = []
    for row, col in itertools.product(range(side), repeat=2):
        for row_offset, col_offset in LATTICE_OFFSETS[sequence.lattice]:
            next_row = row + row_offset
            next_col = col + col_offset if sequence.wrap == "none" else (col + col_offset) % side
            if next_row < side and 0 <= next_col < side:
                lines.append(f"{row * side + col} {next_row * side + next_col}\n")
    return "".join(lines)


def count_seam_orbits(side: int) -> Counter[tuple[bool, ...]]:
    """The subsets of a ring of `side` edges up to rotation and reflection, with their orbit sizes."""
    return Counter(
        min(ring[shift:] + ring[:shift] for ring in (subset, subset[::-1]) for shift in range(side))
        for subset in itertools.product((False, True), repeat=side)
    )


def sum_over_seam(command: list[str], side: int) -> int:
    """The count of a torus, as a sum over the edges used between the last row and the first."""
    total = 0
    for subset, orbit_size in count_seam_orbits(side).items():
        conditions = [
            f"--{'require' if is_used else 'forbid'}-edge={side - 1},{col}:0,{col}"
            for col, is_used in enumerate(subset)
        ]
        total += orbit_size * int(subprocess.check_output([*command, *conditions]))
    return total


def count_serpentine(sequence: Sequence, side: int) -> int:
    family, *flags = sequence.arguments.split()
    command = [str(RELEASE_DIRECTORY / "examples/serpentine"), family, str(side), str(CHECK_MODULUS)]
    command += [flag for flag in flags if flag.startswith("--")]
    return int(subprocess.check_output(command, input=format_edges(sequence, side), text=True))


def main() -> None:
    name, side_text, *options = sys.argv[1:]
    sequence = SEQUENCES[name]
    side = int(side_text)
    prepare_workspace("serpentine")
    board = [f"{side}x{side}", f"--lattice={sequence.lattice}", f"--wrap={sequence.wrap}"]
    family, *flags = sequence.arguments.split()
    command = [PLUGDP, "count", family, *board, *flags, *options]
    is_torus = sequence.wrap == "both"
    count = (
        sum_over_seam([*command, "--sweep=hashed"], side)
        if is_torus
        else int(subprocess.check_output(command))
    )
    print_row(name, side, count)

    if is_torus:
        residue = sum_over_seam([*command, "--sweep=block", f"--mod={CHECK_MODULUS}"], side) % CHECK_MODULUS
    else:
        residue = count_serpentine(sequence, side)
    if residue != count % CHECK_MODULUS:
        sys.exit(f"the check gives {residue}, but the count is {count % CHECK_MODULUS}")
    print_row(name, side, f"{residue} modulo {CHECK_MODULUS}", "confirmed")


if __name__ == "__main__":
    main()
