"""From gestures to the steps that they were meant as: `choose "Germany" in Country`, not two clicks and a scroll."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pointsay.language.step import Step, Verb, quoted
from pointsay.perception.elements import TOGGLES, Role, State
from pointsay.recording.entering import Entering, joined
from pointsay.recording.gestures import Gesture
from pointsay.recording.screens import Screens, Worded, label_of
from pointsay.screen.stacking import open_menus

_CLICKS: dict[tuple[str, int], Verb] = {
    ("left", 2): "double-click",
    ("left", 3): "triple-click",
    ("right", 1): "right-click",
    ("middle", 1): "middle-click",
}
_BESIDE = "The click was beside these words, and not on them."


class Wording:
    """Calls block."""

    def __init__(self, gestures: Sequence[Gesture], screens: Screens) -> None:
        self._left = list(gestures)
        self._screens = screens
        self._entering = Entering(self._left, screens)

    def steps(self) -> list[Worded]:
        steps: list[Worded] = []
        while self._left:
            gesture = self._left.pop(0)
            for each in filter(None, self._worded(gesture)):
                steps = joined(steps, each)
        return steps

    def _worded(self, gesture: Gesture) -> list[Worded | None]:
        if gesture.kind == "switch":
            return [Worded(Step("switch to", quoted(gesture.text)))]
        if gesture.kind in ("click", "drag"):
            return [self._click(gesture) if gesture.kind == "click" else self._drag(gesture)]
        if entered := self._entering.by_keyboard(gesture):
            return [entered]
        if gesture.kind == "type":
            return [self._entering.into_whatever(gesture)]
        key = "space" if gesture.first.name == " " else gesture.first.name.lower()
        press = Worded(Step("press", keys=(*gesture.first.held, key), count=gesture.count))
        return [press, self._entering.unheard_password(gesture) if key == "tab" else None]

    def _click(self, click: Gesture) -> Worded:
        screens, scene, held = self._screens, click.before, click.first.held
        element = screens.at(scene, click.first.point)
        verb = _CLICKS.get((click.first.name, click.count), "click")
        if element is None and (beside := screens.on_row(scene, click.first.point)):
            return screens.aimed(Step(verb, keys=held), beside, scene, _BESIDE)
        if element is None or held:
            return screens.aimed(Step(verb, keys=held), element, scene)
        if verb == "click" and element.role in TOGGLES:
            was_on = State.CHECKED in element.states and element.role is not Role.RADIO
            return screens.aimed(Step("untick" if was_on else "tick"), element, scene)
        if click.first.name == "left" and (entered := self._entering.after_click(click, element)):
            return entered
        if verb in ("click", "right-click") and (path := self._menu_path()):
            if verb == "right-click":
                return screens.aimed(Step("menu", values=path), element, scene)
            return Worded(Step("menu", values=(label_of(element), *path)))
        return screens.aimed(Step(verb), element, scene)

    def _drag(self, drag: Gesture) -> Worded | None:
        assert drag.end
        screens, scene = self._screens, drag.before
        start, end = (screens.at(scene, point) for point in (drag.first.point, drag.end))
        if start and start.role is Role.SCROLL_BAR:  # steps scroll to their targets by themselves
            return None
        if start and start.role is Role.SLIDER and (value := screens.value(start, drag.after)):
            return screens.aimed(Step("set", text=value), start, scene)
        if start and start is end:
            return self._click(replace(drag, kind="click"))
        destination = end and screens.words(end, scene)
        problem = "" if destination else "No words find the place where this was dropped."
        step = Step("drag", destination=destination or "?", keys=drag.first.held)
        return screens.aimed(step, start, scene, problem)

    def _menu_path(self) -> tuple[str, ...]:
        """The items that were clicked, with each that opened a submenu under the pointer."""
        path: list[str] = []
        while self._left and self._left[0].kind == "click" and self._left[0].is_in_popup:
            click = self._left.pop(0)
            scene, menus = click.before, open_menus(click.before.windows)
            items = [each for each in self._screens.elements(scene) if each.role is Role.MENU_ITEM]
            inside = next(
                at for at, menu in reversed(list(enumerate(menus))) if menu.box.contains(click.first.point)
            )
            for parent, child in list(pairwise(menus))[len(path) : inside]:
                area, top = scene.frame.box_to_image(parent.box), scene.frame.box_to_image(child.box).top
                beside = [each for each in items if area.contains(each.box.centre)]
                path += [
                    label_of(each) for each in sorted(beside, key=lambda each: abs(each.box.top - top))[:1]
                ]
            item = self._screens.at(scene, click.first.point)
            path = [*path[:inside], label_of(item) if item else "?"]
        return tuple(path)
