"""The menu that the last step opened.

An open menu holds the keyboard, and closes when the person turns to Pointsay to type the next step. So its
picture and the clicks that opened it are kept: the next step is previewed on that picture, and those
clicks are repeated just before it is done. Wayland does not say that a menu is open, so there it is
whatever appeared beside the click and has gone again.
"""

import time
from dataclasses import dataclass, replace

from pointsay.control.preview import Preview
from pointsay.language.step import Step
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus, window_at

_KEPT_SECONDS = 120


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
    from pointsay.control.popups import is_undone

    area = _area(openers[-1], shown)
    return bool(area and is_undone(area, openers[0].scene.frame, shown, now))


def _area(opener: Preview, shown: Frame) -> Box | None:
    from pointsay.control.popups import appeared_beside

    return appeared_beside(opener.targets[0].box, opener.scene.frame, shown)
