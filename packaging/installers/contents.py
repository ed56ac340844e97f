"""What goes into the frozen folder, beyond and short of what PyInstaller finds by itself."""

import re
from importlib import metadata
from pathlib import Path, PurePath
from typing import NamedTuple


class Entry(NamedTuple):
    """A line of one of PyInstaller's tables."""

    name: str
    source: str
    kind: str


EXCLUDED_MODULES = [
    *("readline", "_gdbm", "_dbm"),  # these link to libraries under the GPL
    *("curses", "_curses", "tkinter", "setuptools", "pkg_resources", "pydoc_data"),
    *("pytest", "pointsay.pytest_plugin"),
]

_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(cocoa|offscreen|wayland|windows|xcb)\b"
    r"|imageformats/(lib)?q(ico|jpeg|svg|webp)\b"
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|platformthemes/libqxdgdesktopportal"
    r"|(iconengines|styles|wayland-decoration-client)/"
    r"|wayland-shell-integration/libxdg-shell"
)
_UNUSED = re.compile(
    r"PySide6/.*translations/"
    # Only plugins that are left out link to these.
    r"|.*Qt6?(EglFS|Pdf|Qml|Quick|VirtualKeyboard)"
    r"|.*(opengl32sw|opencv_videoio_ffmpeg\w+)\.dll"
    # The Python module has its own copy of the runtime.
    r"|(.*/)?(lib)?onnxruntime\.(so|dll|[\d.]+dylib)"
    r"|cv2/data/.*\.xml"
    r"|(api-ms-win-.*|ucrtbase|icu\w*)\.dll"  # parts of Windows
    r"|.*\.dist-info/(direct_url\.json|uv_\w+\.json)",  # these name the folder of the build
    re.IGNORECASE,
)
# Other Linux libraries come from the system: its graphics drivers and fonts need their own, newer, ones.
_OFTEN_MISSING = re.compile(r"libpython|libbz2|libxcb-(cursor|icccm|image|keysyms|render-util|util)\.")


def own_modules() -> list[str]:
    """Commands, tabs and backends are imported by name, where PyInstaller cannot see it."""
    names = (".".join(file.with_suffix("").parts) for file in _own_files() if file.suffix == ".py")
    return [name.removesuffix(".__init__") for name in names]


def compiled_modules(library: str) -> list[str]:
    """Those of a library that was compiled with mypyc, whose imports PyInstaller cannot see."""
    files = (file for file in metadata.files(library) or () if file.suffix in (".py", ".so", ".pyd"))
    names = {".".join([*file.parent.parts, file.name.partition(".")[0]]) for file in files}
    return sorted(name.removesuffix(".__init__") for name in names)


def own_data() -> list[Entry]:
    files = {str(file): Path(file.locate()) for file in _own_files() if file.suffix not in (".py", ".pyc")}
    return [Entry(str(PurePath(name)), str(path), "DATA") for name, path in files.items()]


def is_wanted(entry: Entry) -> bool:
    name = PurePath(entry.name).as_posix()
    if plugin := re.match(r"PySide6/(Qt/)?plugins/(.*)", name):
        return bool(_QT_PLUGINS.match(plugin[2]))
    if entry.kind == "BINARY" and re.fullmatch(r"lib[^/]*\.so[\d.]*", name):
        return "site-packages" in entry.source or bool(_OFTEN_MISSING.match(name))
    return not _UNUSED.match(name)


def _own_files() -> list[metadata.PackagePath]:
    return [file for file in metadata.files("pointsay") or () if file.parts[0] == "pointsay"]
