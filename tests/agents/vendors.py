"""Scripted models on loopback, behind servers that answer 400 to whatever breaks the vendor's protocol.

A turn is text (the final answer), a list (the calls of one reply), a fault of `tests.llm.server`, or a function
from the request to one of those. The last turn repeats. `At` is a point of the screen, and is sent in the
pixels of the newest picture that the server received.
"""

import base64
import hashlib
import io
import json
import math
from typing import NamedTuple

from PIL import Image

from tests.agents.sdk_types import fault_in
from tests.llm.server import ModelServer, Response, completion, error

KEY = "sk-test-1234567890"
REASON = "This gets us nearer."
SCREEN_WIDTH = 1920


class At(NamedTuple):
    x: int
    y: int


def size_of(data):
    image = Image.open(io.BytesIO(base64.b64decode(data.rpartition(",")[2])))
    assert image.format == "PNG", "the picture is not what its media type says"
    return image.size


class Scripted(ModelServer):
    def __init__(self, *turns, reason=REASON):
        super().__init__(self._reply)
        self.turns, self.reason = list(turns), reason
        self.violations = []
        self.shown = (SCREEN_WIDTH, 1080)

    def __exit__(self, *fault):
        super().__exit__(*fault)
        assert self.violations == []

    @property
    def last(self):
        return self.requests[-1].body

    def _reply(self, request):
        if KEY not in request.headers.get("x-api-key", "") + request.headers.get("authorization", ""):
            return error(401, "invalid key", type="authentication_error")
        try:
            self._check(request, request.body)
        except AssertionError as violation:
            self.violations.append(str(violation))
            return error(400, str(violation), type="invalid_request_error")
        turn = self.turns.pop(0) if len(self.turns) > 1 else self.turns[0]
        turn = turn(request) if callable(turn) else turn
        return self._answer(request.body, turn) if isinstance(turn, str | list) else turn

    def _scaled(self, value):
        if isinstance(value, At):
            return [round(side * self.shown[0] / SCREEN_WIDTH) for side in value]
        if isinstance(value, dict):
            return {name: self._scaled(each) for name, each in value.items()}
        return [self._scaled(each) for each in value] if isinstance(value, list) else value


