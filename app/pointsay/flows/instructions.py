"""The lines of a flow: the sentences of `pointsay do`, with variables, and perhaps under a condition."""

import re
from dataclasses import dataclass, replace

from pointsay.errors import BadInput
from pointsay.flows.variables import (
    NAME,
    Values,
    filled,
    filled_description,
    filled_file_name,
    key_of,
    names_in,
)
from pointsay.grounding.result import checked_description
from pointsay.language.parser import GONE, SHOWS, Clause, outside_quotes
from pointsay.language.step import Step
from pointsay.runner.step_runner import read_line

MAX_SENTENCE = 110_000

_VARIABLE = r"\{(" + NAME + r")\}"


@dataclass(frozen=True)
class IfShows:
    target: str
    negated: bool


@dataclass(frozen=True)
class IfValue:
    variable: str
    text: str
    negated: bool

    def holds(self, values: Values) -> bool:
        return (values[key_of(self.variable)].casefold() == self.text.strip().casefold()) != self.negated


Condition = IfShows | IfValue


@dataclass(frozen=True)
class Instruction:
    """One line of a flow. Its descriptions and texts still hold their variables."""

    clauses: tuple[Clause, ...]
    condition: Condition | None = None

    @property
    def commands(self) -> tuple[Step, ...]:
        return tuple(step for clause in self.clauses for step in clause.steps)


def parse_instruction(sentence: str) -> Instruction:
    if len(sentence) > MAX_SENTENCE:
        raise BadInput(f"The step is longer than {MAX_SENTENCE:,} characters. Split it into smaller ones.")
    if not sentence.strip():
        raise BadInput("The step is empty. Say what to do, such as: click Save")
    condition, rest = split_condition(sentence.strip())
    instruction = Instruction(read_line(rest), condition)
    if any(step.secret and not names_in(step.text) for step in instruction.commands):
        raise BadInput('A secret is never kept in a flow. Name it, as in: type secret "{password}"')
    if any(
        step.verb == "read" and not step.variable
        for c in instruction.clauses
        if not c.label
        for step in c.steps
    ):
        raise BadInput("Say where to keep what is read, as in: read the Order number into {order}")
    return instruction


def descriptions(part: Step | Condition) -> list[str]:
    if isinstance(part, Step):
        return [words for words in (part.until, part.target, part.destination, part.next_page) if words]
    return [] if isinstance(part, IfValue) else [part.target]


def variables(part: Step | Condition) -> list[str]:
    """The names whose values it needs."""
    texts = [part.text, part.expected or "", *part.values] if isinstance(part, Step) else []
    names = [name for words in (*descriptions(part), *texts) for name in names_in(words)]
    return [part.variable, *names_in(part.text)] if isinstance(part, IfValue) else names


def with_values(step: Step, values: Values) -> Step:
    """The sentence has been taken apart by now, so no value can change what is done."""
    return replace(
        step,
        target=filled_description(step.target, values),
        destination=filled_description(step.destination, values),
        until=filled_description(step.until, values),
        next_page=filled_description(step.next_page, values),
        text=(filled_file_name if step.verb == "save table" else filled)(step.text, values),
        expected=step.expected and filled(step.expected, values),
        values=tuple(filled(each, values) for each in step.values),
    )


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)


def split_condition(sentence: str) -> tuple[Condition | None, str]:
    if not re.match(r"if\s", sentence, re.IGNORECASE):
        return None, sentence
    value = r"""(?:"([^"]*)"|“([^”]*)”|'([^']*)'|([^,"]+?))"""
    if found := _match(
        rf"if\s+{_VARIABLE} is (not )?(?!{GONE}|there,){value}\s?,\s*(?:then )?(.+)", sentence
    ):
        quoted, bare = found[3] or found[4] or found[5] or "", found[6] or ""
        if bare.lower() not in ("gone", "there", "shown", "showing", "visible"):
            text = "" if bare.lower() == "empty" else quoted or bare
            return IfValue(found[1].strip(), text, bool(found[2])), found[7]
    for joint in outside_quotes(rf" (?:({GONE})|{SHOWS})(?:, ?(?:then )?| then )(?=.)", sentence)[:1]:
        return IfShows(checked_description(sentence[3 : joint.start()]), bool(joint[1])), sentence[
            joint.end() :
        ]
    raise BadInput(
        'Could not tell what the "if" depends on. Write: if Accept cookies shows, click Accept. '
        'Or: if {newsletter} is "yes", click Subscribe'
    )
