"""Programs on Windows, from the Start menu."""

import contextlib
import ctypes
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_uint32, c_void_p, pointer
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from pointsay.desktop.programs import Program, distinct, not_installed, web_address
from pointsay.desktop.win32 import com
from pointsay.errors import DesktopError

T = TypeVar("T")

_APPS = "shell:AppsFolder"
_SHELL_ITEM = "43826d1e-e718-42ee-bc55-a1e261c37bfe"
_ITEM_LIST, _AS_ITEM_LIST = "70629033-e363-4a28-a567-0db78006e6d7", "94f60519-2850-4924-aa5a-d15e84868039"
_BIND_TO_HANDLER, _GET_DISPLAY_NAME, _NEXT = 3, 5, 3  # places in the interfaces' tables of methods
_AS_SHOWN, _WITHIN_ITS_FOLDER = 0, 0x80018001
_ONE_THREAD_WITHOUT_OLE1 = 0x6
_UNINSTALLER = re.compile(r"unins|deinstall", re.IGNORECASE)


class StartMenu:
    def installed(self) -> list[Program]:
        """Store apps such as Notepad and Calculator have no shortcut, and only the Apps folder lists them."""
        programs = [
            Program(f"{_APPS}\\{app_id}", name, distinct([_short_name(app_id)], besides=name))
            for name, app_id in folder_items(_APPS)
        ] or list(_shortcuts())
        return [program for program in programs if not _UNINSTALLER.search(f"{program.name} {program.id}")]

    def launch(self, program: Program) -> None:
        if program.id not in {each.id for each in self.installed()}:
            raise not_installed(program)
        _open(program.id, repr(program.name))

    def open_address(self, address: str) -> None:
        _open(web_address(address), "The web browser")


def folder_items(folder: str) -> list[tuple[str, str]]:
    """What Explorer would show in `folder`: each item's name, and its id there."""
    return _with_com(lambda: list(_items(folder))) if sys.platform == "win32" else []


def start_file(target: str) -> None:
    """As a double click would. Nothing parses `target` as a command line."""
    if sys.platform == "win32":
        _with_com(lambda: os.startfile(target))


def _open(target: str, name: str) -> None:
    try:
        start_file(target)
    except OSError as error:
        raise DesktopError(f"{name} could not be started ({error.strerror}). Try it from Start.") from error


def _shortcuts() -> Iterator[Program]:
    """For systems without an Apps folder, such as Wine."""
    for folder in filter(None, map(os.environ.get, ("APPDATA", "PROGRAMDATA"))):
        for path in sorted(Path(folder, "Microsoft", "Windows", "Start Menu").rglob("*.lnk")):
            yield Program(str(path), path.stem)


def _short_name(app_id: str) -> str:
    """An id is a path to an executable, "Publisher.Package_hash!App", or a name that its maker chose."""
    if "!" in app_id:
        return app_id.partition("_")[0].rpartition(".")[2]
    return PureWindowsPath(app_id).stem if app_id.lower().endswith(".exe") else app_id


def _with_com(work: Callable[[], T]) -> T:
    """The shell wants a thread of its own kind, and the caller's may have been made another."""

    def run() -> T:
        with contextlib.ExitStack() as stack:
            if (
                sys.platform == "win32"
                and ctypes.windll.ole32.CoInitializeEx(None, _ONE_THREAD_WITHOUT_OLE1) >= 0
            ):
                stack.callback(ctypes.windll.ole32.CoUninitialize)
            return work()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(run).result()


def _items(folder: str) -> Iterator[tuple[str, str]]:
    holder, items, item = c_void_p(), c_void_p(), c_void_p()
    if sys.platform == "win32":
        ctypes.windll.shell32.SHCreateItemFromParsingName(
            folder, None, com.guid(_SHELL_ITEM), pointer(holder)
        )
    if holder:
        com.call(
            holder,
            _BIND_TO_HANDLER,
            c_void_p(),
            com.guid(_AS_ITEM_LIST),
            com.guid(_ITEM_LIST),
            pointer(items),
        )
    while items and com.call(items, _NEXT, c_uint32(1), pointer(item), pointer(c_uint32())) == 0:
        name, app_id = _name(item, _AS_SHOWN), _name(item, _WITHIN_ITS_FOLDER)
        com.release(item)
        if name and app_id:
            yield name, app_id
    com.release(items)
    com.release(holder)


def _name(item: c_void_p, form: int) -> str:
    text = c_void_p()
    com.call(item, _GET_DISPLAY_NAME, c_uint32(form), pointer(text))
    name = ctypes.wstring_at(text) if text else ""
    if sys.platform == "win32":
        ctypes.windll.ole32.CoTaskMemFree(text)
    return name
