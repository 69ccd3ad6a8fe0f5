"""Generates the benchmark's graphs as edge lists, each from a fixed seed."""

import math
import random
from collections.abc import Callable
from pathlib import Path

from harness import GENERATED_DIRECTORY

Edges = list[tuple[int, int]]


def generate_grid(side: int, _: random.Random) -> Edges:
    horizontal_edges = [(cell, cell + 1) for cell in range(side * side) if (cell + 1) % side]
    return horizontal_edges + [(cell, cell + side) for cell in range(side * side - side)]


def generate_planar(vertex_count: int, rng: random.Random) -> Edges:
    """The Gabriel graph of random points: two are adjacent if the disk between them contains no third."""
    points = [complex(rng.random(), rng.random()) for _ in range(vertex_count)]

    def is_disk_empty(a: complex, b: complex) -> bool:
        return all(((a - c) * (b - c).conjugate()).real >= 0 for c in points)

    return [(a, b) for b in range(vertex_count) for a in range(b) if is_disk_empty(points[a], points[b])]


def generate_geometric(vertex_count: int, rng: random.Random) -> Edges:
    """A random geometric graph with a mean degree of about 7."""
    points = [complex(rng.random(), rng.random()) for _ in range(vertex_count)]
    radius = math.sqrt(7.5 / math.pi / vertex_count)
    return [(a, b) for b in range(vertex_count) for a in range(b) if abs(points[a] - points[b]) < radius]


def generate_cubic(vertex_count: int, rng: random.Random) -> Edges:
    while True:
        endpoints = rng.sample(range(vertex_count), counts=[3] * vertex_count, k=3 * vertex_count)
        edges = {(min(pair), max(pair)) for pair in zip(endpoints[::2], endpoints[1::2], strict=True)}
        if len(edges) == 3 * vertex_count // 2 and all(a != b for a, b in edges):
            return sorted(edges)


def generate_series_parallel(vertex_count: int, rng: random.Random) -> Edges:
    """Each new vertex subdivides a recent edge, or a parallel copy of one."""
    edges = [(0, 1)]
    for vertex in range(2, vertex_count):
        index = rng.randrange(max(0, len(edges) - 30), len(edges))
        a, b = edges.pop(index) if rng.random() < 0.5 else edges[index]
        edges += [(a, vertex), (vertex, b)]
    return edges


def find_matched_vertices(edges: Edges) -> set[int]:
    """Returns the vertices of a greedy maximal matching."""
    matched_vertices: set[int] = set()
    for edge in edges:
        if matched_vertices.isdisjoint(edge):
            matched_vertices.update(edge)
    return matched_vertices


GENERATORS: dict[str, Callable[[int, random.Random], Edges]] = {
    "grid": generate_grid,
    "planar": generate_planar,
    "geometric": generate_geometric,
    "cubic": generate_cubic,
    "narrow": generate_series_parallel,
}


def format_streets(side: int, rng: random.Random) -> str:
    """A directed grid whose vertices are named `ROW_COL`. One street in five is one-way."""
    arcs = []
    for edge in generate_grid(side, rng):
        arcs += rng.sample([edge, edge[::-1]], 1 if rng.random() < 0.2 else 2)
    return "".join(" -> ".join(f"{cell // side}_{cell % side}" for cell in arc) + "\n" for arc in arcs)


def write_graph(path: Path) -> None:
    """Writes the graph that a file name such as `cubic-80.edges` specifies, in a shuffled order."""
    kind, size = path.stem.split("-")
    rng = random.Random(path.stem)
    if kind == "streets":
        path.write_text(format_streets(int(size), rng))
        return
    edges = GENERATORS[kind](int(size), rng)
    vertex_count = max(map(max, edges)) + 1
    labels = rng.sample(range(vertex_count), vertex_count)
    path.write_text("".join(f"v{labels[a]} v{labels[b]}\n" for a, b in rng.sample(edges, len(edges))))


def write_input_graphs(arguments: str) -> None:
    """Writes each generated graph that the command-line `arguments` refer to."""
    for argument in arguments.split():
        if argument.startswith(GENERATED_DIRECTORY):
            write_graph(Path(argument))
