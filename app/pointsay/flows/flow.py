"""A flow as a value. Editing one makes another."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from pointsay.control.secrets import names_a_secret
from pointsay.errors import BadInput
from pointsay.flows.instructions import Condition, Instruction, parse_instruction, variables
from pointsay.flows.variables import key_of, names_in
from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.language.step import Step

MAX_STEPS = 2000


@dataclass(frozen=True)
class FlowStep:
    sentence: str
    disabled: bool = False
    timeout: float | None = None
    comments: tuple[str, ...] = ()
    checks: bool = True  # typed text is read back
    line: int = field(default=0, compare=False)  # in the file that it was read from

    @cached_property
    def instruction(self) -> Instruction:
        return parse_instruction(self.sentence)

    @property
    def problem(self) -> str:
        try:
            _ = self.instruction
        except BadInput as error:
            return str(error)
        return ""

    @property
    def parts(self) -> list[Step | Condition]:
        """In the order in which they are carried out. None for a step that makes no sense."""
        if self.problem:
            return []
        condition = self.instruction.condition
        return [*([condition] if condition else []), *self.instruction.commands]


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
    practice: bool = False  # it runs on the practice window and nowhere else
    targets: tuple[Pointed, ...] = ()
    comments: tuple[str, ...] = ()
    path: Path | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)  # what was guessed in reading its file

    def enabled(self) -> Iterator[tuple[int, FlowStep]]:
        """With their numbers, which count from 1 and include the disabled steps."""
        return ((number, step) for number, step in enumerate(self.steps, 1) if not step.disabled)

    def place_of(self, number: int) -> str:
        line = self.steps[number - 1].line
        return f"{self.path.name}, line {line}" if line and self.path else f"Step {number}"

    @cached_property
    def inputs(self) -> dict[str, tuple[str, int]]:
        """By key, each variable that is used before any step reads it: its name and its first step."""
        needed: dict[str, tuple[str, int]] = {}
        read: set[str] = set()
        for number, step in self.enabled():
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
        names = [*self.secrets]
        for part in (part for step in self.steps for part in step.parts):
            if isinstance(part, Step) and part.verb in ("type", "set"):
                hidden = part.secret or names_a_secret(part.target)
                names += (name for name in names_in(part.text) if hidden or names_a_secret(name))
        return frozenset(map(key_of, names))

    def with_steps(self, steps: list[FlowStep]) -> "Flow":
        if len(steps) > MAX_STEPS:
            raise BadInput(f"A flow holds at most {MAX_STEPS:,} steps. Split it in two.")
        return replace(self, steps=tuple(replace(step, line=0) for step in steps))
