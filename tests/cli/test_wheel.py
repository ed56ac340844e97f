"""The built package, installed by plain pip away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.examples import examples

ROOT = Path(__file__).parents[2]


pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]


def run(folder, *command, **options):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | options
    return subprocess.check_output([str(part) for part in command], cwd=folder, text=True, env=env)


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """Of an environment that has only the wheel and pytest, and no tkinter."""
    folder = tmp_path_factory.mktemp("wheel")
    run(folder, sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    run(folder, sys.executable, "-m", "venv", "env")
    run(folder, folder / "env/bin/pip", "install", "-q", "--no-compile", *folder.glob("*.whl"), "pytest")
    (packages,) = folder.glob("env/lib/*/site-packages")
    (packages / "no_tkinter.pth").write_text("import sys; sys.modules['tkinter'] = None\n")
    return folder / "env/bin"


def test_the_wheel_runs_the_demo_without_tkinter_or_an_xauthority(scripts, tmp_path):
    assert "is saved" in run(tmp_path, scripts / "pointsay", "demo", HOME=str(tmp_path))


def test_the_guides_pytest_file_drives_a_real_editor(scripts, tmp_path):
    example = examples("docs/library.md", after="## Test a desktop program")[0]
    (tmp_path / "test_editor.py").write_text(example)
    assert len(example.splitlines()) <= 10
    assert "1 passed" in run(tmp_path, scripts / "pytest", "--pointsay-timeout=60")
