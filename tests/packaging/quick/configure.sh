#!/usr/bin/env bash
# configure refuses what it cannot build, and says why.
. "$(dirname "$0")/../lib.sh"

export BUILD=$WORK/build

expect_error 'FFmpeg 7.1 is not supported' "$ROOT/configure" --ffmpeg-version=7.1
expect_error 'not an FFmpeg source tree' "$ROOT/configure" --ffmpeg-src=.
expect_error 'needs a folder' "$ROOT/configure" --prefix

mkdir -p other/libavfilter
touch other/libavfilter/allfilters.c
for release in 8.0 9.1 9.0.git; do
    echo $release >other/RELEASE
    expect_error "FFmpeg $release is not supported" "$ROOT/configure" --ffmpeg-src=other
done

mkdir -p build/downloads
echo damaged >build/downloads/ffmpeg-9.0.2.tar.xz
expect_error SHA-256 "$SCRIPTS/fetch-ffmpeg.sh" 9.0

# A machine with no conda and none of the dependencies.
mkdir bare
for program in bash dirname realpath; do
    ln -s "$(command -v $program)" bare
done
expect_error 'sudo apt-get install libvulkan-dev spirv-headers nasm' \
    env PATH="$WORK/bare" "$SCRIPTS/require.sh" vulkan nasm
