# shellcheck shell=sh
# Sourced with the command that starts Pointsay in "$@". It opens the practice window, in a process of its own that
# says what it received, until the script ends.
work=$(mktemp -d)
trap 'exec 3>&-; wait; rm -rf "$work"' EXIT # the window closes when its input does

fail() { echo "FAILED $*" >&2; exit 1; }
passed() { echo "ok     $*"; }

# appears TEXT FILE
appears() {
    tries=480
    until tail -n 1 "$2" | grep -qF "$1"; do
        tries=$((tries - 1))
        [ $tries -gt 0 ] || fail "waited for $1, and the last line is: $(tail -n 1 "$2")"
        sleep 0.5
    done
}
reported() { appears "$1" "$work/reports"; }

: >"$work/reports"
mkfifo "$work/input"
# shellcheck disable=SC2002 # a Windows program needs real pipes
cat "$work/input" | "$@" practice --report --extended | cat >>"$work/reports" &
exec 3>"$work/input"
reported '"ready": true'
