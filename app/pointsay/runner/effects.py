"""Whether the screen has answered the last input yet."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pointsay.actions import ClickAction, DragAction, PressAction, TypeAction
from pointsay.control.preview import Preview
from pointsay.control.recheck import target_is_unchanged
from pointsay.control.scene_capture import SceneCapture
from pointsay.perception.elements import TEXT_INPUTS, TOGGLES, Role
from pointsay.screen.comparing import Mask, changed_content, changed_pixels
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import front_program, open_menus, window_of

EFFECT_SECONDS = 2.0
DIALOG_SECONDS = 8.0  # after a menu item whose three dots promise one
_HALO = 8  # pixels round a control that its focus ring and shadow may take
_MENU_SHADOW = 24
_DIALOG_SHARE = 0.03  # of a window: less than that is no dialog inside it
_EDITING_KEYS = frozenset("acxvzy")
_SELECTABLE = (*TOGGLES, Role.TAB, Role.ITEM, Role.CELL, Role.HEADER)


@dataclass
class LastInput:
    """`before` is the screen from just before it. `lit` are the places that hover and focus were leaving."""

    preview: Preview
    before: Frame
    key: str
    lit: tuple[DesktopBox, ...] = ()
    time: float = field(default_factory=time.monotonic)
    is_answered: bool = False  # its effect has shown, or its time is up
    is_settled: bool = False  # and the screen has come to rest since
    is_met: bool = False  # and a step has seen its answer
    _ever_changed: Mask | None = None

    def note_changes(self, now: Frame, area: Box) -> None:
        """Keep track of all that has differed since, if only for a moment. This blocks."""
        if self._ever_changed is None:
            self._ever_changed = np.zeros((self.before.box.height, self.before.box.width), np.uint8)
        self._ever_changed[area.top : area.bottom, area.left : area.right] |= changed_pixels(
            self.before, now, area, level=60
        )

    def has_changed_at(self, box: Box) -> bool:
        changed = self._ever_changed
        return changed is not None and bool(changed[box.top : box.bottom, box.left : box.right].any())

    @property
    def patience(self) -> float:
        """How long its effect may take. Input that only moves the caret or the focus has none to wait for."""
        actions, targets = self.preview.actions(), self.preview.targets
        match actions[-1:]:
            case [ClickAction()] if self.promises_dialog:
                return DIALOG_SECONDS
            case [ClickAction()] if not (targets and targets[0].role in TEXT_INPUTS):
                return EFFECT_SECONDS
            case [DragAction()] | [TypeAction(enter_after=True)]:
                return EFFECT_SECONDS
            case [TypeAction(text=text)] if text.endswith("\n") and not targets:
                return EFFECT_SECONDS
            case [PressAction(keys=keys)] if _is_command(keys):
                return EFFECT_SECONDS
        return 0.0

    @property
    def promises_dialog(self) -> bool:
        scene, targets = self.preview.scene, self.preview.targets
        window = window_of(scene, targets[0].point) if targets else None
        is_in_menu = bool(window and window.popup)
        return is_in_menu and targets[0].label.rstrip().endswith(("…", ".."))

    @property
    def _switches_windows(self) -> bool:
        match self.preview.actions():
            case [PressAction(keys=[*modifiers, "tab"])]:
                return not {"alt", "win", "command"}.isdisjoint(modifiers)
        return False

    def opened(self, windows: Sequence[Window]) -> Window | None:
        """The window in front, if it has opened since."""
        front = front_program(windows)
        return front if front and front.id not in {each.id for each in self.preview.scene.windows} else None

    def has_effect(self, scene_capture: SceneCapture) -> bool:
        """Hover, focus and the closing of the menu that was used do not count. This blocks."""
        was, windows = self.preview.scene.windows, scene_capture.windows()
        if self._switches_windows:  # the list of windows holds the keyboard for as long as it shows
            focused, left = scene_capture.focused(), self.preview.window
            return bool(focused and not (left and left.id == focused.id) and not open_menus(windows))
        if self.opened(windows) or (_outline(windows) != _outline(was) and not self.promises_dialog):
            return True
        if {each.box for each in open_menus(windows)} - {each.box for each in open_menus(was)}:
            return True
        before, window = self.before, self.preview.window
        area = window and window.box.area and before.box_to_image(window.box).intersection(before.box)
        area = area or before.box
        now = scene_capture.grab(windows, before.box_to_desktop(area if before.scale == 1 else before.box))
        content = changed_content(before, now, area, self._ignored())
        if self.promises_dialog:
            return content is not None and content.area > _DIALOG_SHARE * area.area
        return content is not None or self._has_target_changed(now)

    def _ignored(self) -> list[Box]:
        frame, halo = self.before, round(_HALO * self.before.scale)
        menus = open_menus(self.preview.scene.windows)
        return [
            *(each.box.grown(halo) for each in self.preview.targets),
            *(frame.box_to_image(box).grown(halo) for box in self.lit),
            *(frame.box_to_image(menu.box).grown(round(_MENU_SHADOW * frame.scale)) for menu in menus),
        ]

    def _has_target_changed(self, now: Frame) -> bool:
        """A box is ticked, an item is selected, or a button says something else."""
        for target in self.preview.targets[:1]:
            window = window_of(self.preview.scene, target.point)
            if window and window.popup:
                return target.role is not Role.MENU_ITEM  # an option of a list shows where the list was
            if target.role in _SELECTABLE and (box := target.box.intersection(self.before.box)):
                return bool(changed_pixels(self.before, now, box, level=60).sum() > 12)
            return not target_is_unchanged(Scene(self.before), now, target, may_gain=True)
        return False


def _is_command(keys: list[str]) -> bool:
    *modifiers, key = keys
    if key == "enter" or (key[0] == "f" and key[1:].isdigit()):
        return True
    is_editing = key in _EDITING_KEYS or (len(key) > 1 and key != "tab")
    return bool(set(modifiers) - {"shift"}) and not is_editing


def _outline(windows: Sequence[Window]) -> list[tuple[int, str, Box]]:
    return [
        (each.id, each.title, each.box) for each in windows if not (each.own or each.popup or each.furniture)
    ]
