"""Reads that end when the task that waits for them is cancelled."""

import asyncio
import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_cancelled: ContextVar[threading.Event | None] = ContextVar("cancelled", default=None)


class ReadCancelled(Exception):
    """Ends a thread's read. Nobody is waiting for it, so nobody sees this."""


async def read_in_thread(
    work: Callable[Arguments, Value], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Value:
    """As `asyncio.to_thread`, but cancelling it also ends any read of the screen that `work` is making."""
    cancelled = threading.Event()

    def run() -> Value:
        _cancelled.set(cancelled)  # in the thread's own copy of the context
        return work(*args, **kwargs)

    try:
        return await asyncio.to_thread(run)
    finally:
        cancelled.set()


def raise_if_cancelled() -> None:
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise ReadCancelled
