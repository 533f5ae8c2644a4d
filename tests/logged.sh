#!/usr/bin/env bash
# Runs a test with its output in build/tests/logs/NAME.log, and prints one line with its time.
# If it fails, the end of the log comes first. Usage: logged.sh NAME COMMAND...
. "$(dirname "$0")/../scripts/common.sh"

name=$1
log=$BUILD/tests/logs/$name.log
mkdir -p "${log%/*}"

TIMEFORMAT='%U %S %R'
status=0
times=$( { time "${@:2}" >"$log" 2>&1 </dev/null; } 2>&1) || status=$?
times=$(LC_ALL=C awk 'END { printf "%7.2f s CPU %7.2f s wall", $1 + $2, $3 }' <<<"${times//,/.}")

if ((status == 0)); then
    echo "PASS $times  $name"
else
    printf '%s\n' "$(grep -v ' s CPU ' "$log" | tail -n 40)" \
                  "FAIL $times  $name; the whole log is $log"
fi
exit $status
