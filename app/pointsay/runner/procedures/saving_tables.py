"""Saving a table: all of its rows, by scrolling, and all of its pages, by clicking what leads on."""

import asyncio
import time
from dataclasses import replace
from pathlib import Path

import platformdirs

from pointsay.control.preview import PERSON, Preview
from pointsay.control.summaries import shortened
from pointsay.errors import BadInput, NotAsSaid, TargetAmbiguous, TargetNotFound
from pointsay.grounding.result import OBSTACLE, Candidate, Result
from pointsay.language.step import Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.procedures.table_scrolling import TableScroller
from pointsay.runner.step_result import Done, Halt, doubt_in
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene
from pointsay.tables.files import check_name, write_table
from pointsay.tables.finding import Found
from pointsay.tables.pages import Pages
from pointsay.tables.table import Table

MAX_PAGES = 5000
PAGE_SECONDS = 15.0  # for the next page to show
_POLL_SECONDS = 0.3
_HIDDEN = "The table goes on to the {}, out of view, and those columns were not read. Widen it or zoom out."


async def save_table(attempt: Attempt, step: Step) -> Done:
    """Its value is the rows as lists of text, headings first. With no file's name, nothing is written."""
    path = _path_of(attempt, step.text) if step.text else None
    exists = path is not None and await asyncio.to_thread(_is_taken, path)
    if exists and not attempt.state.policy.is_watched:
        raise BadInput(f"{path} exists, and was left as it is. Move it away, or give another name.")
    if exists:
        warning = f"{attempt.options.warning} {path} exists, and will be replaced."
        attempt.options = replace(attempt.options, warning=warning.strip())
    scroller = await _confirmed(attempt, replace(step, text=str(path or "")))
    pages = Pages(await scroller.whole_table())
    notes = [_HIDDEN.format(" and ".join(sides))] if (sides := await scroller.hidden_sides()) else []
    notes += await _further_pages(attempt, scroller, pages, step.next_page) if step.next_page else []
    table = pages.joined()
    table = replace(table, notes=(*table.notes, *notes))
    if path:
        await asyncio.to_thread(write_table, table, path, overwrite=exists and attempt.was_asked)
    size = table.size() + (f" from {pages.count} pages" if pages.count > 1 else "")
    summary = ". ".join([f"Saved {size} as {path}" if path else f"Read {size}", " ".join(table.warnings())])
    return Done(summary.rstrip(". "), not table.notes, table.texts(), tuple(table.warnings()))


async def first_look(attempt: Attempt, step: Step) -> Preview:
    scene = attempt.options.scene or await attempt.watcher.scene()
    try:
        found = await asyncio.to_thread(
            attempt.services.tables.find, step.target, scene, attempt.state.guard.allows
        )
        return await _preview(attempt, step, scene, found)
    except (TargetNotFound, TargetAmbiguous) as error:
        return _missing(step, scene, error)


async def _preview(attempt: Attempt, step: Step, scene: Scene, found: Found) -> Preview:
    shown = await asyncio.to_thread(lambda: attempt.services.tables.collector(scene, found).finish())
    label = ", ".join(cell.text for cell in shown.lines[0] if cell.text)
    result = Result("found", (Candidate(found.box.centre, found.box, label, 1.0),))
    window = await asyncio.to_thread(attempt.services.controller.scene_capture.receiver, scene.windows)
    return Preview(step, scene, (result,), window, landmarks=(), table=shown)


def _missing(step: Step, scene: Scene, error: Exception) -> Preview:
    return Preview(
        replace(step, target=step.target or "the table"), scene, (Result("not_found", note=str(error)),)
    )


def _path_of(attempt: Attempt, name: str) -> Path:
    """The window was started from no folder that the person knows of."""
    is_window = attempt.services.controller.scene_capture.own_windows is not None
    try:
        return (platformdirs.user_documents_path() if is_window else Path.cwd()) / Path(name).expanduser()
    except RuntimeError:
        raise BadInput(f'"{shortened(name)}" names a home folder that does not exist.') from None


