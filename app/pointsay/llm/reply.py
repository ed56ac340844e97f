"""A chat completion, read leniently: compatible servers each leave out or reshape something."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # JSON as the model wrote it, so it may be broken


@dataclass(frozen=True)
class Reply:
    """`message` is the assistant's turn, ready to add to a conversation. Counts cover every try."""

    text: str
    reasoning: str
    tool_calls: tuple[ToolCall, ...]
    message: dict[str, Any]
    cut_off: bool
    tokens_in: int = 0
    tokens_out: int = 0
    requests: int = 1
    withheld: bool = False  # the server says that it filtered the reply, or that there was a call

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.reasoning.strip() or self.tool_calls)

    def with_call(self, call: ToolCall, said: str) -> "Reply":
        """This reply as it would have come had the server lifted `call` out of the text, leaving `said`."""
        listed = {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments},
        }
        message = self.message | {"content": said or None, "tool_calls": [listed]}
        return replace(self, text=said, tool_calls=(call,), message=message)


def error_in(body: Any) -> Any:
    """The error inside a body that came with HTTP 200, as OpenRouter sends once generation has begun."""
    if isinstance(body, list):
        body = _first(body)
    choice = _first(_object(body).get("choices"))
    stopped = "generation ended with an error" if choice.get("finish_reason") == "error" else None
    return _object(body).get("error") or choice.get("error") or stopped


def read_reply(body: dict[str, Any]) -> Reply:
    choice = _first(body.get("choices"))
    message = _object(choice.get("message"))
    usage = _object(body.get("usage"))
    text = _text(message.get("content")) or _text(message.get("refusal"))
    listed = message.get("tool_calls")
    calls = [
        _tidy_call(_object(call), n) for n, call in enumerate(listed if isinstance(listed, list) else [])
    ]
    turn: dict[str, Any] = {"role": "assistant", "content": text}
    if calls:
        turn |= {"content": text or None, "tool_calls": calls}
    # Some reasoning models refuse the next turn unless their reasoning comes back with it.
    turn |= {key: message[key] for key in ("reasoning_content", "reasoning_details") if message.get(key)}
    return Reply(
        text=text,
        reasoning=_text(message.get("reasoning")) or _text(message.get("reasoning_content")),
        tool_calls=tuple(ToolCall(call["id"], **call["function"]) for call in calls),
        message=turn,
        cut_off=choice.get("finish_reason") == "length",
        withheld=not calls and bool(re.search(r"filter|call", str(choice.get("finish_reason")), re.I)),
        tokens_in=_count(usage.get("prompt_tokens")),
        tokens_out=_count(usage.get("completion_tokens")),
    )


def _tidy_call(call: dict[str, Any], number: int) -> dict[str, Any]:
    function = _object(call.get("function"))
    arguments = function.get("arguments") or {}
    return {
        **call,  # Gemini signs its calls, and wants the signature back
        "id": str(call.get("id") or f"call_{number}"),
        "type": "function",
        "function": {
            "name": str(function.get("name") or ""),
            "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
        },
    }


def _text(content: Any) -> str:
    if isinstance(content, list):
        parts = (part if isinstance(part, str) else _object(part).get("text") for part in content)
        return "".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _first(items: Any) -> dict[str, Any]:
    return _object(items[0]) if isinstance(items, list) and items else {}


def _count(value: Any) -> int:
    return value if isinstance(value, int) else 0
