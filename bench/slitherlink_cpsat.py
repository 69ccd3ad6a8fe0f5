"""Proves a Slitherlink puzzle unique with CP-SAT.

Usage: slitherlink_cpsat.py COLUMNS/ROWS/DATA

The argument is the end of a puzz.link URL. Prints the number of solutions up to 2, and the time in the
solver, which excludes starting Python and building the model.
"""

import sys
from itertools import pairwise, product

from ortools.sat.python import cp_model

Point = tuple[int, int]


def decode_clues(data: str, col_count: int) -> dict[Point, int]:
    clues = {}
    index = 0
    for character in data:
        if character == ".":
            index += 1
        elif (code := int(character, 36)) < 15:
            clues[divmod(index, col_count)] = code % 5
            index += 1 + code // 5
        else:
            index += code - 15
    return clues


def build_model(
    row_count: int, col_count: int, clues: dict[Point, int]
) -> tuple[cp_model.CpModel, list[cp_model.IntVar]]:
    """Returns the model and the variable of each undirected edge."""
    model = cp_model.CpModel()
    points = product(range(row_count + 1), range(col_count + 1))
    indices = {point: index for index, point in enumerate(points)}
    edges = {}
    arcs = []
    for (row, col), index in indices.items():
        for neighbour in (row, col + 1), (row + 1, col):
            if neighbour in indices:
                edge, forwards, backwards = (model.new_bool_var("") for _ in range(3))
                model.add_exactly_one(~edge, forwards, backwards)
                edges[(row, col), neighbour] = edges[neighbour, (row, col)] = edge
                arcs += [(index, indices[neighbour], forwards), (indices[neighbour], index, backwards)]
        is_skipped = model.new_bool_var("")
        arcs.append((index, index, is_skipped))
        # The circuit implies the degree, but propagates it only once the directions are known.
        neighbours = [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]
        degree = sum(edges[(row, col), other] for other in neighbours if other in indices)
        model.add(degree + 2 * is_skipped == 2)
    model.add_circuit(arcs)
    for (row, col), count in clues.items():
        corners = [(row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col), (row, col)]
        model.add(sum(edges[side] for side in pairwise(corners)) == count)
    variables = [edge for (a, b), edge in edges.items() if a < b]
    model.add_bool_or(variables)
    return model, variables


def main() -> None:
    col_count, row_count, data = sys.argv[1].split("/")
    model, edges = build_model(int(row_count), int(col_count), decode_clues(data, int(col_count)))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # These two settings make it up to twice as fast as its defaults.
    solver.parameters.linearization_level = 0
    solver.parameters.cp_model_presolve = False
    solution_count = 0
    seconds = 0.0
    while solution_count < 2:
        status = solver.solve(model)
        seconds += solver.wall_time
        if status == cp_model.INFEASIBLE:
            break
        if status != cp_model.OPTIMAL:
            sys.exit(f"CP-SAT ended with the status {solver.status_name(status)}")
        solution_count += 1
        # No loop contains another, so every other solution lacks one of these edges.
        model.add_bool_or([~edge for edge in edges if solver.value(edge)])
    print(solution_count, f"seconds={seconds}")


if __name__ == "__main__":
    main()
