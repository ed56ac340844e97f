"""The keyboard's layout and locks, through the XKB extension."""

import functools
import struct
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from Xlib import X
from Xlib.ext.xtest import fake_input

from pointsay.desktop.x11 import keysyms
from pointsay.desktop.x11.connection import Server
from pointsay.errors import DesktopError

# The X server makes these two devices first, so their numbers are fixed. Programs read the main keyboard,
# which takes on the layout of whichever device was used last. That of XTEST can differ from the real one's.
MAIN_KEYBOARD, XTEST_KEYBOARD = 3, 5
SIGNATURE = (0x5053, 0x4159)
"""Sent in the unused x and y of our key requests, so that any Pointsay can tell them from a person's."""

_CORE = 0x100
_USE_EXTENSION, _GET_STATE, _LOCK_STATE, _GET_MAP, _SET_MAP = 0, 4, 5, 8, 9
_TYPES, _SYMBOLS, _MODIFIER_MAP = 1, 2, 4
_TWO_LEVELS = 1  # the second of the four key types that every keymap starts with
_LEVEL_KEYS = (0xFFE1, 0xFE03, 0xFE11)  # Shift, AltGr and the fifth-level shift
_NUM_LOCK = 0xFF7F
_MAIN_BLOCK = range(9, 67)


class XkbState(NamedTuple):
    held: int
    locked: int
    group: int


class XkbStroke(NamedTuple):
    """A key, with the modifiers and the layout group under which it gives a certain keysym."""

    keycode: int
    modifiers: int = 0
    group: int | None = None


class _Type(NamedTuple):
    width: int
    levels: dict[int, int]  # by modifier mask


class _Key(NamedTuple):
    types: bytes
    group_info: int
    groups: list[tuple[int, ...]]


class XkbKeymap:
    def __init__(self, reply: bytes) -> None:
        self.limits = reply[10:12]
        self._types: list[_Type] = []
        self._keys: dict[int, _Key] = {}
        at = self._read_keys(reply, self._read_types(reply, 40))
        pairs = reply[at : at + 2 * reply[33]]
        self.masks = dict(zip(pairs[::2], pairs[1::2], strict=True))
        self.num_lock = next((mask for key, mask in self.masks.items() if self.plain(key) == _NUM_LOCK), 0)
        self.level_keys = {
            mask: key
            for key, mask in sorted(self.masks.items(), reverse=True)
            if self.plain(key) in _LEVEL_KEYS
        }
        # Keycode 8 stands for "no key" in Chromium.
        self.spare = [
            key for key in self._keys if key > 8 and key not in self.masks and not self.symbols(key)
        ]

    def _read_types(self, reply: bytes, at: int) -> int:
        for _ in range(reply[15]):
            width, count, preserves = reply[at + 4 : at + 7]
            entries = struct.iter_unpack("=?BB5x", reply[at + 8 : at + 8 + 8 * count])
            self._types.append(
                _Type(width, {0: 0} | {mask: level for active, mask, level in entries if active})
            )
            at += 8 + count * (12 if preserves else 8)
        return at

    def _read_keys(self, reply: bytes, at: int) -> int:
        for keycode in range(reply[17], reply[17] + reply[20]):
            types, info, width, count = struct.unpack_from("=4sBBH", reply, at)
            symbols = struct.unpack_from(f"={count}I", reply, at + 8)
            groups = [symbols[group * width : (group + 1) * width] for group in range(info & 0xF)]
            self._keys[keycode] = _Key(types, info, groups)
            at += 8 + 4 * count
        return at

    def symbols(self, keycode: int) -> set[int]:
        return {keysym for group in self._keys[keycode].groups for keysym in group if keysym}

    def plain(self, keycode: int) -> int:
        groups = self._keys[keycode].groups
        return groups[0][0] if groups else X.NoSymbol

    def keysym(self, keycode: int, modifiers: int, group: int) -> int:
        """What the key gives under these modifiers."""
        key = self._keys.get(keycode)
        if not (key and key.groups):
            return int(X.NoSymbol)
        group %= len(key.groups)
        levels = self._types[key.types[group]].levels
        level = levels.get(modifiers & functools.reduce(int.__or__, levels), 0)
        return key.groups[group][level] if level < len(key.groups[group]) else key.groups[group][0]

    def strokes(self, keysym: int) -> list[XkbStroke]:
        return self._strokes.get(keysym, [])

    def find(self, keysym: int, group: int) -> XkbStroke | None:
        """The way a person would type `keysym` while layout `group` is active."""

        def effort(stroke: XkbStroke) -> tuple[bool, bool, int]:
            return stroke.group not in (None, group), stroke.keycode not in _MAIN_BLOCK, stroke.modifiers

        return min(self.strokes(keysym), key=effort, default=None)

    @functools.cached_property
    def _strokes(self) -> dict[int, list[XkbStroke]]:
        strokes: dict[int, list[XkbStroke]] = {}
        for keysym, stroke in self._every_stroke():
            strokes.setdefault(keysyms.canonical(keysym), []).append(stroke)
        return strokes

    def _every_stroke(self) -> Iterator[tuple[int, XkbStroke]]:
        usable = sum(self.level_keys) | self.num_lock
        for keycode, key in self._keys.items():
            for group, symbols in enumerate(key.groups):
                for mask, level in self._types[key.types[group]].levels.items():
                    if not mask & ~usable and level < len(symbols) and symbols[level]:
                        yield symbols[level], XkbStroke(keycode, mask, group if len(key.groups) > 1 else None)

    def rewritten(self, changes: Mapping[int, tuple[int, ...]]) -> bytes:
        """The body of a SetMap request, after its device, that changes these keys and no others."""
        span = range(min(changes), max(changes) + 1)
        keys = b""
        for keycode in span:
            types, info, groups = self._keys[keycode]
            if keycode in changes:
                groups = [changes[keycode]] if changes[keycode] else []
                types, info = bytes([_TWO_LEVELS if groups else 0, 0, 0, 0]), len(groups)
            width = max((self._types[types[group]].width for group in range(len(groups))), default=0)
            symbols = [keysym for group in groups for keysym in (*group, *[0] * width)[:width]]
            keys += struct.pack(f"=4sBBH{len(symbols)}I", types, info, width, len(symbols), *symbols)
        total = (len(keys) - 8 * len(span)) // 4
        return struct.pack("=HH2s2xBBH18x", _SYMBOLS, 0, self.limits, span.start, len(span), total) + keys


