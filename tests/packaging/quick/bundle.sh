#!/usr/bin/env bash
# The bundle is small, runs from wherever it is moved, and has its licence notices.
. "$(dirname "$0")/../lib.sh"

make_clips
"$SCRIPTS/bundle.sh" "$WORK/first"
mv first moved
expect_main_job moved/bin/ffmpeg "$WORK/moved"
expect_notices moved shaderc libvulkan spirv-headers dav1d zlib

# A library that no package owns is named, and not passed over.
touch libstray.so
"$SCRIPTS/notices.sh" stray libstray.so 2>&1 | grep 'no licence notices for libstray.so'
grep -A 2 'No notices' stray/NOTICES.txt | grep libstray.so

size=$(du -sb moved | cut -f1)
((size < 35000000)) || die "the bundle has $size bytes"
