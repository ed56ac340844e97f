"""From gestures to the steps that they were meant as: `choose "Germany" in Country`, not two clicks and a scroll."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz import fuzz

from pointsay.control.secrets import names_a_secret
from pointsay.grounding.describe import describe, meant_by
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.screen_text import candidate_of
from pointsay.grounding.strictness import Wanted, judged
from pointsay.grounding.values import value_at
from pointsay.language.step import Step, Verb
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, TOGGLES, Element, Role, State
from pointsay.recording.gestures import UNKNOWN, Gesture
from pointsay.screen.comparing import changed_content
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus, window_at

_CLICKS: dict[tuple[str, int], Verb] = {
    ("left", 2): "double-click",
    ("left", 3): "triple-click",
    ("right", 1): "right-click",
    ("middle", 1): "middle-click",
}
_EDITING_KEYS = frozenset({"backspace", "delete", "left", "right", "home", "end", "a", "v", "x"})
_ECHOED = 80  # percent of likeness
_LIST_KEYS = frozenset({"up", "down", "pageup", "pagedown", "home", "end", "enter"})


@dataclass(frozen=True)
class Worded:
    """With a `problem`, the step needs the person's attention before it can run."""

    step: Step
    problem: str = ""


class Wording:
    """Calls block."""

    def __init__(self, gestures: Sequence[Gesture], offline: OfflineLocator) -> None:
        self._left = list(gestures)
        self._offline = offline
        self._steps: list[Worded] = []

    def steps(self) -> list[Worded]:
        while self._left:
            gesture = self._left.pop(0)
            if gesture.kind == "click":
                self._click(gesture)
            elif gesture.kind == "type":
                self._type(gesture)
            elif gesture.kind == "drag":
                self._drag(gesture)
            else:
                self._steps.append(Worded(Step("press", keys=_chord(gesture), count=gesture.count)))
        return self._steps

    def _click(self, click: Gesture) -> None:
        scene, held = click.before, click.first.held
        element = self._at(scene, click.first.point)
        verb = _CLICKS.get((click.first.name, click.count), "click")
        is_plain = verb == "click" and not held
        may_fill = not held and click.first.name == "left"
        if element and element.role in INPUTS and may_fill and self._fill(click, element):
            return None
        if element and is_plain and element.role in TOGGLES:
            was_on = State.CHECKED in element.states and element.role is not Role.RADIO
            return self._add(Step("untick" if was_on else "tick"), element, scene)
        opens_menu = verb in ("click", "right-click") and self._is_in_list(self._left[:1]) and not held
        if element and opens_menu and (path := self._menu_path()):
            if verb == "right-click":
                return self._add(Step("menu", values=path), element, scene)
            return self._steps.append(Worded(Step("menu", values=(_label(element), *path))))
        return self._add(Step(verb, keys=held), element, scene)

    def _fill(self, click: Gesture, control: Element) -> bool:
        """Take the gestures that gave `control` its value, if any follow."""
        taken: list[Gesture] = []
        while self._left and self._goes_on_with(control, click.before, self._left[0], taken):
            taken.append(self._left.pop(0))
        if not taken:
            return False
        if control.role is Role.DROPDOWN and open_menus(taken[0].before.windows):
            picked = self._at(taken[-1].before, taken[-1].first.point) if taken[-1].kind == "click" else None
            value = _label(picked) if picked else self._value(control, click.before, taken[-1].after)
            self._add(
                Step("choose", values=(value or "?",)),
                control,
                click.before,
                "" if value else "Which option?",
            )
        else:
            self._add_typing(control, click.before, taken)
        return True

    def _goes_on_with(self, control: Element, scene: Scene, gesture: Gesture, taken: list[Gesture]) -> bool:
        is_listed = bool(open_menus(gesture.before.windows))
        if gesture.kind == "press":
            key, held = gesture.first.name, gesture.first.held
            is_line_break = key == "enter" and control.role is Role.TEXT_AREA and not held
            return is_line_break or (key in _LIST_KEYS and is_listed) or key in _EDITING_KEYS
        if gesture.kind == "type":
            return True
        if is_listed and self._is_in_list([gesture]):
            return not (taken and taken[-1].kind == "click" and not open_menus(taken[-1].after.windows))
        return control.role in TEXT_INPUTS and control.box.contains(scene.frame.to_image(gesture.first.point))

    def _type(self, typing: Gesture) -> None:
        """Keys that follow no click went to the one field whose text they changed."""
        before, after = typing.before, typing.after
        fields = [each for each in self._offline.read(before).elements if each.role in TEXT_INPUTS]
        changed = [each for each in fields if changed_content(before.frame, after.frame, each.box.grown(-3))]
        if len(changed) != 1:
            self._steps.append(Worded(Step("type", text=typing.text, secret=self._is_hidden(typing))))
            return
        while self._steps and self._steps[-1].step.keys[-1:] == ("tab",):  # the step clicks its field itself
            self._steps.pop()
        taken = [typing]
        while self._left and self._goes_on_with(changed[0], before, self._left[0], taken):
            taken.append(self._left.pop(0))
        self._add_typing(changed[0], before, taken)

    def _add_typing(self, field: Element, scene: Scene, taken: list[Gesture]) -> None:
        text = "".join("\n" * each.count if each.first.name == "enter" else each.text for each in taken)
        keys = [each for each in taken if each.kind != "type" and each.first.name != "enter"]
        first_text = next((at for at, each in enumerate(taken) if each.kind == "type"), len(taken))
        # Keys before the first letter only clear the field. Any later edit is known by its result alone.
        is_edited = any(taken.index(each) > first_text for each in keys) or not text or UNKNOWN in text
        is_edited = is_edited or any(each.first.name == "v" or each.kind == "click" for each in keys)
        problem, is_secret = "", _is_secret(field) or self._shows_dots(field, taken[-1].after)
        if is_edited and not is_secret:
            text = self._value(field, scene, taken[-1].after) or ""
            problem = "" if text or field.text else "What was typed here could not be read."
        step = Step("type", text=text, secret=is_secret) if text or is_secret else Step("clear")
        self._add(step, field, scene, problem)

    def _is_hidden(self, typing: Gesture) -> bool:
        """Text that does not show where it went, as at a terminal's prompt, may be a password."""
        shown = (
            each.text
            for each in self._offline.read(typing.after).elements
            if len(each.text) >= len(typing.text) / 2
        )
        return len(typing.text) > 3 and not any(
            fuzz.partial_ratio(typing.text, text) >= _ECHOED for text in shown
        )

    def _shows_dots(self, field: Element, scene: Scene) -> bool:
        there = self._offline.read(scene).at(field.box.centre)
        return there is not None and there.role is Role.PASSWORD

    def _drag(self, drag: Gesture) -> None:
        assert drag.end
        start, end = (self._at(drag.before, point) for point in (drag.first.point, drag.end))
        if start and (start is end or start.role is Role.SCROLL_BAR):
            if start.role is Role.SLIDER and (value := self._value(start, drag.before, drag.after)):
                self._add(Step("set", text=value), start, drag.before)
            elif start.role is not Role.SCROLL_BAR:  # steps scroll to their targets by themselves
                self._click(replace(drag, kind="click"))
            return
        destination = end and self._words(end, drag.before)
        problem = "" if destination else "No words find the place where this was dropped."
        self._add(
            Step("drag", destination=destination or "?", keys=drag.first.held), start, drag.before, problem
        )

    def _menu_path(self) -> tuple[str, ...]:
        """The items that were clicked, with each that opened a submenu under the pointer."""
        path: list[str] = []
        while self._is_in_list(self._left[:1]):
            click = self._left.pop(0)
            scene, menus = click.before, open_menus(click.before.windows)
            items = [each for each in self._offline.read(scene).elements if each.role is Role.MENU_ITEM]
            inside = next(
                at for at, menu in reversed(list(enumerate(menus))) if menu.box.contains(click.first.point)
            )
            for parent, child in list(pairwise(menus))[len(path) : inside]:
                area, top = scene.frame.box_to_image(parent.box), scene.frame.box_to_image(child.box).top
                beside = [each for each in items if area.contains(each.box.centre)]
                path += [
                    _label(each) for each in sorted(beside, key=lambda each: abs(each.box.top - top))[:1]
                ]
            item = self._at(scene, click.first.point)
            path = [*path[:inside], _label(item) if item else "?"]
        return tuple(path)

    def _is_in_list(self, gestures: Sequence[Gesture]) -> bool:
        clicks = (each for each in gestures if each.kind == "click")
        return any(
            (window := window_at(each.before.windows, each.first.point)) and window.popup for each in clicks
        )

    def _at(self, scene: Scene, point: DesktopPoint) -> Element | None:
        reading, (x, y) = self._offline.read(scene), scene.frame.to_image(point)
        element, window = reading.at((x, y)), window_at(scene.windows, point)
        if element is None and window and window.popup:  # a list's row is wider than its words
            area = scene.frame.box_to_image(window.box)
            row = (each for each in reading.elements if each.text and area.contains(each.box.centre))
            element = min(row, key=lambda each: abs(each.box.centre.y - y), default=None)
        return element and meant_by(element, reading)

    def _value(self, control: Element, before: Scene, after: Scene) -> str | None:
        reading = self._offline.read(after)
        same = reading.at(after.frame.to_image(before.frame.to_desktop(control.box.centre)))
        same = same and meant_by(same, reading)
        return (
            value_at("", candidate_of(same), reading, after) if same and same.role is control.role else None
        )

    def _words(self, element: Element, scene: Scene) -> str | None:
        """Words that a step which no one sees would find it by."""
        words = describe(element, scene, self._offline)
        if words is None:
            return None
        result = judged(Wanted(words), self._offline.find(words, scene), scene, self._offline.read(scene))
        return words if result.target else None

    def _add(self, step: Step, element: Element | None, scene: Scene, problem: str = "") -> None:
        words = element and self._words(element, scene)
        if not words:
            problem = "No words find only this target. Reword the step, or point at it when the flow halts."
        self._steps.append(
            Worded(replace(step, target=words or (element and _label(element)) or "?"), problem)
        )


def _chord(press: Gesture) -> tuple[str, ...]:
    return (*press.first.held, "space" if press.first.name == " " else press.first.name.lower())


def _label(element: Element) -> str:
    own = element.label or element.name if element.role in INPUTS else element.text or element.name
    return own.rstrip(".… :")


def _is_secret(field: Element) -> bool:
    return field.role is Role.PASSWORD or names_a_secret(f"{field.label} {field.name} {field.placeholder}")
