"""Multiplicative weights."""

import pickle
from decimal import Decimal
from fractions import Fraction

import plugdp
import pytest


def test_count_is_an_int_unless_it_has_a_fraction():
    assert repr(plugdp.cycle([[1, 2, 3], [4, 5, 6]], format="grid", weighted=True).count()) == "940"
    assert repr(plugdp.edges("3x3", fugacity=-1, component_fugacity=3).count()) == "246"
    assert repr(plugdp.cells("1x3", fugacity=-3.0).count()) == "-8"
    for half in 0.5, "0.5", Decimal("0.5"), Fraction(1, 2):
        assert repr(plugdp.cells("1x3", fugacity=half).count()) == "Decimal('3.375')"
    assert Fraction(plugdp.cells("1x5000", fugacity=0.1).count()) == Fraction(11, 10) ** 5000


def test_tables_series_and_parts_are_weighted():
    problem = plugdp.matching("2x2", fugacity=-0.5)
    expected = {0: 1, 1: -2, 2: Decimal("0.5")}
    assert problem.count(by_size=True) == problem.count_by("size") == expected
    assert problem.count(mod=7) == 3
    assert plugdp.combine([problem.count_part(index, 2) for index in (1, 2)]) == Decimal("-0.5")
    assert plugdp.combine(problem.count_part(1, 1, by="size")) == expected
    strip = plugdp.matching("2xn", fugacity=-0.5)
    assert strip.series(2) == [Decimal("0.5"), Decimal("-0.5")]
    assert strip.series_by("size", terms=2)[1] == expected
    assert plugdp.cells("1xn", fugacity=-1).series(2) == [0, 0]


def test_samples_and_heat_follow_the_factors():
    problem = plugdp.path(
        [("a", "b", 1e300), ("b", "c", 1e-300), ("a", "c", 3)], start="a", end="c", weighted=True
    )
    assert problem.heat().cells["b"] == pytest.approx(0.25)
    samples = pickle.loads(pickle.dumps(problem)).sample(2000, seed=1)
    assert 420 < sum("b" in sample.cells for sample in samples) < 580
    assert samples[0] in problem


def test_bool_ignores_a_sum_that_cancels():
    problem = plugdp.cells("2x2", fugacity=-1)
    assert problem.count() == 0
    assert problem


@pytest.mark.parametrize(
    ("query", "fragment"),
    [
        (lambda: plugdp.cycle("3x3", fugacity=-1).sample(), "fugacity=-1 is negative"),
        (lambda: plugdp.cycle("3x3", fugacity=Fraction(1, 3)), "no finite decimal expansion"),
        (lambda: plugdp.cycle("3x3", fugacity=float("inf")).count(), "fugacity= needs a decimal"),
        (lambda: plugdp.cycle("3x3", fugacity=2).best(max=True), "remove fugacity=2"),
        (lambda: plugdp.cycle("3x3", weighted=True).count(), "weighted=True multiplies"),
        (lambda: plugdp.path([("a", "b", Fraction(1, 3))], weighted=True), "needs decimal weights"),
    ],
)
def test_invalid_factors_are_named(query, fragment):
    with pytest.raises(plugdp.InputError, match=fragment):
        query()
