"""The file of remembered targets, and the locator that consults it first."""

import re
import threading
import time
import uuid
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from pointsay import storage
from pointsay.errors import BadInput
from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Candidate, Locator, Result, checked_description
from pointsay.perception.cancelling import read_in_thread
from pointsay.screen.scene import Scene

FORMAT_VERSION = 1
MAX_TARGETS = 1000
SOURCE = "memory"


class Remembered(BaseModel):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    words: str
    time: float = Field(default_factory=time.time)
    target: Fingerprint


_LIST = TypeAdapter(list[Remembered])


def _key(words: str) -> list[str]:
    return [word for word in re.findall(r"\w+|[^\w\s'\"“”.,]", words.casefold()) if word not in ("the", "my")]


class Memory:
    """Calls block. The same words may name several targets, as in different programs."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or storage.data_dir() / "targets.json"
        self._lock = threading.RLock()
        self._loaded: tuple[tuple[int, int], list[Remembered]] | None = None

    def all(self) -> list[Remembered]:
        """Newest first."""
        with self._lock:
            if not self.path.exists():
                return []
            stamp = (self.path.stat().st_mtime_ns, self.path.stat().st_ino)
            if not self._loaded or self._loaded[0] != stamp:
                content = storage.read_versioned(self.path, FORMAT_VERSION) or {"targets": []}
                try:
                    self._loaded = (stamp, _LIST.validate_python(content.get("targets")))
                except ValidationError as error:
                    raise storage.damaged(self.path, error.errors()[0]["msg"]) from None
            return self._loaded[1]

    def named(self, words: str) -> list[Remembered]:
        return [each for each in self.all() if _key(each.words) == _key(words)]

    def learn(self, words: str, target: Candidate, scene: Scene, offline: OfflineLocator) -> bool:
        """Keep `target` under `words`, in place of whatever they found on this screen. False if it cannot be."""
        from pointsay.grounding.memory.matching import fingerprint, recognise

        reading = offline.read(scene)
        taken = fingerprint(target, scene.frame, reading)
        with self._lock:
            overruled = [each for each in self.named(words) if recognise(each.target, scene.frame, reading)]
            kept = [each for each in self.all() if each not in overruled]
            if len(kept) >= MAX_TARGETS:
                raise BadInput(f"{MAX_TARGETS:,} targets are remembered already. Delete some in Settings.")
            if taken or overruled:
                self._save([Remembered(words=words, target=taken), *kept] if taken else kept)
        return taken is not None

    def recall(self, words: str, scene: Scene, offline: OfflineLocator) -> Candidate | None:
        for each in self.named(words):
            from pointsay.grounding.memory.matching import recognise

            if found := recognise(each.target, scene.frame, offline.read(scene)):
                return found
        return None

    def change(self, words_by_id: Mapping[str, str | None]) -> None:
        """Rename targets, or delete those whose new words are None."""
        with self._lock:
            changed = ((each, words_by_id.get(each.id, each.words)) for each in self.all())
            self._save(
                [
                    each.model_copy(update={"words": checked_description(words)})
                    for each, words in changed
                    if words is not None
                ]
            )

    def _save(self, targets: list[Remembered]) -> None:
        storage.write_versioned(
            self.path, FORMAT_VERSION, {"targets": _LIST.dump_python(targets, mode="json")}
        )
        self._loaded = None


class RememberingLocator:
    """Remembered targets first, then `otherwise`."""

    def __init__(self, memory: Memory, offline: OfflineLocator, otherwise: Locator) -> None:
        self._memory = memory
        self._offline = offline
        self._otherwise = otherwise

    async def locate(self, description: str, scene: Scene) -> Result:
        found = await read_in_thread(
            self._memory.recall, checked_description(description), scene, self._offline
        )
        return (
            Result("found", (found,), SOURCE) if found else await self._otherwise.locate(description, scene)
        )
