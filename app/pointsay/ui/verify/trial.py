"""One picture, one description, and what each grounder says of it. Nothing here sends input."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from pointsay.errors import PointsayError
from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.editing import Screenshot
from pointsay.evaluation.grounders import GrounderEntry
from pointsay.perception.elements import Reading
from pointsay.screen.scene import Scene

if TYPE_CHECKING:
    from pointsay.ui.app_context import AppContext

_SETTLING_SECONDS = 0.15  # a picture that is only passed on the way down the list is not read


class Trial(QObject):
    """In `answers`, words stand in for one that is not there yet."""

    picture_changed = Signal()
    read = Signal()
    answered = Signal()

    def __init__(self, context: "AppContext") -> None:
        super().__init__()
        self.shot: Screenshot | None = None
        self.picture: Path | None = None  # where the set has it
        self.problem = ""  # why it cannot be shown
        self.reading: Reading | None = None
        self.answers: dict[str, GrounderAnswer | str] = {}
        self._context = context
        self._loading: asyncio.Task[None] | None = None
        self._reading: asyncio.Task[None] | None = None
        self._asking: asyncio.Task[None] | None = None
        # One thread each, so that what is cancelled before its turn costs nothing.
        self._loader, self._reader = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def load(self, make: Callable[[], Scene], picture: Path | None = None) -> None:
        """`make` may block."""
        _cancel(self._loading, self._reading, self._asking)
        self.shot, self.picture, self.reading, self.problem = None, picture, None, ""
        self._loading = self._context.spawn(self._load(make))
        self._reading = self._context.spawn(self._read(self._loading))

    def show_answers(self, answers: dict[str, GrounderAnswer | str]) -> None:
        _cancel(self._asking)
        self.answers = answers
        self.answered.emit()

    def ask(self, words: str, contenders: Sequence[GrounderEntry], *, elements: bool) -> None:
        self.show_answers(self.answers | dict.fromkeys((each.name for each in contenders), "Asking…"))
        self._asking = self._context.spawn(self._ask_all(words, contenders, elements))

    def stop(self) -> None:
        waiting = {name for name, each in self.answers.items() if each == "Asking…"}
        self.show_answers(self.answers | dict.fromkeys(waiting, "Stopped."))

    async def _load(self, make: Callable[[], Scene]) -> None:
        try:
            self.shot = await asyncio.wrap_future(self._loader.submit(lambda: Screenshot.of(make())))
        except PointsayError as error:
            self.problem = str(error)
        self.picture_changed.emit()

    async def _read(self, loading: asyncio.Task[None]) -> None:
        await loading
        if self.shot:
            await asyncio.sleep(_SETTLING_SECONDS)
            offline = self._context.services.offline
            self.reading = await asyncio.wrap_future(self._reader.submit(offline.read, self.shot.scene))
            self.read.emit()

    async def _ask_all(self, words: str, contenders: Sequence[GrounderEntry], elements: bool) -> None:
        await _finished(self._loading)
        if not self.shot:
            self.answers = dict.fromkeys(self.answers, "")
            self.answered.emit()
            return
        scene, asking = self.shot.scene if elements else Scene(self.shot.scene.frame), asyncio.Lock()
        await asyncio.gather(*(self._ask(each, words, scene, asking) for each in contenders))

    async def _ask(self, contender: GrounderEntry, words: str, scene: Scene, dialog: asyncio.Lock) -> None:
        try:
            async with dialog:
                await contender.get_consent()
            if contender.uses_offline:
                await _finished(self._reading)
            answer = await (await contender.asker()).ask(words, scene)
        except PointsayError as error:
            answer = GrounderAnswer(fault=str(error))
        await _finished(self._reading)  # so that a verdict on it can be snapped to an element
        self.answers[contender.name] = answer
        self.answered.emit()


def _cancel(*tasks: "asyncio.Task[Any] | None") -> None:
    for task in filter(None, tasks):
        task.cancel()


async def _finished(task: "asyncio.Task[Any] | None") -> None:
    """Wait for `task` without taking on its fault, or passing it a cancellation."""
    if task:
        await asyncio.wait([task])
