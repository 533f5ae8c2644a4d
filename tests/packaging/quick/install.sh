#!/usr/bin/env bash
# make install works, shadows nothing unless asked, and can be undone.
. "$(dirname "$0")/../lib.sh"

prefix=$WORK/.local
make_clips

make -C "$ROOT" plugins install PREFIX=/.local DESTDIR="$WORK"
expect_main_job "$prefix/bin/ffmpeg-avdenoise" "$prefix"
expect_command "$prefix/bin/avdenoise"
cmp "$prefix/share/man/man1/avdenoise.1" "$ROOT/command/avdenoise.1"
"$prefix/bin/ffprobe-avdenoise" clean.mkv
[[ $(cd .local && echo ./*/*) == \
   "$(echo ./bin/{,ffmpeg-,ffprobe-}avdenoise ./lib/{avdenoise,frei0r-1,vapoursynth} ./share/man)" ]]
cmp .local/lib/vapoursynth/libavdenoise.so "$BUILD/plugins/vapoursynth/libavdenoise.so"
cmp .local/lib/frei0r-1/avdenoise.so "$BUILD/plugins/frei0r/avdenoise.so"
[[ ! -e .frei0r-1 ]]

HOME=$WORK make -C "$ROOT" install PREFIX="$prefix" SHADOW=1
[[ .local/bin/ffmpeg -ef .local/bin/ffmpeg-avdenoise ]]
[[ .frei0r-1/lib/avdenoise.so -ef .local/lib/frei0r-1/avdenoise.so ]]

rm .local/bin/ffmpeg
echo theirs >.local/bin/ffmpeg
expect_error 'is not ours' make -C "$ROOT" install PREFIX="$prefix" SHADOW=1

make -C "$ROOT" uninstall PREFIX="$prefix"
[[ $(find .local .frei0r-1 ! -type d) == .local/bin/ffmpeg && $(<.local/bin/ffmpeg) == theirs ]]
