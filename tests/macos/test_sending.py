"""The events that the macOS backend posts, and the keys that it hears."""

import pytest

from pointsay.errors import DesktopError, Unsupported
from tests.macos.stand_in import Event, K
from tests.support.acting import at
from tests.support.waiting import wait_until

COMMAND, CONTROL, SHIFT = K.kCGEventFlagMaskCommand, K.kCGEventFlagMaskControl, K.kCGEventFlagMaskShift
F9, F12 = 101, 111
CHORDS = {"confirm": ["ctrl", "shift", "f9"], "stop": ["ctrl", "shift", "f12"], "bar": ["command", "j"]}


def test_a_double_click_carries_its_count_down_and_up(mac, hand):
    hand("click", point=at((300, 200)), pattern=[50])
    clicks = [(e.kind, e.place, e.fields[K.kCGMouseEventClickState]) for e in mac.posted[1:]]
    down, up, place = K.kCGEventLeftMouseDown, K.kCGEventLeftMouseUp, (300, 200)
    assert clicks == [(down, place, 1), (up, place, 1), (down, place, 2), (up, place, 2)]


def test_every_button(mac, hand):
    for button in ("right", "middle", "back", "forward"):
        hand("click", button=button)
    other = K.kCGEventOtherMouseDown
    pressed = [(event.kind, event.fields[K.kCGMouseEventButtonNumber]) for event in mac.posted[::2]]
    assert pressed == [(K.kCGEventRightMouseDown, 1), (other, 2), (other, 3), (other, 4)]


def test_a_drag_is_dragged_events_that_carry_the_held_keys(mac, hand):
    hand("drag", path=[at((10, 10)), at((90, 50))], pattern=[0], hold_keys=["option"])
    dragged = mac.of_kind(K.kCGEventLeftMouseDragged)
    assert len(mac.of_kind(K.kCGEventMouseMoved)) == 1
    assert {event.flags for event in dragged} == {K.kCGEventFlagMaskAlternate}
    assert sum(event.fields[K.kCGMouseEventDeltaX] for event in dragged) == 80
    assert mac.of_kind(K.kCGEventLeftMouseUp)[0].place == (90, 50)
    assert mac.posted[-1].flags == 0


def test_down_and_right_are_negative_lines(mac, hand):
    hand("scroll", scroll=at((100, 200)))
    assert [event.data for event in mac.posted] == [(-3, -3), (-3, 0)]


@pytest.mark.parametrize("layout", ["French"])
def test_text_is_unicode_whatever_the_layout_and_enter_is_a_key(mac, hand):
    text = "a日b/@😀" + "".join(chr(0x4E00 + number) for number in range(40))
    hand("type", text=text + "\r\n")
    *characters, enter = mac.of_kind(K.kCGEventKeyDown)
    assert "".join(event.data for event in characters) == text
    assert (enter.code, enter.data) == (36, None)
    assert len(mac.of_kind(K.kCGEventKeyUp)) == len(text) + 1


@pytest.mark.parametrize(
    ("layout", "keys", "code", "flags"),
    [
        ("US", ["cmd", "a"], 0, COMMAND),
        ("US", ["ctrl", "a"], 0, CONTROL),
        ("French", ["command", "a"], 12, COMMAND),
        ("French", ["/"], 47, SHIFT),
        ("French", ["{"], 23, K.kCGEventFlagMaskAlternate),
        ("Dvorak-QWERTY", ["s"], 41, 0),
        ("Dvorak-QWERTY", ["command", "s"], 1, COMMAND),
        ("US", ["ctrl", "left"], 123, CONTROL | K.kCGEventFlagMaskNumericPad | K.kCGEventFlagMaskSecondaryFn),
    ],
)
def test_shortcuts_follow_the_layout_and_leave_no_flag_behind(mac, hand, keys, code, flags):
    hand("press", keys=keys)
    last = mac.of_kind(K.kCGEventKeyDown)[-1]
    assert (last.code, last.flags) == (code, flags)
    assert mac.posted[-1].flags == 0


