"""Rules in the textbook form: a function from the plugs that enter a cell to those that leave it."""

from __future__ import annotations

import itertools
import operator
import reprlib
import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from ._factors import encode_factor
from ._native import Cell, InputError, TooLargeError
from ._numbers import Weight, WeightCodec, is_number

# A plug that nests earlier ones can double in size at every cell, and so can the time to hash it.
MAX_PLUG_TEXT_LENGTH = 10_000

MAX_INCREMENT = 2**32 - 1

OUTPUT_NAMES = {2: "right, down", 3: "down_left, down, down_right"}


class Move:
    """The plugs that leave a cell, with a weight, a label to show, and increments of named counters."""

    __slots__ = ("increments", "label", "plugs", "weight")

    def __init__(
        self, *plugs: Hashable, weight: Weight | None = None, label: Any = None, **increments: int
    ) -> None:
        self.plugs = plugs
        self.weight = weight
        self.label = label
        self.increments = increments

    def __repr__(self) -> str:
        keywords = {"weight": self.weight, "label": self.label, **self.increments}
        options = [f"{name}={value!r}" for name, value in keywords.items() if value is not None]
        return f"Move({', '.join([*map(repr, self.plugs), *options])})"


PlugFunction: TypeAlias = Callable[..., Iterable[Move | Sequence[Hashable]] | None]

EncodedMove: TypeAlias = tuple[list[int], str | None, str | None, list[tuple[str, int]]]


class PlugRule(NamedTuple):
    """The arguments of `plugs`. Stored pickles depend on the order of these fields."""

    function: PlugFunction
    connectivity: str | None
    counters: tuple[tuple[str, str], ...]
    """The name and the range of each."""
    is_edge: Callable[[Any], object] | None
    values: tuple[Hashable, ...] | None


class FunctionAdapter:
    """Calls the function of a rule for the native module, which knows each plug by an ID."""

    def __init__(self, rule: PlugRule, codec: WeightCodec) -> None:
        self.rule = rule
        self.decode_weight = codec.decode
        self.labels: dict[str, Any] = {}
        """The label that each text stands for."""
        self.plugs: list[Hashable] = [0]
        self.ids: dict[Hashable, int] = {0: 0}
        self.descriptions = [("0", False)]
        self.lock = threading.RLock()

    def encode_options(self) -> tuple[str | None, list[tuple[str, str]], list[int] | None]:
        try:
            values = None if self.rule.values is None else [*map(self.intern_plug, self.rule.values)]
        except InvalidMoveError as error:
            raise error.error_type(f"values= {error}") from None
        return self.rule.connectivity, [*self.rule.counters], values

    def describe_plugs(self, first_id: int) -> list[tuple[str, bool]]:
        """The text of each plug from `first_id` on, and whether it is an edge."""
        return self.descriptions[first_id:]

    def list_moves(self, cell: Cell, ids: Sequence[int], max_count: int) -> list[EncodedMove]:
        plugs = [self.plugs[plug_id] for plug_id in ids]
        try:
            moves = self.rule.function(cell, *plugs)
            if moves is not None and not isinstance(moves, Iterable):
                raise InvalidMoveError(f"returned {reprlib.repr(moves)}; yield each move, or return a list")
            first_moves = itertools.islice(() if moves is None else moves, max_count)
            return [self.encode_move(move, len(ids)) for move in first_moves]
        except InvalidMoveError as error:
            message = f"at cell {cell} with the plugs {reprlib.repr(tuple(plugs))}, the function {error}"
            raise error.error_type(message) from None
        except Exception as error:
            note = f"in the plug function, at cell {cell} with the plugs {reprlib.repr(tuple(plugs))}"
            # This is `add_note`, which Python 3.10 lacks.
            vars(error)["__notes__"] = [*getattr(error, "__notes__", ()), note]
            raise

    def encode_move(self, move: object, arity: int) -> EncodedMove:
        plugs = move.plugs if isinstance(move, Move) else move
        if not isinstance(plugs, tuple | list) or len(plugs) != arity:
            hint = f"yield {arity} plugs, as `{OUTPUT_NAMES[arity]}` or `Move({OUTPUT_NAMES[arity]}, ...)`"
            raise InvalidMoveError(f"yielded {reprlib.repr(move)}; {hint}")
        ids = [*map(self.intern_plug, plugs), 0][:3]
        if not isinstance(move, Move):
            return ids, None, None, []
        label = None if move.label is None else str(move.label)
        if label is not None:
            self.labels.setdefault(label, move.label)
        weight = None if move.weight is None else encode_weight(move.weight)
        return ids, weight, label, [encode_increment(*increment) for increment in move.increments.items()]

    def intern_plug(self, plug: Hashable) -> int:
        try:
            plug_id = self.ids.get(plug)
        except TypeError:
            cause = f"has the plug {reprlib.repr(plug)}, which is not hashable"
            raise InvalidMoveError(f"{cause}; use numbers, strings and tuples") from None
        if plug_id is not None:
            return plug_id
        text = repr(plug)
        if len(text) > MAX_PLUG_TEXT_LENGTH:
            cause = f"has the plug {reprlib.repr(plug)}, of more than {MAX_PLUG_TEXT_LENGTH} characters"
            raise InvalidMoveError(f"{cause}; keep the plugs within a small set", TooLargeError)
        is_edge = self.rule.is_edge is None or bool(self.rule.is_edge(plug))
        with self.lock:
            if plug not in self.ids:
                self.plugs.append(plug)
                self.descriptions.append((text, is_edge))
                self.ids[plug] = len(self.plugs) - 1
            return self.ids[plug]


class InvalidMoveError(InputError):
    """The predicate of a sentence about the function. The caller adds the cell, and raises `error_type`."""

    def __init__(self, predicate: str, error_type: type[Exception] = InputError) -> None:
        super().__init__(predicate)
        self.error_type = error_type


def encode_weight(weight: Any) -> str:
    try:
        if is_number(weight) and Decimal(text := encode_factor("weight", weight)).is_finite():
            return text
    except (ArithmeticError, InputError):
        pass
    raise InvalidMoveError(f"has weight={reprlib.repr(weight)}; give an integer or a finite decimal")


def encode_increment(name: str, amount: Any) -> tuple[str, int]:
    if not hasattr(amount, "__index__") or not 0 <= operator.index(amount) <= MAX_INCREMENT:
        cause = f"increments `{name}` by {reprlib.repr(amount)}"
        raise InvalidMoveError(f"{cause}; give an integer from 0 to {MAX_INCREMENT}")
    return name, operator.index(amount)
