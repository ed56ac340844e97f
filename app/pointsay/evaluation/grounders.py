"""The grounders that can be compared: the offline locator, each model alone, and the two together."""

import asyncio
import copy
import importlib
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from pointsay import __version__
from pointsay.bootstrap import Services
from pointsay.errors import BadInput
from pointsay.evaluation.answer_log import AnswerLog, key_of
from pointsay.evaluation.answers import BARE_POINT, GrounderAnswer
from pointsay.evaluation.scoring import UNREADABLE
from pointsay.grounding.cascade import Cascade, config_for, raw_text
from pointsay.grounding.result import Candidate, Result
from pointsay.grounding.strictness import Wanted, judged
from pointsay.grounding.vision.arbitration import UNCHECKED
from pointsay.grounding.vision.calibration import load_calibration
from pointsay.grounding.vision.config import GrounderConfig
from pointsay.grounding.vision.model import VisionModel
from pointsay.llm import ChatClient, Reply
from pointsay.llm.destinations import destination_of
from pointsay.llm.errors import NotAllowed
from pointsay.perception.cancelling import read_in_thread
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene
from pointsay.settings.addresses import host_of
from pointsay.settings.models import Connection

OFFLINE = "offline"
_TOGETHER = f"{OFFLINE}+"
_AT_ADDRESS = re.compile(r"(.+)@(https?://.+)")
_POINT_RADIUS = 8
_LONGEST_REPLY = 8000  # characters, from its end
_TIMED_REPLY = TypeAdapter(tuple[Reply, float])


@dataclass(frozen=True)
class GrounderEntry:
    """Remembered targets are never among them: they would hide what is being measured."""

    name: str
    services: Services = field(compare=False)
    connection: Connection | None = None
    uses_offline: bool = True
    unwatched: bool = False  # its answers are held to the rule for steps that no person sees

    def journal_name(self) -> str:
        return key_of(
            self.uses_offline, self.connection and (self.connection.api_base, self.connection.model)
        )

    def conditions(self) -> str:
        """Whatever its answers depend on, besides the question. This blocks."""
        offline = self.uses_offline and __version__
        model = self.connection and load_calibration(self.connection.api_base, self.connection.model)
        zoom = self.connection and self.services.settings.model.zoom
        return key_of(offline, model, zoom, *["unwatched"] * self.unwatched)

    async def get_consent(self) -> None:
        destination = self.connection and await destination_of(self.connection)
        is_agreed = destination in (None, *self.services.settings.model.allowed_hosts)
        if destination and not is_agreed and not await self.services.consent(destination):
            raise NotAllowed(f"{self.name} was not asked, as pictures may not be sent to {destination}.")

    async def asker(self, journal: AnswerLog | None = None) -> "Asker":
        """Call `get_consent` first. Replies go to `journal`, and those found there are not asked for."""
        settings = self.services.settings.model
        if self.connection:  # it takes a second, which is no part of the first answer's time
            await asyncio.to_thread(importlib.import_module, "pointsay.llm.transport")
        return Asker(self, await config_for(settings, self.connection) if self.connection else None, journal)


class Asker:
    def __init__(
        self, contender: GrounderEntry, config: GrounderConfig | None, journal: AnswerLog | None
    ) -> None:
        self._contender, self._journal = contender, journal
        self._model = config and VisionModel(config)

    async def ask(self, description: str, scene: Scene) -> GrounderAnswer:
        """A model's fault is raised."""
        contender, started = self._contender, time.perf_counter()
        services, connection, recalled_ms = contender.services, contender.connection, 0.0
        if not connection or not self._model:
            result = await services.offline.locate(description, scene)
        else:
            model = copy.copy(await self._model.as_calibrated())
            chat = model.chat = _RecordedChat(self._model.chat, self._journal)
            if contender.uses_offline:
                settings = services.settings.model.model_copy(update={"mode": "offline_first"})
                cascade = Cascade(settings, connection, services.offline, _agreed, lambda _: model)
                result = await cascade.locate(description, scene)
            else:
                result = await _own_point(model, description, scene, zoom=services.settings.model.zoom)
            recalled_ms = chat.recalled_ms
        if contender.unwatched:
            reading = await read_in_thread(services.offline.read, scene)
            result = judged(Wanted(description, to_act_on=True), result, scene, reading)
        return GrounderAnswer(result, (time.perf_counter() - started) * 1000 + recalled_ms)


