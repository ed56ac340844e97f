"""Starting Pointsay in the tray when its user logs in. Calls block."""

import contextlib
import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import platformdirs

from pointsay import storage
from pointsay.desktop import APP_ID

_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
_VALUE = "Pointsay"


def command() -> list[str]:
    program = Path(os.environ.get("APPIMAGE") or sys.executable)  # an AppImage is mounted anew at each start
    if getattr(sys, "frozen", False):
        return [str(program), "--tray"]
    without_console = program.with_name("pythonw.exe")
    return [str(without_console) if without_console.exists() else sys.executable, "-m", "pointsay", "--tray"]


class LoginFile:
    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._content = path, content

    def is_on(self) -> bool:
        return self._path.exists()

    def turn(self, on: bool) -> None:
        if on:
            storage.write_atomic(self._path, self._content)
        else:
            with storage.writing(self._path):
                self._path.unlink(missing_ok=True)


class LoginValue:
    """`registry` is the winreg module."""

    def __init__(self, registry: Any, words: list[str]) -> None:
        self._registry, self._line = registry, subprocess.list2cmdline(words)

    def is_on(self) -> bool:
        registry = self._registry
        with contextlib.suppress(OSError), registry.OpenKey(registry.HKEY_CURRENT_USER, _RUN_KEY) as key:
            return bool(registry.QueryValueEx(key, _VALUE)[0])
        return False

    def turn(self, on: bool) -> None:
        registry = self._registry
        with storage.writing(Path(_RUN_KEY)), registry.CreateKey(registry.HKEY_CURRENT_USER, _RUN_KEY) as key:
            if on:
                registry.SetValueEx(key, _VALUE, 0, registry.REG_SZ, self._line)
            elif self.is_on():
                registry.DeleteValue(key, _VALUE)


def launch_agent(words: list[str]) -> LoginFile:
    agent = {"Label": APP_ID, "ProgramArguments": words, "RunAtLoad": True, "LimitLoadToSessionType": "Aqua"}
    return LoginFile(Path.home() / "Library" / "LaunchAgents" / f"{APP_ID}.plist", plistlib.dumps(agent))


def autostart_entry(words: list[str]) -> LoginFile:
    # A desktop entry escapes twice: inside an argument's quotes, and then as the value of a key.
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in words)
    line = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    entry = f"[Desktop Entry]\nType=Application\nName=Pointsay\nIcon={APP_ID}\nExec={line}\n"
    return LoginFile(platformdirs.user_config_path() / "autostart" / f"{APP_ID}.desktop", entry.encode())


def login_item() -> LoginFile | LoginValue:
    if sys.platform == "win32":
        import winreg

        return LoginValue(winreg, command())
    return launch_agent(command()) if sys.platform == "darwin" else autostart_entry(command())
