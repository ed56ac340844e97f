"""The offline locator: read a scene once, then answer any number of descriptions of it."""

import asyncio
import threading
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from pointsay.grounding.offline.ranking import rank
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.grounding.offline.skimming import is_settled, names_control
from pointsay.grounding.result import Result, checked_description
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import Element, Reading, Role
from pointsay.perception.icons import vocabulary
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.images import decode_image
from pointsay.screen.scene import Scene


class OfflineLocator:
    """Finds things by their text, look and place. It may be used from several threads.

    All that it needs comes with the package. `embeddings_folder` is accepted for older programs, and ignored.
    """

    def __init__(self, embeddings_folder: Path | None = None) -> None:
        self.reader = Reader()
        self._indexes: WeakKeyDictionary[Scene, ScreenIndex] = WeakKeyDictionary()
        self._reading = threading.Lock()

    def warm_up(self) -> None:
        """Load the models, so that the first look is as quick as the next."""
        self.reader.warm_up()
        box = Box(0, 0, 20, 20)
        icon = Element(box, Role.ICON, icon=np.zeros(len(vocabulary().labels), np.float32))
        rank("open", ScreenIndex(Reading((icon,), box)))

    def read(self, scene: Scene) -> Reading:
        """The elements of `scene`. They are kept for as long as the scene is. This blocks."""
        return self._index(scene).reading

    def read_for(self, description: str, scene: Scene) -> Reading:
        """As `read`, but without the cells of a large sheet where they cannot change what `find` answers."""
        return self._index_for(description, scene).reading

    def find(self, description: str, scene: Scene) -> Result:
        """Find `description`. This blocks, but only for milliseconds once the scene has been read."""
        description = checked_description(description)
        return rank(description, self._index_for(description, scene))

    async def locate(self, description: str, scene: Scene) -> Result:
        return await read_in_thread(self.find, description, scene)

    async def locate_unwatched(self, description: str, scene: Scene) -> Result:
        """As `locate`, but never with an answer that the screen contradicts."""
        from pointsay.grounding.strictness import Wanted, judged  # which needs this package's parser

        result = await self.locate(description, scene)
        reading = self.read_for(description, scene)
        return await asyncio.to_thread(judged, Wanted(description), result, scene, reading)

    async def predict_click(
        self, *, image_b64: str, instruction: str, max_retries: int = 3
    ) -> tuple[int, int] | None:
        """As `Grounder.predict_click`. A second try would give the same answer, so none is made."""
        image = await asyncio.to_thread(decode_image, image_b64)
        target = (await self.locate_unwatched(instruction, Scene(Frame(image)))).target
        return (target.point.x, target.point.y) if target else None

    def _index_for(self, description: str, scene: Scene) -> ScreenIndex:
        index = self._index(scene, skim=names_control(description))
        is_enough = index.reading.is_whole or is_settled(description, rank(description, index))
        return index if is_enough else self._index(scene)

    def _index(self, scene: Scene, *, skim: bool = False) -> ScreenIndex:
        index = self._indexes.get(scene)
        if index and (skim or index.reading.is_whole):
            return index  # without waiting for another scene that is being read
        with self._reading:
            index = self._indexes.get(scene)
            if not (index and (skim or index.reading.is_whole)):
                index = self._indexes[scene] = ScreenIndex(self.reader.read(scene, skim=skim))
            return index
