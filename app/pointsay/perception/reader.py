"""From a scene to its elements."""

import threading
from typing import TYPE_CHECKING

from pointsay.perception.elements import Reading
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene

if TYPE_CHECKING:
    from pointsay.perception.ocr.field_text import FieldLine
    from pointsay.perception.pipeline import Pipeline


class Reader:
    """Reads scenes, and remembers enough of each to read the next one quickly.

    Calls block, and may come from any thread. Nothing heavy is loaded before the first one.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pipeline: Pipeline | None = None

    def warm_up(self) -> None:
        """Load the models now, so that the first read does not have to."""
        with self._lock:
            self._loaded()

    def read(self, scene: Scene, *, skim: bool = False) -> Reading:
        """The same object as last time if nothing has changed but a blinking caret.

        With `skim`, the cells of a large ruled grid may be left unread. The reading's `is_whole` tells.
        """
        with self._lock:
            return self._loaded().read(scene, skim=skim)

    def read_field(self, frame: Frame, *, carefully: bool = False) -> "list[FieldLine]":
        """The writing in a picture of the inside of one field. It takes a few milliseconds."""
        with self._lock:
            return self._loaded().read_field(frame.pixels, carefully=carefully)

    def _loaded(self) -> "Pipeline":
        if self._pipeline is None:
            from pointsay.perception.pipeline import Pipeline

            self._pipeline = Pipeline()
        return self._pipeline
