"""Proves the heaviest connected region of a grid of weights with CP-SAT, and prints its weight and time.

The model sends a unit of flow from a root to every chosen cell. The time excludes building it.
"""

import sys
from pathlib import Path

from ortools.sat.python import cp_model


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    weights = {
        (row, col): int(text) for row, line in enumerate(lines) for col, text in enumerate(line.split(","))
    }
    model = cp_model.CpModel()
    is_chosen = {cell: model.new_bool_var("") for cell in weights}
    is_root = {cell: model.new_bool_var("") for cell in weights}
    neighbours = {
        (row, col): [
            other
            for other in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
            if other in weights
        ]
        for row, col in weights
    }
    flows = {(a, b): model.new_int_var(0, len(weights), "") for a in weights for b in neighbours[a]}
    model.add_exactly_one(is_root.values())
    for cell in weights:
        inflow = sum(flows[other, cell] for other in neighbours[cell])
        outflow = sum(flows[cell, other] for other in neighbours[cell])
        model.add(inflow - outflow + len(weights) * is_root[cell] >= is_chosen[cell])
        model.add(inflow <= len(weights) * is_chosen[cell])
        model.add_implication(is_root[cell], is_chosen[cell])
    model.maximize(sum(weight * is_chosen[cell] for cell, weight in weights.items()))
    solver = cp_model.CpSolver()
    # Fewer workers omit the linear relaxations.
    solver.parameters.num_workers = 8
    solver.solve(model)
    print(round(solver.objective_value), f"seconds={solver.wall_time}")


if __name__ == "__main__":
    main()
