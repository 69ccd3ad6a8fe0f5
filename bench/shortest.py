#!/usr/bin/env python3
"""Times shortest paths and short cycles against NetworkX, as whole calls on one thread.

`NETWORKX_PYTHON` names a Python that has NetworkX; by default, this one.
"""

import json
import os
import random
import sys
from pathlib import Path

from harness import GENERATED_DIRECTORY, PLUGDP, prepare_workspace, print_header, print_row
from measure import measure_once, measure_repeatedly

SIDE = 1000
CORNERS = ["--start", "top-left", "--end", "bottom-right"]

# The weights are on the cells, so an edge has those of both ends, and the corners count once more.
NETWORKX_PATH = """
import sys
import networkx
rows = [[int(field) for field in line.split(",")] for line in open(sys.argv[1])]
weights = [weight for row in rows for weight in row]
width, count = len(rows[0]), len(weights)
graph = networkx.Graph()
for a in range(count):
    if (a + 1) % width:
        graph.add_edge(a, a + 1, weight=weights[a] + weights[a + 1])
    if a + width < count:
        graph.add_edge(a, a + width, weight=weights[a] + weights[a + width])
length, path = networkx.bidirectional_dijkstra(graph, 0, count - 1)
print((length + weights[0] + weights[-1]) // 2)
"""

NETWORKX_TRIANGLES = """
import sys
import networkx
print(sum(networkx.triangles(networkx.read_edgelist(sys.argv[1])).values()) // 3)
"""


def write_grid(name: str, min_weight: int, max_weight: int) -> str:
    rng = random.Random(1)
    rows = (",".join(str(rng.randint(min_weight, max_weight)) for _ in range(SIDE)) for _ in range(SIDE))
    path = f"{GENERATED_DIRECTORY}/{name}.csv"
    Path(path).write_text("\n".join(rows) + "\n")
    return path


def write_sparse_graph(vertex_count: int) -> str:
    """Each vertex joins up to five earlier ones, chosen in proportion to their degrees."""
    rng = random.Random(1)
    endpoints = [0, 1]
    for vertex in range(2, vertex_count):
        for neighbour in sorted(set(rng.choices(endpoints, k=5))):
            endpoints += [neighbour, vertex]
    path = f"{GENERATED_DIRECTORY}/sparse-{vertex_count}.edges"
    Path(path).write_text(
        "".join(f"v{a} v{b}\n" for a, b in zip(endpoints[::2], endpoints[1::2], strict=True))
    )
    return path


def print_case(name: str, arguments: list[str], peer_program: str | None = None) -> None:
    """`arguments[2]` is the input, which `peer_program` reads too."""
    run = measure_repeatedly([PLUGDP, *arguments, "--json", "--quiet", "--threads", "1"], 1, 2)
    record = json.loads(run.output.splitlines()[-1])
    answer = str(record.get("count", record.get("weight")))
    if peer_program is None:
        print_row(name, answer, run, "", "")
        return
    python = os.environ.get("NETWORKX_PYTHON", sys.executable)
    peer_run = measure_once([python, "-c", peer_program, arguments[2]], 1)
    if peer_run.answer != answer:
        sys.exit(f"{name}: plugdp gave {answer}, but NetworkX gave {peer_run.answer}")
    print_row(name, answer, run, peer_run, f"{peer_run.seconds / run.seconds:.3g}x")


def main() -> None:
    prepare_workspace()
    size = f"{SIDE}x{SIDE}"
    grid = write_grid("costs", 1, 100)
    digit_grid = write_grid("digit-costs", 0, 9)
    print_header("Case", "Answer", "plugdp", "NetworkX", "Speed")
    for weights, path in ("1 to 100", grid), ("0 to 9", digit_grid):
        name = f"shortest path {size}, weights {weights}"
        print_case(name, ["best", "path", path, "--min", *CORNERS], NETWORKX_PATH)
    print_case(f"100 shortest paths {size}", ["best", "path", grid, "--min", "--top", "100", *CORNERS])
    print_case(f"lightest cycle {size}", ["best", "cycle", grid, "--min"])
    for vertex_count in 6_000, 60_000:
        arguments = ["count", "cycle", write_sparse_graph(vertex_count), "--max-size", "3"]
        print_case(f"triangles, {vertex_count:,} vertices", arguments, NETWORKX_TRIANGLES)
    for board, max_size in ("100x100", "12"), (size, "12"), ("100x100", "20"):
        print_case(
            f"cycles of at most {max_size}, {board}", ["count", "cycle", board, "--max-size", max_size]
        )


if __name__ == "__main__":
    main()
