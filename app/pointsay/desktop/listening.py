"""What the platforms share in hearing a person's clicks and keys, while a flow is being recorded."""

import contextlib
import queue
import threading
import unicodedata
from collections.abc import Callable, Iterator

from pointsay.desktop.protocols import UserInput
from pointsay.screen.geometry import DesktopPoint

NAMED_KEYS = (
    *("enter", "tab", "esc", "backspace", "delete", "home", "end", "pageup", "pagedown", "insert"),
    *("left", "right", "up", "down", *(f"f{number}" for number in range(1, 13))),
)


def key_input(when: float, point: DesktopPoint, name: str, held: tuple[str, ...]) -> UserInput:
    is_text = len(name) <= 1 and set(held) <= {"shift"}
    return UserInput("key", when, point, name, () if is_text else held)


class DeadKeys:
    """Puts the accent of a dead key on the letter after it."""

    def __init__(self) -> None:
        self._mark = ""

    def press(self, combining_mark: str) -> None:
        self._mark = combining_mark

    def letter(self, letter: str) -> str:
        """Empty if the two make no one letter: what a program then shows is its own affair."""
        mark, self._mark = self._mark, ""
        if not mark or mark in unicodedata.normalize("NFD", letter):
            return letter
        composed = unicodedata.normalize("NFC", letter + mark)
        return composed if len(composed) == 1 else ""


@contextlib.contextmanager
def relayed(heard: Callable[[UserInput], None]) -> Iterator[Callable[[UserInput], None]]:
    """A function that returns at once, for callbacks that the system waits for. All has been heard by the end."""
    waiting: queue.SimpleQueue[UserInput | None] = queue.SimpleQueue()

    def run() -> None:
        while event := waiting.get():
            heard(event)

    thread = threading.Thread(target=run, name="pointsay-recording", daemon=True)
    thread.start()
    try:
        yield waiting.put
    finally:
        waiting.put(None)
        thread.join()