_parsed = functools.lru_cache(maxsize=4)(XkbKeymap)


class Xkb:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._opcode = server.extension("XKEYBOARD").major_opcode
        server.ask(self._opcode, _USE_EXTENSION, struct.pack("=HH", 1, 0))

    def keymap(self, device: int = XTEST_KEYBOARD) -> XkbKeymap:
        body = struct.pack("=HH20x", device, _TYPES | _SYMBOLS | _MODIFIER_MAP)
        reply = self.server.ask(self._opcode, _GET_MAP, body).read()
        if not reply:
            raise DesktopError("The X server would not give its keyboard layout. Run `pointsay doctor`.")
        return _parsed(bytes(4) + reply[4:])  # without the serial number, equal layouts are parsed once

    def state(self) -> XkbState:
        reply = self.server.ask(self._opcode, _GET_STATE, struct.pack("=H", _CORE)).read()
        return XkbState(held=reply[9], locked=reply[11], group=reply[12])

    def lock(self, mask: int, locked: int, group: int | None = None) -> None:
        """Set the locks in `mask` as they are in `locked`, and switch to layout `group`."""
        body = struct.pack("=HBB?B6x", _CORE, mask, locked & mask, group is not None, group or 0)
        self.server.tell(self._opcode, _LOCK_STATE, body)

    def send(self, keycode: int, *, down: bool) -> None:
        x, y = SIGNATURE
        fake_input(self.server.display, X.KeyPress if down else X.KeyRelease, keycode, x=x, y=y)

    def bind(self, changes: Mapping[int, tuple[int, ...]]) -> None:
        """Give spare keys a plain and a shifted keysym, or with () none. Real keyboards are left alone.

        It is one request, because every program on the desktop reads the layout again after each.
        """

        def has_arrived(device: int) -> bool:
            keymap = self.keymap(device)
            return all(keymap.symbols(keycode) == set(symbols) for keycode, symbols in changes.items())

        self._set_map(XTEST_KEYBOARD, changes)
        if not has_arrived(MAIN_KEYBOARD):
            # A key without a meaning makes XTEST the device used last.
            self.send(8, down=True)
            self.send(8, down=False)
        if not has_arrived(MAIN_KEYBOARD):
            self._set_map(MAIN_KEYBOARD, changes)  # older servers do not pass the change on
        if not has_arrived(MAIN_KEYBOARD):
            raise DesktopError("The X server would not take a key that the layout lacks. Switch layouts.")

    def _set_map(self, device: int, changes: Mapping[int, tuple[int, ...]]) -> None:
        self.server.tell(
            self._opcode, _SET_MAP, struct.pack("=H", device) + self.keymap(device).rewritten(changes)
        )
