#!/usr/bin/env bash
# Writes a folder with avdenoise, ffmpeg, ffprobe, their libraries and their licence
# notices that runs from anywhere. Usage: bundle.sh DIR [OTHER PROGRAM...]
. "$(dirname "$0")/common.sh"

dir=$1
"$SCRIPTS/require.sh" patchelf
patchelf=$(tool patchelf)

rm -rf "$dir"
mkdir -p "$dir"/{bin,lib}
install "$TREE"/{avdenoise,ffmpeg,ffprobe} "${@:2}" "$dir/bin"
install -D -m 644 -t "$dir/share/man/man1" "$ROOT/command/avdenoise.1"

# The C and C++ runtimes stay the host's: its Vulkan driver is loaded into the
# same process and may need newer ones than ours.
runtime='^lib(c|m|dl|rt|pthread|mvec|stdc\+\+|gcc_s)\.so'
declare -A libraries
while read -r name arrow path _; do
    [[ $arrow != '=>' || $name =~ $runtime ]] || libraries[$name]=$path
done < <(ldd "$TREE/ffmpeg" "${@:2}")

# FFmpeg opens the Vulkan loader at run time, so ldd need not list it.
libraries[libvulkan.so.1]=$(pkg-config --variable=libdir vulkan)/libvulkan.so.1

foreign=()
for name in "${!libraries[@]}"; do
    install -s "${libraries[$name]}" "$dir/lib/$name"
    [[ ${libraries[$name]} == "$TREE"/* ]] || foreign+=("${libraries[$name]}")
done

# shellcheck disable=SC2016
"$patchelf" --set-rpath '$ORIGIN/../lib' "$dir"/{bin,lib}/*

cp "$TREE"/{LICENSE.md,COPYING.LGPLv2.1} "$dir"
if grep -q '^CONFIG_GPL=yes' "$TREE/ffbuild/config.mak"; then
    cp "$TREE/COPYING.GPLv2" "$dir"
fi
mapfile -t headers < <(compiled_headers "$TOOLCHAIN/include" /usr/local/include /usr/include)
"$SCRIPTS/notices.sh" "$dir" "${foreign[@]}" "${headers[@]}"

"$dir/bin/ffmpeg" -version >/dev/null || die "the bundle does not start with this system's C++ runtime"
say "Wrote $dir ($(du -sm --apparent-size "$dir" | cut -f1) MB)"
