"""A person at a terminal, watching a task."""

from pointsay.agents.errors import NeedsApproval
from pointsay.agents.supervision import Proposal, TaskObserver
from pointsay.cli import terminal
from pointsay.cli.prompter import TerminalPrompter
from pointsay.control import summaries
from pointsay.runner import Answer, Question
from pointsay.tools.observation import ActionOutcome


def printable(text: str) -> str:
    """Without the control codes by which a model's text could redraw the terminal."""
    return "".join(letter for letter in text if letter.isprintable() or letter in "\n\t")


class TerminalTaskObserver(TerminalPrompter, TaskObserver):
    can_skip = can_correct = True
    _shown = 0

    async def answer(self, question: Question) -> Answer:
        if not terminal.can_ask() and (question.preview is None or question.preview.status == "found"):
            self.show(question)
            raise NeedsApproval(f"Step {question.number} needs approval, and there is no terminal to ask on.")
        return await super().answer(question)

    def show(self, question: Question) -> None:
        self._shown = question.number
        super().show(question)

    def began(self, proposal: Proposal) -> None:
        if self._shown != proposal.number:
            self.show(proposal)

    def finished(self, proposal: Proposal, outcome: ActionOutcome) -> None:
        self.began(proposal)
        terminal.say(f"   {summaries.shortened(outcome.message, 400) or 'Done.'}")
