"""A flow as a value. Editing one makes another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from pointsay.control.secrets import names_a_secret
from pointsay.errors import BadInput
from pointsay.flows.instructions import (
    Instruction,
    Part,
    Section,
    descriptions,
    looks_like_heading,
    parse_instruction,
    parts_of,
    variables,
)
from pointsay.flows.logic.blocks import assembled
from pointsay.flows.logic.program import Program, compiled
from pointsay.flows.variables import key_of, names_in
from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.language.step import Step

MAX_STEPS = 2000
MAX_NESTING = 6
TO_CHECK = "# Check: "
"""How a comment begins that a recording has left for the person."""

_NO_FIELD = re.compile(r"\b(button|link|tab|menu|checkbox|icon)\b", re.IGNORECASE)


@dataclass(frozen=True)
class FlowStep:
    sentence: str
    disabled: bool = False
    timeout: float | None = None
    comments: tuple[str, ...] = ()
    checks: bool = True  # typed text is read back
    depth: int = 0  # how many blocks it is in
    line: int = field(default=0, compare=False)  # in the file that it was read from

    @property
    def to_check(self) -> str:
        return " ".join(each.removeprefix(TO_CHECK) for each in self.comments if each.startswith(TO_CHECK))

    def reworded(self, sentence: str) -> "FlowStep":
        comments = tuple(each for each in self.comments if not each.startswith(TO_CHECK))
        return replace(self, sentence=sentence, comments=comments)

    @cached_property
    def instruction(self) -> Instruction:
        return parse_instruction(self.sentence)

    @cached_property
    def problem(self) -> str:
        try:
            _ = self.instruction
        except BadInput as error:
            return str(error)
        return ""

    @cached_property
    def opens_block(self) -> bool:
        return (
            looks_like_heading(self.sentence) if self.problem else "the block" in self.instruction.statements
        )

    @cached_property
    def parts(self) -> list[Part]:
        """In the order in which they are written. None for a step that makes no sense."""
        return (
            [] if self.problem else [part for each in self.instruction.statements for part in parts_of(each)]
        )


@dataclass(frozen=True)
class Pointed:
    """Something that a person pointed at when `words` did not find it."""

    words: str
    target: Fingerprint


@dataclass(frozen=True)
class Flow:
    name: str
    steps: tuple[FlowStep, ...] = ()
    timeout: float | None = None
    secrets: tuple[str, ...] = ()
    decimal: str = ""  # with `dates`, how a workbook's cells show; by default as on this computer
    dates: str = ""
    encoding: str = ""  # of a CSV file that is not Unicode; by default it is guessed
    on_error: Literal["", "halt", "skip"] = ""  # with "skip", a row that fails does not end the run
    practice: bool = False  # it runs on the practice window and nowhere else
    targets: tuple[Pointed, ...] = ()
    comments: tuple[str, ...] = ()
    path: Path | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)  # what was guessed in reading its file

    def enabled(self) -> Iterator[tuple[int, FlowStep]]:
        """With their numbers, which count from 1 and include the disabled steps. A heading disables its block."""
        off: int | None = None
        for number, step in enumerate(self.steps, 1):
            if off is None or step.depth <= off:
                off = step.depth if step.disabled else None
                if off is None:
                    yield number, step

    @cached_property
    def _assembled(self) -> tuple[Mapping[Section, Program], dict[int, str]]:
        enabled = dict(self.enabled())
        lines = [
            (step.depth, None if step.problem else step.instruction, number in enabled)
            for number, step in enumerate(self.steps, 1)
        ]
        bodies, problems = assembled(lines)
        problems |= {number: step.problem for number, step in enabled.items() if step.problem}
        for number, step in enabled.items():
            for name in _described_names(step):
                if key_of(name) in self.secret_keys:
                    problems[number] = f"{{{name}}} is a secret, so it can only be typed."
        return {section: compiled(body) for section, body in bodies.items()}, dict(sorted(problems.items()))

    @property
    def programs(self) -> Mapping[Section, Program]:
        return self._assembled[0]

    @property
    def problems(self) -> dict[int, str]:
        """By number, what is wrong with each enabled step that cannot be carried out."""
        return self._assembled[1]

    def section_of(self, number: int) -> Section:
        found = (
            name for name, program in self.programs.items() if any(each.step == number for each in program)
        )
        return next(found, "rows")

    def end_of(self, index: int) -> int:
        """The index just past a step and its block."""
        later = range(index + 1, len(self.steps))
        return next((at for at in later if self.steps[at].depth <= self.steps[index].depth), len(self.steps))

    def place_of(self, number: int) -> str:
        line = self.steps[number - 1].line
        return f"{self.path.name}, line {line}" if line and self.path else f"Step {number}"

    @cached_property
    def inputs(self) -> dict[str, tuple[str, int]]:
        """By key, each variable that is used before any step reads it: its name and its first step."""
        needed: dict[str, tuple[str, int]] = {}
        read: set[str] = set()
        opening = {each.step for each in self.programs["before"]}
        for number, step in sorted(self.enabled(), key=lambda pair: pair[0] not in opening):
            for part in step.parts:
                for name in variables(part):
                    if key_of(name) not in read:
                        needed.setdefault(key_of(name), (name, number))
                if isinstance(part, Step) and part.variable:
                    read.add(key_of(part.variable))
        return needed

    @cached_property
    def outputs(self) -> dict[str, str]:
        """By key, the name of each variable that a step reads from the screen."""
        reads = (
            part
            for _, step in self.enabled()
            for part in step.parts
            if isinstance(part, Step) and part.variable
        )
        return {key_of(read.variable): read.variable for read in reads}

    @cached_property
    def secret_keys(self) -> frozenset[str]:
        names, is_in_secret_field = [*self.secrets], False
        described = {key_of(name) for step in self.steps for name in _described_names(step)}
        for part in (part for step in self.steps for part in step.parts if isinstance(part, Step)):
            if part.verb in ("type", "set"):
                hidden = part.secret or names_a_secret(part.target)
                follows = is_in_secret_field and not part.target
                for name in names_in(part.text):
                    if hidden or names_a_secret(name) or (follows and key_of(name) not in described):
                        names.append(name)
            if part.target and part.verb not in (
                "wait for",
                "expect",
                "read",
                "hover",
                "scroll",
                "scroll to",
            ):
                is_field = not (part.text or _NO_FIELD.search(part.target))
                is_in_secret_field = is_field and names_a_secret(part.target)
            elif {"tab", "enter"} & set(part.keys):
                is_in_secret_field = False
        return frozenset(map(key_of, names))

    def with_steps(self, steps: list[FlowStep]) -> "Flow":
        """A step that is deeper than any block above it comes out."""
        if len(steps) > MAX_STEPS:
            raise BadInput(f"A flow holds at most {MAX_STEPS:,} steps. Split it in two.")
        placed, deepest = [], 0
        for step in steps:
            is_placed = not step.line and step.depth <= deepest
            placed.append(step if is_placed else replace(step, line=0, depth=min(step.depth, deepest)))
            deepest = min(placed[-1].depth + step.opens_block, MAX_NESTING)
        return replace(self, steps=tuple(placed))


def _described_names(step: FlowStep) -> list[str]:
    return [name for part in step.parts for words in descriptions(part) for name in names_in(words)]
