"""What passes between a running task and the person who watches it."""

import inspect
from collections.abc import Awaitable, Callable

from pointsay.runner import Answer, Approve, Prompter, Question, Skip
from pointsay.tools.observation import ActionOutcome

Proposal = Question
"""A step that has not been done yet. Its `preview` is None when it sends no input."""
ApproveHook = Callable[[Proposal], bool | Awaitable[bool]]


class TaskObserver(Prompter):
    """A front end. It shows and asks; the task decides when. To stop a task, stop the Controller."""

    def thinking(self) -> None:
        """The model is being asked for its next steps."""

    def holding(self) -> None:
        """The task has come to a pause."""

    def began(self, proposal: Proposal) -> None:
        """The step is about to be carried out."""

    def finished(self, proposal: Proposal, outcome: ActionOutcome) -> None:
        """The step is over, for better or worse."""


class HookObserver(TaskObserver):
    def __init__(self, approve: ApproveHook) -> None:
        self._approve = approve

    async def answer(self, question: Question) -> Answer:
        if question.preview and question.preview.status != "found":
            return Skip()
        answer = self._approve(question)
        return Approve() if (await answer if inspect.isawaitable(answer) else answer) else Skip()
