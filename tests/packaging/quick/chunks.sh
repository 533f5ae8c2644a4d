#!/usr/bin/env bash
# Chunks join into the frames and times of a single run, wherever they cut a GOP and whoever runs
# them. A job resumes, and one that would lose frames fails.
. "$(dirname "$0")/../manual.sh"

"$SCRIPTS/require.sh" x264
have parallel || die 'GNU parallel is missing. On Debian or Ubuntu: sudo apt-get install parallel'

# No frame repeats, so a quarter of the overlap is enough.
export OVERLAP=10
chunks() { OPTS=${OPTS:-$QUICK} "$SCRIPTS/chunks.sh" "$@"; }

# The second chunk starts to read at frame 23, a B-frame that is shown before keyframe 24, but
# decoded after it. The third starts at 56, in the middle of a GOP.
ff -f lavfi -i "$(noisy 76 24)" -f yuv4mpegpipe - |
    x264 --quiet --no-progress --demuxer y4m --preset veryfast --qp 10 --keyint 12 \
         --no-scenecut --open-gop --bframes 4 --b-adapt 0 -o open.mkv -
ff -i open.mkv -f lavfi -i sine=d=3 -c:v copy -c:a alac open.mp4

export SIZE=33
name=$'it\'s [1080p]? #1\n.mkv'
GPUS='0 0' chunks open.mp4 "$name"
cp "$name" clean.mkv
same 'the streams' "$(codecs clean.mkv)" 'ffv1 alac'
expect_times open.mp4 clean.mkv
expect_filtered open.mp4 clean.mkv

# Only the chunk that is missing is made again.
rm "$name" "$name.chunks/2.mkv"
chunks open.mp4 "$name" 2>log
same 'the chunks of a resumed job' "$(grep Chunk log)" 'Chunk 2 is done'
expect_filtered open.mp4 "$name"
SIZE=50 expect_error 'another job' chunks open.mp4 "$name"
expect_error 'another job' chunks open.mkv "$name"

# From here on, frames do not depend on each other.
QUICK=$CHEAP OVERLAP=2

# A broadcast starts late, and in the middle of a GOP.
ff -i open.mp4 -frames:v 60 -c:v mpeg2video -q:v 2 -g 12 -bf 2 -c:a mp2 -shortest whole.ts
tail -c +$((188 * 100 + 1)) whole.ts >late.ts
SIZE=31 chunks late.ts late.mkv
same 'the streams of a broadcast' "$(codecs late.mkv)" 'ffv1 mp2'
expect_times late.ts late.mkv
expect_filtered late.ts late.mkv

# Two runs share the chunks of one job.
make_film film.mkv
film='ffv1 flac flac subrip ttf'
SIZE=6 chunks film.mkv shared.mkv 2>first.log &
SIZE=6 chunks film.mkv shared.mkv 2>second.log
wait $!
same 'the chunks of two runs' "$(cat first.log second.log | grep -c Chunk)" 3
expect_kept film.mkv shared.mkv "$film"

# The manual's commands for a scheduler.
expect_error 'not done: 0, 1' avdenoise --join -o "$QUICK" --chunk-size 9 film.mkv clean.mkv
expect_error 'there is no chunk 2' avdenoise --chunk 2 --chunk-size 9 film.mkv clean.mkv
PARALLEL_HOME=$WORK recipe docs/chunks.md parallel film.mkv -e 's/avdenoise /&--chunk-size 9 /g' \
                           -e "s/parallel avdenoise /&-o $QUICK /"
expect_kept film.mkv clean.mkv "$film"
same 'the tags' "$(probe clean.mkv stream_tags=language:format_tags=title:chapter_tags=title)" \
     'fra One Film'
[[ ! -e clean.mkv.chunks ]]

# QuickTime keeps times finer than a millisecond, across chunks that have B-frames.
ff -f lavfi -i "$(noisy 12 30000/1001)" -timecode '01:00:00;00' -c:v mjpeg -q:v 1 ntsc.mov
avdenoise -o "$QUICK" --chunk-size 7 -e '-c:v mpeg4 -q:v 1 -bf 2' ntsc.mov joined.mov
same 'the times in QuickTime' "$(probe joined.mov frame=pts_time:stream_tags=timecode V)" \
     "$(probe ntsc.mov frame=pts_time:stream_tags=timecode V)"

ff -f lavfi -i "$(noisy 4)" -f yuv4mpegpipe - |
    x264 --quiet --no-progress --demuxer y4m --cll 1000,400 -o hdr.mkv - \
         --mastering-display 'G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1)'
avdenoise -o "$QUICK" hdr.mkv dull.nut -e '-c:v ffv1' 2>log
said "left out, by this encoder or container: HDR10's mastering display, HDR10's light levels"
SIZE=2 chunks hdr.mkv bright.mkv 2>log
same 'the warnings' "$(sed -n /^warning/p log)" ''
same 'HDR10' "$(probe bright.mkv stream_side_data=max_luminance,max_content)" '1000 1000/1'

# A long job is cut unasked. A signal ends its ffmpeg, and the same command goes on. The first
# chunk waits until then for a reader of the list that it writes.
ff -f lavfi -i testsrc2=s=16x16:r=25,trim=end_frame=4002 -c:v ffv1 long.mkv
TINY=algo=nlm:radius=0:plain=1:search=1:patch=0
long() { exec avdenoise -o $TINY "$@" long.mkv stopped.mkv; }
same 'the list' "$(long --list | xargs)" '0 1'
mkfifo stopped.mkv.chunks/0.read
(long --chunk 1)
long 2>log &
until child=$(<"/proc/$!/task/$!/children") && [[ $child ]]; do
    sleep 0.05
done
kill -TERM $!
wait $! && die 'a job that was stopped succeeded'
said 'Resuming: 1 of 2 chunks are done'
said 'the same command goes on'
[[ ! -e /proc/${child% } && ! -e stopped.mkv ]]
same 'the list after a stop' "$(long --list)" 0

# If its chunks show that it cannot be cut, it runs in one piece.
ff -f lavfi -i testsrc2=s=32x16:r=25:d=0.2 -c:v mjpeg wide.mkv
ff -i long.mkv -c:v mjpeg narrow.mkv
printf 'file %s.mkv\n' narrow wide >parts.txt
ff -f concat -i parts.txt -c copy widening.mkv
avdenoise -o $TINY --gpus 0,0 --overlap 2 widening.mkv widened.mkv 2>&1 | tee log
said 'runs in one piece'
same 'the frames of a job in one piece' "$(count_frames widened.mkv)" 4007

OPTS=$QUICK,framestep=2 expect_error 'frames, not 16' chunks film.mkv short.mkv
[[ ! -e short.mkv ]]

make_changing changing.ts
SIZE=23 OVERLAP=0 expect_error 'changes its size, format or colour' chunks changing.ts mixed.mkv

ff -i open.mp4 -c:v copy raw.h264
expect_error 'no timestamp' chunks raw.h264 raw.mkv
