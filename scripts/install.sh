#!/usr/bin/env bash
# Installs into PREFIX/lib/avdenoise, where nothing shadows the system's FFmpeg,
# and links the programs, the plugin and the man page into PREFIX.
# Usage: install.sh PREFIX [--shadow]
. "$(dirname "$0")/common.sh"

prefix=${1/#\~/$HOME}
links=(bin/avdenoise bin/{ffmpeg,ffprobe}-avdenoise share/man/man1/avdenoise.1)
[[ ${2:-} == --shadow ]] && links+=(bin/{ffmpeg,ffprobe})
plugin=$BUILD/plugins/vapoursynth/libavdenoise.so
[[ -f $plugin ]] && links+=(lib/vapoursynth/libavdenoise.so)

# Links are relative, so that they hold wherever DESTDIR is unpacked.
target() {
    echo "$(realpath --relative-to="$prefix/${1%/*}" "$prefix")/lib/avdenoise/${1%-avdenoise}"
}

folders=("${links[@]%/*}" lib)
if ! mkdir -p "${folders[@]/#/"$prefix"/}" || [[ ! -w $prefix/bin || ! -w $prefix/lib ]]; then
    die "cannot write to $prefix: use sudo, or make install PREFIX=\$HOME/.local"
fi

for link in "${links[@]}"; do
    path=$prefix/$link
    if [[ (-e $path || -L $path) && $(readlink "$path") != "$(target "$link")" ]]; then
        die "$path exists and is not ours: remove it, or choose another prefix"
    fi
done

"$SCRIPTS/package.sh" "$prefix/lib/avdenoise"
if [[ -f $plugin ]]; then
    install -D -t "$prefix/lib/avdenoise/lib/vapoursynth" "$plugin"
    cp -r "$BUILD"/plugins/{NOTICES.txt,licenses} "$prefix/lib/avdenoise/lib/vapoursynth"
fi
for link in "${links[@]}"; do
    ln -sf "$(target "$link")" "$prefix/$link"
done
say "Linked into $prefix: ${links[*]}"
