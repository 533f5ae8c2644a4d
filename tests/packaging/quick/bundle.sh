#!/usr/bin/env bash
# The bundle is small, and runs from wherever it is moved.
. "$(dirname "$0")/../lib.sh"

make_clips
"$SCRIPTS/bundle.sh" "$WORK/first"
mv first moved
expect_main_job moved/bin/ffmpeg "$WORK/moved"

size=$(du -sb moved | cut -f1)
((size < 35000000)) || die "the bundle has $size bytes"
