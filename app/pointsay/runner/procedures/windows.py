"""Bringing a window to the front and closing one, by its name."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import replace

from pointsay.control.preview import Preview
from pointsay.control.summaries import shortened
from pointsay.errors import DesktopError, NotAsSaid, TargetAmbiguous, TargetNotFound
from pointsay.grounding.offline import words_of
from pointsay.language.step import Step
from pointsay.perception.elements import Element, Reading, Role, State
from pointsay.runner.attempt import Attempt
from pointsay.runner.step_result import Done, Halt
from pointsay.runner.window_names import Fit, WindowName, is_dialog, windows_named
from pointsay.screen.scene import Window
from pointsay.screen.stacking import front_program, same_program

_CLOSING_SECONDS = 8.0
_MOST_LISTED = 6
_PLACE = re.compile(r"\s(?:in|of|on|from|inside)\s", re.IGNORECASE)


async def switch_to(attempt: Attempt, step: Step) -> Done:
    name = WindowName.of(step.target)
    await attempt.watcher.settle(step.target, waiting=True)

    async def has_opened() -> bool:
        return bool((await named(attempt, name))[1])

    await attempt.watcher.poll(has_opened, attempt.limit())
    fit, windows = await named(attempt, name)
    if not windows:
        raise await _no_window(attempt, step.target)
    window = windows[-1]
    is_one_program = all(same_program(each, window) or each.app == window.app for each in windows)
    if len(windows) > 1 and not (is_one_program and fit in (Fit.PROGRAM, Fit.KIND, Fit.WHOLE)):
        raise _several(step.target, windows)
    _refuse_out_of_reach(attempt, window)
    preview = await attempt.announce(subject=title_of(window), sends_input=True)
    await attempt.request(preview, lambda: _activate(attempt, window))
    await arrived(attempt, preview)
    return Done(f"Switched to {title_of(window)}", checked=True)


async def close(attempt: Attempt, step: Step) -> Done:
    await attempt.watcher.settle(step.target, waiting=True)
    if not attempt.pointed and (window := await _to_close(attempt, step)):
        return await _close_window(attempt, window)
    return await _close_inside(attempt, step)


async def in_named_window(attempt: Attempt, step: Step) -> Step:
    """Bring up the window that a step names. Keys and the wheel need no other target than that."""
    options = attempt.options
    if options.scene or options.only_looks or attempt.pointed or not (step.descriptions and step.target):
        return step
    *thing, place = _PLACE.split(step.target)
    name, is_whole = WindowName.of(place), not thing
    if not name.words or (is_whole and step.verb not in ("type", "scroll")):
        return step
    listed = await asyncio.to_thread(attempt.services.controller.scene_capture.all_windows)
    fit, windows = windows_named(name, listed, ())
    if not windows and name.says_window:
        fit, windows = await named(attempt, name)
    is_program = not is_whole and windows and words_of(windows[-1].app) == name.words
    if not (windows and (name.says_window or is_program)) or (len(windows) > 1 and fit < Fit.PROGRAM):
        return step
    window, front = windows[-1], front_program(listed)
    above = listed[listed.index(window) + 1 :] if window in listed else []
    is_covered = any(not (each.own or each.hidden) and each.box.intersection(window.box) for each in above)
    is_under_its_dialog = front and same_program(front, window) and is_dialog(front, listed)
    if window.hidden or ((is_covered or (is_whole and front != window)) and not is_under_its_dialog):
        _refuse_out_of_reach(attempt, window)
        await attempt.watcher.settle(step.target)
        aside = attempt.aside(Step("switch to", place))
        preview = await aside.glance(subject=title_of(window))
        await aside.request(preview, lambda: _activate(attempt, window))
        await arrived(aside, preview)
        await asyncio.to_thread(aside.record.end, "done", "", f"Switched to {title_of(window)}", checked=True)
    return replace(step, target="") if is_whole else step


async def named(attempt: Attempt, name: WindowName) -> tuple[Fit, list[Window]]:
    capture = attempt.services.controller.scene_capture
    windows = await asyncio.to_thread(capture.all_windows)
    return windows_named(name, windows, await asyncio.to_thread(capture.desktop.programs.installed))


async def arrived(attempt: Attempt, preview: Preview) -> None:
    """The run goes on in the window that is now in front, once that has been painted."""
    attempt.state.guard.moved_to(await asyncio.to_thread(attempt.services.controller.scene_capture.focused))
    attempt.watcher.sent(preview, preview.scene.frame, "")


def title_of(window: Window) -> str:
    return f'"{shortened(window.title or window.app, 50)}"'


def _refuse_out_of_reach(attempt: Attempt, window: Window) -> None:
    if not attempt.state.guard.may_reach(window):
        why = f"Nothing was sent: these steps are kept to one program, and {title_of(window)} is another."
        raise Halt(TargetNotFound(why))


def _activate(attempt: Attempt, window: Window) -> None:
    capture = attempt.services.controller.scene_capture
    try:
        capture.desktop.windows.activate(window)
    except DesktopError:  # its dialog may have been given the keyboard in its place
        focused = capture.focused()
        if not (focused and same_program(focused, window) and is_dialog(focused, capture.windows())):
            raise


async def _to_close(attempt: Attempt, step: Step) -> Window | None:
    """Words that are only part of a title may mean a document or a panel, and not its whole window."""
    name, capture = WindowName.of(step.target), attempt.services.controller.scene_capture
    stack = await asyncio.to_thread(capture.windows)
    if not name.words:
        front = await asyncio.to_thread(capture.receiver, stack)
        is_meant = front and not front.furniture and (not name.says_dialog or is_dialog(front, stack))
        return front if is_meant else None
    fit, windows = await named(attempt, name)
    is_said = (name.says_window and not name.says_dialog) or fit is Fit.PROGRAM
    is_said = is_said or (fit is Fit.WHOLE and not name.says_dialog)
    windows = [each for each in windows if is_said or is_dialog(each, stack) or fit is Fit.WHOLE]
    if fit is Fit.PROGRAM:
        windows = [each for each in windows if not is_dialog(each, stack)]
    if len(windows) > 1:
        raise _several(step.target, windows)
    is_missing = not windows and name.says_window and not name.says_dialog
    if is_missing and not _inner_dialog(name, await attempt.read(await attempt.watcher.scene())):
        raise await _no_window(attempt, step.target)
    return windows[0] if windows else None


async def _close_window(attempt: Attempt, window: Window) -> Done:
    _refuse_out_of_reach(attempt, window)
    capture = attempt.services.controller.scene_capture
    preview = await attempt.announce(subject=title_of(window), sends_input=True)
    before = await asyncio.to_thread(capture.all_windows)
    if not any((each.id, each.title) == (window.id, window.title) for each in before):
        raise Halt(TargetNotFound(f"Nothing was closed: {title_of(window)} has gone or changed its title."))
    await attempt.request(preview, lambda: capture.desktop.windows.close(window))
    left, questions = [window], list[Window]()

    async def has_answered() -> bool:
        now, older = await asyncio.to_thread(capture.all_windows), {each.id for each in before}
        left[:] = (each for each in now if each.id == window.id)
        questions[:] = (each for each in now if each.id not in older and same_program(each, window))
        return bool(questions or not left)

    await attempt.watcher.poll(has_answered, attempt.limit(_CLOSING_SECONDS))
    await arrived(attempt, preview)
    if left:
        asks = f" It has opened {title_of(questions[-1])}: answer that." if questions else ""
        raise NotAsSaid(f"{title_of(window)} was asked to close, and is still open.{asks}")
    return Done(f"Closed {title_of(window)}", checked=True)


async def _close_inside(attempt: Attempt, step: Step) -> Done:
    """A page's dialog, a banner or a document is closed by a control of its own."""
    name = WindowName.of(step.target)
    preview = await attempt.target(Step("click", f"close {step.target}"))
    dialog = _inner_dialog(name, await attempt.read(preview.scene))
    await attempt.send(preview)
    if dialog is None:
        return Done()

    async def is_gone(look: Preview) -> bool:
        now = (await attempt.read(look.scene)).elements
        return not any(each.role is Role.DIALOG and _is_same_place(each, dialog) for each in now)

    await attempt.watcher.settle()
    look, gone = await attempt.until(Step("wait"), "see", is_gone, _CLOSING_SECONDS / 2)
    if not gone:
        raise Halt(NotAsSaid(f'"{shortened(step.target)}" is still open.'), look)
    return Done(f"Closed {shortened(step.target)}", checked=True)


