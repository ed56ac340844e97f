"""Stop, for coroutines and for the threads that they wait on."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, TypeVar

from pointsay.errors import Stopped

T = TypeVar("T")


class StopToken:
    """Once stopped, from any thread, it halts what is running and refuses more until it is released."""

    def __init__(self) -> None:
        self.is_stopped = False
        self._halts: set[Callable[[], object]] = set()

    def stop(self) -> None:
        self.is_stopped = True
        for halt in list(self._halts):
            halt()

    def release(self) -> None:
        self.is_stopped = False

    async def guard(self, work: Coroutine[Any, Any, T]) -> T:
        """Await `work`, raising `Stopped` as soon as `stop` is called."""
        task, halted = asyncio.ensure_future(work), threading.Event()

        def halt() -> None:
            if not halted.is_set():
                halted.set()
                task.get_loop().call_soon_threadsafe(task.cancel)

        try:
            with self._halting(halt):
                if halted.is_set():
                    task.cancel()
                return await task
        except asyncio.CancelledError:
            caller = asyncio.current_task()
            if halted.is_set() and not (caller and caller.cancelling()):
                raise Stopped from None
            raise

    async def in_thread(self, work: Callable[[threading.Event], None]) -> None:
        """Run `work(stop)` on a thread. Even when cancelled, return only once it has ended."""
        stop = threading.Event()
        with self._halting(stop.set):
            job = asyncio.get_running_loop().run_in_executor(None, work, stop)
            try:
                await asyncio.shield(job)
            except asyncio.CancelledError:
                stop.set()
                while not job.done():
                    with contextlib.suppress(asyncio.CancelledError):
                        await asyncio.wait([job])
                job.exception()
                raise

    @contextlib.contextmanager
    def _halting(self, halt: Callable[[], object]) -> Iterator[None]:
        self._halts.add(halt)
        try:
            if self.is_stopped:
                halt()
            yield
        finally:
            self._halts.discard(halt)
