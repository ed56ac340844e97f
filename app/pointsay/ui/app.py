"""Starting and ending the windowed program."""

import asyncio
import importlib
import signal
import sys
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from pointsay.desktop import APP_ID
from pointsay.desktop.native.own import claim_windows
from pointsay.errors import PointsayError
from pointsay.ui import theme
from pointsay.ui.display import require_display
from pointsay.ui.event_loop import WindowLoop
from pointsay.ui.faults import FaultReporter, tell_of
from pointsay.ui.instance import Instance
from pointsay.ui.own_windows import QtOwnWindows, show_window
from pointsay.ui.qt_images import joined, shoot_screens
from pointsay.ui.tray import Tray
from pointsay.ui.window import MainWindow

if TYPE_CHECKING:
    from pointsay.ui.main_presenter import MainPresenter


def create_application(name: str = "Pointsay") -> QApplication:
    """`name` becomes the window class, by which Pointsay tells its own windows from targets."""
    require_display()
    QApplication.setApplicationName(name)
    app = QApplication([name.lower()])
    app.setDesktopFileName(APP_ID)
    app.setWindowIcon(theme.app_icon())
    theme.follow_system(app)
    return app


async def open_window(*, in_tray: bool = False) -> "MainPresenter":
    """Show the window at once, then load what it needs. A fault is shown in it before it is raised."""
    shots = shoot_screens()  # the last sight of what the window will cover
    window = MainWindow()
    own_windows = QtOwnWindows(window)
    if not in_tray:
        show_window(window, activate=True)
    await asyncio.sleep(0.02)  # let it paint before imports compete for the interpreter
    try:
        presenter = await asyncio.to_thread(importlib.import_module, "pointsay.ui.main_presenter")
        services, news = await asyncio.to_thread(presenter.load_services, own_windows)
    except PointsayError as error:
        from pointsay.ui import dialogs

        print(f"pointsay: {error}", file=sys.stderr)
        await dialogs.ask(window, "Pointsay cannot start", str(error), yes="Close", no="")
        raise SystemExit(error.exit_code) from error
    except Exception as error:
        await tell_of(error, window)
        raise SystemExit(PointsayError.exit_code) from error
    seen = await asyncio.to_thread(joined, shots)
    wired: MainPresenter = presenter.MainPresenter(window, services, own_windows, seen)
    window.notice.tell(" ".join(news), "warning")
    return wired


async def _run(app: QApplication, instance: Instance, in_tray: bool) -> None:
    closed = asyncio.Event()
    app.aboutToQuit.connect(closed.set)  # Cmd+Q, or logging out
    if sys.platform != "win32":  # before loading, during which Qt would swallow a KeyboardInterrupt
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # not under nohup
                asyncio.get_running_loop().add_signal_handler(number, closed.set)
    wired = await open_window(in_tray=in_tray)
    window, context = wired.window, wired.context
    window.closed.connect(closed.set)
    instance.wanted.connect(context.bring_forward)
    app.applicationStateChanged.connect(
        lambda state: context.bring_forward() if context.own_windows.is_dock_click(state) else None
    )
    try:
        with FaultReporter(window, context.stop).watching():
            if in_tray or Tray.isSystemTrayAvailable():  # stock GNOME has none; at login it may come late
                Tray(context).show()
            if not window.window_state.welcomed:
                wired.welcome()
            if in_tray or window.isVisible() or context.own_windows.are_own_windows_hidden:
                await closed.wait()
    finally:
        await context.close()


def run_app(*, in_tray: bool = False) -> int:
    if sys.platform != "linux":
        claim_windows()
    app = create_application()
    app.setQuitOnLastWindowClosed(False)  # stepping aside hides every window
    instance = Instance()
    with instance.claimed() as is_first:
        if is_first:
            with asyncio.Runner(loop_factory=lambda: WindowLoop(app)) as runner:
                runner.run(_run(app, instance, in_tray))
        else:
            print("Pointsay is open already, and has been brought to the front.")
    return 0
