"""Runs a plugdp command line in Graphillion with a given edge order, and prints the answer and the time."""

import argparse
import time
from itertools import islice
from pathlib import Path

from cases import GRAPHILLION_ORDERS, MAP_ORDERS
from graphillion import DiGraphSet, GraphSet

Cell = tuple[int, int]
Edge = tuple[Cell, Cell]

OFFSETS = {
    "square": [(0, 1), (1, 0)],
    "triangular": [(0, 1), (1, 0), (1, 1)],
    "king": [(0, 1), (1, -1), (1, 0), (1, 1)],
    "knight": [(1, -2), (1, 2), (2, -1), (2, 1)],
}


def read_rows(source: str) -> list[list[str]]:
    if Path(source).exists():
        return [line.split(",") if "," in line else list(line) for line in Path(source).read_text().split()]
    row_count, col_count = map(int, source.split("x"))
    return [["."] * col_count] * row_count


def build_edges(rows: list[list[str]], cells: dict[Cell, str], lattice: str, is_torus: bool) -> list[Edge]:
    edges = []
    for row, col in sorted(cells):
        for down, right in OFFSETS[lattice]:
            neighbour = (row + down, col + right)
            if is_torus:
                neighbour = (neighbour[0] % len(rows), neighbour[1] % len(rows[0]))
            if neighbour in cells:
                edges.append(((row, col), neighbour))
    return edges


def sort_edges(edges: list[Edge], order: str) -> list[Edge]:
    def get_cell_key(row: int, col: int) -> Cell:
        transformed = {
            "mirrored": (row, -col),
            "bottom": (-row, col),
            "left": (col, row),
            "right": (-col, row),
        }
        return transformed.get(order.split("-")[0], (row, col))

    def get_edge_key(edge: Edge) -> list[Cell]:
        return sorted((get_cell_key(*cell) for cell in edge), reverse="later" in order)

    return sorted(edges, key=get_edge_key)


def select_traversal(order: str) -> str:
    return order if order in ("greedy", "bfs") else "as-is"


def parse_cell(text: str) -> Cell:
    row, col = map(int, text.split(","))
    return row, col


def parse_range(text: str) -> tuple[int, int]:
    bounds = text.split("..")
    return int(bounds[0] or 0), int(bounds[-1])


def build_graph_set(args: argparse.Namespace, cells: dict[Cell, str]) -> GraphSet:
    if args.each:
        first, last = args.each.removeprefix("degree=").split("..")
        degrees = dict.fromkeys(cells, range(int(first or args.cover), int(last) + 1))
        if args.family == "edges":
            return GraphSet.graphs(degree_constraints=degrees)
        return GraphSet.graphs(vertex_groups=[list(cells)], degree_constraints=degrees, no_loop=True)
    if args.family == "forest":
        roots = [parse_cell(text) for text in args.root]
        forests = GraphSet.forests(roots, is_spanning=True)
        # This is the method of Graphillion's tutorial. A tree has one edge fewer than it has cells.
        for root in roots:
            forests = forests.excluding(GraphSet.trees(root).larger(parse_range(args.component_size)[1] - 1))
        return forests
    if args.family == "partition":
        lower, upper = parse_range(args.component_size)
        return GraphSet.balanced_partitions(lower=lower, upper=upper, num_comps=args.components)
    if args.family == "cycle":
        return GraphSet.cycles(is_hamilton=args.cover)
    if args.family == "path":
        endpoints = (min(cells), max(cells)) if args.start else (None, None)
        return GraphSet.paths(*endpoints, is_hamilton=args.cover)
    if args.family == "matching":
        return GraphSet.matchings()
    if args.family == "tree":
        return GraphSet.trees(is_spanning=args.cover)
    if args.family == "region":
        return GraphSet.induced_graphs()
    pairs = [[cell for cell in cells if cells[cell] == name] for name in set(cells.values()) - {"."}]
    path_degrees = {cell: range(0, 3, 2) if symbol == "." else 1 for cell, symbol in cells.items()}
    return GraphSet.graphs(vertex_groups=pairs, degree_constraints=path_degrees, no_loop=True)


