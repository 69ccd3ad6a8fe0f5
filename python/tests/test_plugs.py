"""Plug functions: their calls, their cells, and their failures."""

import itertools
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import plugdp
import pytest
from plugdp import Move


def place_dominoes(cell, left, up):
    if left + up == 1:
        yield Move(0, 0, label=(left, up))
    elif left + up == 0:
        yield Move(1, 0, weight=cell.weight)
        yield 0, 1


def draw_lines(cell, *inputs):
    outputs = itertools.product((0, 1), repeat=len(inputs))
    return [plugs for plugs in outputs if sum(inputs) + sum(plugs) <= 2]


@pytest.mark.parametrize("family", ["cycle", "path", "loops"])
@pytest.mark.parametrize("options", [{}, {"lattice": "hex"}, {"wrap": "both"}])
def test_connectivity_matches_the_builtin_family(family, options):
    rows = ["....", ".#..", "....", "...#"]
    actual = plugdp.plugs(rows, draw_lines, connectivity=family, **options)
    expected = plugdp.Problem(family, rows, **options)
    assert actual.count(by_size=True) == expected.count(by_size=True)
    assert actual.heat().edges == expected.heat().edges


def test_function_runs_once_per_situation_on_the_calling_thread():
    threads = []

    def record_call(cell, left, up):
        threads.append(threading.current_thread())
        return place_dominoes(cell, left, up)

    problem = plugdp.plugs("12x12", record_call)
    assert problem.count() == plugdp.tiling("12x12").count()
    assert len(problem.sample(3)) == 3
    assert threads == [threading.current_thread()] * 4


def test_cell_has_its_attributes():
    def describe(cell, left, up):
        row, col = cell
        assert (cell.row, cell.col) == (row, col) and cell in {(row, col)}
        flags = cell.has_left, cell.has_up, cell.has_right, cell.has_down
        yield Move(0, 0, label=(cell.symbol, cell.weight, "".join(itertools.compress("lurd", flags))))

    [solution] = plugdp.plugs(["S#", "o*"], describe)
    assert solution.labels == {(0, 0): ("S", 0, "d"), (1, 0): ("o", 0, "ur"), (1, 1): ("*", 0, "l")}
    [solution] = plugdp.plugs([[Decimal("1.5"), 2]], describe, format="grid")
    assert solution.labels == {(0, 0): (".", Decimal("1.5"), "r"), (0, 1): (".", 2, "l")}


def test_weights_of_moves_serve_every_query():
    problem = plugdp.plugs("3 1\n0.5 7\n", place_dominoes, format="grid")
    assert problem.count_by("weight") == {0: 1, 3.5: 1}
    assert problem.best(max=True).solutions[0].labels == {(0, 1): (1, 0), (1, 1): (1, 0)}
    assert plugdp.plugs("3 1\n0.5 7\n", place_dominoes, format="grid", weighted=True).count() == Decimal(
        "2.5"
    )


def test_problems_and_solutions_can_be_pickled():
    problem = plugdp.plugs("4x4", place_dominoes).where(edges=[((0, 0), (0, 1))], count=1)
    solution = problem.sample(seed=1)[0]
    restored = pickle.loads(pickle.dumps(solution))
    assert (restored, restored.labels, str(restored)) == (solution, solution.labels, str(solution))
    assert restored in problem
    assert restored not in problem.where(edges=[restored.edges[-1]], count=0)
    assert pickle.loads(pickle.dumps(problem)).count() == 18


def test_queries_of_one_problem_can_overlap():
    problem = plugdp.plugs("6x6", place_dominoes)
    unread_solutions = problem.list()
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda _: problem.count(), range(8))] == [6728] * 8
    assert len({*unread_solutions}) == 6728


@pytest.mark.parametrize("query", [lambda p: p.count(), lambda p: next(p.list()), lambda p: p.obstacle()])
def test_exception_has_its_traceback_and_the_cell(query):
    def divide(cell, left, up):
        yield 0, 1 // (cell.col - 2) * 0

    with pytest.raises(ZeroDivisionError) as error:
        query(plugdp.plugs("3x3", divide))
    assert traceback.extract_tb(error.tb)[-1].name == "divide"
    assert error.value.__notes__ == ["in the plug function, at cell (0, 2) with the plugs (0, 0)"]


def nest_plugs(cell, left, up):
    yield cell.has_right and (left, up), cell.has_down and (left, up)


