import contextlib
import ctypes
from types import SimpleNamespace

import pytest

from pointsay.desktop.macos.backend import open_macos
from pointsay.desktop.macos.keys import KeyboardLayout
from pointsay.desktop.macos.layout_reader import read_layout
from tests.macos.stand_in import Mac
from tests.support.acting import Hand

# What each of Carbon's modifier states gives, by key code.
_LAYOUTS = {
    "US": {0: {0: "a", 1: "s", 12: "q", 38: "j", 44: "/"}, 2: {19: "@"}},
    "French": {0: {0: "q", 12: "a", 47: ":"}, 1: {0: "q", 12: "a"}, 2: {47: "/"}, 8: {23: "{"}},
    "Dvorak-QWERTY": {0: {1: "o", 41: "s"}, 1: {1: "s"}},
}


def _carbon(layout):
    def translate(table, code, action, state, keyboard, options, dead_keys, most, length, units):
        character = _LAYOUTS[layout].get(state, {}).get(code, "")
        length.contents.value, units[0] = len(character), ord(character or " ")
        return 0

    return SimpleNamespace(
        TISCopyCurrentASCIICapableKeyboardLayoutInputSource=lambda: 1,
        kTISPropertyUnicodeKeyLayoutData=ctypes.pointer(ctypes.c_void_p(2)),
        TISGetInputSourceProperty=lambda source, which: which.value,
        CFDataGetBytePtr=lambda data: data,
        LMGetKbdType=lambda: 40,
        UCKeyTranslate=translate,
    )


@pytest.fixture
def layout():
    return "US"


@pytest.fixture
def mac():
    return Mac()


@pytest.fixture
def desktop(mac, layout):
    with contextlib.closing(
        open_macos(mac.frameworks, KeyboardLayout(lambda: read_layout(_carbon(layout))))
    ) as opened:
        yield opened


@pytest.fixture
def hand(desktop):
    with contextlib.closing(Hand(desktop)) as opened:
        yield opened
