"""The offline locator first, and a vision model when that is not enough."""

import asyncio
import dataclasses
import hashlib
import math
import time
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol

from pointsay.grounding.result import Locator, Result, checked_description
from pointsay.grounding.vision.arbitration import UNCHECKED, Opinions, weigh
from pointsay.grounding.vision.config import GrounderConfig
from pointsay.grounding.vision.model import ModelAnswer, VisionModel
from pointsay.grounding.vision.snapping import are_one, snap
from pointsay.llm import ModelError, Reply
from pointsay.llm.destinations import destination_of
from pointsay.llm.errors import NotAllowed
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import Reading
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from pointsay.settings.models import Connection, ModelSettings

Consent = Callable[[str], Awaitable[bool]]
"""Told where pictures of the screen are about to go; answers whether they may."""

SURE = 0.8  # an offline `found` from here up is not worth a request
_REMEMBERED = 64  # questions
_LOGGED_LENGTH = 4000  # characters of each reply, from its end
_ZOOM_REACH = 0.08  # of the picture's long side; a closer look that moves further has changed its mind


class Offline(Locator, Protocol):
    def read(self, scene: Scene) -> Reading: ...


def locator_for(settings: ModelSettings, offline: Offline, *, consent: Consent) -> Locator:
    """`offline` itself when no model is in use, else the cascade over it.

    `consent` is awaited before the first picture leaves the machine for a host not in `allowed_hosts`.
    """
    connection = None if settings.mode == "offline_only" else settings.connection()
    return Cascade(settings, connection, offline, consent) if connection else offline


async def config_for(settings: ModelSettings, connection: Connection) -> GrounderConfig:
    key = await asyncio.to_thread(settings.key_for, connection.api_base)
    return GrounderConfig(
        api_base=connection.api_base, model=connection.model, api_key=key, timeout=connection.timeout
    )


@dataclass
class _Asked:
    """The model's answers to one question about one picture."""

    first: ModelAnswer | None = None
    closer: ModelAnswer | None = None
    unlogged: list[Reply] = field(default_factory=list)


class Cascade:
    """A `ModelError` raised by `locate` carries the offline answer as its `fallback`."""

    def __init__(
        self,
        settings: ModelSettings,
        connection: Connection,
        offline: Offline,
        consent: Consent,
        make_model: Callable[[GrounderConfig], VisionModel] = VisionModel,
    ) -> None:
        self._settings = settings
        self._connection = connection
        self._offline = offline
        self._consent = consent
        self._make_model = make_model
        self._allowed = set(settings.allowed_hosts)
        self._model: VisionModel | None = None
        self._asked: dict[Hashable, _Asked] = {}

    async def locate(self, description: str, scene: Scene) -> Result:
        description = checked_description(description)
        model_only = self._settings.mode == "model_only"
        offline = None if model_only else await self._offline.locate(description, scene)
        if offline and offline.target and offline.target.confidence >= SURE:
            return offline
        try:
            await self._get_consent()
            return await self._consult(description, scene, offline)
        except ModelError as error:
            if offline and isinstance(error, NotAllowed):  # the person's own choice is no fault
                return dataclasses.replace(offline, note=str(error))
            self._model = None  # so that a key entered or a keyring unlocked since then is picked up
            error.fallback = offline or await self._offline.locate(description, scene)
            raise

    async def _get_consent(self) -> None:
        destination = await destination_of(self._connection)
        if destination and destination not in self._allowed:
            if not await self._consent(destination):
                raise NotAllowed(f"The model was not asked, as pictures may not be sent to {destination}.")
            self._allowed.add(destination)

    async def _consult(self, description: str, scene: Scene, offline: Result | None) -> Result:
        started, frame = time.perf_counter(), scene.frame
        self._model = self._model or self._make_model(await config_for(self._settings, self._connection))
        model = await self._model.as_calibrated()
        asked = self._recall((description, await asyncio.to_thread(_digest, frame), model.calibration))
        # In model-only mode the screen is still unread; it is read while the model works.
        reading_soon = asyncio.ensure_future(read_in_thread(self._offline.read, scene))
        try:
            first = asked.first = asked.first or await _logged(asked, model.look(frame, description))
            reading = await reading_soon
        finally:
            reading_soon.cancel()
        evidence = Opinions(
            description,
            offline,
            [snap(point, frame, reading, UNCHECKED) for point in first.points],
            says_absent=first.absent,
            can_point=not model.calibration or model.calibration.space is not None,
            refuses=model.dialect.refuses,
        )
        if first.point and (evidence.needs_check or (self._settings.zoom and len(first.points) == 1)):
            if not asked.closer:
                asked.closer = await _logged(asked, model.look_closer(frame, description, first.point))
            result = self._weigh_closer(evidence, asked.closer, frame, reading)
        else:
            result = weigh(evidence, confirmed=False, denied=False)
        return dataclasses.replace(result, details=_details(model, asked, started))

    def _weigh_closer(
        self, evidence: Opinions, closer: ModelAnswer, frame: Frame, reading: Reading
    ) -> Result:
        if not closer.point:
            return weigh(evidence, confirmed=False, denied=closer.absent)
        before, after = evidence.spots[0], snap(closer.point, frame, reading, UNCHECKED)
        confirmed = are_one(before.candidate, after.candidate)
        if self._settings.zoom:
            moved = math.dist(before.candidate.point, after.candidate.point) / max(frame.image.size)
            # Mending a near miss is what zoom is for, but it vouches only for a point that is on something.
            mended = moved <= _ZOOM_REACH and not after.is_blank
            confirmed = confirmed or mended
            if confirmed or not after.is_blank:
                evidence = dataclasses.replace(evidence, spots=[after] if confirmed else [before, after])
        return weigh(evidence, confirmed=confirmed, denied=False)

    def _recall(self, question: Hashable) -> _Asked:
        asked = self._asked[question] = self._asked.pop(question, _Asked())
        if len(self._asked) > _REMEMBERED:
            del self._asked[next(iter(self._asked))]
        return asked


async def _logged(asked: _Asked, looking: Awaitable[ModelAnswer]) -> ModelAnswer:
    sighting = await looking
    asked.unlogged += sighting.replies
    return sighting


def _digest(frame: Frame) -> tuple[Hashable, ...]:
    return frame.image.size, hashlib.sha256(frame.pixels.data).digest()


def _details(model: VisionModel, asked: _Asked, started: float) -> dict[str, Any]:
    """For the log. Requests and tokens are those of this look, so none when the answer was remembered."""
    paid, asked.unlogged = asked.unlogged, []
    replies = [reply for sighting in (asked.first, asked.closer) if sighting for reply in sighting.replies]
    return {
        "model": model.chat.model,
        "server": model.chat.host,
        "model_ms": round((time.perf_counter() - started) * 1000),
        "requests": sum(reply.requests for reply in paid),
        "tokens_in": sum(reply.tokens_in for reply in paid),
        "tokens_out": sum(reply.tokens_out for reply in paid),
        "replies": [raw_text(reply)[-_LOGGED_LENGTH:] for reply in replies],
    }


def raw_text(reply: Reply) -> str:
    return "\n".join(
        filter(None, [reply.reasoning, reply.text, *(call.arguments for call in reply.tool_calls)])
    )
