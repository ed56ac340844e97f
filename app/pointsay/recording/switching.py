"""A job in several programs says which it is in, and not how the person got there."""

from collections.abc import Sequence
from dataclasses import replace

from pointsay.perception.elements import Role
from pointsay.recording.gestures import Gesture
from pointsay.recording.screens import Screens
from pointsay.screen.scene import Window
from pointsay.screen.stacking import front_program, same_program, window_at


def with_switches(gestures: Sequence[Gesture], screens: Screens) -> list[Gesture]:
    """Without the gestures that only raise or move a window. This blocks."""
    work = [(each, _program_of(each)) for each in gestures if not _only_arranges(each, screens)]
    programs = [program for _, program in work if program]
    if all(same_program(each, programs[0]) for each in programs):
        return [each for each, _ in work]
    found, current = list[Gesture](), None
    for gesture, program in work:
        if program and not (current and same_program(current, program)):
            was_open = not found or any(each.id == program.id for each in found[-1].before.windows)
            if was_open or found[-1].after is not gesture.before:  # else the last gesture has opened it
                found.append(replace(gesture, kind="switch", text=_name_of(program, gesture)))
            current = program
        found.append(gesture)
    return found


def _program_of(gesture: Gesture) -> Window | None:
    windows = gesture.before.windows
    under = window_at(windows, gesture.first.point) if gesture.first.kind != "key" else None
    if under and under.furniture:
        return None
    return under if under and not under.popup else front_program(windows)


def _only_arranges(gesture: Gesture, screens: Screens) -> bool:
    first, before = gesture.first, gesture.before
    if first.kind == "key":
        return first.name == "tab" and bool({"alt", "win"} & set(first.held))
    under = window_at(before.windows, first.point)
    if under is None or under.popup or first.name != "left" or gesture.count > 1:
        return False
    if under.furniture:  # a button of the taskbar
        was, now = front_program(before.windows), front_program(gesture.after.windows)
        return bool(now and not (was and was.id == now.id) and now.id in {each.id for each in before.windows})
    now = next((each for each in gesture.after.windows if each.id == under.id), None)
    if gesture.kind == "drag":
        return bool(now and now.box != under.box)
    element = screens.at(before, first.point)
    is_title = (element is None or element.role is Role.TEXT) and screens.is_title_bar(before, first.point)
    is_raised = now is front_program(gesture.after.windows) and under is not front_program(before.windows)
    return bool(now and now.box == under.box and (is_title or (is_raised and element is None)))


def _name_of(program: Window, gesture: Gesture) -> str:
    """A title changes with the work, so it is used only where the program has several windows."""
    others = [each for each in gesture.before.windows if each.app == program.app and not each.popup]
    return program.title if len(others) > 1 or not program.app else program.app
