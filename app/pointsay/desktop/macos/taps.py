"""An event tap, served on the calling thread."""

import threading
from collections.abc import Callable, Collection
from typing import Any

from pointsay.desktop.macos.frameworks import Frameworks

TURN_SECONDS = 0.5
START_SECONDS = 5.0


def serve_tap(
    mac: Frameworks,
    where: tuple[int, int],
    kinds: Collection[int],
    handle: Callable[[int, Any], bool],
    started: threading.Event,
    ended: threading.Event,
) -> None:
    """Until `ended`, or at once if macOS gives no tap. `where` is its place and its options.

    `handle` says whether an event may go on, which a tap that only listens cannot prevent.
    """
    quartz, (place, options) = mac.quartz, where

    def heard(_proxy: object, kind: int, event: Any, _info: object) -> Any:
        if kind not in kinds:  # macOS has switched the tap off for being slow
            quartz.CGEventTapEnable(tap, True)
        elif not ended.is_set() and not handle(kind, event):
            return None
        return event

    mask = sum(1 << kind for kind in kinds)
    tap = quartz.CGEventTapCreate(place, quartz.kCGHeadInsertEventTap, options, mask, heard, None)
    if tap is None:
        return
    source = quartz.CFMachPortCreateRunLoopSource(None, tap, 0)
    quartz.CFRunLoopAddSource(quartz.CFRunLoopGetCurrent(), source, quartz.kCFRunLoopDefaultMode)
    started.set()
    while not ended.is_set():
        with mac.pool():
            outcome = quartz.CFRunLoopRunInMode(quartz.kCFRunLoopDefaultMode, TURN_SECONDS, False)
        if outcome == quartz.kCFRunLoopRunFinished:  # the tap has been taken away
            break
    quartz.CFMachPortInvalidate(tap)
