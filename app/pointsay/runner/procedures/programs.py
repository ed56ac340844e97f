"""Starting a program, opening a web address, and `open`, for which the thing that is named decides."""

import asyncio
import re
import sys
import time
import urllib.parse
from dataclasses import replace

from rapidfuzz import process

from pointsay.control.preview import Preview
from pointsay.control.summaries import name_of, shortened
from pointsay.desktop.programs import Program, web_address
from pointsay.errors import BadInput, BlankCapture, NotAsSaid, TargetAmbiguous, TargetNotFound
from pointsay.grounding.offline import words_of
from pointsay.grounding.screen_text import element_of, without_lookalikes
from pointsay.language.step import Step
from pointsay.perception.elements import INPUTS, Element, Reading, Role
from pointsay.runner.attempt import Attempt
from pointsay.runner.procedures.windows import arrived, named, switch_to, title_of
from pointsay.runner.step_result import UNCHECKED, Done, Halt
from pointsay.runner.window_names import Fit, WindowName, is_browser, is_window_of, programs_named
from pointsay.screen.comparing import looks_same
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import window_of

_START_SECONDS = 60.0
_OTHER_WINDOW_SECONDS = 10.0  # before a window that is not new, or not plainly the program's, will do
_LOAD_SECONDS = 5.0
_QUIET_SECONDS = 0.6
_BAR_DEPTH = 110  # desktop pixels from the top of a browser's window
_TO_ADDRESS_BAR = ("command" if sys.platform == "darwin" else "ctrl", "l")
_HOST = r"(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?"
_LOCAL = re.compile(r"(?:localhost|[\d.]+|[^/]+:\d+)(?:[/?#]|\Z)")
_IN_ADDRESS_BAR = re.compile(
    rf"\W{{0,3}}(?:\w+://|about:|{_HOST}(?:/|\Z))|.*search.*\b(?:url|address)\b", re.I
)
_FILE = re.compile(r"\w\.\w{1,5}\b|\b(?:file|folder|document)\Z")
_OPENED_BY_ONE_CLICK = (Role.SIDEBAR, Role.TOOLBAR, Role.MENU, Role.MENU_BAR)


async def launch(attempt: Attempt, step: Step) -> Done:
    if _has_value(attempt):
        raise BadInput("A value cannot say which program to launch. Write the program's name in the step.")
    capture = attempt.services.controller.scene_capture
    program = await _installed(attempt, step.target)
    await attempt.watcher.settle(waiting=True)
    preview = await attempt.announce(subject=program.name, sends_input=True)
    older = {each.id for each in await asyncio.to_thread(capture.all_windows)}
    await attempt.request(preview, lambda: capture.desktop.programs.launch(program))
    start, seconds, shown = time.monotonic(), max(attempt.limit(_START_SECONDS), 1), list[Window]()

    async def has_window() -> bool:
        windows = [each for each in await asyncio.to_thread(capture.all_windows) if not each.own]
        its = [each for each in windows if is_window_of(each, program)]
        shown[:] = (each for each in its if each.id not in older and not each.hidden)
        if not shown and time.monotonic() - start > min(_OTHER_WINDOW_SECONDS, seconds / 2):
            shown[:] = its or (each for each in windows if each.id not in older and not each.hidden)
        return bool(shown)

    if not await attempt.watcher.poll(has_window, seconds):
        raise NotAsSaid(f"{program.name} was started, and showed no window in {seconds:g} s.")
    await asyncio.to_thread(capture.desktop.windows.activate, shown[-1])
    await arrived(attempt, preview)
    if is_window_of(shown[-1], program):
        return Done(f"Launched {program.name}", checked=True)
    why = f"{UNCHECKED} the window {title_of(shown[-1])} has opened, but does not say whose it is."
    return Done(f"Launched {program.name}", notes=(why,))


