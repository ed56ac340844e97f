"""Which computer tool each Claude model takes, and how large a picture."""

import math
import re
from typing import Any, NamedTuple


class ToolVersion(NamedTuple):
    type: str
    beta: str | None

    def declaration(self, width: int, height: int) -> dict[str, Any]:
        if self is TOOLSET:  # it reads the size from the pictures, and refuses any other field
            return {"type": self.type}
        tool = {"type": self.type, "name": "computer", "display_width_px": width, "display_height_px": height}
        return tool | {"enable_zoom": True} if self is WITH_ZOOM else tool


TOOLSET = ToolVersion("computer_toolset_20260801", None)
WITH_ZOOM = ToolVersion("computer_20251124", "computer-use-2025-11-24")
OLDEST = ToolVersion("computer_20250124", "computer-use-2025-01-24")

# The first version of each family with the toolset, with zoom, with large pictures, and that thinks unasked.
_FIRSTS = {"opus": (4.8, 4.5, 4.7, 5), "sonnet": (5, 4.6, 5, 5), "haiku": (5.5, 5.5, math.inf, 5.5)}
_NAMES = (
    r"claude-(?P<family>[a-z]+)-(?P<major>\d)(?:[-.](?P<minor>\d)(?!\d))?",
    r"claude-(?P<major>\d)(?:[-.](?P<minor>\d))?-(?P<family>[a-z]+)",
)


def _reaches(model: str) -> list[bool]:
    """A name that is not known is taken for a new model, with the pictures that every model takes."""
    found = next(filter(None, (re.search(name, model.lower()) for name in _NAMES)), None)
    if not found or found["family"] not in _FIRSTS:
        return [True, True, False, True]
    version = float(f"{found['major']}.{found['minor'] or 0}")
    return [version >= first for first in _FIRSTS[found["family"]]]


def tool_version(model: str) -> ToolVersion:
    has_toolset, has_zoom, *_ = _reaches(model)
    return TOOLSET if has_toolset else WITH_ZOOM if has_zoom else OLDEST


def thinks(model: str) -> bool:
    return _reaches(model)[3]


def image_limit(model: str) -> tuple[int, int]:
    """The longest edge in pixels, and the most 28 px tiles."""
    return (2576, 4784) if _reaches(model)[2] else (1568, 1568)
