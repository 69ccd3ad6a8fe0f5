"""Multiplicative weights."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from ._native import InputError
from ._numbers import Weight, format_decimal, normalize_scalar

Count: TypeAlias = int | Any
"""An `int`, or a `Decimal` if factors give it a fraction. `Any` spares a plain count the check for that."""

Factor: TypeAlias = Weight | str

FACTOR_OPTIONS = ("weighted", "fugacity", "component_fugacity")


def encode_factor(name: str, factor: Factor) -> str:
    """Returns the exact decimal text of the keyword `name`. A float stands for the digits of its `repr`."""
    number = normalize_scalar(factor)
    text = format_decimal(number)
    if isinstance(number, Fraction) and Fraction(Decimal(text)) != number:
        raise InputError(f"{name}={factor!r} has no finite decimal expansion; give a decimal or a float")
    return text
