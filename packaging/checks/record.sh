#!/bin/sh
# record.sh COMMAND...: does an installed Pointsay record a job, and repeat it for each row of a sheet?
# xdotool plays the person, so this is for X11 and Wine.
set -eu
# shellcheck source=packaging/checks/practice.sh
. "$(dirname "$0")/practice.sh"
printf 'Who\nAda King\nBo Chen\n' >"$work/rows.csv"

place() { awk -F '[][,]' -v origin="${ORIGIN_X:-0}" '{ print $3 + origin, $4 + 0 }'; } # of "point", for xdotool
name=$("$@" locate --json 'the Name field' </dev/null | place)
save=$("$@" locate --json 'the Save button' </dev/null | place)

: >"$work/said"
"$@" record "$work/flow.yaml" --data "$work/rows.csv" </dev/null 2>&1 3>&- | cat >>"$work/said" 3>&- &
recorder=$!
appears Recording "$work/said"
# A person looks before each click, and the recorder has that long to take its picture.
# shellcheck disable=SC2086 # each place is two words
xdotool sleep 2 mousemove $name sleep 2 click 1 sleep 2 type --delay 100 'Ada King'
reported '"name": "Ada King"'
# shellcheck disable=SC2086
xdotool mousemove $save sleep 2 click 1 sleep 2
reported '"customers": ["Ada King"]'
"$@" stop </dev/null
wait $recorder
cat "$work/said"
grep -qF '{Who}' "$work/flow.yaml" || fail "the flow does not type the sheet's column"
passed "recorded a flow"

"$@" run "$work/flow.yaml" --data "$work/rows.csv" --yes </dev/null
reported '"customers": ["Ada King", "Ada King", "Bo Chen"]'
passed "ran it for two rows"
