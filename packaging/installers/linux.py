"""The .deb and the portable archive."""

import email.utils
import gzip
import hashlib
import os
import platform
import shutil
import string
import time
from pathlib import Path

from installers.freezing import SELF_CHECK, freeze
from installers.project import (
    APP_ID,
    AUTHORS,
    BUILD,
    HERE,
    ROOT,
    VERSION,
    emptied,
    in_dist,
    output,
    require,
    run,
)

_WORK = BUILD / "linux"
_ICON = ROOT / "app/pointsay/assets/pointsay.svg"


def build(*, fast: bool) -> list[Path]:
    remedy = "On Debian or Ubuntu: ./run setup && sudo apt install dpkg-dev patchelf xz-utils"
    require(remedy, "dpkg-deb", "dpkg-shlibdeps", "patchelf", "strip", "xz")
    os.umask(0o022)
    frozen = freeze("linux") / "pointsay"
    # Only Python's own files: strip breaks the wheels' libraries, which were patched after linking.
    pythons = [*frozen.glob("_internal/libpython*"), *frozen.glob("**/lib-dynload/*.so")]
    run("strip", "--strip-unneeded", *pythons)
    run("patchelf", "--remove-rpath", *pythons)  # it names a folder of the machine that built Python
    run(frozen / "pointsay", *SELF_CHECK)
    return [_deb(frozen, fast=fast), _archive(frozen, fast=fast)]


def _deb(frozen: Path, *, fast: bool) -> Path:
    root = emptied(_WORK / "debian") / "pointsay"  # where dpkg-shlibdeps expects it
    share, docs = root / "usr/share", root / "usr/share/doc/pointsay"
    _copy_program(frozen, root / "usr/lib/pointsay")
    _place(root / "usr/bin/pointsay").symlink_to("../lib/pointsay/pointsay")
    _place(share / f"applications/{APP_ID}.desktop").write_bytes(_filled("pointsay.desktop"))
    _place(share / f"metainfo/{APP_ID}.metainfo.xml").write_bytes(_filled("metainfo.xml"))
    _place(share / "lintian/overrides/pointsay").write_bytes(_filled("lintian-overrides"))
    shutil.copyfile(_ICON, _place(share / "icons/hicolor/scalable/apps/pointsay.svg"))
    for icon in _WORK.glob("icons/pointsay-*.png"):
        side = icon.stem.partition("-")[2]
        shutil.copyfile(icon, _place(share / f"icons/hicolor/{side}x{side}/apps/pointsay.png"))
    _place(docs / "copyright").write_bytes(_filled("copyright", licence=(ROOT / "LICENSE").read_text()))
    for name, path in (
        ("changelog", docs / "changelog.gz"),
        ("pointsay.1", share / "man/man1/pointsay.1.gz"),
    ):
        _place(path).write_bytes(gzip.compress(_filled(name), mtime=0))

    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    sums = (f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(root)}\n" for path in files)
    _place(root / "DEBIAN/md5sums").write_text("".join(sums))
    architecture = output("dpkg", "--print-architecture").strip()
    kilobytes = sum(path.stat().st_size // 1024 + 1 for path in files)
    control = _filled("control", architecture=architecture, size=str(kilobytes), linked=_linked(root, files))
    (root / "DEBIAN/control").write_bytes(control)
    deb = in_dist(f"pointsay_{VERSION}_{architecture}.deb")
    compression = ("-Zgzip", "-z1") if fast else ("-Zxz", "-z6")
    run("dpkg-deb", "--root-owner-group", *compression, "--build", root, deb)
    return deb


def _linked(root: Path, files: list[Path]) -> str:
    """The packages, with versions, that hold the system libraries which the program links to."""
    (root.parent / "control").write_text("Source: pointsay\n\nPackage: pointsay\nArchitecture: any\n")
    binaries = [path for path in files if ".so" in path.suffixes]
    private = {f"-l{path.parent}" for path in binaries}
    options = ("-O", "--warnings=0", "--ignore-missing-info", *sorted(private))
    return output("dpkg-shlibdeps", *options, *binaries, cwd=_WORK).strip().removeprefix("shlibs:Depends=")


def _archive(frozen: Path, *, fast: bool) -> Path:
    folder = emptied(_WORK / "portable") / f"pointsay-{VERSION}"
    _copy_program(frozen, folder)
    for source in (ROOT / "LICENSE", _ICON, HERE / "linux/add-to-menu", HERE / "linux/pointsay.desktop"):
        shutil.copy(source, folder)
    archive = in_dist(f"pointsay-{VERSION}-linux-{platform.machine()}.tar.{'gz' if fast else 'xz'}")
    options = ("--sort=name", "--owner=root:0", "--group=root:0", "-I", "gzip -1" if fast else "xz -6 -T0")
    run("tar", *options, "-cf", archive, "-C", folder.parent, folder.name)
    return archive


def _copy_program(frozen: Path, folder: Path) -> None:
    shutil.copytree(frozen, folder, symlinks=True, copy_function=os.link)
    for path in folder.glob("_internal/**/*"):
        if path.is_file():
            path.chmod(0o644)


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _filled(name: str, **more: str) -> bytes:
    """The file `name` of packaging/linux, with its $words filled in."""
    now = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    facts = {
        "app_id": APP_ID,
        "version": VERSION,
        "maintainer": f"{AUTHORS} <{os.environ.get('DEBEMAIL') or 'maintainers@pointsay.invalid'}>",
        "day": time.strftime("%Y-%m-%d", time.gmtime(now)),
        "date": email.utils.formatdate(now).replace("-0000", "+0000"),
    }
    template = string.Template((HERE / "linux" / name).read_text(encoding="utf-8"))
    return template.substitute(facts | more).encode()
