"""The offline locator: read a scene once, then answer any number of descriptions of it."""

import asyncio
import dataclasses
import threading
from pathlib import Path
from weakref import WeakKeyDictionary

from pointsay.grounding.offline.embeddings import EmbeddingModel
from pointsay.grounding.offline.index import ScreenIndex
from pointsay.grounding.offline.model_files import Progress
from pointsay.grounding.offline.ranking import rank
from pointsay.grounding.offline.skimming import is_settled, names_control
from pointsay.grounding.result import Result, checked_description
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import Reading
from pointsay.perception.reader import Reader
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box
from pointsay.screen.images import decode_image
from pointsay.screen.scene import Scene


class OfflineLocator:
    """Finds things by their text, look and place. It may be used from several threads.

    The sentence embedding model is taken from `embeddings_folder`, or else from the model hub on first
    use. The locator works without it, and each result's `note` then says so.
    """

    def __init__(self, embeddings_folder: Path | None = None) -> None:
        self.reader = Reader()
        self._model = EmbeddingModel(Path(embeddings_folder) if embeddings_folder else None)
        self._indexes: WeakKeyDictionary[Scene, ScreenIndex] = WeakKeyDictionary()
        self._reading = threading.Lock()

    @property
    def missing(self) -> str:
        """A sentence on why the embedding model is not in use, or "" when it is."""
        return self._model.missing

    def fetch_embeddings(self, progress: Progress | None = None) -> bool:
        """Download the embedding model if need be, and say whether it is now in use. This blocks."""
        return self._model.fetch(progress)

    def warm_up(self) -> None:
        """Load the models that are on this machine, so that the first look is as quick as the next."""
        self.reader.warm_up()
        rank("warm up", ScreenIndex(Reading((), Box(0, 0, 1, 1)), self._model.load()))

    def read(self, scene: Scene) -> Reading:
        """The elements of `scene`. They are kept for as long as the scene is. This blocks."""
        return self._index(scene).reading

    def read_for(self, description: str, scene: Scene) -> Reading:
        """As `read`, but without the cells of a large sheet where they cannot change what `find` answers."""
        return self._index_for(description, scene).reading

    def find(self, description: str, scene: Scene) -> Result:
        """Find `description`. This blocks, but only for milliseconds once the scene has been read."""
        description = checked_description(description)
        self._model.fetch_on_first_use()
        result = rank(description, self._index_for(description, scene))
        return dataclasses.replace(result, note=f"{result.note} {self.missing}".strip())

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
        embedder = self._model.load()
        index = self._indexes.get(scene)
        if index and index.embedder is embedder and (skim or index.reading.is_whole):
            return index  # without waiting for another scene that is being read
        with self._reading:
            index = self._indexes.get(scene)
            index = index if index and (skim or index.reading.is_whole) else None
            if not index or index.embedder is not embedder:
                reading = index.reading if index else self.reader.read(scene, skim=skim)
                index = self._indexes[scene] = ScreenIndex(reading, embedder)
            return index
