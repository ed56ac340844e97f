"""Tool calls as JSON in a reply's text, for models and servers that take no tools."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pointsay.llm.reply import ToolCall
from pointsay.tools import described

Json = dict[str, Any]

FORM = """\
Reply with one JSON object and nothing after it. To call a function:
{"name": "computer", "arguments": {"reason": "...", "action": "click", "element_description": "..."}}
Only when the task is finished or cannot be done:
{"answer": "..."}"""

_OBJECT_START = re.compile(r'\{\s*"')
_WRAPPING = re.compile(r"</?tool_call>|```\w*")


def instructions(functions: Sequence[Json]) -> str:
    listed = "\n".join(json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in functions)
    return f"Your functions:\n{listed}\n{FORM}"


def call_in(text: str, call_id: str) -> tuple[ToolCall, str] | None:
    """The first call, and the words before it. Any later one was written without seeing what this one did."""
    for start, found in _objects(text):
        arguments = found.get("arguments", found.get("parameters"))
        if isinstance(found.get("name"), str) and isinstance(arguments, dict | str):
            name = found["name"]
        elif found.get("action") in (*described.ACTIONS, *described.PLANNER_ACTIONS):
            name, arguments = described.NAME, found
        else:
            continue
        written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
        return ToolCall(call_id, name, written), _WRAPPING.sub("", text[:start]).strip()
    return None


def is_meant_as_call(text: str) -> bool:
    """Whether a call in `text` was made, rather than quoted, by a model that was given real tools."""
    return "<tool_call>" in text or _WRAPPING.sub("", text).lstrip().startswith("{")


def answer_in(text: str) -> str | None:
    answer = next((found["answer"] for _, found in _objects(text) if "answer" in found), None)
    return answer if answer is None or isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def as_text(messages: Sequence[Json]) -> list[Json]:
    """A conversation with its calls and results written out. Many chat templates need roles to alternate."""
    written: list[Json] = []
    for is_model, turns in itertools.groupby(messages, lambda message: message["role"] == "assistant"):
        if is_model:
            written.append({"role": "assistant", "content": "\n".join(map(_said, turns))})
        else:
            written.append({"role": "user", "content": [part for turn in turns for part in _parts(turn)]})
    return written


def _objects(text: str) -> Iterator[tuple[int, Json]]:
    """The outermost JSON objects and where they start, up to the first that is broken."""
    end = 0
    while start := _OBJECT_START.search(text, end):
        try:
            found, end = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return
        yield start.start(), found


def _said(turn: Json) -> str:
    calls = (call["function"] for call in turn.get("tool_calls", []))
    lines = (f'{{"name": {json.dumps(each["name"])}, "arguments": {each["arguments"]}}}' for each in calls)
    return "\n".join(filter(None, [turn["content"], *lines]))


def _parts(turn: Json) -> list[Json]:
    if turn["role"] == "tool":
        return [{"type": "text", "text": f"Result: {turn['content']}"}]
    return list(turn["content"])
