#!/usr/bin/env bash
# make run denoises the video, keeps the other streams or says that it cannot, writes only the name
# that it is given, and leaves an old output alone when it fails.
. "$(dirname "$0")/../media.sh"

# run IN OUT [VARIABLE=VALUE...]: what make run does once everything is built.
run() { env IN="$1" OUT="$2" OPTS="$QUICK" "${@:3}" "$SCRIPTS/run.sh" 2>&1 | tee log; }
said() { grep -F -- "$1" log || die "no '$1' in: $(<log)"; }
lossless() { run "$@" ENCODE='-c:v ffv1'; }

make_clips
make -C "$ROOT" run IN="$WORK/noisy.mkv" OUT="$WORK/default.mkv"
expect_denoised default.mkv

# Names are taken as they are typed.
make_film "$WORK/a: film.mkv"
echo old >Kea.mkv
make -C "$ROOT" run IN="$WORK/a: film.mkv" OUT="$WORK/Ke\$ha.MKV" OPTS="$QUICK" ENCODE='-c:v ffv1'
same 'Kea.mkv' "$(<Kea.mkv)" old
mv 'a: film.mkv' film.mkv
expect_kept film.mkv "Ke\$ha.MKV" 'ffv1 flac flac subrip ttf'
same 'the languages' "$(probe "Ke\$ha.MKV" stream_tags=language a)" fra

ff -i noisy.mkv -frames:v 1 -update 1 still.jpg
cp still.jpg '9%d.jpg'
run '9%d.jpg' '50%done.png'
same 'the images' "$(echo 50*.png)" '50%done.png'
run still.jpg o.JPG
same 'the codec of o.JPG' "$(codecs o.JPG) $(count_frames o.JPG)" 'mjpeg 1'
expect_error 'Number them' run noisy.mkv many.png

# Numbered images keep their numbers and depth.
mkdir scan 100%
ff -i noisy.mkv -pix_fmt gbrp10 -start_number 86400 scan/%07d.dpx
run scan/%07d.dpx 100%/a%07d.dpx
same 'the numbers' "$(cd 100% && echo *)" "$(echo a00864{00..05}.dpx)"
same 'the depth' "$(probe 100%/a0086405.dpx stream=codec_name,pix_fmt)" 'dpx gbrp10le'
rm scan/0086403.dpx
expect_error 'scan/0086403.dpx does not exist' run scan/%07d.dpx 100%/b%07d.dpx

make_disc disc.vob
lossless disc.vob disc.mkv
said 'pcm_dvd) cannot be copied'
same 'the streams of a disc' "$(sorted_codecs disc.mkv)" 'ac3 dvd_subtitle ffv1 flac'
expect_times disc.vob disc.mkv
expect_filtered disc.vob disc.mkv

make_camera camera.mov
lossless camera.mov camera.mkv
expect_kept camera.mov camera.mkv 'ffv1 pcm_s24be subrip'
run camera.mov master.mov ENCODE='-c:v prores_ks'
said 'to yuv422p10le'
same 'the timecode' "$(probe master.mov stream_tags=timecode V)" 01:02:03:04

# Each container gets what it can hold, and all of it can be read back.
run film.mkv o.ts
said '(subtitle, subrip) is left out'
[[ $(codecs o.ts) == @(mpeg2video|h264)' ac3 ac3' ]]
lost=$((16 - $(count_frames o.ts)))
((lost == 0)) || said "constant rate: dup=0 drop=$lost"
lossless o.ts ts.mkv
same 'the streams of a broadcast' "$(codecs ts.mkv)" 'ffv1 ac3 ac3'
lossless film.mkv o.mp4
same 'the streams of o.mp4' "$(codecs o.mp4)" 'ffv1 flac flac mov_text bin_data'
expect_times film.mkv o.mp4
run film.mkv o.y4m
expect_filtered film.mkv o.y4m
for container in avi mxf nut vob wmv; do
    run camera.mov o.$container
    same "the frames of o.$container" "$(count_frames o.$container)" 8
    sum o.$container a
done

# Cover art stays cover art, and a second video is copied.
ff -i noisy.mkv -i still.jpg -map 0 -map 0 -map 1 -c copy -disposition:2 attached_pic extras.mp4
for container in mkv mp4; do
    lossless extras.mp4 clean.$container
    said 'Stream 1 (video, ffv1) is copied, not denoised'
    same 'the cover flags' "$(probe clean.$container stream_disposition=attached_pic)" '0 0 1'
    same 'the second video' "$(sum clean.$container 1)" "$(sum extras.mp4 1)"
    same 'the cover' "$(sum clean.$container 2)" "$(sum extras.mp4 2)"
    expect_filtered extras.mp4 clean.$container
done
run extras.mp4 extras.y4m
said 'Stream 1 (video, ffv1) is left out'
said 'Stream 2 (cover art, mjpeg) is left out'

# Pipes are read and written as they are.
mkfifo in.mkv out.y4m
cat noisy.mkv >in.mkv &
cat out.y4m >piped.y4m &
run in.mkv out.y4m
wait
expect_filtered noisy.mkv piped.y4m

# No failure costs the old output, or leaves anything behind.
echo old >old.ts
expect_error 'Option not found' run noisy.mkv old.ts OPTS=nonsense=1
expect_error 'could not be read back' lossless noisy.mkv old.ts
expect_error 'would replace the denoiser' run noisy.mkv old.ts ENCODE='-vf scale=64:48'
expect_error 'has no video' run words.srt old.ts
expect_error 'cannot be read' run font.ttf old.ts
expect_error 'does not exist' run missing.mkv old.ts
same 'old.ts' "$(<old.ts)" old
same 'what was left behind' "$(find . -name 'unfinished.*')" ''
expect_error 'name the output' run noisy.mkv ''
expect_error 'same file' run noisy.mkv ./noisy.mkv
expect_error 'no encoder is known' run noisy.mkv clean.xyz
expect_error 'folder of OUT' run noisy.mkv nowhere/clean.mkv

# A build with everything in it lacks none of these.
if grep -q -e --disable-everything "$TREE/ffbuild/config.mak"; then
    ff -i noisy.mkv -c:v copy ffv1.avi
    sed s/FFV1/ZMBV/g ffv1.avi >zmbv.avi
    cp font.ttf show.nuv
    expect_error --enable-decoder=zmbv run zmbv.avi x.mkv
    expect_error --enable-demuxer=nuv run show.nuv x.mkv
    expect_error --enable-encoder=flashsv run noisy.mkv x.mkv ENCODE='-c:v flashsv'
    expect_error 'lacks the libx265 encoder' run noisy.mkv x.hevc
    expect_error --enable-muxer=tgp run noisy.mkv x.3gp ENCODE='-c:v mpeg4'
    expect_error '--enable-gpl --enable-filter=kerndeint' \
                 run noisy.mkv x.mkv OPTS=strength=1,kerndeint
fi