async def go_to(attempt: Attempt, step: Step) -> Done:
    """In the browser that is in front, or else in the person's own."""
    address, capture = full_address(step.text), attempt.services.controller.scene_capture
    await attempt.watcher.settle(waiting=True)
    preview = await attempt.announce(sends_input=True)
    front = preview.window
    scene = await attempt.watcher.scene() if front and is_browser(front) else preview.scene
    older = {(each.id, each.title) for each in await asyncio.to_thread(capture.all_windows)}
    is_typed = bool(front and is_browser(front) and _address_shown(scene, await attempt.read(scene), front))
    if is_typed:
        # Delete takes away what the browser has added from its history.
        keys = [Step("press", keys=each) for each in (_TO_ADDRESS_BAR, ("delete",), ("enter",))]
        for each in (keys[0], Step("type", text=address), *keys[1:]):
            await attempt.send(Preview(each, scene, window=front), is_typing=True)
        await attempt.watcher.settle(waiting=True)
    else:
        await attempt.request(preview, lambda: capture.desktop.programs.open_address(address))

    async def has_answered() -> bool:
        window = await asyncio.to_thread(capture.focused)
        is_new = window and (window.id, window.title) not in older and not window.own
        return bool(window and (is_new or (is_browser(window) and (not front or window.id != front.id))))

    if not is_typed:
        if not await attempt.watcher.poll(has_answered, max(attempt.limit(_START_SECONDS), 1)):
            raise NotAsSaid(f"The browser was given {shortened(address)}, and no window came up with it.")
        await arrived(attempt, preview)
    return await _shows_address(attempt, address)


async def open_thing(attempt: Attempt, step: Step) -> Done:
    click = replace(step, verb="click")
    if not attempt.pointed and (instead := await _as_program(attempt, click)):
        return await (launch if instead == "launch" else switch_to)(attempt, step)
    preview = attempt.pointed or await attempt.find(click, is_first=True)
    if preview.targets and _takes_double_click(step.target, preview, await attempt.read(preview.scene)):
        preview = replace(preview, step=replace(step, verb="double-click"))
    attempt.pointed = attempt.pointed and preview
    preview = await (attempt.target() if attempt.pointed else attempt.confirm(preview))
    await attempt.send(preview)
    if getattr(preview.step, "verb", "") != "double-click":
        return Done()
    capture, name = attempt.services.controller.scene_capture, words_of(preview.targets[0].label)[:1]
    older = {(each.id, each.title) for each in preview.scene.windows}

    async def is_open() -> bool:
        window = await asyncio.to_thread(capture.focused)
        return bool(window and (window.id, window.title) not in older and {*name} & {*words_of(window.title)})

    attempt.state.guard.moved_to(None)  # it may open in another program
    await attempt.watcher.await_effect(waiting=True)
    if await attempt.watcher.poll(is_open, 3 if _FILE.search(step.target) else 0.5):
        attempt.state.guard.moved_to(await asyncio.to_thread(capture.focused))
        return Done(f"Opened {name_of(preview.targets[0])}", checked=True)
    return Done(notes=(f"{UNCHECKED} no window has come up with its name.",))


def full_address(text: str) -> str:
    """People leave out the scheme. Machines of their own seldom have a certificate."""
    text = text.strip()
    if re.match(rf"(?!-){_HOST}(?:[/?#]|\Z)", text):
        text = f"{'http' if _LOCAL.match(text) else 'https'}://{text}"
    return web_address(text)


def _has_value(attempt: Attempt) -> bool:
    """Whether a flow has filled a variable into the step's description."""
    return bool(attempt.options.key) and not attempt.options.is_constant


async def _installed(attempt: Attempt, words: str) -> Program:
    programs = await asyncio.to_thread(attempt.services.controller.desktop.programs.installed)
    _, fitting = programs_named(WindowName.of(words), programs)
    if len(fitting) > 1:
        names = ", ".join(sorted(each.name for each in fitting)[:6])
        raise Halt(TargetAmbiguous(f'{len(fitting)} programs fit "{shortened(words)}": {names}. Name one.'))
    if not fitting:
        near = process.extract(words, [each.name for each in programs], limit=3, score_cutoff=70)
        closest = f" Closest: {', '.join(name for name, *_ in near)}." if near else ""
        missing = f'No installed program is called "{shortened(words)}".{closest}'
        raise Halt(
            TargetNotFound(f"{missing} Give its name as the applications menu has it, and nothing more.")
        )
    return fitting[0]


