#!/usr/bin/env bash
# avdenoise denoises the video, and keeps the other streams, times and tags, or says that it cannot.
. "$(dirname "$0")/../media.sh"

QUICK=$CHEAP

run() { avdenoise -o "$QUICK" "$@" 2>&1 | tee log; }
lossless() { run -e '-c:v ffv1' "$@"; }

# Names are taken as they are typed, through make too.
make_film "$WORK/a: film.mkv"
echo old >Kea.mkv
make -C "$ROOT" run IN="$WORK/a: film.mkv" OUT="$WORK/Ke\$ha.MKV" OPTS="$QUICK" \
    ENCODE='-c:v ffv1' 2>&1 | tee log
said '16 frames'
said 'removed: sigma'
same 'Kea.mkv' "$(<Kea.mkv)" old
mv 'a: film.mkv' film.mkv
expect_kept film.mkv "Ke\$ha.MKV" 'ffv1 flac flac subrip ttf'
same 'the tags' "$(probe "Ke\$ha.MKV" stream_tags=language:format_tags=title:chapter_tags=title)" \
     'fra One Film'

make_disc disc.vob
lossless disc.vob disc.mkv
said 'pcm_dvd), to flac'
same 'the streams of a disc' "$(sorted_codecs disc.mkv)" 'ac3 dvd_subtitle ffv1 flac'
expect_times disc.vob disc.mkv
expect_filtered disc.vob disc.mkv

make_camera camera.mov
lossless camera.mov camera.mkv
expect_kept camera.mov camera.mkv 'ffv1 pcm_s24be subrip'
same 'the place of chroma' "$(probe camera.mkv stream=chroma_location V)" center

# A flag for the sound leaves the video its encoder. QuickTime keeps a camera's tags.
ff -i camera.mov -map 0:v -map 0:a -c copy -metadata:s:v reel_name=A001 \
   -metadata creation_time=2024-05-01T10:00:00Z reel.mov
run -e "-c:a aac -metadata 'title=Two words'" reel.mov master.mov
said 'to yuv422p10le'
said 'from full to limited'
same 'the streams of a master' "$(codecs master.mov)" 'prores aac unknown'
same 'the timecode' "$(probe master.mov stream_tags=timecode V)" 01:02:03:04
same 'the reel' "$(probe master.mov stream_tags=reel_name d)" A001
same 'the date and title' "$(probe master.mov format_tags=creation_time,title)" \
     '2024-05-01T10:00:00.000000Z Two words'

# Times that Matroska rounded become a constant rate again, and any tag finds a place.
ff -f lavfi -i "$(noisy 6 24000/1001),settb=1/24000,setpts=PTS+168" -f lavfi -i sine=d=0.3 \
   -metadata lens=wide -c:v ffv1 -enc_time_base:v filter -c:a aac ntsc.mkv
run ntsc.mkv ntsc.mov
same 'the rate and tag' "$(probe ntsc.mov stream=avg_frame_rate:format_tags=lens V)" \
     '24000/1001 wide'
expect_times ntsc.mkv ntsc.mov

# No track becomes the default, and fields stay fields where only the frames tell of them.
ff -f lavfi -i "$(noisy 4),setfield=tff" -f lavfi -i sine=d=0.16 -map 0 -map 1 -map 1 \
   -c:v mpeg2video -flags +ildct -c:a flac -disposition 0 -metadata:s:v alpha_mode=1 fields.mkv
ff -i fields.mkv -map 0 -c copy -field_order progressive -disposition 0 -disposition:2 comment \
   mislabelled.mkv
run mislabelled.mkv fields.mxf
said 'field order is left out'
said 'tags are left out: comment'
run mislabelled.mkv fields.mov
same 'the fields' "$(probe fields.mov frame=interlaced_frame V)" '1 1 1 1'
lossless fields.mkv tracks.mkv
same 'the default tracks' "$(probe tracks.mkv stream_disposition=default)" '0 0 0'
said 'alpha channel is left out'

# Blu-ray's kind of stream has no place for AAC.
run ntsc.mkv o.m2ts
said '(audio, aac), to ac3'

# Sound is made to fit its encoder, and that is said.
ff -f lavfi -i "$(noisy 2)" -f lavfi -i anullsrc=cl=7.1:r=96000:d=0.08 -c:v ffv1 -c:a flac wide.mkv
for kind in ts:6 wmv:2; do
    run wide.mkv "wide.${kind%:*}"
    said "at 48000 Hz, mixed down to ${kind#*:} channels"
    same 'the sound' "$(probe "wide.${kind%:*}" stream=sample_rate,channels a)" "48000 ${kind#*:}"
done

# Each container gets what it can hold, and all of it can be read back.
run film.mkv o.ts
said '(subtitle, subrip) is left out'
said 'chapters are left out'
said 'tags are left out: title'
[[ $(codecs o.ts) == @(mpeg2video|h264)' ac3 ac3' ]]
lost=$((16 - $(count_frames o.ts)))
((lost == 0)) || said "0 frames were repeated and $lost dropped"
lossless o.ts ts.mkv
same 'the streams of a broadcast' "$(codecs ts.mkv)" 'ffv1 ac3 ac3'
lossless film.mkv o.mp4
same 'the streams of o.mp4' "$(codecs o.mp4)" 'ffv1 flac flac mov_text bin_data'
expect_times film.mkv o.mp4
run film.mkv o.mxf
said 'to pcm_s16le at 48000 Hz'
same 'the streams of o.mxf' "$(codecs o.mxf)" 'prores pcm_s16le pcm_s16le'
for container in avi nut vob mpg wmv; do
    run camera.mov o.$container
    same "the frames of o.$container" "$(count_frames o.$container)" 8
    sum o.$container a
done
same 'the start of an MPEG-2 stream' "$(od -An -tx1 -N5 o.mpg | xargs)" '00 00 01 ba 44'

# Cover art stays cover art, and a second video is copied.
make_clips
ff -i noisy.mkv -frames:v 1 -update 1 still.jpg
ff -i noisy.mkv -i still.jpg -map 0 -map 0 -map 1 -c copy -disposition:2 attached_pic extras.mp4
for container in mkv mp4; do
    lossless extras.mp4 clean.$container
    said 'Copied, not denoised: stream 1 (video, ffv1)'
    same 'the cover flags' "$(probe clean.$container stream_disposition=attached_pic)" '0 0 1'
    same 'the second video' "$(sum clean.$container 1)" "$(sum extras.mp4 1)"
    same 'the cover' "$(sum clean.$container 2)" "$(sum extras.mp4 2)"
    expect_filtered extras.mp4 clean.$container
done

# Pipes are read and written as they are.
mkfifo out.y4m
cat out.y4m >piped.y4m &
run extras.mp4 out.y4m
wait
said 'stream 1 (video, ffv1) is left out'
said 'stream 2 (cover art, mjpeg) is left out'
expect_filtered extras.mp4 piped.y4m
avdenoise -o "$QUICK" -e '-c:v ffv1 -color_range pc' - - <film.mkv | cat >piped.mkv
expect_kept film.mkv piped.mkv 'ffv1 flac flac subrip ttf'

same 'what was left behind' "$(find . -name '*.chunks')" ''

# The man page has every option of --help.
avdenoise --help | grep -oE -- ' --[a-z-]+' | while read -r option; do
    grep -qF -- "${option//-/\\-}" "$ROOT/command/avdenoise.1" || die "the man page lacks $option"
done
