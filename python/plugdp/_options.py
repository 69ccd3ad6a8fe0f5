"""The options that control how a board or a graph is parsed."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal, TypedDict

from ._native import MAX_FILE_BYTES, InputError
from ._numbers import format_decimal, normalize_scalar

NO_WEIGHT = "none"


def read_file(path: str | os.PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> bytes:
    with Path(path).open("rb") as file:
        # One byte past the limit is enough for the library to reject the file.
        return file.read(max_bytes + 1)


@dataclass(frozen=True)
class FileContents:
    name: str
    data: bytes


class ParseKeywords(TypedDict, total=False):
    """The keywords of `ParseOptions`. `None` selects the default, except that `weight=None` is `"none"`."""

    format: str | None
    open: str | None
    blocked: Any
    required: str | None
    columns: Sequence[Hashable] | None
    weight: str | None
    header: bool | None
    directed: bool | None
    parallel_edges: Literal["keep", "merge"] | None
    vertex_weights: str | os.PathLike[str] | Mapping[Any, Any] | None


@dataclass(frozen=True)
class ParseOptions:
    """Validated options. A field is `None` unless the caller gave it."""

    format: str | None = None
    open: str | None = None
    blocked: str | None = None
    required: str | None = None
    columns: tuple[Hashable, Hashable] | None = None
    weight: str | None = None
    header: bool | None = None
    parallel_edges: str | None = None
    vertex_weights: FileContents | tuple[tuple[Hashable, Any], ...] | None = None
    """A table, or `(vertex, weight)` pairs."""
    directed: bool | None = None

    def apply_keywords(self, keywords: ParseKeywords) -> ParseOptions:
        """Returns a copy in which `keywords` override these options."""
        if not keywords:
            return self
        if unknown := keywords.keys() - ParseKeywords.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        values = {name: convert_keyword(name, value) for name, value in keywords.items()}
        return replace(self, **{name: value for name, value in values.items() if value is not None})

    def check_supported(self, source_kind: str, *supported: str) -> None:
        """Raises `InputError` if an option that is not in `supported` was given."""
        for option in fields(self):
            value = getattr(self, option.name)
            if value is not None and option.name not in supported:
                hint = "use require=" if option.name == "required" else "remove it"
                raise InputError(f"{option.name}= does not apply to {source_kind}; {hint}")

    def check_value(self, source_kind: str, name: str, *allowed_values: str) -> None:
        """Raises `InputError` if the option `name` was given with a value that is not in `allowed_values`."""
        if (value := getattr(self, name)) is not None and value not in allowed_values:
            choices = " or ".join(map(repr, allowed_values))
            raise InputError(f"{name}={value!r} does not apply to {source_kind}; remove it or use {choices}")


def convert_keyword(name: str, value: Any) -> Any:
    """Returns the value of the `ParseOptions` field `name` for a caller's `value`."""
    if value is None:
        return NO_WEIGHT if name == "weight" else None
    match name:
        case "open" | "blocked" | "required":
            return format_symbols(value)
        case "columns":
            if isinstance(value, str) or len(columns := tuple(value)) != 2:
                raise InputError(f'columns={value!r} is not a pair; give two, as in columns=("from", "to")')
            return columns
        case "header" | "directed" if not isinstance(value, bool):
            raise InputError(f"{name}={value!r} is not a bool; give True or False")
        case "vertex_weights" if hasattr(value, "items"):
            return tuple((vertex, normalize_scalar(weight)) for vertex, weight in value.items())
        case "vertex_weights":
            return FileContents(os.fspath(value), read_file(value))
    return value


def format_symbols(value: Any) -> str:
    """Formats map symbols or a cell's value. Equal integral values of any type give the same text."""
    number = normalize_scalar(value)
    if number is None:
        return "nan"
    is_integral = hasattr(number, "as_integer_ratio") and abs(number) < 10**18 and number == int(number)
    return str(int(number)) if is_integral else format_decimal(number)
