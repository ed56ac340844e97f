"""Strokes under real layouts, compiled by libxkbcommon from the system's own definitions."""

import ctypes

import pytest

from pointsay.desktop.wayland import keyboard
from pointsay.desktop.wayland.keymap import CAPS_LOCK, Keymap, LayoutState, library
from pointsay.desktop.x11.keysyms import of_key

SHIFT, ALT_GR, Q, A, V, Y, CAPS = 42, 84, 16, 30, 47, 21, 58


def keymap(layout, options=""):
    xkb = library()
    xkb.xkb_keymap_new_from_names.restype = ctypes.c_void_p
    xkb.xkb_keymap_get_as_string.restype = ctypes.c_char_p
    names = (ctypes.c_char_p * 5)(b"evdev", b"pc105", layout.encode(), b"", options.encode())
    compiled = xkb.xkb_keymap_new_from_names(ctypes.c_void_p(xkb.xkb_context_new(0)), names, 0)
    return Keymap(xkb.xkb_keymap_get_as_string(ctypes.c_void_p(compiled), 1))


@pytest.mark.parametrize(
    ("layout", "state", "character", "stroke"),
    [
        ("us", LayoutState(0), "<", (86,)),
        ("us", LayoutState(0, CAPS_LOCK), "a", (SHIFT, A)),
        ("us", LayoutState(0), "\n", (28,)),
        ("us", LayoutState(0), "é", None),
        ("de", LayoutState(0), "@", (ALT_GR, Q)),
        ("de", LayoutState(0), "z", (Y,)),
        ("de", LayoutState(0), "´", None),  # a dead key types nothing by itself
        ("fr", LayoutState(0), "1", (SHIFT, 2)),
        ("ru,us", LayoutState(0), "м", (V,)),
        ("ru,us", LayoutState(0), "v", None),
        ("ru,us", LayoutState(1), "v", (V,)),
    ],
)
def test_strokes(layout, state, character, stroke):
    assert keymap(layout).characters(state).get(character) == stroke


def test_named_keys_follow_the_persons_remapping():
    assert keymap("us", "ctrl:swapcaps").named_key(of_key("ctrl")) == (CAPS,)
    assert keymap("us").named_key(of_key("num7")) == (71,)


@pytest.mark.parametrize(("seat", "locks"), [("seat0", {CAPS_LOCK}), ("", {0, CAPS_LOCK})])
def test_the_caps_lock_light_counts_only_on_a_seat(tmp_path, monkeypatch, seat, locks):
    (tmp_path / "input3::capslock").mkdir()
    (tmp_path / "input3::capslock" / "brightness").write_text("1\n")
    monkeypatch.setattr(keyboard, "LIGHTS", tmp_path)
    monkeypatch.setenv("XDG_SEAT", seat)
    monkeypatch.delenv("XDG_VTNR", raising=False)
    assert {state.locked for state in keyboard._possible_states(keymap("us"))} == locks
