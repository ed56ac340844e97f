"""The helper process that reads UI Automation or macOS accessibility, through xa11y.

A call into a frozen program can block for good, whatever timeout it was given. What a password field
holds is never sent back.
"""

import collections
import contextlib
import re
import sys
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from pointsay.desktop.native.helper import serve
from pointsay.desktop.values import CONTROLS, FIELDS, ITEMS, number_range, number_value, text_value
from pointsay.desktop.win32 import fields
from pointsay.screen.geometry import Box

MAX_NODES = 4000

_ROLES = {
    "alert": "alert", "button": "push button", "check_box": "check box", "combo_box": "combo box",
    "dialog": "dialog", "group": "panel", "heading": "heading", "image": "image", "link": "link",
    "list": "list", "list_item": "list item", "menu": "popup menu", "menu_bar": "menu bar",
    "menu_item": "menu item", "navigation": "landmark", "progress_bar": "progress bar",
    "radio_button": "radio button", "scroll_bar": "scroll bar", "separator": "separator", "slider": "slider",
    "spin_button": "spin button", "split_group": "split pane", "static_text": "label", "status": "status bar",
    "switch": "toggle button", "tab": "page tab", "tab_group": "page tab list", "table": "table",
    "table_cell": "table cell", "table_row": "table row", "text_area": "text", "text_field": "entry",
    "toolbar": "tool bar", "tooltip": "tool tip", "tree_item": "tree item", "web_area": "document web",
    "window": "frame",
}  # fmt: skip
_FLAGS = ("enabled", "focused", "selected", "editable", "active", "modal", "expanded")
_TICKS = {"on": ["checked"], "mixed": ["indeterminate"]}
_EDITORS = re.compile("edit|textbox|scintilla|_WwG", re.IGNORECASE)  # window classes; the last is Word's
_EXPLORER_ROW = "UIItem"  # each of its cells is a field, and a folder of them would use up the time

Row = dict[str, Any]


class _Found(NamedTuple):
    """An element is a snapshot. Its holder's children are what can be asked for again."""

    row: Row
    holder: Any
    view: Box


_last_found: dict[int, _Found] = {}  # by process


def answer(question: dict[str, Any]) -> list[Row]:
    """The nodes of the program `pid`; with no pid, those of the taskbar, Dock, menu bar and desktop.

    With a `point`, only the control there, or the one that has the keyboard if that is None.
    """
    import xa11y

    deadline = time.monotonic() + question["seconds"]
    if "point" in question:
        return _control(question["pid"], Box(*question["area"]), question["point"], deadline)
    if question["pid"] is None:
        shell = (each for each in xa11y.ShellSurface.list() if each.pid not in question["own"])
        roots = [surface.as_element() for surface in shell]
    else:
        roots = _windows_of(question["pid"])
    return walk(roots, Box(*question["area"]), deadline)


def walk(roots: list[Any], area: Box, deadline: float) -> list[Row]:
    return [found.row for found in _descend(roots, area, deadline)]


def _windows_of(pid: int) -> list[Any]:
    import xa11y

    return xa11y.App.by_pid(pid, timeout=0).children()


def _control(pid: int, window: Box, point: list[int] | None, deadline: float) -> list[Row]:
    import xa11y

    def is_wanted(row: Row) -> bool:
        if point is None:
            return "focused" in row["states"] and row["role"] not in ITEMS
        return row["role"] in CONTROLS

    def first(roots: list[Any], until: float) -> _Found | None:
        wanted = (found for found in _descend(roots, area, until) if is_wanted(found.row))
        other = None
        for found in wanted:
            if found.row["role"] in CONTROLS:
                return found
            other = found  # a page or a pane may claim the focus along with the field inside it
        return other

    area = Box(point[0], point[1], point[0] + 1, point[1] + 1) if point else window
    last, found = _last_found.pop(pid, None), None
    if last and last.holder and last.view == area:
        with contextlib.suppress(xa11y.XA11yError):
            found = first(last.holder.children(), 0)
            found = found._replace(holder=last.holder) if found and found.row["role"] in CONTROLS else None
    if not found:
        # A program's windows can overlap, so only those that fit the window asked about are searched.
        with contextlib.suppress(xa11y.XA11yError):
            found = first(_fitting(_windows_of(pid), window), deadline)
    if found:
        _last_found[pid] = found._replace(view=area)
    return [found.row | {"parent": None}] if found else []


