#!/usr/bin/env bash
# Cross-builds avdenoise.exe, ffmpeg.exe and ffprobe.exe, which need only Windows and a GPU driver,
# and packs them into a zip. Usage: build.sh [FFMPEG CONFIGURE FLAG...]
. "$(dirname "$0")/common.sh"

need_mingw "$MINGW_CC"
need_mingw "$MINGW_CXX"
[[ $ROOT$BUILD != *[[:space:]]* ]] || die "FFmpeg cannot be built under a path with spaces: $BUILD"
mkdir -p "$WINDOWS"
"$SCRIPTS/require.sh" vulkan shaderc ffnvcodec nasm cmake meson ninja zip

for library in zlib dav1d shaderc; do
    "$SCRIPTS/windows/library.sh" $library
done
link_headers "$SYSROOT/include" vulkan vulkan vk_video spirv
link_headers "$SYSROOT/include" ffnvcodec ffnvcodec
printf 'Name: ffnvcodec\nDescription: NVIDIA codec headers\nVersion: %s\n' \
    "$(pkg-config --modversion ffnvcodec)" >"$SYSROOT/lib/pkgconfig/ffnvcodec.pc"

# Those who unpack the zip cannot add a component, so it has all that FFmpeg has by itself.
configure_ffmpeg "$WINDOWS" --disable-{autodetect,doc,debug,ffplay} \
    --enable-{vulkan,libshaderc,libdav1d,zlib,d3d11va,mediafoundation} \
    --enable-{ffnvcodec,cuda,cuvid,nvdec,nvenc} \
    "--cxx=$MINGW_CXX" --pkg-config=pkg-config --pkg-config-flags=--static \
    "--glslc=$(tool glslc)" "--x86asmexe=$(tool nasm)" \
    "--extra-cflags=-I$SYSROOT/include" "--extra-ldflags=-L$SYSROOT/lib -static" "$@"

TREE=$WINDOWS/ffmpeg
grep -q '^CONFIG_AVDENOISE_VULKAN_FILTER=yes' "$TREE/ffbuild/config.mak" ||
    die "FFmpeg's configure left the filter out; $TREE/ffbuild/config.log has the details"
make -s -C "$TREE" "${JOBS[@]}" {ffmpeg,ffprobe}.exe
make -s -C "$ROOT" "${JOBS[@]}" -f command/command.mk BUILD="$WINDOWS"
install -D -t "$WINDOWS/bin" "$TREE"/{avdenoise,ffmpeg,ffprobe}.exe

name=avdenoise-vulkan-$(<"$ROOT/VERSION")-windows-x86_64
package=$WINDOWS/$name
rm -rf "$package" "$package.zip"
mkdir "$package"
cp -r "$WINDOWS/bin" "$SYSROOT/licenses" "$package"
cp "$ROOT"/docs/{running,chunks}.md "$package"

# The compiler's own libraries are linked in too.
mapfile -t foreign < <(compiled_headers "$SYSROOT/include"
    for library in stdc++ gcc mingwex winpthread; do
        "$MINGW_CXX" -print-file-name=lib$library.a
    done)
BUILD=$WINDOWS "$SCRIPTS/notices.sh" "$package" "${foreign[@]}"

(cd "$WINDOWS" && "$(tool zip)" --quiet --recurse-paths --move "$name.zip" "$name")
say "Packed $package.zip"
