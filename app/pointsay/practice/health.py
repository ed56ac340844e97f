"""What works on this machine, tried for real: for `pointsay doctor` and its page in the window."""

from collections.abc import AsyncIterator

from pointsay.bootstrap import Services
from pointsay.control.log import ActionLog
from pointsay.desktop.checks import Check, attempt, failure
from pointsay.errors import PointsayError, Stopped
from pointsay.practice.window import STEPS, practising, try_steps
from pointsay.settings import load_settings, settings_path


def stored_files() -> list[Check]:
    def settings() -> str:
        load_settings()
        return str(settings_path())

    def log() -> str:
        return f"{len(ActionLog().entries())} entries in {ActionLog().path}"

    return [attempt("Settings", settings), attempt("Action log", log)]


async def trial(services: Services) -> AsyncIterator[Check]:
    """Opens the practice window, and clicks and types in it."""
    controller = services.controller
    try:
        async with practising(controller) as practice, controller.scene_capture.own_windows_hidden("act"):
            async for _ in try_steps(services, practice):
                pass
    except Stopped:
        raise
    except PointsayError as error:
        yield failure("Practice", error)
    else:
        yield Check(
            "Practice", True, f"Found, clicked and typed: the window confirmed all {len(STEPS)} steps"
        )
