# shellcheck shell=bash disable=SC2034
# Awkward files, and comparisons of what a command kept of them. Sourced in place of lib.sh.
# All have one size, and nearly all one format, so that lavapipe compiles the kernels once.

. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

QUICK=preset=veryfast:shrink=hard:plain=1

# For tests of what goes round the filter, this takes half the time to start.
CHEAP=algo=nlm:radius=0:plain=1:strength=3

ff() { ffmpeg -v error -nostdin -y "$@"; }

# noisy FRAMES [RATE]: prints a source of noisy video.
noisy() { echo "testsrc2=s=128x96:r=${2:-25},trim=end_frame=$1,noise=alls=16:allf=t"; }

# probe FILE ENTRIES [STREAMS]: prints the values on one line.
probe() {
    ffprobe -v error ${3:+-select_streams "$3"} -show_entries "$2" -of flat "file:$1" |
        grep -vE '^(programs|stream_groups)' | cut -d= -f2- | tr -d '"' | xargs
}

# same WHAT ACTUAL EXPECTED
same() { [[ $2 == "$3" ]] || die "$1: expected \"$3\", got \"$2\""; }

# said TEXT: the file "log" has it.
said() { grep -F -- "$1" log || die "no '$1' in: $(<log)"; }

# expect_self_contained PLUGIN: it needs only the C library.
expect_self_contained() {
    same "the libraries that $1 needs" \
         "$(readelf -d "$1" | grep -E 'NEEDED|PATH' | sed -E '/\[(ld-|lib(c|m|dl|pthread)\.)/d')" ''
}

codecs() { probe "$1" stream=codec_name; }
sorted_codecs() { codecs "$1" | xargs -n1 | sort | xargs; }
tags() { probe "$1" stream=color_range,color_space,color_transfer,color_primaries V:0; }
count_frames() { probe "$1" frame=width V:0 | wc -w; }

# sum FILE STREAMS [FLAG...]: prints the sum of the decoded streams.
sum() { ff -i "file:$1" -map "0:$2" -fps_mode passthrough -c:a pcm_s32le "${@:3}" -f md5 -; }

# Prints each frame's time in milliseconds from the start of the file.
frame_times() {
    probe "$1" frame=best_effort_timestamp_time V:0 |
        awk -v start="$(probe "$1" format=start_time)" \
            '{ for (i = 1; i <= NF; i++) printf "%.0f\n", ($i - start) * 1000 }'
}

# expect_times INPUT OUTPUT: they have the same frames at the same times, but for rounding.
expect_times() {
    paste <(frame_times "$1") <(frame_times "$2") >times.txt
    awk 'NF != 2 || ($1 - $2) ^ 2 > 1 { bad = 1 } END { exit bad || !NR }' times.txt ||
        die "the times of $1 and $2 differ: $(<times.txt)"
}

# expect_filtered INPUT OUTPUT: OUTPUT has the very samples that the filter gives, and less noise.
expect_filtered() {
    local raw=filtered-${1##*/}.nut before after

    [[ -f $raw ]] || ff -i "file:$1" -map 0:V:0 -vf "avdenoise_vulkan=$QUICK" \
                        -fps_mode passthrough -enc_time_base filter -c:v rawvideo "$raw"
    same "the samples of $2" "$(sum "$2" V:0)" "$(sum "$raw" V:0)"
    before=$(flicker "$1") after=$(flicker "$2")
    ((after * 2 < before)) || die "the noise of $2 went from $before to $after"
}

# Prints 100 times the mean change between frames, in a part where testsrc2 stands still.
flicker() {
    ff -i "file:$1" -map 0:V:0 -f null \
       -vf crop=16:16:108:76,signalstats,metadata=print:key=lavfi.signalstats.YDIF:file=- - |
        awk -F= '/YDIF/ { sum += $2; n++ } END { printf "%.0f", 100 * sum / n }'
}

# expect_kept INPUT OUTPUT CODECS: the video is filtered, and nothing else about it has changed.
expect_kept() {
    same "the streams of $2" "$(codecs "$2")" "$3"
    same "the tags of $2" "$(tags "$2")" "$(tags "$1")"
    same "the sound of $2" "$(sum "$2" a)" "$(sum "$1" a)"
    expect_times "$1" "$2"
    expect_filtered "$1" "$2"
}

make_words() { printf '1\n00:00:00,100 --> 00:00:00,300\nHello\n' >words.srt; }

# make_film NAME [FRAMES]: variable rate, full range and HLG, with video that starts after the
# sound, two sound tracks, subtitles, a font and a chapter.
make_film() {
    make_words
    echo font >font.ttf
    printf '%s\n' ';FFMETADATA1' title=Film '[CHAPTER]' TIMEBASE=1/10 START=0 END=3 title=One \
        >chapters.txt
    ff -f lavfi -i "$(noisy "${2:-16}"),settb=1/1000,setpts='120+40*N+57*floor(N/3)-11*mod(N,2)',
                    setparams=range=pc:colorspace=bt2020nc:
                              color_trc=arib-std-b67:color_primaries=bt2020" \
       -f lavfi -i sine=d=1 -i words.srt -i chapters.txt \
       -map 0 -map 1 -map 1 -map 2 -map_metadata 3 -metadata:s:a:1 language=fra \
       -attach font.ttf -metadata:s:t mimetype=application/x-truetype-font \
       -c:v ffv1 -color_range pc -enc_time_base:v filter -c:a flac -c:s copy "$1"
}

# Writes picture.sup, a Blu-ray subtitle of 2x2 white pixels: a composition, a palette, the
# picture's runs, and an end.
make_picture_subtitle() {
    local segment
    for segment in '16 0013 0080 0060 10 0000 80 00 00 01 0000 00 00 0008 0008' \
                   '14 0007 00 00 01 eb 80 80 ff' \
                   '15 0013 0000 00 c0 00000c 0002 0002 01010000 01010000' '80 0000'; do
        printf %b "$(tr -d ' ' <<<"5047 00002328 00000000 $segment" | sed 's/../\\x&/g')"
    done >picture.sup
}

# make_disc NAME: a DVD's title, with AC-3, LPCM and subtitles.
make_disc() {
    make_picture_subtitle
    ff -f lavfi -i "$(noisy 12)" -f lavfi -i sine=d=0.48:r=48000 -i picture.sup \
       -map 0 -map 1 -map 1 -map 2 \
       -c:v mpeg2video -q:v 1 -qmin 1 -bf 2 -c:a:0 ac3 -c:a:1 pcm_dvd -ac 2 -c:s dvdsub -f dvd "$1"
}

# make_camera NAME: QuickTime with full-range Motion JPEG, PCM, text and timecode.
make_camera() {
    make_words
    ff -f lavfi -i "$(noisy 8)" -f lavfi -i sine=d=0.32:r=48000 -i words.srt -timecode 01:02:03:04 \
       -c:v mjpeg -q:v 1 -qmin 1 -c:a pcm_s24be -c:s mov_text "$1"
}

# make_changing NAME: a broadcast whose colour tags change after 12 of its 24 frames.
make_changing() {
    local part
    for part in bt470bg:0.2 bt709:0.68; do
        ff -f lavfi -i "$(noisy 12),setparams=colorspace=${part%:*}" -c:v mpeg2video -q:v 2 -g 2 \
           -output_ts_offset "${part#*:}" -f mpegts -
    done >"$1"
}
