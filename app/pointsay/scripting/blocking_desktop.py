"""`AsyncDesktop` for code without `await`, also where an event loop is running already, as in a notebook."""

import asyncio
import concurrent.futures
import contextlib
import copy
import functools
import threading
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from pointsay.errors import PointsayError
from pointsay.scripting.async_desktop import AsyncDesktop

P = ParamSpec("P")
T = TypeVar("T")


class _LoopThread:
    """An event loop that starts on first use."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._starting = threading.Lock()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        with self._starting:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                threading.Thread(target=_serve, args=(self._loop,), name="pointsay", daemon=True).start()
        job = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not job.done():  # on Windows, Ctrl+C does not interrupt a wait that has no limit
                concurrent.futures.wait([job], 0.2)
        finally:
            job.cancel()
        return job.result()

    def end(self) -> None:
        loop, self._loop = self._loop, None
        if loop:
            loop.call_soon_threadsafe(loop.stop)


def _serve(loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.closing(loop):
        loop.run_forever()


def _blocking(
    method: Callable[Concatenate[AsyncDesktop, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Desktop", P], T]:
    @functools.wraps(method)
    def call(self: "Desktop", /, *args: P.args, **kwargs: P.kwargs) -> T:
        __tracebackhide__ = True  # pytest then points at the test's own line
        try:
            return self._thread.run(method(self._desktop, *args, **kwargs))
        except PointsayError as error:  # its message says all, and the runner's frames would bury that
            raise error.with_traceback(None) from None

    return call


class Desktop:
    """This machine's desktop, by description. A step waits up to `timeout` seconds for its target.

    It acts without asking, and raises one of `pointsay.errors` for a step that was not done.
    """

    def __init__(self, timeout: float = 10.0) -> None:
        self._desktop = AsyncDesktop(timeout)
        self._thread = _LoopThread()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def timeout(self) -> float:
        return self._desktop.timeout

    @timeout.setter
    def timeout(self, seconds: float) -> None:
        self._desktop.timeout = seconds

    def close(self) -> None:
        """Let go of the desktop. To close a window, use `close_window`."""
        try:
            self._thread.run(self._desktop.close())
        finally:
            self._thread.end()

    def resume(self) -> None:
        """Allow steps again after the stop key."""
        self._desktop.resume()

    def window(self, name: str) -> Self:
        """The same desktop, kept to the window that this title or program names, and its dialogs."""
        scoped = copy.copy(self)
        scoped._desktop = self._desktop.window(name)
        return scoped

    do = _blocking(AsyncDesktop.do)
    click = _blocking(AsyncDesktop.click)
    double_click = _blocking(AsyncDesktop.double_click)
    triple_click = _blocking(AsyncDesktop.triple_click)
    right_click = _blocking(AsyncDesktop.right_click)
    hover = _blocking(AsyncDesktop.hover)
    drag = _blocking(AsyncDesktop.drag)
    fill = _blocking(AsyncDesktop.fill)
    type = _blocking(AsyncDesktop.type)
    clear = _blocking(AsyncDesktop.clear)
    choose = _blocking(AsyncDesktop.choose)
    check = _blocking(AsyncDesktop.check)
    uncheck = _blocking(AsyncDesktop.uncheck)
    set = _blocking(AsyncDesktop.set)
    select = _blocking(AsyncDesktop.select)
    open = _blocking(AsyncDesktop.open)
    menu = _blocking(AsyncDesktop.menu)
    press = _blocking(AsyncDesktop.press)
    scroll = _blocking(AsyncDesktop.scroll)
    scroll_to = _blocking(AsyncDesktop.scroll_to)
    scroll_to_top = _blocking(AsyncDesktop.scroll_to_top)
    scroll_to_bottom = _blocking(AsyncDesktop.scroll_to_bottom)
    switch_to = _blocking(AsyncDesktop.switch_to)
    launch = _blocking(AsyncDesktop.launch)
    go_to = _blocking(AsyncDesktop.go_to)
    close_window = _blocking(AsyncDesktop.close_window)
    wait = _blocking(AsyncDesktop.wait)
    wait_for = _blocking(AsyncDesktop.wait_for)
    expect = _blocking(AsyncDesktop.expect)
    is_visible = _blocking(AsyncDesktop.is_visible)
    read = _blocking(AsyncDesktop.read)
    table = _blocking(AsyncDesktop.table)
    save_table = _blocking(AsyncDesktop.save_table)
    locate = _blocking(AsyncDesktop.locate)
    screenshot = _blocking(AsyncDesktop.screenshot)
    windows = _blocking(AsyncDesktop.windows)
    run_flow = _blocking(AsyncDesktop.run_flow)
