"""Converts between Python's numbers and the decimal text that the library parses exactly."""

from __future__ import annotations

import math
import numbers
import operator
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from ._native import InputError

Weight = int | float | Fraction | Decimal

# Above this, a float's exact integer value has digits that its repr does not.
MAX_EXACT_INTEGER = 2**53

# The library shortens a longer decimal if it is the expansion of a float.
MAX_LITERAL_DIGITS = 18


def validate_uint(name: str, value: Any, minimum: int = 0, maximum: int = 2**64 - 1) -> int:
    number = operator.index(value)
    if not minimum <= number <= maximum:
        raise InputError(f"{name}={number} is out of range; give an integer from {minimum} to {maximum}")
    return number


def validate_optional_uint(name: str, value: Any, minimum: int = 0) -> int | None:
    return None if value is None else validate_uint(name, value, minimum)


def normalize_scalar(value: Any) -> Any:
    """Returns the built-in equivalent of `value`, or `None` for NaN and NumPy's masked constant."""
    if hasattr(value, "item"):
        if getattr(value, "ndim", None) == 0 and getattr(value, "mask", False):
            return None
        # `item` would widen float32 0.1 to 0.10000000149011612.
        value = float(str(value)) if has_narrow_floats(value) and value.ndim == 0 else value.item()
    if isinstance(value, float):
        if math.isnan(value):
            return None
        return int(value) if value.is_integer() and abs(value) <= MAX_EXACT_INTEGER else value
    if isinstance(value, Decimal) and value.is_nan():
        return None
    return int(value) if isinstance(value, bool) else value


def has_narrow_floats(array: Any) -> bool:
    """Whether `array` is a NumPy array or scalar of float16 or float32."""
    return str(getattr(array, "dtype", None)) in ("float16", "float32")


def to_list(array: Any) -> list[Any]:
    """Returns the items of an iterable or a NumPy array, with `None` for masked elements."""
    if has_narrow_floats(array):
        return [to_list(item) if getattr(item, "ndim", 0) else normalize_scalar(item) for item in array]
    return list(array.tolist() if hasattr(array, "tolist") else array)


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real | Decimal)


def parse_number(text: str) -> Fraction | float | None:
    """Returns the exact value of `text`, a float if that is not finite, or `None` if it is not a number."""
    for parse in (Fraction, float):
        try:
            return parse(text)
        except (ValueError, ZeroDivisionError):
            pass
    return None


def format_decimal(value: Any) -> str:
    """Formats a normalized scalar.

    A `Fraction` is exact if its decimal terminates. Otherwise both it and `1 - value` keep 20 digits.
    """
    if not isinstance(value, Fraction):
        return str(value)
    precision = max(value.numerator.bit_length(), value.denominator.bit_length()) + 20
    return str(Context(prec=precision).divide(Decimal(value.numerator), Decimal(value.denominator)))


def decode_probability(text: str) -> float | Decimal:
    """Returns a `float`, or a `Decimal` if a `float` would underflow or be subnormal."""
    value = Decimal(text)
    return value if value != 0 and float(value) < sys.float_info.min else float(value)


@dataclass(frozen=True)
class WeightCodec:
    """Encodes weights for the library, and decodes their sums to the type of the weights."""

    exact_type: type[Fraction] | type[Decimal] | None = None
    """If it is `None`, a sum is an `int` if it is integral and otherwise the nearest `float`."""
    scale: int = 1
    """The common denominator by which every weight is multiplied."""

    @classmethod
    def from_weights(cls, weights: Iterable[Any]) -> WeightCodec:
        """Selects the codec for normalized `weights`. As in Python's arithmetic, one float makes a float."""
        present = [weight for weight in weights if weight is not None]
        types = set(map(type, present))
        if not types <= {int, Fraction, Decimal} or not all(map(is_finite, present)):
            return cls()
        exact_type = Fraction if Fraction in types else Decimal if Decimal in types else None
        if not any(map(requires_scaling, present)):
            return cls(exact_type)
        return cls(exact_type, math.lcm(*(Fraction(weight).denominator for weight in present)))

    def encode(self, weight: Any) -> str | None:
        if weight is None:
            return None
        if self.scale != 1 or (self.exact_type and requires_scaling(weight)):
            return str(Fraction(weight) * self.scale)
        return str(float(weight) if isinstance(weight, Fraction) else weight)

    def decode(self, text: str) -> Weight:
        if self.exact_type is Decimal:
            return Decimal(format_decimal(Fraction(text) / self.scale))
        if self.exact_type is Fraction:
            return Fraction(text) / self.scale
        return float(text) if "." in text else int(text)


class LabelCodec(WeightCodec):
    """Rounds weights to 6 significant digits, for the labels of a drawing."""

    def encode(self, weight: Any) -> Any:
        return None if weight is None else f"{float(weight):.6g}"


def requires_scaling(weight: int | Fraction | Decimal) -> bool:
    """Whether the library could not parse `weight` exactly from decimal text."""
    if isinstance(weight, Decimal):
        return len(weight.as_tuple().digits) > MAX_LITERAL_DIGITS
    return isinstance(weight, Fraction)


def is_finite(weight: int | Fraction | Decimal) -> bool:
    return not isinstance(weight, Decimal) or weight.is_finite()
