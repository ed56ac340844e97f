import sys

import pytest

from pointsay.errors import Stopped, Unsupported
from pointsay.settings.hotkeys import HotkeySettings
from tests.support.acting import at
from tests.support.value_controls import add_value_controls
from tests.support.waiting import wait_until

CTRL, SHIFT, ALT, F9, F12, J = 37, 50, 64, 75, 96, 44


def settled(desk, heard):
    """What has been heard up to now. Keys are heard in order, so a last chord on each keyboard marks the end."""
    desk.press_real_keys(CTRL, ALT, J)
    desk.run("xdotool", "key", f"{CTRL}+{ALT}+{J}")
    wait_until(lambda: heard.count("bar") == 2)
    return sorted(name for name in heard if name != "bar")


def test_no_quick_tap_is_missed(desk, heard):
    desk.run("xdotool", "key", "--delay", 0, *["ctrl+shift+F9"] * 20)
    desk.press_real_keys(CTRL, SHIFT, F12)
    assert settled(desk, heard) == ["confirm"] * 20 + ["stop"]


def test_a_real_keyboard_is_heard_while_a_menu_is_open(desk, hand, form, heard):
    hand("click", point=at(form.centre("file")))
    form.wait_for(lambda: form.value("file"))
    desk.press_real_keys(CTRL, SHIFT, F9)
    wait_until(lambda: heard == ["confirm"])
    assert form.value("file")


@pytest.mark.parametrize("kind", ["qt", "gtk", "chromium"])
def test_the_default_hotkeys_mean_nothing_to_an_open_menu(desk, desktop, hand, heard, kind):
    def menus():
        return [window.box for window in desktop.windows.stack() if window.popup]

    target = desk.launch(kind)
    target.set_text("email", "text to act on")
    hand("click", point=at(target.centre("email")), button="right")
    (box,) = wait_until(menus)
    for keys in HotkeySettings().chords().values():
        desk.press("+".join(keys))
    # The menu takes its keys in order, so once it has reacted to this one it has seen the others.
    before = desktop.capture.grab(box).image
    desk.press("up")
    wait_until(lambda: desktop.capture.grab(box).image != before)
    assert menus() == [box]
    assert target.value("email") == "text to act on"


def test_locks_do_not_matter_and_other_modifiers_do(desk, heard):
    desk.set_layout("ru", caps_lock=True)
    desk.press("Num_Lock")
    desk.press_real_keys(CTRL, ALT, SHIFT, F9)
    desk.press_real_keys(105, 62, F12)  # the right-hand Ctrl and Shift
    assert settled(desk, heard) == ["stop"]


def test_another_pointsay_process_is_not_heard(desk, heard):
    script = """if True:
        from pointsay.desktop import open_desktop
        from tests.support.acting import Hand
        Hand(open_desktop())("press", keys=["ctrl", "shift", "f9"])"""
    desk.run(sys.executable, "-c", script, env=desk.env | {"PYTHONPATH": ":".join(sys.path)})
    assert settled(desk, heard) == []


def test_keys_that_pointsay_holds_neither_complete_nor_spoil_a_chord(desk, hand, heard):
    hand("keydown", keys=["ctrl", "shift"])
    desk.press_real_keys(F9)
    hand("keydown", keys=["alt"])
    desk.press_real_keys(CTRL, SHIFT, F12)
    desk.press("ctrl+shift+f12")
    assert settled(desk, heard) == ["stop", "stop"]


def test_the_stop_key_ends_typing_without_making_shortcuts(desk, desktop, hand, form):
    desktop.hotkeys.watch({"stop": ["ctrl", "shift", "f12"]}, lambda _: hand.stop.set())
    form.focus("notes")
    typing = hand.begin("type", text="Some Words " * 9000)
    form.wait_for(lambda: form.value("notes"))
    desk.press("ctrl+shift+f12")
    with pytest.raises(Stopped):
        typing.result(timeout=30)
    assert not desk.held()
    # One letter may have been on its way when Ctrl went down.
    assert sum("ctrl" in key["modifiers"] and len(key["key"]) == 1 for key in form.seen("key")) <= 1


def test_a_watch_outlives_a_faulty_handler_and_ends_when_told(desk, desktop, heard):
    calls = []
    end = desktop.hotkeys.watch({"one": ["f7"]}, lambda name: calls.append(name) or 1 / 0)
    desk.press("f7")
    desk.press("f7")
    wait_until(lambda: len(calls) == 2)
    end()
    desk.press("f7")
    settled(desk, heard)
    assert calls == ["one", "one"]


def test_waiting_for_release_minds_only_the_persons_keys(desk, desktop, hand):
    hand("keydown", keys=["shift"])
    assert desktop.hotkeys.wait_for_release(0)
    desk.run("xdotool", "keydown", "ctrl")
    assert not desktop.hotkeys.wait_for_release(0.05)
    desk.run("xdotool", "keyup", "ctrl")
    assert desktop.hotkeys.wait_for_release(30)


def test_a_key_that_cannot_be_heard_is_refused(desktop):
    with pytest.raises(Unsupported, match="fn"):
        desktop.hotkeys.watch({"stop": ["ctrl", "fn"]}, print)


def test_a_grabbed_chord_leaves_a_browsers_dropdown_open(desk, desktop, hand, heard):
    def menus():
        return [window.id for window in desktop.windows.stack() if window.popup]

    page = desk.launch("chromium")
    add_value_controls(page)
    hand("click", point=at(page.centre("country")))
    opened = wait_until(menus)
    desk.press("ctrl+shift+f9")
    assert settled(desk, heard) == ["confirm"]
    page.ask("painted")
    assert menus() == opened


def test_the_chords_stay_out_of_the_program_after_another_watch_has_ended(desk, desktop, form):
    first, second = [], []
    end_first = desktop.hotkeys.watch({"stop": ["ctrl", "f7"]}, first.append)
    desktop.hotkeys.watch({"stop": ["ctrl", "f7"], "mark": ["ctrl", "f6"]}, second.append)
    desk.press("ctrl+f7")
    wait_until(lambda: first and second)
    end_first()
    desk.press("ctrl+f6")
    wait_until(lambda: "mark" in second)
    desk.press("ctrl+f7")
    desk.press("f5")
    form.wait_for("key", key="f5")
    assert not form.seen("key", key="f7")