class _RecordedChat(ChatClient):
    """A look may take two requests. If the second fails, the first must not be paid for again."""

    def __init__(self, client: ChatClient, journal: AnswerLog | None) -> None:
        super().__init__(client.api_base, client.model)
        self.recalled_ms = 0.0
        self._client, self._journal = client, journal

    async def complete(self, messages: Sequence[Mapping[str, Any]], **options: Any) -> Reply:
        if not self._journal:
            return await self._client.complete(messages, **options)
        key = await asyncio.to_thread(key_of, messages)
        if earlier := self._journal.get(key, _TIMED_REPLY):
            self.recalled_ms += earlier[1]
            return earlier[0]
        started = time.perf_counter()
        reply = await self._client.complete(messages, **options)
        timed = (reply, (time.perf_counter() - started) * 1000)
        await asyncio.shield(asyncio.to_thread(self._journal.put, key, timed, _TIMED_REPLY))
        return reply


async def _agreed(destination: str) -> bool:
    return True


async def _own_point(model: VisionModel, description: str, scene: Scene, *, zoom: bool) -> Result:
    """As public benchmarks score a model: its first answer, neither snapped to an element nor asked again."""
    sighting = await model.look(scene.frame, description, insist=False)
    point, replies = sighting.point, sighting.replies
    if point and zoom:
        closer = await model.look_closer(scene.frame, description, point)
        point, replies = closer.point or point, replies + closer.replies
    details = {
        BARE_POINT: True,
        UNREADABLE: not point and not sighting.absent,
        "replies": [raw_text(reply)[-_LONGEST_REPLY:] for reply in replies],
    }
    points = [point, *sighting.points[1:]] if point else []
    candidates = tuple(Candidate(each, Box.around(each, _POINT_RADIUS), "", UNCHECKED) for each in points)
    return Result("found" if point else "not_found", candidates, "model", details=details)


def contenders(services: Services) -> dict[str, GrounderEntry]:
    """By name: "offline", and "MODEL" and "offline+MODEL" for each model that is connected."""
    settings, named = services.settings.model, {OFFLINE: GrounderEntry(OFFLINE, services)}
    known = {
        (each.api_base, each.model): each for each in (settings.connection(), *settings.connections) if each
    }
    for connection in known.values():
        name = connection.model
        if name == OFFLINE or sum(model == name for _, model in known) > 1:
            hosts = [host_of(address) for address, model in known if model == name]
            host = host_of(connection.api_base)
            name = f"{name}@{host if hosts.count(host) == 1 else connection.api_base}"
        named[name] = GrounderEntry(name, services, connection, uses_offline=False)
        named[_TOGETHER + name] = GrounderEntry(_TOGETHER + name, services, connection)
    return named


def usual_contender(services: Services) -> GrounderEntry:
    """The one that the settings put behind the Control tab."""
    wanted = (services.connection, not services.connection or services.settings.model.mode != "model_only")
    return next(
        each for each in contenders(services).values() if (each.connection, each.uses_offline) == wanted
    )


def contenders_named(names: Sequence[str], services: Services) -> list[GrounderEntry]:
    """Besides the names of `contenders`: "all" of them, "model" for the one in use, and MODEL@ADDRESS."""
    known, chosen = contenders(services), {}
    for name in names:
        for each in (
            known.values() if name == "all" else [known.get(name) or _spelt_out(name, known, services)]
        ):
            chosen[each.journal_name()] = each
    return list(chosen.values())


def _spelt_out(name: str, known: dict[str, GrounderEntry], services: Services) -> GrounderEntry:
    model, together = name.removeprefix(_TOGETHER), name.startswith(_TOGETHER)
    if model == "model" and len(known) > 1:
        return list(known.values())[2 if together else 1]
    if match := _AT_ADDRESS.fullmatch(model):
        try:
            connection = Connection(api_base=match[2], model=match[1])
        except ValidationError as error:
            raise BadInput(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
        shown = f"{_TOGETHER * together}{connection.model}@{host_of(connection.api_base)}"
        return GrounderEntry(shown, services, connection, together)
    raise BadInput(
        f"No grounder is called {name!r}. Choose from {', '.join(known)}, connect a model in Settings, "
        "or write MODEL@ADDRESS, such as qwen3-vl:8b-instruct@http://localhost:11434/v1."
    )
