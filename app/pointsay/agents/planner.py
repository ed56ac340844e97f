"""Any OpenAI-compatible chat model as a planner: it describes its targets, and a locator finds them."""

import asyncio
import re
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from pointsay.actions import CustomAction, ResponseAction
from pointsay.adapters import Adapter
from pointsay.agents import prompts, text_calls, unfinished
from pointsay.agents.tool_calling import CallingAgent, Unusable, function_call, without_oldest_turns
from pointsay.agents.vendors import OPENAI
from pointsay.control.preview import spot
from pointsay.control.summaries import shortened
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Result
from pointsay.grounding.vision import Grounder, GrounderConfig
from pointsay.grounding.vision.reply_parser import without_thoughts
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
_RECALLED_STEPS, _RECALLED_LENGTH = 8, 160
_REASON = re.compile(r'"reason": ?"(?:[^"\\]|\\.)*",? ?')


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
    see, because `vision` is False or its server says so, is given the screen as a list of elements. One
    that takes no tools is asked to write its calls as JSON.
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
        self._takes_tools = True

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
        self._goals: list[str] = []  # the task, and whatever the person said after each answer

    async def _ask(self, observation: Observation, outcomes: list[ActionOutcome]) -> tuple[list[Any], bool]:
        calls = self.messages[-1].get("tool_calls", []) if outcomes else []
        past = [*self.messages, *(_result(*each) for each in zip(calls, outcomes, strict=True))]
        goals = [*self._goals, observation.text] if observation.text and not calls else self._goals
        try:
            messages, reply = await self._usable_reply([*past, await self._news(observation)], goals)
        except errors.NoVision:
            if not self.vision:
                raise
            self.vision = False
            messages, reply = await self._usable_reply(
                [*_trimmed(past, 0), await self._news(observation)], goals
            )
        self.messages, self._goals = [*messages, reply.message], goals
        if not reply.tool_calls:
            return [ResponseAction(text=reply.text, reasoning=reply.reasoning or reply.text)], True
        return [self._action_for(call, reply.text or reply.reasoning) for call in reply.tool_calls], False

    async def _usable_reply(self, messages: list[Json], goals: list[str]) -> tuple[list[Json], Reply]:
        """The conversation as it was sent, and a reply that holds calls or else the final answer."""
        reminder, tries = "", 0
        while True:
            try:
                messages, reply = await self._send_what_fits(messages, goals, reminder)
            except errors.NoTools:
                if not self._takes_tools:
                    raise
                self._takes_tools = False
                continue
            reply, flaw = self._read_reply(reply)
            if not flaw:
                return messages, reply
            tries += 1
            reminder = unfinished.reminder(flaw, self.model, tries)
            if tries > 1 and flaw != unfinished.EMPTY and not _calls_in(messages):
                self._takes_tools = False  # some servers drop the tools without a word
            if not self._takes_tools:
                reminder = f"Your last reply {flaw}, so nothing was done. {text_calls.FORM}"

    def _read_reply(self, reply: Reply) -> tuple[Reply, str | None]:
        """The reply with any call or answer lifted out of its text, and why it is no use, if so."""
        text = without_thoughts(reply.text).strip()
        reply = replace(reply, text=text)
        if reply.tool_calls:
            return reply, None
        if not self._takes_tools or text_calls.is_meant_as_call(text):
            # Mistral takes no id but nine letters or digits.
            if written := text_calls.call_in(text, uuid.uuid4().hex[:9]):
                return reply.with_call(*written), None
            if not self._takes_tools:  # words alone may be from a model that has not understood its part
                answer = (text_calls.answer_in(text) or "").strip()
                if not any(map(str.isalnum, answer)):
                    return reply, unfinished.UNREADABLE if text else unfinished.EMPTY
                return replace(reply, text=answer), None
        return reply, unfinished.flaw_in(text) or (unfinished.UNREADABLE if reply.withheld else None)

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

    async def _send_what_fits(
        self, messages: list[Json], goals: list[str], reminder: str
    ) -> tuple[list[Json], Reply]:
        """The conversation as it was sent, with less of its past if it had to be, and the reply."""
        messages = _trimmed(messages, VIEWS_KEPT)
        while True:
            try:
                return messages, await self._send(messages, goals, reminder)
            except errors.TooLarge:
                shorter = _trimmed(messages, 1)
                shorter = without_oldest_turns(messages) if shorter == messages else shorter
                if shorter is messages:
                    raise
                messages = shorter

    async def _send(self, messages: list[Json], goals: list[str], reminder: str) -> Reply:
        # Ollama drops what does not fit without a word, but keeps the system prompt and the last message.
        system = [prompts.PLANNER]
        notes = [_text(note) for note in (_recent_steps(messages), reminder) if note]
        messages = [*messages[:-1], messages[-1] | {"content": [*messages[-1]["content"], *notes]}]
        functions = [described.planner_schema()] + [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
            for tool in self._tools
        ]
        options: Json = {}
        if self._takes_tools:
            options["tools"] = [{"type": "function", "function": each} for each in functions]
            options["parallel_tool_calls"] = False
        else:
            system.append(text_calls.instructions(functions))
            messages = text_calls.as_text(messages)
        if goals:
            system.append("The person's task:\n" + "\nThen they said:\n".join(goals))
        reply: Reply = await self.client.complete(
            [
                {"role": "system", "content": "\n\n".join(system)},
                *(messages if self.vision else map(_plain, messages)),
            ],
            max_tokens=_MAX_TOKENS,
            **options,
        )
        self._count_tokens(reply.tokens_in, reply.tokens_out)
        return reply


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _result(call: Json, outcome: ActionOutcome) -> Json:
    said = f"Error: {outcome.message}" if outcome.status == "failed" else outcome.message or "Done."
    return {"role": "tool", "tool_call_id": call["id"], "content": said}


def _calls_in(messages: list[Json]) -> list[Json]:
    return [call["function"] for message in messages for call in message.get("tool_calls", [])]


def _recent_steps(messages: list[Json]) -> str:
    """In a small context one earlier picture pushes out every turn before it, and steps are then repeated."""
    results = [message["content"] for message in messages if message["role"] == "tool"]
    lines = [
        f"{call['name']} {_brief(call['arguments'])}: {shortened(said, _RECALLED_LENGTH)}"
        for call, said in zip(_calls_in(messages), results, strict=True)
    ]
    return "\n".join(["Your latest steps, oldest first:", *lines[-_RECALLED_STEPS:]]) if lines else ""


def _brief(arguments: str) -> str:
    return shortened(_REASON.sub("", arguments), _RECALLED_LENGTH)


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
