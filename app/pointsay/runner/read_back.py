"""What a field holds after typing: from the accessibility tree where it has the value, else from pixels."""

import asyncio
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview
from pointsay.grounding.result import Candidate
from pointsay.grounding.screen_text import without_lookalikes
from pointsay.perception.cancelling import read_in_thread
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, Reading, Role
from pointsay.perception.ocr.field_text import FieldLine
from pointsay.runner.restyling import Likeness, is_inserted, likeness, plain
from pointsay.screen.comparing import changed_content, looks_same
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box, DesktopBox

_POLL_SECONDS = 0.015
_QUIET_SECONDS = 1.2  # without a change, before a field that is wrong counts as having finished
_LONGEST_SECONDS = 5.0
_CUT_LETTERS = 2  # at the edge of its box, a long value may show parts of so many
_BORDER = 3
_NEAR_MISS = 75  # percent of likeness, from which a passage is the typed text gone wrong


@dataclass(frozen=True)
class Held:
    likeness: Likeness
    text: str = ""
    is_exact: bool = False  # it comes from the tree
    why: str = ""  # it is unread
    shown: int = 0  # of a value that is longer than its box, how many characters were seen to be right

    @property
    def is_partial(self) -> bool:
        return self.shown > 0


class FieldReader:
    """For the `target` of a preview or, without one, for whatever has the keyboard."""

    def __init__(self, services: Services, preview: Preview, target: Candidate | None) -> None:
        self.preview = preview
        self.picture: Frame | None = None  # the last that was read
        self._services = services
        self._desktop = services.controller.desktop
        self._target = target
        frame = preview.scene.frame
        inner = target and target.box.grown(-round(_BORDER * frame.scale)).intersection(frame.box)
        self.box: DesktopBox | None = frame.box_to_desktop(inner) if inner else None
        self._before = Frame(frame.image.crop(inner), scale=frame.scale) if inner else None
        self.is_in_tree = any(
            node.value is not None and (target is None or node.box.contains(target.point))
            for node in preview.scene.nodes
        )

    def grab(self) -> Frame:
        """The inside of the field. This blocks."""
        return self._desktop.capture.grab(self.box)

    def value_in_tree(self) -> str | None:
        """This blocks."""
        window, frame, tree = self.preview.window, self.preview.scene.frame, self._desktop.accessibility
        if not (self.is_in_tree and window):
            return None
        if self._target:
            node = tree.node_at(frame, window, frame.to_desktop(self._target.point))
        else:
            node = tree.focused_node(frame, window)
        is_for_text = node and ("editable" in node.states or node.role in ("entry", "text", "spin button"))
        return node.value if node and is_for_text and node.role != "terminal" else None

    def is_empty(self) -> bool:
        """This blocks."""
        if (value := self.value_in_tree()) is not None or self.box is None:
            return value == ""
        return not self._services.offline.reader.read_field(self.grab())

    async def held(
        self, text: str, *, from_start: bool = False, at_once: bool = False, at_rest: bool = False
    ) -> Held:
        """Whether the field comes to hold just `text`. One that is `at_rest` may show either end of it."""

        def judge(lines: list[FieldLine]) -> Held:
            ends = (True, False) if at_once or at_rest else (from_start,)
            return best_of(
                [held_in_line(text, line, end) for line in lines or [FieldLine("", False)] for end in ends]
            )

        def exactly(value: str) -> Held:
            return Held(likeness(text, value), value, is_exact=True)

        held = await self._settled(exactly, judge, at_once)
        if held.is_exact or at_once or held.likeness is not Likeness.DIFFERENT:
            return held
        return await self._second_opinion(held, judge)

    async def gained(self, text: str, before: str | None, *, is_one_line: bool) -> Held:
        """Whether `text` is added to what the field held `before`."""
        if not plain(text):
            return Held(Likeness.UNREAD, why="spaces do not show")

        def exactly(value: str) -> Held:
            is_there = is_inserted(text, before, value, may_rewrite=not is_one_line)
            is_whole = likeness(text, value) is Likeness.SAME
            return Held(
                Likeness.SAME if is_there or is_whole else Likeness.DIFFERENT, value[-200:], is_exact=True
            )

        def judge(lines: list[FieldLine]) -> Held:
            shown = " ".join(line.text for line in lines)
            ours, theirs = (_bare(without_lookalikes(plain(each))) for each in (text, shown))
            if ours in theirs or any(
                held_in_line(text, line, False).likeness is Likeness.SAME for line in lines
            ):
                return Held(Likeness.SAME, shown)
            is_near_miss = len(theirs) >= len(ours) / 2 and fuzz.partial_ratio(ours, theirs) >= _NEAR_MISS
            is_cut = len(ours) > len(theirs) > _CUT_LETTERS and ours.endswith(theirs[2 * _CUT_LETTERS :])
            if (is_near_miss or not theirs) and not is_cut and text.isascii() and len(text) <= 80:
                return Held(Likeness.DIFFERENT, shown)
            return Held(Likeness.UNREAD, shown, why="the text does not all show, or cannot be made out")

        if not self.is_in_tree and not (self._target and self._target.role in INPUTS):
            return Held(Likeness.UNREAD, why="the text did not go into something that looks like a field")
        held = await self._settled(exactly, judge, False)
        if held.is_exact or self._before is None:
            return held
        now = await asyncio.to_thread(self.grab)
        if self._target and self._target.role in TEXT_INPUTS and looks_same(self._before, now):
            if held.likeness is Likeness.SAME:
                return Held(Likeness.UNREAD, held.text, why="the same text was there before")
            return Held(Likeness.DIFFERENT, held.text)
        return await self._second_opinion(held, judge) if held.likeness is Likeness.DIFFERENT else held

    async def _settled(
        self, exactly: Callable[[str], Held], judge: Callable[[list[FieldLine]], Held], at_once: bool
    ) -> Held:
        """As soon as it is right, or else once it has stopped changing."""
        start = changed = time.monotonic()
        held, seen = Held(Likeness.UNREAD, why="nothing says what the field holds"), None
        while True:
            value, began = await asyncio.to_thread(self.value_in_tree), time.monotonic()
            if value is not None:
                changed = changed if held.is_exact and held.text == exactly(value).text else began
                held = exactly(value)
            elif self.box is None:
                return held
            else:
                now = await asyncio.to_thread(self.grab)
                is_new = seen is None or changed_content(seen, now, seen.box) is not None
                if is_new or (seen and now.image != seen.image):  # without its caret it may read better
                    seen, changed = now, began if is_new else changed
                    self.picture = now
                    held = await asyncio.to_thread(self._read, now, judge)
            is_over = began - changed > _QUIET_SECONDS or began - start > _LONGEST_SECONDS
            if at_once or is_over or held.likeness is Likeness.SAME or held.is_partial:
                return held
            await asyncio.sleep(_POLL_SECONDS)

    def _read(self, picture: Frame, judge: Callable[[list[FieldLine]], Held]) -> Held:
        reader = self._services.offline.reader
        held = judge(reader.read_field(picture))
        return (
            judge(reader.read_field(picture, carefully=True)) if held.likeness is Likeness.DIFFERENT else held
        )

    async def _second_opinion(self, held: Held, judge: Callable[[list[FieldLine]], Held]) -> Held:
        """From a reading of the whole screen, which knows a field's icons and hints from its text."""
        offline = self._services.offline
        scene = await self._services.controller.look()
        reading: Reading = await read_in_thread(offline.read, scene)
        assert self.box
        box = scene.frame.box_to_image(self.box)
        fields = [e for e in reading.elements if e.role in INPUTS and e.box.contains(box.centre)]
        lines = [
            FieldLine("" if e.placeholder == e.text else e.text, False)
            for e in fields
            if e.role is not Role.TEXT_AREA
        ]
        # What was cut off as the border may have held the first or last letter.
        more = round((_BORDER - 1) * scene.frame.scale)
        wider = Box(box.left - more, box.top, box.right + more, box.bottom).intersection(scene.frame.box)
        picture = Frame(scene.frame.image.crop(wider or box), scale=scene.frame.scale)
        closer = await asyncio.to_thread(offline.reader.read_field, picture, carefully=True)
        if wider and closer and (again := judge(closer)).likeness is not Likeness.DIFFERENT:
            self.box, self.picture = scene.frame.box_to_desktop(wider), None
            return again
        whole = judge(lines) if lines else held
        return whole if whole.likeness is not Likeness.DIFFERENT else held


