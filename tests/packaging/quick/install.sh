#!/usr/bin/env bash
# make install works, shadows nothing unless asked, and can be undone.
. "$(dirname "$0")/../lib.sh"

prefix=$WORK/prefix
make_clips

make -C "$ROOT" plugins install PREFIX=/prefix DESTDIR="$WORK"
expect_main_job "$prefix/bin/ffmpeg-avdenoise" "$prefix"
expect_command "$prefix/bin/avdenoise"
cmp "$prefix/share/man/man1/avdenoise.1" "$ROOT/command/avdenoise.1"
"$prefix/bin/ffprobe-avdenoise" clean.mkv
[[ $(cd prefix && echo ./*/*) == \
   "$(echo ./bin/{,ffmpeg-,ffprobe-}avdenoise ./lib/{avdenoise,vapoursynth} ./share/man)" ]]
cmp prefix/lib/vapoursynth/libavdenoise.so "$BUILD/plugins/vapoursynth/libavdenoise.so"

make -C "$ROOT" install PREFIX="$prefix" SHADOW=1
[[ prefix/bin/ffmpeg -ef prefix/bin/ffmpeg-avdenoise ]]

rm prefix/bin/ffmpeg
echo theirs >prefix/bin/ffmpeg
expect_error 'is not ours' make -C "$ROOT" install PREFIX="$prefix" SHADOW=1

make -C "$ROOT" uninstall PREFIX="$prefix"
[[ $(find prefix ! -type d) == prefix/bin/ffmpeg && $(<prefix/bin/ffmpeg) == theirs ]]
