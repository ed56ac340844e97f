"""Screens of real programs, walked through their menus, dialogs and tabs, with their trees as the truth."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from unittest import mock

from PIL import Image

from pointsay.desktop.protocols import Backend
from pointsay.desktop.virtual import running, virtual_session
from pointsay.desktop.x11.backend import open_x11
from pointsay.errors import DesktopError
from pointsay.perception.elements import INPUTS, Role
from pointsay.perception.tree.roles import DIALOGS, role_of
from pointsay.screen.geometry import Box, DesktopPoint
from pointsay.screen.node_files import nodes_path, save_nodes
from pointsay.screen.scene import Node, Scene
from resources.engine.truth import Control, Look, save

_OFFICE = "soffice --norestore --nologo --"
# None of them is in the held-out set. `fetch.sh` installs them.
PROGRAMS = {
    **{name: f"{_OFFICE}{name}" for name in ("writer", "calc", "impress", "draw")},
    **{
        name: name
        for name in [
            "bluefish",
            "featherpad",
            "geany",
            "gnumeric",
            "gthumb",
            "homebank",
            "librecad",
            "mousepad",
            "pluma",
            "qpdfview",
            "sqlitebrowser",
            "texmaker",
            "thunar",
            "transmission-gtk",
            "xournalpp",
        ]
    },
}
_THEMES = ("Adwaita", "Adwaita:dark", "Greybird", "Arc", "Arc-Dark")
_ICONS = ("Adwaita", "elementary-xfce", "breeze")
_FONTS = ("DejaVu Sans 9", "Noto Sans 10", "Liberation Sans 10", "Noto Sans 9")
_SIZES = ((1024, 768), (1280, 720), (1280, 800), (1366, 768))
_AREAS = {"tool bar": "toolbar", "menu bar": "menu bar", "status bar": "status bar", "menu": "menu"}
_UNIT = 12


def capture(program: str, stems: list[Path], random: Random) -> None:
    """One run of a program, in a home of its own and with no network. No dialog is ever confirmed."""
    look = Look.drawn(random)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        virtual_session(random.choice(_SIZES)) as session,
        mock.patch.dict(os.environ, session | _dress(Path(home), random)),
        running(["unshare", "--net", "--pid", "--kill-child", *PROGRAMS[program].split()], cwd=home),
        closing(open_x11(session["DISPLAY"])) as desktop,
    ):
        for stem, scene in zip(stems, _walk(desktop, random), strict=False):
            picture = save(stem, Image.fromarray(scene.frame.pixels), _controls(scene), look)
            if look.scale == 1:
                save_nodes(nodes_path(picture), scene.nodes)


def _dress(home: Path, random: Random) -> dict[str, str]:
    settings = home / "gtk-3.0" / "settings.ini"
    settings.parent.mkdir()
    settings.write_text(
        f"[Settings]\ngtk-icon-theme-name={random.choice(_ICONS)}\ngtk-font-name={random.choice(_FONTS)}\n"
        "gtk-enable-animations=0\ngtk-cursor-blink=0\n"
    )
    for name in ("Documents", "Pictures", "Invoices 2024", "Invoices 2025", "Music"):
        (home / name).mkdir()
    folders = dict.fromkeys(
        ("HOME", *(f"XDG_{each}_HOME" for each in ("CONFIG", "DATA", "CACHE"))), str(home)
    )
    return folders | {"GTK_THEME": random.choice(_THEMES), "SAL_USE_VCLPLUGIN": "gtk3", "LANG": "C.UTF-8"}


def _walk(desktop: Backend, random: Random) -> Iterator[Scene]:
    """Each new state that comes of opening a menu, a dialog or a tab."""
    deadline = time.monotonic() + 90
    while not (scene := _still(desktop)).nodes and time.monotonic() < deadline:
        time.sleep(1)
    seen, idle, tried = set(), 0, set()
    while idle < 25:
        state = frozenset(each.name for each in _controls(scene))
        idle += 1
        if len(state) > 5 and state not in seen:
            seen.add(state)
            idle = 0
            yield scene
        ways = [each for each in _ways_on(scene) if each.name not in tried or each.role == "menu"]
        if ways and random.random() > 0.1:
            way = random.choice(ways)
            tried.add(way.name)
            desktop.input.move(DesktopPoint(*way.box.centre))
            for down in (True, False):
                desktop.input.button("left", down=down)
        else:
            for down in (True, False):
                desktop.input.key("escape", down=down)
        scene = _still(desktop)


def _still(desktop: Backend) -> Scene:
    last = None
    for _ in range(8):
        time.sleep(0.45)
        frame = desktop.capture.grab()
        if last is not None and (frame.pixels[::4, ::4] == last.pixels[::4, ::4]).all():
            break
        last = frame
    with suppress(DesktopError):
        windows = desktop.windows.stack()
        return Scene(frame, tuple(desktop.accessibility.nodes(frame, windows)), tuple(windows))
    return Scene(frame)


def _ways_on(scene: Scene) -> list[Node]:
    front = scene.windows[-1] if scene.windows else None
    near = [
        e for e in scene.nodes if front and "enabled" in e.states and Box(*front.box).contains(e.box.centre)
    ]
    if front and front.popup:
        return [e for e in near if e.role == "menu item" and e.name.strip().endswith(("...", "…"))]
    return [e for e in near if e.role in ("menu", "page tab") and e.window == front.id and e.name != "Help"]


def _controls(scene: Scene) -> list[Control]:
    """The nodes that no other window covers."""
    by_id = {each.id: each for each in scene.nodes}
    heights = {window.id: height for height, window in enumerate(scene.windows)}
    controls = []
    for node in scene.nodes:
        role, box, name = role_of(node, _UNIT), node.box, " ".join(node.name.split())
        above = scene.windows[heights.get(node.window, len(heights)) + 1 :]
        covered = any(Box(*window.box).intersection(box) for window in above)
        if (
            not role
            or role.is_container
            or role is Role.SCROLL_BAR
            or covered
            or min(box.width, box.height) < 8
        ):
            continue
        lineage = list(_ancestors(node, by_id))
        if box.share_inside(scene.frame.box) < 1 or any(each.role == "combo box" for each in lineage):
            continue
        area = next((_AREAS.get(e.role, "dialog") for e in lineage if e.role in (*_AREAS, *DIALOGS)), "")
        group = next((e.name for e in lineage if e.name and e.role in ("panel", "menu", *DIALOGS)), "")
        has_room = box.width > max(4 * len(name), 1.7 * box.height * (role is Role.BUTTON))
        written = bool(name) and (has_room or role in INPUTS) and role not in (Role.ICON, Role.IMAGE)
        written &= area != "toolbar" or (box.width > 70 and role not in INPUTS)
        if area == "toolbar" and not written and role not in INPUTS:
            role = Role.BUTTON
        name = name or " ".join(node.description.split())
        if role in (Role.CELL, Role.ITEM, Role.TEXT, Role.ICON, Role.IMAGE) and not written:
            continue
        controls.append(
            Control(role, box, name, written, group=group, area=area, checked="checked" in node.states)
        )
    return controls


def _ancestors(node: Node, by_id: dict[int, Node]) -> Iterator[Node]:
    while node.parent in by_id:
        node = by_id[node.parent]
        yield node
