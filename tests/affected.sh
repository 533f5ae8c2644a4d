#!/usr/bin/env bash
# Prints the suites that "make check" runs after a change to these files: those that need no
# device, one at the defaults, and those that include what has changed. The compiler's lists of
# headers say which they are, so the tests must be built. Usage: affected.sh [FILE...]
. "$(dirname "$0")/../scripts/common.sh"

# A stage is its two folders. Any other C file is known by its header.
patterns=()
for file; do
    case $file in
    shaders/*/* | libavfilter/avdenoise/stages/*/*)
        stage=$(basename "${file%/*}")
        patterns+=(-e "shaders/$stage/" -e "stages/$stage/") ;;
    shaders/*) patterns+=(-e tests/unit/bench.h) ;;
    *.c)       patterns+=(-e "$file" -e "${file%.c}.h") ;;
    *)         patterns+=(-e "$file") ;;
    esac
done

cd "$ROOT"
{
    echo filter_fidelity variants
    grep -ro '^SUITE([a-z_0-9]*' tests --include='*.c' | while IFS=':(' read -r source _ suite; do
        included=$BUILD/tests/plain/${source%.c}.d
        if ! grep -qE '(bench|graph)\.h' "$included" ||
           { (($#)) && grep -qF "${patterns[@]}" "$included"; }; then
            echo "$suite"
        fi
    done
} | xargs -n1 | sort -u
