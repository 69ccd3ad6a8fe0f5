"""Tables of counts by statistics, and bounds on the weight."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from ._factors import Count
from ._numbers import WeightCodec, format_decimal, parse_number

CountTable: TypeAlias = dict[Any, Count]
"""A count for each tuple of values that occurs, or for each value if there is one statistic."""

Rows: TypeAlias = Sequence[tuple[Sequence[str], int]]
"""A table as the library returns it, with decimal text for each value."""

WEIGHT_BOUNDS = ("min_weight", "max_weight")


def list_statistics(names: str | Iterable[str]) -> list[str]:
    """Returns the library's name of each statistic. A string may have several, separated by commas."""
    text = names if isinstance(names, str) else ",".join(names)
    return [name.strip().lower() for name in text.split(",")] if text else []


def decode_table(rows: Rows, codecs: Sequence[WeightCodec]) -> CountTable:
    """Decodes the values in each column of `rows` with that column's codec."""
    table = {}
    for texts, count in rows:
        values = tuple(codec.decode(text) for codec, text in zip(codecs, texts, strict=True))
        table[values[0] if len(values) == 1 else values] = count
    return table


def scale_weight_bounds(spec: dict[str, Any], scale: int) -> dict[str, Any]:
    """Returns `spec` with its bounds as decimals, multiplied by `scale` as the weights are."""
    for name in WEIGHT_BOUNDS:
        # The library rejects any other text.
        if name in spec and isinstance(bound := parse_number(spec[name]), Fraction):
            spec = {**spec, name: format_decimal(bound * scale)}
    return spec