def _is_taken(path: Path) -> bool:
    check_name(path)
    return path.is_file()


async def _confirmed(attempt: Attempt, step: Step) -> TableScroller:
    """The table is previewed with the rows that show. A person may point at another."""
    tables, watcher = attempt.services.tables, attempt.watcher
    await watcher.settle(step.target, waiting=True)
    if attempt.pointed:
        preview = await attempt.target()
    else:
        scene, found = await _await_table(attempt, step)
        preview = await attempt.confirm(await _preview(attempt, step, scene, found))
    if attempt.was_asked or preview.results[0].source == PERSON:
        found = await asyncio.to_thread(tables.at, preview.targets[0].point, preview.scene)
        await attempt.state.hide_own_windows()
        scene = await watcher.scene()
        found = await asyncio.to_thread(tables.find_again, found, preview.scene, scene)
    await attempt.state.hide_own_windows()
    return TableScroller(attempt, scene, found)


async def _await_table(attempt: Attempt, step: Step) -> tuple[Scene, Found]:
    deadline = time.monotonic() + attempt.limit()
    while True:
        is_late, scene = time.monotonic() >= deadline, await attempt.watcher.scene()
        try:
            return scene, await asyncio.to_thread(attempt.services.tables.find, step.target, scene)
        except (TargetNotFound, TargetAmbiguous) as error:
            if is_late:
                raise Halt(error, _missing(step, scene, error), can_point=True) from None
        await asyncio.to_thread(attempt.state.guard.check, step.target, waiting=True)
        await asyncio.sleep(_POLL_SECONDS)


async def _further_pages(attempt: Attempt, scroller: TableScroller, pages: Pages, words: str) -> list[str]:
    """Adds them to `pages`, and says why there may be more."""
    while pages.count < MAX_PAGES:
        control = await _next_control(attempt, scroller, words)
        if control.status != "found":
            is_absent = pages.count == 1 and not control.results[0].details.get(OBSTACLE)
            return [f'Nothing fits "{shortened(words)}", so only this page was read.'] if is_absent else []
        await attempt.send(control)
        page = await _new_page(
            scroller, pages, control.targets[0].box, attempt.options.seconds or PAGE_SECONDS
        )
        if page is None:
            return [
                f'"{shortened(words)}" brought no new rows after page {pages.count}, so that was taken for the last.'
            ]
        pages.add(page)
    return [f"Only the first {MAX_PAGES:,} pages were read."]


async def _next_control(attempt: Attempt, scroller: TableScroller, words: str) -> Preview:
    """It may be further down than the table's end. Of two that say the same, over and under it, either will do."""
    while True:
        look = await attempt.look(Step("click", words), scene=scroller.scene)
        result = look.results[0]
        if result.status == "ambiguous":
            if len({each.label for each in result.choices}) > 1 or len(result.choices) > 2:
                raise doubt_in(look)
            lower = max(result.choices, key=lambda each: each.point.y)
            look = replace(look, results=(replace(result, status="found", candidates=(lower,)),))
        if look.status == "found" or result.details.get(OBSTACLE) or not await scroller.scroll_past():
            return replace(look, landmarks=())


async def _new_page(scroller: TableScroller, pages: Pages, clicked: Box, seconds: float) -> Table | None:
    """While it loads, the old rows may stay, and go as they are read; or none may show. None if only old ones do."""
    deadline, problem = time.monotonic() + seconds, ""
    is_interrupted = False
    while is_interrupted or await scroller.await_change(clicked, deadline):
        is_late, is_interrupted = time.monotonic() > deadline, False
        try:
            await scroller.find_again()
            page, problem = await scroller.whole_table(), ""
            if not pages.has(page):
                return page
        except TargetNotFound:
            problem = f"The table did not show in {seconds:g} s. Nothing was saved."
        except NotAsSaid as error:
            problem, is_interrupted = str(error), True
        if is_late:
            break
    if problem:
        raise NotAsSaid(f"Page {pages.count + 1}: {problem}")
    return None
