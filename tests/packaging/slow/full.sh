#!/usr/bin/env bash
# The full build packages, has its encoders, and runs the recipes of docs/delivery.md.
. "$(dirname "$0")/../lib.sh"

make_clips

if ! grep -qx -- --full "$BUILD/configure.args"; then
    fresh BUILD="$WORK/build" "$ROOT/configure" --full 2>&1 | tee configure.log
    grep 'License: GPL version 2 or later' configure.log
    BUILD=$WORK/build
fi
make -C "$ROOT" bundle install PREFIX="$WORK/prefix" SHADOW=1

cp -r "$BUILD/bundle" moved
expect_main_job moved/bin/ffmpeg "$WORK/moved"
expect_notices moved x264 x265 svt aom opus placebo libva libdrm nv
grep 'licence: GPL version 2 or later' moved/NOTICES.txt
PATH=$WORK/prefix/bin:$PATH

probe() { ffprobe -v error -of default=nw=1 "$@"; }

# expect_denoised_as_shot INPUT-FLAG...: the same check, whatever the format, rotation and tags.
expect_denoised_as_shot() {
    ffmpeg -v error -y -noautorotate "$@" -fps_mode passthrough -pix_fmt yuv420p plain.y4m
    expect_denoised plain.y4m
}

for encoder in libx264 libx265 libsvtav1 libaom-av1 prores_ks; do
    ffmpeg -v error -i original.mkv -f lavfi -i sine -t 1 -c:v $encoder -c:a libopus $encoder.mkv
    awk "BEGIN { exit !($(psnr $encoder.mkv) > 28) }" || die "$encoder wrote another picture"
done

# These need hardware to run.
ffmpeg -encoders >encoders
for encoder in {h264,hevc,av1}_{vulkan,nvenc,vaapi}; do
    grep -w "$encoder" encoders
done
[[ $(ffmpeg -hwaccels | grep -cxE 'cuda|vaapi|vulkan') == 3 ]]

# On lavapipe, libplacebo writes wrong pixels into an image that has several planes.
ffmpeg -init_hw_device vulkan:0,disable_multiplane=1 -i noisy.mkv -c:v ffv1 \
    -vf hwupload,avdenoise_vulkan,libplacebo=format=yuv420p,hwdownload,format=yuv420p placebo.mkv
expect_denoised placebo.mkv

# expect_fitted INPUT OUTPUT VALUES: the default encoders take it, and the sound is copied if it can be.
expect_fitted() {
    local found
    avdenoise -o algo=nlm:radius=0 "$1" "$2"
    found=$(probe -show_entries stream=codec_name,width,height,channel_layout "$2" |
            cut -d= -f2 | awk '!seen[$0]++' | xargs)
    [[ $found == "$3" ]] || die "$2 has $found, not $3"
}
ffmpeg -v error -i noisy.mkv -s 127x95 -c:v ffv1 odd.mkv
ffmpeg -v error -i noisy.mkv -vf crop=128:94,format=yuv422p,setfield=bff -c:v ffv1 tape.mkv
ffmpeg -v error -i noisy.mkv -pix_fmt yuv420p10 -c:v ffv1 deep.mkv
ffmpeg -v error -i noisy.mkv -f lavfi -i 'anullsrc=cl=5.1(side):d=0.24' -c:v copy -c:a ac3 disc.mkv
expect_fitted odd.mkv even.mkv 'h264 126 94'
expect_fitted tape.mkv tape.mp4 'h264 128 92'
expect_fitted tape.mkv master.mkv 'h264 128 94'
expect_fitted deep.mkv deep.ts 'hevc 128 96'
expect_fitted disc.mkv copy.mkv 'h264 128 96 ac3 5.1(side)'
expect_fitted disc.mkv disc.webm 'av1 128 96 opus 5.1'

# A phone's clip: frames come 20 to 38 ticks of 1/600 s apart.
ffmpeg -v error -i noisy.mkv -f lavfi -i sine=d=0.3 -fps_mode passthrough -enc_time_base:v 1/600 \
    -vf 'settb=1/600,setpts=20*N+N*N+mod(N\,2)*5,format=yuv420p10le,
         setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc:range=tv' \
    -c:v libx265 -x265-params lossless=1 -c:a aac upright.mov
ffmpeg -v error -display_rotation -90 -i upright.mov -c copy -video_track_timescale 600 \
    -metadata creation_time=2024-05-06T07:08:09Z -movflags use_metadata_tags \
    -metadata com.apple.quicktime.location.ISO6709=+48.8577+002.2950/ phone.mov

# FFmpeg also writes the date as a key named creation_time, and then cannot read it. Phones do not.
LC_ALL=C sed -i s/creation_time/creation_date/ phone.mov

describe() {
    probe -select_streams v -show_entries frame=pts_time "$1" | grep pts_time
    probe -select_streams v -show_entries stream_side_data=rotation -show_entries \
        stream=codec_name,width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries "$1"
    probe -show_entries format_tags=com.apple.quicktime.location.ISO6709:stream_tags=creation_time "$1"
    ffmpeg -v error -i "$1" -map 0:a -c copy -f framecrc -
}
bash -ec "$(recipe delivery.md "A phone's clip")"
describe phone.mov | tee before
describe clean.mp4 | diff before -
for fact in rotation=-90 arib-std-b67 yuv420p10le pts_time=0.043333 +48.8577 2024-05-06; do
    grep -F -- "$fact" before
done
probe -show_entries stream=codec_tag_string clean.mp4 | grep hvc1
expect_denoised_as_shot -i clean.mp4

for format in gbrp10le rgb48be; do
    rm -rf scan clean
    mkdir scan
    ffmpeg -v error -i noisy.mkv -pix_fmt $format -start_number 86400 scan/%07d.dpx
    bash -ec "$(recipe delivery.md 'A DPX sequence')"
    diff <(ls scan) <(ls clean)
    [[ $(probe -show_entries stream=codec_name,pix_fmt clean/0086405.dpx) == *=dpx*=$format ]]
    expect_denoised_as_shot -start_number 86400 -i clean/%07d.dpx
done
