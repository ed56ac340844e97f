"""Claude's computer use, over Anthropic's Messages API."""

import asyncio
import itertools
from collections.abc import Sequence
from typing import Any

from pointsay.adapters import Adapter, ClaudeAdapter
from pointsay.agents import claude_models, prompts, unfinished
from pointsay.agents.tool_calling import CallingAgent, Unusable, function_call, without_oldest_turns
from pointsay.agents.vendor_client import VendorClient, new_client
from pointsay.agents.vendors import ANTHROPIC
from pointsay.llm import errors
from pointsay.screen.images import decode_image
from pointsay.settings.agents import DEFAULT_MODELS
from pointsay.tools.observation import ActionOutcome, Observation

Json = dict[str, Any]

# Pictures go in batches, since each change to the history also empties the prompt cache.
MOST_PICTURES, PICTURES_KEPT = 10, 3
_MOST_PICTURE_BYTES = 24 * 2**20  # a request may have 32 MB
_THINKING = ("thinking", "redacted_thinking")
# Thinking counts against the limit. The SDK refuses to wait for much more than this without streaming.
_MAX_TOKENS, _MAX_TOKENS_THINKING = 4096, 16_384


class ClaudeAgent(CallingAgent):
    """`client` is an `anthropic` client, async or not. Without one, the key is ANTHROPIC_API_KEY.

    `max_tokens` is 4,096 unless given, or 16,384 for a model that thinks unasked.
    """

    def __init__(
        self,
        client: Any = None,
        adapter: Adapter | None = None,
        model: str = DEFAULT_MODELS["claude"],
        max_tokens: int | None = None,
        max_iterations: int = 10,
        name: str | None = None,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
    ) -> None:
        import anthropic

        self._line = VendorClient(anthropic, ANTHROPIC, owned=client is None)
        client = client or new_client(anthropic.AsyncAnthropic, ANTHROPIC, api_key, base_url)
        adapter = adapter or ClaudeAdapter()
        if isinstance(adapter, ClaudeAdapter):
            adapter.image_limit = claude_models.image_limit(model)
        super().__init__(client, adapter, name or model, model, max_iterations)
        self._asks_for_thoughts = claude_models.thinks(model)
        self.max_tokens = max_tokens or (_MAX_TOKENS_THINKING if self._asks_for_thoughts else _MAX_TOKENS)

    async def _ask(self, observation: Observation, outcomes: list[ActionOutcome]) -> tuple[list[Any], bool]:
        turn = {"role": "user", "content": await asyncio.to_thread(self._news, observation, outcomes)}
        messages = [*self.messages, turn]
        pictures = _pictures(messages)
        if (
            len(pictures) > MOST_PICTURES
            or sum(len(each["source"]["data"]) for each in pictures) > _MOST_PICTURE_BYTES
        ):
            messages = _trimmed(messages, PICTURES_KEPT)
        for tries in itertools.count(1):
            messages, reply = await self._send_what_fits(messages)
            content = [b for b in reply["content"] if b.get("type") != "text" or b.get("text", "").strip()]
            actions, text = self._actions_in(content, reply.get("stop_reason")), _said(content, "text")
            if actions or text:
                messages = [*messages, {"role": "assistant", "content": content}]
            if actions or not (flaw := _flaw_in(text, reply.get("stop_reason"))):
                break
            # The same request would get the same reply, so Anthropic advises a new message.
            reminder = unfinished.reminder(flaw, self.model, tries)
            messages = [*messages, {"role": "user", "content": [_text(reminder)]}]
        self.messages = messages
        return actions or [{"action": "response", "text": text, "reasoning": text}], not actions

    def _news(self, observation: Observation, outcomes: Sequence[ActionOutcome]) -> list[Json]:
        """An answer to every call, first as the API demands, and then the text and the screen."""
        last = self.messages[-1]["content"] if outcomes else []
        calls = [block for block in last if block.get("type") == "tool_use"]
        results = [self._result(*each, observation) for each in zip(calls, outcomes, strict=True)]
        rest = [_text(observation.text)] if observation.text else []
        if results and observation.outcomes is not None:
            # These are the environment's words. Text after results teaches Claude to end its turn unspoken.
            results[-1]["content"] += rest
            rest = []
        if observation.screenshot:
            ending = _action_name(calls[-1]) if calls and outcomes[-1].ok else None
            if ending in (None, "cursor_position"):
                rest.append(_image(observation.screenshot))
            elif ending not in ("screenshot", "zoom"):  # saves the turn that it would spend asking for one
                results[-1]["content"].append(_image(observation.screenshot))
        return results + rest

    def _result(self, call: Json, outcome: ActionOutcome, observation: Observation) -> Json:
        result = {"type": "tool_result", "tool_use_id": call["id"]}
        if call.get("toolset_name"):
            result["toolset_name"] = call["toolset_name"]
        if not outcome.ok:
            return result | {"is_error": True, "content": [_text(outcome.message or "It failed.")]}
        name, adapter = _action_name(call), self.adapter
        assert adapter
        content = [_text(outcome.message or "OK")]
        if outcome.pointer:
            x = round(outcome.pointer.x * adapter.agent_width / adapter.env_width)
            y = round(outcome.pointer.y * adapter.agent_height / adapter.env_height)
            content = [_text(f"X={x},Y={y}")]
        elif outcome.image:
            shown = self._resized(decode_image(outcome.image), enlarge=name == "zoom")
            content = [*(content if outcome.message else []), _image(shown)]
        elif name in ("screenshot", "zoom") and observation.screenshot:  # the caller runs its own loop
            region = call["input"].get("region") if name == "zoom" else None
            picture = decode_image(observation.screenshot).crop(region and tuple(map(int, region)))
            content = [_image(self._resized(picture, enlarge=True))]
        return result | {"content": content}

    async def _send_what_fits(self, messages: list[Json]) -> tuple[list[Json], Json]:
        """The conversation as it was sent, with less of its past if it had to be, and the reply."""
        while True:
            try:
                return messages, await self._send(messages)
            except errors.TooLarge:
                crowded = len(_pictures(messages)) > 1
                shorter = messages if crowded else without_oldest_turns(messages)
                if shorter is messages and not crowded:
                    raise
                messages = _trimmed(shorter, 1)

    async def _send(self, messages: list[Json]) -> Json:
        assert self.adapter
        version = claude_models.tool_version(self.model)
        others = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
            for tool in self._tools
        ]
        request: Json = {
            "model": self.model,
            "max_tokens": self.max_tokens,
            "system": prompts.GENERAL,
            "tools": [version.declaration(self.adapter.agent_width, self.adapter.agent_height), *others],
            "messages": messages,
            "cache_control": {"type": "ephemeral"},
        }
        if (
            self._asks_for_thoughts
        ):  # its words between calls come as thinking, which is blank unless asked for
            request["thinking"] = {"type": "adaptive", "display": "summarized"}

        def create(client: Any) -> Any:
            if version.beta:
                return client.beta.messages.create(**request, betas=[version.beta])
            return client.messages.create(**request)

        try:
            reply = await self._line.send(self.client, create, self.model, "content")
        except errors.RequestRefused as refusal:  # an unknown name was taken for a model that thinks
            if not (self._asks_for_thoughts and "thinking" in str(refusal)):
                raise
            self._asks_for_thoughts = False
            return await self._send(messages)
        usage = reply.get("usage") or {}
        for kind in ("input", "cache_read_input", "cache_creation_input"):
            self._count_tokens(usage.get(f"{kind}_tokens"), 0)
        self._count_tokens(0, usage.get("output_tokens"))
        if reply.get("stop_reason") == "model_context_window_exceeded":
            raise errors.TooLarge(f"The task has outgrown what {self.model} can hold. Split it into parts.")
        return reply

    def _actions_in(self, content: list[Json], stop_reason: str | None) -> list[Any]:
        if stop_reason == "refusal":
            raise errors.RequestRefused(f"{self.model} declined to go on with this task. Reword it.")
        actions: list[Any] = []
        reason, start = "", 0
        for index, block in enumerate(content):
            if block.get("type") == "tool_use":
                before = content[start:index]
                reason, start = _said(before, "text") or _last_thought(before) or reason, index
                actions.append(_raw_action(block, reason))
        if stop_reason == "max_tokens" and actions and content[-1].get("type") == "tool_use":
            actions[-1] = Unusable("The reply was cut off inside this call. Send it again, shorter.")
        return actions


