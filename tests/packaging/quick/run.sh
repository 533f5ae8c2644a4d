#!/usr/bin/env bash
# make run denoises the video, keeps the other streams, and refuses bad arguments.
. "$(dirname "$0")/../lib.sh"

make_clips
printf '1\n00:00:00,000 --> 00:00:00,200\nHello\n' >words.srt
ffmpeg -v error -i noisy.mkv -f lavfi -i sine=d=0.2 -i words.srt -c:v copy -c:a flac -c:s copy 'a film.mkv'

others() { ffmpeg -v error -i "$1" -map 0:a -map 0:s -c copy -f md5 -; }

make -C "$ROOT" run IN="$WORK/a film.mkv" OUT="$WORK/clean.mkv"
expect_denoised clean.mkv
expected=$(others 'a film.mkv')
[[ $(others clean.mkv) == "$expected" ]]

make -C "$ROOT" run IN="$WORK/noisy.mkv" OUT="$WORK/copy.y4m" OPTS=strength=0
[[ $(psnr copy.y4m) == "$(psnr noisy.mkv)" ]]

expect_error 'does not exist' make -C "$ROOT" run IN="$WORK/missing.mkv" OUT="$WORK/x.mkv"
expect_error 'name the output' make -C "$ROOT" run IN="$WORK/noisy.mkv"
expect_error 'same file' make -C "$ROOT" run IN="$WORK/noisy.mkv" OUT="$WORK/./noisy.mkv"
