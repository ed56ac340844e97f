# The one PyInstaller recipe, for every system. build.py runs it in an environment of pinned libraries.
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
from installers import artwork, audit, contents, macos, windows
from installers.project import APP_ID, BuildError

made = Path(DISTPATH).parent  # build/TARGET
artwork.draw_icons(made / "icons")

found = Analysis(
    ["frozen/entry.py"],
    pathex=[f"{SPECPATH}/frozen"],
    hiddenimports=["self_check", *contents.own_modules(), *contents.compiled_modules("chardet")],
    datas=[file for name in ("pointsay", "mcp", "odfdo") for file in copy_metadata(name)]
    + collect_data_files("chardet", includes=["**/*.bin"]),
    excludes=contents.EXCLUDED_MODULES,
)
files = [
    entry for entry in map(contents.Entry._make, found.binaries + found.datas) if contents.is_wanted(entry)
]
files += contents.own_data()
modules = [contents.Entry._make(entry) for entry in found.pure if entry[1]]

try:
    (made / "licences.txt").write_text(
        audit.notices(files + modules, metadata.distributions()), encoding="utf-8"
    )
except BuildError as error:
    sys.exit(str(error))
files.append((str(Path("pointsay/licences.txt")), str(made / "licences.txt"), "DATA"))

archive = PYZ(found.pure)


def program(name, **options):
    flags = [("X utf8=1", None, "OPTION")]  # or a pipe on Windows gets the old code page
    return EXE(archive, found.scripts, flags, name=name, exclude_binaries=True, upx=False, **options)


if sys.platform == "win32":
    # A Windows program either has a console or has none, so there are two.
    looks = {"icon": str(made / "icons/pointsay.ico"), "version": windows.version_resource(made)}
    programs = [program("pointsay", **looks), program("pointsay-app", console=False, **looks)]
elif sys.platform == "darwin":
    programs = [program("pointsay", console=False, codesign_identity=macos.identity())]
else:
    programs = [program("pointsay")]

folder = COLLECT(*programs, [tuple(entry) for entry in files], name="pointsay", upx=False)

if sys.platform == "darwin":
    icon = str(made / "icons/pointsay.icns")
    BUNDLE(folder, name="Pointsay.app", icon=icon, bundle_identifier=APP_ID, info_plist=macos.INFO)
