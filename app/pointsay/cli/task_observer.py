"""A person at a terminal, watching a task."""

from pointsay.agents.errors import NeedsApproval
from pointsay.agents.supervision import Approve, Correct, Decision, Proposal, Skip, TaskObserver
from pointsay.bootstrap import Services
from pointsay.cli import terminal
from pointsay.control import summaries
from pointsay.control.corrections import Correction
from pointsay.errors import BadInput, Stopped
from pointsay.language.parser import parse_sentence
from pointsay.tools.observation import ActionOutcome

_CHOICES = "y: do it   c SENTENCE: do that instead   s [NOTE]: skip   q: stop"
_MOST_BLANKS = 3  # the end of input reads as one blank line after another


def printable(text: str) -> str:
    """Without the control codes by which a model's text could redraw the terminal."""
    return "".join(letter for letter in text if letter.isprintable() or letter in "\n\t")


class TerminalTaskObserver(TaskObserver):
    def __init__(self, services: Services) -> None:
        self._prompter = terminal.Prompter(services)
        self._shown = 0

    async def decide(self, proposal: Proposal) -> Decision:
        preview = proposal.preview
        if preview and (
            preview.status == "not_found" or (preview.status != "found" and not terminal.can_ask())
        ):
            return Skip()
        self._show(proposal)
        if not terminal.can_ask():
            raise NeedsApproval(f"Step {proposal.number} needs approval, and there is no terminal to ask on.")
        if proposal.menu_is_open:
            terminal.say(f"   Use {self._prompter.key} to do it: a click here would close the open menu.")
        correction, blanks = Correction(preview) if preview else None, 0
        while blanks < _MOST_BLANKS:
            word, _, rest = (await self._answer(correction)).partition(" ")
            blanks = 0 if word else blanks + 1
            try:
                if decision := _decision(word.lower(), rest.strip(), correction):
                    return decision
            except BadInput as error:
                terminal.say(f"   {error}")
        raise Stopped

    def doing(self, proposal: Proposal) -> None:
        if self._shown != proposal.number:
            self._show(proposal)

    def ended(self, proposal: Proposal, outcome: ActionOutcome) -> None:
        self.doing(proposal)
        terminal.say(f"   {summaries.shortened(outcome.message, 400) or 'Done.'}")

    def _show(self, proposal: Proposal) -> None:
        self._shown = proposal.number
        terminal.say(f"{proposal.number}. {proposal.words}")
        preview = proposal.preview
        places = [preview.scene.frame.to_desktop(each.point) for each in preview.targets] if preview else []
        at = " to ".join(f"{x}, {y}" for x, y in places)
        for name, text in (("At", at), ("Why", proposal.reason), ("Careful", proposal.warning)):
            if text:
                terminal.say(f"   {name}: {summaries.shortened(text, 400)}")

    async def _answer(self, correction: Correction | None) -> str:
        if correction and correction.preview.status != "found":
            rivals = summaries.numbered(correction.rivals, correction.preview.scene.frame)
            terminal.say("\n".join([*rivals, "   Type its number, or s to let the model try again."]))
        else:
            terminal.say(f"   {_CHOICES}   ({self._prompter.key} also does it)")
        return await self._prompter.ask("   >")


def _decision(word: str, rest: str, correction: Correction | None) -> Decision | None:
    """None for an answer that settles nothing."""
    if word in ("q", "quit", "stop"):
        raise Stopped
    if word in ("s", "skip", "n", "no"):
        return Skip(rest)
    if word in ("c", "correct"):
        return Correct(parse_sentence(rest))
    if correction and correction.rivals and word.isdecimal():
        correction.pick(int(word[:3]))
    elif word not in ("y", "yes"):
        return None
    if correction and correction.preview.status != "found":
        return None
    return Approve(correction.preview if correction else None)
