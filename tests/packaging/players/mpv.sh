#!/usr/bin/env bash
# mpv, built against an installation, shows the right picture, denoised, after every action of
# mpv.lua. Its settings are those of the manual.
. "$(dirname "$0")/../lib.sh"

source=$(cd "$ROOT" && realpath -m "${MPV_SOURCE:-.}")
[[ -f $source/player/main.c ]] || die "set MPV_SOURCE to the folder of mpv's source"

"$SCRIPTS/require.sh" libplacebo meson ninja
"$SCRIPTS/package.sh" "$BUILD/tests/mpv-libraries"
if [[ ! -f $BUILD/tests/mpv/build.ninja ]]; then
    PKG_CONFIG_PATH=$BUILD/tests/mpv-libraries/lib/pkgconfig:$PKG_CONFIG_PATH \
        meson setup "$BUILD/tests/mpv" "$source" --buildtype=plain --auto-features=disabled \
        -Dlua=enabled -Dgl=disabled -Dlibmpv=false
fi
meson compile -C "$BUILD/tests/mpv" --jobs "$(nproc)"

FRAMES=16
make_clips
for clip in original noisy; do
    ffmpeg -v error -i $clip.mkv -vf hflip,crop=96:64 -c:v ffv1 $clip-next.mkv
done

# play FOLDER CLIP FILTERS-LINE
play() {
    mkdir "$1"
    echo "$3" >"$1/mpv.conf"
    recipe players.md input.conf >"$1/input.conf"
    env -C "$1" timeout -s KILL 1800 "$BUILD/tests/mpv/mpv" --config-dir=. --vo=null --ao=null \
        --pause --keep-open=always --framedrop=no --screenshot-high-bit-depth=no \
        --script="$ROOT/tests/packaging/players/mpv.lua" "../$2.mkv" "../$2-next.mkv"
}
play original original 'vf=@denoise:lavfi=[null]'
play noisy    noisy    'vf=@denoise:lavfi=[null]'
play clean    noisy    "$(recipe players.md mpv.conf)"

shot_psnr() {
    ffmpeg -i "$1/$2.png" -i "original/$2.png" -lavfi psnr -f null - 2>&1 |
        sed -n 's/.*PSNR.* average:\([0-9.]*\).*/\1/p'
}

# The filter is off in the fourth picture.
cmp {noisy,clean}/4.png
for shot in 1 2 3 5 6 7; do
    before=$(shot_psnr noisy $shot) after=$(shot_psnr clean $shot)
    say "Picture $shot went from $before dB to $after dB"
    awk "BEGIN { exit !($after > $before + 3) }"
done
