"""The gestures that give a control its value, as one step: `type`, `choose`, `set` or `tick`."""

import sys
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from pointsay.control.secrets import names_a_secret
from pointsay.language.step import Step
from pointsay.perception.elements import INPUTS, TEXT_INPUTS, TOGGLES, Element, Role, State
from pointsay.recording.gestures import UNKNOWN, Gesture
from pointsay.recording.screens import Screens, Worded, label_of
from pointsay.runner.restyling import Likeness, is_completed, likeness, plain
from pointsay.screen.comparing import changed_content
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import open_menus

_CARET_KEYS = frozenset({"backspace", "delete", "left", "right", "home", "end"})
_LIST_KEYS = frozenset({"up", "down", "pageup", "pagedown"})
_EDITING_LETTERS = frozenset("avxz")
_COMMAND = "win" if sys.platform == "darwin" else "ctrl"
_ECHOED = 80  # percent of likeness
_SHORTEST_SECRET = 4
_BORDER = 3  # pixels of a field, which change with the focus
_WHICH = "Which option?"
_FROM_PIXELS = "This text was read from the screen, and may be misread."


class Entering:
    """Each method takes the gestures that it words off the front of `left`. Calls block."""

    def __init__(self, left: list[Gesture], screens: Screens) -> None:
        self._left, self._screens = left, screens

    def after_click(self, click: Gesture, control: Element) -> Worded | None:
        """None if what follows gives `control` no value."""
        taken = self._run_on(control, click.before, self._left)
        if not taken:
            return self.unheard_password(click)
        is_picked = taken[-1].kind == "click" and self._picked(control, click.before, taken[-1])
        if control.role not in INPUTS and not is_picked:
            return None
        del self._left[: len(taken)]
        return self._entered(control, click.before, taken)

    def by_keyboard(self, first: Gesture) -> Worded | None:
        """Keys that follow no click went to the control that they changed, if that has a name to go by."""
        if not (first.kind == "type" or _edits(first)):
            return None
        if toggled := self._toggled(first):
            return toggled
        control = self._receiver(first)
        if not (control and label_of(control) and self._screens.words(control, first.before)):
            return None
        taken = self._run_on(control, first.before, [first, *self._left])
        del self._left[: len(taken) - 1]
        return self._entered(control, first.before, taken)

    def into_whatever(self, typing: Gesture) -> Worded:
        """Text for whatever has the keyboard. A password is one step, with any corrections."""
        run = [typing]
        for gesture in self._left:
            if not (
                gesture.kind == "type" or (gesture.kind == "press" and gesture.first.name in _CARET_KEYS)
            ):
                break
            run.append(gesture)
        text, later = "".join(each.text for each in run), self._left[len(run) - 1 : len(run)]
        parts = [each for each in run if each.text]
        if len(text) >= _SHORTEST_SECRET and not any(
            self._is_echoed(each.text, each.before, run[-1].after, later) for each in parts
        ):
            del self._left[: len(run) - 1]
            return Worded(Step("type", text=text, secret=True))
        shown = self._screens.gained(typing.before, typing.after)
        if self._left and _is_tab(self._left[0]):  # which may complete it
            shown += self._screens.gained(typing.before, self._left[0].after)
        problem = "Some of these letters could not be heard. Put them in." * (UNKNOWN in typing.text)
        return Worded(Step("type", text=typing.text), problem, shown=shown)

    def unheard_password(self, gesture: Gesture) -> Worded | None:
        """macOS tells no one of the keys that go to a password field, and a browser may fill one by itself."""
        before, after = gesture.before, gesture.after
        if before.windows != after.windows or any(each.kind == "type" for each in self._left[:1]):
            return None
        for field in self._changed(before, after):
            same = self._screens.same(field, after)
            if same and same.role is Role.PASSWORD and label_of(same) == label_of(field):
                return self._screens.aimed(Step("type", text=label_of(field), secret=True), field, before)
        return None

    def _run_on(self, control: Element, scene: Scene, gestures: Sequence[Gesture]) -> list[Gesture]:
        """Those of `gestures`, from the first, that work `control`."""
        taken: list[Gesture] = []
        for gesture in gestures:
            if gesture.kind == "type" or _edits(gesture) or _breaks_line(gesture, control):
                taken.append(gesture)
            elif self._settles(control, scene, gesture):
                return [*taken, gesture]
            elif self._is_within(control, scene, gesture):
                taken.append(gesture)
            else:
                break
        return taken

    def _settles(self, control: Element, scene: Scene, gesture: Gesture) -> bool:
        """Whether it picks from a list, or closes one."""
        closes_popup = _has_popup(scene, gesture.before) and not _has_popup(scene, gesture.after)
        if gesture.kind == "click":
            return (closes_popup and gesture.is_in_popup) or bool(self._picked(control, scene, gesture))
        if gesture.kind != "press" or gesture.first.held or gesture.first.name not in ("enter", "esc"):
            return False
        was, now = (self._screens.value(control, each) for each in (gesture.before, gesture.after))
        if control.role is Role.DROPDOWN:
            return closes_popup or bool(now and now != was)
        return bool(now) and (closes_popup or (bool(was) and len(was or "") < len(now or "") - 1))

    def _is_within(self, control: Element, scene: Scene, gesture: Gesture) -> bool:
        """Whether it is a click or drag in the control, or in what that has opened."""
        if gesture.kind not in ("click", "drag") or gesture.first.name != "left":
            return False
        if gesture.is_in_popup:
            return control.role in INPUTS
        if control.role in TEXT_INPUTS:
            return control.box.contains(scene.frame.to_image(gesture.first.point))
        there = self._screens.at(gesture.before, gesture.first.point)
        is_part = (
            there and there.role in (Role.FIELD, Role.SCROLL_BAR) and not self._screens.same(there, scene)
        )
        return bool(is_part and there and there.box.intersection(control.box.grown(2 * control.box.height)))

    def _option(self, scene: Scene, click: Gesture) -> Element | None:
        """What was clicked, if that has come up since `scene`."""
        screens, point = self._screens, click.first.point
        option = screens.at(click.before, point)
        if option and option.role in INPUTS:  # the tree still has the controls under a page's list
            here = click.before.frame.to_image(point)
            over = (
                e for e in screens.elements(click.before) if e.text and e.box.grown(_BORDER).contains(here)
            )
            option = next((e for e in over if e.role not in INPUTS and screens.is_new(e, scene)), option)
            if option.role in INPUTS and option.text and screens.is_new(option, click.after):
                option = replace(option, role=Role.ITEM)  # a list of one option looks like a field, but goes
        if not (
            option and option.text
        ):  # after scrolling, the tree may name the option that was there before
            named = option if option and label_of(option) else screens.on_row(click.before, point)
            option = screens.on_row(click.before, point, since=scene) or named
        is_listed = (
            option and option.role not in INPUTS and (click.is_in_popup or screens.is_new(option, scene))
        )
        return option if is_listed else None

    def _all_picked(self, control: Element, scene: Scene, click: Gesture, first: str) -> tuple[str, ...]:
        """A list that takes several values stays open, and each click turns one on or off."""
        screens, option = self._screens, self._option(scene, click)
        if not option or control.box.contains(option.box.centre) or screens.is_new(option, click.after):
            return (first,)
        held = f" {plain(screens.value(control, scene) or '')} ".replace(",", " ")
        listed = (each for each in screens.elements(click.before) if screens.is_new(each, scene))
        values = [label for each in listed if (label := label_of(each)) and f" {plain(label)} " in held]
        values = list(dict.fromkeys([*values, first]))
        while self._left and not screens.is_new(option, (following := self._left[0]).before):
            is_click = following.kind == "click"
            if (following.first.name == "esc" or is_click) and screens.is_new(option, following.after):
                if not (is_click and screens.at(following.before, following.first.point)):
                    del self._left[0]  # it only closed the list
                break
            other = self._option(scene, following) if is_click else None
            if not other or abs(other.box.left - option.box.left) > 3 * option.box.height:  # not of this list
                break
            label = label_of(other)
            values = [each for each in values if each != label] if label in values else [*values, label]
            del self._left[0]
        return tuple(values)

    def _picked(self, control: Element, scene: Scene, click: Gesture) -> str:
        """The option that `click` took from a list that `control` opened, if the control then shows it."""
        screens, option = self._screens, self._option(scene, click)
        if not option:
            return ""
        inside = screens.texts_in(control, click.after)
        label, shown = label_of(option), [screens.value(control, click.after) or "", *inside]
        is_shown = any(fuzz.ratio(plain(label), plain(each)) >= _ECHOED for each in shown)
        if control.role is Role.DROPDOWN:  # it may show a long option cut short, or as one of several
            is_shown = is_shown or any(_overlap(label, each) for each in shown if each != control.text)
            return label * (is_shown or (click.is_in_popup and not label.isdigit()))
        is_below = option.box.left < control.box.right and control.box.left < option.box.right
        return label * (is_shown and is_below and not control.box.contains(option.box.centre))

    def _entered(self, control: Element, scene: Scene, taken: list[Gesture]) -> Worded:
        screens, last = self._screens, taken[-1]
        picked = self._picked(control, scene, last) if last.kind == "click" else ""
        shown = screens.value(control, last.after)
        is_typed = any(each.kind == "type" for each in taken)
        is_editable = any("editable" in n.states and control.box.contains(n.box.centre) for n in scene.nodes)
        if picked and not is_secret(control):
            values = self._all_picked(control, scene, last, picked)
            return screens.aimed(
                Step("choose", values=values or ("?",)), control, scene, "" if values else _WHICH
            )
        if last.is_in_popup and shown and not is_secret(control):  # a calendar
            return screens.aimed(Step("set", text=shown), control, scene)
        if control.role is Role.DROPDOWN and not (is_editable and is_typed):
            problem, text = "" if shown else _WHICH, "".join(each.text for each in taken)
            if text and likeness(text, shown or "", from_pixels=True) is not Likeness.DIFFERENT:
                return screens.aimed(Step("set", text=text), control, scene)  # it may only look like one
            return screens.aimed(Step("choose", values=(shown or "?",)), control, scene, problem)
        return self._typed(control, scene, taken)

    def _typed(self, field: Element, scene: Scene, taken: list[Gesture]) -> Worded:
        screens, after = self._screens, taken[-1].after
        text = "".join("\n" * each.count if _breaks_line(each, field) else each.text for each in taken)
        same, shown = screens.same(field, after), screens.value(field, after) or ""
        is_hidden = len(text) >= _SHORTEST_SECRET and not (
            _overlap(text, shown)
            or _is_edited(taken, field)
            or self._is_echoed(text, scene, after, self._left[:1])
        )
        if is_secret(field) or (same and same.role is Role.PASSWORD) or is_hidden:
            return screens.aimed(Step("type", text=text or label_of(field), secret=True), field, scene)
        if self._left and _is_tab(self._left[0]):  # which may complete it
            completed = screens.value(field, self._left[0].after) or ""
            shown, after = (completed, self._left[0].after) if len(completed) > len(shown) else (shown, after)
        is_exact, problem = screens.is_exact(field, after), ""
        has_more = len(plain(shown)) - len(plain(text)) > (0 if is_exact else 1)  # a caret reads as a letter
        is_joined = bool(screens.value(field, scene)) and plain(text) in plain(shown)
        is_grown = has_more and (is_joined or is_completed(text, shown))
        if _is_edited(taken, field) or (is_grown and likeness(text, shown) is Likeness.DIFFERENT):
            text, problem = shown, "" if is_exact else _FROM_PIXELS
        return screens.aimed(Step("type", text=text) if text else Step("clear"), field, scene, problem)

    def _is_echoed(self, text: str, before: Scene, after: Scene, later: Sequence[Gesture]) -> bool:
        """Text that does not show where it went, as at a terminal's prompt, may be a password."""
        screens = self._screens
        if any(_overlap(text, each) for each in screens.gained(before, after)):
            return True
        texts = [each.text for each in screens.elements(after)]  # it may have replaced the very same
        texts += [new for each in later for new in screens.gained(before, each.after)]  # or be shown late
        return any(likeness(text, each) is not Likeness.DIFFERENT for each in texts)

    def _toggled(self, key: Gesture) -> Worded | None:
        if key.text != " " and key.first.name not in ("left", "right", "up", "down"):
            return None
        for toggle in (each for each in self._screens.elements(key.before) if each.role in TOGGLES):
            same, was_on = self._screens.same(toggle, key.after), State.CHECKED in toggle.states
            if (
                same
                and (State.CHECKED in same.states) != was_on
                and not (was_on and toggle.role is Role.RADIO)
            ):
                return self._screens.aimed(Step("untick" if was_on else "tick"), toggle, key.before)
        return None

    def _receiver(self, first: Gesture) -> Element | None:
        changed = self._changed(first.before, first.after)
        if len(changed) > 1 and first.text:  # a quick typist's last field was still being painted
            values = {each: self._screens.value(each, first.after) or "" for each in changed}
            changed = [each for each in changed if _overlap(first.text, values[each])]
        elif not changed and not first.text:  # the keys only moved the caret, or selected
            inputs = (each for each in self._screens.elements(first.after) if each.role in INPUTS)
            return next(
                (self._screens.same(e, first.before) for e in inputs if State.FOCUSED in e.states), None
            )
        return changed[0] if len(changed) == 1 else None

    def _changed(self, before: Scene, after: Scene) -> list[Element]:
        inputs = [each for each in self._screens.elements(before) if each.role in INPUTS]
        inputs = [each for each in inputs if min(each.box.width, each.box.height) > 2 * _BORDER]
        return [
            each for each in inputs if changed_content(before.frame, after.frame, each.box.grown(-_BORDER))
        ]


