#!/usr/bin/env bash
# Installs into PREFIX/lib/avdenoise, where nothing shadows the system's FFmpeg,
# and links the programs into PREFIX/bin. Usage: install.sh PREFIX [--shadow]
. "$(dirname "$0")/common.sh"

prefix=${1/#\~/$HOME}
links=({ffmpeg,ffprobe}-avdenoise)
[[ ${2:-} == --shadow ]] && links+=(ffmpeg ffprobe)

target() { echo "../lib/avdenoise/bin/${1%-avdenoise}"; }

if ! mkdir -p "$prefix"/{bin,lib} || [[ ! -w $prefix/bin || ! -w $prefix/lib ]]; then
    die "cannot write to $prefix: use sudo, or make install PREFIX=\$HOME/.local"
fi

for link in "${links[@]}"; do
    path=$prefix/bin/$link
    if [[ (-e $path || -L $path) && $(readlink "$path") != "$(target "$link")" ]]; then
        die "$path exists and is not ours: remove it, or choose another prefix"
    fi
done

"$SCRIPTS/package.sh" "$prefix/lib/avdenoise"
for link in "${links[@]}"; do
    ln -sf "$(target "$link")" "$prefix/bin/$link"
done
say "Linked into $prefix/bin: ${links[*]}"
