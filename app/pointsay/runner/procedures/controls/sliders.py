"""Sliders: the knob is dragged towards the value, and nudged by key where no pixel gives just that."""

import math
import re
import time

from pointsay.errors import BadInput
from pointsay.grounding.result import shortened
from pointsay.perception.elements import INPUTS
from pointsay.perception.list_rows import lines_in
from pointsay.perception.slider_parts import SliderParts, slider_parts, tip_over
from pointsay.runner.procedures.controls.control import Control
from pointsay.runner.step_result import Done, Halt
from pointsay.screen.geometry import Box, ImagePoint

_NUMBER = re.compile(r"[$€£]?([-−]?\d+(?:[.,]\d+)?) ?(?:%|°\w?|[a-zA-Z]{1,3})?")
_CHANGE_SECONDS = 1.0
_MOST_DRAGS = 9
_MOST_KEYS = 100
_USUAL_RANGE = (0.0, 100.0)  # for the first guess alone


def number_in(text: str) -> float | None:
    found = _NUMBER.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.strip()))
    return float(found[1].replace(",", ".").replace("−", "-")) if found else None


def check_range(control: Control, wanted: float) -> tuple[float, float] | None:
    """The control's range, if it tells of one."""
    limits = next((each.range for each in control.nodes if each.range), None)
    if limits and not limits[0] <= wanted <= limits[1]:
        raise control.refusal(
            f"{control.subject} goes from {limits[0]:g} to {limits[1]:g}, so it has no {wanted:g}."
        )
    return limits


async def slide(control: Control, text: str) -> Done | None:
    """None if it showed the value already."""
    if (wanted := number_in(text)) is None:
        raise Halt(BadInput(f'{control.subject} is a slider, and "{shortened(text)}" is not a number.'))
    box = control.target.box
    parts = slider_parts(control.scene.frame.pixels, box, control.window_box, control.unit)
    if parts is None or box.height > 2 * box.width:
        raise control.refusal(f"{control.subject} is not a level slider. Click it, and press the arrow keys.")
    slider, limits = _Slider(control, parts), check_range(control, wanted)
    first = await slider.first_value(limits)
    if first is not None and math.isclose(first, wanted):
        return None
    reached = await slider.move_to(wanted, first, limits or _USUAL_RANGE)
    if reached is not None and math.isclose(reached, wanted):
        return Done(checked=True)
    if reached is None or (reached == first and not slider.has_followed):
        raise control.not_as_said(f"{control.subject} was moved, and shows no number that follows it.", text)
    now = reached if first is None else await slider.move_to(first, reached, limits or _USUAL_RANGE)
    words = f"{control.subject} does not stop at {wanted:g}. The nearest was {reached:g}"
    if now == first:
        raise control.refusal(f"{words}, and it is back at {first:g}.")
    raise control.not_as_said(f"{words}, and it is not as it was.", text, "" if now is None else f"{now:g}")


