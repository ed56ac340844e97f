#!/usr/bin/env bash
# The .deb and the portable archive in dist/, in a fresh minimal Debian root, as an ordinary user with no network.
# The X server runs outside the root, so that its libraries cannot stand in for a forgotten dependency.
set -euo pipefail
# shellcheck source=packaging/checks/root.sh
. "$(dirname "$0")/root.sh"
ROOT=$ROOTS/package

newest() { find "$CHECKOUT/dist" -name "$1" ! -name '*.sha256' -printf '%T@ %f\n' | sort -n | tail -n 1 | cut -d' ' -f2; }
deb=$(newest '*.deb')
archive=$(newest '*-linux-*.tar.*')
(cd "$CHECKOUT/dist" && sha256sum --check "$deb.sha256" "$archive.sha256")

apt_get() {
    in_root --ro-bind "$CHECKOUT/dist" /mnt env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -y --no-install-recommends "$@" >>"$ROOT.log" 2>&1 || fail "apt-get $*: see $ROOT.log"
}
as_user() {
    local socket=/tmp/.X11-unix/X$display
    in_root --unshare-net --ro-bind "$CHECKOUT/dist" /mnt --ro-bind "$CHECKOUT/packaging/checks" /srv \
        --perms 1777 --tmpfs /tmp --perms 1777 --dir /tmp/.X11-unix --ro-bind "$socket" "$socket" --chdir /home/ada \
        setpriv --reuid ada --regid ada --init-groups --reset-env env LANG=C.UTF-8 DISPLAY=":$display" "$@"
}
own_files() { (cd "$ROOT" && find . -iname '*pointsay*' ! -path './home/*'); }
user_data() { (cd "$ROOT/home/ada" && find .local/share/pointsay -type f -exec sha256sum {} + | sort); }

fresh_root
: >"$ROOT.log"
in_root useradd --create-home ada
read -r display < <(exec Xvfb -displayfd 1 -screen 0 1366x768x24 -nolisten tcp -noreset 2>/dev/null)
server=$!
trap 'kill $server' EXIT
DISPLAY=":$display" openbox --sm-disable >/dev/null 2>&1 &

apt_get update
apt_get install "/mnt/$deb"
! compgen -G "$ROOT/usr/bin/python*" >/dev/null || fail "the package brought a Python with it"
passed "installed $deb"
as_user sh /srv/click.sh pointsay
as_user pointsay demo
apt_get install xdotool # only now, as it brings libraries that the package must ask for itself
as_user sh /srv/record.sh pointsay

# Its window must come up, and stay up until it is asked to end.
as_user sh -ec 'pointsay & until pointsay quick-bar 2>/dev/null; do kill -0 $!; sleep 1; done; sleep 5; kill $!; wait $!'
passed "opened its window"

kept=$(user_data)
[ -n "$kept" ] || fail "the clicks left no log to keep"
apt_get install --reinstall "/mnt/$deb"
apt_get purge pointsay
[ -z "$(own_files)" ] || fail "removal left: $(own_files)"
[ "$(user_data)" = "$kept" ] || fail "the user's data changed"
passed "reinstalled and removed cleanly; the user's data is as it was"

# The root still has the libraries of a desktop. The one that desktops most often lack must come with the archive.
apt_get install xz-utils
apt_get purge libxcb-cursor0
as_user sh -ec "mkdir 'My apps' && cd 'My apps' && tar -xf /mnt/$archive && mv pointsay-* pointsay && pointsay/add-to-menu"
as_user sh /srv/click.sh "My apps/pointsay/pointsay"
desktop-file-validate "$ROOT/home/ada/.local/share/applications/org.pointsay.Pointsay.desktop"
passed "ran from $archive"

lintian --allow-root --fail-on error --tag-display-limit 3 "$CHECKOUT/dist/$deb"
passed lintian
