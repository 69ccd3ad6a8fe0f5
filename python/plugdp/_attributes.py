"""Selects the attributes of a graph that hold its weights or probabilities."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._columns import find_value_column
from ._native import InputError
from ._numbers import is_number, normalize_scalar

DEFAULT_ATTRIBUTE = "weight"
NUMBER_PATTERN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")


@dataclass(frozen=True)
class Attribute:
    """One attribute of all edges or all vertices, or one column of a table."""

    name: Hashable
    values: tuple[Any, ...]
    """Normalized scalars, with `None` where the attribute is missing."""
    is_numeric: bool


def collect_attributes(items: Sequence[Any]) -> tuple[Attribute, ...]:
    """Transposes `items`, each a mapping of attributes, a weight or `None`, into columns."""
    columns: dict[Hashable, list[Any]] = {}
    for index, item in enumerate(items):
        if item is None:
            continue
        for name, value in item.items() if isinstance(item, Mapping) else [(DEFAULT_ATTRIBUTE, item)]:
            if name not in columns:
                columns[name] = [None] * len(items)
            columns[name][index] = value
    return tuple(filter(None, (make_attribute(name, values) for name, values in columns.items())))


def make_attribute(name: Hashable, values: Sequence[Any]) -> Attribute | None:
    """Returns `None` if no value is present.

    Only the type of a value that is not a scalar is kept, so a graph's other objects are never pickled.
    """
    scalars = tuple(map(to_scalar, values))
    if all(scalar is None for scalar in scalars):
        return None
    return Attribute(name, scalars, any(map(is_numeric_value, values)))


def is_numeric_value(value: Any) -> bool:
    """Whether `value` is a number other than a bool, or the text of one, as some readers leave it."""
    if isinstance(value, str):
        return NUMBER_PATTERN.fullmatch(value) is not None
    return is_number(value) and not isinstance(value, bool)


def to_scalar(value: Any) -> Any:
    if getattr(value, "size", 1) == 1:
        value = normalize_scalar(value)
    return value if is_number(value) or isinstance(value, str | None) else f"<{type(value).__name__}>"


def find_attribute(attributes: Sequence[Attribute], name: Hashable) -> Attribute | None:
    return next((attribute for attribute in attributes if attribute.name == name), None)


@dataclass(frozen=True)
class Selection:
    """The attributes in use."""

    vertex_attribute: Attribute | None = None
    edge_attribute: Attribute | None = None
    ambiguity: str | None = None
    """The error message for a query that depends on the weights, if they are not determined."""


def select_weights(
    vertex_attributes: Sequence[Attribute], edge_attributes: Sequence[Attribute], *, uses_edges: bool
) -> Selection:
    """Selects the default weights: `weight` as in NetworkX, or else the column that a file would use."""
    vertex_attribute, vertex_ambiguity = select_default(vertex_attributes, is_probability=False)
    if not uses_edges:
        return Selection(vertex_attribute, None, vertex_ambiguity)
    return Selection(vertex_attribute, *select_default(edge_attributes, is_probability=False))


def select_probabilities(
    vertex_attributes: Sequence[Attribute], edge_attributes: Sequence[Attribute]
) -> Selection:
    """Selects the default probabilities. The library ignores vertex weights that are not probabilities."""
    vertex_attribute, _ = select_default(vertex_attributes, is_probability=True)
    return Selection(vertex_attribute, *select_default(edge_attributes, is_probability=True))


def select_named(
    vertex_attributes: Sequence[Attribute], edge_attributes: Sequence[Attribute], name: Hashable
) -> Selection:
    return Selection(find_attribute(vertex_attributes, name), find_attribute(edge_attributes, name))


def select_default(
    attributes: Sequence[Attribute], *, is_probability: bool
) -> tuple[Attribute | None, str | None]:
    """Returns the default attribute, if there is one, and an error message if it is ambiguous."""
    default = find_attribute(attributes, DEFAULT_ATTRIBUTE)
    candidates = [attribute for attribute in attributes if attribute.is_numeric or attribute is default]
    if not candidates or (default is not None and not is_probability):
        return default, None
    names = [attribute.name for attribute in candidates]
    try:
        index = find_value_column(tuple(map(str, names)), is_probability=is_probability)
    except InputError:
        kind, alternative = ("probability", "p=") if is_probability else ("weight", 'weight="none"')
        return None, (
            f"no single attribute is named as the {kind}, and the numeric ones are {names}; "
            f"select one, as in weight={names[0]!r}, or add {alternative}"
        )
    return None if index is None else candidates[index], None
