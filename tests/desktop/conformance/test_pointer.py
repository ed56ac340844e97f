"""What every backend must do with the pointer. A Qt form in another process says what arrived."""

import pytest

from pointsay.errors import BadInput, Stopped
from tests.support.acting import at
from tests.support.waiting import wait_until


def test_a_click_lands_on_the_very_pixel(desktop, hand, form):
    x, y = form.centre("save")
    hand("click", point=at((x, y)))
    form.wait_for("click", "save")
    assert [(event["x"], event["y"]) for event in form.seen("down")] == [(x, y)]
    assert desktop.input.position() == (x, y)


def test_every_button(hand, form):
    buttons = ["left", "right", "middle", "back", "forward"]
    for button in buttons:
        hand("click", point=at(form.centre("status")), button=button)
    form.wait_for("up", button="forward")
    assert [event["button"] for event in form.seen("down")] == buttons
    assert [event["button"] for event in form.seen("up")] == buttons


def test_two_clicks_stay_apart_and_a_double_click_does_not(hand, form):
    point = at(form.centre("status"))
    hand("click", point=point)
    hand("click", point=point)
    hand("click", point=point, pattern=[50])
    form.wait_for(lambda: len(form.seen("up")) == 4)
    assert [event["count"] for event in form.seen("down")] == [1, 1, 1, 2]


def test_a_triple_click_selects_the_line(hand, form):
    # Qt times the third click by when it gets round to it, which on a busy machine can be any time.
    form.ask("allow_slow_clicks")
    form.set_text("name", "three old words")
    box = form.box("name")
    hand("click", point=at((box.left + 20, box.centre.y)), pattern=[50, 50])
    hand("type", text="new")
    form.wait_for_value("name", "new")


def test_held_keys_last_for_one_action(hand, form):
    # Wine takes the real keyboard's word on modifiers whenever it moves the pointer, so arrive first.
    hand("click", point=at(form.centre("status")))
    form.wait_for("up")
    form.clear_events()
    hand("click", point=at(form.centre("status")), hold_keys=["shift", "ctrl"])
    hand("click", point=at(form.centre("save")))
    form.wait_for("click", "save")
    assert [len(event["modifiers"]) for event in form.seen("down")] == [2, 0]


def test_move_by_offset_then_press_and_release_at_the_pointer(hand, form):
    x, y = form.centre("save")
    hand("move", point=at((x - 30, y - 40)))
    hand("move", offset=at((30, 40)))
    hand("mouse_down")
    form.wait_for("down", "save", x=x, y=y)
    assert not form.clicks
    hand("mouse_up")
    form.wait_for("click", "save")


def test_scrolling_all_four_ways(hand, form):
    def turned():
        return tuple(sum(event[axis] for event in form.seen("wheel", "list")) for axis in ("right", "down"))

    for pixels, total in [((0, 300), (0, 3)), ((200, 0), (2, 3)), ((-1, -100), (1, 2))]:
        hand("scroll", point=at(form.centre("list")), scroll=at(pixels))
        wait_until(lambda total=total: turned() == total, what=lambda total=total: f"{total}, not {turned()}")
        assert form.value("list")[1] > 0


def test_a_drag_drops(hand, form):
    hand("drag", path=[at(form.centre("drag")), at(form.centre("drop"))])
    form.wait_for("drop")


def test_stop_in_mid_drag_drops_nothing_and_lets_go(desktop, hand, form):
    zone = form.box("drop")
    path = [form.centre("drag"), zone.centre, (zone.centre.x + 20, zone.centre.y)]
    dragging = hand.begin(
        "drag", path=[at(point) for point in path], pattern=[300, 600_000], hold_keys=["ctrl"]
    )
    form.wait_for("drag")
    wait_until(lambda: desktop.input.position() == zone.centre)
    hand.stop.set()
    with pytest.raises(Stopped):
        dragging.result(timeout=30)
    hand.stop.clear()
    form.wait_for("drag_end")  # until then, Qt takes any click for part of the drag
    hand("click", point=at(form.centre("save")))
    form.wait_for("click", "save")
    assert form.seen("down", "save")[-1]["modifiers"] == []
    assert not form.seen("drop")


def test_a_drag_that_ends_off_the_screen_never_begins(hand, form):
    with pytest.raises(BadInput, match=r"\(90000, 5\) is off the screen"):
        hand("drag", path=[at(form.centre("drag")), at((90_000, 5))])
    hand("click", point=at(form.centre("save")))
    form.wait_for("click", "save")
    assert [event["name"] for event in form.seen("down")] == ["save"]


def test_a_corner_of_the_screen_jams_nothing(desktop, hand, form):
    hand("move", point=at(desktop.capture.monitors()[0].box))
    hand("click", point=at(form.centre("save")))
    form.wait_for("click", "save")
