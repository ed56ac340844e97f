"""What sort of thing an agent's action is, whether it came with coordinates or with descriptions."""

import contextlib
from typing import Any

from pointsay.actions import CLA, CustomAction, TypeAction
from pointsay.errors import BadInput
from pointsay.language.step import Step
from pointsay.tools import described

SAFETY_CHECKS = "safety_checks"  # the key in an action's `logs` under which a vendor's warnings travel

_PASSIVE = {"screenshot", "zoom", "position", "response", "wait", *described.QUESTIONS}


def _call_in(action: CLA) -> dict[str, Any] | None:
    return (
        (action.args or {}) if isinstance(action, CustomAction) and action.action == described.NAME else None
    )


def kind_of(action: CLA) -> str:
    call = _call_in(action)
    return action.type if call is None else str(call.get("action"))[:40]


def is_passive(action: CLA) -> bool:
    """It only looks, waits or answers."""
    return kind_of(action) in _PASSIVE


def typed_by(action: CLA) -> str:
    if isinstance(action, TypeAction):
        return action.text
    return str((_call_in(action) or {}).get("text") or "") if kind_of(action) in ("type", "set") else ""


def planner_step(action: CLA) -> Step | None:
    """The step of a call whose input the runner works out as it goes. None for any other, or for a faulty one."""
    if kind_of(action) in described.PLANNER_ACTIONS:
        with contextlib.suppress(BadInput):
            return described.Call.read(_call_in(action) or {}).step()
    return None


def safety_warning(action: CLA) -> str:
    checks = action.logs.get(SAFETY_CHECKS) if isinstance(action.logs, dict) else None
    return warning_for(checks) if checks else ""


def warning_for(checks: list[dict[str, Any]]) -> str:
    said = " ".join(str(check.get("message") or check.get("code") or "No reason given.") for check in checks)
    return f"The model's provider wants this step checked: {said}"
