"""Combines the parts of a count."""

from __future__ import annotations

import os
from collections.abc import Iterable

from . import _native
from ._factors import Count
from ._numbers import WeightCodec
from ._options import read_file
from ._statistics import CountTable, decode_table


def combine(parts: Iterable[str | os.PathLike[str]]) -> Count | CountTable:
    """The exact count or table, from the results of `count_part` or the paths of their files."""
    parts = [parts] if isinstance(parts, str | os.PathLike) else parts
    result = _native.combine(
        [part.encode() if isinstance(part, str) and "{" in part else read_file(part) for part in parts]
    )
    if isinstance(result, list):
        return decode_table(result, [WeightCodec()] * len(result[0][0])) if result else {}
    return result
