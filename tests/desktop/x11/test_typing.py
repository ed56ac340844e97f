"""Text and keys under real layouts, in every toolkit."""

import contextlib
import re
import string
from concurrent import futures

import psutil
import pytest

from pointsay.actions.keys import KEYS
from pointsay.desktop import open_desktop
from pointsay.desktop.virtual import running
from pointsay.desktop.x11 import keyboard, keysyms
from pointsay.errors import DesktopError, Stopped, Unsupported
from tests.support.acting import Hand, at
from tests.support.waiting import wait_until

ASCII = string.printable.rstrip("\t\n\r\x0b\x0c")
MIXED = f"{ASCII}\na/b@c a日b éÉßü€ñ^ ПриветЁё Ωμ שלום नमस्ते 😀👩\u200d🔬 e\u0301\u00a0."
CJK = "".join(chr(0x4E00 + 11 * number) for number in range(40))
KEYBOARDS = [
    {"layout": "us", "caps_lock": True},
    {"layout": "de"},
    {"layout": "fr", "caps_lock": True},
    {"layout": "ru"},
    {"layout": "us,ru", "group": 1},
]


def keyboard_now(desk):
    with desk.keyboard() as xkb:
        return xkb.state(), desk.run("xkbcomp", "-w0", desk.variables["DISPLAY"], "-")


@pytest.mark.parametrize("kind", ["qt", "gtk", "chromium", "terminal"])
def test_any_text_under_any_layout_leaves_the_keyboard_as_it_was(desk, hand, kind):
    target = desk.launch(kind)
    target.focus("notes")
    for settings in KEYBOARDS:
        desk.set_layout(**settings)
        before = keyboard_now(desk)
        target.set_text("notes", "")
        hand("type", text=MIXED + CJK)
        target.wait_for_value("notes", MIXED + CJK)
        assert keyboard_now(desk) == before
        assert not desk.held()


@pytest.mark.parametrize("kind", ["qt", "gtk", "chromium"])
def test_shortcuts_under_any_layout(desk, hand, kind):
    target = desk.launch(kind)
    for settings in KEYBOARDS:
        desk.set_layout(**settings)
        before = keyboard_now(desk)
        target.clear_events()
        hand("press", keys=["ctrl", "s"])
        hand("press", keys=["ctrl", "1"])
        target.wait_for("shortcut", "ctrl+1")
        assert [event["name"] for event in target.seen("shortcut")] == ["ctrl+s", "ctrl+1"], settings
        assert keyboard_now(desk) == before


def test_letters_of_the_layout_are_typed_on_their_own_keys(desk, hand, form, monkeypatch):
    desk.set_layout("de,ru")
    monkeypatch.setattr("pointsay.desktop.x11.xkb.Xkb.bind", lambda *_: pytest.fail("a key was borrowed"))
    hand("type", text="Größe@€ Привет")
    form.wait_for_value("name", "Größe@€ Привет")


def test_an_image_stays_on_the_clipboard(desk, hand, form, tmp_path):
    picture = desk.screenshot(tmp_path / "desk.png").read_bytes()
    desk.set_clipboard(picture, "image/png")
    hand("type", text="日本語")
    form.wait_for_value("name", "日本語")
    assert desk.clipboard("image/png") == picture


@pytest.mark.parametrize("kind", ["qt", "terminal"])
def test_a_stalled_program_still_gets_the_text(desk, hand, kind):
    target = desk.launch(kind)
    target.freeze()
    typing = hand.begin("type", text="a日b")
    with pytest.raises(TimeoutError):
        typing.result(timeout=0.4)
    target.thaw()
    typing.result(timeout=30)
    target.wait_for_value("name", "a日b")


def test_a_program_that_never_answers_is_reported(desk, hand, form, monkeypatch):
    monkeypatch.setattr(keyboard, "_PATIENCE_SECONDS", 0.1)
    desk.set_layout("us", caps_lock=True)
    before = keyboard_now(desk)
    form.freeze()
    with pytest.raises(DesktopError, match="stopped answering"):
        hand("type", text="日")
    assert keyboard_now(desk) == before


