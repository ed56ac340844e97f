"""The lines of a flow: the sentences of `pointsay do`, with variables, conditions and repeats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pointsay.errors import BadInput
from pointsay.flows.logic.conditions import IfValue, Test, tests_in
from pointsay.flows.logic.statements import Body, If, Repeat, Statement, parse_body
from pointsay.flows.variables import (
    Values,
    filled,
    filled_description,
    filled_file_name,
    name_in,
    names_in,
    pieces_in,
)
from pointsay.language.kinds import kind_of, understood
from pointsay.language.parser import Clause
from pointsay.language.step import Step

MAX_SENTENCE = 110_000

Section = Literal["before", "rows", "after", "recovery"]
Part = Step | Test | Repeat

SECTION_TITLES: dict[Section, str] = {
    "before": "Before the rows",
    "after": "After the rows",
    "recovery": "After a failed row",
}
_SECTIONS: dict[Section, str] = {
    "before": r"(?:once,? )?(?:before (?:the|all(?: the)?) rows|before the first row|at the start)",
    "after": r"(?:once,? )?(?:after (?:the|all(?: the)?) rows|after the last row|at the end)",
    "recovery": r"after a failed row|(?:if|when) (?:a|the) row fails|to recover",
}
_OTHERWISE = re.compile(r"(?:otherwise|else|if not(?=[,:]))(?::\s*|,? +(?=\S))", re.IGNORECASE)
_HEADING = re.compile(
    rf"(?:(?:only )?(?:if|unless|repeat|otherwise|else)\b.*|{'|'.join(_SECTIONS.values())}):", re.IGNORECASE
)


@dataclass(frozen=True)
class Instruction:
    """One line of a flow. Its descriptions and texts still hold their variables."""

    body: Body
    section: Section = "rows"
    is_otherwise: bool = False  # it belongs to the `if` above it

    @property
    def statements(self) -> list[Statement]:
        return list(_within(self.body))

    @property
    def commands(self) -> tuple[Step, ...]:
        return tuple(step for each in self.statements if isinstance(each, Clause) for step in each.steps)

    @property
    def kind(self) -> str:
        """In a word or two, to show beside the step."""
        if self.is_otherwise or self.section != "rows":
            return "Otherwise" if self.is_otherwise else "Recovery" if self.section == "recovery" else "Once"
        titles = [title for each in self.body for title in _titles(each)]
        return ", ".join(dict.fromkeys(titles)) if len(set(titles)) < 3 else f"{len(titles)} steps"

    @property
    def understood(self) -> str:
        opening = "Otherwise" if self.is_otherwise else SECTION_TITLES.get(self.section, "")
        words = f"{opening}: {_words(self.body)}".strip(": ")
        return words[0].upper() + words[1:]


def parse_instruction(sentence: str) -> Instruction:
    instruction = parse_with_secrets(sentence)
    if any(step.secret and not names_in(step.text) for step in instruction.commands):
        raise BadInput('A secret is never kept in a flow. Name it, as in: type secret "{password}"')
    clauses = (each for each in instruction.statements if isinstance(each, Clause) and not each.label)
    if any(step.verb == "read" and not step.variable for clause in clauses for step in clause.steps):
        raise BadInput("Say where to keep what is read, as in: read the Order number into {order}")
    return instruction


def parse_with_secrets(sentence: str) -> Instruction:
    """For a line as it was typed, before any password is taken out of it."""
    if len(sentence) > MAX_SENTENCE:
        raise BadInput(f"The step is longer than {MAX_SENTENCE:,} characters. Split it into smaller ones.")
    if not (sentence := sentence.strip()):
        raise BadInput("The step is empty. Say what to do, such as: click Save")
    for section, wording in _SECTIONS.items():
        if found := re.match(rf"(?:{wording})(?::\s*|, +(?=\S))", sentence, re.IGNORECASE):
            return Instruction(parse_body(sentence[found.end() :]), section)
    found = _OTHERWISE.match(sentence)
    return Instruction(parse_body(sentence[found.end() if found else 0 :]), is_otherwise=bool(found))


def looks_like_heading(sentence: str) -> bool:
    """Of a block, whether or not it makes sense."""
    return bool(_HEADING.fullmatch(sentence.strip()))


def parts_of(statement: Statement | None) -> list[Part]:
    """Its own, without those of the statements within it."""
    if isinstance(statement, If):
        return list(tests_in(statement.condition))
    if isinstance(statement, Repeat):
        return [statement, *(tests_in(statement.until) if statement.until else ())]
    return list(statement.steps) if isinstance(statement, Clause) else []


def descriptions(part: Part) -> list[str]:
    if isinstance(part, Step):
        return [words for words in (part.until, part.target, part.destination, part.next_page) if words]
    return [] if isinstance(part, Repeat) or not part.target else [part.target]


def pieces(part: Part) -> list[str]:
    """What stands between each of its pairs of braces."""
    texts = [part.text, part.expected or "", *part.values] if isinstance(part, Step) else []
    texts += [part.times] if isinstance(part, Repeat) else part.others if isinstance(part, IfValue) else []
    own = [part.variable] if isinstance(part, IfValue) and part.variable else []
    return [*own, *(piece for words in (*descriptions(part), *texts) for piece in pieces_in(words))]


def variables(part: Part) -> list[str]:
    """The names whose values it needs."""
    return [*map(name_in, pieces(part))]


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


def _within(body: Body) -> Iterator[Statement]:
    for each in body:
        yield each
        if isinstance(each, If | Repeat):
            yield from _within(each.then + each.otherwise if isinstance(each, If) else each.body)


def _titles(statement: Statement) -> list[str]:
    if isinstance(statement, Clause):
        return [kind_of(step).title for step in statement.steps]
    return ["If" if isinstance(statement, If) else "Repeat" if isinstance(statement, Repeat) else "Skip"]


def _words(body: Body) -> str:
    said: list[str] = []
    for each in body:
        if isinstance(each, Clause):
            said += (words[0].lower() + words[1:] for words in map(understood, each.steps))
        elif isinstance(each, If):
            words = f"if {each.condition}, {_words(each.then)}".removesuffix(", ")
            words += f", otherwise {_words(each.otherwise)}" if each.otherwise else ""
            said.append(words if each is body[-1] else f"({words})")
        elif isinstance(each, Repeat):
            how = f"until {each.until}, at most {each.times} times" if each.until else f"{each.times} times"
            words = f"repeat {how}: {_words(each.body)}".removesuffix(": ")
            said.append(words if each is body[-1] else f"({words})")
        elif each == "skip the row":
            said.append("skip this row")
    return ", then ".join(said)