@pytest.mark.parametrize(
    ("function", "error_type", "expected_message"),
    [
        (lambda *_: [(0, 0, 0)], plugdp.InputError, r"cell \(0, 0\).* yielded \(0, 0, 0\); yield 2 plugs"),
        (lambda *_: [Move(1)], plugdp.InputError, r"yielded Move\(1\)"),
        (lambda *_: (0, 0), plugdp.InputError, "yielded 0"),
        (lambda *_: ["ab"], plugdp.InputError, "yielded 'ab'"),
        (lambda *_: 5, plugdp.InputError, "returned 5"),
        (lambda *_: [([1], 0)], plugdp.InputError, r"cell \(0, 0\).* plug \[1\], which is not hashable"),
        (lambda *_: [Move(0, 0, weight=float("inf"))], plugdp.InputError, "weight=inf"),
        (lambda *_: [Move(0, 0, weight=float("nan"))], plugdp.InputError, "weight=nan"),
        (lambda *_: [Move(0, 0, weight=Fraction(1, 3))], plugdp.InputError, "finite decimal"),
        (lambda *_: [Move(0, 0, weight=10**99 + 1)], plugdp.TooLargeError, r"cell \(0, 0\).* digits"),
        (lambda *_: [Move(0, 0, wieght=1)], plugdp.InputError, "`wieght`, which is not in counters="),
        (lambda *_: [Move(0, 0, ls=-1)], plugdp.InputError, "increments `ls` by -1"),
        (lambda *_: ((k, 0) for k in itertools.count()), plugdp.TooLargeError, "cell 0,0.* newest is 1024"),
        (lambda *_: itertools.repeat((0, 0)), plugdp.TooLargeError, "more than 65536 moves"),
        (nest_plugs, plugdp.TooLargeError, "10000 characters"),
        (lambda cell, left: [], TypeError, "positional arguments"),
    ],
)
def test_invalid_moves_are_rejected(function, error_type, expected_message):
    with pytest.raises(error_type, match=expected_message):
        plugdp.plugs("30x30", function).count()


def test_invalid_move_is_not_a_term_of_zero():
    def fail_late(cell, left, up):
        yield Move(0, 0, unknown=1) if cell.row == 4 else (0, 0)

    with pytest.raises(plugdp.InputError, match="unknown"):
        plugdp.plugs("nx1", fail_late).series(6)


def test_ctrl_c_stops_a_function_that_never_returns():
    script = """
import plugdp, signal, time
# A process that a shell starts in the background ignores SIGINT, so Python installs no handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
def spin(cell, left, up):
    print(flush=True)
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline: pass
    raise SystemExit(1)
try:
    plugdp.plugs("3x3", spin).count()
except KeyboardInterrupt:
    print(plugdp.plugs("3x3", lambda *_: [(0, 0)]).count())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[0], process.returncode) == ("1\n", 0)


def test_strip_falls_back_if_the_function_rejects_plugs_of_other_lines():
    def count_depth(cell, left, up):
        assert up < 300
        yield 0, up + 1 if cell.has_down else 0

    assert plugdp.plugs((300, 2), count_depth).count() == 1
    assert plugdp.plugs("nx2", count_depth).series(3) == [1, 1, 1]
    assert plugdp.plugs((300, 4), count_depth, wrap="cols", values=[]).count() == 1
    with pytest.raises(ZeroDivisionError):
        plugdp.plugs((10**18, 2), lambda *_: 1 / 0).count(mod=7)


def test_contains_tells_look_alike_solutions_apart_by_weight():
    def weigh(cell, left, up):
        return [plugdp.Move(0, 0, weight=1), plugdp.Move(0, 0, weight=2)]

    solutions = [*plugdp.plugs("1x2", weigh).list()]
    assert all(solution in plugdp.plugs("1x2", weigh) for solution in solutions)
    bounded = plugdp.plugs("1x2", weigh, max_weight=3)
    assert sorted(solution.weight for solution in solutions if solution in bounded) == [2, 3, 3]


def test_digit_maps_are_read_as_symbols_or_rejected():
    def repeat_move(cell, left, up):
        return [plugdp.Move(0, 0, label=index) for index in range(int(cell.symbol.replace(".", "1")))]

    assert plugdp.plugs(["12", "2#"], repeat_move).count() == 4
    assert plugdp.plugs(["12", "31"], repeat_move).count() == 6
    with pytest.raises(plugdp.InputError, match="grid of weights"):
        plugdp.plugs(["1 2 3 4", "1 2 3 4"], repeat_move).count()


def test_tables_respect_the_memory_limit():
    problem = plugdp.plugs("4x4", lambda *_: itertools.product(range(30), repeat=2))
    with pytest.raises(plugdp.TooLargeError, match="tables of the function"):
        problem.count(memory="50M")


def test_counters_reject_the_keywords_of_a_move():
    with pytest.raises(plugdp.InputError, match="not a counter"):
        plugdp.plugs("2x2", lambda *_: [(0, 0)], counters={"weight": 4})
