"""Dialogs that have come up since the last input, and that a step does not know of."""

from PIL import ImageStat

from pointsay.grounding.screen_text import is_typed
from pointsay.perception.colours import DIMMED
from pointsay.perception.elements import INPUTS, Element, Reading, Role, State
from pointsay.runner.effects import LastInput
from pointsay.screen.comparing import changed_pixels
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopBox, DesktopPoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import same_program, window_at

_DIMMED_SHARE = 0.3  # of a window, which changes when a dialog opens inside it


def has_opened_window(last: LastInput, scene: Scene) -> bool:
    """Whether the program that got the input has put a new window in front of the old one."""
    new, old = last.opened(scene.windows), last.preview.window
    return bool(new and old and same_program(new, old) and old.id in {each.id for each in scene.windows})


def is_much_changed(last: LastInput, scene: Scene) -> bool:
    """A cheap sign that a dialog may have opened inside the window. This blocks."""
    before, window = last.before, last.preview.window
    area = window and before.box_to_image(window.box).intersection(before.box)
    return bool(changed_pixels(before, scene.frame, area or before.box, level=8).mean() > _DIMMED_SHARE)


def is_field_shut_out(last: LastInput, scene: Scene, reading: Reading) -> bool:
    """The one that was last typed into, by a dialog inside its window. A search box dims all but itself."""
    then, window = last.preview.scene.frame, last.preview.window
    field = then.box_to_desktop(last.preview.targets[0].box)
    there = reading.at(scene.frame.box_to_image(field).centre)
    is_free = there and (there.role in INPUTS or is_typed(there)) and State.BLOCKED not in there.states
    is_page_darker = bool(window and _is_darker(window.box, last.before, scene.frame))
    if is_page_darker and _is_darker(field, last.before, scene.frame):
        return True
    return not is_free and (is_page_darker or bool(_dialogs(reading)))


def is_covered(place: DesktopPoint, last: LastInput, scene: Scene, then: Reading, now: Reading) -> bool:
    """Whether a new dialog lies over that place."""
    if has_opened_window(last, scene):
        return window_at(scene.windows, place) == last.opened(scene.windows)
    point = scene.frame.to_image(place)
    return len(_dialogs(now)) > len(_dialogs(then)) and any(
        each.box.contains(point) for each in _dialogs(now)
    )


def _is_darker(place: DesktopBox, before: Frame, now: Frame) -> bool:
    old, new = (
        ImageStat.Stat(frame.image.crop(frame.box_to_image(place)).convert("L")).median[0]
        for frame in (before, now)
    )
    return new < DIMMED * old


def _dialogs(reading: Reading) -> list[Element]:
    return [each for each in reading.elements if each.role is Role.DIALOG and State.BEHIND not in each.states]
