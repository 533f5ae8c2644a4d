#!/usr/bin/env bash
# A 16-bit PNG is denoised in its own format, and comes out exactly at strength 0.
. "$(dirname "$0")/../lib.sh"

filter=avdenoise_vulkan=algo=nlm:radius=0:plain=1:strength

describe() {
    ffmpeg -v error -i "$1" -f framecrc -
    ffprobe -v error -show_entries stream=pix_fmt "$1"
}

ffmpeg -v error -filter_complex 'color=gray:s=192x112,format=gbrp,noise=alls=30,
    format=gbrp16,scale=96:56' -frames:v 1 -pix_fmt rgb48be noisy.png

ffmpeg -i noisy.png -vf $filter=0 same.png
diff <(describe noisy.png) <(describe same.png)

ffmpeg -i noisy.png -vf $filter=4 clean.png
describe clean.png | grep pix_fmt=rgb48be

spread() {
    ffmpeg -v error -i "$1" -vf format=yuv444p16,signalstats,metadata=print:file=- -f null - |
        awk -F= '/YLOW/ { low = $2 } /YHIGH/ { high = $2 } END { print high - low }'
}
(($(spread clean.png) * 2 < $(spread noisy.png)))