class Anthropic(Scripted):
    """Calls are a computer tool's input, or {"tool": name, "input": ...} for another tool."""

    TOOLS = {  # noqa: RUF012
        "claude-sonnet-5-5": ("computer_toolset_20260801", None),
        "claude-sonnet-4-6": ("computer_20251124", "computer-use-2025-11-24"),
        "claude-haiku-4-5": ("computer_20250124", "computer-use-2025-01-24"),
    }

    def __init__(self, *turns, **options):
        super().__init__(*turns, **options)
        self.url = self.origin
        self._said = {}

    def results(self, request=-1):
        content = self.requests[request].body["messages"][-1]["content"]
        return [block for block in content if block["type"] == "tool_result"]

    def _check(self, request, body):
        from anthropic.types.beta.message_create_params import MessageCreateParamsBase as Beta
        from anthropic.types.message_create_params import MessageCreateParamsBase

        kind, beta = self.TOOLS[body["model"]]
        assert request.path.startswith("/v1/messages"), request.path
        assert request.headers.get("anthropic-beta") == beta, "wrong beta header"
        assert not (fault := fault_in(body, Beta if beta else MessageCreateParamsBase)), fault
        tool, messages = body["tools"][0], body["messages"]
        assert tool["type"] == kind, f"{body['model']} does not take {tool['type']}"
        assert messages[0]["role"] == messages[-1]["role"] == "user", "it must start and end with the user"
        for index, message in enumerate(messages):
            assert message["content"], "empty content"
            if message["role"] == "assistant":
                self._check_turn(messages[:index], message["content"])
            else:
                self._check_results(messages[index - 1]["content"] if index else [], message["content"])
        sizes = [size_of(block["source"]["data"]) for block in self.pictures(body)]
        for width, height in sizes:
            assert max(width, height) <= 1568, "image too large"
            assert math.ceil(width / 28) * math.ceil(height / 28) <= 1568, "image has too many tiles"
        assert "thinking" not in body or not beta, "this model has no adaptive thinking"
        self.shown = max(sizes, default=self.shown)
        if beta and sizes:
            assert (tool["display_width_px"], tool["display_height_px"]) == self.shown, "wrong display size"

    def _check_turn(self, before, content):
        for block in content:
            if block["type"] == "thinking":
                assert block["signature"] == _signature(before), "the history before a thinking block changed"
            if block["type"] == "tool_use":
                assert block == self._said[block["id"]], "a call came back altered"

    @staticmethod
    def _check_results(asked, content):
        calls = [(b["id"], b.get("toolset_name")) for b in asked if b["type"] == "tool_use"]
        results = [b for b in content if b["type"] == "tool_result"]
        assert [(b["tool_use_id"], b.get("toolset_name")) for b in results] == calls, "calls left unanswered"
        assert content[: len(results)] == results, "results must come first"
        for result in results:
            is_text = all(block["type"] == "text" for block in result["content"])
            assert is_text or not result.get("is_error"), "an error must be text"

    @staticmethod
    def pictures(body):
        blocks = [block for message in body["messages"] for block in message["content"]]
        return [each for block in blocks for each in block.get("content", [block]) if each["type"] == "image"]

    def _answer(self, body, turn):
        content = [
            {"type": "thinking", "thinking": "Hm.", "signature": _signature(body["messages"])},
            {"type": "text", "text": turn if isinstance(turn, str) else self.reason},
        ]
        for call in [] if isinstance(turn, str) else self._scaled(turn):
            block = {"type": "tool_use", "id": f"toolu_{len(self._said)}", "name": "computer", "input": call}
            if "tool" in call:
                block |= {"name": call["tool"], "input": call["input"]}
            elif "toolset" in body["tools"][0]["type"]:
                block |= {"name": call.pop("action"), "toolset_name": "computer"}
            content.append(self._said.setdefault(block["id"], block))
        return self.message(content, "end_turn" if isinstance(turn, str) else "tool_use")

    @staticmethod
    def message(content, stop_reason):
        usage = {"input_tokens": 100, "cache_read_input_tokens": 800, "output_tokens": 12}
        fields = {"id": "msg_1", "type": "message", "role": "assistant", "model": "claude", "usage": usage}
        return Response({**fields, "content": content, "stop_reason": stop_reason})


def _signature(messages):
    return hashlib.sha1(json.dumps(messages).encode()).hexdigest()


def call(*actions, checks=()):
    """One `computer_call`. An action's `at` becomes its x and y."""
    return {"type": "computer_call", "actions": list(actions), "pending_safety_checks": list(checks)}


