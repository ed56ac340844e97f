"""A small program in the applications menu or the Start menu, for as long as a test needs it."""

import contextlib
import os
import sys
from pathlib import Path

import psutil

TITLE = "Test Notepad"
_PROGRAM = f"""
import os, pathlib
from PySide6.QtWidgets import QApplication, QPlainTextEdit
pathlib.Path(__file__).with_suffix(".pid").write_text(str(os.getpid()))
app = QApplication(["test-notepad"])
window = QPlainTextEdit(windowTitle={TITLE!r})
window.show()
app.exec()
"""


@contextlib.contextmanager
def installed_notepad(folder, monkeypatch):
    script = folder / "notepad.py"
    script.write_text(_PROGRAM)
    with contextlib.ExitStack() as stack:
        stack.callback(_end, script.with_suffix(".pid"))
        if sys.platform == "win32":
            link = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs", f"{TITLE}.lnk")
            stack.callback(link.unlink, missing_ok=True)
            _make_shortcut(link, script)
        else:
            monkeypatch.setenv("XDG_DATA_HOME", str(folder))
            (folder / "applications").mkdir()
            entry = (
                f'[Desktop Entry]\nType=Application\nName={TITLE}\nExec="{sys.executable}" "{script}" %F\n'
            )
            (folder / "applications/test-notepad.desktop").write_text(entry)
        yield


def _make_shortcut(link, script):
    import ctypes

    from pointsay.desktop.win32 import com

    ole, shortcut, file = ctypes.windll.ole32, ctypes.c_void_p(), ctypes.c_void_p()
    shell_link, as_link, as_file = (
        com.guid(f"{number:08x}-0000-0000-c000-000000000046") for number in (0x21401, 0x214F9, 0x10B)
    )
    query, set_arguments, set_path, save = 0, 11, 20, 6
    ole.CoInitialize(None)
    ole.CoCreateInstance(shell_link, None, 1, as_link, ctypes.pointer(shortcut))
    com.call(shortcut, set_path, ctypes.c_wchar_p(str(Path(sys.executable).with_name("pythonw.exe"))))
    com.call(shortcut, set_arguments, ctypes.c_wchar_p(f'"{script}"'))
    com.call(shortcut, query, as_file, ctypes.pointer(file))
    link.parent.mkdir(parents=True, exist_ok=True)
    assert com.call(file, save, ctypes.c_wchar_p(str(link)), ctypes.c_int(1)) == 0
    com.release(file)
    com.release(shortcut)


def _end(pid_file):
    with contextlib.suppress(OSError, psutil.Error):
        process = psutil.Process(int(pid_file.read_text()))
        if str(pid_file.with_suffix(".py")) in process.cmdline():
            process.kill()
