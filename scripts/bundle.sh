#!/usr/bin/env bash
# Writes a folder with ffmpeg, ffprobe and their libraries that runs from
# anywhere. Usage: bundle.sh DIR [OTHER PROGRAM...]
. "$(dirname "$0")/common.sh"

dir=$1
"$SCRIPTS/require.sh" patchelf
patchelf=$(tool patchelf)

rm -rf "$dir"
mkdir -p "$dir"/{bin,lib}
install "$TREE"/{ffmpeg,ffprobe} "${@:2}" "$dir/bin"

# The C and C++ runtimes stay the host's: its Vulkan driver is loaded into the
# same process and may need newer ones than ours.
runtime='^lib(c|m|dl|rt|pthread|mvec|stdc\+\+|gcc_s)\.so'
ldd "$TREE/ffmpeg" "${@:2}" | while read -r name arrow path _; do
    [[ $arrow == '=>' && ! $name =~ $runtime ]] || continue
    install -s "$path" "$dir/lib/$name"
done

# FFmpeg opens the Vulkan loader at run time, so ldd does not list it.
install -s "$(pkg-config --variable=libdir vulkan)/libvulkan.so.1" "$dir/lib"

# shellcheck disable=SC2016
"$patchelf" --set-rpath '$ORIGIN/../lib' "$dir"/{bin,lib}/*

cp "$TREE"/{LICENSE.md,COPYING.LGPLv2.1} "$dir"
if grep -q '^CONFIG_GPL=yes' "$TREE/ffbuild/config.mak"; then
    cp "$TREE/COPYING.GPLv2" "$dir"
fi
say "Wrote $dir ($(du -sm --apparent-size "$dir" | cut -f1) MB)"