def run_query(args: argparse.Namespace, cells: dict[Cell, str], edges: list[Edge]) -> float:
    if args.query == "reliability":
        return float(GraphSet.reliability(dict.fromkeys(edges, args.p), list(cells)))
    solutions = build_graph_set(args, cells)
    for edge in args.require_edge:
        solutions = solutions.including(tuple(map(parse_cell, edge.split(":"))))
    if args.max_weight is not None:
        # The edges of a path have each of its cells twice, except its two ends.
        costs = {(a, b): int(cells[a]) + int(cells[b]) for a, b in edges}
        solutions = solutions.cost_le(
            costs, 2 * args.max_weight - int(cells[min(cells)]) - int(cells[max(cells)])
        )
    if args.query == "sample":
        return len(list(islice(solutions.rand_iter(), args.n)))
    if args.query == "best":
        # Graphillion has only edge weights. The mean weight of an edge's cells ranks these paths equally.
        weights = {(a, b): (int(cells[a]) + int(cells[b])) / 2 for a, b in edges}
        best = list(islice(solutions.max_iter(weights), args.top))
        return sum(int(cells[cell]) for cell in {cell for edge in best[0] for cell in edge})
    # Graphillion's solutions are edge sets, which excludes the regions of one cell.
    return int(solutions.len()) + (len(cells) if args.family == "region" else 0)


def parse_street_vertex(name: str) -> Cell:
    row, col = name.split("_")
    return int(row), int(col)


def count_directed_paths(args: argparse.Namespace) -> None:
    lines = Path(args.input).read_text().splitlines()
    arcs = [(parse_street_vertex(a), parse_street_vertex(b)) for a, _, b in map(str.split, lines)]
    start_time = time.perf_counter()
    DiGraphSet.set_universe(sort_edges(arcs, args.order), traversal=select_traversal(args.order))
    paths = DiGraphSet.directed_st_paths(parse_street_vertex(args.start), parse_street_vertex(args.end))
    print(paths.len(), f"seconds={time.perf_counter() - start_time}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("order", choices=GRAPHILLION_ORDERS + MAP_ORDERS)
    parser.add_argument("query", choices=["count", "sample", "best", "reliability"])
    families = ["cycle", "path", "matching", "tree", "region", "links", "edges", "forest", "partition"]
    parser.add_argument("family", nargs="?", choices=families)
    parser.add_argument("input")
    parser.add_argument("--directed", action="store_true")
    parser.add_argument("--cover", action="store_true")
    parser.add_argument("--each", help="degree=A..B, for edges or a spanning tree")
    parser.add_argument("--require-edge", action="append", default=[])
    parser.add_argument("--root", action="append", default=[])
    parser.add_argument("--component-size")
    parser.add_argument("--lattice", default="square")
    parser.add_argument("--wrap", choices=["both"])
    parser.add_argument("--start", help="top-left, or a vertex of a directed graph")
    parser.add_argument("--end", help="bottom-right, or a vertex of a directed graph")
    parser.add_argument("--p", type=float)
    parser.add_argument("--max", action="store_true")
    for option in ["-n", "--seed", "--top", "--max-weight", "--components"]:
        parser.add_argument(option, type=int)
    args = parser.parse_args()
    if args.directed:
        count_directed_paths(args)
        return
    if args.input.endswith(".edges"):
        named_edges = [line.split() for line in Path(args.input).read_text().splitlines()]
        cells = {}
        edges = [((int(a[1:]), 0), (int(b[1:]), 0)) for a, b in named_edges]
    else:
        rows = read_rows(args.input)
        cells = {
            (row, col): cell for row, line in enumerate(rows) for col, cell in enumerate(line) if cell != "#"
        }
        edges = sort_edges(build_edges(rows, cells, args.lattice, args.wrap is not None), args.order)

    start_time = time.perf_counter()
    GraphSet.set_universe(edges, traversal=select_traversal(args.order))
    print(run_query(args, cells, edges), f"seconds={time.perf_counter() - start_time}")


if __name__ == "__main__":
    main()
