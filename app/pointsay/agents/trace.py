"""The account of a task."""

from dataclasses import dataclass, field
from typing import Any, Literal

TaskEnding = Literal["done", "out_of_steps", "stuck", "stopped", "failed"]


@dataclass
class Trace:
    """`content` is the agent's answer or, with `isError`, what went wrong.

    `info` holds `ending`, `steps`, `turns`, `tokens_in` and `tokens_out`, and after a fault `error` and
    `error_type`.
    """

    reward: float = 0.0
    done: bool = True
    content: str | None = None
    isError: bool = False
    info: dict[str, Any] = field(default_factory=dict)
    messages: list[Any] = field(default_factory=list, repr=False)
