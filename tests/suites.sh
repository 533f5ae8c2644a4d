#!/usr/bin/env bash
# Runs the Check suites of a bundle, from its folder. Each suite is one process with one device,
# since a GPU's driver takes longer to open that than most tests take to run.
# Usage: suites.sh [GROUP[/SUITE]...], where a group is usual, heavy or faults; by default, all.
set -euo pipefail

check=$(dirname "$0")/bin/check
export AVDENOISE_HEAVY=1 CK_FORK=no

(($#)) || set -- usual heavy faults
status=0
for choice; do
    case ${choice%/*} in
    usual)          tags='(-|slow)'   chosen='CK_EXCLUDE_TAGS=heavy faults' ;;
    heavy | faults) tags=${choice%/*} chosen=CK_INCLUDE_TAGS=$tags ;;
    *)              echo "error: there is no group ${choice%/*}" >&2 && exit 1 ;;
    esac

    suites=${choice#*/}
    [[ $choice == */* ]] || suites=$("$check" --list | sed -En "s/ $tags\$//p" | uniq)
    for suite in $suites; do
        start=$SECONDS verdict=PASS
        env "$chosen" CK_RUN_SUITE="$suite" "$check" || verdict=FAIL status=1
        echo "$verdict $((SECONDS - start)) s  ${choice%/*}/$suite"
    done
done
exit $status
