"""A conversation on OpenAI's Responses API: named by its last response if that is stored, else sent whole."""

from dataclasses import dataclass
from typing import Any

from pointsay.agents import prompts

Json = dict[str, Any]

# Every picture of a chain is billed at each turn, and uploaded at each turn unless it is stored.
MOST_PICTURES, MOST_PICTURES_RESENT = 30, 10


@dataclass(frozen=True)
class Chain:
    last_id: str | None = None
    items: tuple[Json, ...] = ()  # all that was sent and received

    def after(self, news: list[Json], reply: Json) -> "Chain":
        return Chain(reply.get("id"), (*self.items, *news, *reply["output"]))

    def can_go_on(self, *, stored: bool) -> bool:
        pictures = sum(without_picture(item) != item for item in self.items)
        if stored:
            return bool(self.last_id) and pictures < MOST_PICTURES
        # A call is refused without the reasoning that led to it, which only its encrypted form can bring back.
        is_whole = all(
            item.get("encrypted_content") for item in self.items if item.get("type") == "reasoning"
        )
        return is_whole and pictures < MOST_PICTURES_RESENT

    def request_for(self, news: list[Json], *, stored: bool) -> Json:
        if stored:
            return {"input": news, "previous_response_id": self.last_id}
        # Beside the computer tool, only one message may hold a picture. Calls' outputs do not count.
        items = [*self.items, *news]
        shown = [n for n, item in enumerate(items) if "role" in item and without_picture(item) != item]
        return {"input": [without_picture(item) if n in shown[:-1] else item for n, item in enumerate(items)]}


def without_picture(item: Json) -> Json:
    if item.get("type") == "computer_call_output":
        return item | {"output": {"type": "computer_screenshot"}}
    if item.get("role") == "user":
        left_out = {"type": "input_text", "text": prompts.LEFT_OUT}
        return item | {"content": [left_out if p["type"] == "input_image" else p for p in item["content"]]}
    return item
