"""The `pointsay_desktop` fixture. Every pytest run imports this, so the rest is imported only on use."""

import contextlib
import os
import re
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pointsay.errors import PointsayError

if TYPE_CHECKING:
    from pointsay.grounding.offline import OfflineLocator
    from pointsay.scripting.testing import DesktopUnderTest

_IN_USE = pytest.StashKey[tuple["DesktopUnderTest", Path]]()
_OTHER_SESSION = ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER", "XMODIFIERS")
_INPUT_METHODS = ("QT_IM_MODULE", "GTK_IM_MODULE")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pointsay")
    group.addoption(
        "--pointsay-display",
        choices=("virtual", "current"),
        default="virtual" if sys.platform == "linux" else "current",
        help="where pointsay_desktop works: a private display (Linux only), or the one that you see",
    )
    group.addoption(
        "--pointsay-timeout", type=float, default=10.0, metavar="SECONDS", help="for each step's target"
    )
    group.addoption("--pointsay-pictures", type=Path, metavar="FOLDER", help="for pictures of failures")


@pytest.fixture(scope="session")
def _pointsay_locator() -> "OfflineLocator":
    from pointsay.grounding.offline import OfflineLocator

    return OfflineLocator()


@pytest.fixture
def pointsay_desktop(
    request: pytest.FixtureRequest,
    tmp_path_factory: pytest.TempPathFactory,
    _pointsay_locator: "OfflineLocator",
) -> Iterator["DesktopUnderTest"]:
    """A `pointsay.Desktop` that can also `start` a program. On Linux, each test has a display of its own."""
    from pointsay.desktop.virtual import virtual_session
    from pointsay.scripting.testing import DesktopUnderTest

    option, folder = request.config.getoption, tmp_path_factory.mktemp("pointsay")
    with contextlib.ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("POINTSAY_HOME", os.environ.get("POINTSAY_HOME") or str(folder / "home"))
        if option("--pointsay-display") == "virtual":
            for name in (*_OTHER_SESSION, *_INPUT_METHODS):
                patch.delenv(name, raising=False)
            for name, value in stack.enter_context(virtual_session()).items():
                patch.setenv(name, value)
        desktop = stack.enter_context(DesktopUnderTest(option("--pointsay-timeout"), _pointsay_locator))
        pictures = request.config.invocation_params.dir / (option("--pointsay-pictures") or folder)
        name = re.sub(r"[^\w.]+", "-", request.node.nodeid).strip("-")[-100:]
        request.node.stash[_IN_USE] = desktop, pictures / f"{name}.png"
        yield desktop
        del request.node.stash[_IN_USE]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and _IN_USE in item.stash:
        desktop, path = item.stash[_IN_USE]
        try:
            desktop.keep_picture(path)
            report.user_properties.append(("pointsay_picture", str(path)))
            report.sections.append(("Pointsay", f"A picture of the screen: {path}"))
        except PointsayError as error:
            report.sections.append(("Pointsay", f"No picture of the screen was kept. {error}"))
    return report
