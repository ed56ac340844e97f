"""Typed faults. A message names the cause and the next step; front ends show it as it is."""

from collections.abc import Sequence
from typing import Any


class PointsayError(Exception):
    """A fault that a person can be told about. `exit_code` is what the command line returns for it."""

    exit_code = 4


class BadInput(PointsayError, ValueError):
    """A sentence, action, file or option cannot be used as given."""

    exit_code = 2


class DamagedFile(BadInput):
    """A stored file cannot be read. It has been left as it was."""


class NewerFile(BadInput):
    """A stored file comes from a later release. It has been left as it was."""


class StorageError(PointsayError):
    """A file could not be written. Its earlier content is intact."""


class DesktopError(PointsayError):
    """The screen could not be read, or input could not be sent."""


class NoDisplay(DesktopError):
    """There is no desktop to connect to."""


class Unsupported(DesktopError):
    """This desktop cannot do what was asked."""


class BlankCapture(DesktopError):
    """The capture is one flat colour, which is how most desktops refuse to be captured."""


class Busy(PointsayError):
    """Another Pointsay process is sending input."""


class Stopped(PointsayError):
    """The person pressed Stop."""

    def __init__(self, message: str = "Stopped. No key or button is held.") -> None:
        super().__init__(message)


class ScreenChanged(PointsayError):
    """The target is no longer as it was previewed, so nothing was sent."""


class TargetError(PointsayError):
    """A step has no single target, so nothing was sent. `candidates` are the closest things seen, best first."""

    def __init__(self, message: str = "", candidates: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.candidates = tuple(candidates)


class TargetNotFound(TargetError):
    """A step could not be carried out because its target is not on the screen."""

    exit_code = 1


class TargetAmbiguous(TargetError):
    """A step could not be carried out because several things fit its description."""

    exit_code = 3


class NotAsSaid(PointsayError):
    """Input was sent, and the screen shows something else. `wanted` and `found` are empty for a secret."""

    def __init__(self, message: str = "", wanted: str = "", found: str = "") -> None:
        super().__init__(message)
        self.wanted = wanted
        self.found = found


class KeyboardLost(NotAsSaid):
    """Typing was broken off, or not begun, because something else has the keyboard."""