def _fitting(tops: list[Any], window: Box) -> list[Any]:
    """UI Automation keeps a dialog among the children of its owner, and macOS a sheet."""

    def fits(box: Box) -> bool:
        return box.area > 0 and min(box.share_inside(window), window.share_inside(box)) > 0.7

    fitting = [top for top in tops if fits(_box(top))]
    if fitting or not tops:
        return fitting
    return _fitting(
        [each for top in tops for each in top.children() if each.role in ("window", "dialog")], window
    )


def _descend(roots: list[Any], area: Box, deadline: float) -> Iterator[_Found]:
    """Level by level, so that when time runs out it is the depths of a long page that are missing."""
    import xa11y

    count = 0
    waiting: collections.deque[tuple[Any, Any, int | None, Box]] = collections.deque(
        (root, None, None, area) for root in roots
    )
    while waiting and count < MAX_NODES:
        element, holder, parent, view = waiting.popleft()
        box = _box(element)
        if element.role == "menu":  # it hangs out of whatever holds it, and has no size while it is closed
            view = area
        if not element.visible or element.minimized or (element.role == "menu" and not box.area):
            continue
        if box.area:
            shown = box.intersection(view)
            if shown is None:
                continue
            if element.raw.get("ax_role") == "AXScrollArea":  # macOS calls rows visible when scrolled away
                view = shown
            yield _Found(_row(element, parent, box), holder, view)
            parent, count = count, count + 1
        if time.monotonic() < deadline and element.raw.get("class_name") != _EXPLORER_ROW:
            with contextlib.suppress(xa11y.XA11yError):  # it has closed meanwhile
                waiting.extend((child, element, parent, view) for child in element.children())


def _box(element: Any) -> Box:
    bounds = element.bounds
    return Box(0, 0, bounds.width, bounds.height).moved(bounds.x, bounds.y) if bounds else Box(0, 0, 0, 0)


def _row(element: Any, parent: int | None, box: Box) -> Row:
    role = _role(element, box)
    states = [flag for flag in _FLAGS if getattr(element, flag)]
    if (element.role, role) == ("web_area", "text"):
        states.append("editable")
    if (element.role, role) == ("button", "toggle button"):
        states += ["checked"] * fields.is_switched_on(box)
    states += _TICKS.get(element.checked, []) + ["multiline"] * (role == "text")
    states += ["readonly"] * (role in ("entry", "text") and "editable" not in states)
    has_range = role in ("slider", "spin button")
    return {
        "parent": parent,
        "role": role,
        "box": box,
        "name": element.name or "",
        "description": element.description or "",
        "states": states,
        "value": _value(element, role),
        "range": number_range(element.min_value, element.max_value) if has_range else None,
    }


def _value(element: Any, role: str) -> str | None:
    if role not in FIELDS or role == "password text":
        return None
    if role in ("slider", "spin button") and element.numeric_value is not None:
        return number_value(element.numeric_value)
    # xa11y gives None both for an empty field and for one that has no value to give.
    is_empty = role in ("entry", "text") and "set_value" in element.actions
    return text_value(element.value or ("" if is_empty else None))


def _role(element: Any, box: Box) -> str:
    """On Windows xa11y calls every document a web page, and every switch a plain button."""
    if "control_type_id" in element.raw:
        if element.role == "web_area" and _EDITORS.search(element.raw.get("class_name", "")):
            return "text"
        if element.role == "button" and "toggle" in element.actions:
            return "toggle button"
    if element.role != "text_field":
        return _ROLES.get(element.role, "unknown")
    if "AXSecureTextField" in (element.raw.get("ax_role"), element.raw.get("ax_subrole")):
        return "password text"
    return fields.field_role(box, element.value or "") if sys.platform == "win32" else "entry"


if __name__ == "__main__":
    with contextlib.suppress(ImportError):  # now, or a slow first import would pass for a frozen program
        import xa11y  # noqa: F401
    serve(answer)