def _inner_dialog(name: WindowName, reading: Reading) -> Element | None:
    def has_name(dialog: Element) -> bool:
        texts = [dialog.name, *(each.text for each in reading.elements if each.window is dialog)]
        return any(set(name.words) <= set(words_of(text)) for text in texts)

    dialogs = (
        each for each in reading.elements if each.role is Role.DIALOG and State.BEHIND not in each.states
    )
    return next(filter(has_name, dialogs), None)


def _is_same_place(one: Element, other: Element) -> bool:
    return min(one.box.share_inside(other.box), other.box.share_inside(one.box)) > 0.9


async def _no_window(attempt: Attempt, words: str) -> Halt:
    windows = await asyncio.to_thread(attempt.services.controller.scene_capture.all_windows)
    others = [each for each in windows if not each.own]
    open_now = f" These are open: {_listed(others)}." if others else ""
    return Halt(
        TargetNotFound(f'No window fits "{shortened(words)}".{open_now} To start a program, say "launch".')
    )


def _several(words: str, windows: Sequence[Window]) -> Halt:
    fitting = f'{len(windows)} windows fit "{shortened(words)}": {_listed(windows)}.'
    return Halt(TargetAmbiguous(f"{fitting} Say more of its title."))


def _listed(windows: Sequence[Window]) -> str:
    return ", ".join(map(title_of, windows[::-1][:_MOST_LISTED]))
