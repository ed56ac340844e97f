"""One question to a vision model: size the picture, ask in its dialect, and map the answer back."""

import asyncio
import copy
import dataclasses
import math
import re
from dataclasses import dataclass
from typing import Any, Self

from pointsay.grounding.result import checked_description
from pointsay.grounding.vision import image_encoding
from pointsay.grounding.vision.calibration import Calibration, load_calibration
from pointsay.grounding.vision.config import GrounderConfig, dialect_of, own_pattern, takes_calibration
from pointsay.grounding.vision.dialects import REVISION
from pointsay.grounding.vision.reply_parser import ParsedReply, is_whole_answer, parse_reply, without_thoughts
from pointsay.grounding.vision.sizing import Size
from pointsay.grounding.vision.spaces import ModelPoint
from pointsay.llm import ChatClient, Reply
from pointsay.llm.error_mapping import no_vision
from pointsay.llm.errors import NoVision
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint

_REMINDER = "\nAnswer with one point that lies inside the screenshot, in the form asked for."
# Some servers drop the picture without a word, and the model is left to say so.
_BLIND = re.compile(
    r"(?:not|n't|unable to) (?:see|view|process) images|text-(?:only|based) (?:model|AI)", re.I
)
_LARGEST_ENLARGED = 1920 * 1080
_PLACE_IN_CROP = 0.42  # off the middle, so that a model that always names the middle confirms nothing


@dataclass(frozen=True)
class ModelAnswer:
    """What a model made of one picture. The first of `points` is its answer; any others are rivals."""

    points: tuple[ImagePoint, ...]
    absent: bool
    replies: tuple[Reply, ...]
    written: ModelPoint | None  # the answer in the model's own numbers, even when that is off the picture
    seen: Size  # the picture's size as the model had it

    @property
    def point(self) -> ImagePoint | None:
        return self.points[0] if self.points else None


class VisionModel:
    def __init__(self, config: GrounderConfig) -> None:
        self.config = config
        self.dialect = dialect_of(config)
        self.calibration: Calibration | None = None
        self.chat = ChatClient(config.api_base, config.model, config.api_key, timeout=config.timeout)
        self._pattern = own_pattern(config)

    def using(self, calibration: Calibration | None) -> Self:
        model = copy.copy(self)
        model.calibration = calibration
        model.dialect = dialect_of(self.config, calibration.revision if calibration else REVISION)
        return model

    async def as_calibrated(self) -> Self:
        """This model with its stored calibration. The file is read each time, as a test may just have run."""
        if not takes_calibration(self.config):
            return self
        return self.using(await asyncio.to_thread(load_calibration, self.chat.api_base, self.chat.model))

    async def look(
        self,
        frame: Frame,
        description: str,
        *,
        tries: int = 3,
        insist: bool = True,
        enlarge: float = 1,
        given: str | None = None,
    ) -> ModelAnswer:
        """With `insist`, a muddled reply is asked for again. `given` is the frame in base64."""
        question = self.dialect.question.format(checked_description(description))
        sent, seen = self._sizes(round(frame.image.width * enlarge), round(frame.image.height * enlarge))
        url = await asyncio.to_thread(image_encoding.data_url, frame, sent, given)
        space = (self.calibration and self.calibration.space) or self.dialect.space
        replies: list[Reply] = []
        while True:
            reply = await self._ask(url, seen, question + _REMINDER * bool(replies), tries)
            replies.append(reply)
            tries -= reply.requests
            answer = self._read(reply)
            mapped = [space.to_image(point, seen, frame.image.size) for point in answer.points]
            points = tuple(filter(None, mapped))
            if points or answer.absent or not insist or tries < 1:
                return ModelAnswer(
                    points, answer.absent, tuple(replies), next(iter(answer.points), None), seen
                )

    async def look_closer(
        self, frame: Frame, description: str, near: ImagePoint, *, tries: int = 3
    ) -> ModelAnswer:
        """Ask again on an enlarged crop, half of each side, round `near`. Points are in `frame`'s pixels."""
        width, height = (max(side // 2, 1) for side in frame.image.size)
        left = min(max(near.x - round(width * _PLACE_IN_CROP), 0), frame.image.width - width)
        top = min(max(near.y - round(height * _PLACE_IN_CROP), 0), frame.image.height - height)
        crop = Frame(await asyncio.to_thread(frame.image.crop, Box(0, 0, width, height).moved(left, top)))
        enlarge = min(max(math.sqrt(_LARGEST_ENLARGED / (width * height)), 1), 2)
        sighting = await self.look(crop, description, tries=tries, insist=False, enlarge=enlarge)
        points = tuple(ImagePoint(x + left, y + top) for x, y in sighting.points)
        return dataclasses.replace(sighting, points=points)

    def _sizes(self, *size: int) -> tuple[Size, Size]:
        """The size to send, and the size that the model will count in."""
        original, rule = (size[0], size[1]), self.dialect.resize
        seen = (self.calibration.applied_to(rule) if self.calibration else rule).size_for(original)
        if self.config.resize["enabled"]:
            return seen, seen
        # The server then does the resizing, which is known only for some families and tested servers.
        return original, seen if rule.on_grid or (self.calibration and self.calibration.ceiling) else original

    async def _ask(self, url: str, size: Size, question: str, tries: int) -> Reply:
        image = {"url": url} | ({"detail": self.dialect.detail} if self.dialect.detail else {})
        content = [{"type": "image_url", "image_url": image}, {"type": "text", "text": question}]
        messages: list[dict[str, Any]] = [{"role": "user", "content": content}]
        if self.dialect.system:
            system = f"{self.dialect.system}\n{self.dialect.size_line.format(*size)}"
            messages.insert(0, {"role": "system", "content": system})
        options: dict[str, Any] = {}
        if self.dialect.thinking_off:
            options["chat_template_kwargs"] = {"enable_thinking": False}
        return await self.chat.complete(
            messages,
            max_tokens=self.dialect.budget(self.config.model),
            temperature=0,
            tries=tries,
            is_enough=lambda reply: is_whole_answer(reply.text),
            **options,
        )

    def _read(self, reply: Reply) -> ParsedReply:
        # A server may lift a tool call out of the text, or file the whole answer under reasoning.
        said = reply.tool_calls[0].arguments if reply.tool_calls else reply.text
        answer = parse_reply(said if without_thoughts(said).strip() else reply.reasoning, self._pattern)
        if not answer.points and _BLIND.search(said):
            raise NoVision(no_vision(self.config.model))
        return answer
