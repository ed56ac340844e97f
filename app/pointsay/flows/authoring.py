"""Making steps: from the action log, from a typed sentence, and with a variable in place of a value."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import replace

from pointsay.control.log import Entry
from pointsay.control.secrets import names_a_secret
from pointsay.errors import BadInput
from pointsay.flows.flow import Flow, FlowStep, Pointed
from pointsay.flows.instructions import descriptions, parse_instruction, parse_with_secrets
from pointsay.flows.logic.conditions import IfValue
from pointsay.flows.sheets import Sheet
from pointsay.flows.variables import NAME, escaped, filled, names_in
from pointsay.grounding.memory.store import Memory
from pointsay.language.parser import Clause, parse_line
from pointsay.language.step import Step
from pointsay.language.tokens import tokenize

_SAMPLE_ROWS = 50
_FILLERS = re.compile(r"^(?:the|an?) | (?:text )?(?:field|box|input|area)\b.*|[{}\"“”:]", re.IGNORECASE)


def flow_from_log(name: str, entries: Sequence[Entry], memory: Memory) -> tuple[Flow, int]:
    """The steps that were done, and how many of those no sentence can say. This blocks."""
    done = [entry.step for entry in entries if entry.outcome == "done"]
    steps = [step for step in done if step]  # a click at bare coordinates has no sentence
    if not steps:
        raise BadInput("None of these steps was done by description, so there is nothing to make a flow of.")
    described = dict.fromkeys(words for step in steps for words in step.descriptions)
    targets = tuple(Pointed(words, each.target) for words in described for each in memory.named(words))
    flow = Flow(name, targets=targets).with_steps([FlowStep(_sentence(step)) for step in steps])
    return flow, len(done) - len(steps)


def checked_sentence(typed: str) -> tuple[str, dict[str, str]]:
    """The sentence to keep, and by variable any password that was taken out of it."""
    rest, kept, secrets = typed.strip(), "", {}
    for clause in (each for each in parse_with_secrets(rest).statements if isinstance(each, Clause)):
        said = []
        for step in clause.steps:
            if step.text and not names_in(step.text) and (step.secret or names_a_secret(step.target)):
                name = _name_for(step, "password")
                secrets[name] = filled(step.text, {})
                said.append(_typing(replace(step, verb="type", secret=True), f"{{{name}}}"))
            else:
                said.append(step.sentence())
        has_secret = said != [step.sentence() for step in clause.steps]
        before, found, after = rest.partition(clause.words)
        if found:
            kept, rest = kept + before + (", then ".join(said) if has_secret else found), after
        elif has_secret:
            raise BadInput('A secret is never kept in a flow. Name it, as in: type secret "{password}"')
    parse_instruction(kept + rest)
    return kept + rest, secrets


def fixed_values(step: FlowStep, sheet: Sheet | None = None) -> list[str]:
    """The words of a step that a variable could stand for, the likeliest first."""
    steps = [part for part in step.parts if isinstance(part, Step)]
    given = [text for each in steps for text in (each.text, *each.values, each.expected or "")]
    cells = [cell for row in sheet.rows[:_SAMPLE_ROWS] for cell in row.cells] if sheet and step.parts else []
    compared = [text for part in step.parts if isinstance(part, IfValue) for text in part.others]
    quotes = [token.content or "" for token in tokenize(step.sentence)] if step.parts else []
    described = [words for part in step.parts for words in descriptions(part)]
    values = dict.fromkeys(
        [*given, *(cell for cell in cells if cell in step.sentence), *compared, *quotes, *described]
    )
    return [value for value in values if value and not names_in(value) and _place_of(value, step.sentence)]


def suggested_name(step: FlowStep, value: str, sheet: Sheet | None) -> str:
    """The column that holds the value, or else what its field is called."""
    for row in sheet.rows[:_SAMPLE_ROWS] if sheet else ():
        for name, cell in zip(sheet.columns if sheet else (), row.cells, strict=False):
            if cell == value and re.fullmatch(NAME, name):
                return name
    holders = (
        each
        for each in step.parts
        if isinstance(each, Step) and value in (each.text, each.expected, *each.values)
    )
    return _name_for(next(holders, Step("type")), "value")


def with_variable(step: FlowStep, value: str, name: str) -> FlowStep:
    name = name.strip().removeprefix("{").removesuffix("}").strip()
    if not re.fullmatch(NAME, name):
        raise BadInput("Give a short name, such as: First name. It cannot hold braces or quotes.")
    if not (value and (found := _place_of(value, step.sentence))):
        raise BadInput("Those words are not in the step. Give them as they stand there.")
    changed = replace(
        step, sentence=f"{step.sentence[: found.start()]}{{{name}}}{step.sentence[found.end() :]}"
    )
    verbs = [[part.verb for part in each.parts if isinstance(part, Step)] for each in (step, changed)]
    if changed.problem or verbs[0] != verbs[1]:
        raise BadInput("A variable can stand for a value or a name, but not for what to do.")
    return changed


def _place_of(value: str, sentence: str) -> re.Match[str] | None:
    """Where it is typed, else where it is all of a quotation, else where it is whole words."""
    text = "".join(r"\\?" + letter if letter in "\"'" else re.escape(letter) for letter in value)
    patterns = (
        rf"(?<=[Tt]ype \W){text}(?=\W)",
        rf"(?<=[\"'“„«]){text}(?=[\"'”“»])",
        rf"(?<![\w{{]){text}(?![\w}}])",
    )
    return next(filter(None, (re.search(pattern, sentence) for pattern in patterns)), None)


def _name_for(typing: Step, otherwise: str) -> str:
    return _FILLERS.sub("", typing.target).strip().lower()[:40] or otherwise


def _sentence(step: Step) -> str:
    if step.verb == "click" and not step.keys:
        # An older log has "tick Newsletter" as a click on those words.
        with contextlib.suppress(BadInput):
            meant = [each for clause in parse_line(step.target) for each in clause.steps]
            step = meant[0] if [each.verb for each in meant] in (["tick"], ["untick"]) else step
    step = replace(
        step,
        target=escaped(step.target),
        destination=escaped(step.destination),
        values=tuple(map(escaped, step.values)),
        expected=step.expected and escaped(step.expected),
        text=escaped(step.text),
        variable=step.variable or (_name_for(step, "value") if step.verb == "read" else ""),
    )
    if step.secret and step.verb in ("type", "set"):
        return _typing(replace(step, verb="type"), f"{{{_name_for(step, 'password')}}}")
    return step.sentence()


def _typing(step: Step, text: str) -> str:
    sentence = replace(step, text=text, secret=False).sentence()
    return sentence.replace("type", "type secret", 1) if step.secret else sentence
