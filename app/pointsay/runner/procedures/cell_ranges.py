"""Selecting a range of cells. A spreadsheet's name box reaches cells that are out of view, too."""

import re
from dataclasses import replace

from pointsay.control.preview import Preview
from pointsay.errors import NotAsSaid
from pointsay.grounding.result import Result
from pointsay.grounding.screen_text import candidate_of, without_lookalikes
from pointsay.language.step import Step
from pointsay.perception.elements import Element, Reading, State
from pointsay.runner.attempt import Attempt
from pointsay.runner.step_result import UNCHECKED, Done, Halt

_CELL = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_REFERENCE = re.compile(r"[A-Z]{1,3}[\dlIO]{1,7}(?::[A-Z]{1,3}[\dlIO]{1,7})?")
_LEAST_HEADINGS = 3
_ABOVE_HEADINGS = 5  # lines of text
_SHOWING_SECONDS = 3.0


async def select_range(attempt: Attempt, step: Step) -> Done:
    cells = [_CELL.fullmatch(each.strip('"').upper()) for each in (step.target, step.destination)]
    await attempt.watcher.settle()
    scene = await attempt.watcher.scene()
    box = name_box(await attempt.read(scene))
    if attempt.pointed or box is None or not all(cells):
        return await _by_clicks(attempt, step)
    columns = sorted((each[1] for each in cells if each), key=lambda letters: (len(letters), letters))
    rows = sorted(int(each[2]) for each in cells if each)
    reference = ":".join(dict.fromkeys(f"{column}{row}" for column, row in zip(columns, rows, strict=True)))
    window = (await attempt.announce(sends_input=True)).window
    place = (Result("found", (replace(candidate_of(box), label="Name Box"),)),)
    typing = Step("type", "the Name Box", text=reference)
    await attempt.send(Preview(typing, scene, place, window, landmarks=(), replaces=True))
    await attempt.send(Preview(Step("press", keys=("enter",)), scene, window=window))
    if attempt.watcher.last:
        attempt.watcher.last.is_answered = True  # a selection is only a tint
    shown = [""]

    async def is_selected(look: Preview) -> bool:
        now = name_box(await attempt.read(look.scene))
        shown[0] = now.text if now else ""
        return without_lookalikes(shown[0].lower()) == without_lookalikes(reference.lower())

    await attempt.watcher.settle()
    look, is_so = await attempt.until(Step("wait"), "see", is_selected, _SHOWING_SECONDS)
    if is_so:
        return Done(f"Selected {reference}", checked=True)
    # Some programs name only a range's first cell.
    if shown[0] == reference.partition(":")[0] or (not shown[0] and look.window == window):
        return Done(f"Selected {reference}", notes=(f"{UNCHECKED} the name box does not show the range.",))
    raise Halt(NotAsSaid(f"The name box does not show {reference}.", reference, shown[0]), look)


def name_box(reading: Reading) -> Element | None:
    """The cell reference at the left, just above a row of column letters."""
    seen = [each for each in reading.elements if not each.states & {State.BEHIND, State.BLOCKED}]
    letters = [each.box for each in seen if re.fullmatch("[A-Z]{1,2}", each.text or each.name)]
    for each in seen:
        if _REFERENCE.fullmatch(each.text.replace(" ", "")) and not each.role.is_container:
            below = [
                box
                for box in letters
                if 0 < box.centre.y - each.box.bottom < _ABOVE_HEADINGS * reading.text_height
            ]
            if len(below) >= _LEAST_HEADINGS and sum(box.right < each.box.left for box in below) == 0:
                return each
    return None


async def _by_clicks(attempt: Attempt, step: Step) -> Done:
    first, last = (f"cell {each}" for each in (step.target, step.destination))
    both = await attempt.target(replace(step, target=first, destination=last))
    await attempt.send(replace(both, step=Step("click", first), results=both.results[:1]))
    end = replace(both, step=Step("click", last, keys=("shift",)), results=both.results[1:], landmarks=())
    await attempt.send(end)
    why = f"{UNCHECKED} no name box shows the range."
    return Done(f"Selected {step.target} to {step.destination}", notes=(why,))
