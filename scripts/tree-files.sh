#!/usr/bin/env bash
# Lists our files that belong in an FFmpeg tree, one a line: the path here, a
# space, the path there.
. "$(dirname "$0")/common.sh"

shopt -s globstar nullglob
cd "$ROOT"

# place FOLDER FILE...
place() {
    for file in "${@:2}"; do
        echo "$file $1/${file##*/}"
    done
}

for file in libavfilter/avdenoise/Makefile libavfilter/**/*.{c,h,weights}; do
    echo "$file $file"
done
for file in shaders/**/*.{h,glsl}; do
    echo "$file libavfilter/avdenoise/$file"
done
place tests/fate     fate/*.mak
place tests/ref/fate fate/ref/*
