"""Reads the part of one program's tree that shows, all branches at once."""

import asyncio
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pointsay.desktop.atspi.bus import Bus, Ref
from pointsay.desktop.atspi.placement import Placement
from pointsay.desktop.atspi.values import Contents, ValueReader, has_value
from pointsay.desktop.atspi.vocabulary import CHROMIUM, GTK4, QT, SHOWING, VISIBLE, role_name
from pointsay.desktop.values import FIELDS
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Window

MAX_NODES = 4000
_MAX_DEPTH = 100
_MAX_CHILDREN = 600
_MAX_TEXT = 1000
_PROBE_STEP = 24
_LONG_PAGE, _SAMPLE_STEP = 150, 8
_CLASS_NAME = re.compile(r"(Gtk|Adw)[A-Z]\w+")
_CLIPPING = {"scroll pane", "viewport", "document web"}
_OPENS_POPUP = {"menu", "menu item", "popup menu", "combo box", "push button", "toggle button"}
_WEB_WRAPPERS = {"section", "panel", "landmark", "form"}


@dataclass
class Branch:
    """`box` is the part that shows, in desktop pixels; None for a mere holder of children."""

    box: Box | None = None
    role: str = ""
    name: str = ""
    description: str = ""
    state: int = 0
    window: int = 0
    children: list["Branch"] = field(default_factory=list)
    contents: Contents = field(default_factory=Contents, repr=False)
    source: "_Source | None" = None


@dataclass(frozen=True)
class _Place:
    """What a node inherits from its parent."""

    placement: Placement
    window: Window
    clip: Box
    parent_role: str = ""
    in_web_page: bool = False
    depth: int = 0


class _Source(NamedTuple):
    """All that is needed to read a node again."""

    node: Ref
    toolkit: str
    place: _Place


async def read_again(bus: Bus, branch: Branch) -> Branch | None:
    """A branch as it is now, without its children. None once it no longer shows."""
    assert branch.source
    node, toolkit, place = branch.source
    fresh = Branch()
    await Walk(bus, toolkit, (), descends=False)._visit(fresh, node, place)
    return fresh if fresh.box and fresh.role == branch.role else None