def test_stop_gives_borrowed_keys_back(desk, hand, form):
    desk.set_layout("de", caps_lock=True)
    before = keyboard_now(desk)
    typing = hand.begin("type", text=CJK * 200)
    form.wait_for(lambda: form.value("name"))
    hand.stop.set()
    with pytest.raises(Stopped):
        typing.result(timeout=30)
    assert keyboard_now(desk) == before
    assert not desk.held()


def test_typing_waits_while_a_person_holds_ctrl(desk, hand, form):
    desk.run("xdotool", "keydown", "ctrl")
    typing = hand.begin("type", text="sss")
    with pytest.raises(TimeoutError):
        typing.result(timeout=0.3)
    desk.run("xdotool", "keyup", "ctrl")
    form.wait_for_value("name", "sss")
    assert not form.seen("shortcut")


def test_the_layout_of_a_real_keyboard_does_not_mislead(desk, hand, form):
    """A layout set for one device in xorg.conf is the main keyboard's only while that device is in use."""
    desk.set_layout("ru")
    desk.set_layout("fr", device=desk.REAL_KEYBOARD)
    desk.press_real_keys(24)
    form.wait_for_value("name", "a")
    hand("type", text="qwa1日")
    form.wait_for_value("name", "aqwa1日")
    desk.press_real_keys(24)
    form.wait_for_value("name", "aqwa1日a")


def test_digits_of_the_number_pad_with_num_lock_off_and_on(desk, hand, form):
    for key in ("num7", "add", "numlock", "num3"):
        hand("press", keys=[key])
    form.wait_for_value("name", "7+3")


def test_every_key_arrives_as_itself_or_is_refused(private_display, tmp_path):
    """There is no window manager here, which would keep keys such as Print for itself."""
    log = tmp_path / "xev.log"
    with log.open("w") as output:
        private_display.enter_context(running(["stdbuf", "-oL", "xev", "-event", "keyboard"], stdout=output))
    desktop = private_display.enter_context(contextlib.closing(open_desktop()))
    desktop.windows.activate(wait_until(desktop.windows.stack)[0])
    hand = Hand(desktop)
    with pytest.raises(Unsupported, match="fn"):
        hand("press", keys=["ctrl", "fn"])
    arrived = {}
    for key in sorted(KEYS - {"fn"}):
        start = log.stat().st_size
        hand("press", keys=[key], repeat=2 if key.endswith("lock") else 1)
        pattern = rb"KeyPress event.*\n.*\n.*keysym %#x, (\w+)" % keysyms.of_key(key)
        found = wait_until(
            lambda p=pattern, s=start: re.search(p, log.read_bytes()[s:]), what=lambda k=key: k
        )
        arrived[key] = found[1].decode()
    assert len(arrived) == 187
    named = ["<", "f24", "pagedown", "winright", "volumeup", "browserback", "hanja", "zoom", "yen"]
    assert " ".join(arrived[key] for key in named) == (
        "less F24 Next Super_R XF86AudioRaiseVolume XF86Back Hangul_Hanja XF86ZoomIn yen"
    )
    assert desktop.hotkeys.wait_for_release(0)


def test_keys_do_not_overtake_a_click_that_the_window_manager_holds(desk, hand):
    target = desk.launch("qt")
    target.focus("name")
    (manager,) = [
        each
        for each in psutil.Process().children()
        if each.name() == "openbox" and each.environ()["DISPLAY"] == desk.variables["DISPLAY"]
    ]
    manager.suspend()
    try:
        hand.begin("click", point=at(target.box("notes").centre))
        typing = hand.begin("type", text="for the notes")
        wait_until(lambda: "button1" in desk.held())
        futures.wait([typing], timeout=0.5)
    finally:
        manager.resume()
    target.wait_for_value("notes", "for the notes")
