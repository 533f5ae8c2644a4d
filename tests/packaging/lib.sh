# shellcheck shell=bash
# What the packaging tests share. Each runs in an empty folder outside the checkout.

. "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

set -E
trap 'say "failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND"' ERR

# The variables of the make that started us are not for the ones we start.
unset MAKEFLAGS MAKELEVEL MFLAGS IN OUT OPTS ENCODE DESTDIR SHADOW
export GIT_{AUTHOR,COMMITTER}_NAME=Test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org

WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
cd "$WORK" || exit

FRAMES=6

# Writes original.mkv and noisy.mkv.
make_clips() {
    ffmpeg -v error -filter_complex \
        "testsrc2=s=128x96,trim=end_frame=$FRAMES,split[original],noise=alls=16:allf=t[noisy]" \
        -map '[original]' -c:v ffv1 original.mkv -map '[noisy]' -c:v ffv1 noisy.mkv
}

psnr() {
    ffmpeg -i "$1" -i original.mkv -lavfi '[0]setpts=N/TB[a];[1]setpts=N/TB[b];[a][b]psnr' \
        -f null - 2>&1 | sed -n 's/.*PSNR y:\([0-9.]*\).*/\1/p'
}

# expect_denoised FILE: it has every frame, and is 3 dB closer to the original than the input.
expect_denoised() {
    local before after frames
    before=$(psnr noisy.mkv)
    after=$(psnr "$1")
    frames=$(ffprobe -v error -select_streams v -count_packets -show_entries stream=nb_read_packets \
                     -of default=nk=1:nw=1 "$1")
    ((frames == FRAMES)) || die "$1 has $frames frames, not $FRAMES"
    awk "BEGIN { exit !($after > $before + 3) }" || die "$1 went from $before dB to $after dB"
}

# expect_main_job FFMPEG FOLDER: it denoises, with the libraries that lie in FOLDER.
expect_main_job() {
    if ldd "$1" | grep -F "$BUILD/"; then
        die "$1 still needs the build folder"
    fi
    LD_DEBUG=files LD_DEBUG_OUTPUT=$WORK/loaded "$1" -y -init_hw_device vulkan -i noisy.mkv \
        -vf hwupload,avdenoise_vulkan,hwdownload,format=yuv420p -c:v ffv1 clean.mkv
    expect_denoised clean.mkv
    for library in libavfilter libshaderc libvulkan; do
        grep -q "calling init: $2/.*/$library" loaded.* || die "$library did not come from $2"
    done
    rm loaded.*
}

# expect_command AVDENOISE: it does the whole job with the ffmpeg beside it, whatever is on PATH.
expect_command() {
    if ldd "$1" | grep -F "$BUILD/"; then
        die "$1 still needs the build folder"
    fi
    PATH=/nowhere "$1" noisy.mkv whole.mkv
    expect_denoised whole.mkv
}

# expect_notices FOLDER NAME...: nothing in it lacks notices, and these projects have theirs.
expect_notices() {
    local name
    if grep -A 20 'No notices' "$1/NOTICES.txt"; then
        die "$1 lacks notices"
    fi
    for name in ffmpeg avdenoise-vulkan "${@:2}"; do
        grep -i "^    .*$name" "$1/NOTICES.txt" || die "$1/NOTICES.txt does not list $name"
        grep -rqiE 'copyright|licen[cs]e' "$1"/licenses/*"$name"* || die "$1 has no text for $name"
    done
}

# Prints what a program of the system must load first, to use a driver from the private toolchain.
driver_libraries() {
    local library
    for library in "$TOOLCHAIN"/lib/{libvulkan.so.1,libstdc++.so.6,libxcb-dri3.so.0}; do
        [[ ! -f $library ]] || printf '%s ' "$library"
    done
}

# expect_error TEXT COMMAND...: it fails, and says TEXT.
expect_error() {
    if "${@:2}" >error.log 2>&1; then
        die "this should have failed: ${*:2}"
    fi
    grep -F -- "$1" error.log || die "no '$1' in: $(<error.log)"
}

# Writes the configured FFmpeg into ffmpeg/, with our series applied. git tracks only what changes.
apply_series() {
    local origin
    origin=$(<"$TREE/.source")
    "$SCRIPTS/series.sh" series
    "$SCRIPTS/unpack-ffmpeg.sh" "${origin% *}" ffmpeg
    git -C ffmpeg init --quiet
    git -C ffmpeg config gc.auto 0
    sed -n 's|^--- a/||p' series/*.patch | while read -r file; do
        [[ ! -f ffmpeg/$file ]] || git -C ffmpeg add "$file"
    done
    git -C ffmpeg commit --quiet --message pristine
    git -C ffmpeg am --whitespace=error "$WORK"/series/*.patch
}

# fresh COMMAND...: runs it with nothing of this checkout's build in its environment.
fresh() {
    local path
    path=$(tr : '\n' <<<"$PATH" | grep -vF "$BUILD/" | paste -sd:)
    env -u BUILD -u PKG_CONFIG_PATH -u VK_DRIVER_FILES -u VK_ADD_LAYER_PATH PATH="$path" "$@"
}

# recipe PAGE HEADING: prints the first block of code under that heading of a page of the manual.
recipe() {
    awk -v heading="$2" '/^#+ / && !inside { under = substr($0, index($0, " ") + 1) == heading }
                         /^```/            { if (inside) exit; inside = under; next }
                         inside' "$ROOT/docs/$1" | grep . || die "docs/$1 has no recipe for: $2"
}