class _Slider:
    def __init__(self, control: Control, parts: SliderParts) -> None:
        self._control, self._parts, self._x = control, parts, parts.knob.x
        self._is_in_tree = any(each.role == "slider" and each.value for each in control.nodes)
        self._scale: set[tuple[float, Box]] = set()  # numbers that did not change as the knob moved
        self._is_on_screen = False  # as well as in the tree
        self._place: Box | None = None  # of the number, when it was last seen
        self._has_keys = True
        self.has_followed = False  # its number has changed with the knob

    @property
    def _knob(self) -> ImagePoint:
        return ImagePoint(self._x, self._parts.knob.y)

    @property
    def _far_end(self) -> ImagePoint:
        return self._knob._replace(x=max(self._parts[:2], key=lambda end: abs(end - self._x)))

    def _is_at(self, value: float, limits: tuple[float, float] | None) -> bool:
        """Whether the knob stands about where that value would put it, from either end."""
        if limits is None:
            return True
        (left, right, _), share = self._parts, (value - limits[0]) / (limits[1] - limits[0])
        return any(
            abs(left + each * (right - left) - self._x) < 1.5 * self._control.unit
            for each in (share, 1 - share)
        )

    async def first_value(self, limits: tuple[float, float] | None) -> float | None:
        """None if several numbers stand by it, as the ends of a scale do."""
        control = self._control
        if self._is_in_tree:
            # Chromium does not tell its tree of a drag. Then a number on the screen is the better guide.
            told, shown = await self._value(), [number for number, _ in await self._numbers()]
            is_stale = told is not None and not self._is_at(told, limits)
            self._is_on_screen = len(shown) == 1 and (shown[0] == told or is_stale)
            self._is_in_tree = not (is_stale and self._is_on_screen)
            return told if not is_stale else shown[0] if self._is_on_screen else None
        if not (numbers := await self._numbers()):
            await control.approach(self._far_end)
            await control.hover(self._knob)  # which may bring up a tip
            numbers = await control.comes_to(self._numbers_now, bool)
        if not numbers:
            raise control.refusal(
                f"{control.subject} shows no number, so it cannot be set to one. Drag it instead."
            )
        if len(numbers) > 1:
            self._scale = numbers
        return numbers.pop()[0] if len(numbers) == 1 else None

    async def move_to(self, wanted: float, value: float | None, limits: tuple[float, float]) -> float | None:
        """The value at which it came to rest."""
        left, right = self._parts.left, self._parts.right
        await self._control.approach(self._far_end)
        per_pixel, tried = (limits[1] - limits[0]) / (right - left), {self._x: value}
        for _ in range(_MOST_DRAGS):
            guess = (
                left + (wanted - limits[0]) / per_pixel
                if value is None
                else self._x + (wanted - value) / per_pixel
            )
            x = min(max(round(guess), left - 2), right + 2)
            x += (x == self._x) * (1 if value is None or (wanted > value) == (per_pixel > 0) else -1)
            if x in tried:
                break
            await self._control.drag(self._knob, self._knob._replace(x=x))
            self._x, was = x, value
            value = await self._value(was)
            if self._is_in_tree and value == was and self._is_on_screen:
                self._is_in_tree = False
                value = await self._value(was)
            elif self._is_in_tree and (value == was or was is None):  # it does tell of a key
                await self._control.press("left" if x > (left + right) / 2 else "right")
                value = await self._value(value)
            tried[x] = value
            self.has_followed |= value not in (was, None)
            if value is None or math.isclose(value, wanted):
                return value
            known = sorted((place, each) for place, each in tried.items() if each is not None)
            if known[-1][1] != known[0][1]:
                per_pixel = (known[-1][1] - known[0][1]) / (known[-1][0] - known[0][0])
            if self._has_keys and abs((wanted - value) / per_pixel) < 2 * self._control.unit:
                value = await self._nudge(wanted, value, is_rising=per_pixel > 0)
                if self._has_keys:
                    return value
        return value

    async def _nudge(self, wanted: float, value: float, *, is_rising: bool) -> float | None:
        step, now = None, value
        for _ in range(4):
            times = 1 if step is None else round(abs(wanted - now) / step)
            if not 0 < times <= _MOST_KEYS:
                break
            await self._control.press("right" if (wanted > now) == is_rising else "left", times=times)
            if (seen := await self._value(now)) is None:
                return None
            if seen == now:
                self._has_keys = step is not None  # Tk's slider does not take the keyboard when clicked
                break
            step, now, self.has_followed = abs(seen - now) / times, seen, True
        return now

    async def _value(self, was: float | None = None) -> float | None:
        """After an input, which should have changed it from what it `was`."""
        control = self._control

        async def read() -> float | None:
            if self._is_in_tree:
                nodes = [
                    each for each in (await control.glance()).nodes if each.role == "slider" and each.value
                ]
                track = Box(self._parts.left, self._knob.y, self._parts.right, self._knob.y + 1)
                ours = min(
                    (e for e in nodes if e.box.intersection(track)),
                    key=lambda e: abs(e.box.centre.x - self._x),
                    default=None,
                )
                return float(ours.value) if ours and ours.value else None
            numbers = {number for number, _ in await self._numbers_now() - self._scale}
            return numbers.pop() if len(numbers) == 1 else None

        deadline = time.monotonic() + _CHANGE_SECONDS
        while True:
            is_late, value = time.monotonic() > deadline, await read()
            if is_late or value not in (None, was):
                return value

    async def _numbers_now(self) -> set[tuple[float, Box]]:
        await self._control.look()
        return await self._numbers()

    async def _numbers(self) -> set[tuple[float, Box]]:
        """Those at an end of the track, over or under the knob, or in the line of a caption over it."""
        (left, right, (_, y)), unit, found = self._parts, self._control.unit, set()
        pixels = self._control.scene.frame.pixels
        if (tip := tip_over(pixels, self._knob, unit)) and (in_tip := await self._number_at(tip)):
            return in_tip
        for element in self._control.view.reading.elements:
            for word in element.words:
                number, (x, down) = number_in(word.text), word.box.centre
                is_level = abs(down - y) < unit and left - 5 * unit < x < right + 7 * unit
                is_over = -4 * unit < down - y < 2 * unit and left - unit < x < right + unit
                if number is not None and (is_level or (is_over and element.role not in INPUTS)):
                    found.add((number, word.box))
        if not found and self._place:  # a short number may be taken for an icon
            return await self._number_at(self._place)
        if len(found) == 1:
            box = next(iter(found))[1].grown(3)
            is_beside = box.left > right or box.right < left  # one over the knob moves with it
            self._place = (
                box._replace(right=box.right + round(unit * (box.left > right))) if is_beside else None
            )
        return found

    async def _number_at(self, box: Box) -> set[tuple[float, Box]]:
        control = self._control
        lines = lines_in(control.scene.frame.pixels, box, control.unit, margin=0)
        number = number_in(" ".join([run for line in lines for run in await control.words_of(line)]))
        return set() if number is None else {(number, box)}