def joined(steps: list[Worded], targeted: Worded) -> list[Worded]:
    """`steps` and then `targeted`, less what that makes needless: Tabs to it, and an earlier try at its field."""
    if not targeted.step.target:
        return [*steps, targeted]
    kept = list(steps)
    while kept and kept[-1].step.keys in (("tab",), ("shift", "tab")):
        kept.pop()
    if kept and kept[-1].step.verb == "type" and not kept[-1].step.target:  # Tab may be what enters that text
        kept = list(steps)
    for at, earlier in reversed(list(enumerate(kept))):
        if earlier.step.verb not in ("type", "clear") or not earlier.step.target:
            break
        if earlier.step.target == targeted.step.target and targeted.step.verb in ("type", "clear"):
            del kept[at]
            break
    return [*kept, targeted]


def _edits(gesture: Gesture) -> bool:
    key, held = gesture.first.name, set(gesture.first.held)
    is_editing = (key in _CARET_KEYS and held <= {"shift", "ctrl", _COMMAND}) or (
        key in _EDITING_LETTERS and held == {_COMMAND}
    )
    return gesture.kind == "press" and (is_editing or (key in _LIST_KEYS and held <= {"alt"}))


def _is_edited(taken: Sequence[Gesture], field: Element) -> bool:
    """Keys before the first letter only clear the field. Any later edit is known by its result alone."""
    first = next((at for at, each in enumerate(taken) if each.text), None)
    if first is None or any(
        UNKNOWN in each.text or (each.kind, each.first.name) == ("press", "v") for each in taken
    ):
        return True
    return any(each.kind != "type" and not _breaks_line(each, field) for each in taken[first:])


def _breaks_line(gesture: Gesture, control: Element) -> bool:
    return control.role is Role.TEXT_AREA and (gesture.first.name, gesture.first.held) == ("enter", ())


def _is_tab(gesture: Gesture) -> bool:
    return (gesture.first.name, gesture.first.held) == ("tab", ())


def _has_popup(start: Scene, now: Scene) -> bool:
    return bool(
        {each.box for each in open_menus(now.windows)} - {each.box for each in open_menus(start.windows)}
    )


def _overlap(one: str, other: str) -> bool:
    """Whether either is a part of the other, as far as pixels tell."""
    one, other = plain(one), plain(other)
    is_enough = min(len(one), len(other)) >= min(_SHORTEST_SECRET, len(one)) > 0
    return is_enough and fuzz.partial_ratio(one, other) >= _ECHOED


def is_secret(field: Element) -> bool:
    return field.role is Role.PASSWORD or names_a_secret(f"{field.label} {field.name} {field.placeholder}")
