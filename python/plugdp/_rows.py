"""Validates rows of cells, and formats them as a map or a grid of weights for the library."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._native import InputError
from ._numbers import WeightCodec, format_decimal, is_number, normalize_scalar, parse_number
from ._options import ParseOptions, format_symbols

Rows = tuple[tuple[Any, ...], ...]


def is_symbol(cell: object) -> bool:
    return isinstance(cell, str) and cell != "" and not any(c.isspace() or c in ',;"' for c in cell)


def normalize_rows(table: Iterable[Iterable[Any]]) -> Rows:
    """Returns rows of equal length whose cells are numbers, symbols or `None`."""
    rows = tuple(tuple(map(normalize_scalar, row)) for row in table)
    for row_index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {row_index} has {len(row)} cells and row 0 has {len(rows[0])}; make them equal"
            )
        for cell in row:
            if not (cell is None or is_number(cell) or is_symbol(cell)):
                raise InputError(
                    f"{cell!r} in row {row_index} is not a cell; give a number, a symbol or None"
                )
    return rows


def detect_format(rows: Rows, options: ParseOptions, has_terminals: bool) -> str:
    """Returns `"map"` if the cells are symbols, or `"grid"` if they are weights."""
    if options.format is not None:
        return options.format
    cells = {cell for row in rows for cell in row}
    if has_terminals or options.open or options.required or any(isinstance(cell, str) for cell in cells):
        return "map"
    if options.blocked in ("0", "1"):
        cells.discard(None)
    return "map" if cells <= {0, 1} and options.blocked != "none" else "grid"


def mask_blocked(rows: Rows, blocked: str | None) -> Rows:
    """Replaces with `None` the cells of a grid that are `"#"` or equal `blocked` in value."""
    blocked_number = parse_number(blocked or "")

    def is_blocked(cell: Any) -> bool:
        if blocked_number is None:
            return isinstance(cell, str) and cell.casefold() in ("#", (blocked or "#").casefold())
        return cell == "#" or parse_number(format_decimal(cell)) == blocked_number

    return tuple(tuple(None if is_blocked(cell) else cell for cell in row) for row in rows)


def format_grid(rows: Rows, codec: WeightCodec) -> bytes:
    return join_rows([[codec.encode(cell) or "#" for cell in row] for row in rows])


def format_map(rows: Rows, blocked: str | None) -> bytes:
    if blocked == "none" and any(None in row for row in rows):
        raise InputError('blocked="none" conflicts with a cell that is None, NaN or masked; remove it')
    symbol = (blocked or "#")[0]
    return join_rows([[symbol if cell is None else format_symbols(cell) for cell in row] for row in rows])


def join_rows(rows: list[list[str]]) -> bytes:
    # An explicit size line prevents the first row from being parsed as one.
    return "\n".join([f"{len(rows)}x{len(rows[0])}", *map(" ".join, rows)]).encode()
