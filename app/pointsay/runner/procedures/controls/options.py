"""The options of a list, open or always there: reading those that show, and scrolling to one that does not."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from pointsay.errors import ScreenChanged, TargetAmbiguous
from pointsay.grounding.result import Candidate, shortened
from pointsay.grounding.screen_text import without_lookalikes
from pointsay.perception.elements import Role
from pointsay.perception.list_rows import lines_in
from pointsay.runner.procedures.controls.control import Control
from pointsay.runner.restyling import plain
from pointsay.runner.step_result import Halt
from pointsay.screen.comparing import changed_content, changed_pixels
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, ImagePoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import window_of

ITEM_ROLES = ("list item", "menu item", "table cell", "tree item", "check menu item", "radio menu item")
_MOST_VIEWS = 200  # of one list, in each direction
_MOST_REPEATS = 4  # views in a row with nothing new, after which it goes round, as a calendar's months do
_SCROLL_SECONDS = 1.0  # for a list to begin to move
_SHORT = 5  # options
_STRIDE = 0.75  # of a view
_HIGHLIGHT = 28  # levels of colour from a list's paper: hover is fainter
_MISREAD = 75  # percent of likeness, from which a line is worth a closer reading


@dataclass(frozen=True)
class Option:
    text: str
    box: Box
    is_exact: bool = False  # its text comes from the tree
    is_selected: bool = False

    @property
    def candidate(self) -> Candidate:
        return Candidate(self.box.centre, self.box, self.text, 1.0, Role.ITEM)


def spelling(text: str, *, is_exact: bool) -> str:
    """What is compared. From pixels, spaces, specks at the ends and letters that look alike prove nothing."""
    if is_exact:
        return plain(text)
    return without_lookalikes(re.sub(r"^[^\w(<>+$€£-]+|[^\w)+#%]+$", "", plain(text)) or plain(text)).replace(
        " ", ""
    )


def is_named(value: str, text: str, *, is_exact: bool) -> bool:
    return spelling(value, is_exact=is_exact) == spelling(text, is_exact=is_exact)


def not_among(control: Control, value: str, options: Sequence[Option], note: str = "") -> Halt:
    by_text = {each.text: each for each in options}
    nearest = [
        by_text[text]
        for text, *_ in process.extract(value, list(by_text), scorer=fuzz.ratio, processor=plain, limit=3)
    ]
    names = ", ".join(f'"{shortened(each.text, 40)}"' for each in nearest)
    words = f'{control.subject} has no option "{shortened(value)}".' + (
        f" Nearest: {names}." if names else ""
    )
    return control.refusal(f"{words} {note}".strip(), [each.candidate for each in nearest])


class OptionList:
    """`seen` has every option that has shown, as it last did."""

    def __init__(self, control: Control, area: Box, *, is_popup: bool = False) -> None:
        self.is_popup = is_popup  # it is a window of its own
        self.control = control
        self.area = area
        self.showing: list[Option] = []
        self.seen: dict[str, Option] = {}
        self.has_skipped = False  # one notch of the wheel moves it by more than it shows
        self._turned = 0

    @property
    def may_scroll(self) -> bool:
        """Not if there is room for another option under the last. A menu of GTK's may have, all the same."""
        if len(self.showing) < 2 or (self.is_popup and len(self.showing) > _SHORT):
            return len(self.showing) > 1
        pitch = (self.showing[-1].box.top - self.showing[0].box.top) / (len(self.showing) - 1)
        return self.area.bottom - self.showing[-1].box.top < 2.2 * pitch

    def missing(self, value: str) -> Halt:
        note = "The list scrolls by more than it shows, so some options were not seen." * self.has_skipped
        return not_among(self.control, value, list(self.seen.values()), note)

    async def read(self, wanted: str = "") -> list[Option]:
        """In the control's latest scene."""
        control, scene = self.control, self.control.scene
        self.area = self._area_in(scene)
        items = [each for each in scene.nodes if each.role in ITEM_ROLES and each.name]
        lines = lines_in(scene.frame.pixels, self.area.grown(-1), control.unit)
        # What is highlighted is greyer or more coloured than the paper, in a light theme and in a dark one.
        paper = max((line.paper for line in lines), key=lambda c: max(min(c), 255 - max(c)), default=())
        texts = [_label(await control.words_of(line)) for line in lines]
        nodes = [next((each for each in items if each.box.contains(line.box.centre)), None) for line in lines]
        agree = [
            bool(node and (not node.name.isascii() or is_named(node.name, text, is_exact=False)))
            for text, node in zip(texts, nodes, strict=True)
        ]
        is_in_place = 2 * sum(agree) > len(agree)  # after a scroll, the tree may still be a row or two behind
        self.showing = []
        for line, text, node in zip(lines, texts, nodes, strict=True):
            if node and is_in_place:
                self.showing.append(Option(node.name, line.box, True, "selected" in node.states))
                continue
            if (
                not is_named(wanted, text, is_exact=False)
                and fuzz.ratio(plain(wanted), plain(text)) >= _MISREAD
            ):
                text = _label(await control.words_of(line, carefully=True))
            apart = max(abs(ours - usual) for ours, usual in zip(line.paper, paper, strict=True))
            is_lit = apart > _HIGHLIGHT or max(line.paper) - min(line.paper) > 3 * _HIGHLIGHT
            self.showing += [Option(text, line.box, False, is_lit)] if text else []
        self.seen |= {each.text: each for each in self.showing}
        return self.showing

    def named(self, value: str) -> Option | None:
        """Among those that show."""
        alike = [each for each in self.showing if is_named(value, each.text, is_exact=each.is_exact)]
        alike = [each for each in alike if each.text == value] or alike
        if len({each.text for each in alike}) > 1:
            words = f'{len(alike)} options of {self.control.name} look like "{shortened(value)}".'
            raise Halt(TargetAmbiguous(words, [each.candidate for each in alike]), self.control.preview)
        return alike[0] if alike else None

    async def find(self, value: str) -> Option | None:
        """Scroll until it shows. No value finds nothing, and so has the whole list seen."""
        await self.read(value)
        if (found := value and self.named(value)) or not (self.may_scroll or self._turned):
            return found or None
        start, texts = self._turned, [plain(each.text) for each in self.showing]
        is_above = len(texts) > 4 and texts[1:] == sorted(texts[1:]) and plain(value) < texts[1]
        for way in (-1, 1) if is_above else (1, -1):
            if found := await self._search(value, way):
                return found
            await self._turn(start - self._turned, value)
            if found := value and self.named(value):
                return found
        return None

    async def click(self, value: str, *, held: tuple[str, ...] = ()) -> None:
        """It must have been found before. The list may still have been sliding into place."""
        try:
            await self.control.click(await self._found_again(value), held=held)
        except ScreenChanged:
            await self.control.glance()
            await self.control.click(await self._found_again(value), held=held)

    async def _found_again(self, value: str) -> Candidate:
        if option := await self.find(value):
            return option.candidate
        raise ScreenChanged(f'"{shortened(value)}" has gone from the list.')

    async def scroll_back(self) -> None:
        await self._turn(-self._turned)

    async def _search(self, value: str, way: int) -> Option | None:
        notches, most, repeats = 1, 50, 0
        passed = {each.text for each in self.showing}
        for _ in range(_MOST_VIEWS):
            before, known = [each.text for each in self.showing], set(self.seen)
            if not await self._turn(way * notches, value):
                return None
            if found := value and self.named(value):
                return found
            now = [each.text for each in self.showing]
            if known.isdisjoint(now) and notches > 1:
                await self._turn(-way * notches, value)
                notches = most = notches // 2
                continue
            repeats = repeats + 1 if passed.issuperset(now) else 0
            passed.update(now)
            if repeats == _MOST_REPEATS:
                return None
            if known.isdisjoint(now):
                self.has_skipped = True
            else:
                moved = max(len(set(now) - set(before)), 0.5)
                notches = max(min(int(notches * _STRIDE * len(now) / moved), 4 * notches, most), 1)
        return None

    async def _turn(self, notches: int, wanted: str = "") -> bool:
        """Whether the list moved."""
        control, area = self.control, self.area
        if not notches:
            return False
        before, was = control.scene.frame, [(each.text, each.box.top) for each in self.showing]
        await control.wheel(area.centre, notches)
        deadline = time.monotonic() + _SCROLL_SECONDS
        while True:
            is_late, scene = time.monotonic() > deadline, await control.glance()
            if not self.is_popup and self._has_page_moved(before, scene.frame):
                # At its end a list hands the wheel on. Beside the list nothing else will take it.
                await control.wheel(ImagePoint(area.left - 4, area.centre.y), -notches)
                await control.glance()
                await self.read(wanted)
                return False
            has_changed = changed_pixels(before, scene.frame, area).any()
            if has_changed and [(each.text, each.box.top) for each in await self.read(wanted)] != was:
                self._turned += notches
                return True
            if is_late:
                return False

    def _has_page_moved(self, before: Frame, now: Frame) -> bool:
        control, beside = self.control, self.area.grown(round(2 * self.control.unit))
        moved = changed_content(before, now, control.window_box, [beside, control.target.box])
        return moved is not None and moved.height > 4 * control.unit

    def _area_in(self, scene: Scene) -> Box:
        """A menu of GTK's grows as it scrolls."""
        window = window_of(scene, self.area.centre)
        box = window and window.popup and scene.frame.box_to_image(window.box).intersection(scene.frame.box)
        return box if box and self.area.share_inside(box) > 0.9 and self.is_popup else self.area


def _label(runs: list[str]) -> str:
    """Without the icon or tick before it, or the note after it."""
    return next((run for run in runs if sum(map(str.isalnum, run)) > 1), runs[-1] if runs else "")
