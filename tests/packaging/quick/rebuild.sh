#!/usr/bin/env bash
# When ffmpeg rebuilds its graph in mid-stream, no frame is lost and the grain table goes on.
. "$(dirname "$0")/../lib.sh"

filter=avdenoise_vulkan=preset=veryfast:shrink=hard:plain=1

# part NAME SIZE NOISE: 17 frames, more than the filter holds back.
part() {
    ffmpeg -v error -filter_complex "testsrc2=s=$2,trim=end_frame=17,noise=alls=$3:allf=t" \
        -c:v mpeg4 -q:v 1 -qmin 1 "$1.ts"
    printf '%s\n' "file $1.ts" 'duration 0.68'
}
{
    part a 96x56 8
    part b 64x48 16
    part c 96x56 32
} >parts.txt

# frames OPTION...: prints the timestamp and the checksum of each frame.
frames() {
    ffmpeg -v warning -f concat -i parts.txt "$@" -fps_mode passthrough -noautoscale \
        -f framecrc - 2>warnings | awk -F ', *' '!/^#/ { print $3, $6 }'
    [[ ! -s warnings ]] || die "$*: $(<warnings)"
}

# expect_every_frame OPTION...
expect_every_frame() {
    frames "$@" | cut -d' ' -f1 | diff - <(seq 0 50)
}

frames -vf "$filter:grain_table=grain.tbl" >joined
cut -d' ' -f1 joined | diff - <(seq 0 50)
ffmpeg -v error -i b.ts -vf $filter -f framecrc - | awk '!/^#/ { print $6 }' |
    diff - <(sed -n '18,34s/.* //p' joined)
if frames -vf null | grep -Fxf joined; then
    die "these frames were not filtered"
fi

# The table has an entry for each part, and they meet halfway between two frames.
awk '$1 == "E" { print $2, $3 }' grain.tbl |
    diff - <(printf '%s\n' '0 6600000' '6600000 13400000' '13400000 9223372036854775807')

# Its frames pass the filters that follow, whatever those do to time.
expect_every_frame -filter_complex "split[before][in];[in]${filter}[after];[before][after]hstack"
frames -vf "$filter,setpts=2*PTS" | cut -d' ' -f1 | diff - <(seq 0 2 100)

# The second of two gets all that the first held before it gives up its own, in whichever order
# they are written.
frames -filter_complex "[x]${filter};[0:v]${filter}[x]" >twice
cut -d' ' -f1 twice | diff - <(seq 0 50)
ffmpeg -v error -i b.ts -vf $filter,$filter -f framecrc - | awk '!/^#/ { print $6 }' |
    diff - <(sed -n '18,34s/.* //p' twice)

# Padding comes only at the true end, and a filter without an end does not run away at a change.
frames -vf "$filter,tpad=stop=3" | cut -d' ' -f1 | diff - <(seq 0 53)
expect_every_frame -vf "$filter,loop=loop=-1:size=100" -frames:v 51