def held_in_line(text: str, line: FieldLine, from_start: bool) -> Held:
    found = likeness(text, line.text, from_pixels=True)
    if line.is_faint and not text:
        return Held(Likeness.SAME)  # the hint of an empty field
    if found is Likeness.THINNED and not any(map(str.isdigit, text)):  # digits stand too far apart to tell
        return Held(Likeness.SAME if line.gaps >= plain(text).count(" ") else Likeness.DIFFERENT, line.text)
    if found is not Likeness.DIFFERENT:
        return Held(found, line.text)
    ours, theirs = (_bare(without_lookalikes(plain(each))) for each in (text, line.text))
    if line.is_full:
        for cut in range(_CUT_LETTERS + 2):
            part = theirs[: len(theirs) - cut] if from_start else theirs[cut:]
            if len(part) > _CUT_LETTERS and (ours.startswith(part) if from_start else ours.endswith(part)):
                shown = round(len(part) * len(text) / len(ours))
                return Held(Likeness.UNREAD, line.text, why="the text is longer than its box", shown=shown)
    pattern = "".join(re.escape(letter) if letter.isascii() else ".{0,2}" for letter in ours)
    is_foreign = sum(not letter.isascii() for letter in ours) > 8  # and the pattern would be slow to try
    if not text.isascii() and theirs and (is_foreign or re.fullmatch(pattern, theirs)):
        return Held(Likeness.UNREAD, line.text, why="some of the letters cannot be made out from pixels")
    return Held(Likeness.DIFFERENT, line.text)


def best_of(readings: list[Held]) -> Held:
    order = (Likeness.SAME, Likeness.THINNED, Likeness.UNREAD, Likeness.DIFFERENT)
    return min(readings, key=lambda each: (order.index(each.likeness), -len(each.text)))


def _bare(text: str) -> str:
    return plain(text).replace(" ", "")