async def _as_program(attempt: Attempt, click: Step) -> str:
    """The verb, if the words are a program's name and no control's."""
    name = WindowName.of(click.target)
    fit, _ = await named(attempt, name)
    programs = await asyncio.to_thread(attempt.services.controller.desktop.programs.installed)
    installed_fit, _ = programs_named(name, [] if _has_value(attempt) else programs)
    if not max(fit, installed_fit):
        return ""
    await attempt.watcher.settle(click.target)
    try:
        look = await attempt.look(click, scene=attempt.options.scene)
    except BlankCapture:  # every window is minimised, or none is open
        return "switch to" if fit else "launch"
    reading = await attempt.read(look.scene)
    for each in look.results[0].choices if look.status != "not_found" else ():
        element = element_of(each, reading)
        is_title = element and any(one.role is Role.TITLE_BAR for one in (element, *element.ancestors))
        if not is_title and each.role is not Role.WINDOW and set(name.words) <= set(words_of(each.label)):
            return ""
    if fit >= max(installed_fit, Fit.PROGRAM) or (fit and (name.says_window or installed_fit)):
        return "switch to"
    is_program = installed_fit >= Fit.PROGRAM or (
        installed_fit and (name.says_window or look.status != "found")
    )
    return "launch" if is_program else ""


def _takes_double_click(words: str, preview: Preview, reading: Reading) -> bool:
    """What is listed in a program's window does. A web page opens everything with one click."""
    target = preview.targets[0]
    element, window = element_of(target, reading), window_of(preview.scene, target.point)
    if element is None or (window and (window.popup or is_browser(window))):
        return False
    if any(each.role in _OPENED_BY_ONE_CLICK for each in element.ancestors):
        return False
    if element.role in (Role.ICON, Role.IMAGE):
        return bool(element.caption or _FILE.search(target.label))
    if element.role is Role.TEXT:
        is_caption = any(each.caption is element and each.role not in INPUTS for each in reading.elements)
        return is_caption or bool(element.row or _FILE.search(words))
    return element.role in (Role.ITEM, Role.CELL)


async def _shows_address(attempt: Attempt, address: str) -> Done:
    """A site may lead on to another address, so one that does not show is no failure."""
    parts = urllib.parse.urlsplit(address)
    wanted, shown = _folded(f"{parts.netloc.removeprefix('www.')}{parts.path}")[:60], [""]

    async def is_there(look: Preview) -> bool:
        bar = look.window and _address_shown(look.scene, await attempt.read(look.scene), look.window)
        shown[0] = bar or ""
        return wanted in _folded(shown[0])

    await attempt.watcher.settle(waiting=True)
    _, is_so = await attempt.until(Step("wait"), "see", is_there, _LOAD_SECONDS)
    await _until_loaded(attempt)
    why = f'the browser shows "{shortened(shown[0])}".' if shown[0] else "no address bar could be read."
    return Done(f"Went to {shortened(address)}", is_so, notes=() if is_so else (f"{UNCHECKED} {why}",))


async def _until_loaded(attempt: Attempt) -> None:
    """A page comes after its address, and its tab shows a spinner until then."""
    seen, changed = await asyncio.to_thread(attempt.watcher.glimpse), time.monotonic()

    async def is_still() -> bool:
        nonlocal seen, changed
        if not looks_same(seen, now := await asyncio.to_thread(attempt.watcher.glimpse)):
            seen, changed = now, time.monotonic()
        return time.monotonic() - changed > _QUIET_SECONDS

    await attempt.watcher.poll(is_still, _LOAD_SECONDS)


def _address_shown(scene: Scene, reading: Reading, window: Window) -> str:
    """What a browser's address bar says. A window without one would take the keys in its page."""
    if not is_browser(window):
        return ""
    box = scene.frame.box_to_image(window.box) if window.box.area else scene.frame.box
    band = box._replace(bottom=box.top + round(_BAR_DEPTH * scene.frame.scale))

    def is_in_bar(each: Element) -> bool:
        is_input = any(one.role in INPUTS for one in (each, *each.ancestors))
        beside = (one for one in reading.elements if one.box.top < each.box.centre.y < one.box.bottom)
        buttons = sum(
            one.role in (Role.ICON, Role.BUTTON) and box.left < one.box.right <= each.box.left
            for one in beside
        )
        return band.contains(each.box.centre) and buttons >= (2 if is_input else 3)

    values = [node.value for node in scene.nodes if node.value and band.contains(node.box.centre)]
    texts = [
        text
        for each in reading.elements
        if is_in_bar(each)
        for text in (each.text, each.placeholder, each.name)
    ]
    return next(filter(_IN_ADDRESS_BAR.match, [*values, *texts] if texts else []), "")


def _folded(address: str) -> str:
    return without_lookalikes("".join(words_of(urllib.parse.unquote(address))))
