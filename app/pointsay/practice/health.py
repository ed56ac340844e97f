"""What works on this machine, tried for real: for `pointsay doctor` and its page in the window."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from dataclasses import asdict, dataclass
from functools import partial

from pointsay import diagnostics
from pointsay.bootstrap import Services
from pointsay.control.log import ActionLog
from pointsay.desktop import presence
from pointsay.desktop.checks import Check, attempt, failure
from pointsay.desktop.protocols import Backend
from pointsay.errors import DesktopError, PointsayError, Stopped, Unsupported
from pointsay.practice import trials
from pointsay.practice.window import PracticeWindow, practising
from pointsay.runner import StepRunner
from pointsay.settings import load_settings, settings_path

PRACTICE = "Practice"


@dataclass(frozen=True)
class TrialCheck(Check):
    """`facts` is for the report. Unlike `detail`, it never quotes the screen."""

    facts: str = ""


def stored_files() -> list[Check]:
    def settings() -> str:
        load_settings()
        return str(settings_path())

    def log() -> str:
        return f"{len(ActionLog().entries())} entries in {ActionLog().path}"

    return [attempt("Settings", settings), attempt("Action log", log)]


def is_sound(checks: Iterable[Check]) -> bool:
    return all(check.ok or not check.required for check in checks)


async def trial(services: Services) -> AsyncIterator[Check]:
    """Opens the practice window, and tries each kind of step in it."""
    controller = services.controller
    try:
        async with (
            practising(controller, extended=True) as practice,
            controller.scene_capture.own_windows_hidden("act"),
        ):
            with trials.practice_runner(services) as runner:
                for each in trials.BASICS:
                    await trials.carry_out(each, runner, practice)
                yield Check(PRACTICE, True, "Found, clicked and typed, and the window confirmed it")
                for name, each in trials.ABILITIES.items():
                    yield await _ability(name, each, runner, practice)
                for name, each in trials.WINDOW_ABILITIES.items():
                    if controller.desktop.places_windows:
                        yield await _ability(name, each, runner, practice)
                    else:
                        yield _failed(name, Unsupported("Not tried: this desktop does not list its windows."))
    except Stopped:
        raise
    except PointsayError as error:
        yield _failed(PRACTICE, error)
    for name, probe in (("Starting programs", _programs), ("Recording", _recording)):
        yield await asyncio.to_thread(attempt, name, partial(probe, controller.desktop), required=False)
    yield await _schedules()


async def _ability(name: str, each: trials.Trial, runner: StepRunner, practice: PracticeWindow) -> Check:
    start = time.monotonic()
    try:
        result = await trials.carry_out(each, runner, practice)
    except Stopped:
        raise
    except PointsayError as error:
        return _failed(name, error)
    facts = f"{time.monotonic() - start:.1f} s"
    if result.preview and result.preview.targets:
        facts += ", with the tree" if result.preview.scene.nodes else ", from pixels"
    if result.checked:
        return TrialCheck(name, True, result.summary, facts=facts)
    unseen = "It was done, but Pointsay could not see that for itself."
    return TrialCheck(name, False, unseen, required=False, facts=f"done, unchecked; {facts}")


def _failed(name: str, error: PointsayError) -> Check:
    check = failure(name, error, required=not isinstance(error, Unsupported))
    return TrialCheck(**asdict(check), facts=diagnostics.origin_of(error))


def _programs(desktop: Backend) -> str:
    if not (programs := desktop.programs.installed()):
        raise DesktopError("No installed program was found, so `launch` has none to start.")
    return f"{len(programs)} can be named; none was started"


def _recording(desktop: Backend) -> str:
    if desktop.listen is None:
        raise Unsupported(
            f"Pointsay cannot hear clicks and keys on {desktop.name}, so Record… has you point in a picture."
        )
    desktop.listen(lambda _: None)()
    return "The desktop lets Pointsay listen for clicks and keys"


async def _schedules() -> Check:
    if None in (await presence.idle_seconds(), await presence.is_locked()):
        unknown = "The desktop does not say whether it is locked or in use, so scheduled flows do not start."
        return Check("Schedules", False, unknown, required=False)
    return Check("Schedules", True, "The desktop says when it is locked or in use", required=False)
