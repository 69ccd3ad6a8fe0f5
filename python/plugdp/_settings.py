"""The keywords that control how a query runs."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypedDict

from ._native import InputError, RunSettings
from ._numbers import validate_optional_uint

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Settings(TypedDict, total=False):
    """Resource limits and progress reporting."""

    threads: int | None
    memory: int | str | None
    """Bytes, or a size such as `"8G"`."""
    progress: Callable[[float], object] | None
    """Called periodically with the fraction of the work done since its last call. The fractions sum to 1."""


class DeviceSettings(Settings, total=False):
    """`Settings`, and the processor of a count."""

    device: str | None
    """`"cpu"`, `"gpu"`, or such as `"gpu:1"` for one of several GPUs."""
    device_memory: int | str | None
    """The limit on the GPU's memory, in the same form as `memory`."""


class CountSettings(DeviceSettings, total=False):
    """`DeviceSettings`, and the checkpoint of a count."""

    checkpoint: str | os.PathLike[str] | None
    """The file to save to, and to resume from."""
    checkpoint_every: float | None
    """The interval between saves, in seconds."""


def make_run_settings(
    threads: int | None = None,
    memory: int | str | None = None,
    progress: Callable[[float], object] | None = None,
) -> RunSettings:
    thread_count = validate_optional_uint("threads", threads, 1)
    return RunSettings(thread_count, None if memory is None else str(memory), progress)


def make_device_settings(
    device: str | None = None, device_memory: int | str | None = None, **settings: Unpack[Settings]
) -> RunSettings:
    run_settings = make_run_settings(**settings)
    if device is None and device_memory is None:
        return run_settings
    return run_settings.with_device(
        "cpu" if device is None else str(device), None if device_memory is None else str(device_memory)
    )


def make_count_settings(
    checkpoint: str | os.PathLike[str] | None = None,
    checkpoint_every: float | None = None,
    **settings: Unpack[DeviceSettings],
) -> RunSettings:
    if checkpoint is not None:
        return make_device_settings(**settings).with_checkpoint(checkpoint, checkpoint_every)
    if checkpoint_every is not None:
        raise InputError(f"checkpoint_every={checkpoint_every!r} requires a file; add checkpoint=")
    return make_device_settings(**settings)