def test_a_media_key_is_a_system_event_and_a_key_that_macs_lack_is_refused(mac, hand):
    with pytest.raises(Unsupported):
        hand("press", keys=["command", "printscreen"])
    hand("press", keys=["playpause"])
    assert [event.data for event in mac.posted] == [(8, 0x100A00), (8, 0x100B00)]


@pytest.mark.parametrize(
    "action", [{"type": "click"}, {"type": "type", "text": "a"}, {"type": "scroll", "scroll": at((0, 100))}]
)
def test_without_permission_input_fails_and_says_what_to_switch_on(mac, hand, action):
    mac.may_control = False
    with pytest.raises(DesktopError, match="Privacy & Security > Accessibility"):
        hand(**action)


def test_only_a_persons_first_press_of_a_whole_chord_is_heard(mac, desktop, hand):
    heard = []
    end = desktop.hotkeys.watch(CHORDS, heard.append)
    hand("press", keys=CHORDS["stop"])
    mac.person_presses(F12, CONTROL)
    mac.person_presses(F12, CONTROL | SHIFT | COMMAND)
    mac.person_presses(F9, CONTROL | SHIFT | K.kCGEventFlagMaskSecondaryFn)
    mac.person_presses(F9, CONTROL | SHIFT, repeating=True)
    mac.person_presses(38, COMMAND)
    wait_until(lambda: "bar" in heard)
    assert heard == ["confirm", "bar"]
    end()
    wait_until(lambda: mac.tap is None)


def test_a_persons_chord_stays_out_of_the_app_and_pointsays_own_gets_there(mac, desktop, hand):
    desktop.hotkeys.watch(CHORDS, lambda _: None)
    mac.person_presses(F9, CONTROL | SHIFT)
    mac.person_presses(F9, CONTROL | SHIFT, repeating=True)
    hand("press", keys=CHORDS["stop"])
    mac.person_presses(38, 0)
    wait_until(lambda: 38 in mac.reached_app)
    assert F12 in mac.reached_app
    assert F9 not in mac.reached_app


def test_a_stop_key_that_may_not_be_heard_is_not_named(mac, desktop):
    desktop.hotkeys.watch(CHORDS, print)
    assert desktop.hotkeys.bound_key("stop") == CHORDS["stop"]
    mac.may_hear = False
    assert not desktop.hears_keys


@pytest.mark.parametrize(("layout", "codes"), [("US", [12, 49, 0]), ("French", [0, 49, 0])])
def test_text_carries_the_layouts_keys_where_it_has_them(mac, hand, codes):
    hand("type", text="q 日")
    assert [(event.code, event.data) for event in mac.of_kind(K.kCGEventKeyDown)] == [
        *zip(codes, "q 日", strict=True)
    ]


def test_stop_is_heard_after_late_permission_a_lapse_of_the_tap_and_a_faulty_handler(mac, desktop):
    heard, mac.may_control = [], False
    desktop.hotkeys.watch(CHORDS, lambda name: heard.append(name) or 1 / 0)
    assert mac.tap is None
    mac.may_control = True
    mac.person_presses(F9, CONTROL | SHIFT)
    mac.deliver(Event(K.kCGEventTapDisabledByTimeout))
    mac.person_presses(F12, CONTROL | SHIFT)
    wait_until(lambda: heard == ["confirm", "stop"])


def test_only_a_persons_keys_are_waited_for(mac, desktop, hand):
    hand("keydown", keys=["shift"])
    assert desktop.hotkeys.wait_for_release(0)
    mac.persons_flags = CONTROL
    assert not desktop.hotkeys.wait_for_release(0)
    mac.persons_flags, mac.persons_keys = 0, {36}
    assert not desktop.hotkeys.wait_for_release(0)
