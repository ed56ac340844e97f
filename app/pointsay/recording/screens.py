"""Questions about the pictures of a recording, and the steps that are worded from them. Calls block."""

from dataclasses import dataclass, replace

from pointsay.grounding.describe import describe, is_answer_for, meant_by
from pointsay.grounding.offline import OfflineLocator
from pointsay.grounding.result import Candidate
from pointsay.grounding.screen_text import candidate_of
from pointsay.grounding.strictness import Wanted, judged
from pointsay.grounding.values import value_at
from pointsay.language.step import Step, quoted
from pointsay.perception.elements import INPUTS, Element, Role
from pointsay.screen.geometry import DesktopPoint
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import window_at

_SPECK_REACH = 12  # lines of text
_NO_WORDS = "No words find only this target. Reword the step, or point at it when the flow halts."


@dataclass(frozen=True)
class Worded:
    """With a `problem`, the step needs the person's attention before it can run."""

    step: Step
    problem: str = ""
    label: str = ""  # of its target
    shown: tuple[str, ...] = ()  # the texts that it brought up


class Screens:
    def __init__(self, offline: OfflineLocator) -> None:
        self._offline = offline

    def elements(self, scene: Scene) -> list[Element]:
        return [each for each in self._offline.read(scene).elements if not each.role.is_container]

    def at(self, scene: Scene, point: DesktopPoint) -> Element | None:
        reading, (x, y) = self._offline.read(scene), scene.frame.to_image(point)
        element, window = reading.at((x, y)), window_at(scene.windows, point)
        if element is None and window and window.popup:
            return self.on_row(scene, point)
        if element and element.role in (Role.TEXT, Role.ICON):  # a field's text, or a dropdown's arrow
            element = next((each for each in element.ancestors if each.role in INPUTS), element)
        return element and meant_by(element, reading)

    def on_row(self, scene: Scene, point: DesktopPoint, since: Scene | None = None) -> Element | None:
        """The words of a list's row, which is wider than they are. With `since`, only written ones that are new."""
        (x, y), window = scene.frame.to_image(point), window_at(scene.windows, point)
        area = scene.frame.box_to_image(window.box) if window else scene.frame.box
        row = (
            each
            for each in self.elements(scene)
            if label_of(each)
            and area.contains(each.box.centre)
            and abs(each.box.centre.y - y)
            < each.box.height * (1.5 if since else 1)  # a web list's rows are tall
            and (since is None or (each.text and self.is_new(each, since)))
        )
        return min(
            row,
            key=lambda each: max(each.box.left - x, x - each.box.right, 0) / 20 + abs(each.box.centre.y - y),
            default=None,
        )

    def is_title_bar(self, scene: Scene, point: DesktopPoint) -> bool:
        bars = (each for each in self._offline.read(scene).elements if each.role is Role.TITLE_BAR)
        return any(each.box.contains(scene.frame.to_image(point)) for each in bars)

    def same(self, control: Element, scene: Scene) -> Element | None:
        """`control`, in another picture of the same form."""
        kinds = INPUTS if control.role in INPUTS else (control.role,)
        alike = (e for e in self.elements(scene) if e.role in kinds and e.box.share_inside(control.box) > 0.5)
        return max(alike, key=lambda each: each.box.area, default=None)

    def value(self, control: Element, scene: Scene) -> str | None:
        same = self.same(control, scene)
        value = value_at("", candidate_of(same), self._offline.read(scene), scene) if same else None
        if (
            control.role is Role.DROPDOWN and not value
        ):  # a web kit's node may be only the field that searches
            return " ".join(self.texts_in(control, scene)) or value
        return value

    def texts_in(self, control: Element, scene: Scene) -> list[str]:
        """Where the tree gives only a speck for it, those that begin at that."""
        box = control.box
        box = box._replace(right=box.left + _SPECK_REACH * box.height) if box.width < box.height else box
        return [each.text for each in self.elements(scene) if each.text and box.contains(each.box.centre)]

    def is_exact(self, control: Element, scene: Scene) -> bool:
        """Whether its value comes from its program, and not from pixels."""
        return any(n.value is not None and n.box.share_inside(control.box) > 0.5 for n in scene.nodes)

    def is_new(self, element: Element, earlier: Scene) -> bool:
        return not any(
            each.text == element.text and each.box.intersection(element.box)
            for each in self.elements(earlier)
        )

    def gained(self, before: Scene, after: Scene) -> tuple[str, ...]:
        return tuple(each.text for each in self.elements(after) if each.text and self.is_new(each, before))

    def words(self, element: Element, scene: Scene) -> str | None:
        """Words that a step which no one sees would find it by."""
        words = describe(element, scene, self._offline)
        return words if words and self._found(words, scene) else None

    def _found(self, words: str, scene: Scene) -> Candidate | None:
        return judged(
            Wanted(words), self._offline.find(words, scene), scene, self._offline.read(scene)
        ).target

    def _by_label(self, button: Element, scene: Scene) -> str | None:
        """A button that opens a list shows its value, which may be another next time."""
        for name in (each for each in (button.label, button.name) if each and each != button.text):
            words = f"the {name if name.isalpha() else quoted(name)} button"
            if (found := self._found(words, scene)) and is_answer_for(found, button):
                return words
        return None

    def aimed(self, step: Step, element: Element | None, scene: Scene, problem: str = "") -> Worded:
        words, label = element and self.words(element, scene), label_of(element) if element else ""
        if element and element.role is Role.BUTTON and step.verb == "choose":
            words = self._by_label(element, scene) or words
        return Worded(replace(step, target=words or label or "?"), problem if words else _NO_WORDS, label)


def label_of(element: Element) -> str:
    written = (element.label, element.name, element.placeholder)
    own = written if element.role in INPUTS else (element.text, *written)
    return next(filter(None, own), "").rstrip(".… :")
