#!/usr/bin/env bash
# Copies FFmpeg's sources from a tarball or a folder, keeping their dates.
# Usage: unpack-ffmpeg.sh TARBALL|DIR DESTINATION
. "$(dirname "$0")/common.sh"

source=$1 destination=$2

mkdir -p "$destination"
if [[ -d $source ]]; then
    # The folder may hold a build of its own.
    tar -C "$source" --exclude=./.git --exclude='*.[oad]' --exclude='*.so' --exclude='*.so.*' \
        --exclude=./config.h --exclude=./ffbuild/config.mak -c . |
        tar -C "$destination" --no-same-owner -x
    chmod -R u+w "$destination"
else
    tar -C "$destination" --no-same-owner --strip-components=1 -xf "$source"
fi
