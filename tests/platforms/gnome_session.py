"""A headless GNOME. Run as a module, it runs a command inside one."""

import re
import signal
import sys

from tests.platforms import display_manager
from tests.platforms.headless import Headless, wait_until

SHELL = ("org.gnome.Shell", "/org/gnome/Shell")
DISPLAYS = ("org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig")


class Gnome(Headless):
    def __init__(self, monitors=("1280x800",), scaled_framebuffers=False):
        super().__init__("GNOME")
        self._monitors, self._scaled = monitors, scaled_framebuffers

    def _start_compositor(self):
        self.run("gsettings", "set", "org.gnome.shell", "welcome-dialog-last-shown-version", "'999'")
        self.run("gsettings", "set", "org.gnome.desktop.session", "idle-delay", "0")
        self.run("gsettings", "set", "org.gnome.desktop.notifications", "show-banners", "false")
        if self._scaled:
            feature = "['scale-monitor-framebuffer']"
            self.run("gsettings", "set", "org.gnome.mutter", "experimental-features", feature)
        self.spawn(sys.executable, display_manager.__file__)
        wait_until(lambda: display_manager.NAME in (self.folder / "log").read_text(), "the display manager")
        monitors = [f"--virtual-monitor={size}" for size in self._monitors]
        self.spawn("gnome-shell", "--headless", "--wayland", "--no-x11", *monitors)
        wait_until(lambda: "GNOME Shell started" in (self.folder / "log").read_text(), "GNOME Shell")
        self.call(*SHELL, "org.freedesktop.DBus.Properties.Set", SHELL[0], "OverviewActive", "<false>")

    def arrange(self, *places):
        """Give each monitor, in order, its (x, y, scale). The first is the primary one."""
        state = self.call(*DISPLAYS, f"{DISPLAYS[0]}.GetCurrentState")
        serial = re.search(r"uint32 (\d+)", state)[1]
        modes = sorted(re.findall(r"\(\('(Meta-\d+)'.*?\[\('([^']+)'", state))
        layout = ", ".join(
            f"({x}, {y}, {float(scale)}, 0, {str(mode == modes[0]).lower()}, [('{mode[0]}', '{mode[1]}', {{}})])"
            for (x, y, scale), mode in zip(places, modes, strict=True)
        )
        self.call(*DISPLAYS, f"{DISPLAYS[0]}.ApplyMonitorsConfig", serial, "1", f"[{layout}]", "{}")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with Gnome() as session:
        sys.exit(session.run_tests(sys.argv[1:]))
