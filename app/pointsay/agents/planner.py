"""Any OpenAI-compatible chat model as a planner: it describes its targets, and a locator finds them."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from pointsay.actions import CustomAction, ResponseAction
from pointsay.adapters import Adapter
from pointsay.agents import prompts
from pointsay.agents.tool_calling import CallingAgent, Unusable, function_call, without_oldest_turns
from pointsay.agents.vendors import OPENAI
from pointsay.control.preview import spot
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Result
from pointsay.grounding.vision import Grounder, GrounderConfig
from pointsay.llm import ChatClient, errors
from pointsay.llm.reply import Reply, ToolCall
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import ImagePoint
from pointsay.screen.images import decode_image, png_base64
from pointsay.screen.scene import Scene
from pointsay.settings.agents import DEFAULT_MODELS
from pointsay.tools import described, listing
from pointsay.tools.observation import ActionOutcome, Observation
from pointsay.tools.toolbox import ToolSpec

Json = dict[str, Any]

PICTURE_BOUND = (1600, 900)
VIEWS_KEPT = 2  # the screen now, and before the last step
_MAX_TOKENS = 4096
_NOW = "The screen now shows:"
_THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)


class _ModelAlone:
    """A `Grounder` as the Controller's locator."""

    def __init__(self, config: GrounderConfig) -> None:
        self._grounder, self._model = Grounder(config), config.model

    async def locate(self, description: str, scene: Scene) -> Result:
        picture = await asyncio.to_thread(png_base64, scene.frame.image)
        point = await self._grounder.predict_click(image_b64=picture, instruction=description)
        if point is None:
            return Result("not_found", source=self._model)
        return Result("found", (replace(spot(ImagePoint(*point)), label=description),), self._model)


