#!/usr/bin/env bash
# From the source tarball, make run does all the set-up and denoises.
. "$(dirname "$0")/../lib.sh"

make_clips
"$SCRIPTS/dist.sh" "$WORK/dist"
mkdir source
tar -C source --strip-components=1 -xf "dist/avdenoise-vulkan-$(<"$ROOT/VERSION").tar.gz"

fresh make -C source run IN="$WORK/noisy.mkv" OUT="$WORK/clean.mkv"
expect_denoised clean.mkv
grep '^License: LGPL' source/build/configure.log
