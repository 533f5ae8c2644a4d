#!/usr/bin/env bash
# A clone builds against a tree of FFmpeg 8.1 without touching it, denoises and passes FATE.
. "$(dirname "$0")/../lib.sh"

make_clips
git clone "file://$ROOT" clone
"$SCRIPTS/unpack-ffmpeg.sh" "$("$SCRIPTS/fetch-ffmpeg.sh" 8.1)" theirs
touch start

fresh clone/configure --ffmpeg-src=theirs
fresh make -C clone run IN="$WORK/noisy.mkv" OUT="$WORK/clean.mkv"
expect_denoised clean.mkv
clone/build/bin/ffmpeg -version | grep '^ffmpeg version 8\.1'
[[ ! $(find theirs -newer start) && ! $(git -C clone status --porcelain) ]]

fresh make -C clone fate-filter-avdenoise-vulkan
