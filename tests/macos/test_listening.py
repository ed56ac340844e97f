"""Hearing clicks and keys for a recording."""

import pytest

from pointsay.desktop.native.keyboards import SIGNATURE
from pointsay.errors import DesktopError
from tests.macos.stand_in import Event, K
from tests.support.waiting import wait_until

SHIFT, CTRL = K.kCGEventFlagMaskShift, K.kCGEventFlagMaskControl
OPTION, COMMAND = K.kCGEventFlagMaskAlternate, K.kCGEventFlagMaskCommand
F12 = 111


def key(code, text, flags=0):
    return Event(K.kCGEventKeyDown, fields={K.kCGKeyboardEventKeycode: code}, flags=flags, data=text)


def heard_of(mac, desktop, *events):
    heard = []
    end = desktop.listen(heard.append)
    for event in (*events, key(F12, "\x10")):
        mac.deliver(event)
    wait_until(lambda: heard and heard[-1].name == "f12")
    end()
    assert mac.tap is None
    assert mac.filter is None
    return heard[:-1]


def test_clicks_are_heard_also_after_the_tap_was_switched_off(mac, desktop):
    button, sender = K.kCGMouseEventButtonNumber, K.kCGEventSourceUserData
    heard = heard_of(
        mac,
        desktop,
        Event(K.kCGEventLeftMouseDown, (10.4, 20.6), flags=COMMAND),
        Event(K.kCGEventTapDisabledByTimeout),
        Event(K.kCGEventLeftMouseUp, (12, 21)),
        Event(K.kCGEventLeftMouseDown, (1, 2), flags=CTRL),
        Event(K.kCGEventOtherMouseDown, (3, 4), {button: 2}),
        Event(K.kCGEventOtherMouseDown, (3, 4), {button: 3}),
        Event(K.kCGEventScrollWheel, (4, 4)),
        Event(K.kCGEventLeftMouseDown, (5, 6), {sender: SIGNATURE}),
    )
    assert [(each.kind, each.name, each.point, each.held) for each in heard] == [
        ("down", "left", (10, 21), ("win",)),
        ("up", "left", (12, 21), ()),
        ("down", "right", (1, 2), ()),
        ("down", "middle", (3, 4), ()),
        ("wheel", "", (4, 4), ()),
    ]


def test_keys_are_heard_as_the_app_gets_them(mac, desktop):
    expected = {
        "A": key(0, "A", SHIFT),
        "@": key(37, "@", OPTION),
        "": key(14, "", OPTION),
        "shift+win+s": key(1, "S", COMMAND | SHIFT),
        "ctrl+a": key(0, "\x01", CTRL),
        "shift+tab": key(48, "\x19", SHIFT),
        "enter": key(76, "\x03"),
        "alt+left": key(123, "\x1c", OPTION),
    }
    heard = heard_of(mac, desktop, *expected.values())
    assert ["+".join((*each.held, each.name)) for each in heard] == list(expected)


def test_without_input_monitoring_it_says_what_to_switch_on(mac, desktop):
    mac.may_hear = False
    with pytest.raises(DesktopError, match=r"hear clicks and keys.*Input Monitoring"):
        desktop.listen(print)
    assert mac.tap is None
