"""A line to steps. It is taken whole or refused; what fits no form is the description of something to click."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pointsay.actions.cla import MAX_TEXT
from pointsay.actions.keys import MODIFIERS
from pointsay.errors import BadInput
from pointsay.grounding.result import MAX_DESCRIPTION, checked_description
from pointsay.language.forms import FormReader, Reading, could_be_label
from pointsay.language.kinds import understood
from pointsay.language.patterns import Effort
from pointsay.language.refusals import reason
from pointsay.language.step import MAX_NOTCHES, Step
from pointsay.language.table import Table, mentions_secret, tables
from pointsay.language.tokens import Words, outside_quotes, tokenize, written

__all__ = [
    "GONE",
    "MAX_NOTCHES",
    "SHOWS",
    "Clause",
    "outside_quotes",
    "parse_line",
]

MAX_LINE = MAX_TEXT + 5 * MAX_DESCRIPTION
MAX_SENTENCE_TOKENS = 500

# Regular expressions for what follows the X of "X shows" and "X is gone", for the conditions of flows.
SHOWS = "(?:" + "|".join(sorted(tables()[0].phrases["shows"], key=len, reverse=True)) + ")"
GONE = "(?:" + "|".join(sorted(tables()[0].phrases["gone"], key=len, reverse=True)) + ")"


@dataclass(frozen=True)
class Clause:
    """One part of a line. If a control shows whose label is exactly `label`, that is meant, and not `steps`.

    "Enable sounds" may be a checkbox's label, and then asks for a tick in it, not for a click on it.
    """

    words: str = field(repr=False)  # as they were written, so they may hold a secret
    steps: tuple[Step, ...]
    label: str = ""


_Part = tuple[Words, Reading]
_SWITCHING = {"tick", "untick"}


def parse_line(line: str) -> tuple[Clause, ...]:
    """Raises `BadInput` unless every word is taken up. Its message quotes no text that was to be typed."""
    if len(line) > MAX_LINE:
        raise BadInput(f"The line is longer than {MAX_LINE:,} characters. Split it into smaller steps.")
    if not line.strip():
        raise BadInput("The step is empty. Say what to do, such as: click Save")
    effort = Effort()
    readers = [FormReader(table, effort) for table in tables()]
    clauses: list[Clause] = []
    previous: Reading | None = None
    for sentence in _sentences(tokenize(line)):
        reader, parts = _parts(sentence, readers, previous)
        for words, previous in parts:
            before = clauses[-1].steps[-1] if clauses else Step("wait")
            clause = None if previous.problem else _clause(words, previous, before, reader.table)
            if clause is None:
                raise _refusal(previous.problem or reason("pronoun"), clauses, line)
            clauses.append(clause)
    return tuple(clauses)


def _sentences(words: Words) -> Iterator[Words]:
    """The parts between one "then" and the next, in any language."""
    start = at = 0
    while at < len(words):
        end = max(table.end_of("then", words, at) for table in tables())
        # "Then" with a capital and no stop before it belongs to a label.
        if end and start < at and end < len(words) and not words[at].text.istitle():
            yield words[start:at]
            start = end
        at = max(end, at + 1)
    yield words[start:]


def _parts(
    sentence: Words, readers: list[FormReader], previous: Reading | None
) -> tuple[FormReader, list[_Part]]:
    """By the table that knows the most of its words."""
    if len(sentence) > MAX_SENTENCE_TOKENS:
        checked_description(written(sentence))
        raise BadInput(
            f"A sentence has more than {MAX_SENTENCE_TOKENS} words, which is the limit. Put text in quotes."
        )
    found = []
    for reader in readers:
        words = reader.table.prepared(sentence)
        parts = _Splitter(reader, words).parts(0, previous)
        if parts is None and reader is readers[0]:
            parts = [(words, reader.read(words) or reader.describing(words))]
        if parts:
            found.append((reader, _as_one_label(words, parts)))
    return min(found, key=lambda each: sum(reading.loose for _, reading in each[1]))


class _Splitter:
    """Cuts a sentence at each "and", comma or stop that has a step on both sides."""

    def __init__(self, reader: FormReader, words: Words) -> None:
        self._reader = reader
        self._words = words
        self._known: dict[tuple[int, Words, str], list[_Part] | None] = {}
        ends = ((at, reader.table.end_of("joint", words, at)) for at in range(1, len(words)))
        self._joints = [
            (at, end or at) for at, end in ends if (end or "\n" in words[at].gap) and end < len(words)
        ]

    def parts(self, start: int, previous: Reading | None) -> list[_Part] | None:
        key = (start, previous.lead, previous.steps[-1].verb) if previous else (start, (), "")
        if key not in self._known:
            self._known[key] = self._split(start, previous)
        return self._known[key]

    def _split(self, start: int, previous: Reading | None) -> list[_Part] | None:
        for at, end in self._joints:
            first = self._step(start, at, previous) if at > start else None
            if not first or first.problem or _is_half_a_chord(first):
                continue
            rest = self.parts(end, first)
            if not rest:
                continue
            both = self._words[start : end + len(rest[0][0])]
            if (joined := self._reader.read(both)) and joined.joins:
                return [(both, joined), *rest[1:]]
            if not self._runs_on(start, at, rest[0]):
                return [(self._words[start:at], first), *rest]
        whole = self._step(start, len(self._words), previous)
        return [(self._words[start:], whole)] if whole else None

    def _step(self, start: int, end: int, previous: Reading | None) -> Reading | None:
        words = self._words[start:end]
        reading = self._reader.read(words)
        if reading and not reading.described:
            return reading
        if previous and (reading := self._reader.continuation(words, previous.steps[-1].verb)):
            return reading
        if not (previous and previous.lead and _takes_more(previous.steps[-1])):
            return None
        # The verb is not said again in "set Name to Ada and Town to York", or "turn Sound off and Wi-Fi on".
        reading = self._reader.read((*previous.lead, words[0]._replace(gap=" "), *words[1:]))
        if not reading or not reading.steps or not _takes_more(reading.steps[-1]):
            return None
        verbs = {previous.steps[-1].verb, reading.steps[-1].verb}
        fits = reading.loose < len(words) if verbs <= _SWITCHING else len(verbs) == 1
        return replace(reading, label="") if fits else None

    def _runs_on(self, start: int, joint: int, following: _Part) -> bool:
        """Whether what follows an "and" only looks like a step.

        In "click Save and Close Window" its capital makes it part of the label, and in "click OK to save and
        close the dialog" it is part of the purpose.
        """
        table, (words, reading) = self._reader.table, following
        if reading.command or not table.end_of("and", self._words, joint):
            return False
        if self._words[joint].key != "," and table.holds("purpose", self._words[start:joint]):
            return True
        has_verb = not reading.steps or reading.lead[:1] == words[:1] or not reading.loose
        return has_verb and words[0].text.istitle() and bool(self._words[joint - 1].key)


def _takes_more(step: Step) -> bool:
    if step.verb == "press" or step.verb in _SWITCHING:
        return True
    return bool(step.target and (step.text or step.values or step.destination)) and step.verb != "menu"


def _is_half_a_chord(reading: Reading) -> bool:
    return reading.steps[-1].verb == "press" and MODIFIERS.issuperset(reading.steps[-1].keys)


def _as_one_label(words: Words, parts: list[_Part]) -> list[_Part]:
    """The two steps of "click Save and close window" are one clause, since a button may say just that."""
    readings = [reading for _, reading in parts]
    steps = tuple(step for reading in readings for step in reading.steps)
    if len(parts) == 1 or any(each.problem or each.command for each in readings[1:]):
        return parts
    if (
        any(step.text for step in steps)
        or steps[0].keys
        or not (readings[0].label or steps[0].verb == "click")
    ):
        return parts
    label = words if readings[0].label else words[len(readings[0].lead) :]
    if not could_be_label(label):
        return parts
    loose = sum(reading.loose for reading in readings)
    return [(words, Reading(steps, label=" ".join(written(label).split()), loose=loose))]


def _clause(words: Words, reading: Reading, before: Step, table: Table) -> Clause | None:
    """With what each step takes over from the one before it. None if "it" stands for nothing."""
    steps = []
    for step in reading.steps:
        if step.target in table.phrases.get("pronoun", ()):
            if not (before.until or before.target) or before.values or before.destination:
                return None
            step = replace(step, target=before.until or before.target)
        elif step.verb == "type" and not step.target and before.verb == "clear":
            step = replace(step, target=before.target)  # a field that was empty already has not been clicked
        if (
            step.verb == "type"
            and reading.open_ended
            and "{" not in step.text
            and step.target in ("", before.target)
        ):
            step = replace(step, secret=step.secret or mentions_secret(before.target))
        steps.append(before := step)
    return Clause(written(words), tuple(steps), "" if any(step.secret for step in steps) else reading.label)


def _refusal(problem: str, clauses: list[Clause], line: str) -> BadInput:
    if mentions_secret(line):
        # Only the message about a key's name holds words of the line.
        problem = reason("press") if problem.startswith(("There is no key", "'", '"')) else problem
        return BadInput(f"Part {len(clauses) + 1} is not understood. {problem}" if clauses else problem)
    steps = [
        replace(step, text="…") if step.verb in ("type", "set") else step
        for each in clauses
        for step in each.steps
    ]
    if not steps:
        return BadInput(problem)
    return BadInput(f"Understood: {'; '.join(map(understood, steps[-5:]))}. But not what follows. {problem}")
