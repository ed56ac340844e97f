"""The ways of newer GNOME and of KDE Plasma, as the portal stand-in has them."""

import threading

import pytest

from pointsay.bootstrap import Services
from pointsay.desktop.wayland.layout import place
from pointsay.errors import DesktopError
from pointsay.screen.geometry import Box, DesktopPoint
from tests.support.waiting import wait_until

ENTRY = "org.pointsay.Pointsay.desktop"


def take_control(desktop):
    desktop.permission.obtain(control=True, stop=threading.Event())
    return desktop


def test_only_keys_that_the_desktop_has_bound_are_named(portal):
    portal.triggers = {"stop": "Press <Shift><Control>Pause", "confirm": ""}
    with Services() as services:
        assert services.key_words("stop") == "Ending the screen sharing"
        take_control(services.controller.desktop)
        assert services.key_words("stop") == "Ctrl+Shift+Pause"
        assert services.key_words("confirm") == "“pointsay confirm”"
        portal.change_keys(stop="", confirm="Meta+F9, Pause")
        wait_until(lambda: services.key_words("confirm") == "Meta+F9")
        assert services.key_words("stop") == "Ending the screen sharing"


def test_an_entry_is_provided_until_pointsay_is_installed(portal, connect, tmp_path):
    connect()
    assert list(portal.app_ids.values()) == ["org.pointsay.Pointsay"]
    assert "NoDisplay=true" in (portal.entries / ENTRY).read_text()
    own, portal.entries = portal.entries, tmp_path / "system/applications"
    portal.entries.mkdir(parents=True)
    (portal.entries / ENTRY).touch()
    connect()
    assert len(portal.app_ids) == 2
    assert not (own / ENTRY).exists()


def test_a_portal_without_a_registry_gets_no_entry(portal, connect):
    del portal.versions["org.freedesktop.host.portal.Registry"]
    connect()
    assert not portal.entries.exists()


def test_on_plasma_a_click_goes_to_the_monitor_that_was_seen(portal, connect):
    portal.become_plasma("6.3.5")
    portal.monitors = [(400, 0, 400, 300), (0, 0, 400, 300)]
    desktop = take_control(connect())
    for node, monitor in enumerate(desktop.capture.monitors(), 40):
        desktop.input.move(DesktopPoint(*monitor.box.centre))
        assert portal.events()[-1] == ("PointerMotionAbsolute", node, 200, 150)
    with pytest.raises(DesktopError, match="which monitor is where"):  # the stand-in has only screenshots
        desktop.capture.grab()


def test_monitors_take_the_compositors_places_and_never_overlap():
    laptop, wide = Box(0, 400, 1280, 1200), Box(1280, 0, 3840, 1440)
    assert place([(2560, 1440), (1280, 800)], [laptop, wide]) == [wide, laptop]
    assert place([(1280, 800), (1280, 800)], [laptop, laptop]) == [(0, 0, 1280, 800), (1280, 0, 2560, 800)]


@pytest.mark.parametrize(("version", "sent"), [("6.3.5", 20), ("6.8.0", 2)])
def test_a_notch_is_a_notch_on_plasma(portal, connect, version, sent):
    portal.become_plasma(version)
    take_control(connect()).input.wheel(0, 2)
    assert portal.events()[-1] == ("PointerAxisDiscrete", 0, sent)


@pytest.mark.parametrize(("version", "asked"), [("6.3.5", 1), ("6.5.0", 2)])
def test_plasmas_settings_are_not_opened_at_every_start(portal, connect, version, asked):
    portal.become_plasma(version)
    for _ in range(2):
        desktop = connect()
        desktop.hotkeys.watch({"stop": ["ctrl", "f12"]}, print)
        assert take_control(desktop).hotkeys.bound_key("stop") == ["ctrl", "f12"]
    assert len(portal.called("GlobalShortcuts.BindShortcuts")) == asked


def test_plasma_5_is_not_asked_for_keys_that_it_cannot_bind(portal, connect):
    portal.become_plasma("5.27.5")
    desktop = connect()
    desktop.hotkeys.watch({"stop": ["ctrl", "f12"]}, print)
    assert take_control(desktop).hotkeys.bound_key("stop") is None
    assert not portal.called("GlobalShortcuts.BindShortcuts")


@pytest.mark.parametrize(("version", "several"), [("5.27.5", False), ("6.3.5", True)])
def test_older_plasma_is_controlled_through_one_stream(portal, connect, version, several):
    portal.become_plasma(version)
    take_control(connect())
    assert portal.called("ScreenCast.SelectSources")[-1][-1]["multiple"] is several
