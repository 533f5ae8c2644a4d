#!/usr/bin/env bash
# Denoises a generated clip, and says how much closer to the original it has come.
# Usage: demo.sh OUT [AVDENOISE OPTION...]
. "$(dirname "$0")/common.sh"

original=$BUILD/demo/original.mkv noisy=$BUILD/demo/noisy.mkv

psnr() {
    ffmpeg -nostdin -i "file:$1" -i "$original" -lavfi psnr -f null - 2>&1 |
        sed -n 's/.*PSNR y:\([0-9]*\...\).*/\1 dB/p'
}

mkdir -p "$BUILD/demo"
ffmpeg -v error -nostdin -y -filter_complex \
    'testsrc2=s=480x272:r=24:d=1,split[original],noise=alls=16:allf=t[noisy]' \
    -map '[original]' -c:v ffv1 "$original" -map '[noisy]' -c:v ffv1 "$noisy"

avdenoise "${@:2}" -- "$noisy" "$1"
say "PSNR-Y against the original: $(psnr "$noisy") with noise, $(psnr "$1") denoised"
