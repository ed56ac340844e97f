"""From Quartz: its event source, and its record of the login session."""

from typing import Any

_WHOLE_SESSION = 0  # kCGEventSourceStateCombinedSessionState, which counts screen sharing too
_ANY_INPUT = 0xFFFFFFFF


def idle_seconds(quartz: Any) -> float:
    return float(quartz.CGEventSourceSecondsSinceLastEventType(_WHOLE_SESSION, _ANY_INPUT))


def is_locked(quartz: Any) -> bool | None:
    """The lock's key is absent while the screen is unlocked."""
    session = quartz.CGSessionCopyCurrentDictionary()
    if not session:
        return None
    return bool(session.get("CGSSessionScreenIsLocked") or not session.get("kCGSSessionOnConsoleKey", True))
