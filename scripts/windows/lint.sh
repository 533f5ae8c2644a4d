#!/usr/bin/env bash
# Compiles the C of the filter and of avdenoise for Windows, with warnings as errors. Nothing is
# linked, so none of the libraries has to be built.
. "$(dirname "$0")/common.sh"

need_mingw "$MINGW_CC"
dir=$WINDOWS/lint

link_headers "$dir/include" vulkan vulkan vk_video
link_headers "$dir/include" shaderc shaderc
configure_ffmpeg "$dir" --disable-{everything,autodetect,asm,debug} --enable-vulkan \
    "--extra-cflags=-I$dir/include"

cd "$ROOT"
mapfile -t targets < <(find libavfilter command -name '*.c' -printf 'warnings/%p\n')
make --no-print-directory --keep-going "${JOBS[@]}" -f scripts/lint.mk BUILD="$dir" "${targets[@]}"
