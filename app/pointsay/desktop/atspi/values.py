"""Reads what a control holds. Each toolkit keeps it somewhere else.

A node is asked only through the interfaces that it lists: GTK reports any other call as a fault of its own.
"""

import asyncio
from typing import NamedTuple

from pointsay.desktop.atspi.bus import Bus, Ref
from pointsay.desktop.atspi.vocabulary import CHROMIUM, EDITABLE, MULTILINE, QT, role_name
from pointsay.desktop.values import FIELDS, number_range, number_value, text_value
from pointsay.screen.scene import MAX_VALUE_LENGTH

_TEXT, _VALUE, _SELECTION, _HYPERTEXT, _HYPERLINK = (
    f"org.a11y.atspi.{name}" for name in ("Text", "Value", "Selection", "Hypertext", "Hyperlink")
)
_EMBEDDED = "\ufffc"  # stands in a text for a child that has a text of its own
_BLOCKS = {"section", "paragraph", "heading", "list", "list item", "block quote", "table", "table row"}
_MAX_EMBEDDED = 300


class Contents(NamedTuple):
    value: str | None = None
    range: tuple[float, float] | None = None


def has_value(role: str, state: int) -> bool:
    """A page's rich text editor has the role of whatever element it was made from."""
    return role != "password text" and (role in FIELDS or bool(state & EDITABLE and state & MULTILINE))


class ValueReader:
    """For one reading of one control."""

    def __init__(self, bus: Bus, toolkit: str) -> None:
        self._bus, self._toolkit = bus, toolkit
        self._room = _MAX_EMBEDDED

    async def read(self, node: Ref, role: str, state: int) -> Contents:
        interfaces = await self._interfaces(node)
        if role == "combo box" and not (state & EDITABLE and _TEXT in interfaces):
            return Contents(text_value(await self._shown_option(node, interfaces)))
        text = await self._text(node) if _TEXT in interfaces and role != "slider" else None
        if text and self._toolkit == CHROMIUM and state & MULTILINE:
            text = text.removesuffix("\n")  # it adds one to give an empty last line its height
        if role not in ("slider", "spin button") or _VALUE not in interfaces:
            return Contents(text_value(text))
        names = ("CurrentValue", "MinimumValue", "MaximumValue")
        number, least, most = await asyncio.gather(*(self._bus.get(node, name, _VALUE) for name in names))
        # The number lags behind what is being typed, and is 0 for an empty field or a date.
        is_typed = text is not None and (text or state & EDITABLE)
        return Contents(text_value(text) if is_typed else number_value(number), number_range(least, most))

    async def _interfaces(self, node: Ref) -> list[str]:
        return list(await self._bus.ask(node, "GetInterfaces") or ())

    async def _role(self, node: Ref) -> str:
        return role_name(await self._bus.ask(node, "GetRole") or 0)

    async def _shown_option(self, node: Ref, interfaces: list[str]) -> str | None:
        children = (await self._bus.children(node))[:4]
        roles = await asyncio.gather(*map(self._role, children))
        for child, role in zip(children, roles, strict=True):
            if role in ("text", "entry"):
                return await self._text(child)
        if self._toolkit == QT:  # its list's selection follows the pointer while it is open
            return await self._bus.text(node, "Name")
        menus = [child for child, role in zip(children, roles, strict=True) if role == "menu"]
        for holder in (node, *menus):
            if _SELECTION in await self._interfaces(holder) and (
                chosen := await self._bus.follow(holder, _SELECTION, "GetSelectedChild", 0)
            ):
                return await self._bus.text(chosen, "Name")
        return await self._text(node) if _TEXT in interfaces and not menus else None

    async def _text(self, node: Ref) -> str | None:
        length = await self._bus.get(node, "CharacterCount", _TEXT)
        if length is None or length > MAX_VALUE_LENGTH:
            return None
        text = await self._bus.call(node, _TEXT, "GetText", "ii", 0, -1)
        if not isinstance(text, str):
            return None
        return await self._with_embedded(node, text) if _EMBEDDED in text else text

    async def _with_embedded(self, node: Ref, text: str) -> str | None:
        pieces = text.split(_EMBEDDED)
        self._room -= len(pieces) - 1
        if self._room < 0:
            return None
        if _HYPERTEXT not in await self._interfaces(node):  # pictures in a Qt or GTK editor
            return "".join(pieces)
        parts = await asyncio.gather(*(self._embedded(node, index) for index in range(len(pieces) - 1)))
        whole, after_block = pieces[0], False
        for (inner, is_block), piece in zip(parts, pieces[1:], strict=True):
            if inner is None:
                return None
            if after_block or (is_block and whole and not whole.endswith("\n")):
                whole += "\n"
            whole += inner.removesuffix("\n") if is_block else inner
            whole += "\n" + piece if is_block and piece else piece
            after_block = is_block and not piece
        return whole

    async def _embedded(self, node: Ref, index: int) -> tuple[str | None, bool]:
        """The text of an embedded child, and whether it has lines of its own."""
        link = await self._bus.follow(node, _HYPERTEXT, "GetLink", index)
        child = link and await self._bus.follow(link, _HYPERLINK, "GetObject", 0)
        if not child:
            return None, False
        role = await self._role(child)
        is_readable = role != "password text" and _TEXT in await self._interfaces(child)
        return await self._text(child) if is_readable else "", role in _BLOCKS
