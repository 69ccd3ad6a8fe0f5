"""Counts the independent sets of an edge list by min-fill bucket elimination in NumPy.

It is the baseline for joins. It prints the count, and the seconds since its imports.
"""

import heapq
import sys
import time
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

Table = np.ndarray[Any, np.dtype[np.object_]]


def find_min_fill_order(edges: list[list[str]]) -> list[str]:
    neighbours: dict[str, set[str]] = defaultdict(set)
    for a, b in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)

    def compute_score(vertex: str) -> tuple[int, int]:
        fill_count = sum(b not in neighbours[a] for a, b in combinations(neighbours[vertex], 2))
        return fill_count, len(neighbours[vertex])

    scores = {vertex: compute_score(vertex) for vertex in neighbours}
    queue = sorted((score, vertex) for vertex, score in scores.items())
    order = []
    while queue:
        score, vertex = heapq.heappop(queue)
        if scores.get(vertex) != score:
            continue
        del scores[vertex]
        order.append(vertex)
        clique = neighbours.pop(vertex)
        for other in clique:
            neighbours[other] |= clique
            neighbours[other] -= {vertex, other}
        for other in clique:
            scores[other] = compute_score(other)
            heapq.heappush(queue, (scores[other], other))
    return order


def count_independent_sets(edges: list[list[str]]) -> int:
    positions = {vertex: position for position, vertex in enumerate(find_min_fill_order(edges))}
    buckets: list[list[tuple[list[int], Table]]] = [[] for _ in positions]
    edge_table = np.array([[1, 1], [1, 0]], dtype=object)
    for edge in edges:
        scope = sorted(positions[vertex] for vertex in edge)
        buckets[scope[0]].append((scope, edge_table))
    count = 1
    for factors in buckets:
        scope = sorted({position for positions_of_factor, _ in factors for position in positions_of_factor})
        table = np.ones((), dtype=object)
        for factor_scope, factor in sorted(factors, key=lambda factor: len(factor[0])):
            table = table * factor.reshape([2 if position in factor_scope else 1 for position in scope])
        if len(scope) == 1:
            count *= table.sum()
        else:
            buckets[scope[1]].append((scope[1:], table.sum(axis=0)))
    return count


def main() -> None:
    start_time = time.perf_counter()
    edges = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
    print(count_independent_sets(edges))
    print(f"seconds={time.perf_counter() - start_time}")


if __name__ == "__main__":
    main()
