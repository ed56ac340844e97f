"""OpenAI's computer use, over the Responses API."""

import inspect
import itertools
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pointsay.actions import CustomAction
from pointsay.adapters import Adapter, OperatorAdapter
from pointsay.agents import action_kinds, prompts, unfinished
from pointsay.agents.errors import NeedsApproval
from pointsay.agents.response_chain import Chain, without_picture
from pointsay.agents.tool_calling import CallingAgent, Unusable, function_call
from pointsay.agents.vendor_client import VendorClient, new_client
from pointsay.agents.vendors import OPENAI
from pointsay.errors import BadInput
from pointsay.llm import errors
from pointsay.settings.agents import DEFAULT_MODELS
from pointsay.tools.observation import ActionOutcome, Observation
from pointsay.tools.toolbox import ToolSpec

Json = dict[str, Any]
SafetyHook = Callable[[list[Json]], bool | Awaitable[bool]]

ENVIRONMENTS = ("browser", "windows", "mac", "linux", "ubuntu")
_RECALLED_LINES = 80


def has_computer_tool(model: str) -> bool:
    found = re.match(r"gpt-(\d)(?:\.(\d+))?(?:-|$)", model)
    is_recent = bool(found and (int(found[1]), int(found[2] or 0)) >= (5, 4))
    return _is_preview(model) or (is_recent and not re.search(r"-(nano|chat)", model))


def _is_preview(model: str) -> bool:
    return model.startswith("computer-use")


@dataclass
class _Call:
    """A call that awaits its output."""

    item: Json
    actions: list[Any]
    cleared: bool = False  # the safety hook let it through

    @property
    def checks(self) -> list[Json]:
        return self.item.get("pending_safety_checks") or []


class OperatorAgent(CallingAgent):
    """`client` is an `openai` client, async or not. Without one, the key is OPENAI_API_KEY.

    `on_safety_check` is given OpenAI's pending checks, and answers whether to go on. It is for a person to
    answer. With neither that nor a supervised run, a check raises `NeedsApproval` and nothing is done.

    With `store`, OpenAI keeps the conversation and its pictures for at least 30 days. Without it, or for an
    account that allows none, the conversation is sent again with each request.
    """

    def __init__(
        self,
        client: Any = None,
        model: str = DEFAULT_MODELS["openai"],
        environment: str = "browser",
        adapter: Adapter | None = None,
        max_iterations: int = 8,
        name: str | None = None,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        on_safety_check: SafetyHook | None = None,
        store: bool = True,
    ) -> None:
        import openai

        if environment not in ENVIRONMENTS:
            raise BadInput(f"There is no environment {environment!r:.40}. Use {', '.join(ENVIRONMENTS)}.")
        self._line = VendorClient(openai, OPENAI, owned=client is None)
        client = client or new_client(openai.AsyncOpenAI, OPENAI, api_key, base_url)
        super().__init__(client, adapter or OperatorAdapter(), name or model, model, max_iterations)
        self.environment = environment
        self.on_safety_check = on_safety_check
        self.store = store
        self._wants_summaries = True

    def start_task(self, tools: Sequence[ToolSpec] = (), *, supervised: bool = False) -> None:
        super().start_task(tools, supervised=supervised)
        self._chain = Chain()
        self._calls: list[_Call] = []
        self._story: list[str] = []  # the task so far in words, from which a new chain can begin

    async def _ask(self, observation: Observation, outcomes: list[ActionOutcome]) -> tuple[list[Any], bool]:
        rest = iter(outcomes)
        answered = [(call, [next(rest) for _ in call.actions]) for call in self._calls]
        story = [*self._story, *(line for each in answered for line in _told(*each))]
        story += [f"You were told: {observation.text}"] if observation.text else []
        # The API takes no output for a call unless its checks are acknowledged, and these were not.
        refused = any(call.checks and not (call.cleared or ends[0].approved) for call, ends in answered)
        chain, logged = self._chain, []
        news = self._outputs(observation, answered) if chain.items and not refused else []
        for tries in itertools.count(1):
            chain, news, reply = await self._carry_on(chain, news, story, observation)
            logged += [*map(without_picture, news), *reply["output"]]
            calls, text = _calls_in(reply["output"])
            flaw = unfinished.CUT_OFF if reply.get("status") == "incomplete" else unfinished.flaw_in(text)
            if calls or not flaw:
                break
            news = [self._message(unfinished.reminder(flaw, self.model, tries), None)]
        await self._clear(calls)
        self._chain, self._calls = chain, calls
        self._story = story + ([f"You said: {text}"] if text else [])
        self.messages += logged
        if calls:
            return [action for call in calls for action in call.actions], False
        return [{"type": "response", "text": text, "reasoning": text}], True

    async def _carry_on(
        self, chain: Chain, news: list[Json], story: list[str], observation: Observation
    ) -> tuple[Chain, list[Json], Json]:
        """The chain after the reply, what was new in the request, and the reply.

        With no `news`, or where the chain can take no more, a new one begins from the story.
        """
        if news and chain.can_go_on(stored=self.store):
            try:
                reply = await self._send(chain.request_for(news, stored=self.store))
                return chain.after(news, reply), news, reply
            except errors.TooLarge:
                pass
            except errors.ModelError as refusal:  # an account with zero data retention has nothing stored
                if not (self.store and re.search(r"previous.response", str(refusal), re.I)):
                    raise
                self.store = False
                return await self._carry_on(chain, news, story, observation)
        news = [self._message(_recalled(story) if chain.items else observation.text, observation.screenshot)]
        reply = await self._send({"input": news})
        return Chain().after(news, reply), news, reply

    def _outputs(
        self, observation: Observation, answered: list[tuple[_Call, list[ActionOutcome]]]
    ) -> list[Json]:
        items: list[Json] = []
        notes: list[str] = []
        for call, outcomes in answered:
            output: Json = {"type": f"{call.item['type']}_output", "call_id": call.item.get("call_id")}
            if call.item["type"] == "function_call":
                said = outcomes[0].message
                items.append(output | {"output": said or "OK" if outcomes[0].ok else f"Error: {said}"})
                continue
            if not observation.screenshot:
                raise BadInput("A computer call can only be answered with a screenshot. Pass one.")
            output["output"] = {"type": "computer_screenshot", "image_url": _url(observation.screenshot)}
            items.append(output | {"acknowledged_safety_checks": call.checks})
            if any(outcome.message for outcome in outcomes):  # an output has no place for words
                notes += _told(call, outcomes)
        text = "\n".join([*notes, observation.text or ""]).strip()
        if text or not items:
            items.append(self._message(text, None if items else observation.screenshot))
        return items

    def _message(self, text: str | None, screenshot: str | None) -> Json:
        content: list[Json] = [{"type": "input_text", "text": text}] if text else []
        if screenshot:  # the preview and the small models refuse "original"
            detail = "auto" if re.search(r"^computer-use|-(mini|nano)", self.model) else "original"
            content.append({"type": "input_image", "image_url": _url(screenshot), "detail": detail})
        return {"role": "user", "content": content}

    async def _send(self, conversation: Json) -> Json:
        request: Json = {
            "model": self.model,
            "instructions": prompts.GENERAL,
            "tools": [self._computer_tool(), *map(_function_tool, self._tools)],
            "truncation": "auto",
            **conversation,
        }
        if not self.store:
            request |= {"store": False, "include": ["reasoning.encrypted_content"]}
        if self._wants_summaries:
            request["reasoning"] = {"summary": "concise" if _is_preview(self.model) else "auto"}
        try:
            reply = await self._line.send(
                self.client, lambda client: client.responses.create(**request), self.model, "output"
            )
        except errors.RequestRefused as refusal:  # only verified organisations get summaries
            if not (self._wants_summaries and "reasoning" in str(refusal)):
                raise
            self._wants_summaries = False
            return await self._send(conversation)
        usage = reply.get("usage") or {}
        self._count_tokens(usage.get("input_tokens"), usage.get("output_tokens"))
        return reply

    def _computer_tool(self) -> Json:
        assert self.adapter
        if not _is_preview(self.model):
            return {"type": "computer"}
        size = {"display_width": self.adapter.agent_width, "display_height": self.adapter.agent_height}
        return {"type": "computer_use_preview", "environment": self.environment, **size}

    async def _clear(self, calls: list[_Call]) -> None:
        """See that each safety check is put to a person before its call's actions can be done."""
        for call in filter(lambda call: call.checks, calls):
            warning = action_kinds.warning_for(call.checks)
            if self.on_safety_check:
                answer = self.on_safety_check(call.checks)
                call.cleared = bool(await answer if inspect.isawaitable(answer) else answer)
                if not call.cleared:
                    raise NeedsApproval(f"{warning} It was declined, and nothing was done.")
            elif not self._supervised:
                raise NeedsApproval(f"{warning} Pass on_safety_check, or approve= to run(), to ask a person.")
            elif isinstance(call.actions[0], dict):
                call.actions[0]["logs"] = {action_kinds.SAFETY_CHECKS: call.checks}


