"""Pointsay's windows on a Mac, with Qt told that it runs on one."""

import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from pointsay.ui import own_windows


class Widget(QWidget):
    app_activations = 0

    def raise_(self):
        self.app_activations += 1  # as QCocoaWindow::raise does


@pytest.fixture
def behaviours(qapp, monkeypatch):
    given = []
    view = SimpleNamespace(window=lambda: SimpleNamespace(setCollectionBehavior_=given.append))
    monkeypatch.setitem(sys.modules, "objc", SimpleNamespace(objc_object=lambda c_void_p: view))
    cocoa = SimpleNamespace(platformName=lambda: "cocoa", focusWindow=lambda: None)
    monkeypatch.setattr(own_windows, "QGuiApplication", cocoa)
    return given


@pytest.mark.parametrize("activate", [False, True])
def test_a_floating_window_joins_every_space_and_activates_only_when_asked(qtbot, behaviours, activate):
    qtbot.addWidget(mark := Widget(None, Qt.WindowType.WindowStaysOnTopHint))
    own_windows.show_window(mark, activate=activate)
    assert (behaviours, mark.app_activations) == ([0x101], activate)


def test_a_dock_click_is_for_a_window_that_the_person_hid(qtbot, behaviours, monkeypatch):
    qtbot.addWidget(window := Widget())
    monkeypatch.setattr(own_windows, "QApplication", SimpleNamespace(topLevelWidgets=lambda: [window]))
    ours, active = own_windows.QtOwnWindows(window), Qt.ApplicationState.ApplicationActive
    assert ours.is_dock_click(active)
    ours.hide_windows("act")
    assert not ours.is_dock_click(active)
