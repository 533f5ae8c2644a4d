#!/usr/bin/env bash
# Runs ffmpeg with the filter on one of AMD's or Intel's drivers, under the validation layer that
# tests.mk turns on. No shader runs, so this finds misuse of Vulkan, kernels that do not compile
# and crashes, but says nothing of the pixels.
# Usage: drivers.sh CHIP PRESET, with CHIP as for scripts/on-chip.sh
. "$(dirname "$0")/../scripts/common.sh"

chip=$1 preset=$2
out=$BUILD/tests/drivers/$chip
log=$out/log
mkdir -p "$out"

# fail MESSAGE [TEXT]: shows the log where it first has the text, or else its end.
fail() {
    if (($# > 1)); then
        grep -F -m1 -A3 "$2" "$log" >&2
    else
        tail -n 5 "$log" >&2
    fi
    die "$chip: $1; the whole log is $log"
}

# transcode FRAMES FORMAT FILTER [OUTPUT OPTION...]: of a clip of 20 frames, so many come out.
# Freed memory is overwritten, so that a use of it crashes. With $software, our filter moves the frames.
transcode() {
    local status=0 frames chain=hwupload,$3,hwdownload,format=$2
    [[ $3 == null || ! ${software-} ]] || chain=$3
    MALLOC_PERTURB_=165 VK_LOADER_DEBUG=layer timeout -s KILL 900 "$SCRIPTS/on-chip.sh" "$chip" \
        ffmpeg -nostdin -y -v verbose -init_hw_device vulkan -f lavfi \
        -i "testsrc2=s=128x96:r=25:d=0.8,format=$2" -vf "$chain" \
        "${@:4}" -f framecrc "$out/frames" >"$log" 2>&1 || status=$?
    ((status == 0)) || fail "${*:2} ended with status $status"

    grep -qi "selected: .*(\(RADV \)\?${chip#*-}" "$log" || fail "another device was used"
    grep -q 'Insert instance layer "VK_LAYER_KHRONOS_validation"' "$log" ||
        fail "the validation layer was not loaded"
    frames=$(grep -cv '^#' "$out/frames" || true)
    ((frames == $1)) || fail "${*:2} gave $frames frames, not $1"
}

complaints() {
    sed -En 's/.*Validation (Error|Warning): \[ ([^ ]*) \].*/\2/p' "$log" | sort -u
}

# check FRAMES FORMAT OPTIONS [OUTPUT OPTION...]: the layer complains of nothing that it does not
# also complain of without the filter, as it does of FFmpeg's multi-planar images on Intel.
check() {
    local stock ours
    transcode 20 "$2" null
    stock=$(complaints)
    transcode "$1" "$2" "avdenoise_vulkan=$3" "${@:4}"
    ours=$(comm -13 <(echo "$stock") <(complaints))
    [[ ! $ours ]] || fail "${*:2} draws ${ours//$'\n'/ and }" "${ours%%$'\n'*}"
}

check 20 yuv420p "preset=$preset:prefilter=nlm"
check 3  yuv420p "preset=$preset:prefilter=nlm" -t 0.12
check 20 yuv420p dirt=1:flicker=1:temporal=1

# Other formats differ in the kernels at the two ends, so the cheapest will do between them.
cheapest=preset=veryfast:algo=nlm:radius=0:search=1:patch=1
for format in nv12 p010le rgba; do
    check 20 $format $cheapest
done
for format in gbrp yuva420p; do
    software=1 check 20 $format $cheapest
done
echo "PASS drivers/$chip ($SECONDS s)"
