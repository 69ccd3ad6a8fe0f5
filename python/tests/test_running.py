"""Invalid input, signals, threads and forks."""

import contextlib
import io
import itertools
import math
import multiprocessing
import os
import signal
import threading
import time

import networkx as nx
import plugdp
import pytest
from tqdm import tqdm

LONG_RUNNING_PROBLEM = plugdp.cycle("17x10000", require=[(8, 5000)])


@pytest.mark.parametrize(
    ("query", "expected_message"),
    [
        (lambda: plugdp.cycle("..\n.x"), "line 2, column 2: unknown cell"),
        (lambda: plugdp.cycle([[1, 2], [2, 3], [3, 4]]), "could be a grid of weights or a list of edges"),
        (lambda: plugdp.cycle([[0, 1, 0, 0], [0, 0, 0, 0]]), "blocked="),
        (lambda: plugdp.tree(nx.DiGraph([(0, 1)])).count(), "directed"),
        (lambda: plugdp.cycle(nx.path_graph(3), weight="km"), "no edge or node has the attribute"),
        (lambda: plugdp.path([(0, 1)], start=5), "no vertex `5`"),
        (lambda: plugdp.path([(0, 1, 2), (1, 2)]).best(min=True), "weigh all edges or none"),
        (lambda: plugdp.cycle("3x3", start=(0, 0)).count(), "does not take start="),
        (lambda: plugdp.cycle("3x3", lattice="cubic"), "unknown lattice"),
        (lambda: plugdp.cycle("3x3").count(mod=0), "out of range"),
        (lambda: plugdp.cycle("3x3").count(memory="lots"), "such as 500M"),
        (lambda: plugdp.cycle("3x3").best(), "min=True or max=True"),
        (lambda: plugdp.reliability("3x3", 1.5), "not a probability"),
    ],
)
def test_invalid_input_raises_value_error(query, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        query()


@pytest.mark.parametrize(
    ("query", "expected_keyword"),
    [
        (lambda: plugdp.cycle("3x3", fixed=True).count(), "fixed="),
        (lambda: plugdp.links("3x3").count(), "pairs="),
        (lambda: plugdp.cycle("3x3", min_size=5, max_size=4).count(), "max_size="),
        (lambda: plugdp.links("1 2 3\n4 5 6\n"), 'format="grid"'),
        (lambda: plugdp.cycle("0 1\n0 0\n"), 'blocked="none"'),
        (lambda: plugdp.cycle("A_\n", format="graph6", header=False), "header=False"),
        (lambda: plugdp.cycle("x,y,z\na,b,c\n", format="edges", header=True), "columns=(1, 2)"),
    ],
)
def test_errors_name_options_as_keywords(query, expected_keyword):
    with pytest.raises(plugdp.InputError) as error:
        query()
    assert expected_keyword in str(error.value)
    assert "--" not in str(error.value)


def test_oversized_problem_raises_memory_error():
    with pytest.raises(MemoryError, match=r"frontier width \(60\)"):
        plugdp.cycle("60x60").count()
    with pytest.raises(plugdp.TooLargeError, match=r"20\.0 MiB"):
        plugdp.cycle("18x18").count(memory="20M")


def test_invalid_arguments_never_panic():
    invalid_values = [
        None,
        -1,
        0,
        2**63,
        2**64 - 1,
        10**30,
        math.nan,
        math.inf,
        "",
        "\0",
        "\ud800",
        b"x",
        (),
        [],
        [[]],
        [()],
        {},
    ]
    invalid_values += [
        (0, 0),
        (2**64 - 1,) * 2,
        (0, 0, 0),
        [(0, 0)],
        [(0, 1, math.inf)],
        [[1e308, 1e308, 1e-308, 1]],
        "0x0",
        "nxn",
        object(),
    ]
    options = [
        "require",
        "min_size",
        "max_size",
        "start",
        "end",
        "pairs",
        "loops",
        "tiles",
        "lattice",
        "wrap",
    ]
    options += ["format", "open", "blocked", "weight", "cache"]
    options += ["columns", "header", "parallel_edges", "vertex_weights"]
    queries = [
        lambda problem: problem.count(by_size=True),
        lambda problem: [str(solution) + solution.svg() + solution.dot() for solution in problem.sample(1)],
        lambda problem: problem.best(max=True, top=2**64 - 1),
        lambda problem: (problem.heat(), problem.order(), problem.trace()),
        lambda problem: problem.series(2),
    ]
    families = [plugdp.path, plugdp.loops, plugdp.links, plugdp.tiling, plugdp.connected, plugdp.region]
    calls = [(board, {}) for board in invalid_values]
    calls += [
        (board, {name: value})
        for board in ("2x2", "2xn", [(0, 1)])
        for name in options
        for value in invalid_values
    ]
    success_count = 0
    for family, (board, keywords), query in itertools.product(families, calls, queries):
        # A panic is a BaseException, or a RuntimeError if it is on a worker.
        with contextlib.suppress(ValueError, TypeError, MemoryError, OSError):
            query(family(board, **keywords))
            success_count += 1
    assert success_count > 1000


def test_sigint_cancels_the_query_and_its_threads():
    # A process that a shell starts in the background ignores SIGINT, so Python installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    thread_count = len(os.listdir("/proc/self/task")) if os.path.exists("/proc/self/task") else None
    with pytest.raises(KeyboardInterrupt):
        LONG_RUNNING_PROBLEM.count(mod=7)
    deadline = time.monotonic() + 30
    while thread_count and len(os.listdir("/proc/self/task")) >= thread_count:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_iterator_resumes_after_an_exception():
    def fail_once(_, failures=[ZeroDivisionError]):  # noqa: B006
        if failures:
            raise failures.pop()

    # A graph with joins is always swept, so its first solution takes long enough to report progress.
    binary_tree = [(vertex, vertex // 2) for vertex in range(2, 100_000)]
    solutions = plugdp.matching(binary_tree).list(3, progress=fail_once)
    with pytest.raises(ZeroDivisionError):
        next(solutions)
    assert len(list(solutions)) == 3


def test_progress_sums_to_one_and_an_exception_cancels():
    for size in ("4x4", "16x40"):
        with tqdm(total=1, file=io.StringIO()) as bar:
            plugdp.cycle(size).count(progress=bar.update)
        assert math.isclose(bar.n, 1)
    with pytest.raises(ZeroDivisionError):
        LONG_RUNNING_PROBLEM.count(mod=7, progress=lambda _: 1 / 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="os.fork is not available")
def test_queries_run_in_a_forked_child():
    problem = plugdp.cycle("14x14", cover=True)
    count = problem.count()
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(plugdp.Problem.count, [problem] * 2) == [count] * 2
        assert pool.map(plugdp.Problem.sample, [problem])[0][0].weight == 196


def test_slurm_allocation_is_the_default_memory_limit(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "20")
    with pytest.raises(plugdp.TooLargeError, match=r"\b1?\d\.\d MiB"):
        plugdp.cycle("18x18").count()
