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

# What a Debian package links statically has its notices kept, or is named. The database is made up.
if have dpkg-query && [[ -f /usr/share/doc/sed/copyright ]]; then
    mkdir -p database/info
    echo "$WORK/libstray.so" >database/info/bash.list
    entry='Package: %s\nStatus: install ok installed\nArchitecture: all\nVersion: 1\n%s\n\n'
    # shellcheck disable=SC2059
    printf "$entry" bash 'Built-Using: inner (= 1), absent (= 2)' sed 'Source: inner' \
        >database/status
    DPKG_ADMINDIR=database "$SCRIPTS/notices.sh" static libstray.so 2>&1 | grep 'notices for absent$'
    cmp static/licenses/sed-1/copyright /usr/share/doc/sed/copyright
fi

size=$(du -sb moved | cut -f1)
((size < 35000000)) || die "the bundle has $size bytes"
