"""OpenAI's computer actions."""

from collections.abc import Mapping
from typing import Any, ClassVar

from pointsay.adapters.vendor import CLICK_GAP_MS, Raw, VendorAdapter, required
from pointsay.errors import BadInput

WAIT_MS = 1000  # the protocol's wait has no duration


class OperatorAdapter(VendorAdapter):
    """Reads one action of a `computer_call`, whose `type` names the action."""

    KEY_MAP: ClassVar[dict[str, str]] = VendorAdapter.KEY_MAP | {
        **{f"arrow{side}": side for side in ("up", "down", "left", "right")},
        **dict.fromkeys(("cmd", "meta"), "win"),
        "control": "ctrl",
    }

    def _as_cla(self, raw: Raw) -> dict[str, Any]:
        name = str(required(raw, "type"))
        match name:
            case "click" | "double_click":
                return {
                    "type": "click",
                    "button": raw.get("button") or "left",
                    "pattern": [CLICK_GAP_MS] if name == "double_click" else None,
                    **self._at_point(raw),
                }
            case "move":
                return {"type": "move", **self._at_point(raw)}
            case "scroll":
                distance = {"x": raw.get("scroll_x") or 0, "y": raw.get("scroll_y") or 0}
                return {"type": "scroll", "scroll": distance, **self._at_point(raw)}
            case "drag":
                return {"type": "drag", "path": _path(required(raw, "path")), "hold_keys": self._held(raw)}
            case "keypress":
                return {"type": "press", "keys": self._keys(required(raw, "keys"))}
            case "type" | "response":
                return {"type": name, "text": required(raw, "text")}
            case "wait":
                return {"type": "wait", "time": raw.get("ms", WAIT_MS)}
            case "screenshot":
                return {"type": "screenshot"}
            case "custom":
                return {"type": "custom", "action": required(raw, "action"), "args": raw.get("args")}
        raise BadInput(f"There is no action called {name[:40]!r}. Use one that the computer tool lists.")

    def _held(self, raw: Raw) -> list[str] | None:
        return self._keys(raw["keys"]) if raw.get("keys") else None

    def _at_point(self, raw: Raw) -> dict[str, Any]:
        return {"point": _point(raw), "hold_keys": self._held(raw)}


def _point(place: object) -> dict[str, Any]:
    if isinstance(place, Mapping):
        return {"x": required(place, "x"), "y": required(place, "y")}
    if isinstance(place, list | tuple) and len(place) == 2:
        return {"x": place[0], "y": place[1]}
    raise BadInput("Each point of a path needs an x and a y.")


def _path(places: object) -> list[dict[str, Any]]:
    if not isinstance(places, list | tuple):
        raise BadInput("A path is a list of two or more points.")
    return [_point(place) for place in places]
