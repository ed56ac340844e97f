"""One form in seven toolkits. Each runs in a process of its own, and says what its controls really hold."""

import json
import shutil
import socket
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.support import target
from tests.support.waiting import wait_until

GALLERY = Path(__file__).parent / "gallery"
FORM = json.loads((GALLERY / "form.json").read_text())
PROGRAMS = {"qt": sys.executable, "gtk": "/usr/bin/python3", "tk": "/usr/bin/python3"}
_REACT = [
    ("react@18.3.1", "umd/react.production.min.js"),
    ("react-dom@18.3.1", "umd/react-dom.production.min.js"),
]
WEB_KITS = {
    "html": [],
    "bootstrap": [
        ("bootstrap@5.3.3", "dist/css/bootstrap.min.css"),
        ("bootstrap@5.3.3", "dist/js/bootstrap.bundle.min.js"),
    ],
    "mui": [*_REACT, ("@mui/material@5.16.7", "umd/material-ui.production.min.js")],
    "antd": [*_REACT, ("dayjs@1.11.13", "dayjs.min.js"), ("antd@5.21.6", "dist/antd.min.js")],
}
_PAGE = """<!doctype html><meta charset=utf-8><title>Customer form</title>{head}
<style>body{{font-family:sans-serif}} main{{display:flex;gap:60px;margin:24px}} main>div{{width:430px}}
.line{{display:flex;gap:12px;align-items:center;margin:16px 0}} .caption{{flex:0 0 95px}}</style>
{body}"""


def open_gallery(desk, kit, downloads):
    """Show the form, and return a function that gives its values by their labels."""
    if kit not in PROGRAMS:
        return open_page(desk, *_page(kit, downloads))
    env = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": str(Path(target.__file__).parent / "targets")}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(target.START_SECONDS)
        script = GALLERY / f"{kit}_gallery.py"
        desk.start(PROGRAMS[kit], script, listener.getsockname()[1], env=env, stderr=None)
        return _shown(desk, target.Line(listener.accept()[0]))


def open_page(desk, body, head=""):
    """The page's script sets `window.answers.values`."""
    page = desk.folder / "gallery.html"
    page.write_text(_PAGE.format(head=head, body=body), encoding="utf-8")
    return _shown(desk, target.start_chromium(desk, page, "--window-size=1000,780", "--lang=en-US")[1])


def _shown(desk, line):
    desk.close_with_program(line)
    with desk.desktop() as desktop:
        (window,) = wait_until(
            lambda: [w for w in desktop.windows.stack() if w.title == "Customer form"], target.START_SECONDS
        )
        desktop.windows.activate(window)
    return lambda: line.ask("values")


def _page(kit, downloads):
    files = [_fetched(package, path, downloads) for package, path in WEB_KITS[kit]]
    files += [GALLERY / ("react.js" if kit in ("mui", "antd") else "plain.js"), GALLERY / f"{kit}.js"]
    styles = "".join(
        f'<link rel=stylesheet href="{each.as_uri()}">' for each in files if each.suffix == ".css"
    )
    scripts = "".join(f'<script src="{each.as_uri()}"></script>' for each in files if each.suffix == ".js")
    return f"<main><div></div><div></div></main><script>FORM={json.dumps(FORM)}</script>{scripts}", styles


def _fetched(package, path, downloads):
    """One file of a package. Its dependencies are not fetched, and none of its scripts is run."""
    file = downloads / package.replace("/", "-") / Path(path).name
    if not file.exists():
        if not shutil.which("npm"):
            pytest.skip("needs npm")
        file.parent.mkdir(exist_ok=True)
        pack = ["npm", "pack", "--silent", "--ignore-scripts", package]
        archive = subprocess.run(
            pack, cwd=file.parent, check=True, capture_output=True, text=True
        ).stdout.strip()
        with tarfile.open(file.parent / archive) as opened:
            file.write_bytes(opened.extractfile(f"package/{path}").read())
    return file