class Responses(Scripted):
    """With `retains` false it is an account with zero data retention."""

    def __init__(self, *turns, retains=True, **options):
        super().__init__(*turns, **options)
        self.retains = retains
        self._open = {None: []}  # the calls that each stored response left open
        self._given = {}  # every item of every response, by id

    def _reply(self, request):
        if "previous_response_id" in request.body and not self.retains:
            refusal = "Previous response cannot be used for this organization due to Zero Data Retention."
            return error(400, refusal, code="unsupported_parameter", param="previous_response_id")
        return super()._reply(request)

    def _resent_calls(self, items):
        shown = [part for item in items for part in item.get("content", []) if "image_url" in part]
        assert len(shown) <= 1, "Computer tool cannot use multiple image inputs."
        ids = [item["id"] for item in items if "id" in item]
        for item in filter(lambda item: "id" in item, items):
            assert item == self._given[item["id"]], "an item came back altered"
            assert item["type"] != "reasoning" or "encrypted_content" in item, "items are not persisted"
        calls = [item for item in items if item.get("type", "").endswith("_call")]
        assert all(f"rs_{each['id'].split('_')[1]}" in ids for each in calls), "a call without its reasoning"
        return calls

    def _check(self, request, body):
        from openai.types.responses.response_create_params import ResponseCreateParamsBase

        assert request.path == "/v1/responses", request.path
        assert not (fault := fault_in(body, ResponseCreateParamsBase)), fault
        is_preview, tool = body["model"].startswith("computer-use"), body["tools"][0]
        assert tool["type"] == ("computer_use_preview" if is_preview else "computer"), "wrong tool"
        assert not is_preview or body.get("truncation") == "auto", "the preview needs truncation"
        assert body.get("previous_response_id") in self._open, "no such previous response"
        calls = self._open[body.get("previous_response_id")] + self._resent_calls(body["input"])
        outputs = [item for item in body["input"] if item.get("type", "").endswith("_output")]
        wanted = [(each["call_id"], f"{each['type']}_output") for each in calls]
        assert [(each["call_id"], each["type"]) for each in outputs] == wanted, "calls left unanswered"
        for asked, output in zip(calls, outputs, strict=True):
            checks = asked.get("pending_safety_checks", [])
            assert output.get("acknowledged_safety_checks", []) == checks, "unacknowledged safety checks"
        parts = [part for item in body["input"] for part in item.get("content", [item.get("output")])]
        for part in parts:
            if isinstance(part, dict) and "image_url" in part:
                self.shown = size_of(part["image_url"])
        if is_preview:
            assert (tool["display_width"], tool["display_height"]) == self.shown, "wrong display size"

    def _answer(self, body, turn):
        name = f"resp_{len(self.requests)}"
        calls = [] if isinstance(turn, str) else self._scaled(turn)
        for number, each in enumerate(calls):
            each |= {
                "id": f"cu_{len(self.requests)}_{number}",
                "call_id": f"call_{name}_{number}",
                "status": "completed",
            }
            for action in each.get("actions", []):
                action |= dict(zip("xy", action.pop("at", ()), strict=False))
            if body["model"].startswith("computer-use"):
                (each["action"],) = each.pop("actions")
        if self.retains and body.get("store", True):
            self._open[name] = calls
        first = {
            "type": "reasoning",
            "id": f"rs_{len(self.requests)}",
            "summary": [{"type": "summary_text", "text": self.reason}],
        }
        if "reasoning.encrypted_content" in body.get("include", []):
            first["encrypted_content"] = "sealed"
        if isinstance(turn, str):
            text = {"type": "output_text", "text": turn, "annotations": []}
            first = {
                "type": "message",
                "id": f"msg_{len(self.requests)}",
                "role": "assistant",
                "status": "completed",
                "content": [text],
            }
        return self.response([first, *calls])

    def response(self, output, **fields):
        self._given |= {item["id"]: item for item in output}
        name, usage = f"resp_{len(self.requests)}", {"input_tokens": 900, "output_tokens": 12}
        if self.retains and self.last.get("store", True):
            self._open.setdefault(name, [])
        return Response({"id": name, "object": "response", "output": output, "usage": usage, **fields})


class Chat(Scripted):
    """Calls are the arguments of `computer` (as text, to send them broken), or {"tool": ..., "input": ...}."""

    def results(self):
        return [message["content"] for message in self.last["messages"] if message["role"] == "tool"]

    def _check(self, request, body):
        from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming

        assert request.path == "/v1/chat/completions", request.path
        assert not (fault := fault_in(body, CompletionCreateParamsNonStreaming)), fault
        waiting = []
        for message in body["messages"]:
            if message["role"] == "tool":
                assert waiting and waiting.pop(0) == message["tool_call_id"], "an answer to no call"
            else:
                assert not waiting, "calls left unanswered"
                waiting = [each["id"] for each in message.get("tool_calls", [])]
        assert not waiting, "calls left unanswered"

    def _answer(self, body, turn):
        if isinstance(turn, str):
            return completion(turn)
        calls = []
        for number, each in enumerate(turn):
            name, arguments = (each["tool"], each["input"]) if "tool" in each else ("computer", each)
            function = {"name": name, "arguments": each if isinstance(each, str) else json.dumps(arguments)}
            calls.append(
                {"id": f"call_{len(self.requests)}_{number}", "type": "function", "function": function}
            )
        return completion(self.reason, finish_reason="tool_calls", tool_calls=calls)


def click(target, name, **more):
    """Claude's click on a control of the test form."""
    return {"action": "left_click", "coordinate": At(*target.centre(name)), **more}


def describe(description, action="click", **more):
    """The planner's call on a described control."""
    return {"action": action, "element_description": description, **more}
