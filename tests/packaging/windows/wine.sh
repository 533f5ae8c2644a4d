#!/usr/bin/env bash
# The zip's ffmpeg.exe, under Wine on lavapipe, needs no DLL but Windows's own, passes FATE, agrees
# with the Linux build, and writes grain tables under any name.
. "$(dirname "$0")/../wine.sh"

unpack windows unpacked
expect_notices unpacked shaderc glslang vulkan dav1d opus x264 x265 svt-av1 zlib mingw-w64
grep 'licence: GPL version 2 or later' unpacked/NOTICES.txt
expect_no_libraries unpacked/bin/{avdenoise,ffmpeg,ffprobe}.exe

exe() { wine unpacked/bin/ffmpeg.exe -nostdin -y "$@"; }

make -C "$BUILD/windows/ffmpeg" TARGET_EXEC=wine fate-filter-avdenoise-vulkan | tee fate.log
grep -q '^TEST' fate.log

make_clips
ffmpeg -i noisy.mkv -vf avdenoise_vulkan=grain_table=linux.tbl -c:v ffv1 linux.mkv
exe -i noisy.mkv -vf avdenoise_vulkan -c:v ffv1 windows.mkv
expect_like_linux windows.mkv linux.mkv

# No byte is changed on the way through a pipe, such as the one to an encoder's own program.
exe -i - -vf avdenoise_vulkan -f yuv4mpegpipe - <noisy.mkv | cat >piped.y4m
[[ $(psnr piped.y4m) == "$(psnr windows.mkv)" ]]

# A table replaces an old one, by a path with a drive and a name that no single code page holds.
mkdir tables
table=tables/körnung-粒子.tbl
echo filmgrn1 >$table
exe -i noisy.mkv -vf "avdenoise_vulkan=grain_table='Z\\:$WORK/$table'" -f null -
cmp linux.tbl $table

# Another kind of file is found under such a name too, and stays.
echo precious >$table
expect_error 'is not a grain table' \
    exe -i noisy.mkv -vf avdenoise_vulkan=grain_table=$table -f null -
[[ $(<$table) == precious && $(echo tables/*) == "$table" ]]
