"""One sentence, with no joint left in it, against the forms of a table.

A form's `do` is a verb, or one of these:
`step`         what stands in `{step}`, which the other words only wrap, as "please" does
`place`        the same, for a step whose target lies in `{place}`
`remark`       the same, after words that ask for nothing
`description`  no form, but the description of something to click
`label`        a click on exactly these words
`refuse`       a refusal, whose `why` is one of `refusals.py`
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from pointsay.actions.cla import MAX_MILLISECONDS, MAX_TEXT
from pointsay.actions.keys import parse_chord
from pointsay.errors import BadInput
from pointsay.grounding.result import checked_description
from pointsay.language import slots
from pointsay.language.patterns import Capture, Effort, Sequence, matches
from pointsay.language.refusals import reason
from pointsay.language.step import DEFAULT_NOTCHES, MAX_NOTCHES, MAX_PRESSES, Step, Verb, quoted
from pointsay.language.table import Form, Table, mentions_secret
from pointsay.language.tokens import Words, written

MAX_NESTING = 12
MAX_CLICKS = 20

_SHORTCUT_KEY = "command" if sys.platform == "darwin" else "ctrl"
_CLICKS: tuple[Verb, ...] = ("click", "double-click", "triple-click", "right-click", "middle-click")
_POINTED: tuple[Verb, ...] = (
    *_CLICKS,
    "hover",
    "type",
    "clear",
    "tick",
    "untick",
    "choose",
    "set",
    "select",
    "open",
)
_POINTED += ("read", "wait for", "expect", "scroll to")


@dataclass(frozen=True)
class Reading:
    """What a sentence was taken for: steps, or a problem."""

    steps: tuple[Step, ...] = ()
    problem: str = ""
    label: str = ""
    command: bool = False
    described: bool = False  # it is all one description
    lead: Words = ()  # the verb, which "and Town to York" leaves out
    loose: int = 0  # how many of its words are not the table's own
    open_ended: bool = False  # it ends in a value without quotes


@dataclass(frozen=True)
class _Match:
    fields: dict[str, Any]
    captures: tuple[Capture, ...]


class FormReader:
    def __init__(self, table: Table, effort: Effort) -> None:
        self.table = table
        self._effort = effort
        self._read: dict[Words, Reading | None] = {}
        self._depth = 0

    def read(self, words: Words) -> Reading | None:
        """By the first form that fits."""
        self._effort.spend(20 + len(words))
        if words not in self._read:
            if self._depth == MAX_NESTING:
                return Reading(problem=reason("involved"))
            self._depth += 1
            readings = (self._by_pattern(*each, words) for each in _possible(self.table.forms, words))
            self._read[words] = next((reading for reading in readings if reading), None)
            self._depth -= 1
        return self._read[words]

    def describing(self, words: Words) -> Reading:
        """The words as something to click, unless they hold more than that."""
        step = Step("click", checked_description(written(words)))
        label = step.target if self.table.holds("and", words) and could_be_label(words) else ""
        return Reading((step,), self._leftover(words), label, described=True, loose=len(words))

    def _by_pattern(self, form: Form, pattern: Sequence, words: Words) -> Reading | None:
        found = self._matches(pattern, words)
        if not found:
            return None
        ranked = sorted(((self._cost(each, words), -at) for at, each in enumerate(found)))
        best = found[-ranked[0][1]]
        loose = sum(end - start for _, start, end in best.captures)
        tied = [found[-at].fields for cost, at in ranked if cost == ranked[0][0]]
        if len({repr((each.get("text"), each.get("values"))) for each in tied}) > 1:
            return Reading(problem=reason("quotes"), loose=loose)
        if "step" in best.fields and form.do != "refuse":
            return self._wrapped(form, best, words)
        match form.do:
            case "refuse":
                return Reading(problem=_why(form, best), command=form.command, loose=loose)
            case "description":
                return self.describing(words)
            case "label":
                return self._label(best, words)
        return self._verb(form, best, words, loose)

    def _matches(self, pattern: Sequence, words: Words) -> list[_Match]:
        found = []
        for captures in matches(pattern, words, self._effort):
            fields: dict[str, Any] = {}
            # A step within a step costs the most to read, so it waits until the rest has fitted.
            for slot, start, end in sorted(
                captures, key=lambda capture: capture[0].type in ("step", "command")
            ):
                part = words[start:end]
                self._effort.spend(len(part))
                value: object
                if slot.type in ("step", "command"):
                    inner = self.read(part)
                    value = (
                        inner
                        if inner and not inner.described and (inner.command or slot.type == "step")
                        else None
                    )
                else:
                    value = slots.READERS[slot.type](part, self.table)
                kind = self.table.kind_of(part) if value is not None and (slot.only or slot.never) else ""
                if value is None or kind in slot.never or (slot.only and kind not in slot.only):
                    break
                fields[slot.field] = value
            else:
                found.append(_Match(fields, captures))
        return found

    def _cost(self, found: _Match, words: Words) -> tuple[int, int]:
        """Which "in" ends the value? The fewer words in slots, and the plainer each slot, the better."""
        loose = doubt = 0
        for slot, start, end in found.captures:
            part = words[start:end]
            loose += len(part)
            if slot.type in slots.VALUES:
                doubt += self.table.holds("relation", part) - (slots.literal(part, self.table) is not None)
            elif slot.type in slots.DESCRIPTIONS and found.fields.keys() & {"text", "values"}:
                kind = self.table.kind_of(part)
                doubt += self.table.holds("relation", part) and not self.table.holds("area", part)
                doubt -= bool(kind) and kind != "area"
        return loose, doubt

    def _leftover(self, words: Words) -> str:
        """Why these words are more than a description or a value, if they are."""
        for form, pattern in _possible(self.table.leftovers, words):
            if found := self._matches(pattern, words):
                return _why(form, found[0]) if form.do == "refuse" else ""
        return ""

    def _wrapped(self, form: Form, found: _Match, words: Words) -> Reading | None:
        inner: Reading = found.fields["step"]
        start, end = next((start, end) for slot, start, end in found.captures if slot.field == "step")
        inner = replace(inner, loose=inner.loose + sum(b - a for _, a, b in found.captures) - (end - start))
        if inner.problem:
            return inner
        if inner.open_ended and end < len(words) and "after_value" in form.given:
            if form.given["after_value"] == "keep":
                return None
            if inner.steps[-1].verb == "type":
                return Reading(problem=reason("quotes"), loose=inner.loose)
        if form.do == "place":
            return self._placed(inner, found, words)
        if form.do == "remark":
            if len(inner.steps) == 1 and inner.steps[0].verb in ("click", "select", "open"):
                step = Step("click", checked_description(written(words)))  # the remark may say which one
                return Reading((step,), described=True, loose=len(words))
            if not form.given.get("reason"):
                return None
        if "keys" in found.fields:
            if any(
                step.verb not in (*_CLICKS, "hover", "drag", "scroll", "select") or step.values
                for step in inner.steps
            ):
                return Reading(problem=reason("held"), loose=inner.loose)
            steps = (
                replace(
                    step,
                    verb="click" if step.verb == "select" else step.verb,
                    keys=found.fields["keys"] + step.keys,
                )
                for step in inner.steps
            )
            return replace(inner, steps=tuple(steps), label="", lead=())
        return inner

    def _placed(self, inner: Reading, found: _Match, words: Words) -> Reading:
        _, start, end = next(capture for capture in found.captures if capture[0].field == "place")
        _, step_start, step_end = next(capture for capture in found.captures if capture[0].field == "step")
        place = " ".join(written(words[:end] if step_start else words[step_end:]).split())
        place = place[0].lower() + place[1:]
        steps = []
        for step in inner.steps:
            if step.verb == "scroll" and not step.target:
                steps.append(replace(step, target=found.fields["place"]))
            elif step.verb == "choose" and not step.target and len(step.values) == 1:
                steps.append(Step("select", f"{quoted(step.values[0])} {place}"))
            elif step.verb in _POINTED and step.target:
                steps.append(replace(step, target=f"{step.target} {place}"))
            else:
                return Reading(problem=reason("place"), loose=inner.loose)
        return replace(inner, steps=tuple(steps), problem=self._leftover(words[start:end]), label="", lead=())

    def _label(self, found: _Match, words: Words) -> Reading | None:
        end = next((end for slot, _, end in found.captures if slot.field == "label"), len(words))
        if not could_be_label(words[:end]) or self.table.kind_of(words[:end]):
            return None
        target = " ".join(f"{quoted(written(words[:end]).rstrip('.'))} {written(words[end:])}".split())
        return Reading((Step("click", target),), described=True, loose=len(words))

    def _verb(self, form: Form, found: _Match, words: Words, loose: int) -> Reading:
        parts = {slot.field: words[start:end] for slot, start, end in found.captures}
        for slot, start, end in found.captures:
            checked = slot.type in slots.DESCRIPTIONS or slot.type in slots.VALUES or slot.field == "purpose"
            if checked and (problem := self._leftover(words[start:end])):
                return Reading(problem=problem, command=form.command, loose=loose)
        try:
            steps = self._steps(cast(Verb, form.do), form.given | found.fields, parts)
        except BadInput as error:
            return Reading(problem=str(error), command=form.command, loose=loose)
        last, _, end = found.captures[-1] if found.captures else (None, 0, 0)
        open_ended = bool(last and last.field == "text" and last.type in slots.VALUES and end == len(words))
        label = ""
        if not form.command and could_be_label(words) and not any(step.secret for step in steps):
            label = " ".join(written(words).split())
        return Reading(
            steps,
            label=label,
            command=form.command,
            lead=words[: found.captures[0][1]] if found.captures else (),
            loose=loose,
            open_ended=open_ended and slots.quoted(words[-1:], self.table) is None,
        )

    def _steps(self, verb: Verb, fields: dict[str, Any], parts: dict[str, Words]) -> tuple[Step, ...]:
        times, then_press = fields.get("times", 1), fields.get("then_press")
        if not 1 <= times <= MAX_CLICKS:
            raise BadInput(f"Click from 1 to {MAX_CLICKS} times in one step.")
        step = _checked(_step(verb, fields))
        if (
            verb in ("type", "set")
            and "{" not in step.text
            and self._is_secret_field(parts.get("target", ()))
        ):
            # A flow may hold `type "…" into the PIN box`, and may not hold a secret: the field decides then.
            as_in_flows = (
                verb == "type"
                and slots.quoted(parts.get("text", ())[:1] or parts["target"], self.table) is not None
            )
            step = replace(step, verb="type", secret=step.secret or not as_in_flows)
        targets = self._targets(verb, parts["target"], fields) if "target" in parts else [step.target]
        steps = tuple(replace(step, target=target) for target in targets) * times
        return (*steps, Step("press", keys=(then_press,))) if then_press else steps

    def _is_secret_field(self, target: Words) -> bool:
        """As "the new password box" is, and "Token expiry" is not."""
        ends = (self.table.end_of("secret", target, at) for at in range(len(target)))
        return any(
            end
            and (
                end == len(target)
                or self.table.end_of("field", target, end)
                or self.table.end_of("relation", target, end)
            )
            for end in ends
        ) or (len(target) == 1 and mentions_secret(target[0].text))

    def _targets(self, verb: Verb, words: Words, fields: dict[str, Any]) -> list[str]:
        """Each thing in "tick A, B and C". Ticking one box twice does no harm, so there a lone "and" is enough."""
        items = slots.listed(words, self.table)
        whole = [" ".join(written(words).split())]
        if (
            len(items) == 1
            or verb not in (*_CLICKS, "tick", "untick", "clear", "select")
            or "values" in fields
        ):
            return whole
        if self.table.holds("between", words):
            return whole
        several = fields.get("several") or all(slots.quoted(item, self.table) is not None for item in items)
        articles = [bool(self.table.end_of("article", item)) for item in items]
        if verb in ("tick", "untick", "clear"):
            one_control = (
                self.table.kind_of(items[-1]) and not any(articles[1:]) and not self.table.kind_of(items[0])
            )
            labels = not any(item[0].text[0].islower() for item in items[1:]) or words[0].text[0].islower()
            several = (
                several
                or all(articles)
                or (labels and not one_control and words[-len(items[-1]) - 1].key != ",")
            )
        else:
            several = several or (
                all(articles)
                and all(self.table.kind_of(item) and not self.table.holds("relation", item) for item in items)
            )
        plain = slots.is_plain_list(words, self.table) and not self.table.kind_of(items[-1])
        if not (several or plain):
            return whole
        # A place after the last item is the place of them all.
        last = items[-1]
        at = next(
            (at for at in range(1, len(last) - 1) if self.table.end_of("place_relation", last, at)), len(last)
        )
        place = (
            ""
            if any(self.table.holds("place_relation", item[1:]) for item in items[:-1])
            else written(last[at:])
        )
        return [
            *(" ".join(f"{written(item)} {place}".split()) for item in items[:-1]),
            " ".join(written(last).split()),
        ]


def _possible(forms: list[Form], words: Words) -> Iterator[tuple[Form, Sequence]]:
    keys = {token.key for token in words}
    return (
        (form, each.sequence) for form in forms for each in form.patterns if each.may_fit(words[0].key, keys)
    )


def could_be_label(words: Words) -> bool:
    return len(words) <= slots.MAX_LABEL_WORDS and all(token.key and "{" not in token.text for token in words)


def _why(form: Form, found: _Match) -> str:
    if "unknown_keys" in found.fields:
        try:
            parse_chord(found.fields["unknown_keys"])
        except BadInput as error:
            return str(error)
    return reason(form.given["why"])


def _step(verb: Verb, fields: dict[str, Any]) -> Step:
    given = {name: value for name, value in fields.items() if name in Step.__dataclass_fields__}
    if verb == "scroll":
        given.setdefault("count", DEFAULT_NOTCHES)
    if "range" in fields:
        given["target"], given["destination"] = re.split("[:-]", fields["range"])
    if "shortcut" in fields:
        given["keys"] = (_SHORTCUT_KEY, fields["shortcut"])
    if isinstance(given.get("values"), str):
        given["values"] = (given["values"],)
    if "first" in fields:
        given["values"] = (fields["first"], *given["values"])
    return Step(verb, **given)


def _checked(step: Step) -> Step:
    for words in (step.target, step.destination, step.until, step.next_page, *step.values):
        if words:
            checked_description(words)
    if "" in step.values:
        raise BadInput('An option or a menu item cannot be empty. Write: choose "Germany" in Country')
    if len(step.text) > MAX_TEXT:
        raise BadInput(f"The text is longer than {MAX_TEXT:,} characters. Type it in parts.")
    what, most = ("Scroll", MAX_NOTCHES) if step.verb == "scroll" else ("Press a key", MAX_PRESSES)
    if not 1 <= step.count <= most:
        raise BadInput(f"{what} from 1 to {most} times in one step.")
    if not 0 <= step.seconds * 1000 <= MAX_MILLISECONDS:
        raise BadInput('A wait lasts from 0 seconds to an hour, as in "wait 2s".')
    return step
