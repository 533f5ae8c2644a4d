#!/usr/bin/env bash
# Cross-builds each plugin as one DLL, and packs them into a zip and VapourSynth's into a wheel.
. "$(dirname "$0")/common.sh"

need_tools zip

# An FFmpeg of their own keeps the other filters out of them, and with those the GPL.
dir=$WINDOWS/engine
configure_filter "$dir" --disable-{everything,programs,avcodec,avdevice,avformat,swresample} \
    --enable-filter=avdenoise_vulkan
make -s -C "$dir/ffmpeg" "${JOBS[@]}" lib{avfilter/libavfilter,swscale/libswscale,avutil/libavutil}.a

api=$("$SCRIPTS/vapoursynth.sh")/include/vapoursynth
make -s -C "$ROOT" "${JOBS[@]}" -f scripts/windows/plugins.mk BUILD="$dir" HEADERS="$api"

package=$WINDOWS/avdenoise-vulkan-$(<"$ROOT/VERSION")-plugins-windows-x86_64
rm -rf "$package" "$WINDOWS"/*.whl
cp -r "$dir/plugins" "$package"
write_notices "$package" "$dir"
python3 -B "$ROOT/tools/make_wheel.py" "$package/vapoursynth/avdenoise.dll" "$package" "$WINDOWS"
zip_folder "$package"
