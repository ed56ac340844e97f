"""Turning the wheel: by a number of notches, until something shows, or to the end."""

import asyncio
import time
from dataclasses import replace

from pointsay.control import summaries
from pointsay.control.preview import GIVEN, Preview, spot
from pointsay.errors import NotAsSaid, TargetNotFound
from pointsay.language.step import Direction, Step
from pointsay.runner.attempt import Attempt
from pointsay.runner.scrolling.panes import Pane, inner_panes, wheel_point, wheel_takers, window_area
from pointsay.runner.scrolling.search import Limits, Search, finder_for_views
from pointsay.runner.scrolling.wheel import BACK, USUAL_NOTCH, Wheel
from pointsay.runner.step_result import UNCHECKED, Done, Halt
from pointsay.screen.geometry import Box

SCROLL_SECONDS = 120.0


async def scroll(attempt: Attempt, step: Step) -> Done:
    if step.until:
        done = f'Scrolled until "{summaries.shortened(step.until)}" showed'
        return await _until_it_shows(attempt, step, step.until, (step.direction,), done)
    if attempt.pointed or step.target:
        preview = await attempt.target(step, "point")
    else:
        found = await attempt.find(step, "point", is_first=True)
        preview = await attempt.confirm(await _clear_of_controls(attempt, found, step))
    await attempt.send(preview)
    return Done()


async def scroll_to(attempt: Attempt, step: Step) -> Done:
    if not step.target:
        return await _to_the_end(attempt, step.direction)
    done = f'Scrolled to "{summaries.shortened(step.target)}"'
    return await _until_it_shows(attempt, step, step.target, ("down", "up"), done)


async def _until_it_shows(
    attempt: Attempt, step: Step, words: str, ways: tuple[Direction, ...], done: str
) -> Done:
    if attempt.pointed and attempt.pointed.descriptions == (words,):
        return Done(done, checked=True)
    await attempt.watcher.settle(words, waiting=True)
    within = None
    if step.verb == "scroll" and step.target:
        within = (await attempt.target(step, "point")).targets[0].box
    else:
        attempt.record.preview = await attempt.announce(sends_input=True)
    await attempt.state.hide_own_windows()
    look = await attempt.look(Step("hover", words), "see")
    if look.status == "found":
        return Done(f"{summaries.in_quotes(words)} shows", checked=True)
    seconds = attempt.limit(SCROLL_SECONDS)
    finder = finder_for_views(attempt, await asyncio.to_thread(attempt.finder, "see"))
    search = Search(attempt, look, finder, Limits(seconds))
    if await search.run(ways, within):
        return Done(done, checked=True)
    why = f"After {seconds:g} s of scrolling" if search.was_cut_short else "Scrolling came to the end"
    raise Halt(TargetNotFound(f"{why}, and {summaries.proposal(look)}", look.results[0].choices), look)


async def _to_the_end(attempt: Attempt, way: Direction) -> Done:
    await attempt.watcher.settle(waiting=True)
    window = (await attempt.announce(sends_input=True)).window
    await attempt.state.hide_own_windows()
    scene, seconds = await attempt.watcher.scene(), attempt.limit(SCROLL_SECONDS)
    reading, deadline = await attempt.read(scene), time.monotonic() + seconds
    area, end = window_area(scene, reading, window), "top" if way == "up" else "bottom"
    inner = inner_panes(reading, area)
    # The window's own pane; or, if that does not scroll either way, its largest list.
    for pane in [Pane(area, area, is_main=True), *sorted(inner, key=lambda each: -each.box.area)[:1]]:
        wheel = Wheel(attempt, scene, window, area, pane)
        while True:
            lists = inner_panes(reading, area) if pane.is_main else []
            wheel.avoided = [each.box for each in lists if not wheel.is_within(each.box)]
            has_moved = await wheel.rush(reading, way)
            if not (await wheel.advance(scene, reading, way) if has_moved is None else has_moved):
                break
            if time.monotonic() > deadline:
                raise NotAsSaid(f"After {seconds:g} s of scrolling, the {end} has not come.")
            scene = await attempt.watcher.scene()
            reading = await attempt.read(scene)
        if wheel.is_blocked:
            raise NotAsSaid(
                f"The {end} was not reached: the wheel would change a control wherever it turned."
            )
        if wheel.moved:
            return Done(f"Scrolled to the {end}", checked=True)
        if inner and pane.is_main and await wheel.advance(scene, reading, BACK[way]):
            await wheel.go_back()
            break
    return Done(
        f"Scrolled to the {end}", notes=(f"{UNCHECKED} nothing moved, so it may have been there already.",)
    )


async def _clear_of_controls(attempt: Attempt, preview: Preview, step: Step) -> Preview:
    """The pointer may have been left on a spin box, or have one come under it."""
    if not (preview.targets and preview.results[0].source == GIVEN):
        return preview
    scene, reading = preview.scene, await attempt.read(preview.scene)
    point, area = preview.targets[0].point, window_area(scene, reading, preview.window)
    box = next((each.box for each in inner_panes(reading, area) if each.box.contains(point)), area)
    reach = round(step.count * USUAL_NOTCH * scene.frame.scale)
    takers = wheel_takers(scene, reading, area)
    x, y = point
    swept = {
        "down": Box(x, y, x + 1, y + reach),
        "up": Box(x, y - reach, x + 1, y + 1),
        "right": Box(x, y, x + reach, y + 1),
        "left": Box(x - reach, y, x + 1, y + 1),
    }[step.direction]
    if not any(each.intersection(swept) for each in takers if each.width < area.width):
        return preview
    lists = [each.box for each in inner_panes(reading, area) if each.box != box]
    place = wheel_point(box.grown(-8), [*takers, *lists], step.direction, min(reach, box.height // 3), point)
    return (
        replace(preview, results=(replace(preview.results[0], candidates=(spot(place[0]),)),))
        if place
        else preview
    )
