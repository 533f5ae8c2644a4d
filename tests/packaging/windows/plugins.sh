#!/usr/bin/env bash
# Each plugin is one DLL that exports only its entry points, and denoises under Wine on lavapipe.
# The hosts are small ones of ours.
. "$(dirname "$0")/../wine.sh"

# exports DLL
exports() {
    x86_64-w64-mingw32-objdump -p "$1" | sed -n '/Name Pointer\] Table/,/^$/s/.*[0-9]\] //p' | xargs
}

without_gpu() { VK_DRIVER_FILES=/dev/null VK_ICD_FILENAMES=/dev/null "$@"; }

# build_host NAME FLAG...
build_host() {
    x86_64-w64-mingw32-gcc -Wall -Werror -o "$1.exe" "$ROOT/tests/packaging/windows/$1.c" "${@:2}"
}

unpack plugins-windows plugins
expect_notices plugins glslang mingw-w64
grep 'licence: LGPL' plugins/NOTICES.txt
expect_no_libraries plugins/*/avdenoise.dll
make_clips

plugin=plugins/vapoursynth/avdenoise.dll
same 'the exports' "$(exports $plugin)" VapourSynthPluginInit2
python3 -m zipfile --extract "$BUILD"/windows/*-py3-none-win_amd64.whl wheel
cmp $plugin wheel/vapoursynth/plugins/avdenoise.dll

build_host vapoursynth -isystem "$("$SCRIPTS/vapoursynth.sh")/include/vapoursynth"
ff -i noisy.mkv noisy.yuv
wine vapoursynth.exe $plugin noisy.yuv clean.yuv
ff -s 128x96 -i clean.yuv -c:v ffv1 windows.mkv
ff -i noisy.mkv -vf avdenoise_vulkan -c:v ffv1 linux.mkv
expect_like_linux windows.mkv linux.mkv
without_gpu expect_error 'Cannot open a Vulkan 1.3 device' \
    wine vapoursynth.exe $plugin noisy.yuv none.yuv

plugin=plugins/frei0r/avdenoise.dll
same 'the exports' "$(exports $plugin)" "$(echo f0r_{construct,deinit,destruct} \
    f0r_get_{param_info,param_value,plugin_info} f0r_{init,set_param_value,update})"

build_host frei0r -I "$ROOT"
raw=(-f rawvideo -pix_fmt rgba -s 128x96)
ff -i noisy.mkv "${raw[@]}" noisy.rgba
wine frei0r.exe $plugin noisy.rgba clean.rgba
ff "${raw[@]}" -i clean.rgba -pix_fmt yuv420p -c:v ffv1 windows.mkv
ff "${raw[@]}" -i noisy.rgba -vf avdenoise_vulkan=delay=0,format=rgba -pix_fmt yuv420p -c:v ffv1 linux.mkv
expect_like_linux windows.mkv linux.mkv
without_gpu wine frei0r.exe $plugin noisy.rgba copy.rgba 2>log
said 'The video passes unchanged'
cmp noisy.rgba copy.rgba
