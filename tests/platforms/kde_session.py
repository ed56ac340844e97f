"""A headless KDE Plasma. Run as a module, it runs a command inside one.

KWin streams no picture of a virtual monitor. Plasma 5 gives screenshots, each with a window of its own.
"""

import shutil
import signal
import sys

from tests.platforms.headless import Headless, wait_until


class Plasma(Headless):
    def __init__(self, monitors=2):
        super().__init__("KDE")
        self.env["XDG_MENU_PREFIX"] = "plasma-"
        self._monitors = monitors

    def _start_compositor(self):
        # KWin looks up in this index which programs may send input.
        self.run("kbuildsycoca6" if shutil.which("kbuildsycoca6") else "kbuildsycoca5")
        (settings := self.folder / "home/.config").mkdir(exist_ok=True)
        (settings / "kscreenlockerrc").write_text("[Daemon]\nAutolock=false\n")
        (self.folder / "home/Pictures").mkdir()  # for screenshots
        monitors = ("--output-count", str(self._monitors), "--width", "1280", "--height", "800")
        self.spawn("kwin_wayland", "--virtual", *monitors, "--socket", "wayland-0")
        wait_until(
            lambda: self.call("org.kde.KWin", "/KWin", "org.kde.KWin.currentDesktop", check=False), "KWin"
        )


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with Plasma(monitors=1) as session:
        sys.exit(session.run_tests(sys.argv[1:]))
