"""The menu that the last step opened.

An open menu holds the keyboard, and closes when the person turns to Pointsay to type the next step. So its
picture and the clicks that opened it are kept: the next step is previewed on that picture, and those
clicks are repeated just before it is done. Wayland does not say that a menu is open, so there it is
whatever appeared beside the click and has gone again.
"""

import functools
import time
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pointsay.control.preview import Preview
from pointsay.language.step import Step
from pointsay.screen.comparing import changed_pixels
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus, window_at

_KEPT_SECONDS = 120
_OPENING_SECONDS = 5
_FAINT = 6  # levels of colour; a menu's shadow and border differ by more
_GAP = 12  # between the parts of one menu, and between it and what opened it
_LEFT_OVER = 0.2  # the opener may keep a highlight


@dataclass(frozen=True)
class OpenedMenu:
    scene: Scene
    openers: tuple[Preview, ...]
    area: Box | None = None  # in the scene's picture, if only that shows the menu

    @property
    def is_recent(self) -> bool:
        return time.time() - self.scene.frame.time < _KEPT_SECONDS

    def holds(self, scene: Scene, point: ImagePoint) -> bool:
        if self.area:
            return scene is self.scene and self.area.contains(point)
        window = window_at(scene.windows, scene.frame.to_desktop(point))
        return bool(window and window.popup)


class MenuTracker:
    """Follows the steps of one runner. `menu` is what the last of them opened, once a look has shown that."""

    def __init__(self, *, by_pixels: bool) -> None:
        self._by_pixels = by_pixels
        self._menu: OpenedMenu | None = None
        self._last: Preview | None = None
        self._sent_at = 0.0

    @property
    def menu(self) -> OpenedMenu | None:
        return self._menu if self._menu and self._menu.is_recent else None

    def sent(self, preview: Preview) -> None:
        self._last, self._menu, self._sent_at = preview, None, time.time()

    def saw(self, scene: Scene) -> None:
        """This blocks. A picture in which the menu has closed again leaves it remembered."""
        # A menu that shows later than this was opened by the person, and not by our click.
        if self._last and not self._menu and scene.frame.time - self._sent_at < _OPENING_SECONDS:
            self._menu = menu_opened_by(self._last, scene, by_pixels=self._by_pixels)

    def forget(self) -> None:
        self._last = self._menu = None

    def closed_menu(self, scene: Scene) -> OpenedMenu | None:
        """The remembered menu, if it has closed in `scene`. This blocks."""
        menu = self.menu
        if menu and menu.area:
            return menu if looks_closed(menu.openers, menu.scene.frame, scene.frame) else None
        return None if open_menus(scene.windows) else menu


def menu_opened_by(preview: Preview, after: Scene | None, *, by_pixels: bool = False) -> OpenedMenu | None:
    step = preview.step
    opens = step.verb in ("click", "right-click", "hover") if isinstance(step, Step) else step.type == "click"
    if not (opens and preview.targets and after):
        return None
    area = _area(preview, after.frame) if by_pixels else None
    if not (area or open_menus(after.windows)):
        return None
    return OpenedMenu(after, (*preview.openers, replace(preview, openers=())), area)


def with_openers(preview: Preview, menu: OpenedMenu | None) -> Preview:
    """`preview`, with the clicks that open `menu` if its target is in it."""
    inside = menu and preview.targets and menu.holds(preview.scene, preview.targets[0].point)
    return replace(preview, openers=menu.openers if menu and inside else ())


def looks_closed(openers: tuple[Preview, ...], shown: Frame, now: Frame) -> bool:
    """Whether what `openers` brought up in `shown` has gone, and left the screen as it was before them."""
    area, before = _area(openers[-1], shown), openers[0].scene.frame
    if area is None:
        return False
    # A click with a lasting effect, such as Delete, never passes.
    left, opened = (changed_pixels(before, each, area, level=_FAINT).sum() for each in (now, shown))
    return bool(left < _LEFT_OVER * opened)


def _area(opener: Preview, shown: Frame) -> Box | None:
    """The part of `shown` that is new and touches the opener. A message elsewhere on the screen is not it."""
    before, gap = opener.scene.frame, round(_GAP * shown.scale)
    if (before.box, before.origin) != (shown.box, shown.origin):
        return None
    changed = cv2.dilate(changed_pixels(before, shown, level=_FAINT), np.ones((gap, gap), np.uint8))
    _, _, blobs, _ = cv2.connectedComponentsWithStats(changed)
    boxes = (Box(0, 0, int(width), int(height)).moved(int(x), int(y)) for x, y, width, height, _ in blobs[1:])
    touching = [box for box in boxes if box.intersection(opener.targets[0].box.grown(gap))]
    return functools.reduce(Box.union, touching) if touching else None