class Walk:
    """Fills branches in as answers arrive, so that what was read before a deadline is kept."""

    def __init__(self, bus: Bus, toolkit: str, popups: Sequence[Window], *, descends: bool = True) -> None:
        self._bus, self._toolkit, self._popups, self._descends = bus, toolkit, popups, descends
        self._parents_clip = toolkit == QT  # it calls widgets that are scrolled away "showing"
        self._is_chromium = toolkit == CHROMIUM
        self._shown = VISIBLE if toolkit == GTK4 else SHOWING  # 4.8 calls only its windows "showing"
        self._seen: set[Ref] = set()
        self._room = MAX_NODES

    async def fill(self, branch: Branch, node: Ref, placement: Placement) -> None:
        await self._visit(branch, node, _Place(placement, placement.window, placement.window.box))

    async def _visit(self, branch: Branch, node: Ref, place: _Place) -> None:
        if node in self._seen or self._room <= 0 or place.depth > _MAX_DEPTH:
            return
        bus = self._bus
        branch.state = await bus.state(node)
        is_shown = bool(branch.state & self._shown)
        if not is_shown and not (place.in_web_page and branch.state & VISIBLE):
            return
        extents = await bus.extents(node)
        place = await self._in_page_pixels(node, extents, place)
        box = place.placement.to_desktop(extents)
        place = self._in_popup(box, place)
        visible = box.intersection(place.clip) if is_shown else None
        # A page's wrapper can be scrolled out of sight while the content that overflows it shows.
        may_overflow = place.in_web_page and box.height >= place.clip.height // 2
        if node in self._seen or not (visible or may_overflow or (is_shown and not box.area)):
            return
        self._seen.add(node)
        self._room -= 1
        role, name, description, count = await asyncio.gather(
            bus.ask(node, "GetRole"),
            bus.text(node, "Name"),
            bus.text(node, "Description"),
            bus.get(node, "ChildCount"),
        )
        branch.role, branch.window, branch.box = role_name(role or 0), place.window.id, visible
        if _CLASS_NAME.fullmatch(name):  # what GTK 4 calls a control that has no name
            name = ""
        branch.name, branch.description = name[:_MAX_TEXT], description[:_MAX_TEXT]
        if visible and not name and branch.role in FIELDS:
            labels = [await bus.text(label, "Name") for label in (await bus.labels(node))[:3]]
            branch.name = " ".join(labels)[:_MAX_TEXT]
        if visible and has_value(branch.role, branch.state):
            branch.contents = await ValueReader(bus, self._toolkit).read(node, branch.role, branch.state)
        branch.source = _Source(node, self._toolkit, place)
        if self._descends and count and (visible or not box.area or branch.role in _WEB_WRAPPERS):
            await self._descend(branch, node, count, place)

    async def _descend(self, branch: Branch, node: Ref, count: int, place: _Place) -> None:
        clips = self._parents_clip or branch.role in _CLIPPING
        place = replace(
            place,
            clip=branch.box if clips and branch.box else place.clip,
            parent_role=branch.role,
            in_web_page=place.in_web_page or branch.role == "document web",
            depth=place.depth + 1,
        )
        # Asking a spreadsheet for all its cells would hang the spreadsheet.
        if place.in_web_page and count > _LONG_PAGE:
            children = await self._near_the_view(await self._bus.children(node))
        elif 0 < count <= _MAX_CHILDREN:
            children = await self._bus.children(node)
        else:
            children = await self._children_in(node, place.placement.from_desktop(branch.box or place.clip))
        branch.children = [Branch() for _ in children]
        await asyncio.gather(*map(self._visit, branch.children, children, [place] * len(children)))

    async def _near_the_view(self, children: list[Ref]) -> list[Ref]:
        """The stretch of a long page that shows, found by sampling; all of it where that finds none."""
        step = _SAMPLE_STEP
        states = await asyncio.gather(*map(self._bus.state, children[::step]))
        hits = [number * step for number, state in enumerate(states) if state & SHOWING]
        if not any(later - earlier == step for earlier, later in itertools.pairwise(hits)):
            return children
        # Bars that stay in place are usually at either end.
        near = {hit + offset for hit in (0, *hits, len(children)) for offset in range(1 - step, step)}
        return [child for number, child in enumerate(children) if number in near]

    async def _children_in(self, node: Ref, area: Box) -> list[Ref]:
        """Find the cells that show by pointing at them: down the first column, then along every row."""
        rows, y = [], area.top + 2
        while y < area.bottom:
            cell = await self._bus.child_at(node, min(area.left + _PROBE_STEP, area.centre.x), y)
            rows.append(y)
            y = max((await self._bus.extents(cell)).bottom + 4, y + 4) if cell else y + _PROBE_STEP // 2
        cells = await asyncio.gather(*(self._row(node, area, y) for y in rows))
        return list(dict.fromkeys(cell for row in cells for cell in row))

    async def _row(self, node: Ref, area: Box, y: int) -> list[Ref]:
        cells, x = [], area.left + 2
        while x < area.right:
            if cell := await self._bus.child_at(node, x, y):
                cells.append(cell)
            x = max((await self._bus.extents(cell)).right + 4, x + 4) if cell else x + _PROBE_STEP
        return cells

    async def _in_page_pixels(self, node: Ref, extents: Box, place: _Place) -> _Place:
        """Chromium gives its toolbars in scaled units, but the page itself in desktop pixels."""
        placement = place.placement
        if not self._is_chromium or placement.scale == 1:
            return place
        if role_name(await self._bus.ask(node, "GetRole") or 0) != "document web":
            return place
        if extents.share_inside(placement.outline) < placement.to_desktop(extents).share_inside(
            placement.outline
        ):
            return place
        return replace(place, placement=placement._replace(extents=placement.outline, scale=1))

    def _in_popup(self, box: Box, place: _Place) -> _Place:
        """A menu's items are children of the menu's title, but show in a window of their own."""
        if place.parent_role in _OPENS_POPUP:
            for popup in reversed(self._popups):
                if box.share_inside(popup.box) > 0.9:
                    return replace(place, window=popup, clip=popup.box)
        return place
