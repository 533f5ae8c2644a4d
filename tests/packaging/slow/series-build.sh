#!/usr/bin/env bash
# FFmpeg with the series applied builds with only our filter, and without what that needs.
. "$(dirname "$0")/../lib.sh"

make_clips
apply_series

minimal=(--disable-{everything,autodetect,asm,debug,avdevice,swscale,swresample,ffprobe})
build() {
    mkdir "$1"
    (cd "$1" && ../ffmpeg/configure "${minimal[@]}" "${@:2}" && make -j"$(nproc)" ffmpeg)
}

build only --enable-{vulkan,libshaderc,filter=avdenoise_vulkan,protocol=file} \
    --enable-{muxer,demuxer}=yuv4mpegpipe --enable-{decoder=rawvideo,encoder=wrapped_avframe} \
    --extra-cflags="-I$TOOLCHAIN/include" --extra-ldflags="-Wl,-rpath,$TOOLCHAIN/lib"
ffmpeg -v error -i noisy.mkv noisy.y4m
only/ffmpeg -i noisy.y4m -vf avdenoise_vulkan clean.y4m
expect_denoised clean.y4m

# FFmpeg's own checks of licence headers and include guards, which see only what git tracks,
# and its manual.
git -C ffmpeg add --force .
make -C only fate-source doc/ffmpeg-filters.pod
grep avdenoise_vulkan only/doc/ffmpeg-filters.pod

build without --enable-filter=avdenoise_vulkan
without/ffmpeg -h filter=avdenoise_vulkan 2>&1 | grep 'Unknown filter'

mkdir no-shaderc
(cd no-shaderc && ../ffmpeg/configure "${minimal[@]}" --enable-{vulkan,filter=avdenoise_vulkan})
grep '^CONFIG_VULKAN=yes' no-shaderc/ffbuild/config.mak
grep '^!CONFIG_AVDENOISE_VULKAN_FILTER=yes' no-shaderc/ffbuild/config.mak
