"""The functions of docs/recipes.md, against brute force on random inputs."""

import contextlib
import doctest
import io
import random
from itertools import combinations, product
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import plugdp
import pytest

OFFSETS = {"l": (0, -1), "u": (-1, 0), "r": (0, 1), "d": (1, 0)}


@pytest.fixture(scope="module")
def recipes():
    names = {}
    with contextlib.redirect_stdout(io.StringIO()):
        text = (Path(__file__).parents[2] / "docs/recipes.md").read_text()
        for example in doctest.DocTestParser().get_examples(text):
            exec(example.source, names)
    return SimpleNamespace(**names)


@pytest.fixture(params=range(8))
def rng(request):
    return random.Random(request.param)


def generate_map(rng, symbols, row_count, col_count):
    rows = ["".join(rng.choices(symbols, k=col_count)) for _ in range(row_count)]
    return rows, {(r, c): symbol for r, row in enumerate(rows) for c, symbol in enumerate(row)}


def list_ls(symbols, directions):
    open_cells = {cell for cell, symbol in symbols.items() if symbol == "."}
    shapes = (
        {(r + dr * i, c) for i in range(height)} | {(r, c + dc * i) for i in range(width)}
        for (r, c), (dr, dc), height, width in product(open_cells, directions, range(2, 6), range(2, 6))
    )
    return open_cells, [shape for shape in shapes if shape <= open_cells]


def test_l_tilings(recipes, rng):
    rows, symbols = generate_map(rng, "." * 9 + "#", 4, 5)
    open_cells, shapes = list_ls(symbols, [*product((-1, 1), repeat=2)])

    def count_covers(cells):
        fitting = (shape for shape in shapes if min(cells) in shape and shape <= cells)
        return sum(count_covers(cells - shape) for shape in fitting) if cells else 1

    assert plugdp.plugs(rows, recipes.place_ls).count() == count_covers(open_cells)


def test_three_ls(recipes, rng):
    rows, symbols = generate_map(rng, "." * 9 + "#", 4, 5)
    triples = combinations(list_ls(symbols, [(-1, 1)])[1], 3)
    expected = sum(len(a | b | c) == len(a) + len(b) + len(c) for a, b, c in triples)
    assert plugdp.plugs(rows, recipes.place_upright_ls, counters={"ls": 3}).count() == expected


def has_uniform_square(colors):
    squares = ({colors.get((r + dr, c + dc)) for dr, dc in product((0, 1), repeat=2)} for r, c in colors)
    return any(len(square) == 1 for square in squares)


def test_black_and_white(recipes, rng):
    rows, symbols = generate_map(rng, "......bw", rng.randint(1, 3), 4)
    grid = nx.grid_2d_graph(len(rows), 4)
    expected = []
    for values in product(*("bw" if symbol == "." else symbol for symbol in symbols.values())):
        colors = dict(zip(symbols, values, strict=True))
        groups = (grid.subgraph(cell for cell in colors if colors[cell] == color) for color in set(values))
        if not has_uniform_square(colors) and all(map(nx.is_connected, groups)):
            expected.append(sorted(colors.items()))
    assert sorted(sorted(solution.labels.items()) for solution in recipes.black_and_white(rows)) == expected


def test_nice_patterns(recipes):
    cells = [*product(range(4), range(3))]
    patterns = (dict(zip(cells, values, strict=True)) for values in product("bw", repeat=len(cells)))
    assert recipes.nice_patterns(4, 3).count() == sum(not has_uniform_square(colors) for colors in patterns)


def test_great_wall(recipes, rng):
    costs = {edge: rng.randint(1, 9) for edge in nx.grid_2d_graph(4, 4).edges}
    cells = [*product(range(3), repeat=2)]
    city, other_city, enemy, *rest = rng.sample(cells, len(cells))
    wall_costs = []
    for flags in product((False, True), repeat=len(rest)):
        wall = set()
        for r, c in [city, other_city, *(cell for cell, flag in zip(rest, flags, strict=True) if flag)]:
            wall ^= {((r + i, c), (r + i, c + 1)) for i in (0, 1)}
            wall ^= {((r, c + i), (r + 1, c + i)) for i in (0, 1)}
        if nx.is_connected(graph := nx.Graph([*wall])) and len(graph) == len(wall):
            wall_costs.append(sum(costs[edge] for edge in wall))
    assert recipes.great_wall(costs, [city, other_city], [enemy]) == min(wall_costs, default=None)


def test_rocket_mania(recipes, rng):
    rows, symbols = generate_map(rng, ".-LLTT++", 3, rng.randint(2, 3))
    match_row = rng.randrange(3)

    def count_lit(pipes):
        lit = [(match_row, 0)] if "l" in pipes[match_row, 0] else []
        for r, c in lit:
            for side in pipes[r, c]:
                other = r + OFFSETS[side][0], c + OFFSETS[side][1]
                if other not in lit and "rdlu"["lurd".index(side)] in pipes.get(other, ""):
                    lit.append(other)
        return sum(c == len(rows[0]) - 1 and "r" in pipes[r, c] for r, c in lit)

    turns = product(*(recipes.PIPES[symbol] for symbol in symbols.values()))
    expected = max(count_lit(dict(zip(symbols, pipes, strict=True))) for pipes in turns)
    assert recipes.count_rockets(rows, match_row) == expected


def test_grid_paths(recipes, rng):
    letters = {offset: side.upper() for side, offset in OFFSETS.items()}
    paths = [path for path in nx.all_simple_paths(nx.grid_2d_graph(4, 4), (0, 0), (3, 0)) if len(path) == 16]
    words = [[letters[b[0] - a[0], b[1] - a[1]] for a, b in nx.utils.pairwise(path)] for path in paths]
    pattern = "".join(letter if rng.random() < 0.15 else "?" for letter in rng.choice(words))
    expected = sum(all(a in ("?", b) for a, b in zip(pattern, word, strict=True)) for word in words)
    assert recipes.grid_paths(4, pattern) == expected


def test_ising_function_matches_the_density_of_states(recipes):
    edge_count = 24
    table = plugdp.cells("4x4").count_by("boundary")
    expected = sum(count * 2 ** (edge_count - boundary) for boundary, count in table.items())
    assert plugdp.plugs("4x4", recipes.set_spin, weighted=True).count() == expected
