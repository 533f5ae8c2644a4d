#!/usr/bin/env bash
# The zip's avdenoise.exe, under Wine on lavapipe, does its jobs with any name that Windows allows.
. "$(dirname "$0")/../wine.sh"

unpack windows 'Prögram Files (x86)'
program=$WORK/'Prögram Files (x86)/bin/avdenoise.exe'
run() { wine "$program" "$@"; }
cheap() { run --options "$CHEAP" --encode '-c:v ffv1' "$@"; }

make_clips
run noisy.mkv whole.mkv
expect_denoised whole.mkv

# expect_written FILE FORMAT FLAG...: the job with these flags gives that codec and pixel format.
expect_written() {
    run "${@:3}" "$1"
    same "the video of $1" "$(probe "$1" stream=codec_name,pix_fmt v)" "$2"
    ff -i "$1" -pix_fmt yuv420p -c:v ffv1 decoded.mkv
    expect_denoised decoded.mkv
}

ff -i noisy.mkv -f lavfi -i sine=d=0.24 -c:v copy -c:a flac sound.mkv
ff -i noisy.mkv -pix_fmt yuv420p10 -c:v ffv1 deep.mkv
expect_written h264.mp4 'h264 yuv420p' sound.mkv
expect_written hevc.mp4 'hevc yuv420p' --encode '-c:v libx265 -crf 12' noisy.mkv
expect_written deep.mp4 'hevc yuv420p10le' deep.mkv
expect_written av1.webm 'av1 yuv420p' sound.mkv
same 'the sound of WebM' "$(probe av1.webm stream=codec_name a)" opus
ff -i sound.mkv -c:v copy -c:a ac3 disc.mkv
expect_written copy.mkv 'h264 yuv420p' disc.mkv
same 'the sound of Matroska' "$(probe copy.mkv stream=codec_name a)" ac3

# Chunks of one and two frames have fewer than x264 may reorder.
for job in 2:libx264 5:libx264 4:libx265; do
    run --options "$CHEAP" --chunk-size "${job%:*}" --encode "-c:v ${job#*:}" noisy.mkv short.mkv
    expect_times noisy.mkv short.mkv
done

cheap noisy.mkv cheap.mkv
expected=$(sum cheap.mkv v)
expect_same() { same "the samples of $1" "$(sum "$1" v)" "$expected"; }

# Chunks, by drive and backslashes. A quote and a last backslash must survive a command line.
odd="雑音 100% #1 [a] & 'b', c=d; 🎞"
mkdir "$odd"
cp noisy.mkv "$odd/$odd.mkv"
cheap --chunk-size 4 --encode "-metadata 'title=a \"b\" \\\" c\\'" \
    "Z:${WORK//\//\\}\\$odd\\$odd.mkv" "$odd\\körnung %d.mkv"
expect_same "$odd/körnung %d.mkv"
same 'the title' "$(ffprobe -v error -show_entries format_tags=title -of default=nk=1:nw=1 \
                            "file:$odd/körnung %d.mkv")" "a \"b\" \\\" c\\"
same 'what is left' "$(echo "$odd"/*.chunks)" "$odd/*.chunks"

# Two runs share a job, and a third finds their chunks done.
cheap --chunk-size 2 --chunk 0 noisy.mkv shared.mkv &
cheap --chunk-size 2 --chunk 2 noisy.mkv shared.mkv
wait $!
same 'the chunks to do' "$(cheap --chunk-size 2 --list noisy.mkv shared.mkv)" $'1\r'
cheap --chunk-size 2 noisy.mkv shared.mkv 2>&1 | tee log
said 'Resuming: 2 of 3'
expect_same shared.mkv

# A folder, with a bad file in it.
rm "$odd"/körnung*
echo junk >"$odd/bad.mkv"
expect_error '1 done, 0 done before, 1 failed' cheap "$odd\\" 'new\ördner'
expect_same "new/ördner/$odd.mkv"

# Images, pipes, and an old output that is replaced.
mkdir scan
ff -i noisy.mkv -pix_fmt gray 'scan/ü%03d.png'
run --options "$CHEAP" 'scan\ü%03d.png' 'scan\ö%03d.png'
same 'the images' "$(echo scan/ö*)" "$(echo scan/ö00{1..6}.png)"
cheap - - <noisy.mkv | cat >piped.mkv
expect_same piped.mkv
cheap noisy.mkv whole.mkv
expect_same whole.mkv

# No spelling of the input is written over.
cp noisy.mkv before.mkv
ln noisy.mkv linked.mkv
for name in NOISY.MKV linked.mkv 'scan\..\noisy.mkv' Z:noisy.mkv "\\\\?\\Z:${WORK//\//\\}\\noisy.mkv"; do
    expect_error 'is an input too' cheap noisy.mkv "$name"
done
for line in '- linked.mkv <noisy.mkv' 'noisy.mkv - >>linked.mkv'; do
    WINEPATH=Z:${program%/*} expect_error 'is an input too' wine cmd /c "avdenoise $line"
done
cmp before.mkv noisy.mkv

expect_error 'cannot write in' cheap noisy.mkv 'what?.mkv'
