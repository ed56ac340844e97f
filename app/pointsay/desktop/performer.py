"""Carries out CLA on any desktop, and remembers what is held so that it can always be let go."""

import atexit
import contextlib
import itertools
import math
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from pointsay.actions import cla
from pointsay.actions.cla import CLA, PIXELS_PER_NOTCH, Button, Point
from pointsay.actions.keys import MODIFIERS, key_name
from pointsay.desktop.protocols import Backend
from pointsay.errors import BadInput, DesktopError, Stopped, Unsupported
from pointsay.screen.geometry import DesktopPoint

MAX_NOTCHES = 10_000

_DOUBLE_CLICK_SECONDS = 0.55  # toolkits allow up to 0.5
_DOUBLE_CLICK_PIXELS = 12
_HOVER_SECONDS = 0.02  # menus and web pages want to see the pointer arrive before it clicks
_GRIP_SECONDS = 0.1  # GTK and Chromium drop nothing unless a drag lingers at both ends
_DRAG_SECONDS = 0.3
_DRAG_STEP_SECONDS = 0.02
_REPEAT_SECONDS = 0.01
_DELIVERY_SECONDS = 15.0
_UNTYPABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


class Performer:
    """One action at a time; `release_all` may be called from any thread meanwhile."""

    def __init__(self, desktop: Backend) -> None:
        self._capture, self._input = desktop.capture, desktop.input
        self._is_holding_click = desktop.is_holding_click
        self._lock = threading.RLock()
        self._keys: list[str] = []
        self._buttons: list[Button] = []
        self._drag_start: DesktopPoint | None = None
        self._retreat: DesktopPoint | None = None
        self._last_press: tuple[Button, DesktopPoint, float] | None = None

    def check(self, action: CLA) -> None:
        """Raise if `action` cannot be carried out in full. Nothing is sent."""
        if isinstance(action, cla.CustomAction):
            raise Unsupported(
                f"The desktop has no action called {action.action[:40]!r}. Use click, type or press."
            )
        for key in [*getattr(action, "keys", ()), *(getattr(action, "hold_keys", None) or ())]:
            if not self._input.has_key(key_name(key)):
                raise Unsupported(
                    f"This desktop cannot press the {key} key. Name the key it would give instead."
                )
        if isinstance(action, cla.TypeAction) and (found := _UNTYPABLE.search(action.text)):
            raise BadInput(
                f"Character {found.start() + 1} of the text is a control code, which no key types. "
                "Take it out, or press keys such as esc and backspace by name."
            )
        if isinstance(action, cla.ScrollAction) and max(map(abs, _notches(action.scroll))) > MAX_NOTCHES:
            raise BadInput(
                f"That is more than {MAX_NOTCHES} notches of the wheel. Scroll less, or press end."
            )
        self._check_points(self._places(action))

    def seconds_until_ready(self, action: CLA) -> float:
        """A press soon after another at the same place would be taken for a double click."""
        if not (self._last_press and isinstance(action, cla.ClickAction | cla.DragAction)):
            return 0.0
        button, place, when = self._last_press
        here = next(iter(self._places(action)), None) or self._input.position()
        is_repeat = (
            button == getattr(action, "button", "left") and math.dist(here, place) <= _DOUBLE_CLICK_PIXELS
        )
        return max(when + _DOUBLE_CLICK_SECONDS - time.monotonic(), 0.0) if is_repeat else 0.0

    def perform(
        self,
        action: CLA,
        *,
        stop: threading.Event,
        secret: bool = False,
        at_last_moment: Callable[[], None] | None = None,
        retreat: DesktopPoint | None = None,
    ) -> None:
        """Carry out `action`, in desktop coordinates. After `Stopped` or a fault in it, nothing is held.

        `at_last_moment` is called when the pointer is in place and all waiting is over. It may raise.
        A drag that is stopped is let go at `retreat`, or else where it began.
        """
        self.check(action)
        try:
            _pause(self.seconds_until_ready(action), stop)
            if isinstance(action, cla.ClickAction | cla.DragAction | cla.ScrollAction):
                for place in self._places(action)[:1]:
                    self._input.move(place)
                    _pause(_HOVER_SECONDS, stop)
            if at_last_moment:
                at_last_moment()
            _pause(0, stop)
            with self._holding(getattr(action, "hold_keys", None) or ()):
                self._retreat = retreat
                self._perform(action, stop, secret)
                if isinstance(action, cla.ClickAction | cla.DragAction | cla.MouseUpAction):
                    self._await_delivery(stop)
        except BaseException:
            self.release_all()
            raise

    def release_all(self) -> None:
        """Let go of everything. A drag is first taken back, so that nothing is dropped on the way."""
        with self._lock:
            start, self._drag_start = self._drag_start, None
            if start is not None:
                with contextlib.suppress(DesktopError):
                    self._input.move(self._retreat or start)
                    time.sleep(_GRIP_SECONDS)
            for button in self._buttons[::-1]:
                with contextlib.suppress(DesktopError):
                    self._button(button, down=False)
            for key in self._keys[::-1]:
                with contextlib.suppress(DesktopError):
                    self._key(key, down=False)

    def _perform(self, action: CLA, stop: threading.Event, secret: bool) -> None:
        match action:
            case cla.ClickAction():
                self._click(action, stop)
            case cla.MouseDownAction() | cla.MouseUpAction():
                self._button(action.button, down=isinstance(action, cla.MouseDownAction))
            case cla.MoveAction():
                for place in self._places(action):
                    self._input.move(place)
            case cla.DragAction():
                self._drag(action, stop)
            case cla.ScrollAction():
                self._scroll(action, stop)
            case cla.PressAction():
                self._press(action.keys, action.repeat or 1, stop)
            case cla.KeyDownAction():
                for key in action.keys:
                    self._key(key, down=True)
            case cla.KeyUpAction():
                for key in action.keys[::-1]:
                    self._key(key, down=False)
            case cla.HoldKeyAction():
                with self._holding(action.keys):
                    _pause(action.time / 1000, stop)
            case cla.TypeAction():
                self._input.type_text(action.text, secret=secret, stop=stop)
                if action.enter_after:
                    self._press(["enter"], 1, stop)
            case cla.WaitAction():
                _pause(action.time / 1000, stop)

    def _await_delivery(self, stop: threading.Event) -> None:
        """Keys that overtook a click would go to the field that had the caret before it."""
        deadline = time.monotonic() + _DELIVERY_SECONDS
        while not self._buttons and self._is_holding_click():
            if time.monotonic() > deadline:
                raise DesktopError(
                    "The click may not have arrived: the desktop is busy, or a mouse button is held down. "
                    "Check the screen before you go on."
                )
            _pause(0.002, stop)

    def _places(self, action: CLA) -> list[DesktopPoint]:
        places = [DesktopPoint(point.x, point.y) for point in cla.points_of(action)]
        if isinstance(action, cla.MoveAction) and action.offset and not places:
            x, y = self._input.position()
            return [DesktopPoint(x + action.offset.x, y + action.offset.y)]
        return places

    def _check_points(self, places: list[DesktopPoint]) -> None:
        boxes = [monitor.box for monitor in self._capture.monitors()] if places else []
        for place in places:
            if not any(box.contains(place) for box in boxes):
                spans = "; ".join(f"({b.left}, {b.top}) to ({b.right - 1}, {b.bottom - 1})" for b in boxes)
                raise BadInput(
                    f"The point ({place.x}, {place.y}) is off the screen. Choose one within {spans}."
                )

    def _click(self, action: cla.ClickAction, stop: threading.Event) -> None:
        place = next(iter(self._places(action)), None) or self._input.position()
        for count, gap in enumerate([0, *(action.pattern or ())], 1):
            _pause(gap / 1000, stop)
            self._button(action.button, down=True, count=count)
            self._button(action.button, down=False, count=count)
            self._last_press = action.button, place, time.monotonic()

    def _scroll(self, action: cla.ScrollAction, stop: threading.Event) -> None:
        right, down = _notches(action.scroll)
        for notch in range(max(abs(right), abs(down))):
            self._input.wheel(_sign(right) * (notch < abs(right)), _sign(down) * (notch < abs(down)))
            _pause(_REPEAT_SECONDS, stop)

    def _drag(self, action: cla.DragAction, stop: threading.Event) -> None:
        start = self._places(action)[0]
        with self._lock:
            self._button("left", down=True)
            self._drag_start = start
        self._last_press = "left", start, time.monotonic()
        _pause(_GRIP_SECONDS, stop)
        legs = list(itertools.pairwise(self._places(action)))
        given = [milliseconds / 1000 for milliseconds in action.pattern or ()]
        usual = itertools.repeat(given[-1] if given else _DRAG_SECONDS / len(legs))
        for (here, there), seconds in zip(legs, itertools.chain(given, usual), strict=False):
            # A toolkit spends the first moves on noticing the drag, so even a hurried one takes several.
            steps = max(round(seconds / _DRAG_STEP_SECONDS), math.ceil(8 / len(legs)))
            for step in range(1, steps + 1):
                x, y = (round(a + (b - a) * step / steps) for a, b in zip(here, there, strict=True))
                self._drag_to(DesktopPoint(x, y))
                _pause(max(seconds / steps, 0.005), stop)
        _pause(_GRIP_SECONDS, stop)
        self._drag_to(legs[-1][1])  # a program that was slow to start the drag has missed the other moves
        _pause(_GRIP_SECONDS, stop)
        with self._lock:
            self._drag_start = None
            self._button("left", down=False)

    def _drag_to(self, place: DesktopPoint) -> None:
        with self._lock:
            if self._drag_start is None:  # another thread has let go
                raise Stopped
            self._input.move(place)

    def _press(self, keys: Sequence[str], times: int, stop: threading.Event) -> None:
        # Modifiers stay down between repeats, as in Alt+Tab+Tab.
        modifiers = [key for key in keys[:-1] if key in MODIFIERS]
        with self._holding(modifiers):
            for turn in range(times):
                _pause(_REPEAT_SECONDS if turn else 0, stop)
                with self._holding(sorted(keys, key=lambda key: key not in MODIFIERS)):
                    pass

    @contextlib.contextmanager
    def _holding(self, keys: Sequence[str]) -> Iterator[None]:
        """Keys that an earlier `keydown` holds stay down. After a fault, `perform` lets go."""
        fresh = [key for key in dict.fromkeys(keys) if key not in self._keys]
        for key in fresh:
            self._key(key, down=True)
        yield
        for key in reversed(fresh):
            self._key(key, down=False)

    def _key(self, key: str, *, down: bool) -> None:
        with self._lock:
            self._keys = [held for held in self._keys if held != key] + [key] * down
            self._guard_exit()
            self._input.key(key, down=down)

    def _button(self, button: Button, *, down: bool, count: int = 1) -> None:
        with self._lock:
            self._buttons = [held for held in self._buttons if held != button] + [button] * down
            self._guard_exit()
            self._input.button(button, down=down, count=count)

    def _guard_exit(self) -> None:
        """The desktop keeps a key down after its sender has gone."""
        if self._keys or self._buttons:
            _holders.add(self)
        else:
            _holders.discard(self)


_holders: set[Performer] = set()


@atexit.register
def _release_at_exit() -> None:
    for performer in list(_holders):
        performer.release_all()


def _pause(seconds: float, stop: threading.Event) -> None:
    if stop.wait(max(seconds, 0)):
        raise Stopped


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _notches(scroll: Point | None) -> tuple[int, int]:
    """Any distance at all is at least one notch."""
    right, down = (
        _sign(pixels) * max((abs(pixels) + PIXELS_PER_NOTCH // 2) // PIXELS_PER_NOTCH, 1)
        for pixels in ((scroll.x, scroll.y) if scroll else (0, 0))
    )
    return right, down
