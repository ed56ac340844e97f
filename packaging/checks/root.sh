# shellcheck shell=bash
# A fresh minimal Debian root, for the checks beside this file. They need root, debootstrap and bubblewrap.
# $POINTSAY_ROOTS says where roots are kept, and $POINTSAY_SUITE which Debian they hold.

CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
ROOTS=${POINTSAY_ROOTS:-$CHECKOUT/build/roots}
SUITE=${POINTSAY_SUITE:-bookworm}

fail() { echo "FAILED $*" >&2; exit 1; }
passed() { echo "ok     $*"; }

if [ "$(id -u)" != 0 ] || ! command -v debootstrap >/dev/null || ! command -v bwrap >/dev/null; then
    fail "Run this with sudo, after: sudo apt install debootstrap bubblewrap"
fi

# Make $ROOT anew, from a copy that nothing ever runs in.
# shellcheck disable=SC2153 # each check sets ROOT
fresh_root() {
    local pristine=$ROOTS/$SUITE
    if [ ! -d "$pristine" ]; then
        rm -rf "$pristine.part"
        mkdir -p "$ROOTS"
        debootstrap --variant=minbase "$SUITE" "$pristine.part" >"$pristine.log"
        echo force-unsafe-io >"$pristine.part/etc/dpkg/dpkg.cfg.d/throwaway"
        mv "$pristine.part" "$pristine"
    fi
    rm -rf "$ROOT"
    cp -a "$pristine" "$ROOT"
    # This machine's way to the network, which may lead through a proxy with a certificate of its own.
    cp -L --remove-destination /etc/hosts /etc/resolv.conf "$ROOT/etc"
    [ ! -d /usr/local/share/ca-certificates ] || cp -r /usr/local/share/ca-certificates "$ROOT/usr/local/share"
    ! compgen -G "$ROOT/usr/bin/python*" >/dev/null || fail "the fresh root has a Python"
}

# in_root [BWRAP OPTIONS] COMMAND...: nothing outlives the command.
in_root() {
    local name passed_on=()
    for name in http_proxy https_proxy PIP_CERT PIP_INDEX_URL SSL_CERT_FILE; do
        [ -z "${!name:-}" ] || passed_on+=(--setenv "$name" "${!name}")
    done
    bwrap --bind "$ROOT" / --dev /dev --proc /proc --ro-bind /sys /sys --perms 1777 --tmpfs /dev/shm \
        --unshare-pid --die-with-parent --cap-add ALL --clearenv "${passed_on[@]}" \
        --setenv PATH /usr/sbin:/usr/bin --setenv HOME /root --setenv LANG C.UTF-8 "$@"
}
