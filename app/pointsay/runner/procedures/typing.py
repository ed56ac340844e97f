"""Typing, with the text read back: tried once more with care, and else reported as not as said."""

import asyncio
import sys
from dataclasses import dataclass, replace

from pointsay.control import summaries
from pointsay.control.preview import Preview, is_one_line_field, is_password
from pointsay.errors import BadInput, NotAsSaid
from pointsay.grounding.result import Candidate
from pointsay.language.step import Step
from pointsay.perception.elements import TEXT_INPUTS, Role
from pointsay.runner.attempt import Attempt
from pointsay.runner.read_back import FieldReader, Held
from pointsay.runner.restyling import Likeness, is_completed
from pointsay.runner.step_result import UNCHECKED, Done, Halt
from pointsay.screen.comparing import changed_content
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import DesktopBox, ImagePoint
from pointsay.screen.stacking import open_menus

_TO_START, _TO_END = (
    (("command", "left"), ("command", "right")) if sys.platform == "darwin" else (("home",), ("end",))
)
_RING = 8
_LATE_SECONDS = 0.3  # in which a field may still complete or filter its text, when no later step will look


async def clear(attempt: Attempt, step: Step) -> Done:
    preview = await attempt.target(replace(step, verb="type", text=""), "type")
    done = await fill(attempt, replace(preview, replaces=True), "")
    return replace(done, summary=f"Cleared {summaries.name_of(preview.targets[0])}")


async def type_text(attempt: Attempt, step: Step) -> Done:
    preview = await attempt.target(step, "type")
    target = preview.targets[0] if preview.targets else None
    if attempt.options.has_line_breaks and not (target and target.role is Role.TEXT_AREA):
        problem = "has several lines, and Enter could send the form. Make it one."
        raise Halt(BadInput(f"{{{attempt.options.has_line_breaks}}} {problem}"), preview)
    is_whole_area = attempt.options.replaces and target and target.role is Role.TEXT_AREA
    if is_whole_area or (target and is_one_line_field(preview.scene, target)):
        return await fill(attempt, replace(preview, replaces=True), step.text)
    return await _insert(attempt, preview, step.text)


async def fill(attempt: Attempt, preview: Preview, text: str) -> Done:
    """Replace what a field holds."""
    target = preview.targets[0]
    await attempt.send(preview)
    if why := _why_unread(attempt, preview, target, text):
        return _unchecked(why)
    field = FieldReader(attempt.services, preview, target)
    held = first = await _whole(attempt, field, text)
    if held.likeness in (Likeness.SAME, Likeness.UNREAD) and not attempt.state.is_holding:
        await asyncio.sleep(_LATE_SECONDS)
        held = first = held if held.is_partial else await _whole(attempt, field, text)
    if held.likeness in (Likeness.DIFFERENT, Likeness.THINNED):
        again = await _same_field(attempt, preview, held, text)
        field = FieldReader(attempt.services, again, again.targets[0])
        await attempt.send(replace(again, carefully=True, replaces=True))
        held = await _whole(attempt, field, text)
        if held.likeness is Likeness.DIFFERENT and is_completed(text, held.text):
            await _press(attempt, ("delete",))
            held = await _whole(attempt, field, text)
    # Keys are not dropped in the same way twice, so separators that are missing again are the field's style.
    is_style = held.likeness is Likeness.THINNED and (first.likeness is Likeness.THINNED or not held.is_exact)
    if held.likeness is Likeness.UNREAD:
        return _unchecked(held.why)
    if held.likeness is not Likeness.SAME and not is_style:
        raise await _not_as_said(attempt, preview, text, held)
    attempt.state.note_filled(FilledField(field, text, field.picture))
    return Done(checked=True)


async def _insert(attempt: Attempt, preview: Preview, text: str) -> Done:
    """Add to what is there. A second try would add it twice, so none is made."""
    last, target = attempt.watcher.last, preview.targets[0] if preview.targets else None
    if target is None and last and last.preview.targets and last.preview.targets[0].role in TEXT_INPUTS:
        was = last.preview  # the step before clicked a field
        if preview.window and was.window and preview.window.box == was.window.box:
            preview_of_field, target = was, was.targets[0]
            field = FieldReader(attempt.services, preview_of_field, target)
        else:
            field = FieldReader(attempt.services, preview, None)
    else:
        field = FieldReader(attempt.services, preview, target)
    before = await asyncio.to_thread(field.value_in_tree)
    is_one_line = is_one_line_field(field.preview.scene, target) if target else _is_in_one_line(preview)
    was_empty = is_one_line and not preview.masks_text and await asyncio.to_thread(field.is_empty)

    async def read_back() -> Held:
        if was_empty:
            return await _whole(attempt, field, text)
        return await field.gained(text, before, is_one_line=is_one_line)

    await attempt.send(preview)
    preview = attempt.record.preview or preview  # it may have turned out to be secret
    if why := _why_unread(attempt, preview, target, text):
        return _unchecked(why)
    if target and target.role is Role.DROPDOWN and await _has_opened_list(attempt):
        return _unchecked("")
    held = await read_back()
    if held.likeness is Likeness.DIFFERENT and is_completed(text, held.text):
        await _press(attempt, ("delete",))
        held = await read_back()
    if held.likeness is Likeness.THINNED:
        return _unchecked("the field shows it without some of its separators")
    if held.likeness is Likeness.DIFFERENT:
        raise await _not_as_said(attempt, preview, text, held)
    return Done(checked=True) if held.likeness is Likeness.SAME else _unchecked(held.why)


def _is_in_one_line(preview: Preview) -> bool:
    """Whether the tree says that such a field has the keyboard."""
    return any(
        node.role in ("entry", "text", "combo box") and "multiline" not in node.states
        for node in preview.scene.nodes
        if "focused" in node.states and "editable" in node.states
    )


