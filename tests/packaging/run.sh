#!/usr/bin/env bash
# Runs every test in one of the folders here, or those named, and shows the log of each
# that fails. Usage: run.sh FOLDER [NAME...]
. "$(dirname "$0")/../../scripts/common.sh"

folder=$ROOT/tests/packaging/$1
shift
(($#)) || set -- "$folder"/*.sh

status=0
for name; do
    name=$(basename "$name" .sh)
    "$ROOT/tests/logged.sh" "packaging/$name" bash "$folder/$name.sh" || status=1
done
exit $status
