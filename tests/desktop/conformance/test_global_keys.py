"""What every backend must hear."""

from tests.support.acting import at
from tests.support.waiting import wait_until


def test_a_persons_chord_is_heard_and_pointsays_own_is_not(desk, hand, form, heard):
    hand("press", keys=["ctrl", "shift", "f12"])
    for chord in ("f12", "ctrl+f12", "ctrl+shift+f9"):
        desk.press(chord)
    wait_until(lambda: heard)
    assert heard == ["confirm"]


def test_confirming_leaves_a_menu_open_for_the_click(desk, desktop, hand, form, heard):
    hand("click", point=at(form.centre("file")))
    form.wait_for(lambda: form.value("file"))
    desk.press("ctrl+shift+f9")
    wait_until(lambda: heard)
    assert desktop.hotkeys.wait_for_release(30)
    hand("click", point=at(form.centre("save_as")))
    form.wait_for("click", "save_as")


def test_a_persons_chord_stays_out_of_the_program_and_pointsays_own_gets_there(
    desk, desktop, hand, form, heard
):
    desk.press("ctrl+shift+f9")
    wait_until(lambda: heard)
    assert desktop.hotkeys.wait_for_release(30)
    hand("press", keys=["ctrl", "shift", "f12"])
    assert len(form.wait_for("key", key="f12")["modifiers"]) == 2
    assert not form.seen("key", key="f9")
    assert heard == ["confirm"]
