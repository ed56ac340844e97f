"""The person at the terminal, asked about a step of `do`, of a flow or of a task."""

import asyncio

from pointsay.bootstrap import Services
from pointsay.cli import terminal
from pointsay.control import summaries
from pointsay.control.corrections import Correction
from pointsay.errors import BadInput
from pointsay.language.parser import parse_line
from pointsay.runner import Answer, Approve, Correct, Prompter, Question, Skip

_MOST_UNCLEAR = 3  # the end of input reads as one blank line after another
_LONGEST = 400


class TerminalPrompter(Prompter):
    """Takes a typed line or the confirm key, which also works while a program's menu has the keyboard."""

    can_skip = False  # there are steps to go on with
    can_correct = False  # the person may say another step in its place

    def __init__(self, services: Services) -> None:
        self.key = services.key_words("confirm")
        self.confirmed = asyncio.Event()
        self._line: asyncio.Task[str] | None = None
        self._loop = asyncio.get_running_loop()
        services.controller.hotkey_listeners.append(self._on_hotkey)

    async def answer(self, question: Question) -> Answer:
        preview = question.preview
        if preview and preview.offers_scrolling and terminal.can_ask():  # what it finds is asked about
            return Approve()
        if question.kind == "halt" or (preview and preview.status == "not_found") or not terminal.can_ask():
            return Skip(scope="step" if question.kind == "approve" else "run")
        if question.kind == "pause":
            retyped = "Part of the text was typed, and all of it will be typed again. " * question.cut_short
            typed = await self.ask(f"{retyped}Enter or {self.key}: go on   q: stop")
            return Skip(scope="run") if typed.lower() == "q" else Approve()
        self.show(question)
        correction = Correction(preview) if preview else None
        for _ in range(_MOST_UNCLEAR):
            try:
                if answer := await self._approval(correction):
                    return answer
            except BadInput as error:
                terminal.say(f"   {error}")
        return Skip(scope="run")

    def show(self, question: Question) -> None:
        terminal.say(f"{question.number}. {question.words}" if question.number else question.words)
        preview = question.preview
        places = [preview.scene.frame.to_desktop(each.point) for each in preview.targets] if preview else []
        at = " to ".join(f"{x}, {y}" for x, y in places)
        for name, text in (("At", at), ("Why", question.reason), ("Careful", question.warning)):
            if text:
                terminal.say(f"   {name}: {summaries.shortened(text, _LONGEST)}")
        if question.menu_is_open and terminal.can_ask():
            terminal.say(f"   Use {self.key} to do it: a click here would close the open menu.")

    async def ask(self, prompt: str) -> str:
        """The line, or "y" for the key."""
        if self._line is None or self._line.done():
            self._line = asyncio.ensure_future(terminal.ask(prompt))
        else:  # the key answered last time, and the terminal is still being read
            terminal.say(f"\n{prompt}", end=" ")
        self.confirmed.clear()
        key = asyncio.ensure_future(self.confirmed.wait())
        try:
            await asyncio.wait([self._line, key], return_when=asyncio.FIRST_COMPLETED)
        finally:
            key.cancel()
        return self._line.result() if self._line.done() else "y"

    async def _approval(self, correction: Correction | None) -> Answer | None:
        """None for an answer that settles nothing."""
        while correction and correction.preview.status != "found":
            terminal.say("\n".join(summaries.numbered(correction.rivals, correction.preview.scene.frame)))
            typed, before = (
                await self.ask("   Type its number, or n for none of them\n   >"),
                correction.preview,
            )
            if not typed.isdecimal():
                return None if typed.lower() in ("y", "yes") else self._other_answer(typed)
            correction.pick(int(typed[:3]))
            if correction.preview is before:
                return None
            if self.can_correct and all(each.target for each in correction.preview.results):
                return Approve(correction.preview)
            terminal.say(summaries.proposal(correction.preview))
        choices = [
            f"y or {self.key}: do it",
            *["c SENTENCE: do that instead"] * self.can_correct,
            *[f"s{' [NOTE]' * self.can_correct}: skip"] * self.can_skip,
            "q: stop" if self.can_skip else "n: leave it",
        ]
        typed = await self.ask(f"   {'   '.join(choices)}\n   >")
        if typed.lower() in ("y", "yes"):
            return Approve(correction.preview if correction else None)
        return self._other_answer(typed)

    def _other_answer(self, typed: str) -> Answer | None:
        word, _, rest = typed.partition(" ")
        word = word.lower()
        if word in ("c", "correct") and self.can_correct:
            parse_line(rest)
            return Correct(rest.strip())
        if self.can_skip and word in ("s", "skip", *(("n", "no") if self.can_correct else ())):
            return Skip(rest.strip())
        return Skip(scope="run") if word in ("q", "quit", "stop", "n", "no") or not self.can_correct else None

    def _on_hotkey(self, name: str) -> None:
        if name == "confirm" and not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self.confirmed.set)
