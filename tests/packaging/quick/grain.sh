#!/usr/bin/env bash
# ffmpeg writes a grain table only after a run that succeeded, and never over another file.
. "$(dirname "$0")/../lib.sh"

filter=avdenoise_vulkan=preset=veryfast:shrink=hard:plain=1:grain_table

count_frames() {
    ffprobe -v error -select_streams v -count_packets -show_entries stream=nb_read_packets \
        -of default=nk=1:nw=1 "$1"
}

# Two scenes of 12 frames, which start 10 frames after the sound.
ffmpeg -v error -filter_complex 'testsrc2=s=96x56:d=0.48[a];smptebars=s=96x56:d=0.48[b];
    [a][b]concat,format=yuv420p,noise=alls=10:allf=t,setpts=PTS+0.4/TB;sine=d=1.4' \
    -c:v ffv1 -c:a flac film.mkv
cp film.mkv copy.mkv

expect_error 'is not a grain table' ffmpeg -i film.mkv -vf $filter=film.mkv -f null -
cmp film.mkv copy.mkv

# This table is refused only at the end, when the output has taken its name.
expect_error 'is not a grain table' ffmpeg -i film.mkv -vf $filter=out.mkv,fps=25 \
    -c:v ffv1 -an out.mkv
(($(count_frames out.mkv) == 24))

# The command of docs/grain.md: the encoder's frame 12 is the first of the second entry.
ffmpeg -i film.mkv -vf fps=source_fps,$filter=grain.tbl -fps_mode passthrough -strict -1 clean.y4m
(($(count_frames clean.y4m) == 24))
awk '$1 == "E" { print $2 }' grain.tbl | diff - <(printf '%s\n' 0 4600000)
cp grain.tbl good.tbl

# The encoder fails at its first frame, and the muxer at its last.
expect_error 'Invalid argument' ffmpeg -i film.mkv -vf $filter=grain.tbl:sigma=20 -c:v ffv1 \
    -level 3 -slices 7 -f null -
mkdir 24.png
expect_error 'Could not open file' ffmpeg -i film.mkv -vf $filter=grain.tbl:sigma=20 \
    -fps_mode passthrough %d.png
[[ -s 23.png ]]
cmp grain.tbl good.tbl

# A stop on purpose is no failure, and nothing to warn of.
ffmpeg -v warning -i film.mkv -vf $filter=grain.tbl -frames:v 2 -an -f null - 2>warnings
[[ ! -s warnings ]] || die "$(<warnings)"
(($(grep -c '^E' grain.tbl) == 1))
