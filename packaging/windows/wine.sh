# shellcheck shell=bash
# Windows Python under Wine 10, on Debian 12 (whose own Wine 8 is too old for Qt 6). Source this under `set -e`, then:
#
#   wine_setup              build whatever is missing; needs root, and about 4 GB
#   wine_install ARGS...    `uv pip install ARGS...` for the Windows Python
#   wine_python ARGS...     run that Python in the checkout, on a screen of its own
#   wine_session CMD...     the same for any command of the Wine root, such as `wine setup.exe /S`
#
# Everything is kept in $POINTSAY_WINE_HOME. Windows programs see the checkout as Z:\checkout and that
# folder as Z:\mnt. They have no network, and all of them end when the command does.

CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
WINE_HOME=${POINTSAY_WINE_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/pointsay/wine}
WINE_PACKAGES=$WINE_HOME/python/Lib/site-packages
WINE_SYSTEM=$WINE_HOME/prefix/drive_c/windows/system32

wine_setup() {
    mkdir -p "$WINE_HOME/done"
    _once tools
    _once root
    _once python
    _once prefix
    _once "libraries" "$(cksum <"$CHECKOUT/pyproject.toml")"
}

wine_install() {
    "$WINE_HOME/tools/bin/uv" pip install --quiet --python "$WINE_HOME/tools/bin/python" \
        --python-platform windows --python-version 3.11 --target "$WINE_PACKAGES" "$@"
}

wine_python() {
    wine_session wine /mnt/python/python.exe "$@"
}

wine_session() {
    # With a PID namespace, nothing outlives the command. A crash would hang in winedbg, so that is off.
    # Wine's own ucrtbase lacks functions that numpy needs.
    _in_root --ro-bind /sys /sys --bind "$WINE_HOME" /mnt --bind "$CHECKOUT" /checkout --chdir /checkout \
        --tmpfs /tmp --unshare-net --unshare-pid --die-with-parent \
        env -i PATH=/usr/bin HOME=/root LANG=C.UTF-8 PYTHONUTF8=1 PYTHONPYCACHEPREFIX='Z:\mnt\bytecode' \
        WINEPREFIX=/mnt/prefix WINEDEBUG="${WINEDEBUG:--all}" WINEPATH='Z:\mnt\python\Library\bin' \
        WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b' \
        sh /checkout/packaging/windows/wine-screen.sh "$@"
}

# Run _make_NAME unless it has succeeded before with the same second argument.
_once() {
    local stamp=$WINE_HOME/done/$1
    [ -f "$stamp" ] && [ "$(cat "$stamp")" = "${2:-}" ] && return
    echo "Setting up Wine: $1" >&2
    "_make_$1"
    echo "${2:-}" >"$stamp"
}

_in_root() {
    bwrap --bind "$WINE_HOME/root" / --dev /dev --proc /proc "$@"
}

_make_tools() {
    if [ "$(id -u)" != 0 ]; then
        echo "This installs Debian packages and builds a Debian 13 root. Run it with sudo." >&2
        return 1
    fi
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends --no-upgrade -o DPkg::Lock::Timeout=300 \
        binutils bubblewrap ca-certificates debian-archive-keyring debootstrap python3-venv
    python3 -m venv "$WINE_HOME/tools"
    "$WINE_HOME/tools/bin/pip" install --quiet uv 'py-rattler==0.30.*'
}

_make_root() {
    local mirror
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    rm -rf "$WINE_HOME/root"
    debootstrap --variant=minbase trixie "$WINE_HOME/root" "$mirror" >"$WINE_HOME/root.log"
    _in_root --ro-bind /etc/hosts /etc/hosts env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends \
        fonts-liberation fonts-wine openbox wine wine64 x11-xserver-utils xdotool \
        xserver-xorg-video-dummy >>"$WINE_HOME/root.log"
    _in_root apt-get clean
}

_make_python() {
    rm -rf "$WINE_HOME/python"
    # rattler is a conda client that pip can install; Debian has none.
    "$WINE_HOME/tools/bin/python" - "$WINE_HOME" <<'PYTHON'
import asyncio, sys
from pathlib import Path
from rattler import BuildString, Gateway, GenericVirtualPackage, PackageName, Subdir, Version, install, solve

async def main(home):
    windows = GenericVirtualPackage(PackageName("__win"), Version("10"), BuildString("0"))
    records = await solve(
        ["conda-forge"], ["python 3.11.*", "icu 78.*"], Gateway(home / "conda"), ["win-64", "noarch"],
        virtual_packages=[windows],
    )
    await install(records, home / "python", home / "conda", platform=Subdir("win-64"), show_progress=False)

asyncio.run(main(Path(sys.argv[1])))
PYTHON
    mkdir -p "$WINE_PACKAGES"
    printf '%s\n' 'Z:\checkout\app' >"$WINE_PACKAGES/pointsay.pth"
}

_make_prefix() {
    wine_session sh -ec 'wineboot --init
        wine reg add "HKCU\Control Panel\Desktop" /v LogPixels /t REG_DWORD /d 120 /f
        wineserver -w' >"$WINE_HOME/prefix.log" 2>&1
    cp "$WINE_HOME/python/ucrtbase.dll" "$WINE_SYSTEM"
    rm -f "$WINE_SYSTEM"/spool/drivers/color/*.icm # QApplication aborts on Wine's colour profile
    # ICU is part of Windows, so it goes where PyInstaller will not take it for ours and bundle it.
    cp "$WINE_HOME"/python/Library/bin/icu{uc,dt}78.dll "$WINE_SYSTEM"
    rm "$WINE_HOME"/python/Library/bin/icu*
}

_make_libraries() {
    wine_install --requirements "$CHECKOUT/pyproject.toml" pytest pytest-asyncio pytest-qt pytest-timeout
    # Qt asks Windows for ICU's functions without a version in their names: forward them.
    {
        echo EXPORTS
        objdump -p "$WINE_PACKAGES/PySide6/Qt6Core.dll" | grep -oiE '\bucnv_\w+' | sed 's/.*/&=icuuc78.&_78/'
    } >"$WINE_HOME/icuuc.def"
    ld -m i386pep --shared -e 0 -o "$WINE_SYSTEM/icuuc.dll" "$WINE_HOME/icuuc.def"
}
