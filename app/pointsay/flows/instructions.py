"""The sentences of a flow: those of `pointsay do`, and the ones that wait, check, choose and read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from pointsay.errors import BadInput
from pointsay.flows.variables import NAME, Values, filled, filled_description, key_of, names_in
from pointsay.grounding.result import checked_description
from pointsay.language.parser import outside_quotes, parse_sentence, split_steps
from pointsay.language.step import Step

MAX_SENTENCE = 110_000

_VARIABLE = r"\{(" + NAME + r")\}"
_GONE = r"(?:is gone|has gone|disappears|goes away|to go|to go away|to be gone|to disappear|does not show|is not there)"
_SHOWS = r"(?:shows|appears|is there|is shown|is showing|is visible|to show|to appear)"


@dataclass(frozen=True)
class Await:
    """Go on once `target` shows, or once it does not."""

    verb: Literal["wait", "expect"]
    target: str
    gone: bool = False


@dataclass(frozen=True)
class ExpectText:
    target: str
    text: str


@dataclass(frozen=True)
class ScrollUntil:
    target: str
    scroll: Step


@dataclass(frozen=True)
class Read:
    target: str
    variable: str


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


Command = Step | Await | ExpectText | ScrollUntil | Read
Condition = IfShows | IfValue


@dataclass(frozen=True)
class Instruction:
    """One line of a flow. Its descriptions and texts still hold their variables."""

    commands: tuple[Command, ...]
    condition: Condition | None = None


def parse_instruction(sentence: str) -> Instruction:
    if len(sentence) > MAX_SENTENCE:
        raise BadInput(f"The step is longer than {MAX_SENTENCE:,} characters. Split it into smaller ones.")
    if not sentence.strip():
        raise BadInput("The step is empty. Say what to do, such as: click Save")
    condition, rest = _condition(sentence.strip())
    return Instruction(tuple(_command(part.strip()) for part in split_steps(rest)), condition)


def descriptions(part: Command | Condition) -> list[str]:
    match part:
        case Step():
            return [words for words in (part.target, part.destination) if words]
        case ScrollUntil():
            return [part.target, *descriptions(part.scroll)]
        case IfValue():
            return []
        case _:
            return [part.target]


def variables(part: Command | Condition) -> list[str]:
    """The names whose values it needs."""
    names = [name for words in descriptions(part) for name in names_in(words)]
    if isinstance(part, Step | ExpectText | IfValue):
        names += names_in(part.text)
    return [part.variable, *names] if isinstance(part, IfValue) else names


def with_values(command: Command, values: Values) -> Command:
    """The sentence has been taken apart by now, so no value can change what is done."""
    target = filled_description(command.target, values)
    match command:
        case Step():
            destination = filled_description(command.destination, values)
            return replace(command, target=target, destination=destination, text=filled(command.text, values))
        case ExpectText():
            return ExpectText(target, filled(command.text, values))
        case ScrollUntil():
            place = filled_description(command.scroll.target, values)
            return ScrollUntil(target, replace(command.scroll, target=place))
        case _:
            return replace(command, target=target)


def _match(pattern: str, text: str) -> re.Match[str] | None:
    return re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL)


def _condition(sentence: str) -> tuple[Condition | None, str]:
    if not re.match(r"if\s", sentence, re.IGNORECASE):
        return None, sentence
    value = r"""(?:"([^"]*)"|“([^”]*)”|'([^']*)'|([^,"]+?))"""
    if found := _match(
        rf"if\s+{_VARIABLE} is (not )?(?!{_GONE}|there,){value}\s?,\s*(?:then )?(.+)", sentence
    ):
        quoted, bare = found[3] or found[4] or found[5] or "", found[6] or ""
        if bare.lower() not in ("gone", "there", "shown", "showing", "visible"):
            text = "" if bare.lower() == "empty" else quoted or bare
            return IfValue(found[1].strip(), text, bool(found[2])), found[7]
    for joint in outside_quotes(rf" (?:({_GONE})|{_SHOWS})(?:, ?(?:then )?| then )(?=.)", sentence)[:1]:
        return IfShows(checked_description(sentence[3 : joint.start()]), bool(joint[1])), sentence[
            joint.end() :
        ]
    raise BadInput(
        'Could not tell what the "if" depends on. Write: if Accept cookies shows, click Accept. '
        'Or: if {newsletter} is "yes", click Subscribe'
    )


def _command(sentence: str) -> Command:
    if found := _match(rf"(type\s+(?:secret\s+)?)({_VARIABLE})(\s+in(?:to)?\s.+)?", sentence):
        sentence = f'{found[1]}"{found[2]}"{found[4] or ""}'
    if not re.match(r"type\s", sentence, re.IGNORECASE):
        words = checked_description(sentence)
        if command := next((command for form in _FORMS if (command := form(words))), None):
            return command
    step = parse_sentence(sentence)
    if step.verb == "wait for":
        return Await("wait", step.target)
    if step.verb == "click" and step.target == " ".join(sentence.split()):
        _refuse_slips(step.target)
    if step.secret and not names_in(step.text):
        raise BadInput('A secret is never kept in a flow. Name it, as in: type secret "{password}"')
    return step


def _refuse_slips(words: str) -> None:
    """A sentence that fits no form is something to click. Unattended, a misspelt command must not be."""
    if _match(r"""\w+ (?:["“'].*["”']|\{.*\}) in(?:to)? .+|(?:type|fill|enter) .*(?:\{| into ).*""", words):
        raise BadInput('To type, write: type "{name}" into the Name field. To click, begin with "click".')
    if _match(r"(?:wait|scroll|drag) .*\{.*|(?:read|if) .*\{.*|(?:wait|scroll \w+) until\b.*|expect", words):
        raise BadInput(
            "This is none of: wait 2s, wait for X, wait until X is gone, expect X, scroll down until X shows, "
            'read X into {name}. A variable can stand only in text and descriptions. To click, begin with "click".'
        )


def _awaiting(words: str) -> Command | None:
    if found := _match(
        rf"(wait|expect)(?:(?<=wait) (?:until|till|for)|(?<=expect)) (.+?) (?:({_GONE})|{_SHOWS})", words
    ):
        return Await("wait" if found[1].lower() == "wait" else "expect", found[2], gone=bool(found[3]))
    if found := _match(r"""expect (.+?) to (?:say|be|hold) (?:["“](.*)["”]|(\{.*\}))""", words):
        return ExpectText(found[1], found[2] or found[3] or "")
    found = _match(r"expect (.+)", words)
    return Await("expect", found[1]) if found else None


def _scrolling(words: str) -> Command | None:
    found = _match(rf"scroll ?((?:up|down|left|right)\b)?(.*?) until (.+?) {_SHOWS}( in .+)?", words)
    if not found:
        return None
    scroll = parse_sentence(" ".join(f"scroll {found[1] or 'down'} {found[2]} {found[4] or ''}".split()))
    return ScrollUntil(found[3], scroll) if scroll.verb == "scroll" else None


def _reading(words: str) -> Command | None:
    found = _match(rf"read (?:the text (?:at|of|in) )?(.+) into (?:{_VARIABLE}|(\w+))", words)
    return Read(found[1], (found[2] or found[3]).strip()) if found else None


_FORMS: tuple[Callable[[str], Command | None], ...] = (_awaiting, _scrolling, _reading)
