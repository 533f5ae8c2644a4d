#!/usr/bin/env bash
# The C example builds against a moved package, and denoises.
. "$(dirname "$0")/../lib.sh"

make_clips
"$SCRIPTS/package.sh" first
mv first moved

flags=$(PKG_CONFIG_PATH=$WORK/moved/lib/pkgconfig pkg-config --cflags --libs lib{avfilter,avformat,avcodec,avutil})
read -ra flags <<<"$flags"
cc -o denoise "$ROOT/examples/denoise.c" "${flags[@]}"

./denoise noisy.mkv clean.mkv >sigmas
expect_denoised clean.mkv
(($(grep -c '^sigma [1-9]' sigmas) == FRAMES))

expect_error 'No such file' ./denoise missing.mkv clean.mkv
expect_error no_such_option ./denoise noisy.mkv clean.mkv no_such_option=1
