#!/usr/bin/env bash
# Cross-builds avdenoise.exe, ffmpeg.exe and ffprobe.exe, which need only Windows and a GPU driver,
# and packs them into a zip. Usage: build.sh [FFMPEG CONFIGURE FLAG...]
. "$(dirname "$0")/common.sh"

need_tools ffnvcodec meson ninja zip
for library in "${LIBRARIES[@]}"; do
    "$SCRIPTS/windows/library.sh" "$library"
done
link_headers "$SYSROOT/include" ffnvcodec ffnvcodec
describe ffnvcodec "$(pkg-config --modversion ffnvcodec)"

# Those who unpack the zip cannot add a component, so it has all that FFmpeg has by itself.
configure_filter "$WINDOWS" --enable-{gpl,zlib,lib{dav1d,opus,x264,x265,svtav1}} \
    --enable-{d3d11va,mediafoundation,ffnvcodec,cuda,cuvid,nvdec,nvenc} "$@"

make -s -C "$WINDOWS/ffmpeg" "${JOBS[@]}" {ffmpeg,ffprobe}.exe
make -s -C "$ROOT" "${JOBS[@]}" -f command/command.mk BUILD="$WINDOWS"
install -D -s --strip-program=$HOST-strip -t "$WINDOWS/bin" \
    "$WINDOWS"/ffmpeg/{avdenoise,ffmpeg,ffprobe}.exe

package=$WINDOWS/avdenoise-vulkan-$(<"$ROOT/VERSION")-windows-x86_64
rm -rf "$package"
mkdir "$package"
cp -r "$WINDOWS/bin" "$SYSROOT/licenses" "$package"
cp "$ROOT"/docs/{running,chunks,windows}.md "$package"
write_notices "$package" "$WINDOWS"
zip_folder "$package"
