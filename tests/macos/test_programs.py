"""Hidden windows, closing, and app bundles on macOS."""

import plistlib

import pytest

from pointsay.desktop.macos import programs
from pointsay.desktop.programs import Program
from pointsay.errors import BadInput, DesktopError, Unsupported
from pointsay.screen.geometry import Box
from tests.macos.stand_in import Pane

APP, FULL = 9_000_001, Box(0, 25, 1440, 900)


@pytest.fixture
def windows(mac, desktop):
    mac.front = APP
    mac.panes = [
        Pane(1, APP, FULL, title="Inbox"),
        Pane(2, APP, FULL, title="Draft"),
        Pane(3, APP, FULL, title="Budget", minimised=True),
        Pane(4, APP, FULL, title="Preferences", ordered_out=True),
        Pane(5, APP, Box(9, 30, 300, 200), title="Alert", closable=False),
    ]
    return {window.title: window for window in desktop.windows.all()}


def test_a_minimised_window_is_listed_and_restored(desktop, windows):
    assert {title: window.hidden for title, window in windows.items()} == {
        "Budget": True, "Alert": False, "Draft": False, "Inbox": False,
    }  # fmt: skip
    desktop.windows.activate(windows["Budget"])
    assert desktop.windows.focused().title == "Budget"


def test_of_windows_in_one_place_the_named_one_is_closed(desktop, windows):
    desktop.windows.close(windows["Draft"])
    assert [window.title for window in desktop.windows.all()] == ["Budget", "Alert", "Inbox"]
    with pytest.raises(Unsupported, match="no close button"):
        desktop.windows.close(windows["Alert"])


def test_only_installed_bundles_and_web_addresses_are_opened(mac, desktop, tmp_path, monkeypatch):
    monkeypatch.setattr(programs, "PLACES", [tmp_path])
    for bundle in ("Visual Studio Code.app", "Utilities/Terminal.app", "Xcode.app/Contents/Inner.app"):
        (tmp_path / bundle / "Contents").mkdir(parents=True)
    (tmp_path / "Visual Studio Code.app/Contents/Info.plist").write_bytes(
        plistlib.dumps({"CFBundleName": "Code"})
    )
    (tmp_path / "Xcode.app/Contents/Info.plist").write_text("<?xml broken")
    found = desktop.programs.installed()
    assert [(each.name, each.other_names) for each in found] == [
        ("Terminal", ()), ("Visual Studio Code", ("Code",)), ("Xcode", ()),
    ]  # fmt: skip
    desktop.programs.launch(found[0])
    desktop.programs.open_address("https://example.com/a b")
    with pytest.raises(DesktopError, match="not among"):
        desktop.programs.launch(Program("/tmp/run.command", "Terminal"))
    with pytest.raises(BadInput):
        desktop.programs.open_address("file:///tmp/run.command")
    assert mac.asked == [f"file://{tmp_path / 'Utilities/Terminal.app'}", "https://example.com/a%20b"]
