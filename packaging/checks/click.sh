#!/bin/sh
# click.sh COMMAND...: does an installed Pointsay, started by COMMAND, click and choose on this display?
# This needs no Python.
set -eu
"$@" -m self_check
# shellcheck source=packaging/checks/practice.sh
. "$(dirname "$0")/practice.sh"

"$@" 'do' --yes 'click New customer' </dev/null
reported '"clicked": "New customer"'
passed "clicked a label"
"$@" 'do' --yes 'click the trash can icon' </dev/null
reported '"clicked": "Delete all"'
passed "clicked an icon"
"$@" 'do' --yes 'choose Denmark in Country' </dev/null
reported '"country": "Denmark"'
passed "chose from a dropdown"

status=0
"$@" 'do' --yes 'click Print preview' </dev/null || status=$?
[ $status = 1 ] || fail "exit code $status for something that is not there"
passed "refused what is not there"