def _calls_in(output: list[Json]) -> tuple[list[_Call], str]:
    """The calls of a reply, each with the words that led up to it, and the text of its messages."""
    calls: list[_Call] = []
    said: list[str] = []
    reason = ""
    for item in output:
        match item.get("type"):
            case "message":
                said += [part.get("text") or part.get("refusal") or "" for part in item.get("content") or []]
            case "reasoning":
                reason = "\n".join(part.get("text", "") for part in item.get("summary") or []) or reason
            case "computer_call" | "function_call":
                calls.append(_Call(item, []))
    text = "\n".join(said).strip()
    for call in calls:
        call.actions = _actions_of(call.item, text or reason)
    return calls, text


def _actions_of(item: Json, reason: str) -> list[Any]:
    if item["type"] == "function_call":
        return [function_call(str(item.get("name")), item.get("arguments"), reason)]
    actions = item.get("actions") or [item.get("action") or {"type": "screenshot"}]
    return [
        action | {"reasoning": reason, "logs": None}
        if isinstance(action, dict)
        else Unusable("An action is an object with a type.")
        for action in (actions if isinstance(actions, list) else [actions])
    ]


def _told(call: _Call, outcomes: list[ActionOutcome]) -> list[str]:
    def brief(action: Any) -> str:
        if isinstance(action, dict):
            fields = {name: value for name, value in action.items() if name not in ("reasoning", "logs")}
            return json.dumps(fields, ensure_ascii=False)[:300]
        return f"{action.action}({action.args})"[:300] if isinstance(action, CustomAction) else "An action"

    pairs = zip(call.actions, outcomes, strict=True)
    return [f"{brief(action)}: {outcome.message[:1000] or 'Done.'}" for action, outcome in pairs]


def _recalled(story: list[str]) -> str:
    """All that the person said, and the latest of the rest."""
    first_recent = len(story) - _RECALLED_LINES
    lines = [line for n, line in enumerate(story) if n >= first_recent or line.startswith("You were told")]
    opening = "You are part of the way through a task. Carry on from here, and repeat nothing that is done."
    return "\n".join([opening, *lines])


def _function_tool(tool: ToolSpec) -> Json:
    described = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "strict": False, **described}


def _url(screenshot: str) -> str:
    return f"data:image/png;base64,{screenshot}"
