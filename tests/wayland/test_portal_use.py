"""Pictures, the pointer and shortcuts, as the portal stand-in sees them."""

import threading

import pytest
from PIL import Image

from pointsay import Adapter, Agent, Environment
from pointsay.desktop.wayland.capture import compose
from pointsay.desktop.wayland.keyboard import PortalKeyboard
from pointsay.errors import DesktopError
from pointsay.screen.geometry import Box, DesktopPoint, ImagePoint
from tests.support.waiting import wait_until

CHORDS = {"stop": ["ctrl", "shift", "f12"], "confirm": ["win", "enter"], "quick_bar": ["altleft", "/"]}


@pytest.fixture
def controlled(portal, connect):
    """A desktop with control, and the hotkeys that it has heard."""
    desktop, heard = connect(), []
    desktop.hotkeys.watch(CHORDS, heard.append)
    desktop.permission.obtain(control=True, stop=threading.Event())
    return desktop, heard


def test_no_screenshot_is_left_behind(portal, connect):
    del portal.versions["ScreenCast"]
    frame = connect().capture.grab(Box(390, 290, 500, 500))
    assert (frame.origin, frame.image.size, frame.image.getpixel((0, 0))) == (
        (390, 290),
        (10, 10),
        (0, 128, 128),
    )
    assert not list(portal.pictures.glob("*.png"))


def test_a_refused_screenshot_is_an_error_and_not_a_black_picture(portal, connect):
    portal.answers["Screenshot.Screenshot"] = 1
    with pytest.raises(DesktopError, match="may not take screenshots"):
        connect().capture.grab()


def test_a_screenshot_of_more_than_was_shared_is_refused(portal, connect):
    portal.picture = Image.new("RGB", (800, 300))
    with pytest.raises(DesktopError, match="Share all"):
        connect().capture.grab()
    assert not list(portal.pictures.glob("*.png"))


def test_a_pixel_of_a_doubled_screen_is_clicked_in_desktop_units(portal, connect):
    portal.monitors, portal.picture = [(0, 0, 1440, 900)], Image.new("RGB", (2880, 1800))
    desktop = connect()
    desktop.input.move(desktop.capture.grab().to_desktop(ImagePoint(2000, 1000)))
    assert portal.events()[-2:] == [("PointerMotionAbsolute", 40, 0.25, 0.25), ("PointerMotion", 1000, 500)]


def test_a_monitor_left_of_the_origin_and_a_drag_that_never_visits_the_corner(portal, connect):
    portal.monitors = [(0, 0, 1920, 1080), (-1920, 0, 1920, 1080)]
    desktop = connect()
    assert [(each.box.left, each.primary) for each in desktop.capture.monitors()] == [
        (-1920, False),
        (0, True),
    ]
    desktop.input.move(DesktopPoint(-1600, 500))
    desktop.input.button("left", down=True)
    desktop.input.move(DesktopPoint(100, 490))
    assert portal.events()[-4:] == [
        ("PointerMotionAbsolute", 41, 0.25, 0.25),
        ("PointerMotion", 320, 500),
        ("PointerButton", 272, 1),
        ("PointerMotion", 1700, -10),
    ]
    assert desktop.input.position() == (100, 490)


async def test_a_task_asks_about_its_first_step_although_the_pointer_is_unknown(portal):
    portal.picture.paste("white", (10, 10, 200, 100))
    clicked_when_asked = []

    class Clicker(Agent):
        async def fetch_response(self, observation):
            return [{"type": "click", "point": {"x": 30, "y": 20}}], True

    def approve(proposal):
        clicked_when_asked.append(("PointerButton", 272, 1) in portal.events())
        return True

    async with Environment("desk", prompt="Click.") as env:
        assert (await Clicker(adapter=Adapter()).run(env, approve=approve)).done
    assert clicked_when_asked == [False]
    assert portal.events()[-3:] == [
        ("PointerMotion", 30, 20),
        *(("PointerButton", 272, down) for down in (1, 0)),
    ]


def test_monitors_of_two_scales_make_one_frame():
    sharp, plain = Image.new("RGB", (250, 125), "red"), Image.new("RGB", (100, 50), "blue")
    views = [(Box(0, 0, 200, 100), sharp), (Box(200, 0, 300, 50), plain)]
    whole = compose(views, None)
    colours = [
        whole.image.getpixel(whole.to_image(DesktopPoint(*p))) for p in ((199, 9), (200, 9), (250, 80))
    ]
    assert (whole.scale, colours) == (1.25, [(255, 0, 0), (0, 0, 255), (0, 0, 0)])
    assert compose(views, views[1][0]).image.tobytes() == plain.tobytes()


def test_typing_without_the_compositor_is_an_error(portal, controlled):
    sent = portal.events()
    with pytest.raises(DesktopError, match="layout is unknown"):
        controlled[0].input.type_text("a", secret=False, stop=threading.Event())
    assert portal.events() == sent


def test_shortcuts_are_proposed_heard_and_released(portal, controlled):
    desktop, heard = controlled
    ((_, shortcuts, _, _),) = portal.called("GlobalShortcuts.BindShortcuts")
    triggers = {name: facts["preferred_trigger"] for name, facts in shortcuts}
    assert triggers == {"stop": "CTRL+SHIFT+F12", "confirm": "LOGO+Return", "quick_bar": "ALT+slash"}
    portal.shortcut("confirm")
    wait_until(lambda: heard == ["confirm"])
    assert not desktop.hotkeys.wait_for_release(0)
    portal.shortcut("stop")
    portal.shortcut("stop", "Deactivated")
    wait_until(lambda: heard == ["confirm", "stop"])
    assert desktop.hotkeys.wait_for_release(30)


def test_pointsay_cannot_confirm_for_itself_but_stop_gets_through(portal, controlled, monkeypatch):
    desktop, heard = controlled
    monkeypatch.setattr("pointsay.desktop.wayland.input._ECHO_SECONDS", 600)
    monkeypatch.setattr(
        PortalKeyboard, "key", lambda *_, **__: None
    )  # there is no compositor to give a layout
    for key in CHORDS["confirm"]:
        desktop.input.key(key, down=True)
    portal.shortcut("confirm")
    portal.shortcut("stop")
    wait_until(lambda: heard)
    assert heard == ["stop"]


def test_new_keys_are_bound_and_the_old_ones_let_go(portal, controlled):
    end = controlled[0].hotkeys.watch({"stop": ["pause"]}, print)
    wait_until(lambda: len(portal.called("GlobalShortcuts.BindShortcuts")) == 2)
    end()
    assert list(portal.sessions.values()).count("GlobalShortcuts") == 1


@pytest.mark.parametrize("offered", [True, False])
def test_control_does_not_depend_on_shortcuts(portal, connect, offered):
    portal.answers["GlobalShortcuts.BindShortcuts"] = 1
    portal.versions["GlobalShortcuts"] = int(offered)
    desktop = connect()
    desktop.hotkeys.watch(CHORDS, print)
    desktop.input.wheel(0, 2)
    assert portal.events()[-1] == ("PointerAxisDiscrete", 0, 2)
    assert not desktop.hears_keys
