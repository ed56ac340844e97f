"""`pointsay_desktop`, in pytest runs of their own."""

import os
import subprocess
import sys

import psutil
import pytest
from PIL import Image, ImageColor

from pointsay.grounding.result import STATUS_COLOURS
from tests.support.examples import examples

FAILING = """
import os, pathlib

def test_fails(pointsay_desktop):
    editor = pointsay_desktop.start("mousepad")
    pathlib.Path("pid").write_text(str(pointsay_desktop.windows()[0].pid))
    editor.expect("Search")
    editor.click("Search all", timeout=0)

def test_afterwards():
    assert "DISPLAY" not in os.environ
"""


def run_pytest(folder, code, *options):
    (folder / "test_it.py").write_text(code)
    command = [sys.executable, "-m", "pytest", "-p", "pointsay.pytest_plugin", *options]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stdout


def test_a_run_that_does_not_use_it_imports_next_to_nothing(tmp_path):
    code = "import sys\ndef test_it(): print('loaded', *sorted(m for m in sys.modules if m.startswith('pointsay')))"
    assert "loaded pointsay pointsay.errors pointsay.pytest_plugin\n" in run_pytest(tmp_path, code, "-s")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb and Mousepad")
@pytest.mark.slow
def test_the_guides_test_passes_and_a_failure_leaves_a_marked_picture_and_no_process(tmp_path):
    example = examples("docs/library.md", after="## Test a desktop program")[0]
    printed = run_pytest(tmp_path, example + FAILING, "--pointsay-timeout=60", "--pointsay-pictures=shots")
    assert "1 failed, 2 passed" in printed, printed
    (picture,) = (tmp_path / "shots").iterdir()
    assert "test_fails" in picture.name and str(picture) in printed and "attempt.py" not in printed
    colours = {colour for _, colour in Image.open(picture).getcolors(2**24)}
    assert ImageColor.getrgb(STATUS_COLOURS["not_found"]) in colours
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
