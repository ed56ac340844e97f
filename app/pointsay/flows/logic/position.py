"""How far one time through a program has come, in the words of the journal."""

from pointsay.flows.journal import Progress
from pointsay.flows.logic.program import Cursor, Program, index_of
from pointsay.language.parser import Clause

_HARMLESS = ("wait", "wait for", "expect", "read", "scroll to")  # to do twice, whatever they send


class Position:
    """It is told of each operation before that is begun, and of each input before that is sent.

    `earlier` is where to go on from; with `past`, just after it.
    """

    def __init__(self, program: Program, earlier: Progress | None = None, *, past: bool = False) -> None:
        at = index_of(program, earlier.step, earlier.part) if earlier else 0
        assert at is not None
        self.cursor = Cursor(program, at, earlier.passes if earlier else None)
        if past:
            self.cursor.advance()
        self.has_sent = False
        self._is_known = earlier is not None  # the screen is as these steps left it
        self._place = Progress("started", earlier.step if earlier else 0)
        self._step = 0
        self._step_has_sent = self._operation_has_sent = False
        self.begin_operation()

    def begin_operation(self) -> bool:
        """Whether input has been sent since the last one, so that the journal should hear of its end.

        A step that has sent nothing is gone back to at its start, to try its condition again.
        """
        operation, had_sent = self.cursor.operation, self._operation_has_sent
        if operation and (operation.step != self._step or self._step_has_sent):
            self._step_has_sent = self._step_has_sent and operation.step == self._step
            self._step = operation.step
            self._place = self._here()
        self._operation_has_sent = False
        return had_sent

    def begin_input(self) -> None:
        self.has_sent = self._is_known = self._step_has_sent = self._operation_has_sent = True
        self._place = self._here()

    def progress(self) -> Progress:
        statement = self.cursor.operation and self.cursor.operation.statement
        matters = isinstance(statement, Clause) and any(
            step.verb not in _HARMLESS for step in statement.steps
        )
        in_doubt = self._operation_has_sent and matters
        place = self._place
        return Progress(
            "started",
            place.step,
            self._is_known,
            self._is_known and not in_doubt,
            part=place.part,
            passes=place.passes,
            in_doubt=in_doubt,
        )

    def _here(self) -> Progress:
        operation = self.cursor.operation
        assert operation
        return Progress("started", operation.step, part=operation.part, passes=dict(self.cursor.passes))