def _flaw_in(text: str, stop_reason: str | None) -> str | None:
    if stop_reason == "max_tokens":
        return unfinished.CUT_OFF
    return unfinished.NO_CALL if stop_reason in ("tool_use", "pause_turn") else unfinished.flaw_in(text)


def _is_computer(call: Json) -> bool:
    return bool((call.get("toolset_name") or call.get("name")) == "computer")


def _action_name(call: Json) -> str | None:
    if not _is_computer(call):
        return None
    return str(call.get("name") if call.get("toolset_name") else call["input"].get("action"))


def _raw_action(call: Json, reason: str) -> Any:
    call.setdefault("input", {})
    if not _is_computer(call) or not isinstance(call["input"], dict):
        return function_call(str(call.get("name")), call["input"], reason)
    return {**call["input"], "action": _action_name(call), "reasoning": reason, "logs": None}


def _said(blocks: list[Json], kind: str) -> str:
    return "\n".join(str(block.get(kind, "")) for block in blocks if block.get("type") == kind).strip()


def _last_thought(blocks: list[Json]) -> str:
    """The sentence meant for the person is a block of its own, after the reasoning."""
    return next(filter(None, (_said([block], "thinking") for block in reversed(blocks))), "")


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _image(data: str) -> Json:
    return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}}


def _pictures(messages: list[Json]) -> list[Json]:
    blocks = (block for message in messages if message["role"] == "user" for block in message["content"])
    return [each for block in blocks for each in block.get("content", [block]) if each["type"] == "image"]


def _trimmed(messages: list[Json], keep: int) -> list[Json]:
    """A copy with only the newest pictures.

    Thinking goes too: it is signed together with all that came before it, and refused once that has changed.
    """
    old = {id(picture) for picture in _pictures(messages)[:-keep]}

    def lighter(block: Json) -> Json:
        if block.get("type") == "tool_result":
            return block | {"content": [lighter(each) for each in block["content"]]}
        return _text(prompts.LEFT_OUT) if id(block) in old else block

    def kept(blocks: list[Json]) -> list[Json]:
        has_results = blocks[0].get("type") == "tool_result"  # no text may take a picture's place after them
        wanted = (b for b in blocks if b.get("type") not in _THINKING and not (has_results and id(b) in old))
        return [lighter(block) for block in wanted]

    contents = [kept(message["content"]) for message in messages]
    return [
        message | {"content": content} for message, content in zip(messages, contents, strict=True) if content
    ]
