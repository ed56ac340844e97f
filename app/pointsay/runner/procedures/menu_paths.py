"""Following a menu path. Each item is looked for only in what the one before it has brought up."""

import asyncio
import contextlib
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from pointsay.control.menus import looks_closed, menu_opened_by
from pointsay.control.preview import GIVEN, Preview, spot
from pointsay.control.recheck import target_is_unchanged
from pointsay.control.summaries import name_of, shortened
from pointsay.errors import NotAsSaid, PointsayError, ScreenChanged, TargetError, TargetNotFound
from pointsay.grounding.offline import OfflineLocator, words_of
from pointsay.grounding.result import Locator, Result, Status
from pointsay.grounding.screen_text import candidate_of, element_of, is_typed, without_lookalikes
from pointsay.language.step import Step, quoted
from pointsay.perception.elements import TEXT_INPUTS, Element, Role, Source
from pointsay.runner.attempt import Attempt
from pointsay.runner.scrolling.search import is_absent, look_by_scrolling
from pointsay.runner.step_result import Done, Halt, doubt_in
from pointsay.screen.comparing import changed_content, changed_pixels
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene, Window
from pointsay.screen.stacking import open_menus, window_of

_HOVER_SECONDS = 0.5  # for a page's menu to open under the pointer
_SUBMENU_SECONDS = 2.0
_OPENING_SECONDS = 3.0
_DIALOG_SECONDS = 8.0
_CLOSING_SECONDS = 1.5
_MISREAD = 88  # percent of likeness
_CUT_SHARE = 0.5  # of the screen: a menu that is taller may have more items than it shows
_MOST_LISTED = 12
_ARROWS = tuple(">›»▸▶►▾▼⌄")


@dataclass(frozen=True)
class _MenusFirst:
    """A path starts at what has the label written on it, and of several such things at the menu."""

    offline: OfflineLocator
    locator: Locator

    async def locate(self, description: str, scene: Scene) -> Result:
        result = await self.locator.locate(description, scene)
        reading, said = await asyncio.to_thread(self.offline.read, scene), words_of(description)
        menus = [
            each for each in result.candidates if each.role is Role.MENU_ITEM and words_of(each.label) == said
        ]
        if result.status != "not_found" and result.source == "offline" and len(menus) == 1:
            return replace(result, status="found", candidates=tuple(menus))
        element = element_of(result.target, reading) if result.target and result.source == "offline" else None
        # In a bar of menus, a title looks like the caption of the one after it.
        if element and element.caption and element.role is Role.DROPDOWN:
            if words_of(element.text) == said:
                return replace(result, candidates=(candidate_of(element),))
            if words_of(element.label) == said:
                return replace(result, candidates=(candidate_of(element.caption),))
        return result


@dataclass(frozen=True)
class _NewItems:
    """Finds a label among what has come up since `before`. Save is never Save As."""

    offline: OfflineLocator
    before: Scene

    async def locate(self, description: str, scene: Scene) -> Result:
        items = await asyncio.to_thread(self.items, scene)
        fits = {each: _likeness(description, each) for each in items}
        ranked = sorted(items, key=lambda each: (-fits[each], each.role is not Role.MENU_ITEM))
        best: list[Element] = []
        for each in ranked:
            is_as_good = fits[each] >= _MISREAD and fits[each] == fits[ranked[0]]
            if is_as_good and not any(each.box.intersection(other.box) for other in best):
                best.append(each)
        candidates = tuple(replace(candidate_of(each), label=_label(each)) for each in best or ranked[:3])
        # From pixels, a plain menu looks like a text area, whose words would be refused as typed text.
        details = {"written": True} if best and is_typed(best[0]) else {}
        status: Status = "not_found" if not best else "found" if len(best) == 1 else "ambiguous"
        return Result(status, candidates, details=details)

    def items(self, scene: Scene) -> list[Element]:
        worded = [
            each
            for each in self.offline.read(scene).elements
            if _label(each) and each.role not in TEXT_INPUTS
        ]
        worded = [each for each in worded if not each.role.is_container]
        if menus := _new_menus(self.before, scene):
            return [each for each in worded if any(menu.contains(each.box.centre) for menu in menus)]
        old = [each for each in self.offline.read(self.before).elements if _label(each)]
        return [
            each
            for each in worded
            if not any(each.box.intersection(was.box) and _label(was) == _label(each) for was in old)
            if (box := each.box.intersection(self.before.frame.box))
            if changed_pixels(self.before.frame, scene.frame, box, level=60).any()
        ]


