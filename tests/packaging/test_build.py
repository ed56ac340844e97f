"""The parts of a build that need no freezing. packaging/checks tries the installers themselves."""

import os
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from frozen.entry import for_children
from installers import project
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import pointsay


def lines(name):
    return [line for line in (project.HERE / name).read_text().splitlines() if not line.startswith("#")]


def dependencies():
    declared = tomllib.loads((project.ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return [Requirement(line) for line in declared]


def test_the_pins_meet_the_projects_dependencies():
    pins = [Requirement(line) for line in lines("requirements.txt")]
    versions = [(pin.name, str(pin.specifier).removeprefix("==")) for pin in pins]
    unmet = [
        str(need)
        for need in dependencies()
        if need.name not in lines("unwanted.txt")
        and not any(
            name == canonicalize_name(need.name) and number in need.specifier for name, number in versions
        )
    ]
    assert not unmet, "run: python3 packaging/build.py pin"
    assert not {pin.name for pin in pins} & set(lines("unwanted.txt"))


def test_what_is_imported_is_declared_and_nothing_else():
    """Each platform is checked on itself. pytest is imported only by the plugin, which pytest loads."""
    source = "".join(file.read_text("utf-8") for file in (project.ROOT / "app").rglob("*.py"))
    names = set(re.findall(r"(?m)^ *(?:from|import) (\w+)", source))
    homes = metadata.packages_distributions()
    imported = {canonicalize_name(home) for name in names for home in homes.get(name, ())}
    declared = {canonicalize_name(need.name) for need in dependencies()}
    needed_here = {canonicalize_name(n.name) for n in dependencies() if not n.marker or n.marker.evaluate()}
    assert imported - declared <= {"pointsay", "pytest"}
    assert needed_here - imported <= {"cryptography"}  # only limited, for Intel Macs


def test_installers_carry_the_programs_version():
    assert pointsay.__version__ == project.VERSION


def test_other_programs_get_the_search_paths_that_the_person_had():
    bundle = Path("/opt/pointsay/_internal")
    inherited = {
        "LD_LIBRARY_PATH": f"{bundle}{os.pathsep}/mine",
        "LD_LIBRARY_PATH_ORIG": "/mine",
        "QT_PLUGIN_PATH": str(bundle / "PySide6/Qt/plugins"),
        "_PYI_PARENT_PROCESS_LEVEL": "1",
        "PATH": "/usr/bin",
        "DISPLAY": ":1",
    }
    assert for_children(inherited, bundle) == {
        "LD_LIBRARY_PATH": "/mine",
        "PATH": "/usr/bin",
        "DISPLAY": ":1",
    }


def test_an_installer_gets_a_checksum_unless_it_is_too_large(tmp_path, monkeypatch):
    installer, checksum = tmp_path / "a.deb", tmp_path / "a.deb.sha256"
    installer.write_bytes(b"abc")
    project.record([installer])
    assert checksum.read_text() == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.deb\n"

    monkeypatch.setattr(project, "MAX_BYTES", 2)
    with pytest.raises(project.BuildError, match="limit"):
        project.record([installer])
    assert not checksum.exists()


@pytest.mark.skipif(sys.platform == "darwin", reason="there it would build")
def test_the_mac_build_says_where_it_runs():
    build = subprocess.run(
        [sys.executable, project.HERE / "build.py", "macos"], capture_output=True, text=True
    )
    assert (build.returncode, build.stderr.count("\n")) == (1, 1)
    assert "Release workflow" in build.stderr
