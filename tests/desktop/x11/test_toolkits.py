"""The pointer in GTK and Chromium, which are fussier than Qt."""

import time

import pytest

from pointsay.errors import Stopped
from tests.support.acting import at
from tests.support.waiting import wait_until


@pytest.fixture(scope="module", params=["gtk", "chromium"])
def shared(request, desk):
    with desk.borrowed():
        yield desk.launch(request.param)


@pytest.fixture
def target(shared):
    time.sleep(0.55)  # a new hand knows nothing of the last test's press, and would make it a double click
    shared.clear_events()
    return shared


def test_every_button_with_modifiers(hand, target):
    buttons = ["left", "middle", "back", "forward", "right"]
    for button in buttons:
        hand("click", point=at(target.centre("drop")), button=button, hold_keys=["ctrl"])
    target.wait_for("up", button="right")
    assert [(event["button"], event["modifiers"]) for event in target.seen("down")] == [
        (button, ["ctrl"]) for button in buttons
    ]


def test_click_counts(hand, target):
    point = at(target.centre("status"))
    hand("click", point=point, pattern=[30, 30])
    hand("click", point=point)
    target.wait_for(lambda: len(target.seen("up")) == 4)
    assert [event["count"] for event in target.seen("down")] == [1, 2, 3, 1]


def test_a_menu_item(hand, target):
    hand("click", point=at(target.centre("file")))
    target.wait_for(lambda: target.value("file"))
    hand("click", point=at(target.centre("save_as")))
    target.wait_for("click", "save_as")


def test_scrolling_both_ways(hand, target):
    hand("scroll", point=at(target.centre("list")), scroll=at((0, 200)))
    hand("scroll", scroll=at((100, 0)))
    target.wait_for(lambda: min(target.value("list")) > 0)


@pytest.mark.parametrize("pattern", [None, [0]])
def test_a_drag_drops(hand, target, pattern):
    hand("drag", path=[at(target.centre("drag")), at(target.centre("drop"))], pattern=pattern)
    target.wait_for("drop")


def test_a_drag_straight_after_another_is_no_double_click(hand, target):
    for _ in range(2):
        hand("drag", path=[at(target.centre("drag")), at(target.centre("drop"))], pattern=[0])
    target.wait_for(lambda: len(target.seen("drop")) == 2)
    assert [event["count"] for event in target.seen("down")] == [1, 1]


def test_stop_over_the_drop_zone_drops_nothing(desk, hand, target):
    x, y = target.centre("drop")
    dragging = hand.begin(
        "drag", path=[at(target.centre("drag")), at((x, y)), at((x + 9, y))], pattern=[300, 600_000]
    )
    target.wait_for("drag")
    wait_until(lambda: desk.pointer() == (x, y))
    hand.stop.set()
    with pytest.raises(Stopped):
        dragging.result(timeout=30)
    assert not desk.held()
    hand.stop.clear()
    target.wait_for("drag_end")  # until then, any click is taken for part of the drag
    hand("click", point=at(target.centre("save")))
    target.wait_for("click", "save")
    assert not target.seen("drop")