class GroundedOpenAIChatAgent(CallingAgent):
    """Its actions are `CustomAction`s named `computer`, which an `Environment` finds and carries out.

    With a `grounder_config` that model finds the points; without one, the cascade does. A model that cannot
    see, because `vision` is False or its server says so, is given the screen as a list of elements.
    """

    def __init__(
        self,
        grounder_config: GrounderConfig | Mapping[str, Any] | None = None,
        model: str = DEFAULT_MODELS["planner"],
        api_key: str | None = None,
        base_url: str | None = None,
        *,
        vision: bool = True,
        allowed_tools: Sequence[str] | None = (described.NAME,),
        max_iterations: int = -1,
        name: str | None = None,
    ) -> None:
        address = OPENAI.address(base_url)
        key = (
            OPENAI.required_key(address, api_key)
            if OPENAI.is_own(address)
            else api_key or OPENAI.key_for(address)
        )
        self.allowed_tools = allowed_tools
        adapter = Adapter()
        adapter.agent_width, adapter.agent_height = PICTURE_BOUND
        super().__init__(ChatClient(address, model, key), adapter, name or model, model, max_iterations)
        if isinstance(grounder_config, Mapping):
            grounder_config = GrounderConfig(**grounder_config)
        self.grounder = _ModelAlone(grounder_config) if grounder_config else None
        self.vision = vision
        self._reader: OfflineLocator | None = None

    @classmethod
    def create(
        cls,
        grounder_config: GrounderConfig | Mapping[str, Any] | None = None,
        model: str = DEFAULT_MODELS["planner"],
        api_key: str | None = None,
        base_url: str | None = None,
        **options: Any,
    ) -> Self:
        return cls(grounder_config, model, api_key, base_url, **options)

    def start_task(self, tools: Sequence[ToolSpec] = (), *, supervised: bool = False) -> None:
        allowed = self.allowed_tools
        offered = [tool for tool in tools if allowed is None or tool.name in allowed]
        super().start_task(offered, supervised=supervised)

    async def _ask(self, observation: Observation, outcomes: list[ActionOutcome]) -> tuple[list[Any], bool]:
        calls = self.messages[-1].get("tool_calls", []) if outcomes else []
        past = [*self.messages, *(_result(*each) for each in zip(calls, outcomes, strict=True))]
        try:
            messages, reply = await self._send_what_fits([*past, await self._news(observation)])
        except errors.NoVision:
            if not self.vision:
                raise
            self.vision = False
            messages, reply = await self._send_what_fits([*_trimmed(past, 0), await self._news(observation)])
        self.messages = [*messages, reply.message]
        text = _THOUGHTS.sub("", reply.text).strip()
        if not reply.tool_calls:
            return [ResponseAction(text=text, reasoning=reply.reasoning or text)] if text else [], True
        return [self._action_for(call, text or reply.reasoning) for call in reply.tool_calls], False

    def _action_for(self, call: ToolCall, said: str) -> CustomAction | Unusable:
        names = [described.NAME, *(tool.name for tool in self._tools)]
        if call.name not in names:
            return Unusable(f"There is no function called {call.name[:40]!r}. Call {' or '.join(names)}.")
        action = function_call(call.name, call.arguments, said)
        if call.name == described.NAME and isinstance(action, CustomAction) and action.args:
            # Many models say nothing beside a call, so the function has a field for the reason.
            action.reasoning = str(action.args.pop("reason", "") or said) or None
        return action

    async def _news(self, observation: Observation) -> Json:
        parts = [_text(observation.text)] if observation.text else []
        if observation.screenshot and self.vision:
            url = f"data:image/png;base64,{observation.screenshot}"
            parts.append({"type": "image_url", "image_url": {"url": url}})
        elif observation.list_elements:
            parts.append(_text(f"{_NOW}\n{await observation.list_elements()}"))
        elif observation.screenshot:
            parts.append(_text(f"{_NOW}\n{await asyncio.to_thread(self._read, observation.screenshot)}"))
        return {"role": "user", "content": parts}

    def _read(self, screenshot: str) -> str:
        self._reader = self._reader or OfflineLocator()
        return listing.as_lines(self._reader.read(Scene(Frame(decode_image(screenshot)))))

    async def _send_what_fits(self, messages: list[Json]) -> tuple[list[Json], Reply]:
        """The conversation as it was sent, with less of its past if it had to be, and the reply."""
        messages = _trimmed(messages, VIEWS_KEPT)
        while True:
            try:
                return messages, await self._send(messages)
            except errors.TooLarge:
                shorter = _trimmed(messages, 1)
                shorter = without_oldest_turns(messages) if shorter == messages else shorter
                if shorter is messages:
                    raise
                messages = shorter

    async def _send(self, messages: list[Json]) -> Reply:
        others = [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
            for tool in self._tools
        ]
        reply: Reply = await self.client.complete(
            [
                {"role": "system", "content": prompts.PLANNER},
                *(messages if self.vision else map(_plain, messages)),
            ],
            max_tokens=_MAX_TOKENS,
            tools=[described.function_schema(), *({"type": "function", "function": each} for each in others)],
            parallel_tool_calls=False,
        )
        self._count_tokens(reply.tokens_in, reply.tokens_out)
        return reply


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _result(call: Json, outcome: ActionOutcome) -> Json:
    said = f"Error: {outcome.message}" if outcome.status == "failed" else outcome.message or "Done."
    return {"role": "tool", "tool_call_id": call["id"], "content": said}


def _plain(message: Json) -> Json:
    """Servers of text-only models often take nothing but a string."""
    if message["role"] != "user":
        return message
    return message | {"content": "\n\n".join(part["text"] for part in message["content"])}


def _trimmed(messages: list[Json], keep: int) -> list[Json]:
    """A copy with only the newest views of the screen, as pictures or as lists."""
    parts = [part for message in messages if message["role"] == "user" for part in message["content"]]
    views = [part for part in parts if "image_url" in part or part["text"].startswith(_NOW)]
    old = {id(view) for view in views[: max(len(views) - keep, 0)]}
    return [
        message
        | {"content": [_text(prompts.LEFT_OUT) if id(part) in old else part for part in message["content"]]}
        if message["role"] == "user"
        else message
        for message in messages
    ]
