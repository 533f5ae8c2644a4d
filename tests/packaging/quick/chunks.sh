#!/usr/bin/env bash
# Chunks join into the frames and times of a single run, wherever they cut a GOP. A job resumes, and
# one that would lose frames fails.
. "$(dirname "$0")/../media.sh"

"$SCRIPTS/require.sh" x264

# No frame repeats, so a quarter of the overlap is enough.
export OPTS=$QUICK OVERLAP=10 SIZE=63
chunks=$SCRIPTS/chunks.sh

# The second chunk starts to read at frame 53 or 71. The latter is a B-frame that is shown before
# keyframe 72, but decoded after it.
ff -f lavfi -i "$(noisy 125 24)" -f yuv4mpegpipe - |
    x264 --quiet --no-progress --demuxer y4m --preset veryfast --qp 10 --keyint 24 \
         --no-scenecut --open-gop --bframes 4 --b-adapt 0 -o open.mkv -
ff -i open.mkv -f lavfi -i sine=d=5 -c:v copy -c:a alac open.mp4

GPUS='0 0' "$chunks" open.mp4 clean.mkv
same 'the frames' "$(count_frames clean.mkv)" 125
same 'the streams' "$(codecs clean.mkv)" 'ffv1 alac'
expect_times open.mp4 clean.mkv
expect_filtered open.mp4 clean.mkv

SIZE=81 "$chunks" open.mp4 leading.mkv
expect_filtered open.mp4 leading.mkv

# Only the chunk that is missing is made again.
rm clean.mkv clean.mkv.chunks/1.done.mkv
"$chunks" open.mp4 clean.mkv 2>log
same 'the chunks of a resumed job' "$(grep Chunk log)" 'Chunk 2 of 2 is done'
expect_filtered open.mp4 clean.mkv
SIZE=50 expect_error 'another job' "$chunks" open.mp4 clean.mkv

# A broadcast starts late, and in the middle of a GOP.
ff -i open.mp4 -frames:v 60 -c:v mpeg2video -q:v 2 -g 12 -bf 2 -c:a mp2 -shortest whole.ts
tail -c +$((188 * 100 + 1)) whole.ts >late.ts
SIZE=21 "$chunks" late.ts late.mkv
same 'the streams of a broadcast' "$(codecs late.mkv)" 'ffv1 mp2'
expect_times late.ts late.mkv
expect_filtered late.ts late.mkv

# Two runs share the chunks of one job.
make_film film.mkv 40
SIZE=14 "$chunks" film.mkv 'a film.mkv' 2>first.log &
SIZE=14 "$chunks" film.mkv 'a film.mkv' 2>second.log
wait $!
same 'the chunks of two runs' "$(cat first.log second.log | grep -c Chunk)" 3
expect_kept film.mkv 'a film.mkv' 'ffv1 flac flac subrip ttf'

OPTS=$QUICK,framestep=2 expect_error 'frames, not 40' "$chunks" film.mkv short.mkv
[[ ! -e short.mkv ]]

# The packet of this frame is there, but holds nothing that decodes.
make_camera camera.mov
read -ra places <<<"$(probe camera.mov packet=pos V:0)"
read -ra sizes <<<"$(probe camera.mov packet=size V:0)"
dd if=/dev/zero of=camera.mov bs=1 seek="${places[4]}" count="${sizes[4]}" conv=notrunc status=none
expect_error 'do not decode as its packets say' "$chunks" camera.mov damaged.mkv

make_changing changing.ts
SIZE=23 OVERLAP=0 expect_error 'changes its size, format or colour' "$chunks" changing.ts mixed.mkv

ff -i open.mp4 -c:v copy raw.h264
expect_error 'no timestamp' "$chunks" raw.h264 raw.mkv
