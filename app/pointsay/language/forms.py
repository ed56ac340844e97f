"""One sentence against the forms of a table.

A form's `do` is a verb, or one of these:
`step`         what stands in `{step}`, which the other words only wrap, as "please" does
`place`        the same, for a step whose target lies in `{place}`
`remark`       the same, after words that ask for nothing
`description`  no form, but the description of something to click. With `is_step = true`, steps may follow it
`label`        a click on exactly these words
`refuse`       a refusal, whose `why` is one of `refusals.py`

`command = true` says that its verb begins no label, so that it is a step wherever it stands; `label = true` lets
the whole sentence be a label all the same. `joins = true` keeps the sentence from being cut at its "and".
`after_value` says what closing words mean after text without quotes: `keep` them in the text, or `ask` for quotes.
A remark with `reason = true` may be left out. `building.py` has the keys that fill a step.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

from pointsay.actions.keys import parse_chord
from pointsay.errors import BadInput
from pointsay.grounding.result import checked_description
from pointsay.language import slots
from pointsay.language.building import CLICKS, built
from pointsay.language.patterns import Capture, Effort, Sequence, matches
from pointsay.language.refusals import reason
from pointsay.language.step import Step, Verb, quoted
from pointsay.language.table import Form, Table
from pointsay.language.tokens import Words, written

MAX_NESTING = 12

_UNPLACED: tuple[Verb, ...] = ("menu", "drag", "select range", "switch to", "launch", "close", "save table")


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
    joins: bool = False  # it is one step, though it reads as two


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

    def continuation(self, words: Words, after: Verb) -> Reading | None:
        """By the forms that are steps only after a step with this verb."""
        forms = [form for form in self.table.continuations if after in form.given["after"]]
        # A capital shows a label, as in "View, then Enter Full Screen".
        forms = [form for form in forms if form.command or not words[0].text.istitle()]
        readings = (self._by_pattern(*each, words) for each in _possible(forms, words))
        return next((reading for reading in readings if reading), None)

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
                return replace(self.describing(words), described=not form.given.get("is_step"))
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
                if self.table.holds("relation", part):
                    doubt += not any(self.table.holds(kind, part) for kind in ("area", "window", "part"))
                else:
                    doubt -= self.table.kind_of(part) not in ("", "area", "window", "part")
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
                return Reading((step,), described=not form.given.get("reason"), loose=len(words))
            if not form.given.get("reason"):
                return None
        if "keys" in found.fields:
            if any(
                step.verb not in (*CLICKS, "hover", "drag", "scroll", "select", "press") or step.values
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
            elif step.verb == "menu" and not step.target:
                first, *rest = step.values
                steps.append(Step("click", f"{quoted(first)} {place}"))
                steps.append(
                    replace(step, values=tuple(rest)) if rest[1:] else Step("click", quoted(rest[0]))
                )
            elif step.target and step.verb not in _UNPLACED:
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
            steps = built(cast(Verb, form.do), form.given | found.fields, parts, self.table)
        except BadInput as error:
            return Reading(problem=str(error), command=form.command, loose=loose)
        last, _, end = found.captures[-1] if found.captures else (None, 0, 0)
        open_ended = bool(last and last.field == "text" and last.type in slots.VALUES and end == len(words))
        label = ""
        if (
            form.given.get("label", not form.command)
            and could_be_label(words)
            and not any(step.secret for step in steps)
        ):
            label = " ".join(written(words).split())
        elif form.do == "click" and steps[0] != steps[-1] and could_be_label(parts["target"]):
            label = " ".join(written(parts["target"]).split())  # Smith, Jones and Co
        return Reading(
            steps,
            label=label,
            command=form.command,
            lead=words[: found.captures[0][1]] if found.captures else (),
            loose=loose,
            joins=form.given.get("joins", False),
            open_ended=open_ended and slots.quoted(words[-1:], self.table) is None,
        )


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
