#!/usr/bin/env bash
# Installs into PREFIX/lib/avdenoise, where nothing shadows the system's FFmpeg,
# and links the programs, the plugins and the man page into PREFIX.
# Usage: install.sh PREFIX [--shadow]
. "$(dirname "$0")/common.sh"

prefix=${1/#\~/$HOME}
links=(bin/avdenoise bin/{ffmpeg,ffprobe}-avdenoise share/man/man1/avdenoise.1)
[[ ${2:-} == --shadow ]] && links+=(bin/{ffmpeg,ffprobe})
plugins=$BUILD/plugins
if [[ -d $plugins ]]; then
    links+=(lib/vapoursynth/libavdenoise.so lib/frei0r-1/avdenoise.so)

    # frei0r's hosts look in /usr and /usr/local, but have a folder of their own in the home.
    [[ ${prefix%/} == "$HOME/.local" ]] && links+=(../.frei0r-1/lib/avdenoise.so)
fi

# Links are relative, so that they hold wherever DESTDIR is unpacked.
target() {
    local file=${1/..\/.frei0r-1\/lib/lib/frei0r-1}
    echo "$(realpath --relative-to="$prefix/${1%/*}" "$prefix")/lib/avdenoise/${file%-avdenoise}"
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
if [[ -d $plugins ]]; then
    for folder in vapoursynth frei0r-1; do
        install -D -t "$prefix/lib/avdenoise/lib/$folder" "$plugins/${folder%-1}"/*.so
        cp -r "$plugins"/{NOTICES.txt,licenses} "$prefix/lib/avdenoise/lib/$folder"
    done
fi
for link in "${links[@]}"; do
    ln -sf "$(target "$link")" "$prefix/$link"
done
say "Linked into $prefix: ${links[*]}"
