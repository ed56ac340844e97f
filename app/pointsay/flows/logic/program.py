"""A flow's statements as a list of operations, so that a place in it can be written down and gone back to."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pointsay.flows.logic.conditions import decided
from pointsay.flows.logic.statements import Body, If, Line, Repeat, Statement
from pointsay.flows.variables import Values
from pointsay.language.parser import Clause


@dataclass(frozen=True)
class Operation:
    """With no `statement`, it only leads to `other`."""

    step: int
    part: int  # counts the operations of its step
    statement: Statement | None
    other: int = 0  # where to go on if its condition does not hold, or its repeat is over
    end: int = 0  # just past all of its statement

    @property
    def key(self) -> str:
        return f"{self.step}.{self.part}"


Program = tuple[Operation, ...]


def compiled(body: Body) -> Program:
    operations: list[Operation] = []
    parts: dict[int, int] = {}

    def add(step: int, statement: Statement | None, other: int = 0) -> int:
        operations.append(Operation(step, parts.get(step, 0), statement, other, len(operations) + 1))
        parts[step] = parts.get(step, 0) + 1
        return len(operations) - 1

    def add_all(step: int, statements: Body) -> None:
        for each in statements:
            if isinstance(each, Line):
                add_all(each.number, each.body)
                continue
            at = add(step, each)
            if isinstance(each, If):
                add_all(step, each.then)
                leap = add(step, None)
                add_all(step, each.otherwise)
                operations[leap] = replace(operations[leap], other=len(operations))
                operations[at] = replace(operations[at], other=leap + 1, end=len(operations))
            elif isinstance(each, Repeat):
                add_all(step, each.body)
                add(step, None, at)
                operations[at] = replace(operations[at], other=len(operations), end=len(operations))

    add_all(0, body)
    return tuple(operations)


def index_of(program: Program, step: int, part: int) -> int | None:
    places = (
        at for at, each in enumerate(program) if (each.step, each.part) == (step, part) and each.statement
    )
    return next(places, None)


def reachable(program: Program, values: Values, decimal: str, dates: str) -> Iterator[Operation]:
    """Those that a row with these values may come to. Each is given before its own condition is tried."""
    ahead = {0}
    for at, operation in enumerate(program):
        if at not in ahead:
            continue
        yield operation
        match operation.statement:
            case Clause():
                ahead.add(at + 1)
            case If(condition):
                holds = decided(condition, values, decimal, dates)
                ahead |= (
                    {at + 1} if holds else {operation.other} if holds is False else {at + 1, operation.other}
                )
            case Repeat():
                ahead |= {at + 1, operation.other}
            case None:
                ahead.add(operation.other)


class Cursor:
    """Where one time through a program is. `passes` says how often each repeat that it is in has begun."""

    def __init__(self, program: Program, at: int = 0, passes: Mapping[str, int] | None = None) -> None:
        self.passes = dict(passes or {})
        self.has_skipped_row = False
        self._program = program
        self._go_to(at)

    @property
    def operation(self) -> Operation | None:
        """None at the end."""
        return self._program[self._at] if self._at < len(self._program) else None

    def advance(self, holds: bool = True) -> None:
        """Past the operation. `holds` says whether to go into its `if` or its `repeat`."""
        operation = self._program[self._at]
        if isinstance(operation.statement, Repeat):
            begun = self.passes.pop(operation.key, 0)
            self.passes |= {operation.key: begun + 1} if holds else {}
        self.has_skipped_row = operation.statement == "skip the row"
        self._go_to(
            len(self._program) if self.has_skipped_row else self._at + 1 if holds else operation.other
        )

    def leave_step(self) -> None:
        """Past what is left of the step, and of its block."""
        step = self._program[self._at].step
        while (operation := self.operation) and operation.step == step:
            self.passes.pop(operation.key, None)
            self._go_to(operation.end)

    def _go_to(self, at: int) -> None:
        while at < len(self._program) and self._program[at].statement is None:
            at = self._program[at].other
        self._at = at
