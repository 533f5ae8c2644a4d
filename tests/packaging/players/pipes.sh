#!/usr/bin/env bash
# The manual's pipes from VapourSynth and towards Av1an denoise, and keep times, tags and sound.
. "$(dirname "$0")/../lib.sh"

PATH=$PATH:$("$SCRIPTS/vapoursynth.sh")/bin

describe() {
    local probe=(ffprobe -v error -of default=nw=1 -select_streams v "$1" -show_entries)
    "${probe[@]}" packet=pts_time
    "${probe[@]}" stream=pix_fmt,color_range,color_space,color_transfer,color_primaries
    ffmpeg -v error -i "$1" -map 0:a -c copy -f md5 -
}

# expect_kept SOURCE: clean.mkv is that, denoised.
expect_kept() {
    describe "$1" | tee before | grep color_transfer=bt709
    describe clean.mkv | diff before -
    ffmpeg -v error -y -i clean.mkv -fps_mode passthrough untagged.y4m
    expect_denoised untagged.y4m
    rm clean.mkv
}

make_clips
ffmpeg -v error -i noisy.mkv -f lavfi -i sine=d=0.3 -c:v ffv1 -c:a flac \
    -vf setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv source.mkv

# VapourSynth reads no files by itself, so the script copies raw planes in.
ffmpeg -v error -i noisy.mkv -f rawvideo noisy.yuv
cat >script.vpy <<END
import vapoursynth as vs

def fill(n, f):
    frame = f.copy()
    with open("noisy.yuv", "rb") as file:
        file.seek(n * 128 * 96 * 3 // 2)
        for plane in range(3):
            file.readinto(frame[plane])
    return frame

blank = vs.core.std.BlankClip(width=128, height=96, format=vs.YUV420P8, length=$FRAMES, fpsnum=25)
blank.std.ModifyFrame(blank, fill).set_output()
END
bash -o pipefail -ec "$(recipe players.md VapourSynth)"
expect_kept source.mkv

mkdir uneven
ffmpeg -v error -i source.mkv -vf 'setpts=PTS+N*N' -fps_mode passthrough -enc_time_base:v demux \
    -c:v ffv1 -c:a copy uneven/noisy.mkv
env -C uneven bash -ec "$(recipe players.md Av1an)"
mv uneven/clean.mkv .
expect_kept uneven/noisy.mkv