async def follow(attempt: Attempt, step: Step) -> Done:
    usual = attempt.options
    attempt.options = replace(
        usual, locator=_MenusFirst(attempt.services.offline, usual.locator or attempt.services.locator)
    )
    first = await attempt.target(step)
    path = _Path(attempt, first, step)
    try:
        last = await path.to_last_item()
        is_chosen = await path.choose(last)
    except (Halt, TargetError, ScreenChanged) as fault:
        if not attempt.record.sent:
            raise
        error = fault.error if isinstance(fault, Halt) else fault
        is_undone = await path.close()
        if isinstance(error, ScreenChanged) or not is_undone:
            error = NotAsSaid(f"{error}" + ("" if is_undone else " What the path had opened is still open."))
        raise Halt(error, fault.preview if isinstance(fault, Halt) else None) from None
    where = f" in the menu of {name_of(first.targets[0])}" if step.target else ""
    return Done(f"Chose {shortened(' > '.join(step.values), 120)}{where}", checked=is_chosen)


class _Path:
    def __init__(self, attempt: Attempt, first: Preview, step: Step) -> None:
        self._attempt, self._step, self._first = attempt, step, first
        self._capture = attempt.services.controller.scene_capture
        self._pointer = self._capture.pointer()
        self._has_clicked = False

    async def to_last_item(self) -> Preview:
        attempt, step, item = self._attempt, self._step, self._first
        if open_menus(item.scene.windows) and not _is_in_popup(item):  # a click on its title would close it
            await self._escape(0)
            item = self._first = await attempt.find(step)
        for label in step.values[0 if step.target else 1 :]:
            item = await self._next(item, label)
        return item

    async def choose(self, item: Preview) -> bool:
        """Whether the menu was seen to take the click."""
        attempt, target = self._attempt, item.targets[0]
        await attempt.send(replace(item, step=Step("click", quoted(target.label)), landmarks=()))
        menu = window_of(item.scene, target.point)

        async def has_closed() -> bool:
            if menu and menu.popup:
                return menu.box not in [each.box for each in await asyncio.to_thread(self._menus)]
            now = await asyncio.to_thread(self._now, item)
            return not target_is_unchanged(item.scene, now.frame, target, may_gain=True)

        async def has_answered() -> bool:
            return await has_closed() or bool(
                _new_menus(item.scene, await asyncio.to_thread(self._now, item))
            )

        if await attempt.watcher.poll(
            has_answered, _OPENING_SECONDS if menu and menu.popup else _CLOSING_SECONDS
        ):
            return await has_closed()
        now = await asyncio.to_thread(self._now, item)
        if menu and menu.popup and not changed_content(item.scene.frame, now.frame, target.box):
            raise Halt(NotAsSaid(f"{name_of(target)} did not take the click. It may be disabled."), item)
        return False

    async def close(self) -> bool:
        """Whether the screen is as it was."""
        with contextlib.suppress(PointsayError, Halt):
            if len(await asyncio.to_thread(self._menus)) > len(open_menus(self._first.scene.windows)):
                return await self._close_popups()
            return await self._close_drawn_menu()
        return False

    async def _next(self, item: Preview, label: str) -> Preview:
        """Open `item`, and find `label` in what it brings up."""
        attempt, target = self._attempt, item.targets[0]
        items = _NewItems(attempt.services.offline, item.scene)
        attempt.options = replace(attempt.options, locator=items, scene=None)
        is_first, is_in_popup = item is self._first, _is_in_popup(item)
        item = item if is_first else replace(item, landmarks=())
        if is_first and self._step.target:
            await attempt.send(item)
            return await self._item(item, label, items, _OPENING_SECONDS)
        # The pointer alone comes first: a click would follow a page's link, or carry out a plain item.
        words = "".join(item.descriptions[:1])
        await attempt.send(replace(item, step=Step("hover", words)))
        promises_dialog = target.label.rstrip().endswith(("…", ".."))
        seconds = _SUBMENU_SECONDS if is_in_popup and not promises_dialog else _HOVER_SECONDS
        if await attempt.watcher.poll(lambda: asyncio.to_thread(self._has_opened, item), seconds):
            try:
                return await self._item(item, label, items, _HOVER_SECONDS)
            except Halt:
                now = await attempt.watcher.scene()
                if _new_menus(item.scene, now) or len(await asyncio.to_thread(items.items, now)) > 1:
                    raise
        if is_in_popup and not (promises_dialog or await self._has_submenu(item)):
            ending = "End the path there, and go on in another step."
            raise Halt(TargetNotFound(f"{name_of(target)} opens no further menu. {ending}"), item)
        now = await asyncio.to_thread(self._now, item)
        if not target_is_unchanged(item.scene, now.frame, target, may_gain=True):
            raise ScreenChanged(f"{name_of(target)} has moved or changed.")
        await attempt.send(replace(item, step=Step("click", words)), rechecks=False)
        self._has_clicked = True
        return await self._item(item, label, items, _DIALOG_SECONDS if promises_dialog else _OPENING_SECONDS)

    async def _item(self, opener: Preview, label: str, items: _NewItems, seconds: float) -> Preview:
        attempt, seen = self._attempt, list[Preview]()
        await attempt.watcher.poll(lambda: asyncio.to_thread(self._has_opened, opener), seconds)

        async def is_settled(look: Preview) -> bool:
            """A menu that has been painted and lacks the item will not gain it."""
            if look.status == "found":
                return await asyncio.to_thread(attempt.watcher.is_still, look)
            is_painted = _new_menus(opener.scene, look.scene) and look.results[0].candidates
            seen.extend([look] if is_painted else [])
            return len(seen) > 1

        look, _ = await attempt.until(Step("click", quoted(label)), "act", is_settled, seconds)
        tallest = max((menu.height for menu in _new_menus(opener.scene, look.scene)), default=0)
        if (
            is_absent(look)
            and not look.results[0].note
            and tallest > _CUT_SHARE * look.scene.frame.box.height
        ):
            further = await look_by_scrolling(attempt, look, await asyncio.to_thread(attempt.finder, "act"))
            look = look if is_absent(further) else further
        if look.status == "found":
            return look
        if look.status == "ambiguous" or look.results[0].note:
            raise doubt_in(look)
        labels = list(dict.fromkeys(map(_label, await asyncio.to_thread(items.items, look.scene))))
        nearest = sorted(labels, key=lambda each: -fuzz.ratio(each.lower(), label.lower()))[:_MOST_LISTED]
        listed = ", ".join(shortened(each, 30) for each in labels if each in nearest)
        name = name_of(opener.targets[0])
        why = (
            f'The menu of {name} has no "{shortened(label)}". It has: {listed}.'
            if labels
            else f"{name} opened no menu."
        )
        raise Halt(TargetNotFound(why, look.results[0].choices), look)

    def _has_opened(self, item: Preview) -> bool:
        """This blocks."""
        now, box = self._now(item), item.targets[0].box
        if _new_menus(item.scene, now) or _is_in_popup(item):
            return bool(_new_menus(item.scene, now))
        changed = changed_content(item.scene.frame, now.frame, now.frame.box, [box.grown(8)])
        return bool(changed and changed.height >= box.height / 2)

    async def _has_submenu(self, item: Preview) -> bool:
        target = item.targets[0]
        if any(node.role == "menu" and node.box == target.box for node in item.scene.nodes):
            return True
        return target.label.rstrip().endswith(_ARROWS)

    async def _close_popups(self) -> bool:
        """A click on its title closes a whole menu, where Esc would leave the keyboard in the menu bar."""
        first = self._first
        if first.targets[0].role is Role.MENU_ITEM and not (self._step.target or _is_in_popup(first)):
            await self._attempt.send(replace(first, landmarks=()), rechecks=False)
            await self._attempt.watcher.poll(lambda: self._has_menus(0), _CLOSING_SECONDS)
        return await self._escape(len(open_menus(first.scene.windows)))

    async def _close_drawn_menu(self) -> bool:
        """One that is no window of its own: move away, then Esc, then its own button again."""
        attempt, first = self._attempt, self._first
        shown = await attempt.watcher.scene()
        opened = menu_opened_by(replace(first, step=Step("click")), shown, by_pixels=True)
        if not await asyncio.to_thread(self._has_opened, first):
            return True
        if opened is None:
            return False

        async def is_closed() -> bool:
            now = await asyncio.to_thread(self._now, first)
            has_faded = looks_closed(opened.openers, shown.frame, now.frame)
            return has_faded or not await asyncio.to_thread(self._has_opened, first)

        ways = [Preview(Step("press", keys=("esc",)), shown, window=first.window)]
        if self._pointer and not self._has_clicked:
            away = Result("found", (spot(shown.frame.to_image(self._pointer)),), GIVEN)
            ways.insert(0, Preview(Step("hover"), shown, (away,), first.window))
        reading = await attempt.read(shown)
        is_toggle = first.targets[0].role in (Role.MENU_ITEM, Role.DROPDOWN) or first.targets[
            0
        ].label.endswith(_ARROWS)
        title = element_of(first.targets[0], reading)
        if (
            self._has_clicked
            and title
            and (is_toggle or any(each.role is Role.MENU for each in reading.elements))
        ):
            ways.append(replace(first, landmarks=()))
        for way in ways:
            await attempt.send(way, rechecks=False)
            if await attempt.watcher.poll(is_closed, _CLOSING_SECONDS):
                return True
        return False

    async def _escape(self, kept: int) -> bool:
        """Only while a menu is open: one Esc too many would cancel a dialog."""
        first = self._first
        while (count := len(await asyncio.to_thread(self._menus))) > kept:
            escape = Preview(Step("press", keys=("esc",)), first.scene, window=first.window)
            await self._attempt.send(escape, rechecks=False)
            if not await self._attempt.watcher.poll(lambda: self._has_menus(count - 1), _CLOSING_SECONDS):
                return False
        return True

    async def _has_menus(self, most: int) -> bool:
        return len(await asyncio.to_thread(self._menus)) <= most

    def _menus(self) -> list[Window]:
        return open_menus(self._capture.windows())

    def _now(self, item: Preview) -> Scene:
        """Without nodes. This blocks."""
        windows, frame = self._capture.windows(), item.scene.frame
        return Scene(self._capture.grab(windows, frame.box_to_desktop(frame.box)), (), tuple(windows))


def _is_in_popup(item: Preview) -> bool:
    window = window_of(item.scene, item.targets[0].point)
    return bool(window and window.popup)


def _new_menus(before: Scene, now: Scene) -> list[Box]:
    older = {each.box for each in open_menus(before.windows)}
    return [now.frame.box_to_image(each.box) for each in open_menus(now.windows) if each.box not in older]


def _label(element: Element) -> str:
    return element.text or element.name or element.label


def _likeness(description: str, item: Element) -> float:
    """100 for the same words. Only what was read from pixels may be a letter off, and never a digit."""
    wanted, words = words_of(description), words_of(_label(item))
    if "".join(wanted) in ("".join(words), "".join(words_of(item.name))):
        return 100
    ours, theirs = (without_lookalikes("".join(each)) for each in (wanted, words))
    may_be_misread = Source.TREE not in item.sources and not any(map(str.isdigit, "".join(wanted)))
    is_alike = may_be_misread and abs(len(ours) - len(theirs)) < 2
    return min(fuzz.ratio(ours, theirs), 99 if is_alike else _MISREAD - 1)
