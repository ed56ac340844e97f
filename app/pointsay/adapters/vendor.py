"""What the vendors' adapters share: a raw action is a dict from a model, and may be wrong in any way."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from pydantic import BaseModel

from pointsay.actions import CLA, parse_action
from pointsay.adapters.base import Adapter
from pointsay.errors import BadInput

Raw = Mapping[str, Any]
CLICK_GAP_MS = 100


class VendorAdapter(Adapter, ABC):
    KEY_MAP: ClassVar[dict[str, str]] = {"return": "enter", "super": "win"}
    """Applied to a key's name in lower case, before the spellings that CLA itself knows."""

    agent_width, agent_height = 1024, 768

    def __init__(self, width: int | None = None, height: int | None = None) -> None:
        super().__init__()
        if width is not None:
            self.agent_width = width
        if height is not None:
            self.agent_height = height

    def convert(self, action: Any = None, *, data: Any = None) -> CLA:
        action = data if action is None else action
        raw = action.model_dump() if isinstance(action, BaseModel) else action  # an SDK's own object
        if not isinstance(raw, Mapping):
            raise BadInput(f"An action is an object with named fields, not a {type(raw).__name__}.")
        notes = {"reasoning": raw.get("reasoning") or None, "logs": raw.get("logs") or None}
        return parse_action(self._as_cla(raw) | notes)

    @abstractmethod
    def _as_cla(self, raw: Raw) -> dict[str, Any]:
        """The fields of the CLA that `raw` means, not yet validated."""

    def _keys(self, names: object) -> list[str]:
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise BadInput('keys must be a list of names, such as ["ctrl", "s"].')
        return [self.KEY_MAP.get(name.lower(), name.lower()) for name in names]


def required(raw: Raw, field: str) -> Any:
    if raw.get(field) is None:
        raise BadInput(f"The action has no {field}. Send it again with one.")
    return raw[field]


def split_chord(chord: object) -> list[str]:
    """The names in `ctrl+shift+s`, as they are spelt. A last `+` is the plus key."""
    if not isinstance(chord, str):
        raise BadInput("Keys must be given as text, such as ctrl+s.")
    if chord == "+" or chord.endswith("++"):
        return [*chord[:-1].split("+")[:-1], "+"]
    return [name.strip() or name for name in chord.split("+")]
