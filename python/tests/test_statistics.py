"""Counts by statistics, and bounds on the weight."""

import pickle
from fractions import Fraction

import plugdp
import pytest

GRID = [[1, 2, 3], [4, 5, 6]]


def test_count_by_has_tuple_keys_for_several_statistics_and_plain_keys_for_one():
    assert plugdp.edges("3x3").count_by("size", "components")[8, 1] == 192
    assert plugdp.cycle("3x3").count_by("turns") == {4: 9, 6: 4}
    assert plugdp.cycle("3x3").count_by("turns", mod=2) == {4: 1, 6: 0}
    assert plugdp.cycle("3x3").count_by("turns", up_to_symmetry=True) == {4: 3, 6: 1}


def test_series_parts_and_plans_take_statistics():
    assert plugdp.cycle("2xn").series_by("size", terms=3) == [{}, {4: 1}, {4: 2, 6: 1}]
    cycles = plugdp.cycle(GRID, format="grid")
    parts = [cycles.count_part(index, 2, by=["weight", "size"]) for index in (1, 2)]
    assert plugdp.combine(parts) == {(12, 4): 1, (16, 4): 1, (21, 6): 1}
    assert cycles.plan(by="weight").fits


def test_weight_bounds_apply_to_every_query_and_survive_pickling():
    cycles = pickle.loads(pickle.dumps(plugdp.cycle(GRID, format="grid", min_weight=12.5, max_weight=20)))
    assert cycles.count() == 1
    assert cycles.optimum(max=True) == 16
    assert [solution.weight for solution in cycles] == [16]


def test_fractional_weights_keep_their_type_and_compare_exactly():
    thirds = [[Fraction(weight, 3) for weight in row] for row in GRID]
    cycles = plugdp.cycle(thirds, format="grid", max_weight=Fraction(16, 3))
    assert cycles.count_by("size", "weight") == {(4, 4): 1, (4, Fraction(16, 3)): 1}
    assert str(cycles.sample()[0])


@pytest.mark.parametrize(
    ("statistics", "expected"), [((), "at least one"), (("area",), "area"), (("boundary",), 'by="boundary"')]
)
def test_count_by_names_an_invalid_statistic(statistics, expected):
    with pytest.raises(plugdp.InputError, match=expected):
        plugdp.cycle("3x3").count_by(*statistics)


def test_a_bound_that_is_not_a_number_is_rejected():
    with pytest.raises(plugdp.InputError, match="max_weight"):
        plugdp.cycle(GRID, format="grid", max_weight=float("inf")).count()
