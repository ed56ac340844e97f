"""What the commands that use the live desktop share: the services, and a person at a terminal."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pointsay.bootstrap import Services
    from pointsay.grounding.offline import OfflineLocator


def say(text: str, end: str = "\n") -> None:
    """Tell the person something that is not the command's result."""
    print(text, end=end, file=sys.stderr, flush=True)


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


async def ask(question: str) -> str:
    """The person's answer, or "" at the end of input. Stop and Ctrl+C still work while it is awaited."""
    print(question, end=" ", file=sys.stderr, flush=True)
    loop = asyncio.get_running_loop()
    answer: asyncio.Future[str] = loop.create_future()

    def read() -> None:  # unbuffered: a thread left inside sys.stdin would hang the exit
        line = os.read(sys.stdin.fileno(), 65536).decode(sys.stdin.encoding, "replace").strip()
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(lambda: None if answer.done() else answer.set_result(line))

    threading.Thread(target=read, daemon=True).start()
    return await answer


def open_services(*, will_act: bool = True) -> "Services":
    """Services that say where pictures go. Connecting the model was the person's consent."""
    from pointsay.bootstrap import Services

    told: set[str] = set()

    async def announce(destination: str) -> bool:
        if destination not in told:
            told.add(destination)
            say(f"Sending a picture of the screen to {destination}.")
        return True

    async def explain(explanation: str) -> None:
        say(explanation)

    return Services(consent=announce, explain=explain, will_act=will_act)


@contextlib.contextmanager
def on_desktop(*, will_act: bool = True, will_read: bool = False) -> Iterator["Services"]:
    """Services on the live desktop, with the terminal that we were started from counted as our own window.

    With `will_read`, the models load while the screen is being captured.
    """
    with open_services(will_act=will_act) as services:
        controller = services.controller
        if will_read:
            threading.Thread(target=_warm_up, args=[services.offline]).start()
        if can_ask():
            controller.scene_capture.claim_terminal()
        yield services


def _warm_up(offline: "OfflineLocator") -> None:
    with contextlib.suppress(Exception):  # the read meets the same fault, and reports it
        offline.warm_up()
