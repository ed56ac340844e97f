"""Making steps: from the action log, from a typed sentence, and with a variable in place of typed text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pointsay.control.log import Entry
from pointsay.control.secrets import names_a_secret
from pointsay.errors import BadInput
from pointsay.flows.flow import Flow, FlowStep, Pointed
from pointsay.flows.instructions import parse_instruction, split_condition
from pointsay.flows.sheets import Sheet
from pointsay.flows.variables import NAME, escaped, filled, names_in
from pointsay.grounding.memory.store import Memory
from pointsay.language.parser import parse_line
from pointsay.language.step import Step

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
    typed, parts, secrets = typed.strip(), [], {}
    condition, rest = split_condition(typed)
    for clause in parse_line(rest):
        said = []
        for step in clause.steps:
            if step.text and not names_in(step.text) and (step.secret or names_a_secret(step.target)):
                name = _name_for(step, "password")
                secrets[name] = filled(step.text, {})
                said.append(_typing(replace(step, verb="type", secret=True), f"{{{name}}}"))
            else:
                said.append(step.sentence() if len(clause.steps) > 1 else clause.words)
        parts += said
    opening = typed[: len(typed) - len(rest)] if condition else ""
    sentence = opening + ", then ".join(parts) if secrets else typed
    parse_instruction(sentence)
    return sentence, secrets


def fixed_typing(step: FlowStep) -> Step | None:
    """The step's one command that types text with no variable in it."""
    typing = [part for part in step.parts if isinstance(part, Step) and part.verb == "type"]
    if len(typing) != 1 or names_in(typing[0].text) or not _quoted_text(step.sentence, typing[0]):
        return None
    return typing[0]


def suggested_name(typing: Step, sheet: Sheet | None) -> str:
    """The column that holds the typed text, or else what the field is called."""
    for row in sheet.rows[:50] if sheet and typing.text else ():
        for name, cell in zip(sheet.columns if sheet else (), row.cells, strict=False):
            if cell == typing.text and re.fullmatch(NAME, name):
                return name
    return _name_for(typing, "text")


def with_variable(step: FlowStep, name: str) -> FlowStep:
    name, typing = name.strip().removeprefix("{").removesuffix("}").strip(), fixed_typing(step)
    if not re.fullmatch(NAME, name):
        raise BadInput("Give a short name, such as: First name. It cannot hold braces or quotes.")
    found = typing and _quoted_text(step.sentence, typing)
    assert found
    return replace(
        step, sentence=f'{step.sentence[: found.start(1)]}"{{{name}}}"{step.sentence[found.end(1) :]}'
    )


def _quoted_text(sentence: str, typing: Step) -> re.Match[str] | None:
    text = "".join(r"\\?" + letter if letter in "\"'" else re.escape(letter) for letter in typing.text)
    return re.search(rf"(?i:type)\s+(\W{text}\W)", sentence)


def _name_for(typing: Step, otherwise: str) -> str:
    return _FILLERS.sub("", typing.target).strip().lower()[:40] or otherwise


def _sentence(step: Step) -> str:
    step = replace(step, target=escaped(step.target), destination=escaped(step.destination))
    if step.verb != "type":
        return step.sentence()
    return _typing(step, f"{{{_name_for(step, 'password')}}}" if step.secret else escaped(step.text))


def _typing(step: Step, text: str) -> str:
    sentence = replace(step, text=text, secret=False).sentence()
    return sentence.replace("type", "type secret", 1) if step.secret else sentence