async def _whole(attempt: Attempt, field: FieldReader, text: str) -> Held:
    """Of a value that is longer than its box, the start is looked at too."""
    tail = await field.held(text)
    if tail.likeness is Likeness.SAME and is_completed(text, tail.text) and tail.text.strip()[-1].isalpha():
        await _press(
            attempt, ("delete",)
        )  # a field's own unit stays, and a completion that reads like one goes
        tail = await field.held(text)
    if not tail.is_partial:
        return tail
    await _press(attempt, _TO_START)
    head = await field.held(text, from_start=True)
    await _press(attempt, _TO_END)
    if head.likeness is Likeness.DIFFERENT:
        return head
    return replace(tail, likeness=Likeness.SAME) if head.shown + tail.shown >= len(text) else tail


async def _same_field(attempt: Attempt, preview: Preview, held: Held, text: str) -> Preview:
    """For a second try. If the field has gone or is covered, the first one's result stands."""
    assert isinstance(preview.step, Step)
    now = await attempt.look(Step("wait"))
    then, box = preview.scene.frame, preview.targets[0].box
    window = preview.window and then.box_to_image(preview.window.box).intersection(then.box)
    others = [box.grown(_RING), *(then.box_to_image(each.box).grown(_RING) for each in attempt.state.filled)]
    is_alone = now.window == preview.window and not open_menus(now.scene.windows)
    change = await asyncio.to_thread(changed_content, then, now.scene.frame, window or then.box, others)
    if (is_alone and change is None) or preview.corrections():  # in which case its words do not find it
        results = tuple(
            replace(each, candidates=(_moved(each.candidates[0], then, now.scene.frame),))
            for each in preview.results
        )
        return replace(preview, scene=now.scene, results=results, window=now.window, landmarks=None)
    try:
        # A field with no role was found by its outline, beside its caption.
        return await attempt.find(preview.step, "type" if preview.targets[0].role else "set", seconds=2)
    except Halt:
        raise await _not_as_said(attempt, preview, text, held) from None


def _moved(target: Candidate, then: Frame, now: Frame) -> Candidate:
    """A remembered target is in a picture of its window alone."""
    dx, dy = now.to_image(then.origin)
    return replace(
        target, point=ImagePoint(target.point.x + dx, target.point.y + dy), box=target.box.moved(dx, dy)
    )


async def _press(attempt: Attempt, keys: tuple[str, ...]) -> None:
    confirmed = attempt.confirmed
    assert confirmed
    await attempt.send(
        Preview(Step("press", keys=keys), confirmed.scene, window=confirmed.window), is_typing=True
    )


async def _has_opened_list(attempt: Attempt) -> bool:
    return bool(open_menus(await asyncio.to_thread(attempt.services.controller.scene_capture.windows)))


def _why_unread(attempt: Attempt, preview: Preview, target: Candidate | None, text: str) -> str | None:
    if not attempt.options.checks:
        return "the step says so"
    if (target and is_password(preview.scene, target)) or (preview.secret and target is None):
        return "a password does not show"
    if "\t" in text or ("\n" in text and not (target and target.role is Role.TEXT_AREA)):
        return "Enter or Tab moved on from the field"
    return None


def _unchecked(why: str) -> Done:
    return Done(notes=(f"{UNCHECKED} {why}.",) if why else ())


async def _not_as_said(
    attempt: Attempt, preview: Preview, text: str, held: Held, *, late: bool = False
) -> Halt:
    name = summaries.name_of(preview.targets[0]) if preview.targets else "the field"
    opening = f"{name[0].upper()}{name[1:]} {'has changed since it was typed into, and ' if late else ''}"
    scene = await attempt.watcher.scene()
    if not late and await attempt.has_lost_field(scene):
        error = NotAsSaid(
            f"A dialog opened while {name} was typed into. Only a part of the text may be there."
        )
    elif preview.masks_text:
        error = NotAsSaid(f"{opening}does not hold the secret that was typed.")
    else:
        wanted, found = (
            summaries.shortened(attempt.services.secrets.masked(each), 80) for each in (text, held.text)
        )
        there = f'holds "{found}"' if found else "is empty" if held.is_exact else "shows no such text"
        error = NotAsSaid(
            f'{opening}{there}, not "{wanted}".' if text else f"{opening}still {there}.", text, held.text
        )
    return Halt(
        error, replace(preview, scene=scene) if scene.frame.box == preview.scene.frame.box else preview
    )


@dataclass(frozen=True)
class FilledField:
    """A field that was read back. A form may still empty or change it, or take keys that were meant for another."""

    field: FieldReader
    text: str
    picture: Frame | None  # in which it was right, if it was read from pixels

    @property
    def box(self) -> DesktopBox:
        preview = self.field.preview
        return self.field.box or preview.scene.frame.box_to_desktop(preview.targets[0].box)

    async def check(self, attempt: Attempt) -> None:
        """Before the input that may send the form."""
        now = await asyncio.to_thread(self.field.grab)
        if (
            self.picture
            and not self.field.is_in_tree
            and not changed_content(self.picture, now, self.picture.box)
        ):
            return
        if self._will_do(await self.field.held(self.text, at_once=True)):
            return
        preview = self.field.preview
        if not preview.corrections():  # the form may only have moved
            preview = await attempt.look(preview.step, "type")
        if preview.status == "found":
            held = await FieldReader(attempt.services, preview, preview.targets[0]).held(
                self.text, at_rest=True
            )
            if not self._will_do(held):
                raise await _not_as_said(attempt, preview, self.text, held, late=True)

    def _will_do(self, held: Held) -> bool:
        return held.likeness is not Likeness.DIFFERENT
