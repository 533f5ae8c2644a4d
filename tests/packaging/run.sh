#!/usr/bin/env bash
# Runs every test in one of the folders here, or those named, and shows the log of each
# that fails. Usage: run.sh FOLDER [NAME...]
. "$(dirname "$0")/../../scripts/common.sh"

folder=$ROOT/tests/packaging/$1
shift
(($#)) || set -- "$folder"/*.sh

mkdir -p "$BUILD/tests"
status=0
for name; do
    name=$(basename "$name" .sh)
    log=$BUILD/tests/packaging-$name.log
    SECONDS=0
    if bash "$folder/$name.sh" >"$log" 2>&1 </dev/null; then
        echo "PASS packaging/$name ($SECONDS s)"
    else
        tail -n 40 "$log"
        echo "FAIL packaging/$name; the whole log is $log"
        status=1
    fi
done
exit $status
