#!/usr/bin/env bash
# The Windows installer in dist/: install, click, upgrade, uninstall. On Windows, run it in Git Bash, on a machine
# without Pointsay. On Linux it starts itself again under Wine, in a new prefix that cannot see Python's libraries.
set -euo pipefail
cd "$(dirname "$0")/../.."

fail() { echo "FAILED $*" >&2; exit 1; }
passed() { echo "ok     $*"; }

if [ "$(uname)" != Linux ]; then
    export MSYS2_ARG_CONV_EXCL='*' # or /S becomes a path
    windows=(env)
    profile=$(cygpath "$USERPROFILE")
elif [ -n "${WINEPREFIX:-}" ] && [ "${1:-}" = --inside ]; then
    windows=(wine)
    profile=$WINEPREFIX/drive_c/users/root
else
    # shellcheck source=packaging/windows/wine.sh
    . packaging/windows/wine.sh
    wine_setup
    rm -rf "$WINE_HOME/prefix-installer"
    cp -a "$WINE_HOME/prefix" "$WINE_HOME/prefix-installer"
    wine_session env -u WINEPATH WINEPREFIX=/mnt/prefix-installer bash packaging/checks/windows.sh --inside
    exit
fi

folder=$profile/AppData/Local/Programs/Pointsay
shortcut="$profile/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Pointsay.lnk"
setup=$(find dist -name '*-setup.exe' | sort -V | tail -n 1)

is_listed() { "${windows[@]}" reg query 'HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Pointsay' &>/dev/null; }
user_data() { find "$profile/AppData/Local/pointsay" -maxdepth 1 -type f -exec sha256sum {} + | sort; }
eventually() {
    for _ in {1..120}; do
        "$@" &>/dev/null && return
        sleep 1
    done
    return 1
}
not() { ! "$@"; }

(cd dist && sha256sum --check "${setup#dist/}.sha256")
"${windows[@]}" "$setup" /S
[ -f "$shortcut" ] || fail "there is no Start menu entry"
is_listed || fail "it is not among the installed apps"
passed "installed $setup"

sh packaging/checks/click.sh "${windows[@]}" "$folder/pointsay.exe"
"${windows[@]}" "$folder/pointsay.exe" demo </dev/null
[ "${windows[0]}" != wine ] || sh packaging/checks/record.sh wine "$folder/pointsay.exe"

"${windows[@]}" "$folder/pointsay-app.exe" </dev/null &
eventually "${windows[@]}" "$folder/pointsay.exe" quick-bar || fail "the window did not come up"
passed "opened its window"
status=0
"${windows[@]}" "$setup" /S || status=$?
[ $status = 5 ] || fail "exit code $status for an upgrade while it runs"
passed "refused to upgrade while it runs"
"${windows[@]}" taskkill /f /im pointsay-app.exe >/dev/null
wait $! || true

kept=$(user_data)
[ -n "$kept" ] || fail "the clicks left no log to keep"
touch "$folder/_internal/of-an-older-version.dll"
"${windows[@]}" "$setup" /S
[ ! -e "$folder/_internal/of-an-older-version.dll" ] || fail "the upgrade left an old file"
"${windows[@]}" "$folder/pointsay.exe" --version
passed upgraded

"${windows[@]}" "$folder/uninstall.exe" /S # it goes on in a copy of itself
eventually not is_listed || fail "it is still among the installed apps"
[ ! -e "$folder" ] || fail "uninstalling left: $(find "$folder" | head)"
[ ! -e "$shortcut" ] || fail "the Start menu entry is still there"
[ "$(user_data)" = "$kept" ] || fail "the user's data changed"
passed "uninstalled cleanly; the user's data is as it was"
