#!/usr/bin/env bash
# The manual's commands, taken from its pages, keep the streams, frames, times, range and tags of
# awkward files.
. "$(dirname "$0")/../manual.sh"

"$SCRIPTS/require.sh" x264 aomenc

make_film film.mkv
film='ffv1 flac flac subrip ttf'
full_range='s/-c:v ffv1/& -color_range pc/'

recipe docs/recipes.md 'avdenoise_vulkan -map 0' film.mkv -e "$full_range"
expect_kept film.mkv clean.mkv "$film"

recipe docs/recipes.md vulkan=gpu:0 film.mkv
expect_kept film.mkv clean.mkv "$film"

recipe docs/recipes.md 'x264 --demuxer' film.mkv
same 'the frames from x264' "$(count_frames clean.264)" 16
same 'the range from x264' "$(probe clean.264 stream=color_range)" pc

# Frames that pad the start of late video would make the grain table run early.
ff -itsoffset 0.4 -f lavfi -i "$(noisy 16)" -f lavfi -i sine=d=1 -c:v ffv1 -c:a flac late.mkv
recipe docs/grain.md aomenc late.mkv
same 'the frames of AV1' "$(count_frames clean.ivf)" 16

# These change the picture, but nothing round it.
for text in hflip_vulkan yuv420p10; do
    recipe docs/recipes.md $text film.mkv -e "$full_range"
    same "the streams with $text" "$(codecs clean.mkv)" "$film"
    same "the tags with $text" "$(tags clean.mkv)" "$(tags film.mkv)"
    expect_times film.mkv clean.mkv
done

# The last result has 10 bits. The other FFmpeg is ours here, with a lossless encoder.
mv clean.mkv deep.mkv
recipe docs/recipes.md /usr/bin/ deep.mkv \
       -e 's,/usr/bin/,,; s/libx265 -crf 18/ffv1 -color_range pc/'
same 'the streams through a pipe' "$(codecs clean.mkv)" "$film"
same 'the tags through a pipe' "$(tags clean.mkv)" "$(tags film.mkv)"
same 'the depth through a pipe' "$(probe clean.mkv stream=pix_fmt V)" yuv420p10le
expect_times film.mkv clean.mkv

ff -f lavfi -i "$(noisy 16 24000/1001),telecine,setfield=tff" -i film.mkv -map 0 -map 1:a -map 1:s \
   -c copy -c:v ffv1 ntsc.mkv
recipe docs/recipes.md fieldmatch ntsc.mkv
same 'the streams after telecine' "$(codecs clean.mkv)" 'ffv1 flac flac subrip'
same 'the frames after telecine' "$(count_frames clean.mkv)" 16

recipe docs/restoring.md bwdif ntsc.mkv
same 'the streams of a tape' "$(codecs clean.mkv)" 'ffv1 flac flac subrip'
same 'the fields of a tape' "$(count_frames clean.mkv)" 40

make_changing changing.ts
recipe docs/recipes.md changing.ts changing.ts
same 'the frames of a stream that changes' "$(count_frames clean.mkv)" "$(count_frames changing.ts)"
