"""The commands, each in a process of its own."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from pointsay.screen.geometry import Box
from tests.support.waiting import wait_until

SCREEN = Path(__file__).parents[2] / "resources/corpus/screens/featherpad.png"
POINTSAY = [sys.executable, "-m", "pointsay"]


def pointsay(*words, **options):
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 200} | options
    done = subprocess.run([*POINTSAY, *map(str, words)], check=False, **options)
    assert "Traceback" not in done.stderr
    assert "Unexpected fault" not in done.stderr
    return done


def test_help_and_import_load_nothing_heavy():
    code = "import sys, pointsay.cli; pointsay.cli._parser(None); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"PySide6", "numpy", "pydantic", "Xlib"} & set(loaded)
    assert "locate" in pointsay("--help").stdout


def test_locate_in_a_picture(tmp_path):
    elements = SCREEN.with_suffix(".elements.json")
    marked = tmp_path / "marked.png"
    done = pointsay(
        "locate", "the Help menu", "--image", SCREEN, "--elements", elements, "--json", "--annotate", marked
    )
    result = json.loads(done.stdout)
    (node,) = [each for each in json.loads(elements.read_text()) if each["name"] == "Help"]
    assert (done.returncode, result["status"], result["source"]) == (0, "found", "offline")
    assert Box(*node["box"]).contains(result["point"])
    assert Image.open(marked).getpixel(tuple(result["point"])) != Image.open(SCREEN).getpixel(
        tuple(result["point"])
    )


def test_describe_a_point_in_a_picture():
    elements = SCREEN.with_suffix(".elements.json")
    (node,) = [each for each in json.loads(elements.read_text()) if each["name"] == "Help"]
    x, y = Box(*node["box"]).centre
    done = pointsay("describe", f"{x},{y}", "--image", SCREEN, "--elements", elements, "--json")
    assert (done.returncode, json.loads(done.stdout)["description"]) == (0, "the Help menu")
    for point, complaint in (("-5,40", "is outside the picture"), ("left", "is not a point")):
        done = pointsay("describe", point, "--image", SCREEN)
        assert done.returncode == 2 and complaint in done.stderr


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ([], 4, "no display"),
        (["locate", "Save"], 4, "no display"),
        (["doctor"], 4, "no display"),
        (["locate", " ", "--image", SCREEN], 2, "empty"),
        (["locate", "Save", "--image", "missing.png"], 2, "missing.png"),
        (["locate", "Save", "--image", __file__], 2, "not a picture"),
        (["locate", "Save", "--image", SCREEN, "--elements", __file__], 2, "JSON list"),
        (["do", "press ctrl+bogus", "--yes"], 2, "no key called"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_has_its_message_and_code(words, code, cause):
    done = pointsay(*words)
    assert done.returncode == code
    assert cause in done.stderr + done.stdout


def test_an_oversized_picture_is_refused(tmp_path):
    Image.new("1", (10_000, 9_000)).save(tmp_path / "huge.png")
    done = pointsay("locate", "Save", "--image", tmp_path / "huge.png")
    assert done.returncode == 2
    assert "million pixels" in done.stderr


def test_do_acts_only_with_yes_and_only_on_found(desk, pointsay_home):
    target = desk.launch("gtk")
    unasked = pointsay("do", "the Save button", "--json")
    assert unasked.returncode == 2
    assert target.box("save").contains(json.loads(unasked.stdout)["point"])
    assert pointsay("do", "the Save button", "--yes", "--dry-run").returncode == 0
    assert pointsay("do", "Delete", "--yes").returncode == 3
    assert pointsay("do", "the Zeppelin button", "--yes").returncode == 1
    assert target.seen("down") == []

    assert pointsay("do", "the Save button", "--yes").stdout == 'Clicked "Save".\n'
    target.wait_for("click", "save")

    (pointsay_home / "log.sqlite").write_text("damaged" * 100)
    damaged = pointsay("do", "press tab", "--yes")
    assert (damaged.returncode, target.seen("key")) == (2, [])
    assert "log.sqlite is damaged" in damaged.stderr


def test_do_asks_on_a_terminal(desk):
    target = desk.launch("qt")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"2\ny\n")
    done = pointsay("do", "Delete", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert "Which one?" in done.stderr
    assert target.wait_for("click")["name"].startswith("delete")


def test_the_terminal_that_shows_the_command_is_no_target(desk, tmp_path):
    desk.launch("qt")
    script = f'echo Zeppelin; sleep 1; "$@"; echo $? > {tmp_path}/code'
    home = {"HOME": str(Path.home()), "XDG_CACHE_HOME": str(Path.home() / ".cache")}
    desk.start(
        "xterm",
        "-fa",
        "DejaVu Sans",
        "-e",
        "sh",
        "-c",
        script,
        "sh",
        *POINTSAY,
        "locate",
        "Zeppelin",
        env=home,
    )
    assert wait_until(lambda: (tmp_path / "code").exists() and (tmp_path / "code").read_text(), 120) == "1\n"


def test_the_demo_brings_its_own_display(tmp_path):
    done = pointsay("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "Zoë Müller is saved" in done.stdout
    assert Image.open(tmp_path / "pointsay-demo.png").getcolors(100) is None
