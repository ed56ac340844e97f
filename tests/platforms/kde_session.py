"""A headless KDE Plasma with two monitors."""

from tests.platforms.headless import Headless, wait_until


class Plasma(Headless):
    def __init__(self):
        super().__init__("KDE")
        self.env["XDG_MENU_PREFIX"] = "plasma-"

    def _start_compositor(self):
        self.run("kbuildsycoca6")  # KWin looks up there which programs may send input
        monitors = ("--output-count", "2", "--width", "1280", "--height", "800")
        self.spawn("kwin_wayland", "--virtual", *monitors, "--no-lockscreen", "--socket", "wayland-0")
        wait_until(
            lambda: self.call("org.kde.KWin", "/KWin", "org.kde.KWin.currentDesktop", check=False), "KWin"
        )
