"""Changes to a request for servers that refuse one of its parameters."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pointsay.llm.error_mapping import ServerError

Body = dict[str, Any]


class RequestFallback(NamedTuple):
    sign: str  # a pattern for the refused parameter, or for the server's words
    apply: Callable[[Body], Body]


def _without(name: str) -> Callable[[Body], Body]:
    return lambda body: {key: value for key, value in body.items() if key != name}


def _rename_budget(body: Body) -> Body:
    return {"max_completion_tokens" if key == "max_tokens" else key: value for key, value in body.items()}


def _without_reasoning(body: Body) -> Body:
    return body | {"reasoning_effort": "none"} if "tools" in body else body


def _drop_detail(body: Body) -> Body:
    def plain(part: Body) -> Body:
        return {**part, "image_url": {"url": part["image_url"]["url"]}} if "image_url" in part else part

    messages = [
        {**message, "content": [plain(part) for part in message["content"]]}
        if isinstance(message.get("content"), list)
        else message
        for message in body["messages"]
    ]
    return {**body, "messages": messages}


def _fold_system_prompt(body: Body) -> Body:
    if [message["role"] for message in body["messages"][:2]] != ["system", "user"]:
        return body
    system, user, *rest = body["messages"]
    content = _parts(system["content"]) + _parts(user["content"])
    return {**body, "messages": [{**user, "content": content}, *rest]}


def _parts(content: str | list[Body]) -> list[Body]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


_MENDS = (
    RequestFallback(r"max_tokens", _rename_budget),  # OpenAI's reasoning models
    RequestFallback(
        r"max_(completion_)?tokens", _without("max_completion_tokens")
    ),  # vLLM, when context is short
    RequestFallback(r"temperature", _without("temperature")),  # OpenAI's reasoning models, Kimi
    RequestFallback(r"parallel_tool_calls", _without("parallel_tool_calls")),
    RequestFallback(r"reasoning_effort", _without_reasoning),  # GPT-5.6 takes tools here only without it
    RequestFallback(r"chat_template_kwargs", _without("chat_template_kwargs")),
    RequestFallback(r"\bdetail\b|'original'", _drop_detail),
    RequestFallback(
        r"system.{0,12}(role|message|prompt)|'system'|developer instruction|roles must", _fold_system_prompt
    ),
)


def mended(body: Body, mends: Sequence[RequestFallback]) -> Body:
    for mend in mends:
        body = mend.apply(body)
    return body


def mend_for(complaint: ServerError, body: Body) -> RequestFallback | None:
    """A change to `body`, the request as it was sent, that answers the complaint."""
    if complaint.status not in (400, 422):
        return None
    words = f"{complaint.param} {complaint.message}"
    fitting = (mend for mend in _MENDS if re.search(mend.sign, words, re.I) and mend.apply(body) != body)
    return next(fitting, None)
