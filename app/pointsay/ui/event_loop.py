"""The one event loop, for Qt and asyncio together."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import qasync

T = TypeVar("T")


class WindowLoop(qasync.QEventLoop):  # type: ignore[misc]
    def run_until_complete(self, future: Awaitable[T]) -> T:
        """Goes on when the system tells Qt to quit, so that the work can end in good order.

        qasync's own fails then. It also runs Qt once more after stopping, where tasks find no running loop.
        """
        task = asyncio.ensure_future(future, loop=self)

        def stop(_: object) -> None:
            self.stop()

        task.add_done_callback(stop)
        try:
            while not task.done():
                self.run_forever()
        finally:
            task.remove_done_callback(stop)
        return task.result()
