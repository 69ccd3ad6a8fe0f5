"""Generates a weighted input for any kind of problem, and the arguments that run each query on it."""

import functools
import itertools
import random
from dataclasses import dataclass, replace
from pathlib import Path

from graphs import find_matched_vertices, generate_planar
from harness import GENERATED_DIRECTORY
from survey_kinds import KINDS, SHAPE_LATTICES

QUERY_ARGUMENTS = {
    "count": "count {family}",
    "weighted": "count {family}",
    "mod": "count {family} --mod 1000000007",
    "by-size": "count {family} --by-size",
    "by-turns": "count {family} --by turns",
    "symmetry": "count {family} --up-to-symmetry",
    "plan": "plan {family}",
    "order": "order {family}",
    "best": "best {family} --max",
    "least": "best {family} --min",
    "sample": "sample {family} -n 10 --seed 1",
    "list": "list {family} --limit 10",
    "heat": "heat {family}",
    "series": "series {family} --terms 16",
    "trace": "trace {family}",
    "reliability": "reliability --p 0.9",
}

# These queries take a size instead of a file, and so support only some shapes.
QUERY_SIZES = {"series": "nx{width}", "trace": "3x3", "symmetry": "{width}x{width}"}
QUERY_SHAPES = {"series": ["square", "hex", "king"], "trace": ["square"]}

MIN_WIDTH = 4

Edge = tuple[str, str]


@dataclass(frozen=True)
class Input:
    family: str
    lattice: str
    width: int
    source: str
    """A path or a size."""
    options: list[str]

    def adapt_to_query(self, query: str) -> "Input":
        if query not in QUERY_SIZES:
            return self
        options = ["--pair=0,0:0,2"] if self.family == "links" else self.options
        return replace(self, source=QUERY_SIZES[query].format(width=self.width), options=options)

    def make_arguments(self, query: str) -> list[str]:
        """Returns the command-line arguments of `plugdp`."""
        subcommand = QUERY_ARGUMENTS[query].format(family=self.family).split()
        return [*subcommand, self.source, f"--lattice={self.lattice}", "-q", *self.options]


def list_queries(kind: str, shape: str) -> list[str]:
    return [query for query in KINDS[kind].queries if shape in QUERY_SHAPES.get(query, SHAPE_LATTICES)]


def scale_width(width: int, query: str) -> int:
    """Reduces `width` for a count by size, which costs about 100 counts."""
    return max(MIN_WIDTH, width * 3 // 4 if query == "by-size" else width)


def write_graph(path: Path, width: int, kind: str, rng: random.Random) -> tuple[list[str], list[Edge]]:
    """Writes a planar graph, and returns the names of its vertices and its edges."""
    vertex_count = 2 * width * (width + 1)
    edges = generate_planar(vertex_count, rng)
    if KINDS[kind].family == "tiling":
        unmatched_vertices = sorted({*range(vertex_count)} - find_matched_vertices(edges))
        edges += [(vertex, vertex_count + vertex) for vertex in unmatched_vertices]
    path.write_text("".join(f"v{a} v{b} {rng.randint(KINDS[kind].min_weight, 9)}\n" for a, b in edges))
    return [f"v{vertex}" for vertex in range(vertex_count)], [(f"v{a}", f"v{b}") for a, b in edges]


def write_grid(
    path: Path, width: int, kind: str, has_holes: bool, rng: random.Random
) -> tuple[list[str], list[Edge]]:
    """Writes a grid of weights, and returns the names of its cells and its vertical edges.

    Holes are dominoes, so tilings exist.
    """
    row_count = 2 * (width // 2 + 2)
    rows = [[str(rng.randint(KINDS[kind].min_weight, 9)) for _ in range(width)] for _ in range(row_count)]
    for row, col in itertools.product(range(0, row_count, 2), range(width)):
        if has_holes and rng.random() < 0.08:
            rows[row][col] = rows[row + 1][col] = "#"
    path.write_text("".join(",".join(cells) + "\n" for cells in rows))
    cells = [(row, col) for row, cells in enumerate(rows) for col, cell in enumerate(cells) if cell != "#"]
    edges = [(f"{row},{col}", f"{row + 1},{col}") for row, col in cells if row % 2 == 0]
    return [f"{row},{col}" for row, col in cells], edges


@functools.cache
def generate_input(kind: str, shape: str, width: int, seed: str) -> Input:
    rng = random.Random(f"{shape} {width} {seed}")
    path = Path(f"{GENERATED_DIRECTORY}/survey-{kind}-{shape}-{width}.csv")
    if shape == "graph":
        path = path.with_suffix(".edges")
        names, edges = write_graph(path, width, kind, rng)
    else:
        names, edges = write_grid(path, width, kind, shape == "holed", rng)
    options = KINDS[kind].options.format(
        **dict(zip("abcd", rng.sample(names[1:-1], 4), strict=True)),
        first=names[0],
        last=names[-1],
        edge=":".join(rng.choice(edges)),
        half=len(names) // 2,
        double=2 * len(names),
    )
    return Input(KINDS[kind].family, SHAPE_LATTICES[shape], width, str(path), options.split())
